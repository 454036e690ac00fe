"""The line that tells a search index what a chunk is about. It only lists, and so states nothing.

    Orbit Pro manual > Battery: Norvik, charging port

The headings come first. Then come the topics of the document, and those just before the chunk.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import groupby
from math import log1p
from typing import NamedTuple

from spacy.tokens import Token

from spacy_latentcoref.entities.record.clusters import Cluster
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import AMOUNTS, has_child, joins_words
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.text.facts import DocFacts

# In characters. However long the headings are, the topics get some room.
_LINE, _LEAST_ROOM, _MAIN_ROOM, _LONGEST_HEADING, _LONGEST_TOPIC = 110, 80, 60, 80, 45
_NEAR, _NEAR_TOPICS = 200, 4
# A topic that is first named this far into the text counts half, and none less than `_LATE`.
_OPENING, _LATE = 200, 0.05
# Each stretch of a book has its own main topics.
_STRETCH, _CANDIDATES, _NAME_WEIGHT = 50_000, 20, 3
_NOUNS = ("NOUN", "PROPN")
_TITLE_PARTS = re.compile(r" [^\w\s]{1,2} ")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class _Topic(NamedTuple):
    place: int
    name: str
    words: frozenset[str]


class Contexts:
    """Offsets are those of the prose. After one pass over it, each line takes constant time."""

    def __init__(self, source: DocFacts, clusters: list[Cluster]) -> None:
        self._source, self._clusters = source, clusters
        self._vague = frozenset(data_of(source.doc.lang_, "topics").get("vague_nouns", "").split())

    def line(
        self, start: int, end: int, text: str, title: str | None, headings: Sequence[str] | None
    ) -> str:
        """`text`: that of the chunk. A `title` or `headings` replace the document's own."""
        section, own_title, own_headings = self._section(start, end)
        if isinstance(headings, str):
            headings = [headings]
        parts = [own_title if title is None else title]
        parts += own_headings if headings is None else headings
        if not all(isinstance(part, str) for part in parts):
            raise LatentCorefError(
                f"The title and headings of a chunk are {parts!r}. Give each as a string."
            )
        path = _path(parts)
        room, said = max(_LINE - len(path), _LEAST_ROOM), set(_words(f"{path} {text}"))
        first = bisect_left(self._places, max(start - _NEAR, section))
        near = self._topics[first : bisect_left(self._places, start)]
        main = [own for own in self._main.get(start // _STRETCH, []) if own.place < end]
        topics = _chosen([*main, *reversed(near)], said, room)
        names = [topic.name for topic in topics[: len({*main} & {*topics}) + _NEAR_TOPICS]]
        return ": ".join(filter(None, [path.removesuffix(":"), ", ".join(names)]))

    def _section(self, start: int, end: int) -> tuple[int, str, list[str]]:
        starts, paths, title = self._outline
        # A chunk of code alone has no prose, and belongs to the section before that place.
        count = bisect_right(starts, start if start < end else start - 1)
        return (starts[count - 1], title, paths[count - 1]) if count else (0, title, [])

    @cached_property
    def _outline(self) -> tuple[list[int], list[list[str]], str]:
        """Where each section starts, the headings above it, and the document's title."""
        prose, above = self._source.prose, dict[int, str]()
        starts, paths, title = [], [], prose.title
        for heading in prose.headings:
            start, end = prose.range_of(heading.start, heading.end)
            if heading.level:
                above = {level: text for level, text in above.items() if level < heading.level}
                above[heading.level] = prose.text[start:end]
                starts.append(start)
                paths.append(list(above.values()))
            else:
                title = title or prose.text[start:end]
        return starts, paths, title

    @cached_property
    def _topics(self) -> list[_Topic]:
        """Each place where a name, or a noun with its modifiers, is mentioned."""
        doc, found, taken = self._source.doc, dict[int, str](), set[int]()
        is_tagged = doc.has_annotation("POS")
        for cluster in self._clusters:
            # Without tags, the clusters are all that shows a common noun.
            if cluster.name and (cluster.aliases or not is_tagged):
                found |= {own.head.i: self._without_article(cluster.name) for own in cluster}
                taken.update(own.head.i for own in cluster if own.type == "name")
        named = set(taken)
        for entity in doc.ents:
            tokens = range(entity.start, entity.end)
            if entity.label_ not in AMOUNTS and named.isdisjoint(tokens):
                found.setdefault(entity.start, self._spelt(list(entity)))
            taken.update(tokens)
        runs = groupby(doc, key=lambda token: token.i not in taken and self._is_nominal(token))
        for run in (list(run) for is_nominal, run in runs if is_nominal):
            while run and run[-1].pos_ not in (*_NOUNS, ""):
                run.pop()
            if run and (run[-1].i + 1 not in named or run[-1].pos_ == "NOUN"):
                found.setdefault(run[0].i, self._spelt(run))
        topics = (_Topic(doc[i].idx, name, frozenset(_words(name))) for i, name in found.items())
        return sorted(
            own for own in topics if own.words - self._vague and 1 < len(own.name) <= _LONGEST_TOPIC
        )

    def _without_article(self, name: str) -> str:
        first, _, rest = name.partition(" ")
        return rest if rest and first in self._source.grammar.lexicon.determiners else name

    def _is_nominal(self, token: Token) -> bool:
        if not token.pos_:
            is_word = token.text[0].isupper() and not token.is_stop
            return is_word and not self._source.opens_sentence(token)
        if token.text == "-":
            return joins_words(token)
        return token.pos_ in (*_NOUNS, "ADJ") and not token.is_stop and bool(_words(token.text))

    def _spelt(self, tokens: list[Token]) -> str:
        while len(tokens) > 1 and (tokens[0].pos_ == "DET" or tokens[0].is_punct):
            tokens = tokens[1:]
        while len(tokens) > 1 and (tokens[-1].pos_ == "PART" or tokens[-1].is_punct):
            tokens = tokens[:-1]
        text = self._source.text[tokens[0].idx : tokens[-1].idx + len(tokens[-1])]
        is_cut = sum(map(text.count, "([")) != sum(map(text.count, ")]"))
        # An entity recogniser may take a clause for a name, and a clause states something.
        is_clause = any(t.pos_ not in _NOUNS and has_child(t, roles.SUBJECT) for t in tokens)
        return "" if is_cut or is_clause or "\n" in text else text

    @cached_property
    def _places(self) -> list[int]:
        return [topic.place for topic in self._topics]

    @cached_property
    def _main(self) -> dict[int, list[_Topic]]:
        stretches = groupby(self._topics, key=lambda topic: topic.place // _STRETCH)
        return {number: _main_topics(list(topics)) for number, topics in stretches}


def _main_topics(topics: list[_Topic]) -> list[_Topic]:
    """A text names its subject early, and uses the words of that name often."""
    uses = Counter(word for topic in topics for word in topic.words)

    mentions = Counter(topic.words for topic in topics)

    def weight(topic: _Topic) -> float:
        if topic.place >= _STRETCH:  # Far from the opening, only the number of mentions tells.
            return mentions[topic.words] * (1 if topic.name.islower() else _NAME_WEIGHT)
        recurrence = (
            sum(log1p(uses[word]) for word in sorted(topic.words)) / len(topic.words) ** 0.5
        )
        return recurrence * (_LATE + 1 / (1 + topic.place / _OPENING))

    firsts = {topic.words: topic for topic in reversed(topics)}
    best = nlargest(_CANDIDATES, firsts.values(), key=weight)
    return _chosen(best, set(), _MAIN_ROOM)


def _chosen(topics: Iterable[_Topic], said: set[str], room: int) -> list[_Topic]:
    """The first topics that fit, and most of whose words are new. `said` gains their words."""
    chosen = []
    for topic in topics:
        if 2 * len(topic.words - said) >= len(topic.words) and len(topic.name) + 2 <= room:
            chosen.append(topic)
            said |= topic.words
            room -= len(topic.name) + 2
    return chosen


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _shortened(heading: str) -> str:
    """On one line, and without the mark of a link to it."""
    heading = " ".join(heading.split()).strip("¶§#🔗 ")
    return heading if len(heading) <= _LONGEST_HEADING else f"{heading[: _LONGEST_HEADING - 1]}…"


def _path(headings: list[str]) -> str:
    """A page's headings often repeat a part of its title. The outer ones matter least after it."""
    kept: list[str] = []
    for heading in filter(None, map(_shortened, headings)):
        known = {own for before in kept for own in (before, *_TITLE_PARTS.split(before))}
        if heading.casefold() not in map(str.casefold, known):
            kept.append(heading)
    while len(kept) > 2 and len(" > ".join(kept)) > _LINE:
        del kept[1]
    return " > ".join(kept)
