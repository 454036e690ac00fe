"""A language's lexicon from its pipeline's word vectors, with who is a man, a woman or a person.

A classifier spreads those classes from the word lists in texts/ to all the vectors.
"""

from itertools import islice

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from spacy.vocab import Vocab

from scripts.languages.texts import word_lists
from scripts.lexicon.vectors import reduce, words_by_frequency
from spacy_latentcoref.languages import lexicon as values
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.util.symbols import symbols

# The pipeline that has each language's vectors.
VECTORS = {lang: f"{lang}_core_news_md" for lang in ("de", "es", "fr", "nb", "nl")}
VECTORS["zh"] = "zh_core_web_md"
WORDS = 120_000
_THING, _PERSON = (values.NEUTER, 0, 1), (0, values.EITHER, 5)
# By word list: gender, natural gender and personhood. The first is for all that is in no list.
_CLASSES = {
    "": _THING,
    "masculine_names": (values.MASCULINE, 0, 5),
    "feminine_names": (values.FEMININE, 0, 5),
    "masculine_nouns": (values.MASCULINE, values.MASCULINE, 5),
    "feminine_nouns": (values.FEMININE, values.FEMININE, 5),
    "person_nouns": _PERSON,
    "surnames": (0, 0, 4),
    "places": _THING,
    "companies": _THING,
}
# The probabilities from which a gender's strength is 1, 2 and 3.
_STRENGTHS = (0.0, 0.55, 0.8)
_SEED_WEIGHT = 12.0


def build(lang: str, vocab: Vocab) -> Lexicon:
    row_of = words_by_frequency(vocab)
    words = list(islice(row_of, WORDS))
    vectors, lists = np.asarray(vocab.vectors.data), word_lists(lang)
    seeds = {
        word: number
        for number, kind in enumerate(_CLASSES)
        for word in map(str.lower, lists.get(kind, []))
        if word in row_of
    }
    # The words outside the lists include some people, so each of them weighs little.
    labels = np.zeros(len(vectors), dtype=np.int64)
    labels[[row_of[word] for word in seeds]] = list(seeds.values())
    units = normalize(vectors)
    classifier = LogisticRegression(C=1.0, max_iter=300)
    classifier.fit(units, labels, sample_weight=np.where(labels, _SEED_WEIGHT, 0.2))

    used, rows = np.unique([row_of[word] for word in words], return_inverse=True)
    probabilities = classifier.predict_proba(units[used])[rows]
    kinds, certainty = classifier.classes_[probabilities.argmax(axis=1)], probabilities.max(axis=1)
    for index, word in enumerate(words):
        if word in seeds:
            kinds[index], certainty[index] = seeds[word], 1.0
    gender, natural, personhood = np.array(list(_CLASSES.values()))[kinds].T
    strength = np.searchsorted(_STRENGTHS, certainty) * (gender > 0)
    # A word has these values alone and as the first of a name; nothing is known of it as the last.
    uses = np.array([1, 1, 0])
    columns = {
        "gender": gender[:, None] * uses,
        "gender_strength": strength[:, None] * uses,
        "natural_gender": natural,
        "personhood": personhood,
        "vector_row": rows + 1,
    }
    return Lexicon.from_columns(symbols(words), columns, reduce(vectors[used]))
