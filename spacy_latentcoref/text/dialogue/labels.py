"""Finds the speakers' labels of transcripts, of exported chats and of plays."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from spacy_latentcoref.text.dialogue.people import is_named_person
from spacy_latentcoref.text.dialogue.text import (
    QUESTION,
    STOP,
    Text,
    Word,
    conventions,
    first_between,
)

# In a text that is not a transcript throughout, a longer turn ends with its paragraph.
_LONGEST_TURN = 1000
_OPENING = 60  # the tokens of a turn that are searched for signs of talk
_LONGEST_UNSPACED = 9
_GAP = r"[^\S\n\r]{0,8}"
_CLOCK = r"\d[\d/.,: -]{0,24}:\d\d(?:[.,]\d+)?(?:\s?[AaPp]\.?[Mm]\.?)?"
_TIME = rf"[\[(]? ?(?:\d\d-\w{{3}}-)?{_CLOCK}(?: ?-{{1,2}}> ?{_CLOCK})? ?[\])]?"
_LINE = (
    rf"(?:^|(?<=[\r\u2028\u2029]))(?:[^\S\n\r]|[\ufeff>*_#•–—-]){{0,12}}(?:{_TIME}{_GAP}[–—-]? ?)?"
)
_PART = r"[^\W\d_][\w.'’#·\u0300-\u036f\u064b-\u0652-]{0,39}"
_NAME = rf"(?P<name>{_PART}(?:[^\S\n\r\t](?:{_PART}|#?\d{{1,3}})){{0,4}}?)"
_CAPITALS = r"(?P<name>(?:[^\W_a-z]{1,20}\.? ){0,3}?[^\W\d_a-z]{3,20})"
# As in "Ann Lee, Psy.D:" and "Tom Hale, MD, MPH:".
_DEGREE = r"(?:[A-Z][a-z]{0,4}\.\s?){1,4}[A-Z]|[A-Z][a-z]{1,4}D|[A-Z]{3,5}"
_ASIDE = rf"(?:[(（][^()（）\n]{{0,60}}[)）]|\[[^\[\]\n]{{0,60}}\]|{_TIME})"
_COLON = r"(?!(?<=\]): <?https?:)(?::(?![\d/])|：)\*{0,2}"  # and no definition of a link
_END = rf"{_GAP}(?=[\n\r])"
_NUMERAL = re.compile(r"[IVXLC]+")
_LETTERS = re.compile(r"[^\W\d_]+")


class Label(NamedTuple):
    start: int
    end: int
    head: int
    name: str
    starts_line: bool


@cache
def _forms(lang: str) -> list[re.Pattern[str]]:
    """The ways to write a label. The first has a colon, and the last is a play's."""
    sender, receiver, degree = map(conventions(lang).pattern, ("sent_by", "sent_to", "degrees"))
    patterns = [
        # "**Ann:**", "[00:01] Ann (CEO):" and Zoom's "10:02:11 From Ann to Everyone:"
        rf"{_LINE}(?P<sent>(?<=\d\s){_GAP}{sender} {{1,2}})?[*_@\[ ]{{0,5}}{_NAME}"
        rf"(?(sent)(?: {{1,2}}{receiver} [^:\n]{{1,60}})?)"
        rf"(?:,\s?(?=[A-Z])(?:{_DEGREE}|{degree})\.?){{0,3}}"
        rf"[ *_\]】]{{0,5}}{_ASIDE}?[ *_\xa0]{{0,4}}{_COLON}"
        rf"|(?<=[.!?] )(?=[A-Z]){_NAME.replace('name', 'inline')} ?{_COLON}",
        # Whisper's and Zoom's "[Ann]", but no link, and no heading on a line of its own
        rf"{_LINE}[\[【]{_NAME}[\]】](?:{_GAP}{_TIME}{_END}|(?={_GAP}[^\s(\[:]))",
        # IRC's "<@ann>", and WebVTT's "<v Ann Lee>"
        rf"{_LINE}<(?:v(?:\.\w+)? |[ @+%~&]?){_NAME}[_|`^]{{0,3}}>",
        # The line above a message in Slack, Teams and Discord: "ann — Today at 10:02 AM"
        rf"{_LINE}{_NAME}(?: [—–] (?:\w{{1,12}} ){{0,2}}|[ \t\xa0]{{1,8}}){_TIME}{_END}",
        rf"^\[{_TIME}\] {_NAME}{_END}",
        rf"(?:{_LINE}|(?P<inline>)(?<=[.!?] )){_CAPITALS}(?: ?\.(?!\w)|{_END})",
    ]
    return [re.compile(pattern, re.M) for pattern in patterns]


def find_labels(text: Text) -> list[tuple[Label, int]]:
    """Each label, and the end of its turn. A text keeps to one form of label."""
    *forms, in_plays = _forms(text.lang)
    found = (_speakers_among(text, _matches(text, form), form is forms[0]) for form in forms)
    labels = max(found, key=len) or _cast(text, in_plays)
    is_transcript = len(labels) > 2 and labels[0].start < 200
    turns = []
    for label, end in zip(labels, _ends(text, labels), strict=True):
        if end - label.end > _LONGEST_TURN and not is_transcript:
            paragraph_end = first_between(text.paragraph_breaks, label.end + 1, end)
            end = paragraph_end if paragraph_end >= 0 else min(end, text.sentence_end(label.end))
        turns.append((label, end))
    return turns


