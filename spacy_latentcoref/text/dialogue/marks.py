"""Pairs quotation marks.

A straight mark does not say whether it opens or closes, an apostrophe looks like a mark, and
writers leave marks out. So each mark gets a cost for each reading, and the cheapest reading of the
whole sequence wins: one fault then stays local instead of turning all later quotations inside out.
"""

from collections import Counter, defaultdict
from math import inf

from spacy_latentcoref.text.dialogue.text import (
    CAPITAL,
    COLON,
    COMMA,
    MARK,
    NEWLINE,
    SPACE,
    STOP,
    WORD,
    Text,
    Word,
    first_between,
)

# No quotation runs on for more tokens than this without another mark.
LONGEST = 1000
_DOUBLE, _SINGLE = '"', "'"
# Each glyph's family, and how much it suggests opening (above 0) or closing (below).
_GLYPHS = {
    glyph: (family, lean)
    for family, leans in {
        _DOUBLE: {'"': 0, "“": 4, "„": 6, "``": 6, "”": -4, "''": -2},
        _SINGLE: {"'": 0, "‘": 4, "‚": 4, "`": 3, "’": -20},
        "«": {"«": 4, "»": -4},
        "‹": {"‹": 4, "›": -4},
        "「": {"「": 20, "」": -20},
        "『": {"『": 20, "』": -20},
    }.items()
    for glyph, lean in leans.items()
}
_OPEN, _CLOSE, _REOPEN, _IGNORE = range(4)
_UNCLOSED_COST, _NESTING_COST, _STRAY_COST, _APOSTROPHE_COST = 3.0, 2.5, 3.5, 0.4


def paired_marks(text: Text, barriers: list[int]) -> list[tuple[int, int]]:
    """The token ranges between marks, marks included. None crosses a barrier."""
    marks = [(i, _glyph(text.string(i))) for i in text.find(MARK)]
    leans = _leans_of_glyphs([glyph for _, glyph in marks])
    families = defaultdict(list)
    for token, glyph in marks:
        families[_GLYPHS[glyph][0]].append((token, leans[glyph]))
    ranges = []
    for family, members in families.items():
        run: list[tuple[int, int]] = []
        for mark in [*members, (text.size + LONGEST + 1, 0)]:
            if run and (
                mark[0] - run[-1][0] > LONGEST
                or first_between(barriers, run[-1][0] + 1, mark[0] + 1) >= 0
            ):
                barrier = first_between(barriers, run[-1][0] + 1, text.size)
                limit = min(text.size if barrier < 0 else barrier, run[-1][0] + LONGEST)
                ranges += _pair(text, run, family == _SINGLE, limit)
                run = []
            run.append(mark)
    return ranges


def _glyph(string: str) -> str:
    if string in _GLYPHS:
        return string
    return next(c for c in string if c in _GLYPHS and _GLYPHS[c][0] not in (_SINGLE, "‹"))


def _leans_of_glyphs(glyphs: list[str]) -> dict[str, int]:
    """What a glyph does depends on the text's convention: “so”, „so“, ”so”, «so» or »so«."""
    counts = Counter(glyphs)
    leans = {glyph: _GLYPHS[glyph][1] for glyph in counts}
    for low, high in ("„“", "‚‘"):
        if counts[low] and counts[high]:
            leans[high] = -4 if 2 * counts[low] > counts[high] else 2
    if not counts["“"] and not counts["„"]:
        leans["”"] = -1
    for left, right in ("«»", "‹›"):
        if counts[left] and counts[right] and glyphs.index(right) < glyphs.index(left):
            leans[left], leans[right] = -4, 4
    return leans


