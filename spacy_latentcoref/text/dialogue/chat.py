"""Builds a Doc from the turns of a chat."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_latentcoref import keys
from spacy_latentcoref.errors import LatentCorefError

_SPEAKER_FIELDS = ("speaker", "name", "role")
_TEXT_FIELDS = ("text", "content")
_LANGCHAIN_ROLES = {
    "human": "user",
    "ai": "assistant",
    "AIMessageChunk": "assistant",
    "system": "system",
    "tool": "tool",
}
_FORMS = 'Give a (speaker, text) pair, or a dict with "role" and "content" or "speaker" and "text".'


def doc_from_turns(nlp: Language, turns: Iterable[Any]) -> Doc:
    """A tokenised Doc with `doc.spans["speakers"]` set, ready for `nlp(doc)`.

    The text is that of the turns, joined by newlines. Each turn starts a sentence and has one span,
    which is empty if the turn is.
    """
    check_turns(turns)
    words: list[str] = []
    spaces: list[bool] = []
    norms: list[str] = []
    ranges = []
    for index, turn in enumerate(turns):
        speaker, text = read_turn(turn, f"turns[{index}]")
        if index:
            words.append("\n")
            spaces.append(False)
            norms.append("\n")
        # Apart, so that no token spans two turns.
        part = nlp.make_doc(text)
        ranges.append((len(words), len(words) + len(part), speaker))
        words += [token.text for token in part]
        spaces += [bool(token.whitespace_) for token in part]
        norms += [token.norm_ for token in part]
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


def check_turns(turns: Any) -> None:
    if isinstance(turns, str | bytes | Mapping) or not isinstance(turns, Iterable):
        raise LatentCorefError(
            f"Expected a list of turns, not {type(turns).__name__}. A transcript with "
            '"Name:" labels can go straight to `nlp`.'
        )


def read_turn(turn: Any, place: str, skip_media: bool = False) -> tuple[str, str]:
    """The speaker and the text. `skip_media`: pass over images, tool calls and the like."""
    turn = _as_plain(turn)
    if isinstance(turn, Mapping):
        speaker = next((turn[name] for name in _SPEAKER_FIELDS if turn.get(name) is not None), None)
        field = next((name for name in _TEXT_FIELDS if name in turn), None)
        if speaker is None or field is None:
            missing = "speaker" if speaker is None else "text"
            raise LatentCorefError(f"{place} has no {missing}, only {list(turn)}. {_FORMS}")
        # Chat APIs give no content for a turn that only calls a tool.
        text = "" if turn[field] is None else turn[field]
    elif isinstance(turn, Sequence) and not isinstance(turn, str | bytes) and len(turn) == 2:
        speaker, text = turn
    else:
        raise LatentCorefError(f"{place} is {turn!r:.60}. {_FORMS}")
    if isinstance(speaker, Enum):
        speaker = speaker.value
    if isinstance(speaker, int) and not isinstance(speaker, bool):
        speaker = str(speaker)  # as speech recognisers number them
    if not isinstance(speaker, str) or not speaker.strip():
        raise LatentCorefError(f"The speaker of {place} is {speaker!r:.60}. Give a name.")
    if isinstance(text, list):
        text = "\n".join(
            _read_part(own, place) for own in text if not (skip_media and _is_media(own))
        )
    if not isinstance(text, str):
        raise LatentCorefError(f"The text of {place} is {text!r:.60}. Give a string.")
    return speaker.strip(), text


def _as_plain(turn: Any) -> Any:
    """The message objects of OpenAI and LangChain, and LangChain's dicts, as a dict with a role."""
    if not isinstance(turn, Mapping) and hasattr(turn, "content"):
        turn = {name: getattr(turn, name, None) for name in (*_SPEAKER_FIELDS, "type", "content")}
    if isinstance(turn, Mapping) and isinstance(turn.get("type"), str):
        turn = {**turn, **turn["data"]} if isinstance(turn.get("data"), Mapping) else dict(turn)
        turn["role"] = turn.get("role") or _LANGCHAIN_ROLES.get(turn["type"])
    return turn


def _is_media(part: Any) -> bool:
    return isinstance(part, Mapping) and "type" in part and "text" not in part


def _read_part(part: Any, place: str) -> str:
    text = part.get("text") if isinstance(part, Mapping) else part
    if not isinstance(text, str):
        raise LatentCorefError(
            f"The content of {place} has a part that is not text: {part!r:.60}. Remove that part."
        )
    return text
