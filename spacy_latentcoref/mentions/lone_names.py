"""The names that are in no cluster. A tagged Doc shows them; on any other the resolver notes them.

It notes their words, which need no moving when tokens change. They go in the attrs of the first
cluster, which every DocBin keeps, or in `user_data` where there is no cluster.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
from spacy.tokens import Doc, Span

from spacy_latentcoref.keys import LONE_NAMES
from spacy_latentcoref.mentions.properties import NAME

Range = tuple[int, int]
UNNAMED = frozenset("DATE TIME ORDINAL CARDINAL QUANTITY PERCENT MONEY NORP DRV".split())


def lone_ranges(table: np.ndarray, ranges: list[Range], linked: Iterable[Range]) -> list[Range]:
    taken = set(linked)
    return [ranges[i] for i in np.flatnonzero(table["type"] == NAME) if ranges[i] not in taken]


def note_lone_names(doc: Doc, ranges: Iterable[Range], prefix: str) -> None:
    names = dict.fromkeys(tuple(token.text for token in doc[a:b]) for a, b in ranges)
    first = doc.spans.get(f"{prefix}_1")
    doc.user_data.pop(LONE_NAMES, None)
    (doc.user_data if first is None else first.attrs)[LONE_NAMES] = list(map(list, names))


def noted_names(doc: Doc) -> list[Span] | None:
    """Each place where a noted name stands. None if the Doc has no such note."""
    holders = [*(group.attrs for group in doc.spans.values()), doc.user_data]
    noted = next((own[LONE_NAMES] for own in holders if LONE_NAMES in own), None)
    if noted is None:
        return None
    words, by_first_word = [token.text for token in doc], defaultdict(list)
    for name in sorted(noted, key=len, reverse=True):
        by_first_word[name[0]].append(list(name))
    return [
        doc[i : i + len(name)]
        for i, word in enumerate(words)
        for name in by_first_word.get(word, ())
        if words[i : i + len(name)] == name
    ]


def tagged_names(doc: Doc) -> Iterator[Span]:
    """The named entities, and the runs of proper nouns outside them."""
    yield from (entity for entity in doc.ents if entity.label_ not in UNNAMED)
    rows = doc.to_array(["POS", "ENT_TYPE"]).reshape(-1, 2)
    is_name = (rows[:, 0] == doc.vocab.strings["PROPN"]) & (rows[:, 1] == 0)
    for _, run in groupby(enumerate(is_name.nonzero()[0].tolist()), lambda own: own[1] - own[0]):
        places = [place for _, place in run]
        yield doc[places[0] : places[-1] + 1]
