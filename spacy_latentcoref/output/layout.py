"""Cuts a text into properly nested pieces for the pictures."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from spacy_latentcoref.output.clusters import Mention


class Piece(NamedTuple):
    kind: Literal["text", "open", "close"]
    text: str = ""
    mention: Mention | None = None
    # A mention that crosses another is closed and opened again; those edges are not its own.
    own_edge: bool = True


def nest(text: str, mentions: list[Mention]) -> Iterator[Piece]:
    """`mentions` are in text order."""
    opening = defaultdict(list)
    for mention in mentions:
        opening[mention.span.start_char].append(mention)
    closing = Counter(mention.span.end_char for mention in mentions)
    edges = {*opening, *closing, len(text)}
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
        for mention in opening.get(edge, ()):
            stack.append(mention)
            yield Piece("open", mention=mention)
