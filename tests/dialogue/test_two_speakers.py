"""People who answer each other stay apart, each with their own "I"."""

from functools import cache

import pytest
import spacy


@cache
def pipeline(lang):
    name = f"{lang}_core_news_md"
    if not spacy.util.is_package(name):
        pytest.skip(f"needs the pipeline {name}")
    nlp = spacy.load(name)
    nlp.add_pipe("latent_coref", config={"pretrained": "de" if lang == "de" else "xx"})
    return nlp


@pytest.mark.parametrize(
    ("lang", "lines"),
    [
        (
            "en",
            ['"Where are my gloves?" asked Mr. Dalton.', '"I have no idea," replied Mrs. Whitby.'],
        ),
        ("en", ['"I am cold," said the boy.', '"I am hungry," said the driver.']),
        ("en", ['"I lost my hat," he said.', '"I have my own," she said.']),
        ("en", ['"I am cold," said Ann.', '"I am wet," said Tom.', '"I am fine," said Eva.']),
        ("en", ["[SPEAKER_00] I rang my bank.", "[SPEAKER_01] I lost my card."]),
        (
            "de",
            ["„Wo ist mein Hut?“, fragte Herr Dalton.", "„Ich weiß es nicht“, sagte Frau Weber."],
        ),
        (
            "es",
            [
                "—¿Dónde están mis guantes? —preguntó el señor Gil.",
                "—Yo no tengo ni idea —repuso la señora Ruiz.",
            ],
        ),
    ],
)
def test_no_cluster_spans_two_speeches(nlp, lang, lines):
    doc = (nlp if lang == "en" else pipeline(lang))("\n\n".join(lines))
    places = [{doc.text.count("\n\n", 0, m.head.idx) for m in own} for own in doc._.coref]
    assert sorted(map(sorted, places)) == [[n] for n in range(len(lines))]


def test_one_source_may_go_on_in_the_next_paragraph(nlp):
    doc = nlp('"I resign," Jane Smith said.\n\n"My work is done," Smith added.')
    assert [len(cluster) for cluster in doc._.coref] == [4]
