"""Who says each token, and to whom."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, fields
from functools import reduce
from operator import attrgetter, or_

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref import keys
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.text.dialogue import people
from spacy_latentcoref.text.dialogue.attribution import Attributor
from spacy_latentcoref.text.dialogue.labels import find_labels
from spacy_latentcoref.text.dialogue.order import forget_unknown_words, guess_parse
from spacy_latentcoref.text.dialogue.quotations import find_quotations
from spacy_latentcoref.text.dialogue.text import (
    COLON,
    LABEL,
    MARK,
    WORD,
    Text,
    conventions,
    shape_flags,
)
from spacy_latentcoref.text.dialogue.turn import GIVEN, LABELLED, NARRATION, QUOTED, Turn
from spacy_latentcoref.util.symbols import symbol

__all__ = ["GIVEN", "LABELLED", "NARRATION", "QUOTED", "Turns", "find_turns"]
_COLUMNS = [column.name for column in fields(Turn)]


@dataclass
class Turns:
    """Turn 0 is the narration. Given or labelled turns follow, then quotations, in text order.

    `speaker` and `addressee` are keys: equal keys are one person, and 0 is unknown. The key of a
    given or labelled speaker is the symbol of the lower-cased name.
    """

    of_token: np.ndarray  # per token: its innermost turn, which includes its label or marks
    is_label: np.ndarray  # per token, bool
    start: np.ndarray
    end: np.ndarray
    kind: np.ndarray
    speaker: np.ndarray
    addressee: np.ndarray
    speaker_token: np.ndarray  # the head of a mention of the speaker, or -1
    addressee_token: np.ndarray
    outer: np.ndarray  # the turn that a quotation sits in; 0 for other turns
    names: dict[int, str]  # of the given or labelled speakers, by key

    def __len__(self) -> int:
        return len(self.kind)


def find_turns(doc: Doc, tokens: Tokens) -> Turns:
    """Read the turns from `doc.spans["speakers"]`, or else from labels, and from quotations."""
    return tokens.once(_read_turns, doc)


def _read_turns(tokens: Tokens, doc: Doc) -> Turns:
    of_token = np.zeros(len(tokens), dtype=np.int64)
    is_label = np.zeros(len(tokens), dtype=bool)
    names: dict[int, str] = {}
    turns = [Turn(0, len(tokens), NARRATION)]
    for span in sorted(doc.spans.get(keys.SPEAKERS, ()), key=lambda span: (span.start, -span.end)):
        turns.append(Turn(span.start, span.end, GIVEN, _enter(names, span.label_)))

    shapes = shape_flags(tokens.shape, tokens.strings)
    present = reduce(or_, set(shapes), 0)
    may_have_labels = present & LABEL
    may_have_quotations = present & (MARK | COLON | conventions(doc.lang_).dashes)
    if may_have_labels or may_have_quotations or len(turns) > 1:
        text = Text(tokens, doc.vocab, shapes)
        if not text.is_parsed:
            guess_parse(text, doc)
        if may_have_labels:
            _add_labels(text, turns, names, is_label)
        for index, turn in enumerate(turns[1:], 1):
            of_token[turn.start : turn.end] = index
        quotations = (
            find_quotations(text, _barriers(turns, of_token)) if may_have_quotations else []
        )
        if quotations or len(turns) > 1:
            _add_speech(text, turns, quotations, names, of_token, is_label)
        if not text.is_tagged:
            forget_unknown_words(text, doc, quotations)

    table = np.array(list(map(attrgetter(*_COLUMNS), turns)), dtype=np.int64).T.copy()
    return Turns(of_token, is_label, names=names, **dict(zip(_COLUMNS, table, strict=True)))


def _enter(names: dict[int, str], name: str) -> int:
    key = symbol(name.lower())
    if key:
        names.setdefault(key, name)
    return key


def _add_labels(text: Text, turns: list[Turn], names: dict[int, str], is_label: np.ndarray) -> None:
    """Given speakers overrule labels, but a label that repeats one is still a label."""
    given = turns[1:]
    ends = [turn.end for turn in given]
    for label, end in find_labels(text):
        if not given:
            key = _enter(names, label.name)
            turns.append(Turn(label.start, end, LABELLED, key, speaker_token=label.head))
        else:
            turn = given[min(bisect_left(ends, label.end + 1), len(given) - 1)]
            if turn.speaker != symbol(label.name.lower()):
                continue
            turn.speaker_token = label.head
        is_label[label.start : label.end] = True


def _barriers(turns: list[Turn], of_token: np.ndarray) -> list[int]:
    """Where one speaker stops, so no quotation goes on."""
    if len(turns) == 1:
        return []
    speakers = np.array([turn.speaker for turn in turns], dtype=np.int64)[of_token]
    return (np.flatnonzero(speakers[1:] != speakers[:-1]) + 1).tolist()


def _add_speech(
    text: Text,
    turns: list[Turn],
    quotations: list[Turn],
    names: dict[int, str],
    of_token: np.ndarray,
    is_label: np.ndarray,
) -> None:
    first = len(turns)
    has_narrator = first > 1 and np.any(
        (of_token == 0) & ~is_label & (text.shapes[:-1] & WORD != 0)
    )
    inside = defaultdict(list)
    for index, quotation in enumerate(quotations, first):
        quotation.outer = int(of_token[quotation.start])
        of_token[quotation.start : quotation.end] = index
        inside[quotation.outer].append(quotation)
    turns += quotations
    # Each list is one turn's own: a name called in a nested quotation is not among them.
    vocatives: dict[int, list[int]] = defaultdict(list)
    for token in people.vocatives(text):
        if not is_label[token]:
            vocatives[int(of_token[token])].append(token)
    _address(text, turns[1:first], names, vocatives)
    called = {turns[i].start: tokens[0] for i, tokens in vocatives.items() if i >= first}
    attributor = Attributor(text, called)
    for outer, siblings in sorted(inside.items()):
        around = turns[outer]
        start = around.speaker_token + 1 if around.kind == LABELLED else around.start
        attributor.attribute(siblings, start, around.end, around.speaker)
        if has_narrator and around.kind == GIVEN and around.speaker:
            # Where only the speech of a story has given speakers, they are its quotations'.
            for turn in siblings:
                if turn.start == around.start or turn.end >= around.end:
                    turn.speaker = around.speaker
                    turn.addressee = around.addressee or turn.addressee


def _address(
    text: Text, turns: list[Turn], names: dict[int, str], vocatives: dict[int, list[int]]
) -> None:
    """A turn is meant for the participant it calls by name, or else for the previous speaker."""
    called: dict[str, int] = {}
    for key, name in names.items():
        for word in name.lower().split():
            called[word] = 0 if word in called else key
    latest = next((turn for turn in turns if turn.speaker), None)
    other = latest and next((t for t in turns if t.speaker not in (0, latest.speaker)), None)
    for index, turn in enumerate(turns, 1):
        if latest and turn.speaker not in (0, latest.speaker):
            other = latest
        if turn.speaker:
            latest = turn
        listener = other if turn.speaker else latest
        if listener:
            turn.addressee, turn.addressee_token = listener.speaker, listener.speaker_token
        for token in vocatives.get(index, ()):
            key = called.get(text.tokens.text(text.lower[token]), 0)
            if key != turn.speaker or not key:
                turn.addressee, turn.addressee_token = key or turn.addressee, token
                break
