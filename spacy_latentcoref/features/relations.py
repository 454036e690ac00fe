"""Relations between two mention records, each as a small integer. All feature sets share them."""

import numpy as np

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import COMMON, FEMININE, MASCULINE, NEUTER
from spacy_latentcoref.mentions.codes import PREDICATE, SUBJECT
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.mentions.wording import word_bits
from spacy_latentcoref.util.jit import Record, jit

# Of two values, where 0 is an unknown one.
UNKNOWN, SAME, DIFFERENT = range(3)
# Of two sets of words, the later and the earlier.
BOTH_EMPTY, LATER_EMPTY, EARLIER_EMPTY, EQUAL, SUBSET, SUPERSET, OVERLAPPING, DISJOINT = range(8)
# How much of two strings matches.
NO_MATCH, ALIAS, SAME_LEMMA, SAME_HEAD, SAME_UP_TO_HEAD, SAME_STRING = range(6)
# Where the later mention is.
APART, INSIDE, AT_START, RIGHT_AFTER = range(4)
UNRELATED, APPOSED, PREDICATED, COORDINATED = range(4)
# No path in a parse is followed for this many arcs.
FAR = 8


@jit
def set_relation(later: int, earlier: int) -> int:
    if later == 0 or earlier == 0:
        return EARLIER_EMPTY if later else LATER_EMPTY if earlier else BOTH_EMPTY
    shared = later & earlier
    if shared == later:
        return EQUAL if shared == earlier else SUBSET
    if shared == earlier:
        return SUPERSET
    # A word sets two bits, so a single shared bit is chance.
    return OVERLAPPING if shared & (shared - 1) else DISJOINT


@jit
def string_match(a: Record, b: Record) -> int:
    if a.string == b.string or (a.alias != 0 and a.alias == b.alias):
        return SAME_STRING
    if a.short_string == b.short_string:
        return SAME_UP_TO_HEAD
    if a.head_word == b.head_word:
        return SAME_HEAD
    if a.head_lemma == b.head_lemma:
        return SAME_LEMMA
    return ALIAS if is_alias(a, b) else NO_MATCH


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
    return is_acronym(a, b) or EQUAL <= set_relation(a.name_words, b.name_words) <= SUPERSET


@jit
def contains_word(words: int, word: int) -> bool:
    bits = word_bits(word)
    return words & bits == bits


@jit
def nesting(later: Record, earlier: Record) -> int:
    if later.end <= earlier.end:
        return AT_START if later.start == earlier.start else INSIDE
    return RIGHT_AFTER if later.start - earlier.end <= 1 else APART


@jit
def agreement(a: int, b: int) -> int:
    return UNKNOWN if a == 0 or b == 0 else SAME if a == b else DIFFERENT


@jit
def gender_agreement(a: int, b: int) -> int:
    """Like `agreement`, where the common gender goes with masculine and feminine."""
    if a != 0 and b != 0 and (a == COMMON or b == COMMON):
        return DIFFERENT if a == NEUTER or b == NEUTER else SAME
    return agreement(a, b)


@jit
def seen_from(gender: int, viewer: int) -> int:
    """A gender, with masculine and feminine swapped if the viewer's is feminine."""
    swap = viewer == FEMININE and gender in (MASCULINE, FEMININE)
    return MASCULINE + FEMININE - gender if swap else gender


@jit
def equation(later: Record, earlier: Record) -> int:
    same_governor = later.governor == earlier.governor
    if later.role == roles.APPOSITION and later.governor == earlier.head:
        return APPOSED
    is_predicate = (same_governor and later.function == PREDICATE) or earlier.governor == later.head
    if is_predicate and earlier.function == SUBJECT:
        return PREDICATED
    return COORDINATED if same_governor and later.role == earlier.role else UNRELATED


@jit
def steps_up(word: int, ancestor: int, head: np.ndarray) -> int:
    """How many dependency arcs lead from a word up to an ancestor, at most 7; else 0."""
    for steps in range(1, FAR):
        word = head[word]
        if word == ancestor:
            return steps
    return 0


@jit
def meeting(first: int, second: int, head: np.ndarray) -> tuple[int, int, int, int]:
    """Where two words' paths to the root meet: for each, the arcs up to there (FAR if they do
    not meet that soon) and the word before the meeting point."""
    word = top = first
    for up in range(FAR):
        other = other_top = second
        for down in range(FAR):
            if other == word:
                return up, down, top, other_top
            if head[other] == other:
                break
            other_top, other = other, head[other]
        if head[word] == word:
            break
        top, word = word, head[word]
    return FAR, FAR, first, second
