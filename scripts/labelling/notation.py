"""The answer to one passage as labels, by the notation in assets/labels/README.md."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from scripts.labelling.records import Entity, Faults, Labels, Range, Record, in_context
from scripts.labelling.wordings import GAP, Wording, is_mention_within, listing, read_wording
from scripts.labelling.words import WORDS

_LINE = re.compile(r"(.+)[:：]\s*(-|\d+(?:[\s,]+\d+)*)")
_KINDS = {"NONE": "empty", "EMPTY": "empty", "EVENT": "event", "UNSURE": "unsure", "OUTSIDE": ""}


@dataclass
class _Line:
    anaphors: list[Range]
    kind: str = ""
    nouns: list[Wording] = field(default_factory=list)
    dropped: list[Range] = field(default_factory=list)
    members: list[Wording] = field(default_factory=list)
    verb: Wording | None = None


def read_answer(passage: Record, written: list[str], lang: str) -> Labels:
    """`passage` has its `text`, its numbered `anaphors`, and which of them are `verbs`."""
    text, anaphors = passage["text"], [(start, end) for start, end in passage["anaphors"]]
    lines, faults, used = [], list[str](), Counter[int]()
    for own in written:
        if not (match := _LINE.fullmatch(own)):
            faults.append(f"the line {own!r} does not end in a colon and its numbers or -")
            continue
        numbers = {int(number) for number in re.findall(r"\d+", match[2])}
        used.update(numbers)
        line = _Line([span for number, span in enumerate(anaphors, 1) if number in numbers])
        for part in match[1].split("|"):
            try:
                _add(line, text, part.strip(), lang)
            except ValueError as error:
                faults.append(str(error))
        lines.append(line)
    faults += _number_faults(text, anaphors, used)
    verbs = {(start, end) for start, end in passage["verbs"]}
    faults += _line_faults(text, lines, verbs)
    if faults:
        raise Faults(faults)
    return _labels(text, lines, verbs)


def _add(line: _Line, text: str, part: str, lang: str) -> None:
    first, _, rest = part.partition(" ")
    if part in _KINDS or first == "EVENT":
        line.kind = _KINDS[first]
        line.verb = read_wording(text, rest, lang) if rest else None
    elif " + " in part and part.lstrip("*") not in text:
        line.members = [read_wording(text, member, lang) for member in part.split(" + ")]
    elif (wording := read_wording(text, part, lang)).sign == "∅":
        if lang not in ("zh", "ar", "es"):
            raise ValueError(f"{part!r}: only Chinese, Arabic and Spanish have dropped subjects")
        # The same verb often has a written subject elsewhere in the passage.
        if len(wording.spans) > 1 and not wording.is_picked:
            raise ValueError(f"say which {part!r} is meant: {listing(text, wording.spans)}")
        line.dropped += wording.spans
    elif _is_pronoun(wording.phrase, lang):
        raise ValueError(f"{wording.phrase!r} is no noun phrase, but a pronoun: leave it out")
    else:
        line.nouns.append(wording)


def _is_pronoun(phrase: str, lang: str) -> bool:
    words, is_acronym = WORDS[lang], len(phrase) > 1 and phrase.isupper()
    return not is_acronym and bool(
        words.certain.fullmatch(phrase) or words.speaker.fullmatch(phrase)
    )


def _number_faults(text: str, anaphors: list[Range], used: Counter[int]) -> Iterator[str]:
    for number, span in enumerate(anaphors, 1):
        if used[number] != 1:
            place = in_context(text, span, 45)
            yield f"[{number}] must stand on one line, not on {used[number]}: {place}"
    for number in sorted(used.keys() - range(1, len(anaphors) + 1)):
        yield f"there is no [{number}]: the passage has {len(anaphors)} numbers"


def _line_faults(text: str, lines: list[_Line], verbs: set[Range]) -> Iterator[str]:
    names = _names(text, lines)
    claims = Counter(span for own in names for span in own)
    for phrase, spans in {w.phrase.lower(): w.spans for own in lines for w in own.nouns}.items():
        if any(claims[span] > 1 for span in spans):
            twice = " ¦ ".join(in_context(text, span) for span in spans if claims[span] > 1)
            yield f"two lines claim {phrase!r}, so pick by context: {twice}"
    subjects = Counter(
        span for line in lines for span in {*line.dropped, *verbs.intersection(line.anaphors)}
    )
    for span in (span for span, count in subjects.items() if count > 1):
        yield f"two lines claim the subject of {in_context(text, span)}"
    for line, own in zip(lines, names, strict=True):
        if line.nouns and line.kind:
            yield f"{line.nouns[0].phrase!r} cannot share a line with NONE, EVENT or UNSURE"
        elif line.nouns and not own and (line.anaphors or line.dropped):
            wording = line.nouns[0]
            places = listing(text, wording.spans)
            yield f"other lines' wordings cover {wording.phrase!r}, so pick by context: {places}"


def _names(text: str, lines: list[_Line]) -> list[dict[Range, bool]]:
    """Each line's noun phrases, and whether each tells."""
    claims = [
        (k, own, span) for k, line in enumerate(lines) for own in line.nouns for span in own.spans
    ]

    def yields(k: int, wording: Wording, span: Range) -> bool:
        for j, other, (low, high) in claims:
            if (low, high) == span:
                if j != k and other.is_picked and not wording.is_picked:
                    return True
            elif low < span[1] and span[0] < high and high - low > span[1] - span[0]:
                is_inside = j != k and low <= span[0] and span[1] <= high
                is_nested = wording.is_picked or GAP in other.phrase
                if not is_inside or not (is_nested or is_mention_within(text, span, (low, high))):
                    return True
        return False

    names: list[dict[Range, bool]] = [{} for _ in lines]
    for k, wording, span in claims:
        if not yields(k, wording, span):
            names[k][span] = names[k].get(span, False) or wording.sign == "*"
    return names


def _labels(text: str, lines: list[_Line], verbs: set[Range]) -> Labels:
    labels = Labels()
    for line, names in zip(lines, _names(text, lines), strict=True):
        anaphors = sorted(line.anaphors + line.dropped)
        if line.kind:
            getattr(labels, line.kind).extend(anaphors)
            if line.verb and anaphors:
                labels.clauses.append((_closest(line.verb, anaphors[0]), anaphors))
        elif line.members and anaphors and not names:
            labels.split.append((anaphors, [_closest(own, anaphors[0]) for own in line.members]))
        else:
            pronouns = [span for span in line.anaphors if span not in verbs]
            dropped = [*line.dropped, *verbs.intersection(line.anaphors)]
            telling = [span for span, tells in names.items() if tells]
            labels.entities.append(Entity(list(names), pronouns, dropped, telling))
    return labels


def _closest(wording: Wording, anaphor: Range) -> Range:
    return max((span for span in wording.spans if span < anaphor), default=wording.spans[0])
