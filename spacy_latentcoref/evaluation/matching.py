"""Head match, as the CorefUD scorer defines it."""

from collections.abc import Hashable, Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment

from spacy_latentcoref.corpora.document import Range


def match_by_head(
    key_heads: Mapping[Range, Hashable], response_heads: Mapping[Range, Hashable]
) -> dict[Range, Hashable]:
    """For each response mention, the key mention that it stands for, or a value equal to none.

    Mentions match one to one, and only where their heads are the same token. Equal spans go first.
    The others are paired so as to cover the largest shares of the key mentions.
    """
    matched: dict[Range, Hashable] = {
        mention: mention if key_heads.get(mention) == head else ("unmatched", mention)
        for mention, head in response_heads.items()
    }
    open_keys = _open_by_head(key_heads, response_heads)
    for head, responses in _open_by_head(response_heads, key_heads).items():
        if keys := open_keys.get(head):
            shares = np.array([[_share(key, response) for response in responses] for key in keys])
            for row, column in zip(*linear_sum_assignment(shares, maximize=True), strict=True):
                matched[responses[column]] = keys[row]
    return matched


def _open_by_head(
    heads: Mapping[Range, Hashable], other: Mapping[Range, Hashable]
) -> dict[Hashable, list[Range]]:
    groups: dict[Hashable, list[Range]] = {}
    for mention, head in sorted(heads.items()):
        if other.get(mention) != head:
            groups.setdefault(head, []).append(mention)
    return groups


def _share(key: Range, response: Range) -> float:
    return (min(key[1], response[1]) - max(key[0], response[0])) / (key[1] - key[0])
