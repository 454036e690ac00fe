"""Where the tagger's phrases end: it decides for each token alone, and stops at the head."""

import numpy as np
from spacy.parts_of_speech import ADJ
from spacy.pipeline import Sentencizer

from spacy_latentcoref.languages import profile
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.tagger import tags
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.syntax.words import word_records
from spacy_latentcoref.util.symbols import SymbolTable

STOPS = SymbolTable(dict.fromkeys(Sentencizer.default_punct_chars, 1))


def fragments_among(found: np.ndarray, chances: np.ndarray, tokens: Tokens) -> np.ndarray:
    """Which mentions are cut in a wrong place. Where a token is one character, the neighbours of
    a word's edge look much like it, so only the likeliest of them stands."""
    chance_of = dict(zip(found.tolist(), chances.tolist(), strict=True))

    def is_outdone(start: int, head: int, slot: int, value: int) -> bool:
        own = chance_of[start, head, slot, value]
        for other in (head - 1, head + 1):
            first = other if slot >= tags.ATTACHED else start
            rival = chance_of.get((first, other, slot, value), 0)
            # Of two that are equally likely, the later stands.
            if not tokens.space_after[min(head, other)] and (rival, other) > (own, head):
                return True
        return False

    def is_fragment(start: int, head: int, slot: int, value: int) -> bool:
        is_across = slot == tags.COORDINATION and bool(STOPS(tokens.orth[start:head]).any())
        return is_across or is_outdone(start, head, slot, value)

    return np.array([is_fragment(*own) for own in chance_of], bool)


def spelt_words(tokens: Tokens, rows: slice) -> tuple[np.ndarray, np.ndarray]:
    """For each of these tokens, the first and the last of its word, counted from `rows.start`.
    They differ where a tokenizer of characters has cut up a word in an alphabet with capitals."""
    is_letter = (tokens.length[rows] == 1) & (tokens.is_lower[rows] + tokens.is_upper[rows] > 0)
    opens = np.ones(len(is_letter), bool)
    opens[1:] = ~(is_letter[1:] & is_letter[:-1]) | (tokens.space_after[rows][:-1] > 0)
    firsts, word = np.flatnonzero(opens), opens.cumsum() - 1
    return firsts[word], np.append(firsts[1:], len(opens))[word] - 1


def with_adjectives(mentions: Mentions) -> list[tuple[int, int]]:
    """The mentions' ranges. Where adjectives follow their noun, a phrase goes on over those that
    agree with it, for "los bancos centrales" are not all banks."""
    ranges, tokens = mentions.spans.ranges(), mentions.tokens
    if not profile.get_profile(mentions.doc.lang_).adjectives_follow:
        return ranges
    number = word_records(tokens, profile.get_profile("xx"))["tagged"][:, profile.NUMBER]
    is_adjective = np.append(tokens.pos == ADJ, False)
    is_adjective[mentions.spans.head] = False
    for row in np.flatnonzero(mentions.table["type"] != PRONOUN).tolist():
        start, end = ranges[row]
        head = end - 1
        while is_adjective[end] and number[end] == number[head]:
            end += 1
        ranges[row] = start, end
    return ranges
