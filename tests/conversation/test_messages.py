from types import SimpleNamespace

import pytest

from spacy_latentcoref import Conversation, LatentCorefError, doc_from_turns
from spacy_latentcoref.text.dialogue.chat import read_turn

CALL = {"id": "c1", "type": "function", "function": {"name": "find", "arguments": "{}"}}
IMAGE = {"type": "image_url", "image_url": {"url": "it.png"}}
SILENT = ("assistant", "")


def read(message):
    return read_turn(message, "the turn", skip_media=True)


@pytest.mark.parametrize(
    ("message", "turn"),
    [
        ({"role": "user", "content": [{"type": "text", "text": "Hi"}, IMAGE]}, ("user", "Hi")),
        ({"role": "assistant", "tool_calls": [CALL]}, SILENT),
        ({"role": "assistant", "function_call": CALL["function"]}, SILENT),
        ({"role": "assistant", "audio": {"id": "a1"}}, SILENT),
        ({"role": "assistant", "content": None, "refusal": "No."}, ("assistant", "No.")),
        ({"role": "tool", "tool_call_id": "c1", "content": "Ida"}, ("tool", "Ida")),
        ({"type": "function_call", "name": "find", "arguments": "{}", "call_id": "c1"}, SILENT),
        ({"type": "function_call_output", "call_id": "c1", "output": "Ida"}, ("tool", "Ida")),
        (
            {"type": "function_call_output", "output": [{"type": "input_text", "text": "Ida"}]},
            ("tool", "Ida"),
        ),
        ({"type": "computer_call_output", "output": {"type": "computer_screenshot"}}, ("tool", "")),
        ({"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm"}]}, SILENT),
        ({"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm"}]}, SILENT),
        ({"type": "web_search_call", "id": "w1", "status": "completed"}, SILENT),
        ({"type": "item_reference", "id": "m1"}, SILENT),
        ({"type": "message", "role": "user", "content": "Hi"}, ("user", "Hi")),
        ({"type": "human", "data": {"content": "Hi", "name": None}}, ("user", "Hi")),
        ({"type": "said", "name": "Ann", "text": "Hi", "data": {"id": 3}}, ("Ann", "Hi")),
        ({"role": "assistant", "content": [{"type": "tool_use", "input": {}}]}, SILENT),
        (SimpleNamespace(role="assistant", content=None, tool_calls=[]), SILENT),
    ],
)
def test_messages_of_chat_apis(message, turn):
    assert read(message) == turn


def test_objects_of_openai():
    responses = pytest.importorskip("openai.types.responses", reason="needs the package openai")
    from openai.types.chat import ChatCompletionMessage

    content = [{"type": "output_text", "text": "Hi", "annotations": []}]
    done = {"id": "m1", "status": "completed"}
    for message, turn in [
        (ChatCompletionMessage(role="assistant", tool_calls=[CALL]), SILENT),
        (
            responses.ResponseOutputMessage(
                type="message", role="assistant", content=content, **done
            ),
            ("assistant", "Hi"),
        ),
        (responses.ResponseReasoningItem(type="reasoning", summary=[], **done), SILENT),
        (
            responses.ResponseFunctionToolCall(
                type="function_call", call_id="c", **CALL["function"]
            ),
            SILENT,
        ),
    ]:
        assert read(message) == read(message.model_dump()) == turn


@pytest.mark.parametrize("ending", ["Message", "MessageChunk"])
@pytest.mark.parametrize(
    ("kind", "more", "speaker"),
    [
        ("Human", {}, "user"),
        ("Human", {"name": "Ann"}, "Ann"),
        ("AI", {"tool_calls": [{"name": "find", "args": {}, "id": "c1"}]}, "assistant"),
        ("System", {}, "system"),
        ("Tool", {"tool_call_id": "c1"}, "tool"),
        ("Function", {"name": "find"}, "find"),
        ("Chat", {"role": "critic"}, "critic"),
    ],
)
def test_messages_of_langchain(kind, ending, more, speaker):
    messages = pytest.importorskip("langchain_core.messages", reason="needs the extra [recipes]")
    from langchain_core.load import dumpd

    parts = ["Hi", {"type": "reasoning", "reasoning": "Hm"}, {"type": "text", "text": "Bo"}]
    for content, text in [("Hi", "Hi"), ("", ""), (parts, "Hi\nBo")]:
        own = getattr(messages, kind + ending)(content=content, **more)
        for form in (own, own.model_dump(), messages.message_to_dict(own), dumpd(own)):
            assert read(form) == (speaker, text)


def test_a_chat_goes_on_across_tool_calls(nlp):
    messages = [
        {"role": "user", "content": "Who is Henry Marsh?"},
        {"type": "reasoning", "summary": []},
        {"role": "assistant", "tool_calls": [CALL]},
        {"role": "user", "content": "Where does he live?"},
    ]
    texts = [turn.text for turn in Conversation(nlp).extend(messages)]
    assert texts == ["Who is Henry Marsh?", "", "", "Where does Henry Marsh live?"]
    assert len(doc_from_turns(nlp, messages).spans["speakers"]) == 4


@pytest.mark.parametrize(
    ("message", "error"),
    [
        (("Ann", "So \ud83d"), r"text of messages\[1\] has half of a surrogate pair.*character 3"),
        (("\udc00", "Hi"), "speaker of messages.*surrogate"),
        ({"role": "user", "content": [{"type": "text", "text": "\ud83d"}]}, "surrogate"),
        ({"type": "message", "content": "Hi"}, "has no speaker"),
        ({"type": "message", "user": "U1", "body": "Hi"}, "has no speaker"),
        ({"type": "chat", "author": "Ann", "body": "Hi"}, "has no speaker"),
        ({"role": "user", "type": "message"}, "has no text"),
    ],
)
def test_a_message_that_cannot_be_read_adds_nothing(nlp, message, error):
    chat = Conversation(nlp)
    with pytest.raises(LatentCorefError, match=error):
        chat.extend([("Bo", "Hi"), message])
    assert len(chat) == 0


def test_a_turn_past_the_limit_is_refused(nlp):
    chat = Conversation(nlp)
    with pytest.raises(LatentCorefError, match="over 50,000,000 characters"):
        chat.extend([("user", "Hello."), ("user", "a" * 50_000_001)])
    assert len(chat) == 0
