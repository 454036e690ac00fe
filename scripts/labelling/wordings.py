"""Where in a passage the wordings of an answer stand."""

import re
from typing import NamedTuple

from scripts.labelling.records import Range, in_context
from scripts.labelling.words import LETTER, MARKS

_WORDING = re.compile(
    r"(?P<sign>[*∅]?)\s*(?:\{(?P<before>[^{}]*)\}\s*)?(?P<inner_sign>[*∅]?)\s*(?P<phrase>.*?)"
    r"(?:\s*\{(?P<after>[^{}]*)\})?(?:\s*@\s*(?P<numbers>\d+(?:\s*,\s*\d+)*))?"
)
_JOINS = r"(?:\s(?:and|or|y|e|o|et|ou|und|oder)\s|[,、和与與及跟]|\s(?=و))"
_CONJUNCT_BEFORE, _CONJUNCT_AFTER = re.compile(rf"{_JOINS}\s*$"), re.compile(_JOINS)
_POSSESSIVE = re.compile(r"['’]s?\s|的")
_MOST_SHOWN = 12
GAP = "…"


class Wording(NamedTuple):
    phrase: str
    sign: str
    spans: list[Range]
    is_picked: bool
    """Whether `@` or a context chose the occurrences."""


def read_wording(text: str, written: str, lang: str) -> Wording:
    match = _WORDING.fullmatch(re.sub(r"\[\d+\]", "", written).strip())
    assert match
    phrase, sign = match["phrase"], match["sign"] or match["inner_sign"]
    before, after = match["before"] or "", match["after"] or ""
    spans = found = _occurrences(text, phrase, lang)
    if not found:
        raise ValueError(f"{phrase!r} is no noun phrase of the passage{_hint(text, phrase)}")
    if match["numbers"]:
        numbers = [int(number) for number in match["numbers"].split(",")]
        if not all(1 <= number <= len(found) for number in numbers):
            raise ValueError(f"{phrase!r} occurs {len(found)} times: {listing(text, found)}")
        spans = [found[number - 1] for number in numbers]
    spans = [
        (start, end)
        for start, end in spans
        if _bare(text[:start]).endswith(_bare(before))
        and _bare(text[end:]).startswith(_bare(after))
    ]
    if not spans:
        raise ValueError(f"{written!r} has another context: {listing(text, found)}")
    if len(spans) > 1 and phrase not in text and GAP in phrase and not match["numbers"]:
        raise ValueError(f"say which {written!r} is meant: {listing(text, found)}")
    return Wording(phrase, sign, spans, bool(match["numbers"] or before or after))


def listing(text: str, spans: list[Range]) -> str:
    shown = enumerate(spans[:_MOST_SHOWN], 1)
    return " ¦ ".join(f"@{number} {in_context(text, span, 18)}" for number, span in shown)


def is_mention_within(text: str, inner: Range, outer: Range) -> bool:
    """An owner or a conjunct is a mention, but not the "England" of "Bank of England"."""
    before, after = text[outer[0] : inner[0]], text[inner[1] : outer[1]]
    opens = not before or _CONJUNCT_BEFORE.search(before)
    closes = not after or _CONJUNCT_AFTER.match(after)
    return bool(_POSSESSIVE.match(after) or (opens and closes))


def _occurrences(text: str, phrase: str, lang: str) -> list[Range]:
    if not phrase:
        return []
    if GAP in phrase.strip(GAP) and phrase not in text:
        first, last = map(_pattern, phrase.split(GAP, 1))
        return [m.span() for m in re.finditer(f"{first}(?:(?!{first})[^。\n])*?{last}", text)]
    # Chinese has no word boundaries, but the Latin names in it have.
    letter = "[A-Za-z]" if lang == "zh" else LETTER
    opening = f"(?<!{letter})" if re.match(letter, phrase[0]) else ""
    closing = f"(?!{letter})" if re.match(letter, phrase[-1]) else ""
    return [m.span() for m in re.finditer(opening + _pattern(phrase) + closing, text, re.I)]


def _pattern(phrase: str) -> str:
    """Quotation marks, white space and Arabic vowel marks need not be copied exactly."""
    loose = {" ": r"\s+", "［": r"\[", "］": r"\]"} | dict.fromkeys("'’", "['’]")
    loose |= dict.fromkeys('"“”', '["“”]')
    letters = re.sub(f"[{MARKS}]", "", " ".join(phrase.split()))
    marks = f"[{MARKS}]*" if re.search("[ء-ي]", phrase) else ""
    return "".join(loose.get(letter, re.escape(letter) + marks) for letter in letters)


def _bare(context: str) -> str:
    return re.sub(rf"[\s{MARKS}'’\"“”]|[\[［]\d+[］\]]", "", context).lower()


def _hint(text: str, phrase: str) -> str:
    """Where its letters stand inside other words, or else where its longest word stands."""
    for part in (phrase, *sorted(phrase.split(), key=len, reverse=True), phrase[-2:], phrase[:2]):
        found = [m.span() for m in re.finditer(_pattern(part), text, re.I)] if part else []
        if found:
            return "; near it: " + " ¦ ".join(in_context(text, span) for span in found[:3])
    return ""
