"""Reads the messages of chat APIs, and builds a Doc from the turns of a chat."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_latentcoref import keys
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.util.textfile import why_unreadable

_SPEAKER_FIELDS = ("speaker", "name", "role")
_TEXT_FIELDS = ("text", "content")
# A message that has one of these needs no text.
_OTHER_FIELDS = ("tool_calls", "function_call", "refusal", "audio")
_LANGCHAIN_TYPE = re.compile(r"(human|ai|system|tool|function)(?:message(?:chunk)?)?", re.I)
# The items of OpenAI's Responses API that are no messages.
_ITEM_TYPE = re.compile(
    r"\w+_(?:call|output|tools|reference|update|reminder)|(?:reasoning|compaction|mcp|program)\w*"
)
_LANGCHAIN_ROLES = {"human": "user", "ai": "assistant"}
_FORMS = 'Give a (speaker, text) pair, or a dict with "role" and "content" or "speaker" and "text".'


def doc_from_turns(nlp: Language, turns: Iterable[Any]) -> Doc:
    """A tokenised Doc with `doc.spans["speakers"]` set, ready for `nlp(doc)`.

    The text is that of the turns, joined by newlines. Each turn starts a sentence and has one span,
    which is empty if the turn is.
    """
    words: list[str] = []
    spaces: list[bool] = []
    norms: list[str] = []
    ranges = []
    for index, (speaker, text) in enumerate(read_turns(turns, "turns")):
        # Apart, so that no token spans two turns.
        part = nlp.make_doc(text)
        start = len(words) + bool(index)
        ranges.append((start, start + len(part), speaker))
        words += ["\n"] * bool(index) + [token.text for token in part]
        spaces += [False] * bool(index) + [bool(token.whitespace_) for token in part]
        norms += ["\n"] * bool(index) + [token.norm_ for token in part]
    # Set on a token, each start would have spaCy search the whole Doc for a parse.
    starts: list[Any] = [None] * len(words)
    for start, end, _ in ranges:
        if start < end:
            starts[start] = True
    doc = Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=starts)
    for token, norm in zip(doc, norms, strict=True):
        token.norm_ = norm  # the tagger reads "n't" as "not"
    doc.spans[keys.SPEAKERS] = [Span(doc, start, end, label=name) for start, end, name in ranges]
    return doc


def read_turns(turns: Any, name: str, skip_media: bool = False) -> list[tuple[str, str]]:
    if isinstance(turns, str | bytes | Mapping) or not isinstance(turns, Iterable):
        raise LatentCorefError(
            f"Expected a list of turns, not {type(turns).__name__}. A transcript with "
            '"Name:" labels can go straight to `nlp`.'
        )
    return [read_turn(turn, f"{name}[{i}]", skip_media) for i, turn in enumerate(turns)]


def read_turn(turn: Any, place: str, skip_media: bool = False) -> tuple[str, str]:
    """The speaker and the text. `skip_media`: pass over images, tool calls and the like."""
    is_pair = isinstance(turn, Sequence) and not isinstance(turn, str | bytes) and len(turn) == 2
    speaker, content = turn if is_pair else _read_message(turn, place)
    if isinstance(speaker, Enum):
        speaker = speaker.value
    if isinstance(speaker, int) and not isinstance(speaker, bool):
        speaker = str(speaker)  # as speech recognisers number them
    if not isinstance(speaker, str) or not speaker.strip():
        raise LatentCorefError(f"The speaker of {place} is {speaker!r:.60}. Give a name.")
    if isinstance(content, list | tuple):
        parts = (_read_part(part, place, skip_media) for part in content)
        content = "\n".join(part for part in parts if part is not None)
    if not isinstance(content, str):
        raise LatentCorefError(f"The text of {place} is {content!r:.60}. Give a string.")
    for name, text in (("speaker", speaker), ("text", content)):
        if fault := why_unreadable(text):
            raise LatentCorefError(f"The {name} of {place} has {fault}")
    return speaker.strip(), content


def _fields(item: Any, *names: str) -> dict[str, Any]:
    """Those that a dict or an object has, in the order of the names."""
    if isinstance(item, Mapping):
        return {name: item[name] for name in names if name in item}
    return {name: getattr(item, name) for name in names if hasattr(item, name)}


def _first(item: Any, *names: str) -> Any:
    return next((own for own in _fields(item, *names).values() if own is not None), None)


def _read_message(message: Any, place: str) -> tuple[Any, Any]:
    kind = _first(message, "type")
    inner = _first(message, "data", "kwargs")  # where LangChain stores a message
    if kind and isinstance(inner, Mapping) and "content" in inner:
        message, kind = inner, inner.get("type", kind)
    speaker = _first(message, *_SPEAKER_FIELDS)
    if known := _LANGCHAIN_TYPE.fullmatch(str(kind)):
        speaker = speaker or _LANGCHAIN_ROLES.get(known[1].lower(), known[1].lower())
    elif _ITEM_TYPE.fullmatch(str(kind)) and not _first(message, "speaker", "text"):
        output = _first(message, "output")
        if kind.endswith("_output") and isinstance(output, str | list):
            return "tool", output
        return "tool" if kind.endswith("_output") else "assistant", ""
    has_text = _fields(message, *_TEXT_FIELDS, *_OTHER_FIELDS)
    if speaker is None and not (has_text or isinstance(message, Mapping)):
        raise LatentCorefError(f"{place} is {message!r:.60}. {_FORMS}")
    if speaker is None or not has_text:
        missing = "speaker" if speaker is None else "text"
        raise LatentCorefError(f"{place} has no {missing}: {message!r:.100}. {_FORMS}")
    # An object's `text` is made from its content, with nothing between the parts.
    order = _TEXT_FIELDS if isinstance(message, Mapping) else _TEXT_FIELDS[::-1]
    text = _first(message, *order, "refusal")
    return speaker, "" if text is None else text


def _read_part(part: Any, place: str, skip_media: bool) -> str | None:
    text = part if isinstance(part, str) else _first(part, "text", "refusal")
    is_media = text is None and _fields(part, "type")
    if not (isinstance(text, str) or (skip_media and is_media)):
        raise LatentCorefError(
            f"The content of {place} has a part that is not text: {part!r:.60}. Remove that part."
        )
    return text
