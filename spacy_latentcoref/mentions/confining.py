"""Keeps mentions out of a page's furniture, which parsers run into the words beside it."""

import re
from collections.abc import Iterator

import numpy as np
from spacy.symbols import ADJ, DET, NOUN, PROPN
from spacy.tokens import Doc

from spacy_latentcoref.languages import lexicon
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.tokens import ENTITY_INSIDE, Tokens
from spacy_latentcoref.text.documents.layout import FOOTNOTE
from spacy_latentcoref.text.documents.lines import LABEL, read_lines
from spacy_latentcoref.util.symbols import Remembered
from spacy_latentcoref.weights.finder import dictionary

_LINE_OPENING = re.compile(rf"^[^\S\n]*(?:(#+) |{LABEL.pattern})", re.M)
_NOUNS = (NOUN, PROPN)


@Remembered
def _may_be_furniture(shape: str) -> int:
    return bool(re.search(r"[^Xxd.,;!?'’\"“”()/&%$-]|^-$", shape))


def confined(
    doc: Doc, tokens: Tokens, forest: Forest, spans: Candidates, margins: np.ndarray
) -> tuple[Candidates, np.ndarray]:
    """Each span is cut at blank lines, headings, labels, bullets and footnote marks."""
    furniture = _furniture_in(doc, tokens, spans.start, spans.end)
    is_cut = _holding(spans.start, spans.end, furniture)
    if not is_cut.any():
        return spans, margins
    rows = {own: row for row, own in enumerate(spans.ranges()) if not is_cut[row]}
    heads = {own: int(spans.head[row]) for own, row in rows.items()}
    for row in np.flatnonzero(is_cut).tolist():
        start, end, head = int(spans.start[row]), int(spans.end[row]), int(spans.head[row])
        for low, high, own_head in _remains(start, end, head, furniture, tokens):
            rows.setdefault((low, high), row)
            heads.setdefault((low, high), own_head)
    kept = Candidates.from_ranges(list(rows), tokens, forest)
    origins = np.array([rows[own] for own in kept.ranges()], dtype=np.int64)
    kept.head[:], kept.kind[:] = [heads[own] for own in kept.ranges()], spans.kind[origins]
    kept.node[:] = np.where(is_cut[origins], kept.node, spans.node[origins])
    return kept, margins[origins]


def holds_furniture(doc: Doc, tokens: Tokens, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return _holding(start, end, _furniture_in(doc, tokens, start, end))


def _holding(start: np.ndarray, end: np.ndarray, flags: np.ndarray) -> np.ndarray:
    count = np.append(0, flags.cumsum())
    return count[end] > count[start]


def _furniture_in(doc: Doc, tokens: Tokens, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The lines are read only if one of these ranges may hold some."""
    suspects = np.array(_may_be_furniture(tokens.shape, tokens.strings))
    if _holding(start, end, suspects).any():
        return tokens.once(_furniture, doc)
    return np.zeros(len(doc), bool)


def _furniture(tokens: Tokens, doc: Doc) -> np.ndarray:
    """For each token, whether all of it is a break that the author meant, or a mark."""
    text = tokens.joined()
    marked = np.zeros(len(text), bool)
    for piece in read_lines(text, doc.lang_):
        marked[piece.start : piece.end] = piece.text != "\n"
    for match in FOOTNOTE.finditer(text):
        marked[match.start() : match.end()] = True
    for match in _LINE_OPENING.finditer(text):
        # A speaker's name may be a mention, but its colon parts it from what is said.
        marked[slice(*match.span(1)) if match[1] else match.end() - 1] = True
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    count = np.append(0, marked.cumsum())
    furniture = count[starts + lengths] - count[starts] == lengths
    furniture[_inside_names(tokens, furniture, doc.lang_)] = False
    return furniture


def _inside_names(tokens: Tokens, furniture: np.ndarray, lang: str) -> list[int]:
    """The line ends that wrap a person's name, however short their lines are.

    A heading, or a list with a name on each line, looks the same to the entity recogniser. So a
    given name and one more word stand around it, and the sentence goes on in lower case.
    """
    is_inside = np.append(tokens.entity_iob == ENTITY_INSIDE, [False, False])
    is_lower = np.append(tokens.is_lower != 0, [False, False])
    return [
        end
        for end in np.flatnonzero(furniture & (tokens.is_space != 0) & is_inside[:-2]).tolist()
        if is_inside[end + 1] and not (is_inside[end - 1] or is_inside[end + 2])
        if tokens.text(tokens.orth[end]).count("\n") == 1
        if (is_lower[end - 2] or is_lower[end + 2]) and _is_given_name(tokens, end - 1, lang)
    ]


def _is_given_name(tokens: Tokens, token: int, lang: str) -> bool:
    words = dictionary(lang)
    row = words.rows(tokens.lower[token : token + 1])[0]
    return words.gender[row, lexicon.FIRST_WORD] in (lexicon.MASCULINE, lexicon.FEMININE)


def _remains(
    start: int, end: int, head: int, furniture: np.ndarray, tokens: Tokens
) -> Iterator[tuple[int, int, int]]:
    """The part with the head, and the noun phrase that a heading's last word has swallowed."""
    cuts = (start + np.flatnonzero(furniture[start:end])).tolist()
    if not furniture[head]:
        low = max((cut + 1 for cut in cuts if cut < head), default=start)
        high = min((cut for cut in cuts if cut > head), default=end)
        while low > start and low < head and tokens.is_space[low]:
            low += 1
        while high < end and high - 1 > head and _is_loose(high - 1, tokens):
            high -= 1
        yield low, high, head
    last = tokens.pos[cuts[-1] + 1 : end].tolist()
    is_phrase = last and last[-1] in _NOUNS and set(last) <= {*_NOUNS, ADJ, DET}
    if head <= cuts[-1] and is_phrase:
        yield cuts[-1] + 1, end, end - 1


def _is_loose(token: int, tokens: Tokens) -> bool:
    return bool(tokens.is_space[token]) or tokens.text(tokens.orth[token]) in ".,;:"
