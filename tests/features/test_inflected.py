import numpy as np

from spacy_latentcoref.detector.detector import AllNP, detect_in
from spacy_latentcoref.features import inflected
from spacy_latentcoref.features.antecedents import AllPairs
from spacy_latentcoref.features.base import ScorerInput
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.table import describe
from spacy_latentcoref.structures.arcs import Arcs
from spacy_latentcoref.syntax.sources import dependency_trees
from tests.languages.described import written

MASCULINE, FEMININE = "Gender=Masc|Number=Sing", "Gender=Fem|Number=Sing"
TEXT = (
    f"Hund/NOUN/1/nsubj/{MASCULINE} sieht/VERB/1/ROOT Tür/NOUN/1/obj/{FEMININE} ./PUNCT/1/punct "
    f"Frau/NOUN/5/nsubj/{FEMININE} sagt/VERB/5/ROOT ,/PUNCT/5/punct "
    f"er/PRON/8/nsubj/{MASCULINE} bellt/VERB/5/ccomp"
)


def mentions_of(doc):
    tokens, forest = dependency_trees(doc)
    spans, margins = detect_in(doc, tokens, forest, AllNP())
    return describe(doc, tokens, spans, margins, get_profile(doc.lang_), Lexicon.empty(), Hints())


def of_the_pronoun(name):
    """The feature's value for the arcs from "er" to "Frau", "Tür" and "Hund"."""
    mentions, features = mentions_of(written("de", TEXT)), inflected.InflectedFeatures(8)
    arcs, used = next(AllPairs()(mentions.table, whole=True)), features.used["word_arcs"]
    column = [feature.name for feature in used.features].index(name)
    ids = features.for_arcs(mentions, arcs).ids[-3:, column - len(used)]
    return ids - used.offsets[column] - features.used["arcs"].rows


def test_nouns_of_another_gender_are_no_closer_rivals():
    closer, agrees = np.divmod(of_the_pronoun("closer_inflected") // 4, 2)
    assert (closer.tolist(), agrees.tolist()) == ([0, 0, 0], [0, 0, 1])


def test_the_subject_of_the_clause_above_is_known():
    assert (of_the_pronoun("clause_subject") // 4).tolist() == [1, 0, 0]


def test_stops_are_counted_apart_from_commas():
    assert (of_the_pronoun("stops") // 16).tolist() == [0, 1, 1]
    assert (of_the_pronoun("clauses") // 4).tolist() == [1, 2, 2]


def test_a_later_run_of_arcs_gets_the_same_rows_and_all_are_in_range():
    mentions, features = mentions_of(written("de", TEXT)), inflected.InflectedFeatures(8)
    arcs = next(AllPairs()(mentions.table, whole=True))
    whole, start = features.for_arcs(mentions, arcs), arcs.offsets[2]
    features.check(ScorerInput(features.for_mentions(mentions), arcs, whole))
    later = Arcs(2, arcs.offsets[2:] - start, arcs.antecedent[start:])
    is_link = later.antecedent >= 0
    assert (features.for_arcs(mentions, later).ids == whole.ids[start:])[is_link].all()
    assert features.for_mentions(mentions).ids.max() < features.mention_rows