def _ends(text: Text, labels: list[Label]) -> list[int]:
    return [label.start for label in labels[1:]] + [text.size] * bool(labels)


def _matches(text: Text, form: re.Pattern[str]) -> list[Label]:
    labels: list[Label] = []
    for match in form.finditer(text.source):
        group = "name" if match["name"] else "inline"
        words = match[group].rstrip("_").split()
        start, end = text.token_at(match.start()), text.token_at(match.end() - 1) + 1
        start = text.next_solid(start)
        last = match.start(group) + len(match[group].rstrip("_#0123456789 ")) - 1
        own = range(text.token_at(match.start(group)), text.token_at(last) + 1)
        if _is_name(text, words, own) and start >= (labels[-1].end if labels else 0):
            starts_line = match.groupdict().get("inline") is None
            labels.append(Label(start, end, own[-1], " ".join(words), starts_line))
    return labels


def _is_name(text: Text, words: list[str], tokens: range) -> bool:
    """And no heading or clause. "Anna van der Berg" and "code-or-die" pass."""
    flags = text.conventions.flags
    is_one = len(text.string(tokens[0])) >= len(words[0]) or not text.has_spaces
    if (flags.get(words[0].lower(), 0) | is_one * text.word[tokens[0]]) & Word.HEADING:
        return False
    if not text.has_case:
        is_long = not (text.has_spaces or words[0].isascii()) and len(words[0]) > _LONGEST_UNSPACED
        is_clause = is_long or any(text.word[i] & Word.SPEECH for i in tokens)
        return not is_clause or bool(flags.get(" ".join(words), 0) & Word.SPEAKER_ROLE)
    small = [word for word in words if word[0].islower()]
    return len(words) == 1 or not (
        {words[0], words[-1]} & set(small)
        or any(flags.get(word, 0) & Word.SPEECH or len(word) > 3 for word in small)
    )


def _speakers_among(text: Text, labels: list[Label], have_colons: bool) -> list[Label]:
    """Headings, forms and logs have labels too, but name no people, and no one talks in them."""
    counts = Counter(label.name.lower() for label in labels)
    people, talkers, sentences = set(), set(), set()
    for label, end in zip(labels, _ends(text, labels), strict=True):
        name, stop = label.name.lower(), min(end, label.end + _OPENING)
        role = (
            text.conventions.flags.get("".join(_LETTERS.findall(name)[:1]), 0) & Word.SPEAKER_ROLE
        )
        if role or is_named_person(text, label.head):
            people.add(name)
        signs = text.shapes[label.end : stop]
        if first_between(text.participants, label.end, stop) >= 0 or (signs & QUESTION).any():
            talkers.add(name)
        if (signs & STOP).any():
            sentences.add(name)
    recurring = {name for name, count in counts.items() if count > 1}
    sure, speaking = people & talkers, talkers | sentences
    if len(counts) < 2:
        is_dialogue = False
    elif have_colons:
        is_dialogue = (
            len(sure | (people & sentences) | (recurring & (people | speaking))) > 1
            or (len(people | talkers) > 1 and bool(sure or talkers & recurring))
            or (labels[0].start == 0 and bool(talkers) and len(speaking) == len(counts))
            or (labels[0].name.lower() in sure and labels[0].start == 0)
        )
    else:
        is_markup = any(f"</{label.name}>" in text.source for label in labels[:9])
        heard = talkers | (people & (sentences | recurring))
        is_known = people & heard or recurring & talkers or len(heard) == len(counts)
        is_dialogue = len(heard) > 1 and 2 * len(heard) > len(counts) and bool(is_known)
        is_dialogue &= not is_markup
    if not is_dialogue:
        # Entity recognisers take many a lone heading for a person.
        alone = {name for name in sure if name in recurring or " " in name or "_" in name}
        return [label for label in labels if label.starts_line and label.name.lower() in alone]
    # What precedes the first speaker is the transcript's header.
    likely = people | talkers | recurring
    first = next(i for i, label in enumerate(labels) if label.name.lower() in likely)
    return [
        label
        for label in labels[first:]
        if label.starts_line or not text.newlines or label.name.lower() in recurring
    ]


def _cast(text: Text, form: re.Pattern[str]) -> list[Label]:
    """The recurring "HAMLET." of a play."""
    labels = [
        label
        for label in _matches(text, form)
        if label.name.isupper()
        and (label.starts_line or not text.newlines)
        and not (_NUMERAL.fullmatch(label.name.split()[-1]) or text.word[label.head] & Word.HEADING)
    ]
    recurring = [n for n in Counter(label.name for label in labels).values() if n > 1]
    return labels if len(recurring) > 1 and sum(recurring) * _LONGEST_TURN / 4 > text.size else []
