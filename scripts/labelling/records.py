"""The record of a text whose third-person pronouns are all labelled."""

import re
from collections.abc import Iterable
from typing import Any

Range = tuple[int, int]
PRONOUN = re.compile(r"\b(?:he|him|his|she|hers?|its?|they|them|theirs?)\b", re.IGNORECASE)


def record_of(
    clusters: Iterable[Iterable[Range]],
    split: Iterable[tuple[list[Range], list[Range]]],
    empty: Iterable[Range],
    event: Iterable[Range],
    unsure: Iterable[Range],
) -> dict[str, Any]:
    """`split` has each group's pronouns and members."""
    return {
        "clusters": sorted(map(_listed, clusters)),
        "empty": _listed(empty),
        "event": _listed(event),
        "split": [{"pronouns": _listed(own), "members": _listed(parts)} for own, parts in split],
        "unsure": _listed(unsure),
    }


def _listed(ranges: Iterable[Range]) -> list[list[int]]:
    return sorted(map(list, set(ranges)))
