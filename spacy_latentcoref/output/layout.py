"""Cuts a text into properly nested pieces for the pictures."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple

from spacy_latentcoref.entities.record.clusters import Mention


class Piece(NamedTuple):
    kind: Literal["text", "open", "close", "point", "break"]
    text: str = ""
    mention: Mention | None = None
    # A mention that crosses another is closed and opened again; those edges are not its own.
    own_edge: bool = True
    offset: int = 0  # of a point


def in_blocks(pieces: Iterable[Piece], length: int) -> Iterator[Piece]:
    """With a break after a line's end outside all mentions, about every `length` characters."""
    depth = seen = 0
    for piece in pieces:
        depth += (piece.kind == "open") - (piece.kind == "close")
        seen += len(piece.text)
        before, newline, after = piece.text.rpartition("\n")
        if newline and not depth and seen > length:
            yield from (Piece("text", before + newline), Piece("break"), Piece("text", after))
            seen = 0
        else:
            yield piece


def nest(text: str, mentions: list[Mention], points: Collection[int] = ()) -> Iterator[Piece]:
    """`mentions` are in text order. `points` are the offsets where a label is to go."""
    opening, dropped = (defaultdict[int, list[Mention]](list) for _ in range(2))
    for mention in mentions:
        (dropped if mention.type == "dropped" else opening)[mention.span.start_char].append(mention)
    closing = Counter(mention.span.end_char for own in opening.values() for mention in own)
    edges = {*opening, *dropped, *closing, *points, len(text)}
    stack: list[Mention] = []
    position = 0
    for edge in sorted(edges):
        if edge > position:
            yield Piece("text", text[position:edge])
        position, interrupted = edge, []
        while closing[edge]:
            mention = stack.pop()
            ends = mention.span.end_char == edge
            yield Piece("close", mention=mention, own_edge=ends)
            closing[edge] -= ends
            if not ends:
                interrupted.append(mention)
        for mention in reversed(interrupted):
            stack.append(mention)
            yield Piece("open", mention=mention, own_edge=False)
        if edge in points:
            yield Piece("point", offset=edge)
        for mention in dropped.get(edge, ()):  # It has no text, and stands before its verb.
            yield from (Piece("open", mention=mention), Piece("close", mention=mention))
        for mention in opening.get(edge, ()):
            stack.append(mention)
            yield Piece("open", mention=mention)
