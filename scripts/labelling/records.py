"""The labels of a text whose third-person pronouns are all labelled, and their records."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Range = tuple[int, int]
Record = dict[str, Any]
PRONOUN = re.compile(r"\b(?:he|him|his|she|hers?|its?|they|them|theirs?)\b", re.IGNORECASE)
LABELS = Path(__file__).resolve().parents[2] / "assets" / "labels"
# The subfolders of assets/labels and assets/written, and the language of each.
SETS = {"work": "en", "zh": "zh", "ar": "ar", "es": "es", "fr": "fr", "de": "de", "nl": "nl"}
# The subfolder of assets/labels whose Chinese passages have all their coreference labelled.
FULL = "zh-full"


class Faults(ValueError):
    """Everything that is wrong with some labels, so that one round mends them."""

    def __init__(self, faults: Iterable[str]) -> None:
        self.faults = list(faults)
        super().__init__("\n".join(self.faults))


@dataclass
class Entity:
    names: list[Range] = field(default_factory=list)
    pronouns: list[Range] = field(default_factory=list)
    dropped: list[Range] = field(default_factory=list)
    telling: list[Range] = field(default_factory=list)

    @property
    def is_kept(self) -> bool:
        """A noun on its own says nothing, but an anaphor on its own refers outside the text."""
        return bool(self.pronouns or self.dropped) or len(set(self.names)) > 1


@dataclass
class Labels:
    entities: list[Entity] = field(default_factory=list)
    empty: list[Range] = field(default_factory=list)
    event: list[Range] = field(default_factory=list)
    unsure: list[Range] = field(default_factory=list)
    split: list[tuple[list[Range], list[Range]]] = field(default_factory=list)
    """Each group's pronouns and members."""
    clauses: list[tuple[Range, list[Range]]] = field(default_factory=list)
    """A verb, and the pronouns that stand for its clause."""

    def as_clusters(self) -> Record:
        clusters = (listed(own.names + own.pronouns) for own in self.entities if own.is_kept)
        return {"clusters": sorted(clusters), **self._others()}

    def as_entities(self, lang: str) -> Record:
        """In the format of the corpus `work` for English, and else of `multilingual`."""
        keys = "names", "pronouns", "telling" if lang == "en" else "dropped"
        kept = (own for own in self.entities if own.is_kept)
        entities = [{key: listed(getattr(own, key)) for key in keys} for own in kept]
        clauses = [{"verb": list(verb), "pronouns": listed(own)} for verb, own in self.clauses]
        more = {"clauses": clauses} if lang == "en" else {"all_dropped": True}
        return {"entities": entities, **self._others(), **more}

    def _others(self) -> Record:
        split = [{"pronouns": listed(own), "members": listed(parts)} for own, parts in self.split]
        return {
            "empty": listed(self.empty),
            "event": listed(self.event),
            "split": split,
            "unsure": listed(self.unsure),
        }


def listed(ranges: Iterable[Range]) -> list[list[int]]:
    return sorted(map(list, set(ranges)))


def in_context(text: str, span: Range, width: int = 25) -> str:
    """A range between angle quotes, on one line, for a fault's message."""
    start, end = span
    shown = f"{text[max(start - width, 0) : start]}‹{text[start:end]}›{text[end : end + width]}"
    return " ".join(shown.split())
