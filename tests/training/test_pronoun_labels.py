"""What a corpus that labels only its pronouns says about each arc, and the project's own labels."""

import json

import pytest
import srsly

from scripts.labelling.answers import labels_of as read_answer
from scripts.labelling.corpus import LABELS, with_texts
from scripts.labelling.records import PRONOUN
from scripts.labelling.written import WRITTEN, read_written
from spacy_latentcoref import keys
from spacy_latentcoref.corpora.formats import read
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.model.training.labels import gold_entities, labels_of
from spacy_latentcoref.structures.arcs import DUMMY, RIGHT, UNKNOWN
from spacy_latentcoref.syntax.sources import DependencyTrees
from tests.features.described import described, texts
from tests.structures.cases import all_arcs

TEXT = "Ann met Tom by a mill. It rained, so they hid, but they froze. Ann said she saw him or it."
ANSWER = ["Ann : 4", "Tom : 5", "EMPTY : 1", "Ann + Tom : 2 3", "UNSURE : 6"]


def test_the_arcs_of_a_labelled_passage(parser, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT, **read_answer(TEXT, ANSWER)}))
    (doc,) = parse_documents(read(tmp_path / "a.jsonl"), parser)
    doc.user_data[keys.DOCUMENT]["use"] = {"partial": True}
    words = [token.i for token in doc if token.pos_ in ("PRON", "PROPN", "NOUN")]
    mentions = described(doc, [(i, i + 1) for i in words])
    entity = gold_entities(mentions, DependencyTrees()(doc)[1], keys.CLUSTER_PREFIX)
    arcs, names = all_arcs(len(mentions)), [*texts(mentions), "new"]
    labels = labels_of(mentions, entity, arcs)
    right = [
        (names[j], [names[i] for i in arcs.antecedent[(arcs.anaphor == j) & (labels == RIGHT)]])
        for j in range(len(mentions))
    ]
    assert right == [
        *[("Ann", []), ("Tom", []), ("mill", []), ("It", ["new"]), ("they", ["new"])],
        *[("they", ["they"]), ("Ann", ["Ann"]), ("she", ["Ann", "Ann"]), ("him", ["Tom"])],
        ("it", []),
    ]
    # A marked noun tells which antecedent is right, but not that there is one.
    assert labels[(arcs.anaphor == 6) & (arcs.antecedent == DUMMY)] == UNKNOWN


@pytest.mark.parametrize(
    ("line", "message"),
    [("Bob : 4", "no noun phrase"), ("Ann @3 : 4", "occurs 2 times"), ("Ann : 5", "one line")],
)
def test_a_faulty_answer_is_refused(line, message):
    with pytest.raises(ValueError, match=message):
        read_answer(TEXT, [line, *ANSWER[1:]])


def labelled_pronouns(record):
    ranges = [own for cluster in record["clusters"] for own in cluster]
    ranges += [own for group in record["split"] for own in group["pronouns"]]
    return {tuple(own) for own in ranges + record["empty"] + record["event"] + record["unsure"]}


def test_the_written_texts_can_be_read():
    assert sum(1 for file in WRITTEN.glob("*.txt") for _ in read_written(file)) > 400


def test_the_labels_fit_the_open_text_and_avoid_the_development_set(corpus):
    dev = {own["document"] for own in srsly.read_jsonl(corpus("pronouns") / "dev.jsonl")}
    count = 0
    for record in with_texts(LABELS.glob("*.jsonl"), corpus("open-text").glob("*.jsonl")):
        pronouns = {match.span() for match in PRONOUN.finditer(record["text"])}
        assert pronouns <= labelled_pronouns(record)
        assert record["document"] not in dev
        count += len(pronouns)
    assert count >= 20_000
