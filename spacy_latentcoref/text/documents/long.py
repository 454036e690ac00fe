"""Texts too long for spaCy's parser: parse in pieces, and resolve across the whole."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, cast

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from thinc.types import Ints2d

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.text.documents.mapping import to_source
from spacy_latentcoref.text.documents.prose import Prose
from spacy_latentcoref.text.documents.reading import for_pipeline, read_prose
from spacy_latentcoref.util.textfile import why_unreadable

PIECE_LENGTH = 30_000

_OUR_FACTORIES = ("kernel_mentions", "latent_coref")
_TRANSFORMER_OUTPUT: Any = ("._.", "trf_data", None, None)
# The tokenizer splits at white space anyway, so a cut after it changes no token.
_GAP = re.compile(r"(?:\s+|[。！？]+[」』”’）]*\s*)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|[\f\u2029]")
_LAST_WORD = re.compile(r"([^\s.]*)[.!?…؟।]+[\"'”’»)\]]*$")
_LOOK_BACK = 30
# A page break or a line of verse can come in mid-sentence, but then a small letter follows.
_SENTENCE_BREAK = re.compile(r"(?<=[^,;\s])\n+(?=[^\sa-zß-ÿ])|(?<=[.!?])\n+|(?<=[,;])\n\n(?=[A-Z])")


def resolve_long(
    nlp: Language,
    text: str,
    *,
    markup: str | None = None,
    piece_length: int = PIECE_LENGTH,
    progress: Callable[[int, int], None] | None = None,
) -> Doc:
    """Like `nlp(text)`, for a document of any length, as it comes.

    The pipeline reads the prose: without the `markup`, which is "markdown" or "html", and without
    wrapping, bullets and footnote marks. The parser sees pieces of at most `piece_length`
    characters, and the resolver the whole. The Doc's text is `text`. After each piece, `progress`
    is called with the number of characters parsed and the number in all.
    """
    prose = _read(nlp, text, markup)
    if len(prose.text) <= min(piece_length, nlp.max_length):
        doc = nlp(tokenize(nlp, prose.text))
    else:
        doc = parse_in_pieces(nlp, prose.text, piece_length, progress, partial(tokenize, nlp))
        for name in whole_text_components(nlp):
            doc = nlp.get_pipe(name)(doc)
    return to_source(doc, prose)


def resolve_many(nlp: Language, texts: Iterable[tuple[str, str | None]]) -> list[Doc]:
    """`resolve_long` for each pair of a text and its markup, with the short ones in batches."""
    texts = list(texts)
    short = {
        i: prose
        for i, (text, markup) in enumerate(texts)
        if len((prose := _read(nlp, text, markup)).text) <= min(PIECE_LENGTH, nlp.max_length)
    }
    docs = nlp.pipe(tokenize(nlp, prose.text) for prose in short.values())
    return [
        to_source(next(docs), short[i]) if i in short else resolve_long(nlp, text, markup=markup)
        for i, (text, markup) in enumerate(texts)
    ]


def _read(nlp: Language, text: str, markup: str | None) -> Prose:
    if not isinstance(text, str):
        raise LatentCorefError(
            f"The text must be a string, not {type(text).__name__}. Decode bytes, read a file, "
            "or pass a Doc's `.text`."
        )
    if fault := why_unreadable(text):
        raise LatentCorefError(f"The text has {fault}")
    if not whole_text_components(nlp):
        raise LatentCorefError(
            'The pipeline has no coreference component. Call `nlp.add_pipe("latent_coref")` first.'
        )
    return for_pipeline(read_prose(text, markup, nlp.lang or "xx"))


def tokenize(nlp: Language, prose: str) -> Doc:
    """With a sentence start at each paragraph, heading and item, which parsers would run over."""
    doc = nlp.make_doc(prose)
    if starts := [match.end() for match in _SENTENCE_BREAK.finditer(prose)]:
        offsets, flags = doc.to_array([IDX, SENT_START]).T
        flags = np.where(np.isin(offsets, starts), np.uint64(1), flags)
        doc.from_array([SENT_START], cast(Ints2d, flags))
    return doc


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
    make_doc: Callable[[str], Doc] | None = None,
) -> Doc:
    """Run all but the `whole_text_components`, and join the pieces without their tensors."""
    later = whole_text_components(nlp)
    docs, parsed = [], 0
    for piece in cut(text, min(piece_length, nlp.max_length)):
        doc = nlp(make_doc(piece) if make_doc else piece, disable=later)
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
