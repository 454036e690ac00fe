import json

import spacy
from spacy.tokens import DocBin

from spacy_latentcoref.output.view import CorefView
from tests.output.marked import view_of

TALK = (
    "[Ida Lund]1 met [Bo]2.\n\n“Are [you]2 cold?” [she]1 asked [him]2.\n\n"
    "“[I]2 am,” said [Bo]2.\n\n“Then take this coat.”"
)


def parties(view):
    return [
        (q.text, q.speaker and q.speaker.name, q.addressee and q.addressee.name)
        for q in view.quotations
    ]


def test_speakers_and_addressees_are_clusters(parser):
    view = view_of(parser, TALK)
    assert parties(view) == [
        ("“Are you cold?”", "Ida Lund", "Bo"),
        ("“I am,”", "Bo", "Ida Lund"),
        ("“Then take this coat.”", "Ida Lund", "Bo"),
    ]
    assert view.quotations[0].speaker is view.clusters[0]


def test_quotations_are_in_the_json_and_survive_storing(parser):
    view = view_of(parser, TALK)
    data = json.loads(json.dumps(view.to_json()))
    first = data["quotations"][0]
    assert data["text"][first["start_char"] : first["end_char"]] == "“Are you cold?”"
    assert first["speaker"] == {"id": 1, "name": "Ida Lund"}
    (doc,) = (
        DocBin().from_bytes(DocBin(docs=[view.doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    )
    assert CorefView(doc).to_json() == data


def test_a_speaker_who_is_mentioned_once_has_a_cluster_outside_the_list(parser):
    view = CorefView(parser("“The bridge is safe,” said Ida Lund."))
    (quotation,) = view.quotations
    speaker = quotation.speaker
    assert (speaker.id, speaker.name, speaker.type) == (0, "Ida Lund", "person")
    assert (quotation.addressee, view.clusters) == (None, [])


def test_a_title_is_no_quotation_and_a_stranger_no_speaker(parser):
    assert CorefView(parser("We saw “The Wild Duck” twice.")).quotations == []
    assert parties(CorefView(parser("“Who goes there?”"))) == [("“Who goes there?”", None, None)]
