import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.util import registry

from spacy_latentcoref import factories  # noqa: F401
from spacy_latentcoref.features.antecedents import AllPairs
from spacy_latentcoref.features.soon import NAMES, table_values
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.table import describe
from spacy_latentcoref.syntax.sources import dependency_trees
from spacy_latentcoref.weights.finder import lexicon_for

UNKNOWN, AGREE, DISAGREE = range(3)
TEXT = (
    "Mary Jones, the doctor, bought a car. The car pleased her. He sold the cars of the doctor. "
    "Jones liked it. I left. I stayed. I waited."
)
RANGES = {
    **{"Mary Jones": (0, 2), "the doctor": (3, 5), "a car": (7, 9), "The car": (10, 12)},
    **{"her": (13, 14), "He": (15, 16), "the cars of the doctor": (17, 22), "doctor 2": (20, 22)},
    **{"Jones": (23, 24), "it": (25, 26), "I 1": (27, 28), "I 2": (30, 31), "I 3": (33, 34)},
}


def mentions_of(doc, ranges):
    tokens, forest = dependency_trees(doc)
    spans = Candidates.from_ranges(ranges, tokens, forest)
    language = get_profile(doc.lang_), lexicon_for(doc.lang_)
    return describe(doc, tokens, spans, np.zeros(len(spans)), *language, Hints())


def all_arcs(mentions):
    return next(AllPairs()(mentions.table, whole=True))


def values_of(mentions, earlier, later):
    arcs = all_arcs(mentions)
    [row] = table_values(mentions, arcs)[(arcs.anaphor == later) & (arcs.antecedent == earlier)]
    return dict(zip(NAMES, row.tolist(), strict=True))


@pytest.fixture(scope="module")
def mentions(parser):
    doc = parser(TEXT)
    doc.spans["speakers"] = [Span(doc, 0, 33, "Ann"), Span(doc, 33, len(doc), "Bob")]
    return mentions_of(doc, list(RANGES.values()))


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("a car", "The car", {"StringMatch": 1, "DistanceSentence": 1, "DistanceMarkable": 1}),
        ("a car", "the cars of the doctor", {"StringMatch": 0, "NumberAgree": DISAGREE}),
        ("Mary Jones", "the doctor", {"Appositive": 1, "Alias": 0, "First_Mention": 1}),
        ("the doctor", "a car", {"Appositive": 0, "First_Mention": 0, "AnimacyAgree": DISAGREE}),
        ("Mary Jones", "Jones", {"Alias": 1, "StringMatch": 0, "DistanceSentence": 3}),
        ("Mary Jones", "her", {"GenderAgree": AGREE, "AnimacyAgree": AGREE, "Compatible": 1}),
        ("Mary Jones", "He", {"GenderAgree": DISAGREE, "NumberAgree": AGREE, "Compatible": 0}),
        ("Mary Jones", "it", {"AnimacyAgree": DISAGREE}),
        ("a car", "it", {"AnimacyAgree": AGREE, "NonProSalience": 1}),
        ("The car", "it", {"NonProSalience": 2, "FirstSecondPerson": 0}),
        ("her", "it", {"NonProSalience": 0, "SpeakerAlias": UNKNOWN}),
        ("the cars of the doctor", "doctor 2", {"Compatible": 0}),
        ("it", "I 1", {"FirstSecondPerson": 1}),
        ("I 1", "I 2", {"FirstSecondPerson": 3, "SpeakerAlias": AGREE}),
        ("I 2", "I 3", {"StringMatch": 1, "SpeakerAlias": DISAGREE}),
    ],
)
def test_values(mentions, earlier, later, expected):
    found = values_of(mentions, *map(list(RANGES).index, (earlier, later)))
    assert {name: found[name] for name in expected} == expected


def test_only_the_anaphors_definiteness_is_part_of_the_mention_types(mentions):
    def types(*pair):
        return values_of(mentions, *map(list(RANGES).index, pair))["MentionType"]

    assert types("a car", "it") == types("The car", "it") != types("Jones", "it")
    assert types("the doctor", "a car") != types("the doctor", "The car")


@pytest.mark.parametrize(("lemma", "matches"), [("كتاب", 1), ("كاتب", 0)])
def test_lemmata_match_across_inflection(lemma, matches):
    parse = {"pos": ["NOUN", "VERB", "NOUN"], "heads": [1, 1, 1], "deps": ["nsubj", "ROOT", "obj"]}
    words, lemmas = ["الكتاب", "يشبه", "الكتب"], ["كتاب", "أشبه", lemma]
    doc = Doc(spacy.blank("ar").vocab, words, lemmas=lemmas, **parse)
    found = values_of(mentions_of(doc, [(0, 1), (2, 3)]), 0, 1)
    assert (found["StringMatch"], found["LemmataMatch"]) == (0, matches)


def test_the_dual_is_a_plural_except_to_the_arabic_feature():
    morphs = ["Number=Dual", "", "Number=Plur"]
    parse = {"pos": ["NOUN", "VERB", "NOUN"], "heads": [1, 1, 1], "deps": ["nsubj", "ROOT", "obj"]}
    doc = Doc(spacy.blank("ar").vocab, ["الولدان", "يريان", "الكتب"], morphs=morphs, **parse)
    found = values_of(mentions_of(doc, [(0, 1), (2, 3)]), 0, 1)
    assert (found["NumberAgree"], found["NumberAgreeDual"]) == (AGREE, DISAGREE)


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("Soon", "NumberAgree AnimacyAgree Alias DistanceSentence Appositive"),
        (
            "Arabic",
            "NumberAgreeDual Compatible First_Mention DistanceMarkable FirstSecondPerson "
            "NonProSalience LemmataMatch",
        ),
        ("Chinese", "NumberAgree AnimacyAgree DistanceSentence SpeakerAlias"),
    ],
)
def test_a_set_tells_arcs_apart_by_its_column_of_table_4_alone(mentions, name, column):
    features, arcs = registry.misc.get(f"latentcoref.{name}Features.v1")(), all_arcs(mentions)
    column = ["StringMatch", "MentionType", "GenderAgree", *column.split()]
    assert list(features.names) == column
    ids = features.for_arcs(mentions, arcs).ids
    values = table_values(mentions, arcs)[:, [NAMES.index(name) for name in column]]
    assert ids.min() >= 0 and ids.max() < features.arc_rows
    assert np.array_equal((ids[:, None] == ids).all(2), (values[:, None] == values).all(2))
