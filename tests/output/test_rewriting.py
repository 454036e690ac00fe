import json

import numpy as np
import pytest
import spacy

from spacy_latentcoref.errors import LatentCorefError
from tests.output.marked import view_of

NOMINALS = [
    ("[Kestrel Air]1 grew. [The airline]1 hired.", "Kestrel Air grew. Kestrel Air hired."),
    ("[Veltra]1 grew. [The firm]1's sales rose.", "Veltra grew. Veltra's sales rose."),
    ("[The Smiths]1 left. [The pair's]1 car went.", "The Smiths left. The Smiths' car went."),
    ("[Ana Ruiz]1 won. [Ruiz]1 said [she]1 ran.", "Ana Ruiz won. Ana Ruiz said Ana Ruiz ran."),
    ("[Ana]1 met [Bo]2. [[Her]1 friend]2 sat.", "Ana met Bo. Bo sat."),
    ("[A red van]1 came. [The van]1 left.", "A red van came. The red van left."),
    (
        "[Oslo]1 grew. [The city, which is old,]1 is rich.",
        "Oslo grew. Oslo, which is old, is rich.",
    ),
]
NOMINALS_THAT_STAY = [
    "[Ana]1 is [the mayor]1.",
    "[Ana]1, [the mayor]1, spoke.",
    "[Ana Ruiz]1 won. [Ms. Ruiz]1 smiled.",
    "[The Beatles]1 met. [The band]1 is old.",
    "[Ana]1 came. [The woman who sang]1 left.",
    "[A van]1 came. [The vehicle]1 left.",
]


@pytest.mark.parametrize(("marked", "expected"), NOMINALS)
def test_nominals(parser, marked, expected):
    assert view_of(parser, marked).resolve(nominals=True).text == expected


@pytest.mark.parametrize("marked", NOMINALS_THAT_STAY)
def test_nominals_that_stay(parser, marked):
    assert view_of(parser, marked).resolve(nominals=True).edits == ()


@pytest.mark.parametrize("parsed", [True, False])
def test_first_mention_in_each_sentence(parser, parsed):
    marked = "[Mia]1 lost [her]1 key. [She]1 asked [her]1 son."
    view = view_of(parser if parsed else spacy.blank("en"), marked)
    assert view.resolve(first_in_sentence=True).text == "Mia lost her key. Mia asked her son."


def test_a_weak_link_also_stops_the_pronouns_that_hang_on_it(parser):
    view = view_of(
        parser,
        "[Ana Ruiz]1 sat. [She]1 ate. [She]1 rose. [Ruiz]1 ran. [She]1 fell.",
        antecedents=[-1, 0, 1, 0, 3],
        probabilities=[None, 0.1, 0.99, 0.5, 0.8],
    )
    assert [edit.start for edit in view.resolve().edits] == [43]
    assert [len(view.resolve(threshold=least).edits) for least in (0.1, 0.09)] == [2, 3]
    assert view.resolve(threshold=0.6).text.endswith("Ruiz ran. Ruiz fell.")
    with pytest.raises(LatentCorefError, match="from 0 to 1"):
        view.resolve(threshold=30)


def test_the_name_is_the_form_that_most_mentions_support(parser):
    marked = "[Lund]1 met [Bo]1. [Victor Lund]1 sat. [Lund]1 rose."
    assert view_of(parser, marked).clusters[0].name == "Victor Lund"


def test_names_do_not_nest_without_end():
    marked = "[Al]1 sat. " + " ".join(f"[[His]{i} son]{i + 1} sat." for i in range(1, 40))
    text = view_of(spacy.blank("en"), marked).resolve().text
    assert text.startswith("Al sat. Al's son sat. Al's son's son sat.")
    assert max(sentence.count("son") for sentence in text.split(".")) <= 5


def test_brackets_in_text_without_spaces():
    view = view_of(spacy.blank("zh"), "[小明]1来了。[他]1很高兴。", types=["name", "pronoun"])
    assert view.resolve(brackets=True).text == "小明来了。他[小明]很高兴。"


def test_brackets_follow_a_contraction(parser):
    view = view_of(parser, "[Al]1 rang. [He]1's late.")
    assert view.resolve(brackets=True).text == "Al rang. He's [Al] late."


def test_chunks_name_each_entity_once(parser):
    view = view_of(
        parser,
        "[Ana Ruiz]1 founded [Veltra]2. [She]1 sold [her]1 house for [the firm]2. "
        "Later [Ruiz]1 left [it]2. [Ana Ruiz]1 kept [her]1 shares. [Ms. Ruiz]1 is rich.",
    )
    chunks = view.chunks(view.doc.sents)
    assert [chunk.text for chunk in chunks] == [
        "Ana Ruiz founded Veltra.",
        "Ana Ruiz sold her house for Veltra.",
        "Later Ana Ruiz left Veltra.",
        "Ana Ruiz kept her shares.",
        "Ms. Ruiz [Ana Ruiz] is rich.",
    ]
    assert view.doc.text[slice(*chunks[1].source_range(28, 34))] == "the firm"
    assert view.chunk((chunks[1].start, chunks[1].end)) == chunks[1]


def test_a_chunk_names_speakers_and_reflexives_in_brackets(parser):
    view = view_of(parser, '[Al]1 met [Bo]2. "[I]1\'m sure [you]2 burned [yourself]2."')
    assert view.chunk(view.doc[4:]).text == '"I\'m [Al] sure you [Bo] burned yourself."'


def test_a_name_inside_another_counts_as_named(parser):
    view = view_of(parser, "[Mia]1 lost [[her]1 key]2. [It]2 was under [her]1 bed.")
    assert view.chunk(view.doc[5:]).text == "Mia's key was under her bed."


def test_a_chunk_changes_nothing_beyond_its_edges(parser):
    view = view_of(parser, "[Al]1 rang. [He]1's late.")
    assert view.chunk(view.doc[3:4]).text == "He [Al]"
    assert view.chunk((10, 13)).text == "e's"
    with pytest.raises(LatentCorefError, match="from 0 to 19"):
        view.chunk((5, 99))


@pytest.mark.parametrize("part", ["She left.", "ab", (0.0, 4), (0, 4, 8), slice(0, 4), 3, None])
def test_a_chunk_of_anything_but_a_range_is_explained(parser, part):
    with pytest.raises(LatentCorefError, match="Give a Span"):
        view_of(parser, "[Ada]1 rang. [She]1 left.").chunk(part)


def test_a_chunk_from_numpy_offsets_is_plain_data(parser):
    chunk = view_of(parser, "[Ada]1 rang. [She]1 left.").chunk(np.array([10, 19]))
    assert json.loads(json.dumps(chunk.to_json()))["text"] == "Ada left."


@pytest.mark.parametrize("threshold", ["0.5", [0.5]])
def test_a_threshold_that_is_no_number_is_explained(parser, threshold):
    with pytest.raises(LatentCorefError, match="Give a probability"):
        view_of(parser, "[Ada]1 rang. [She]1 left.").resolve(threshold=threshold)


def test_a_chunk_lists_its_entities_as_plain_data(parser):
    view = view_of(parser, "[Ana Ruiz]1 lives in [Oslo]2. [She]1 likes [it]2. [She]1 saw [them]3.")
    _, second, third = view.chunks(view.doc.sents)
    assert [(e.id, e.name, e.type) for e in second.entities] == [
        (1, "Ana Ruiz", "person"),
        (2, "Oslo", "place"),
    ]
    assert third.to_json()["entities"] == [{"id": 1, "name": "Ana Ruiz", "type": "person"}]
