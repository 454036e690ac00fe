"""Compile the English lexicon: `python -m scripts.build_lexicon assets WORDNET OUTPUT`."""

import unicodedata
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.vocab import Vocab

from scripts.lexicon.counts import Counts, gender_columns, is_word, read_counts
from scripts.lexicon.vectors import reduce, words_by_frequency
from scripts.lexicon.wordnet import WordNet
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages.lexicon import ALONE, FIRST_WORD, PERSON, Lexicon
from spacy_latentcoref.util.symbols import symbols

VECTOR_WORDS = 40_000
# Under this count, a word stays only if it may be a given name or another source has it.
MINIMUM_COUNT = 3
_NO_COUNTS = [[0.0] * 4] * 3


def build(assets: Path, wordnet_folder: Path, vocab: Vocab) -> Lexicon:
    wordnet = WordNet(wordnet_folder)
    natural = wordnet.natural_genders(assets / "gendered-words" / "gendered_words.json")
    counts = read_counts(assets / "bergsma-lin")
    attested = words_by_frequency(vocab)
    _add_accented(counts, attested)
    lemmas = {
        form: lemma
        for form, lemma in wordnet.lemmas().items()
        if is_word(form) and (form == lemma or form in counts or form in attested)
    }
    common = list(islice(attested, VECTOR_WORDS))
    counted = sorted(word for word, uses in counts.items() if _is_informative(uses))
    words = list(dict.fromkeys([*common, *sorted(lemmas), *counted]))

    columns = gender_columns(np.array([counts.get(word, _NO_COUNTS) for word in words]))
    for name in ("semantic_class", "supersense", "synset", "hypernym", "natural_gender"):
        columns[name] = np.zeros(len(words), dtype=np.int64)
    row_of = {word: row for row, word in enumerate(words)}
    for word, lemma in lemmas.items():
        row = row_of[word]
        for name, value in wordnet.describe(lemma).items():
            columns[name][row] = value
        if lemma in natural:
            # WordNet's first queen is an insect, and the counts know better. Names are mostly
            # personal too, but "mark" must not take the gender of a victim of fraud.
            mostly_personal = (
                columns["personhood"][row_of.get(lemma, row)] == 5
                and columns["gender"][row_of.get(lemma, row), ALONE] == natural[lemma]
            )
            if columns["semantic_class"][row] == PERSON or mostly_personal:
                columns["natural_gender"][row] = natural[lemma]
    numbers = np.arange(1, len(words) + 1)
    columns["vector_row"] = numbers * (numbers <= len(common))
    vectors = reduce(np.asarray(vocab.vectors.data)[[attested[word] for word in common]])
    return Lexicon.from_columns(symbols(words), columns, vectors)


def _is_informative(uses: list[list[float]]) -> bool:
    return sum(uses[FIRST_WORD][:2]) >= 0.9 or sum(map(sum, uses)) >= MINIMUM_COUNT


def _add_accented(counts: Counts, words: Iterable[str]) -> None:
    """The counts are mostly of newswire without accents: "josé" takes those of "jose"."""
    for word in words:
        letters = unicodedata.normalize("NFKD", word)
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if plain != word and plain in counts and word not in counts:
            counts[word] = counts[plain]


def _load_vectors(pipeline: str) -> Vocab:
    try:
        vocab = spacy.load(pipeline).vocab
    except OSError as error:
        raise LatentCorefError(f"Cannot load {pipeline}: `spacy download {pipeline}`.") from error
    if not vocab.vectors.key2row:
        raise LatentCorefError(f"{pipeline} has no word vectors. Use one like en_core_web_lg.")
    return vocab


def main(
    assets: Path = typer.Argument(help="Holds bergsma-lin and gendered-words."),
    wordnet: Path = typer.Argument(help="Holds WordNet 3.0's data.noun."),
    output: Path = typer.Argument(help="The file to write."),
    vectors: str = typer.Option("en_core_web_lg", help="A spaCy pipeline with word vectors."),
) -> None:
    """Compile gender and number counts, WordNet and word vectors into one table."""
    try:
        lexicon = build(assets, wordnet, _load_vectors(vectors))
    except LatentCorefError as error:
        raise SystemExit(str(error)) from error
    lexicon.to_bundle().write(output)
    print(f"Wrote {len(lexicon) - 1:,} words to {output} ({output.stat().st_size:,} bytes).")


if __name__ == "__main__":
    typer.run(main)
