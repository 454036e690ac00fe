import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.text.dialogue.chat import doc_from_turns
from spacy_latentcoref.text.dialogue.turns import find_turns


def spoken(doc):
    return [(span.label_, span.text_with_ws if len(span) else "") for span in doc.spans["speakers"]]


def test_every_form_of_turn(parser):
    turns = [
        ("Ann", "Hi"),
        {"role": "user", "content": "Hello"},
        {"speaker": 0, "text": "Yes"},
        {"role": "user", "name": "Bo", "content": [{"type": "text", "text": "a"}, "b"]},
        {"role": "assistant", "content": None},
    ]
    assert spoken(doc_from_turns(parser, iter(turns))) == [
        ("Ann", "Hi"),
        ("user", "Hello"),
        ("0", "Yes"),
        ("Bo", "a\nb"),
        ("assistant", ""),
    ]


def test_turns_start_sentences_and_keep_their_speakers_through_the_pipeline(parser):
    doc = parser(doc_from_turns(parser, [("Ann", "I gave it to"), ("Bob", "the man you didn't")]))
    assert doc.spans["speakers"][1][0].is_sent_start
    assert doc[-1].norm_ == "not"
    turns = find_turns(doc, Tokens.from_doc(doc))
    you = turns.of_token[len(doc) - 3]
    assert (turns.names[turns.speaker[you]], turns.names[turns.addressee[you]]) == ("Bob", "Ann")


@given(st.lists(st.tuples(st.sampled_from(["Ann", "李"]), st.text("ab .\n😀", max_size=8))))
def test_the_text_is_kept(parser, turns):
    doc = doc_from_turns(parser, turns)
    assert doc.text == "\n".join(text for _, text in turns)
    assert spoken(doc) == turns


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        ("Ann: hi", "list of turns, not str"),
        (None, "list of turns"),
        ({"role": "user", "content": "hi"}, "list of turns, not dict"),
        (["hi"], r"turns\[0\] is 'hi'"),
        ([("Ann", "hi"), ("Bob", "hi", 3)], r"turns\[1\] is"),
        ([{"content": "hi"}], "has no speaker"),
        ([{"role": "user", "message": "hi"}], "has no text"),
        ([(" ", "hi")], "Give a name"),
        ([("Ann", 3)], "Give a string"),
        ([("Ann", [{"type": "image"}])], "not text"),
    ],
)
def test_bad_turns(parser, turns, message):
    with pytest.raises(LatentCorefError, match=message):
        doc_from_turns(parser, turns)
