"""What a training Doc teaches the tagger."""

import spacy
from spacy.tokens import Doc

from scripts.multilingual.parsing import documents_of
from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docs import to_doc
from spacy_latentcoref.model.tagger import tags
from spacy_latentcoref.model.training.tags import Gold
from spacy_latentcoref.syntax.tokens import Tokens


def gold_of(doc):
    return Gold(doc, Tokens.from_doc(doc), keys.CLUSTER_PREFIX)


def test_whole_phrases_are_cut_after_their_heads_and_an_apposed_name_is_kept():
    words = "El alcalde de Lugo , Luis Pardo , y su hija vinieron".split()
    pos = "DET NOUN ADP PROPN PUNCT PROPN PROPN PUNCT CCONJ DET NOUN VERB".split()
    deps = "det nsubj case nmod punct appos flat punct cc det conj ROOT".split()
    heads = [1, 11, 3, 1, 5, 1, 5, 5, 10, 10, 1, 11]
    doc = Doc(spacy.blank("es").vocab, words, pos=pos, deps=deps, heads=heads)
    doc.spans["coref_clusters_1"] = [doc[0:8], doc[9:10]]
    doc.spans["coref_clusters_2"] = [doc[0:11]]
    gold = gold_of(doc)
    found = {doc[a : b + 1].text: (slot, gold.entity[b, slot]) for a, b, slot, _ in gold.found}
    assert found == {
        "El alcalde": (tags.PHRASE, 0),
        "Luis Pardo": (tags.PHRASE, 0),
        "su": (tags.PHRASE, 0),
        "El alcalde de Lugo , Luis Pardo , y su hija": (tags.COORDINATION, 1),
    }


def labelled(**further):
    entity = {"names": [[0, 3]], "pronouns": [[17, 25]], "dropped": [[10, 16]]}
    record = {"text": "Ana vino. Quiere ayudarla y canta.", "lang": "es", "empty": []}
    nlp = spacy.blank("es")
    (document,) = documents_of([record | {"entities": [entity]} | further], nlp)
    doc = to_doc(document, nlp.vocab, annotations=False)
    doc.user_data[keys.DOCUMENT]["use"] = {"partial": True}
    allowed = gold_of(doc).allowed()
    return {
        token.text: [
            allowed[token.i, tags.columns(slot)].nonzero()[0].tolist() for slot in tags.SLOTS
        ]
        for token in doc
    }


def test_without_a_parse_only_what_the_labels_say_is_taught():
    said = labelled()
    assert said["Ana"][tags.PHRASE] == [tags.NAME, tags.NOUN]
    assert said["Quiere"] == [[tags.EMPTY], [tags.EMPTY], [tags.EMPTY], [tags.FILLED]]
    assert said["ayudarla"][tags.ATTACHED] == [tags.FILLED]
    assert said["canta"] == [[0, 1, 2, 3], [0, 1], [tags.EMPTY], [0, 1]]
    assert labelled(all_dropped=True)["canta"][tags.DROPPED] == [tags.EMPTY]


def test_a_label_that_runs_over_adjectives_teaches_the_same_phrase_as_one_that_does_not():
    record = {"text": "Los bancos centrales suben sus tipos", "lang": "es", "empty": []}
    entity = {"names": [[0, 20]], "pronouns": [[27, 30]], "dropped": []}
    nlp = spacy.blank("es")
    (document,) = documents_of([record | {"entities": [entity]}], nlp)
    doc = to_doc(document, nlp.vocab, annotations=False)
    for token, pos in zip(doc, "DET NOUN ADJ VERB DET NOUN".split(), strict=True):
        token.pos_ = pos
    assert {doc[a : b + 1].text for a, b, _, _ in gold_of(doc).found} == {"Los bancos", "sus"}
