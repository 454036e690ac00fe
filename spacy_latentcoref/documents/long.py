"""Texts too long for spaCy's parser: parse in pieces, and resolve across the whole."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc

from spacy_latentcoref.documents.line_ends import plain_line_ends, restore_line_ends
from spacy_latentcoref.errors import LatentCorefError

PIECE_LENGTH = 30_000

_OUR_FACTORIES = ("kernel_mentions", "latent_coref")
_TRANSFORMER_OUTPUT: Any = ("._.", "trf_data", None, None)
# The tokenizer splits at white space anyway, so a cut after it changes no token.
_GAP = re.compile(r"(?:\s+|[。！？]+[」』”’）]*\s*)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|[\f\u2029]")
_LAST_WORD = re.compile(r"([^\s.]*)[.!?…؟।]+[\"'”’»)\]]*$")
_LOOK_BACK = 30


def resolve_long(
    nlp: Language,
    text: str,
    *,
    piece_length: int = PIECE_LENGTH,
    progress: Callable[[int, int], None] | None = None,
) -> Doc:
    """Like `nlp(text)`, for a text of any length, in memory that a book does not exhaust.

    The parser sees pieces of at most `piece_length` characters, and the resolver sees one Doc
    whose text is `text`. Windows and old Mac line ends give the clusters of Unix ones, and a text
    with Unix ones that needs no cut gives exactly `nlp(text)`. After each piece, `progress` is
    called with the number of characters parsed and the number in all.
    """
    if not isinstance(text, str):
        raise LatentCorefError(
            f"The text must be a string, not {type(text).__name__}. Decode bytes, read a file, "
            "or pass a Doc's `.text`."
        )
    names = whole_text_components(nlp)
    if not names:
        raise LatentCorefError(
            'The pipeline has no coreference component. Call `nlp.add_pipe("latent_coref")` first.'
        )
    plain = plain_line_ends(text)
    if len(plain) <= min(piece_length, nlp.max_length):
        doc = nlp(plain)
    else:
        doc = parse_in_pieces(nlp, plain, piece_length, progress)
        for name in names:
            doc = nlp.get_pipe(name)(doc)
    return restore_line_ends(doc, text)


def whole_text_components(nlp: Language) -> list[str]:
    """Ours, and those after them that may read their output.

    spaCy's own models are never among them: they need tensors, which only the pieces have.
    """
    names: list[str] = []
    for name, component in nlp.pipeline:
        is_ours = nlp.get_pipe_meta(name).factory in _OUR_FACTORIES
        if is_ours or (names and not isinstance(component, TrainablePipe)):
            names.append(name)
    return names


def parse_in_pieces(
    nlp: Language,
    text: str,
    piece_length: int = PIECE_LENGTH,
    progress: Callable[[int, int], None] | None = None,
) -> Doc:
    """Run all but the `whole_text_components`, and join the pieces without their tensors."""
    later = whole_text_components(nlp)
    docs, parsed = [], 0
    for piece in cut(text, min(piece_length, nlp.max_length)):
        doc = nlp(piece, disable=later)
        doc.tensor = np.zeros((0,), dtype="float32")
        doc.user_data.pop(_TRANSFORMER_OUTPUT, None)
        docs.append(doc)
        parsed += len(piece)
        if progress:
            progress(parsed, len(text))
    if len(docs) == 1:
        return docs[0]
    return Doc.from_docs(docs, ensure_whitespace=False, exclude=["tensor"])  # type: ignore[call-arg]


def cut(text: str, length: int) -> Iterator[str]:
    """Pieces of at most `length` characters that add up to `text`."""
    if length < 1:
        raise LatentCorefError(f"`piece_length` is {length}. Give a positive number of characters.")
    start = 0
    while len(text) - start > length:
        end = start + length
        # Only the second half is searched, so that no piece is tiny.
        gaps = [
            gap for gap in _GAP.finditer(text, start + length // 2, end + 1) if gap.end() <= end
        ]
        if gaps:
            end = max(reversed(gaps), key=lambda gap: _strength(text, gap)).end()
        yield text[start:end]
        start = end
    yield text[start:]


def _strength(text: str, gap: re.Match[str]) -> int:
    """How sure it is that no sentence crosses the gap."""
    if _BLANK_LINE.search(gap[0]):
        return 4
    if not gap[0].isspace():
        return 3
    last = _LAST_WORD.search(text[max(0, gap.start() - _LOOK_BACK) : gap.start()])
    if last and not text[gap.end()].islower():
        may_be_abbreviation = len(last[1]) < 3 or (len(last[1]) < 6 and last[1][0].isupper())
        return 2 if may_be_abbreviation else 3
    return 1 if "\n" in gap[0] else 0
