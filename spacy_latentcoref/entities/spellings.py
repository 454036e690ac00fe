"""Reads a Doc's names, and finds which are spellings of one name and which are namesakes."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from spacy.symbols import ADV, PROPN

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.evidence import Evidence
from spacy_latentcoref.entities.merging import Merger
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.names import LONGEST_NAME, Name, fold, name_words, parse_name
from spacy_latentcoref.languages.profile import INDEFINITE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL
from spacy_latentcoref.syntax.tokens import ENTITY_INSIDE

# Dates, numbers and nationalities repeat without naming one thing, and even these kinds are safe
# to join only when they are much more frequent than a person's name.
_THINGS, _THING_FACTOR = (codes.ORGANISATION, codes.POLITY, codes.PLACE), 5
# So many places of one name are told apart.
_MOST_NAMESAKES = 8


def written_names(text: Evidence) -> dict[int, range]:
    """The tokens of each mention's name, titles included."""
    table = text.table
    is_name = table["type"] == NAME
    # A tagger often takes a name in capitals for a noun.
    if np.count_nonzero(is_name) >= text.recurring:
        words, counts = np.unique(table["head_word"][is_name], return_counts=True)
        is_lone = (table["type"] == NOMINAL) & (table["start"] == table["head"])
        is_name |= is_lone & np.isin(table["head_word"], words[counts >= text.recurring])
    is_name &= (table["coordinated"] == 0) & (table["definiteness"] != INDEFINITE)
    named, found = np.flatnonzero(is_name & (table["role"] != roles.COMPOUND)), {}
    rows = table[["type", "head", "name_end"]][named].tolist()
    for j, (kind, head, limit) in zip(named.tolist(), rows, strict=True):
        if _is_name_word(text, head) and (kind == NAME or not text.is_common(head)):
            start, end = head, head + 1
            while end < limit and _is_name_word(text, end):
                end += 1
            while head - start < LONGEST_NAME and (token := _preceding(text, start)) >= 0:
                start = token
            if text[start - 1].lower() not in text.lists["distinguishers"]:
                found[j] = range(start, end)
    return found


def _is_name_word(text: Evidence, token: int) -> bool:
    word = text[token]
    return word[:1].isupper() and word.lower() not in text.lists["no_names"]


def _preceding(text: Evidence, start: int) -> int:
    """The first token of the word before this one, if that belongs to the name; else -1."""
    known, tokens, token = name_words(text.lang), text.tokens, text.previous(start)
    if (
        text[token] == "."
        and tokens.length[token - 1] < LONGEST_NAME
        and known.title(text[token - 1])
    ):
        token -= 1  # "Capt", "."
    if text[token] == "-" and not tokens.space_after[token - 1]:
        token -= 1
    word = text[token]
    if word.islower() and word in known.particles:
        return token
    if not _is_name_word(text, token) or fold(word) in known.epithets:
        return -1
    if known.title(word) or known.title(text[text.previous(token)]):
        return token
    is_joined = tokens.pos[token] == PROPN
    is_joined |= tokens.entity_iob[start] == ENTITY_INSIDE and tokens.pos[token] != ADV
    return token if is_joined and (text.given_sex(token) or not text.is_common(token)) else -1


def name_of(text: Evidence, tokens: range, person: bool = True) -> Name:
    words, last = [text[i] for i in tokens], tokens[-1]
    if text.tokens.role[last] == roles.POSSESSOR and text.tokens.lemma[last]:  # "Hansens hus"
        words[-1] = text.tokens.text(text.tokens.lemma[last])
    return parse_name(words, text.lang, person)


def spelling_variant(text: Evidence) -> Iterator[list[int]]:
    """As "Tessaly Corp" and "Tessaly Corporation" are, or "JOSE ALVAREZ" and "José Álvarez"."""
    spellings: dict[str, dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for j, tokens in text.once(written_names).items():
        if len(tokens) > 1:
            key = name_of(text, tokens, person=False).key
            spellings[key][text.lower(tokens.start, tokens.stop)].append(j)
    for own in spellings.values():
        if len(own) > 1:
            yield [j for mentions in own.values() for j in mentions]


def frequent_name(text: Evidence, chains: Chains) -> None:
    """The name of a place or an organisation is one entity's, if it is much used."""
    table = text.table
    named = np.array(list(text.once(written_names)), np.int64)
    if len(named) < _THING_FACTOR * text.recurring:
        return
    named = named[np.isin(table["entity_class"][named], _THINGS)]
    _, first, name, counts = np.unique(table["titled_name"][named], True, True, True)
    if (is_frequent := counts[name] >= _THING_FACTOR * text.recurring).any():
        merger = Merger(text, chains)
        for i, j in zip(named[first[name]][is_frequent], named[is_frequent], strict=True):
            merger.merge(i, j, named=True)


def namesake(text: Evidence) -> Iterator[tuple[int, int]]:
    """As "a different Omar Haddad" is, and "Portland, Maine" beside "Portland, Oregon"."""
    table = text.table
    latest: dict[int, int] = {}
    regions: dict[int, dict[str, int]] = defaultdict(dict)
    named = np.flatnonzero(text.is_name)
    rows = table[["head", "head_word", "name_start", "entity_class"]][named].tolist()
    for j, (head, word, start, kind) in zip(named.tolist(), rows, strict=True):
        if text[start - 1].lower() in text.lists["distinguishers"] and word in latest:
            yield latest[word], j
        latest[word] = j
        if kind == codes.POLITY and (region := _region(text, head)):
            others = list(regions[word].items())[-_MOST_NAMESAKES:]
            yield from ((i, j) for other, i in others if other != region)
            regions[word][region] = j


def _region(text: Evidence, place: int) -> str:
    """The word after the comma, if it places the name and does not go on with a list. One that may
    be an abbreviation tells nothing."""
    region, tokens = text[place + 2], text.tokens
    is_word = region.istitle() and region.isalpha() and len(region) > 2
    if text[place + 1] != "," or not is_word or tokens.pos[place + 2] != PROPN:
        return ""
    is_listed = roles.CONJUNCT in tokens.role[place + 2 : place + 4]
    return "" if is_listed else region
