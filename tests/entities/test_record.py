"""What is decided about an entity is stored with its cluster, and read from there."""

import json

import pytest
import spacy
from spacy.tokens import Doc, DocBin, SpanGroup

from spacy_latentcoref import resolve_long
from spacy_latentcoref.entities.record import deciding
from spacy_latentcoref.model.annotations import Prediction, write_clusters
from tests.pipeline.plain import TEXT, TEXTS


def records(doc):
    return [
        (c.name, c.aliases, c.type, c.gender, c.representative and c.representative.text)
        for c in doc._.coref
    ]


def restored(doc):
    vocab = spacy.blank(doc.lang_).vocab
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(vocab))


def forbid_deciding(monkeypatch):
    monkeypatch.delattr(deciding, "Namer")
    monkeypatch.delattr(deciding, "type_and_gender")


def test_the_component_stores_plain_data(nlp):
    stored = json.loads(json.dumps(nlp(TEXT).spans["coref_clusters_1"].attrs))["entity"]
    assert {key: stored[key] for key in ("name", "aliases", "type", "gender")} == {
        "name": "Mia",
        "aliases": ["Mia"],
        "type": "person",
        "gender": "feminine",
    }


@pytest.mark.parametrize("text", TEXTS)
def test_a_doc_without_records_gets_the_same_ones(nlp, text):
    doc = nlp(text)
    expected = records(doc)
    for group in doc.spans.values():
        del group.attrs["entity"]
    assert records(doc) == expected


def test_the_view_decides_nothing_after_storing_mapping_and_merging(nlp, monkeypatch):
    text = "**Mia Lund** lost her\nkey. She found it later."
    marked, merged = (
        resolve_long(nlp, text, markup="markdown"),
        nlp(TEXT.replace("Mia", "Mia Lund")),
    )
    expected = records(merged)
    with merged.retokenize() as retokenizer:
        retokenizer.merge(merged[0:2])
    forbid_deciding(monkeypatch)
    assert records(merged) == expected
    assert [own[:4] for own in records(restored(marked))] == [own[:4] for own in expected]


def test_code_is_named_as_it_is_written(nlp):
    doc = resolve_long(nlp, "`loader.py` reads its config. It fails often.", markup="markdown")
    assert doc._.coref.clusters[0].name == "`loader.py`"
    assert "Widget" not in repr([group.attrs for group in doc.spans.values()])


@pytest.mark.parametrize(("edit", "name"), [("delete", "her key"), ("move", "Ann's key")])
def test_a_name_follows_an_edit_to_the_group_that_it_rests_on(nlp, edit, name):
    doc = nlp(TEXT + " Ann waved.")
    del doc.spans["coref_clusters_1"]
    if edit == "move":
        doc.spans["coref_clusters_1"] = [doc[2:3], doc[10:11]]
    assert doc._.coref.clusters[-1].name == name


def test_a_hint_decides_the_gender(nlp):
    doc = nlp.make_doc("Robin Lund came. We like Robin Lund.")
    doc.user_data["latentcoref_hints"] = {"genders": {"Robin": "masculine"}}
    assert restored(nlp(doc))._.coref.clusters[0].gender == "masculine"


def test_a_doc_without_tags_has_the_resolvers_heads_types_and_phrases():
    def cluster(*mentions):
        ranges, heads, types = zip(*mentions, strict=True)
        return Prediction(list(ranges), {"format": 2, "heads": list(heads), "types": list(types)})

    words = "وصل السيد عمر إلى شركة النور . باع سيارته ثم أصلحها .".split()
    doc = Doc(spacy.blank("ar").vocab, words)
    predictions = [
        cluster(((1, 3), 1, "name"), ((7, 8), 0, "dropped"), ((8, 9), 0, "attached")),
        cluster(((4, 6), 0, "name")),
        cluster(((8, 9), 0, "noun"), ((10, 11), 0, "attached")),
    ]
    write_clusters(doc, predictions, "coref_clusters")
    omar, firm, car = restored(doc)._.coref.to_json()["clusters"]
    assert (omar["name"], omar["type"], omar["gender"]) == ("السيد عمر", "person", "masculine")
    assert (firm["name"], firm["type"], car["name"]) == ("شركة النور", "organisation", "سيارته")
    assert [(m["head"], m["type"]) for m in (*omar["mentions"], *car["mentions"])] == [
        (2, "name"),
        (7, "dropped"),
        (8, "attached"),
        (8, "noun"),
        (10, "attached"),
    ]


def test_a_verb_that_hosts_a_pronoun_names_nothing():
    doc = spacy.blank("es")("Quiere hacerlo.")
    attrs = {"types": ["dropped", "attached"]}
    doc.spans["coref_clusters_1"] = SpanGroup(doc, attrs=attrs, spans=[doc[0:1], doc[1:2]])
    assert records(doc) == [(None, [], None, None, None)]
