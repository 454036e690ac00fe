"""The tokens as the dialogue rules read them: a few flags each, quick to index from Python."""

import re
from bisect import bisect_left
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from spacy.symbols import DET, PRON

from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.languages.profile import (
    CITATION,
    PERSON,
    Profile,
    get_profile,
    word_features,
)
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import Remembered, SymbolTable

# Flags of a token's shape. Shapes keep punctuation, so they also show a mark that the tokenizer
# left stuck to a word.
MARK, COLON, NEWLINE, BLANK_LINE, SPACE, STOP, QUESTION = (1 << bit for bit in range(7))
EXCLAMATION, COMMA, DASH, LONG_DASH, WORD, CAPITAL, CAPITALS = (1 << bit for bit in range(7, 14))
_SHAPES = {
    MARK: r"""^(?:``|''|[`'‘’‚‹›])$|^[^"“”„«»「」『』]*["“”„«»「」『』][^"“”„«»「」『』]*$""",
    COLON: r"[:：](?![d/])",
    NEWLINE: r"[\n\r\u2028\u2029]",
    BLANK_LINE: r"\n\s*\n|\r\r|\u2029",
    SPACE: r"^\s+$",
    STOP: r"^[.!?…。！？]+$",
    QUESTION: r"[?？]",
    EXCLAMATION: r"[!！]",
    COMMA: r"^[,，]$",
    DASH: r"^[-–—―]+$",
    LONG_DASH: r"^(?:--|[–—―])$",
    WORD: r"[Xxd]",
    CAPITAL: r"^X",
    CAPITALS: r"^XXX+\.?$",
}

# Flags of a word: the lists in languages/LANG/dialogue.json.
SPEECH, TURNING, TOWARDS, SOURCE = (1 << bit for bit in range(4))
PERSON_NOUN, UTTERANCE_NOUN, SPEAKER_ROLE, HEADING = (1 << bit for bit in range(4, 8))
_LISTS = {
    "speech_verbs": SPEECH,
    "turning_verbs": TURNING,
    "towards": TOWARDS,
    "person_nouns": PERSON_NOUN,
    "utterance_nouns": UTTERANCE_NOUN,
    "speaker_roles": SPEAKER_ROLE,
    "headings": HEADING,
    "source_markers": SOURCE,
}


class Conventions(NamedTuple):
    word_flags: SymbolTable
    dash_dialogue: bool  # whether a dash usually opens speech

    @property
    def dashes(self) -> int:
        """The shapes that can open speech."""
        return DASH if self.dash_dialogue else LONG_DASH


@cache
def conventions(lang: str) -> Conventions:
    """Without a file, a language still has its punctuation and its parse."""
    data = data_of(lang, "dialogue")
    flags: dict[str, int] = {}
    for name, flag in _LISTS.items():
        for word in " ".join(data.get(name, [])).split():
            flags[word] = flags.get(word, 0) | flag
    return Conventions(SymbolTable(flags), data.get("dash_dialogue", False))


@Remembered
def _flags_of(shape: str) -> int:
    return sum(flag for flag, pattern in _SHAPES.items() if re.search(pattern, shape))


def shape_flags(tokens: Tokens) -> list[int]:
    """The flags of each token's shape."""
    return _flags_of(tokens.shape, tokens.strings)


class Text:
    """`shape` and `word` end in a sentinel, which stands for the index before the start too."""

    def __init__(self, tokens: Tokens, lang: str, shapes: list[int]) -> None:
        self.tokens, self.size = tokens, len(tokens)
        self.lang, self.conventions = lang, conventions(lang)
        self.shapes = np.array([*shapes, SPACE], np.int64)
        self.shape = self.shapes.data
        self.lower, self.pos, self.role = tokens.lower.data, tokens.pos.data, tokens.role.data
        self.head, self.sentence = tokens.head.data, tokens.sentence.data
        self.space_after = tokens.space_after.data
        self.newlines = self.find(NEWLINE)

    def find(self, flags: int) -> list[int]:
        return (self.shapes & flags).nonzero()[0].tolist()

    def string(self, token: int) -> str:
        return self.tokens.text(self.tokens.orth[token])

    def join(self, start: int, end: int) -> str:
        return "".join(self.string(i) + " " * self.space_after[i] for i in range(start, end))

    @cached_property
    def words(self) -> np.ndarray:
        flags = self.conventions.word_flags
        return np.append(flags(self.tokens.lower) | flags(self.tokens.lemma), 0)

    @cached_property
    def word(self) -> memoryview:
        return self.words.data

    @cached_property
    def profile(self) -> Profile:
        return get_profile(self.lang)

    def pronoun_feature(self, token: int, column: int) -> int:
        return int(self.profile.pronoun_features[self.pronouns[token], column])

    @cached_property
    def pronouns(self) -> np.ndarray:
        """The row of each token in the profile's `pronoun_features`."""
        return self.profile.pronoun_row(self.tokens.lower)

    @cached_property
    def citations(self) -> np.ndarray:
        """Equal for the forms of one pronoun; 0 for other words."""
        return self.profile.pronoun_features[:, CITATION][self.pronouns]

    @cached_property
    def persons(self) -> np.ndarray:
        """The grammatical person of each pronoun; 0 for other words."""
        persons = self.profile.pronoun_features[:, PERSON][self.pronouns]
        if len(self.profile.pronoun_features) == 1:
            tokens = self.tokens
            for i in np.flatnonzero((tokens.pos == PRON) | (tokens.pos == DET)).tolist():
                persons[i] = word_features(tokens.text(tokens.morph[i]))[PERSON]
        return persons

    @cached_property
    def participants(self) -> list[int]:
        """Where "I", "you", "we" and their forms are."""
        return ((self.persons == 1) | (self.persons == 2)).nonzero()[0].tolist()

    @cached_property
    def appeals(self) -> list[int]:
        """Where questions and exclamations end, and where "you" and its forms are."""
        marks = self.shapes[:-1] & (QUESTION | EXCLAMATION) != 0
        return (marks | (self.persons == 2)).nonzero()[0].tolist()

    @cached_property
    def paragraph_breaks(self) -> list[int]:
        """Blank lines, and the line ends that are not those of wrapped text."""
        shape = self.shape
        blank = [i for i in self.newlines if shape[i] & BLANK_LINE]
        closing = [i for i in self.newlines if shape[i] & BLANK_LINE or shape[i - 1] & _LINE_END]
        is_wrapped = len(closing) - len(blank) < (len(self.newlines) - len(blank)) / 2
        return blank if blank and is_wrapped else closing

    def next_solid(self, token: int) -> int:
        """The first token from this one on that is not whitespace; `size` if there is none."""
        while token < self.size and self.shape[token] & SPACE:
            token += 1
        return token

    def previous_solid(self, token: int) -> int:
        """The last token before this one that is not whitespace; -1 if there is none."""
        token -= 1
        while token >= 0 and self.shape[token] & SPACE:
            token -= 1
        return token

    def sentence_end(self, token: int) -> int:
        return int(self.tokens.sentence.searchsorted(self.sentence[token], "right"))


_LINE_END = STOP | MARK | COLON


def first_between(positions: list[int], start: int, end: int) -> int:
    """The first of the sorted positions in a range, or -1."""
    index = bisect_left(positions, start)
    return positions[index] if index < len(positions) and positions[index] < end else -1
