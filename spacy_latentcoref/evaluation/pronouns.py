"""Corpora that label every third-person pronoun, also those that belong to no cluster."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy_latentcoref.corpora.document import Range
from spacy_latentcoref.corpora.patterns import word_pattern
from spacy_latentcoref.corpora.records import fits
from spacy_latentcoref.errors import LatentCorefError

PRONOUN = word_pattern("en", "third person")
_KEYS = ("empty", "event", "unsure", "split")


@dataclass
class PronounLabels:
    """Pronouns by the token that they start in."""

    empty: set[int] = field(default_factory=set)
    event: set[int] = field(default_factory=set)
    unsure: set[int] = field(default_factory=set)
    # The token ranges of the mentions that a plural stands for together.
    split: dict[int, tuple[Range, ...]] = field(default_factory=dict)
    # The token ranges of those in the clusters, with the hosts of attached ones. None if the labels
    # do not tell them from the names.
    pronouns: set[Range] | None = None
    # The token ranges of the names that would tell a stranger which thing is meant. None unless
    # descriptions are labelled, so that one in no cluster repeats nothing in other words.
    telling: set[Range] | None = None
    # Whether an unlabelled pronoun has no antecedent, and an unlabelled verb no dropped subject.
    all_pronouns: bool = False
    all_dropped: bool = False


def has_pronoun_labels(meta: Any) -> bool:
    return isinstance(meta, Mapping) and all(key in meta for key in _KEYS)


def pronoun_labels(meta: Any, starts: Sequence[int], name: str) -> PronounLabels:
    """From a document's further keys, which count characters. `starts` are its tokens' offsets."""
    if not has_pronoun_labels(meta):
        return PronounLabels()

    def tokens(ranges: Any, key: str) -> list[Range]:
        listed = json.loads(json.dumps(ranges))  # a DocBin gives tuples for lists
        if not fits(listed, [(int, int)]):
            raise LatentCorefError(
                f'"{key}" of the document {name} is {ranges!r}. Give ranges of characters, such '
                "as [[0, 2]]."
            )
        return [(bisect_right(starts, a) - 1, bisect_left(starts, b)) for a, b in ranges]

    empty, event, unsure = ({a for a, _ in tokens(meta[key], key)} for key in _KEYS[:3])
    labels = PronounLabels(empty, event, unsure, all_dropped=meta.get("all_dropped") is True)
    if "pronouns" in meta:
        labels.pronouns = set(tokens(meta["pronouns"], "pronouns"))
    if "telling" in meta:
        labels.telling = set(tokens(meta["telling"], "telling"))
    labels.all_pronouns = (
        str(meta.get("lang") or "en").lower().startswith("en") or labels.all_dropped
    )
    for group in meta["split"]:
        group = group if isinstance(group, Mapping) else {}
        members = tuple(tokens(group.get("members"), "split: members"))
        labels.split |= {a: members for a, _ in tokens(group.get("pronouns"), "split: pronouns")}
    return labels
