"""Dropped subjects and attached pronouns, and the records that label anaphors."""

import json
import re
import unicodedata
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.corpora.docs import clusters_of, from_doc, to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, read, write
from spacy_latentcoref.corpora.hosted import Attached, Dropped, mention_at
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.evaluation.documents import score_documents
from spacy_latentcoref.evaluation.predictions import as_responses
from spacy_latentcoref.evaluation.pronouns import pronoun_labels
from spacy_latentcoref.evaluation.settings import Match, Settings

WORDS = ["Ana", "quiere", "verla", "hoy"]
MENTIONS = st.tuples(st.integers(0, 3), st.sampled_from([None, "attached", "dropped"]))


@given(st.dictionaries(MENTIONS, st.integers(0, 2), min_size=1))
def test_they_survive_the_formats_that_hold_them(tmp_path_factory, chain_of):
    chains = {}
    for (token, kind), chain in chain_of.items():
        chains.setdefault(chain, []).append(mention_at(token, token + 1, kind))
    clusters = sorted(map(sorted, chains.values()))
    folder = tmp_path_factory.mktemp("hosted")
    for name in ("a.jsonl", "a.spacy", "a.conllu"):
        write([Document("d", WORDS, clusters)], folder / name)
        (copy,) = read(folder / name)
        assert (copy.words, copy.clusters) == (WORDS, clusters)


def test_a_doc_tells_them_apart_by_the_groups_types():
    clusters = [[(0, 1), Attached((2, 3))], [Dropped((1, 2)), (2, 3)]]
    doc = to_doc(Document("d", WORDS, clusters), spacy.blank("es").vocab, annotations=False)
    group = doc.spans["coref_clusters_1"]
    assert ([span.text for span in group], group.attrs["types"]) == (
        ["Ana", "verla"],
        [None, "attached"],
    )
    assert from_doc(doc).clusters == clusters_of(doc, hosted=True) == clusters
    assert clusters_of(doc) == [[(0, 1)], [(2, 3)]]
    assert [mention.type for mention in doc._.coref.clusters[0]][1] == "attached"


@pytest.mark.parametrize("format", ["conll", "jsonlines", "brat", "labelstudio", "inception"])
def test_the_other_formats_count_them(tmp_path, format):
    report, document = (
        Report(),
        Document("d", WORDS, [[(0, 1), Dropped((1, 2))], [Attached((2, 3))]]),
    )
    write([document], tmp_path / "out", format, report=report)
    assert report.counts == {"dropped subjects and attached pronouns": 2}


@pytest.mark.parametrize("match", list(Match))
def test_each_matches_only_its_own_type(match):
    def muc(mention):
        key, response = (
            Document("d", WORDS, [[(0, 1), own]], heads=[1, 1, 1, 1])
            for own in (Attached((2, 3)), mention)
        )
        return score_documents([key], [response], Settings(match=match)).as_dict()["muc"]["f1"]

    assert [muc(own) for own in (Attached((2, 3)), Dropped((2, 3)), (2, 3), (2, 4))] == [1, 0, 0, 0]


def test_a_predicted_attached_pronoun_meets_the_keys_own_word():
    key = Document("d", ["Ana", "quiere", "ver", "la", "hoy"], multiwords=[(2, 4, "verla")])
    found = Document("d", WORDS, [[(0, 1), Attached((2, 3))]])
    doc = to_doc(found, spacy.blank("es").vocab, annotations=False)
    assert as_responses([key], [doc])[0].clusters == [[(0, 1), (3, 4)]]


def test_an_empty_range_is_a_dropped_subject_and_the_end_of_a_word_its_pronoun(load):
    record = {"lang": "es", "text": "Quiere verla", "clusters": [[[0, 0]], [[10, 12]]]}
    assert load("a.jsonl", json.dumps(record))[0].clusters == [
        [Dropped((0, 1))],
        [Attached((1, 2))],
    ]
    for slip in ([9, 12], [2, 2]):
        with pytest.raises(InputError, match="line 1"):
            load("a.jsonl", json.dumps(record | {"clusters": [[slip]]}))


@pytest.mark.parametrize(
    ("lang", "text", "entities", "clusters"),
    [
        (
            "ar",
            "علي وهو يحب كتابه",
            [{"names": [[0, 3]], "pronouns": [[4, 7], [12, 17]]}, {"names": [[12, 17]]}],
            [[(0, 1), (1, 2), Attached((3, 4))], [(3, 4)]],
        ),
        (
            "zh",
            "张明来了。毕业于北大",
            [{"names": [[0, 2]], "dropped": [[5, 7]]}],
            [[(0, 2), Dropped((5, 6))]],
        ),
        (
            "es",
            "Ana y ella al verla",
            [{"names": [[0, 3]], "pronouns": [[6, 10], [14, 19]]}],
            [[(0, 1), (2, 3), Attached((4, 5))]],
        ),
        (
            "es",
            unicodedata.normalize("NFD", "Pidió té y a probarlo"),
            [{"names": [[6, 8]], "pronouns": [[13, 21]]}],
            [[(1, 2), Attached((4, 5))]],
        ),
        ("fr", "Léo vient-il", [{"names": [[0, 3]], "pronouns": [[10, 12]]}], [[(0, 1), (2, 3)]]),
    ],
)
def test_records_of_entities_keep_the_languages_own_tokens(load, lang, text, entities, clusters):
    (document,) = load("a.jsonl", json.dumps({"lang": lang, "text": text, "entities": entities}))
    assert document.words == [token.text for token in spacy.blank(lang)(document.text)]
    assert document.clusters == clusters


def test_a_gold_doc_says_which_labels_it_has(load):
    text = unicodedata.normalize("NFD", "Zoé has a van. It rains on it")
    entity = {"names": [[9, 14]], "pronouns": [[28, 30]]}

    def labels(**record):
        (document,) = load("a.jsonl", json.dumps({"text": text, "empty": [[16, 18]]} | record))
        doc = to_doc(document, spacy.blank("en").vocab, annotations=False)
        return pronoun_labels(from_doc(doc).meta, [token.idx for token in doc], "a")

    english = labels(lang="en", entities=[entity | {"telling": [[9, 14]]}])
    assert (english.empty, english.pronouns, english.telling) == ({5}, {(8, 9)}, {(2, 4)})
    assert english.all_pronouns and not english.all_dropped
    german = labels(lang="de", entities=[entity])
    assert german.telling is None and not german.all_pronouns
    assert labels(lang="de", entities=[], all_dropped=True).all_dropped


def test_the_manuals_records_are_read(load, strings):
    page = (Path(__file__).parents[2] / "docs" / "corpora.md").read_text("utf-8")
    plain, labelled = load("a.jsonl", "".join(re.findall(r"```json\n(.*?)```", page, re.S)))
    assert strings(plain) == [["Mia", "her", "She"], ["her key", "it"]]
    assert labelled.clusters == [[(0, 1), Dropped((5, 6))], [(2, 4), Attached((6, 7))]]
