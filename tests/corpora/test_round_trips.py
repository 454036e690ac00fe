from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_latentcoref.corpora.chains import without_hosted
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import FORMATS, Report, read, write

WRITABLE = [name for name, entry in FORMATS.items() if entry.write]
WORDS = [
    "a",
    "Zoë",
    "(",
    ")",
    "-",
    "_",
    "*",
    "|",
    "#",
    "10 000",
    "她",
    "🙂",
    '"',
    "%41",
    "1",
    "=",
    "(1)",
]


@st.composite
def documents(draw):
    sentences = draw(
        st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), min_size=1, max_size=3)
    )
    words = [word for sentence in sentences for word in sentence]

    def layer(*values):
        return draw(st.lists(st.sampled_from(values), min_size=len(words), max_size=len(words)))

    document = Document(draw(st.sampled_from(["d", "a b_1", "é/(x)", "#1", "12"])), words)
    document.part, document.genre = draw(st.integers(0, 1200)), "news"
    document.meta = {"url": "a\nb  c", "n": [1, {"x": None}]}
    document.spaces, document.speakers = layer(True, False), layer("Ann", "B o|=%")
    document.tags, document.lemmas, document.pos = (
        layer("NN", "-LRB-"),
        layer("x", "y z"),
        layer("X", "NOUN"),
    )
    document.morphs = layer("Case=Nom|Number=Sing", "Number=Plur")
    document.sentence_starts, document.heads, document.constituents, document.entities = (
        [],
        [],
        [],
        [],
    )
    chains, start = {}, 0
    for sentence in sentences:
        end = start + len(sentence)
        document.sentence_starts.append(start)
        document.heads += [start] + [draw(st.integers(start, i - 1)) for i in range(start + 1, end)]
        document.constituents += [(start, end, "TOP"), (start, end, "S"), (end - 1, end, "NP")]
        document.entities.append((start, draw(st.integers(start + 1, end)), "GPE"))
        inside = st.integers(start, end - 1)
        for a, b in draw(
            st.sets(st.tuples(inside, inside).map(lambda p: (min(p), max(p) + 1)), max_size=4)
        ):
            chain = chains.setdefault(draw(st.integers(0, 2)), [])
            if not any(a < c < b < d or c < a < d < b for c, d in chain):
                chain.append((a, b))
                document.mention_heads[a, b] = draw(st.integers(a, b - 1))
                document.mention_types[a, b] = draw(st.sampled_from(["person", "a-b (c)"]))
        start = end
    document.deps = ["root" if head == i else "nmod:poss" for i, head in enumerate(document.heads)]
    document.clusters = sorted(sorted(chain) for chain in chains.values())
    if len(chains) == 3:
        plural, *members = draw(st.permutations(list(map(tuple, document.clusters))))
        document.members = {plural: sorted(members)}
    return document


@pytest.mark.parametrize("format", WRITABLE)
@settings(max_examples=25)
@given(st.lists(documents(), min_size=1, max_size=2))
def test_nothing_is_lost_that_the_format_holds(tmp_path_factory, format, originals):
    path, report = tmp_path_factory.getbasetemp() / "round-trip", Report()
    write(originals, path, format, report=report)
    for original, copy in zip(originals, read(path, report=report), strict=True):
        for name in {field.name for field in fields(Document)} - {
            "verbatim",
            *FORMATS[format].lacks,
        }:
            assert getattr(copy, name) == getattr(original, name), name
    assert not report.counts


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize("name", ["story.jsonl", "story.ann", "story.tsv", "story.conllu"])
def test_every_source_converts_to_every_format(samples, tmp_path, strings, name, format):
    originals = list(read(samples / name, report=Report()))
    report = Report()
    write(originals, tmp_path / "out", format, report=report)
    if report.counts["dropped subjects and attached pronouns"]:
        originals = [without_hosted(document, Report()) for document in originals]
    copies = list(read(tmp_path / "out", report=Report()))
    assert list(map(strings, copies)) == list(map(strings, originals))
    if "spaces" not in FORMATS[format].lacks:
        assert [(d.text, d.meta) for d in copies] == [(d.text, d.meta) for d in originals]


@pytest.mark.parametrize("format", ["conllu", "jsonl", "docbin"])
def test_whitespace_survives(tmp_path, format):
    document = Document("d", [" \t", "a", "\u2028\xa0", "b", "\r\n"], [[(1, 4)]])
    document.spaces = [False, True, False, False, False]
    document.heads, document.deps = [1, 1, 1, 2, 3], ["dep", "root", "dep", "obj", "dep"]
    write([document], tmp_path / "out", format)
    (copy,) = read(tmp_path / "out")
    assert copy.text == document.text
    if format == "conllu":
        assert (copy.words, copy.heads, copy.clusters) == (["a", "b"], [0, 0], [[(0, 2)]])


@pytest.mark.parametrize(
    ("name", "format"), [("story.conllu", "conllu"), ("story.v4_gold_conll", "conll")]
)
def test_a_docbin_keeps_what_only_the_source_format_uses(samples, tmp_path, name, format):
    originals = list(read(samples / name, report=Report()))
    write(originals, tmp_path / "direct", format)
    write(originals, tmp_path / "a.spacy")
    write(read(tmp_path / "a.spacy"), tmp_path / "indirect", format)
    assert (tmp_path / "indirect").read_bytes() == (tmp_path / "direct").read_bytes()


def test_a_docbin_takes_integers_of_any_size(tmp_path):
    write([Document("d", ["a"], meta={"id": 10**30})], tmp_path / "a.spacy")
    assert next(read(tmp_path / "a.spacy")).meta == {"id": 10**30}
