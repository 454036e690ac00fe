"""Writes names into a range of the text, in place of mentions or in brackets after them."""

import re

from spacy_latentcoref.entities.record.clusters import Mention
from spacy_latentcoref.entities.record.edges import CLOSERS
from spacy_latentcoref.entities.record.naming import Namer, Naming
from spacy_latentcoref.languages.grammar import Change
from spacy_latentcoref.output.edits import ResolvedText, apply_changes

_CLITIC = re.compile(r"(?:(?<=\w['’])\w+)?(?:['’]\w+)*")
_CLAUSE = re.compile(r"[\w《》·]*\Z")
_FULL_STOP = re.compile(r"\.(?!\.)")
_LONGEST, _REACH = 12, 60


class Draft:
    """No two of its changes overlap."""

    def __init__(self, namer: Namer, start: int, end: int) -> None:
        self._namer, self._source, self._start, self._end = namer, namer.source, start, end
        self.namings: dict[Mention, Naming] = {}
        self._changes: list[tuple[Change, int]] = []
        self._taken: set[int] = set()

    def resolved(self) -> ResolvedText:
        return apply_changes(self._source.text, self._start, self._end, self._changes)

    def has_replaced(self, mention: Mention) -> bool:
        return not mention.is_hosted and 2 * mention.head.idx + 1 in self._taken

    def replace(self, mention: Mention, naming: Naming) -> bool:
        source, grammar, changes = self._source, self._source.grammar, []
        if mention.type == "pronoun":
            changes = grammar.replace_pronoun(mention.head, naming.name, source)
        elif mention.type == "dropped":
            changes = grammar.add_subject(mention.head, naming.name, source)
        elif mention.is_nominal and (own := self._namer.phrase(mention)):
            changes = grammar.replace_noun(mention.span, own, naming.name, source)
        if changes and _FULL_STOP.match(source.text, changes[0].end):
            # One full stop ends both "Acme Inc." and its sentence.
            changes[0] = changes[0]._replace(text=changes[0].text.removesuffix("."))
        return self._add(changes, mention, naming)

    def bracket(self, mention: Mention, naming: Naming) -> bool:
        span, text, name = mention.span, self._source.text, naming.name.text
        end = span.end_char
        if not mention.is_hosted and _letters(name) in _letters(span[:_LONGEST].text):
            return False
        if mention.is_nominal and (own := self._namer.phrase(mention)):
            last = own.tokens[-1]
            # After "the man who met Tom", a name would seem to be Tom's.
            if any(t.pos_ in ("VERB", "AUX") for t in last.doc[last.i + 1 : span.end]):
                end = last.idx + len(last)
        if self._source.has_spaces:
            clitic = _CLITIC.match(text, end, self._end)
            end = clitic.end() if clitic else end
            if stuck := CLOSERS.search(text, span.start_char, end):
                end = stuck.start()
        elif mention.type == "dropped":
            # Its host may be only the start of the verb, and before that stands an agent.
            start = span.start_char
            end = start - len(_CLAUSE.findall(text, max(start - _REACH, 0), start)[0])
        added = " " * self._source.has_spaces + f"[{name}]"
        return self._add([Change(end, end, added)], mention, naming)

    def _add(self, changes: list[Change], mention: Mention, naming: Naming) -> bool:
        """Take the mention's change and those that follow from it, unless one is in the way."""
        inside = [own for own in changes if self._start <= own.start and own.end <= self._end]
        if not changes or changes[0] not in inside:
            return False
        if not all(self._source.can_change(start, end) for start, end, _ in inside):
            return False
        # In half steps, so that an insertion can touch a replacement but not stand inside it.
        places = {
            place
            for start, end, _ in inside
            for place in (range(2 * start + 1, 2 * end) if end > start else [2 * start])
        }
        inserts = changes[0].start == changes[0].end
        if places & self._taken and not (inserts and 2 * changes[0].start + 1 not in self._taken):
            return False
        self._taken |= places
        self._changes += [(change, mention.cluster.id) for change in inside]
        self.namings[mention] = naming
        return True


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
