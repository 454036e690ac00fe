"""WinoBias (Zhao et al., 2018): sentences that follow or go against a gender stereotype.

Type 1 can be resolved only by knowledge of the world, and type 2 by syntax.
"""

import re
from collections.abc import Sequence
from typing import Any

from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.patterns import word_pattern
from spacy_latentcoref.evaluation.documents import scored_pair
from spacy_latentcoref.evaluation.metrics import Scores
from spacy_latentcoref.evaluation.settings import Settings

# The corpus's CoNLL files tell the four sets apart by the names of their documents.
_NAME = re.compile(r"nw/\w+_type([12])/(not_)?stereotype/")
_PRONOUN = word_pattern("en", "gendered")


def is_winobias(documents: Sequence[Document]) -> bool:
    return all(_NAME.match(document.name) for document in documents)


def score_winobias(
    keys: Sequence[Document], responses: Sequence[Document], scores: Scores, settings: Settings
) -> dict[str, Any]:
    """For each type, the CoNLL F1 and accuracy "pro" and "anti", and how the two compare."""
    sets: dict[tuple[str, str], list[int]] = {}
    for index, key in enumerate(keys):
        if match := _NAME.match(key.name):
            sets.setdefault((f"type{match[1]}", "anti" if match[2] else "pro"), []).append(index)
    result: dict[str, Any] = {}
    for (kind, side), members in sorted(sets.items()):
        right = sum(_is_right(keys[i], responses[i], settings) for i in members)
        result.setdefault(kind, {})[side] = {
            "sentences": len(members),
            "conll": scores.subset(members).as_dict()["conll"],
            "accuracy": right / len(members),
        }
    for sides in result.values():
        if len(sides) == 2:
            pairs = {m: (sides["pro"][m], sides["anti"][m]) for m in ("conll", "accuracy")}
            sides["average"] = {m: (pro + anti) / 2 for m, (pro, anti) in pairs.items()}
            sides["difference"] = {m: pro - anti for m, (pro, anti) in pairs.items()}
    return result


def _is_right(key: Document, response: Document, settings: Settings) -> bool:
    """The marked mentions are in one entity, whose other mentions are unmarked pronouns."""
    pair = scored_pair(key, response, settings)
    marked = {mention for cluster in pair.key for mention in cluster}
    entities = [
        {
            pair.matches[m]
            for m in cluster
            if pair.matches[m] in marked or not _PRONOUN.fullmatch(" ".join(key.words[slice(*m)]))
        }
        for cluster in pair.response
    ]
    return all(set(cluster) in entities for cluster in pair.key)
