"""Keys and word sets for comparing the wording of two mentions in constant time.

A word set is a 64-bit Bloom filter, so "is a subset of" and "overlaps" are single operations.
"""

import numpy as np
from spacy.symbols import ADJ, ADP, DET, NOUN, NUM, PART, PRON, PROPN, VERB, X

from spacy_latentcoref.languages import roles
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.hashing import mix
from spacy_latentcoref.util.jit import Record, jit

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


def add_wording(table: np.ndarray, tokens: Tokens, words: np.ndarray) -> None:
    """Fill the COLUMNS of the mentions' records. `words` are the `word_records`."""
    initial, letters = np.zeros(len(tokens), np.int64), np.zeros(len(tokens), np.int64)
    uncapitalised = tokens.is_lower | tokens.is_punct | tokens.is_space
    for word in ((tokens.is_upper | (tokens.pos == PROPN)) > uncapitalised).nonzero()[0].tolist():
        text, key = tokens.text(tokens.lower[word]), 0
        if tokens.is_upper[word] and tokens.length[word] < 16:
            for letter in text.replace(".", ""):
                key = (key * 131 + ord(letter)) % (1 << 48)
        initial[word], letters[word] = ord(text[0]), key
    _describe(table, token_records(tokens), words, initial, letters)


@jit
def word_bits(word: int) -> int:
    key = mix(word, 0)
    return (1 << (key & 63)) | (1 << ((key >> 8) & 63))


@jit
def _is_mute(token: Record) -> bool:
    return token.is_punct != 0 or token.is_space != 0


@jit
def _describe(
    table: np.ndarray,
    tokens: np.ndarray,
    words: np.ndarray,
    initial: np.ndarray,
    letters: np.ndarray,
) -> None:
    for m in table:
        head = m.head
        start, end = max(m.start, head - _REACH), min(m.end, head + _REACH)
        if start < head and (tokens[start].pos == DET or tokens[start].role == roles.DETERMINER):
            start += 1
        if end - 1 > head and (tokens[end - 1].role == roles.CASE or tokens[end - 1].pos == PART):
            end -= 1
        left, right = head, head + 1
        while left > start and (tokens[left].entity_iob == 1 or tokens[left - 1].pos == PROPN):
            left -= 1
        while right < end and (tokens[right].entity_iob == 1 or tokens[right].role == roles.FLAT):
            right += 1
        while right - 1 > head and (_is_mute(tokens[right - 1]) or tokens[right - 1].pos == PART):
            right -= 1
        titled = 0
        while left < head and (
            words[left].title or tokens[left].pos == DET or _is_mute(tokens[left])
        ):
            titled = mix(titled, tokens[left].lower) if words[left].title else titled
            left += 1

        initials = count = 0
        for i in range(start, end):
            token = tokens[i]
            if _is_mute(token) and i != head:
                continue
            m.string, m.lemmas = mix(m.string, token.lower), mix(m.lemmas, token.lemma)
            if i <= head:
                m.short_string = m.string
            bits = word_bits(token.lower)
            if token.pos in (NOUN, PROPN, ADJ, NUM, VERB, X) or i == head:
                m.words |= bits
                if i < head:
                    m.modifiers |= bits
            if token.pos == NUM and i != head:
                m.numbers |= bits
            if left <= i < right and (i == head or token.pos not in (ADP, DET, PRON)):
                m.name_words, titled = m.name_words | bits, mix(titled, token.lower)
                if initial[i]:
                    initials, count = (initials * 131 + initial[i]) % (1 << 48), count + 1
        m.initials, m.letters = initials if count > 1 else 0, letters[head]
        m.name_start, m.name_end = left, right
        m.first_name = tokens[left].lower if right - left > 1 else 0
        m.last_name = tokens[right - 1].lower
        m.titled_name = 0 if words[head].title else titled
