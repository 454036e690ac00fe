"""Keys and word sets for comparing the wording of two mentions in constant time.

A word set is a 64-bit Bloom filter, so "is a subset of" and "overlaps" are single operations.
"""

import numpy as np
from spacy.symbols import ADJ, ADP, DET, NOUN, NUM, PART, PRON, PROPN, VERB, X

from spacy_latentcoref.features.hashing import mix
from spacy_latentcoref.jit import jit
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.syntax.tokens import Tokens

COLUMNS = (
    "string",  # the words without a leading determiner or a trailing possessive marker
    "short_string",  # the same, up to the head
    "lemmas",
    "words",
    "modifiers",  # content words before the head
    "name_words",  # the words of the name that the head is part of
    "numbers",
    "initials",  # of a name of several words
    "letters",  # of a head in capitals
    "name_start",
    "name_end",
    "first_name",  # 0 for a name of one word
    "last_name",
    "titled_name",  # a key for the name with its titles; 0 for a title alone
)
# Words this far past the head say little, and the cap keeps deep nesting linear.
_REACH = 24


def describe_wording(
    tokens: Tokens, spans: Candidates, is_title: np.ndarray
) -> dict[str, np.ndarray]:
    capitalised = (tokens.is_lower | tokens.is_punct | tokens.is_space) == 0
    initial, letters = np.zeros((2, len(tokens)), dtype=np.int64)
    words = np.flatnonzero(capitalised & ((tokens.pos == PROPN) | (tokens.is_upper > 0)))
    texts = [tokens.text(key) for key in tokens.lower[words].tolist()]
    initial[words] = [ord(text[0]) for text in texts]
    for word in np.flatnonzero(tokens.is_upper[words] & (tokens.length[words] < 16)).tolist():
        key = 0
        for letter in texts[word].replace(".", ""):
            key = (key * 131 + ord(letter)) % (1 << 48)
        letters[words[word]] = key
    table = _describe(
        spans.start,
        spans.end,
        spans.head,
        tokens.lower,
        np.where(tokens.lemma, tokens.lemma, tokens.lower),
        tokens.pos,
        tokens.role,
        tokens.is_punct | tokens.is_space,
        tokens.entity_iob,
        is_title,
        initial,
        letters,
    )
    return dict(zip(COLUMNS, table, strict=True))


@jit
def word_bits(word: int) -> int:
    key = mix(word, 0)
    return (1 << (key & 63)) | (1 << ((key >> 8) & 63))


@jit
def _describe(
    starts: np.ndarray,
    ends: np.ndarray,
    heads: np.ndarray,
    lower: np.ndarray,
    lemma: np.ndarray,
    pos: np.ndarray,
    role: np.ndarray,
    mute: np.ndarray,
    iob: np.ndarray,
    is_title: np.ndarray,
    initial: np.ndarray,
    letters: np.ndarray,
) -> np.ndarray:
    table = np.empty((len(COLUMNS), len(starts)), np.int64)
    for m in range(len(starts)):
        head = heads[m]
        start, end = max(starts[m], head - _REACH), min(ends[m], head + _REACH)
        if start < head and (pos[start] == DET or role[start] == roles.DETERMINER):
            start += 1
        if end - 1 > head and (role[end - 1] == roles.CASE or pos[end - 1] == PART):
            end -= 1
        left, right = head, head + 1
        while left > start and (iob[left] == 1 or pos[left - 1] == PROPN):
            left -= 1
        while right < end and (iob[right] == 1 or role[right] == roles.FLAT):
            right += 1
        while right - 1 > head and (mute[right - 1] or pos[right - 1] == PART):
            right -= 1
        titled = 0
        while left < head and (is_title[left] or pos[left] == DET or mute[left]):
            titled = mix(titled, lower[left]) if is_title[left] else titled
            left += 1

        string = short = lemmas = words = modifiers = names = numbers = initials = count = 0
        for i in range(start, end):
            if mute[i] and i != head:
                continue
            string, lemmas = mix(string, lower[i]), mix(lemmas, lemma[i])
            if i <= head:
                short = string
            p, bits = pos[i], word_bits(lower[i])
            if p in (NOUN, PROPN, ADJ, NUM, VERB, X) or i == head:
                words |= bits
                if i < head:
                    modifiers |= bits
            if p == NUM and i != head:
                numbers |= bits
            if left <= i < right and (i == head or p not in (ADP, DET, PRON)):
                names, titled = names | bits, mix(titled, lower[i])
                if initial[i]:
                    initials, count = (initials * 131 + initial[i]) % (1 << 48), count + 1
        row = (
            string,
            short,
            lemmas,
            words,
            modifiers,
            names,
            numbers,
            initials if count > 1 else 0,
            letters[head],
            left,
            right,
            lower[left] if right - left > 1 else 0,
            lower[right - 1],
            0 if is_title[head] else titled,
        )
        for column in range(len(row)):
            table[column, m] = row[column]
    return table
