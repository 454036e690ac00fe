"""What a chat remembers: its last sentences, and the earlier ones that introduced something."""

from collections import deque
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from spacy.symbols import PROPN

from spacy_latentcoref.pipeline.conversation.sentences import ANAPHORS, LABELS, Entity, Sentence

# These bound the cost of a turn, however long the chat.
WINDOW_TOKENS = 200
_MOST_RECALLED = 6
_MOST_TOPICS = 8
_POS = LABELS.index("POS")


@dataclass
class Topic:
    entity: Entity
    # Where it was last asked about, and how sure it is that it was.
    sentence: int
    turn: int
    confidence: float


@dataclass
class History:
    turns: int = 0
    sentences: int = 0
    entities: int = 0
    window: deque[Sentence] = field(default_factory=deque)
    topics: list[Topic] = field(default_factory=list)  # the newest first
    # For a word of a name, or an entity's head noun: the sentence that introduced it.
    introductions: dict[str, Sentence] = field(default_factory=dict)

    def context_for(self, new: Sequence[Sentence]) -> list[Sentence]:
        """The earlier sentences against which to resolve a turn, in their order."""
        present = set(self.window)
        wanted = dict.fromkeys(own for own in self._wanted(new) if own not in present)
        recalled = sorted(islice(wanted, _MOST_RECALLED), key=lambda sentence: sentence.number)
        return [*recalled, *self.window]

    def _wanted(self, new: Sequence[Sentence]) -> Iterator[Sentence]:
        """By how likely the turn is to need them."""
        for topic in self.topics[:1]:
            yield from _sources(topic.entity)
        for sentence in islice(reversed(self.window), 2):
            yield from _sources_of(sentence)
        words = dict.fromkeys(word.lower() for sentence in new for word in sentence.words)
        introducing = [self.introductions[word] for word in words if word in self.introductions]
        yield from introducing
        # "The firm" has a name only beside the sentence that gave it one.
        for sentence in (*reversed(self.window), *introducing):
            yield from _sources_of(sentence, words)
        for topic in self.topics[1:]:
            yield from _sources(topic.entity)
        for sentence in reversed(self.window):
            yield from _sources_of(sentence)

    def new_entity(self) -> Entity:
        self.entities += 1
        return Entity(self.entities)

    def raise_topic(self, entity: Entity, sentence: Sentence, confidence: float) -> None:
        newest = Topic(entity, sentence.number, sentence.turn, confidence)
        others = [topic for topic in self.topics if topic.entity is not entity]
        self.topics = [newest, *others][:_MOST_TOPICS]

    def add_turn(self, new: Sequence[Sentence]) -> None:
        self.turns, self.sentences = self.turns + 1, self.sentences + len(new)
        self.window += new
        size = sum(map(len, self.window))
        while len(self.window) > 1 and size > WINDOW_TOKENS:
            size -= len(self.window[0])
            self._remember(self.window.popleft())

    def _remember(self, sentence: Sentence) -> None:
        for word, pos in zip(sentence.words, sentence.layers[:, _POS].tolist(), strict=True):
            if pos == PROPN:
                self.introductions.setdefault(word.lower(), sentence)
        for reference in sentence.references:
            entity = reference.entity
            if reference.type == "noun" and (sentence in entity.sources or entity.is_named):
                self.introductions[sentence.words[reference.head].lower()] = sentence


def _sources(entity: Entity) -> Iterator[Sentence]:
    for own in (entity, *entity.members):
        yield from own.sources


def _sources_of(sentence: Sentence, heads: Container[str] | None = None) -> Iterator[Sentence]:
    """Those of its anaphors' entities, or of its phrases with these heads."""
    for own in sentence.references:
        is_anaphor, head = own.type in ANAPHORS, sentence.words[own.head].lower()
        if is_anaphor if heads is None else not is_anaphor and head in heads:
            yield from _sources(own.entity)
