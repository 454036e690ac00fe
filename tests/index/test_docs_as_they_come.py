"""Docs from real pipelines, in the forms in which users have them."""

import spacy
from spacy.tokens import DocBin

from spacy_latentcoref import EntityIndex, resolve_long
from spacy_latentcoref.mentions.lone_names import note_lone_names
from tests.index.marked import marked

TEXT = "Laura Finch joined Microsoft in Chicago on Monday. She said that the U.S. Senate agreed."


def texts_of(doc):
    index = EntityIndex()
    index.add(doc, "a")
    return {own.name: [doc.text[a:b] for _, a, b in own.mentions] for own in index.entities}


def stored(doc, **settings):
    data = DocBin(docs=[doc], **settings).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank(doc.lang_).vocab))


def test_names_that_are_mentioned_once_count_and_survive_storing(nlp):
    doc = nlp(TEXT)
    found = texts_of(doc)
    assert found["Laura Finch"] == ["Laura Finch", "She"]
    assert {name.removeprefix("the ") for name in found} >= {
        "Laura Finch",
        "Microsoft",
        "Chicago",
        "U.S. Senate",
    }
    assert found["U.S."] == ["U.S."] and "Monday" not in found
    assert texts_of(stored(doc)) == found
    assert list(doc.spans) == ["coref_clusters_1"] and not doc.user_data


def test_offsets_are_those_of_the_markup(nlp):
    page = "# Summary\n\nLast year **Laura Finch** joined [Microsoft](x.html). She likes Chicago.\n"
    assert texts_of(resolve_long(nlp, page, markup="markdown")) == {
        "Laura Finch": ["Laura Finch", "She"],
        "Microsoft": ["Microsoft"],
        "Chicago": ["Chicago"],
    }


def test_clusters_and_chunks_get_their_ids(nlp):
    index, doc = EntityIndex(), nlp(TEXT)
    assert doc._.coref.clusters[0].entity_id is None
    index.add(nlp("Microsoft hired Laura Finch."), "a")
    index.add(doc, "b")
    (cluster,) = stored(doc)._.coref.clusters
    assert cluster.entity_id == 2 and index[2].name == "Laura Finch"
    assert doc._.coref.to_json()["clusters"][0]["entity_id"] == 2
    assert [own.entity_id for own in doc._.coref.chunk(list(doc.sents)[1]).entities] == [2]


def test_towns_of_two_regions_stay_apart(nlp):
    index = EntityIndex()
    for i, region in enumerate(["Oregon", "Maine", "Oregon"]):
        index.add(nlp(f"We moved to Portland, {region}, last year."), str(i))
    towns = [own for own in index.entities if own.name == "Portland"]
    assert [[name for name, _, _ in own.mentions] for own in towns] == [["0", "2"], ["1"]]


def test_an_empty_text_is_a_document(nlp):
    assert texts_of(nlp("")) == texts_of(nlp(" \n")) == texts_of(nlp("It rained.")) == {}


def test_a_doc_without_tags_has_the_names_that_the_resolver_noted():
    with_cluster = marked("[x1 Анна Лунд] любит Осло , и [x1 она] ждёт Осло", "ru")
    note_lone_names(with_cluster, [(3, 4)], "coref_clusters")
    assert texts_of(stored(with_cluster))["Осло"] == ["Осло", "Осло"]
    alone = marked("Это Осло", "ru")
    note_lone_names(alone, [(1, 2)], "coref_clusters")
    assert not alone.spans
    assert texts_of(stored(alone, store_user_data=True)) == {"Осло": ["Осло"]}


def test_the_defined_terms_of_two_contracts_join_nothing(nlp):
    contract = (
        'This deed is made in Delaware by {} Inc. (the "Sponsor") on 1 May (the "Closing Date"). '
        "The Sponsor shall pay on the Closing Date. NOW, THEREFORE, the Sponsor agrees."
    )
    index = EntityIndex()
    for name in ("Norvik", "Globex"):
        index.add(nlp(contract.format(name)), name)
    shared = [own.name for own in index.entities if len({m[0] for m in own.mentions}) > 1]
    assert shared == ["Delaware"]
