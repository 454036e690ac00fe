"""The parses of all treebanks in one shape, so that nothing later need tell them apart.

In that shape a name has its head last, a coordination has it first, and each possessor has that
role. The Doc stays as it is.
"""

from dataclasses import replace

import numpy as np
from spacy.symbols import ADP, AUX, CCONJ, DET, NOUN, NUM, PART, PRON, PROPN, VERB

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import Profile
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import symbol

# TIGER has one label for all of a noun phrase's kernel, and one for all modifiers of a verb.
_KERNEL, _MODIFIER, _CONJUNCT, _COMPOUND = map(symbol, ("nk", "mo", "cj", "compound"))
_FINITE = set(map(symbol, ("VBD", "VBZ", "VBN", "MD", "POS")))
_OPENERS = set(map(symbol, ("``", "''", ":", "-LRB-", "NFP", "_SP", "HYPH", ".")))


def harmonised(tokens: Tokens, profile: Profile) -> Tokens:
    """A copy with new `role` and `pos`, and where a head moves also `head` and `dep`."""
    draft = {name: getattr(tokens, name).copy() for name in ("role", "pos", "head", "dep")}
    _rewrite(replace(tokens, **draft), profile)
    return tokens.with_columns(**draft)


def _rewrite(tokens: Tokens, profile: Profile) -> None:
    # A short text needs few of the steps, and asking a set is much quicker than taking them.
    if not {_KERNEL, _CONJUNCT}.isdisjoint(tokens.dep.tolist()):
        _split_tiger_labels(tokens)
    if not profile.modal_names.isdisjoint(tokens.orth.tolist()):
        _modals_as_names(tokens, profile)
    present = set(tokens.role.tolist())
    if roles.COMPOUND in present:
        _suffixes_as_nouns(tokens)
    if roles.NOUN_MODIFIER in present or roles.DETERMINER in present:
        _mark_possessors(tokens, profile)
    if profile.close_appositions:
        _flatten_close_appositions(tokens)
    if roles.FLAT in present or profile.close_appositions:
        _head_names_last(tokens)
    if roles.CONJUNCT in present:
        _head_coordinations_first(tokens)


def _is_noun(pos: np.ndarray) -> np.ndarray:
    return (pos == NOUN) | (pos == PROPN)


def _modals_as_names(tokens: Tokens, profile: Profile) -> None:
    """English taggers take "Will" and "May" for modals. A modal has a capital only where it opens
    a clause or stands in a title, and no finite verb or "and" comes right after it."""
    tag, pos, head, role = tokens.tag, tokens.pos, tokens.head, tokens.role
    modals = np.isin(tokens.orth, list(profile.modal_names)) & np.isin(pos, (AUX, VERB))
    for i in np.flatnonzero(modals).tolist():
        after = min(i + 1, len(tokens) - 1)
        opens = i == 0 or tokens.sentence[i - 1] != tokens.sentence[i] or tag[i - 1] in _OPENERS
        is_inside = not opens and bool(tokens.is_lower[i - 1] or tokens.is_punct[i - 1])
        is_inflected = pos[after] in (VERB, AUX) and tokens.lemma[after] not in (
            0,
            tokens.lower[after],
        )
        if not (is_inside or is_inflected or tag[after] in _FINITE or pos[after] == CCONJ):
            continue
        pos[i] = PROPN
        if role[i] == roles.AUXILIARY:
            role[i] = roles.SUBJECT if i < head[i] else roles.OBJECT


def _split_tiger_labels(tokens: Tokens) -> None:
    pos, head, role = tokens.pos, tokens.head, tokens.role
    kernel, conjunct = tokens.dep == _KERNEL, tokens.dep == _CONJUNCT
    precedes = np.arange(len(tokens)) < head
    role[kernel & (pos == NUM)] = roles.NUMBER
    role[kernel & _is_noun(pos) & precedes] = roles.COMPOUND
    role[kernel & _is_noun(pos) & ~precedes] = roles.FLAT
    role[kernel & ((pos == DET) | (pos == PRON)) & precedes] = roles.DETERMINER
    role[kernel & (pos[head] == ADP)] = roles.OBLIQUE
    role[(tokens.dep == _MODIFIER) & (pos == ADP)] = roles.PREPOSITION
    role[(tokens.dep == _MODIFIER) & _is_noun(pos)] = roles.OBLIQUE
    # The last conjunct hangs on the conjunction.
    last = conjunct & (pos[head] == CCONJ) & (head[head] != head)
    head[last] = head[head[last]]


