"""Names that the text itself gives to an entity: `Harwick Ltd (the "Landlord")`, "also known as",
and the nickname in `Theodore "Teddy" Lisle`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from spacy.symbols import ADJ, NOUN, NUM, PROPN

from spacy_latentcoref.entities.spelling import Page
from spacy_latentcoref.entities.vocabulary import Vocabulary, among
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import DEFINITE, INDEFINITE, QUANTIFIED, Profile
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.mentions.table import Mentions

Words = tuple[str, ...]
_OPENING, _CLOSING = frozenset("\"“„«‘'") | {"``"}, frozenset("\"”“»’'") | {"''"}
_MARKS = frozenset("(,–—") | {"--"}
_OWNER_MARKS = ("'s", "’s", "'", "’")
_LONGEST_TERM = 7
_LONGEST_CUE = 8
# How far a description may run between an entity's head and its other name.
_REACH = 40


class Statements:
    def __init__(
        self, mentions: Mentions, page: Page, vocabulary: Vocabulary, profile: Profile
    ) -> None:
        self._table, self._tokens = mentions.table, mentions.tokens
        self._page, self._vocabulary, self._profile = page, vocabulary, profile

    def groups(self) -> Iterator[list[int]]:
        """For each statement: the mention that it is about, and all that use either name."""
        stated: dict[Words, list[tuple[int, Words, int, int]]] = {}
        for host, own, term, (start, end) in (*self._nicknames(), *self._definitions()):
            stated.setdefault(term, []).append((host, own, start, end))
        first_hosts: dict[Words, int] = {}
        for term, hosts in stated.items():
            # A term that is defined again means the new entity from there on.
            limits = [start for _, _, start, _ in hosts[1:]] + [self._page.size]
            used = self._mentions_of(term)
            places = self._table["head"][used]
            for (host, own, start, end), limit in zip(hosts, limits, strict=True):
                later = used[places.searchsorted(end) : places.searchsorted(limit)]
                earlier = used[: places.searchsorted(start)] if len(hosts) == 1 else []
                if not (later or earlier):
                    continue
                same = []
                if self._table["type"][host] == NAME:
                    same = [first_hosts[own]] if own in first_hosts else self._mentions_of(own)
                    first_hosts[own] = host
                yield sorted({host, *earlier, *later, *same})

    def _nicknames(self) -> Iterator[tuple[int, Words, Words, tuple[int, int]]]:
        page = self._page
        for i in self._find(_OPENING | {"("}):
            is_enclosed = page[i + 2] in (")" if page[i] == "(" else _CLOSING)
            names = (page[i - 1], page[i + 1], page[i + 3])
            if is_enclosed and all(word.istitle() and word.isalpha() for word in names):
                hosts = [m for k in (i + 3, i + 1, i - 1) for m in self._headed.get(k, ())]
                if hosts and self._tokens.pos[i - 1] == self._tokens.pos[i + 3] == PROPN:
                    yield hosts[0], (names[0], names[2]), (names[1],), (i + 1, i + 4)

    def _definitions(self) -> Iterator[tuple[int, Words, Words, tuple[int, int]]]:
        page, vocabulary = self._page, self._vocabulary
        openings = {"(", *(cue[0] for cue in vocabulary.alias_cues)}
        done = 0
        for i in self._find(openings):
            word = page[i].lower()
            cues = (c for c in vocabulary.alias_cues if c[0] == word)
            cue = next((c for c in cues if page.lower(i, i + len(c)) == c), ())
            if i < done or not (cue or page[i] == "("):
                continue
            start = i + max(len(cue), 1)
            while start < i + _LONGEST_CUE and self._is_filler(start):
                start += 1
            term = self._term(start, quoted_only=not cue)
            lead = self._lead(i) if cue else i
            # Without a cue, only a bracket with nothing else in it defines a term.
            if term is None or not (cue or self._ends_bracket(term)):
                continue
            words = self._without_determiner(*term)
            if words and (host := self._host(lead, words)) is not None:
                done = term[1]
                start = self._table["start"][host]
                end = min(self._table["name_end"][host], lead)
                yield host, self._without_determiner(start, end), words, term

    def _is_filler(self, token: int) -> bool:
        word = self._page[token]
        return word.isspace() or word in self._vocabulary.cue_fillers or word == ","

    def _term(self, start: int, quoted_only: bool) -> tuple[int, int] | None:
        page, pos = self._page, self._tokens.pos
        limit = min(start + _LONGEST_TERM + 1, page.size)
        if page[start] in _OPENING:
            end = next((i for i in range(start + 2, limit) if page[i] in _CLOSING), None)
            return end and (start + 1, end - (page[end - 1] in ",."))  # type: ignore[return-value]
        end = start
        while end < limit and (pos[end] in (PROPN, NOUN, ADJ, NUM) or page[end].istitle()):
            end += 1
        # "Known as a good cook" and "formerly mayor" give no name.
        is_name = any(not page[i].islower() for i in range(start, end))
        is_whole = end < limit and not page[end].isalpha()
        is_subject = page[end] != "of" and is_name
        return (start, end) if not quoted_only and is_name and (is_whole or is_subject) else None

    def _ends_bracket(self, term: tuple[int, int]) -> bool:
        page, (start, end) = self._page, term
        is_capitalised = any(page[i][:1].isupper() for i in range(start, end))
        return is_capitalised and page[end + 1] in (")", "or")

    def _lead(self, cue: int) -> int:
        """Where the words that lead up to a cue start, as in ", who is better known as"."""
        lead = cue
        while lead > cue - _LONGEST_CUE and self._is_filler(lead - 1):
            lead -= 1
        return lead - (self._page[lead - 1] in _MARKS)

    def _host(self, lead: int, term: Words) -> int | None:
        """The mention that ends where the statement starts, or the one that it describes."""
        table, page = self._table, self._page
        last = lead - 1 - (page[lead - 1] in _CLOSING or page[lead - 1].isspace())
        around = [
            mention
            for head in range(last, max(last - _REACH, -1), -1)
            for mention in self._headed.get(head, ())
            if table["end"][mention] > last or (head == last - 1 and page[last] == ".")
            if table["type"][mention] != PRONOUN and not table["coordinated"][mention]
        ]
        if not around:
            return None
        # `this Lease Agreement between A and B (the "Agreement")`
        by_word = (m for m in around if page[table["head"][m]].lower() == term[-1].lower())
        if (host := next(by_word, None)) is not None:
            return host
        place = 0
        while place + 1 < len(around) and self._describes(around[place], around[place + 1]):
            place += 1
        return around[place]

    def _describes(self, inner: int, outer: int) -> bool:
        """As the address does in "Ida Lund of 4 Mill Lane", and "a firm" in "Norvik, a firm"."""
        own, other = self._table[inner], self._table[outer]
        if own["role"] == roles.APPOSITION:
            return own["type"] != NAME or other["type"] == NAME
        if own["type"] != NAME or own["entity_class"] in (codes.POLITY, codes.PLACE, codes.TIME):
            return True
        is_one_name = own["name_start"] <= other["head"]  # "Bank of Ghana"
        return is_one_name or self._page[own["start"]][:1].isdigit()

    def _mentions_of(self, words: Words) -> list[int]:
        """Those that say just these words, with the same capitals, in text order."""
        found = self._by_wording.get(tuple(map(str.lower, words)), ())
        return [mention for mention, said in found if _is_written(words, said)]

    def _without_determiner(self, start: int, end: int) -> Words:
        kind = self._profile.determiner(self._tokens.lower[start : start + 1])
        start += int(kind.any() and (kind[0] == DEFINITE or end - start > 1))
        return tuple(self._page[i] for i in range(start, end) if not self._page[i].isspace())

    def _find(self, words: set[str] | frozenset[str]) -> list[int]:
        return np.flatnonzero(among(self._tokens.lower, frozenset(words))).tolist()

    @cached_property
    def _headed(self) -> dict[int, list[int]]:
        headed = defaultdict(list)
        for mention, head in enumerate(self._table["head"].tolist()):
            headed[head].append(mention)
        return headed

    @cached_property
    def _by_wording(self) -> dict[Words, list[tuple[int, Words]]]:
        """Each definite mention by its words in lower case, also by those up to a comma or "'s"."""
        table, found = self._table, defaultdict(list)
        definite = ~np.isin(table["definiteness"], (INDEFINITE, QUANTIFIED))
        definite = np.flatnonzero(definite & (table["coordinated"] == 0))
        for mention in definite[table["head"][definite].argsort(kind="stable")].tolist():
            start, end, head = table[["start", "end", "head"]][mention].tolist()
            end = min(end, head + _LONGEST_TERM)
            said = self._without_determiner(max(start, end - _REACH), end)
            for size, following in enumerate((*said[1:], ","), 1):
                is_end = following in _OWNER_MARKS or following in _MARKS
                if is_end and self._page[head] in said[:size]:
                    found[tuple(map(str.lower, said[:size]))].append((mention, said[:size]))
        return found


def _is_written(term: Words, said: Words) -> bool:
    """A term may gain capitals, but "the landlord" is not "the Landlord"."""
    return len(term) == len(said) and all(
        word in (other, other.lower(), other.title(), other.lower().title())
        if not other.islower()
        else word == other
        for word, other in zip(term, said, strict=True)
    )
