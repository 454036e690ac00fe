"""The tokens as the dialogue rules read them: a few flags each, quick to index from Python."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cache, cached_property
from itertools import product

import numpy as np
from spacy.symbols import DET, PRON, PROPN
from spacy.vocab import Vocab

from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.languages.names import name_words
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
EXCLAMATION, COMMA, DASH, LONG_DASH, WORD, CAPITAL, LABEL = (1 << bit for bit in range(7, 14))
BREAK = MARK | COLON | NEWLINE | STOP | COMMA | LONG_DASH
_SHAPES = {
    MARK: r"""^(?:``|''|[`'‘’‚‹›])$|^[^"“”„«»「」『』]*["“”„«»「」『』][^"“”„«»「」『』]*$""",
    COLON: r"[:：](?![d/])",
    NEWLINE: r"[\n\r\u2028\u2029]",
    BLANK_LINE: r"\n\s*\n|\r\r|\u2029",
    SPACE: r"^\s+$",
    STOP: r"^[.!?…。！？؟]+$",
    QUESTION: r"[?？؟]",
    EXCLAMATION: r"[!！]",
    COMMA: r"^[,，،]$",
    DASH: r"^[-–—―]+$",
    LONG_DASH: r"^(?:--|[–—―])$",
    WORD: r"[Xxd]",
    CAPITAL: r"^X",
    LABEL: r"^XXX+\.?$|[:：\[【<]",
}


class Word:
    """Flags of a word, by the lists of its language."""

    SPEECH, TURNING, TOWARDS, SOURCE, PERSON_NOUN, UTTERANCE_NOUN = (1 << n for n in range(6))
    SPEAKER_ROLE, HEADING, FILLER, OPENER, TITLE, ARTICLE, POSSESSIVE = (
        1 << n for n in range(6, 13)
    )


_LISTS = {
    "speech_verbs": Word.SPEECH,
    "turning_verbs": Word.TURNING,
    "towards": Word.TOWARDS,
    "source_markers": Word.SOURCE,
    "person_nouns": Word.PERSON_NOUN,
    "utterance_nouns": Word.UTTERANCE_NOUN,
    "speaker_roles": Word.SPEAKER_ROLE,
    "headings": Word.HEADING,
    "fillers": Word.FILLER,
    "clause_openers": Word.OPENER,
    "other_words": 0,
}


class Conventions:
    """From `LANG/dialogue.json`, on top of `xx`'s. docs/dialogue.md explains the keys."""

    def __init__(self, lang: str) -> None:
        self._files = data_of("xx", "dialogue"), data_of(lang, "dialogue")
        data, names = self._files[1], name_words(lang)
        self.dash_dialogue, self.colon_speech, self.drops_subjects = (
            data.get(key, False) for key in ("dash_dialogue", "colon_speech", "drops_subjects")
        )
        self.dashes = DASH if self.dash_dialogue else LONG_DASH  # the shapes that can open speech
        order = data.get("subject", "either")
        self.inverts, self.verb_first = order != "before", order == "after"
        self.elisions, self.prepositions, self.sure_prepositions = map(
            self._listed, ("elisions", "attached_prepositions", "sure_prepositions")
        )
        self.flags: dict[str, int] = defaultdict(int)
        lists = {flag: self._listed(name) for name, flag in _LISTS.items()}
        titles = " ".join(own["words"] for own in data_of(lang, "names").get("titles", ()))
        lists[Word.TITLE | Word.PERSON_NOUN] = (*re.findall(r"[^\s/*]{2,}", titles),)
        lists |= {Word.ARTICLE: (*names.articles,), Word.POSSESSIVE: (*names.possessives,)}
        for flag, words in lists.items():
            endings = self._listed("verb_suffixes") if flag == Word.SPEECH else ()
            for parts in product(("", *self._listed("prefixes")), words, ("", *endings)):
                self.flags["".join(parts)] |= flag
        self.table = SymbolTable(self.flags)

    def _listed(self, key: str) -> tuple[str, ...]:
        return tuple(" ".join(line for own in self._files for line in own.get(key, ())).split())

    def pattern(self, key: str) -> str:
        return f"(?i:{'|'.join(map(re.escape, self._listed(key))) or '(?!)'})"

    @cached_property
    def any_word(self) -> re.Pattern[str]:
        """For text without spaces, where a token may be a single character."""
        words = sorted((own for own in self.flags if not own.isascii()), key=len, reverse=True)
        return re.compile("|".join(map(re.escape, words)) or "(?!)")


conventions = cache(Conventions)


@Remembered
def shape_flags(shape: str) -> int:
    return sum(flag for flag, pattern in _SHAPES.items() if re.search(pattern, shape))


class Text:
    """`shape` and `word` end in a sentinel, which stands for the index before the start too."""

    def __init__(self, tokens: Tokens, vocab: Vocab, shapes: list[int]) -> None:
        self.tokens, self.size = tokens, len(tokens)
        self.lang, self.conventions = vocab.lang, conventions(vocab.lang)
        self.has_case, self.has_spaces = (
            vocab.writing_system.get(key, True) for key in ("has_case", "has_letters")
        )
        self.is_tagged, self.is_parsed = bool(tokens.pos.any()), bool(tokens.role.any())
        self.shapes = np.array([*shapes, SPACE], np.int64)
        self.shape, self.lower = self.shapes.data, tokens.lower.data
        self.space_after = tokens.space_after.data
        self.retag()
        self.newlines, self.stops, self.colons = map(self.find, (NEWLINE, STOP, COLON))

    def retag(self, **columns: np.ndarray) -> None:
        """The caller may go on filling in the columns."""
        own = self.tokens = self.tokens.with_columns(**{k: v[:] for k, v in columns.items()})
        self.pos, self.role, self.head = own.pos.data, own.role.data, own.head.data

    def find(self, flags: int) -> list[int]:
        return (self.shapes & flags).nonzero()[0].tolist()

    def string(self, token: int) -> str:
        return self.tokens.text(self.tokens.orth[token])

    @cached_property
    def source(self) -> str:
        return self.tokens.joined()

    @cached_property
    def _ends(self) -> memoryview:
        return (self.tokens.length + self.tokens.space_after).cumsum().data

    def token_at(self, character: int) -> int:
        return bisect_right(self._ends, character)

    @cached_property
    def words(self) -> np.ndarray:
        own = self.conventions
        flags = np.append(own.table(self.tokens.lower) | own.table(self.tokens.lemma), 0)
        for match in () if self.has_spaces else own.any_word.finditer(self.source):
            first, last = self.token_at(match.start()), self.token_at(match.end() - 1)
            flag = own.flags[match[0]]
            if self._ends[last] - self.space_after[last] == match.end():
                # A verb is its last token.
                flags[first:last] = Word.FILLER if flag & Word.SPEECH else flag
                flags[last] = flag
        return flags

    def has_preposition(self, token: int) -> bool:
        """Whether one is attached to the word. A name may merely start with the same letter."""
        own = self.conventions
        if not (own.prepositions and (word := self.string(token)).startswith(own.prepositions)):
            return False
        is_sure = self.pos[token] != PROPN or word.startswith(own.sure_prepositions)
        return is_sure or word[1:] in self._vocabulary

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(re.findall(r"\w+", self.source))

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
        sentence = self.tokens.sentence
        if self.is_parsed or sentence[-1]:
            return int(sentence.searchsorted(sentence[min(token, self.size - 1)], "right"))
        return first_between(self.stops, token, self.size) + 1 or self.size


_LINE_END = STOP | MARK | COLON


def first_between(positions: list[int], start: int, end: int) -> int:
    """The first of the sorted positions in a range, or -1."""
    index = bisect_left(positions, start)
    return positions[index] if index < len(positions) and positions[index] < end else -1
