"""Whatever the text or its parse: no crash, sound clusters, and work in step with the length."""

import warnings

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_latentcoref.mentions.hints import Hints
from tests.pipeline.plain import alone, output
from tests.robustness.shapes import SHAPES
from tests.syntax.parses import parses
from tests.training import small

PIECES = [
    *"Mia Tom Berg Dr. IBM he she her his it they I you we the a key said lost and of 's".split(),
    *". , : ? \" “ ” ' ( ) — ... 😀 👩‍👩‍👧 猫が好き مرحبا Привет é İ ß ǅ ٣ 1999".split(),
    *("e\u0301", "\u200b", "\u200f", "\ufeff", "\ufffd", "\x00", "\x1b[0m", "\x1c", "\x85"),
    *(" ", "  ", "\t", "\n", "\n\n", "\r\n", "\u00a0", "\u2028", "\nMia: ", "x" * 300),
]
piece = st.one_of(*[st.sampled_from(PIECES)] * 4, st.text(st.characters(codec="utf-8"), max_size=3))
texts = st.lists(st.tuples(piece, st.sampled_from([" ", " ", ""])).map("".join), max_size=40).map(
    "".join
)
randoms = st.randoms(use_true_random=True)


@pytest.fixture(scope="module")
def resolver():
    """With singletons, so that every mention is seen."""
    return alone(singletons=True, aliases=[["Kim", "IBM"]], genders={"Tom": "feminine"})


@pytest.fixture(scope="module")
def detector():
    return spacy.blank("en").add_pipe("kernel_mentions")


def checked(resolver, doc):
    before = doc.to_array(["ORTH", "TAG", "POS", "HEAD", "DEP", "ENT_TYPE"]).tolist()
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        resolver(doc)
    assert doc.to_array(["ORTH", "TAG", "POS", "HEAD", "DEP", "ENT_TYPE"]).tolist() == before
    clusters = {key: found for key, found in output(doc).items() if key.startswith("coref_cluster")}
    assert list(clusters) == [f"coref_clusters_{n + 1}" for n in range(len(clusters))]
    mentions = [mention for ranges, _ in clusters.values() for mention in ranges]
    assert len(mentions) == len(set(mentions))
    assert all(0 <= start < end <= len(doc) for start, end in mentions)
    firsts = [ranges[0][0] for ranges, _ in clusters.values()]
    assert firsts == sorted(firsts)
    for ranges, attrs in clusters.values():
        assert all(0 <= earlier < i for i, earlier in enumerate(attrs["antecedents"]) if i)
        assert all(0 <= probability <= 1 for probability in attrs["probabilities"][1:])
        assert all(0 <= head < b - a for head, (a, b) in zip(attrs["heads"], ranges, strict=True))
    return mentions


@given(texts)
def test_any_text(parser, resolver, text):
    doc = parser(text)
    checked(resolver, doc)
    resolved = doc._.coref.resolve()
    assert all(text[edit.start : edit.end] == edit.original for edit in resolved.edits)


@given(texts, randoms)
def test_merged_tokens_and_unknown_entity_labels(parser, resolver, detector, text, random):
    doc = parser(f"Mia Berg lost her key. {text} She found it.")
    doc.ents = []
    for _ in range(3):
        start = random.randrange(len(doc))
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[start : start + random.randint(1, 4)])
    start = random.randrange(len(doc))
    doc.ents = [Span(doc, start, random.randint(start + 1, len(doc)), random.choice(PIECES))]
    checked(resolver, detector(doc))


@settings(max_examples=200)
@given(parses(40))
def test_any_parse(resolver, doc):
    checked(resolver, doc)


@pytest.mark.parametrize("variant", ["ranking_latent", "soon"])
@given(doc=parses(40))
def test_any_parse_with_the_papers_features(parser, variant, doc):
    checked(small.tiny(parser, variant), doc)


@given(parses(40), randoms)
def test_any_mentions_and_speakers_of_the_users_own(resolver, doc, random):
    def spans(count):
        edges = (sorted(random.sample(range(len(doc) + 1), 2)) for _ in range(count))
        return [Span(doc, start, end, random.choice(["Kim", "Bo", ""])) for start, end in edges]

    doc.spans["coref_mentions"], doc.spans["speakers"] = spans(12), spans(1)
    given = {(span.start, span.end) for span in doc.spans["coref_mentions"]}
    assert set(checked(resolver, doc)) == (set() if doc.text.isspace() else given)


def test_one_parsed_sentence_without_punctuation(parser, resolver):
    words = "mia lost her key and the man that she met said he found it in".split() * 100
    doc = Doc(parser.vocab, words, sent_starts=[True] + [False] * (len(words) - 1))
    assert len(list(parser(doc).sents)) == 1
    assert len(checked(resolver, doc)) > 300


@pytest.mark.parametrize("shape", SHAPES)
def test_an_extreme_shape_needs_no_deep_recursion_and_few_arcs_for_each_token(resolver, shape):
    doc = shape(2000)
    checked(resolver, doc)
    model = resolver.get_pipe("latent_coref").resolver
    mentions = model.find_mentions(doc, Hints())
    assert len(mentions) <= 2 * len(doc)
    assert sum(map(len, model.parts.antecedents(mentions.table))) <= 100 * len(mentions)
