"""Relations between two mention records, each as a small integer. All feature sets share them."""

import numpy as np

from spacy_latentcoref.languages.profile import COMMON, FEMININE, MASCULINE, NEUTER
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.mentions.wording import word_bits
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.util.jit import Record, jit


@jit
def set_relation(later: int, earlier: int) -> int:
    """Of two word sets: 0 both empty, 1 later empty, 2 earlier empty, 3 equal, 4 later within
    earlier, 5 earlier within later, 6 overlapping, 7 disjoint."""
    if later == 0 or earlier == 0:
        return (later != 0) * 2 + (earlier != 0)
    shared = later & earlier
    if shared == later:
        return 3 if shared == earlier else 4
    if shared == earlier:
        return 5
    # A word sets two bits, so a single shared bit is chance.
    return 6 if shared & (shared - 1) else 7


@jit
def string_match(a: Record, b: Record) -> int:
    """5 the whole string, 4 up to the head, 3 the head, 2 its lemma, 1 an alias, 0 nothing."""
    if a.string == b.string or (a.alias != 0 and a.alias == b.alias):
        return 5
    if a.short_string == b.short_string:
        return 4
    if a.head_word == b.head_word:
        return 3
    if a.head_lemma == b.head_lemma:
        return 2
    return 1 if is_alias(a, b) else 0


@jit
def is_acronym(a: Record, b: Record) -> bool:
    return (a.letters != 0 and a.letters == b.initials) or (
        b.letters != 0 and b.letters == a.initials
    )


@jit
def is_alias(a: Record, b: Record) -> bool:
    """One name is an acronym or a part of the other."""
    if a.type != NAME or b.type != NAME:
        return False
    return is_acronym(a, b) or 3 <= set_relation(a.name_words, b.name_words) <= 5


@jit
def contains_word(words: int, word: int) -> bool:
    bits = word_bits(word)
    return words & bits == bits


@jit
def nesting(later: Record, earlier: Record) -> int:
    """0 apart, 1 inside the earlier, 2 inside it and at its start, 3 right after it."""
    if later.end <= earlier.end:
        return 2 if later.start == earlier.start else 1
    return 3 if later.start - earlier.end <= 1 else 0


@jit
def agreement(a: int, b: int) -> int:
    """0 unknown, 1 equal, 2 different."""
    return 0 if a == 0 or b == 0 else 1 if a == b else 2


@jit
def gender_agreement(a: int, b: int) -> int:
    """Like `agreement`, where the common gender goes with masculine and feminine."""
    if a != 0 and b != 0 and (a == COMMON or b == COMMON):
        return 2 if a == NEUTER or b == NEUTER else 1
    return agreement(a, b)


@jit
def seen_from(gender: int, viewer: int) -> int:
    """A gender, with masculine and feminine swapped if the viewer's is feminine."""
    swap = viewer == FEMININE and gender in (MASCULINE, FEMININE)
    return MASCULINE + FEMININE - gender if swap else gender


@jit
def equation(later: Record, earlier: Record) -> int:
    """1 for an apposition, 2 for a subject and its predicate, 3 for conjuncts, else 0."""
    if later.role == roles.APPOSITION and later.governor == earlier.head:
        return 1
    if later.governor == earlier.governor and later.function == 5 and earlier.function == 0:
        return 2
    if earlier.governor == later.head and earlier.function == 0:
        return 2
    return 3 if later.governor == earlier.governor and later.role == earlier.role else 0


@jit
def steps_up(word: int, ancestor: int, head: np.ndarray) -> int:
    """How many dependency arcs lead from a word up to an ancestor, at most 7; else 0."""
    for steps in range(1, 8):
        word = head[word]
        if word == ancestor:
            return steps
    return 0


@jit
def meeting(first: int, second: int, head: np.ndarray) -> tuple[int, int, int, int]:
    """Where two words' paths to the root meet: for each, the arcs up to there (8 if they do not
    meet that soon) and the word before the meeting point."""
    word = top = first
    for up in range(8):
        other = other_top = second
        for down in range(8):
            if other == word:
                return up, down, top, other_top
            if head[other] == other:
                break
            other_top, other = other, head[other]
        if head[word] == word:
            break
        top, word = word, head[word]
    return 8, 8, first, second
