"""A turn's work grows no faster than the turn, and not at all with the chat."""

import sys

import pytest

from spacy_latentcoref import Conversation
from spacy_latentcoref.pipeline.conversation.history import WINDOW_TOKENS
from spacy_latentcoref.pipeline.conversation.sentences import LONGEST_SENTENCE


def lines_run(chat, text):
    """In the modules of chats."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += event == "line"
        return trace if frame.f_globals.get("__package__", "").endswith(".conversation") else None

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        chat.add("user", text)
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize(
    ("piece", "options"),
    [
        ("Mia lost her key. She found it later. ", {}),
        ("She said that she would. ", {"threshold": 1}),
        ("Who is Anna Berg{n}? Is she rich? ", {"nominals": True}),
        ("and Mia lost her key ", {}),
        ("Run `job{n}` and stop it. ", {"markup": "markdown"}),
    ],
)
def test_a_long_turn(nlp, piece, options):
    few, many = (
        lines_run(Conversation(nlp, **options), "".join(piece.format(n=n) for n in range(count)))
        for count in (25, 125)
    )
    assert 3 * few < many < 6 * few


def test_a_long_chat(nlp):
    chat = Conversation(nlp)
    work = [lines_run(chat, f"Who is Anna Berg{n}, and where does she live?") for n in range(70)]
    assert max(work[-10:]) < 1.3 * max(work[20:30])


def test_an_endless_sentence_is_not_read_again(nlp, monkeypatch):
    chat, component, sizes = Conversation(nlp), nlp.get_pipe("latent_coref"), []
    chat.add("user", "Tell me about Mia Jones and " + "the red and " * 400 + "the blue")
    predict = component.predict_doc
    monkeypatch.setattr(component, "predict_doc", lambda d: sizes.append(len(d)) or predict(d))
    chat.add("user", "Is she rich?")
    assert sizes[0] < WINDOW_TOKENS + 2 * LONGEST_SENTENCE
    assert len(Conversation.from_json(nlp, chat.to_json())) == 2