def _suffixes_as_nouns(tokens: Tokens) -> None:
    """Chinese treebanks head a word such as 电视机 by its suffix, which they call a particle."""
    heads = tokens.head[tokens.role == roles.COMPOUND]
    heads = heads[(tokens.pos[heads] == PART) & (tokens.head[heads - 1] == heads)]
    tokens.pos[heads[tokens.role[heads] != roles.CASE]] = NOUN


def _mark_possessors(tokens: Tokens, profile: Profile) -> None:
    pos, head, role = tokens.pos, tokens.head, tokens.role
    modifier = role == roles.NOUN_MODIFIER
    words = (modifier | (role == roles.DETERMINER)).nonzero()[0]
    morphs = tokens.morph[words]
    for key in set(morphs.tolist()):
        features = tokens.text(key)
        if "Poss=Yes" in features:
            role[words[morphs == key]] = roles.POSSESSOR
        elif "Case=Gen" in features:
            own = words[morphs == key]
            role[own[modifier[own] & (own < head[own])]] = roles.POSSESSOR
    # A pronoun that modifies a noun from behind, as Arabic's clitics do, or with a particle (他的),
    # or in a form that the profile lists as possessive (其).
    bare = (modifier | (role == roles.DETERMINER)) & (pos == PRON) & (pos[head] == NOUN)
    if np.count_nonzero(bare):
        marked = modifier & (np.arange(len(tokens)) > head)
        marked[bare] |= profile.possessive_row(tokens.lower[bare]) > 0
        markers = np.flatnonzero(role == roles.CASE)
        marked[head[markers]] = pos[markers] != ADP
        role[bare & marked] = roles.POSSESSOR


def _flatten_close_appositions(tokens: Tokens) -> None:
    """A name right after its title, as in "meneer Jansen"."""
    words = np.flatnonzero((tokens.role == roles.APPOSITION) & (tokens.pos == PROPN))
    words = words[(tokens.head[words] == words - 1) & _is_noun(tokens.pos[words - 1])]
    tokens.role[words] = roles.FLAT


def _head_names_last(tokens: Tokens) -> None:
    """It is the surname that a text repeats."""
    head, role = tokens.head, tokens.role
    words = np.flatnonzero(role == roles.FLAT)
    words = words[(head[words] < words) & _is_noun(tokens.pos[head[words]])]
    if not len(words):
        return
    first_of: dict[int, int] = {}
    last_of: dict[int, int] = {}
    for word in words.tolist():
        first = first_of[word] = first_of.get(int(head[word]), int(head[word]))
        if tokens.pos[word] == PROPN:
            last_of[first] = word
    parts = [word for word, first in first_of.items() if word < last_of.get(first, -1)]
    moved = np.arange(len(tokens))
    moved[parts] = [last_of[first_of[word]] for word in parts]
    firsts, lasts = list(last_of), list(last_of.values())
    moved[firsts] = lasts
    head[:] = moved[head]
    for column in (head, role, tokens.dep):
        column[lasts] = column[firsts]
    parts += firsts
    head[parts], role[parts], tokens.dep[parts] = moved[parts], roles.COMPOUND, _COMPOUND


def _head_coordinations_first(tokens: Tokens) -> None:
    """Stanford's Chinese scheme makes the last conjunct the head."""
    head, role = tokens.head, tokens.role
    words = np.flatnonzero(role == roles.CONJUNCT)
    for first in words[head[words] > words].tolist():
        last = int(head[first])
        if last < first or tokens.pos[last] not in (NOUN, PROPN, PRON):
            continue
        sentence = tokens.sentence[last]
        start, end = tokens.sentence.searchsorted([sentence, sentence + 1])
        own = start + np.flatnonzero(head[start:end] == last)
        shared = np.isin(role[own], (roles.CONJUNCT, roles.COORDINATOR, roles.CASE))
        head[own[shared | (own < first) | (own > last)]] = first
        head[first] = first if head[last] == last else head[last]
        head[last] = first
        for column in (role, tokens.dep):
            column[[first, last]] = column[[last, first]]