def _lean_of_context(text: Text, token: int) -> float:
    shape = text.shape
    before, after = shape[token - 1], shape[token + 1]
    free_before = before & SPACE or text.space_after[token - 1]
    free_after = after & SPACE or text.space_after[token]
    if shape[token] & WORD:
        return 0
    if free_before and not free_after:
        return 6 if after & WORD else 2
    if free_after and not free_before:
        return -6
    # Tokenised text, French spacing, or a mark between two others: the neighbours must tell.
    if token == 0 or before & COLON:
        return 3
    if token == text.size - 1 or after & (COMMA | STOP | COLON):
        return -3
    if before & SPACE or after & SPACE:
        return 3 if before & SPACE else -3
    if (before | after) & MARK:
        return 2 if before & MARK and after & WORD else -2
    if before & STOP:
        return 0 if after & CAPITAL else -2
    return 1 if after & CAPITAL or text.word[token - 1] & Word.SPEECH else 0


def _cost_of_ignoring(text: Text, token: int, lean: float, is_single: bool) -> float:
    if not is_single:
        return _STRAY_COST
    if text.shape[token - 1] & WORD and text.string(token - 1).endswith(text.conventions.elisions):
        return _APOSTROPHE_COST  # the boys' game, goin'
    if text.shape[token + 1] & WORD and not text.shape[token + 1] & CAPITAL:
        return 1.5 if lean > -10 else 0.7  # 'tis, '90s
    return _STRAY_COST - 1


def _read(text: Text, marks: list[tuple[int, int]], is_single: bool) -> list[int]:
    """The cheapest action for each mark, by Viterbi over the depths 0, 1 and 2."""
    outside, inside, nested = 0.0, inf, inf
    steps = []
    for token, glyph_lean in marks:
        lean = glyph_lean + _lean_of_context(text, token)
        opening, closing = (0.0, lean) if lean > 0 else (-lean, 0.0)
        ignoring = _cost_of_ignoring(text, token, lean, is_single)
        reopening = 1.0 if text.shape[token - 1] & NEWLINE else _UNCLOSED_COST
        if glyph_lean < -10 and is_single and lean > glyph_lean + 5:
            closing = inf  # ’em
        if is_single and text.shape[token - 1] & WORD and not text.space_after[token - 1]:
            opening = inf  # goin'
        step = (
            min((inside + closing, 1, _CLOSE), (outside + ignoring, 0, _IGNORE)),
            min(
                (outside + opening, 0, _OPEN),
                (inside + opening + reopening, 1, _REOPEN),
                (nested + closing, 2, _CLOSE),
                (inside + ignoring + 0.1, 1, _IGNORE),
            ),
            min(
                (inside + opening + _NESTING_COST + (lean < 3), 1, _OPEN),
                (nested + ignoring + 0.2, 2, _IGNORE),
            ),
        )
        outside, inside, nested = step[0][0], step[1][0], step[2][0]
        steps.append(step)
    depth = int(inside + _UNCLOSED_COST < outside)
    actions = []
    for step in reversed(steps):
        _, depth, action = step[depth]
        actions.append(action)
    return actions[::-1]


def _pair(
    text: Text, marks: list[tuple[int, int]], is_single: bool, limit: int
) -> list[tuple[int, int]]:
    ranges = []
    opened: list[int] = []
    latest = -1  # the mark of the open quotation's latest paragraph
    for (token, _), action in zip(marks, _read(text, marks, is_single), strict=True):
        if action == _CLOSE:
            ranges.append((opened.pop(), token + 1))
        elif action == _OPEN:
            latest = latest if opened else token
            opened.append(token)
        elif action == _REOPEN:
            if not _continues(text, latest, token):
                ranges.append((opened.pop(), _end_of_unclosed(text, latest, token)))
                opened.append(token)
            latest = token
    ranges += [(start, _end_of_unclosed(text, latest, limit)) for start in opened]
    return ranges


def _continues(text: Text, latest: int, token: int) -> bool:
    """Each paragraph of a long quotation opens with a mark, and only the last one closes."""
    if text.paragraph_breaks:
        return first_between(text.paragraph_breaks, latest, token) == token - 1
    return bool(text.shape[text.previous_solid(token)] & (STOP | MARK))


def _end_of_unclosed(text: Text, start: int, limit: int) -> int:
    paragraph_end = first_between(text.paragraph_breaks, start, limit)
    if paragraph_end >= 0:
        return paragraph_end
    return min(limit, text.sentence_end(start + 1))
