"""One record per token, for compiled loops: its attributes and its place in the parse."""

from operator import attrgetter

import numpy as np
from spacy.symbols import PROPN

from spacy_latentcoref.languages import roles
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.jit import jit

_COPIED = (
    *"orth lower lemma tag pos dep role head sentence entity_type entity_iob".split(),
    *"is_space is_punct is_lower length is_upper".split(),
)
_DERIVED = (
    "dependents",  # their roles, as bits
    "conjunct",  # the first later conjunct or coordinator on it; else the number of tokens
    "finite",  # its first auxiliary or copula; else itself
    "complement",  # its last predicate; else itself
    "name_start",  # of the run of proper nouns that ends in it; else itself
    "before",  # the nearest tokens that are not whitespace; else -1
    "after",
)
TOKEN = np.dtype([(name, np.int64) for name in _COPIED + _DERIVED])
_copied_columns = attrgetter(*_COPIED)


def token_records(tokens: Tokens) -> np.ndarray:
    """An array of TOKEN. A token without a lemma has its lower-cased form."""
    return tokens.once(_records)


def _records(tokens: Tokens) -> np.ndarray:
    table = np.zeros((len(tokens), len(_COPIED) + len(_DERIVED)), np.int64)
    table.T[: len(_COPIED)] = _copied_columns(tokens)
    records = table.ravel().view(TOKEN)
    _derive(records)
    return records


@jit
def _derive(tokens: np.ndarray) -> None:
    solid = -1
    for i in range(len(tokens)):
        token = tokens[i]
        token.lemma = token.lemma or token.lower
        token.conjunct = len(tokens)
        token.finite = token.complement = token.name_start = i
        if i and token.pos == tokens[i - 1].pos == PROPN and tokens[i - 1].role == roles.COMPOUND:
            token.name_start = tokens[i - 1].name_start
        token.before, solid = solid, solid if token.is_space else i
    solid = -1
    for i in range(len(tokens) - 1, -1, -1):
        token = tokens[i]
        token.after, solid = solid, solid if token.is_space else i
        head, role = tokens[token.head], token.role
        if (role == roles.CONJUNCT or role == roles.COORDINATOR) and i > token.head:
            head.conjunct = i
        elif role == roles.AUXILIARY or role == roles.COPULA:
            head.finite = i
        elif role == roles.PREDICATE and not head.dependents & (1 << role):
            head.complement = i
        head.dependents |= 1 << role
