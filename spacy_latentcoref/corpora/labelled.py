"""JSONL records that label anaphors, and give their antecedents only up to the head.

They have `entities`, each with `names`, `pronouns`, `dropped` and `telling`, in place of
`clusters`. All are ranges of characters. What clusters cannot say stays in the document's `meta`.
"""

from collections.abc import Iterator
from typing import Any

from spacy_latentcoref.corpora.hosted import Attached, Dropped
from spacy_latentcoref.corpora.offsets import TokenFinder
from spacy_latentcoref.corpora.patterns import word_pattern
from spacy_latentcoref.corpora.records import Record, fits

_PRONOUN = "pronoun"
_LABELS = ("empty", "event", "unsure", "split")
_RANGE_KEYS = (*_LABELS, "pronouns", "telling", "clauses")


def has_entities(values: dict[str, Any]) -> bool:
    entities: Any = values.get("entities")
    is_labelled = fits(entities, [dict]) and all("names" in own for own in entities)
    return is_labelled and (bool(entities) or "empty" in values)


def entities_to_clusters(record: Record) -> list[list[list]]:
    """Also leaves `pronouns`, `telling` if any entity may have it, and the other labels."""
    clusters: list[list[list]] = []
    flat: dict[str, list] = {"pronouns": [], "telling": []}
    entities = record.values.pop("entities")
    for entity in entities:
        own = Record(dict(entity), record.source, record.line)
        names, pronouns, dropped, telling = (
            own.take(key, [(int, int)], "[[0, 3], [9, 12]]") or []
            for key in ("names", "pronouns", "dropped", "telling")
        )
        clusters.append(
            names
            + [[a, b, _PRONOUN] for a, b in pronouns]
            + [[a, b, Dropped.type] for a, b in dropped]
        )
        flat["pronouns"] += pronouns
        flat["telling"] += telling
    if not ("clauses" in record.values or any("telling" in own for own in entities)):
        del flat["telling"]
    record.values = {key: [] for key in _LABELS} | record.values | flat
    return clusters


def hosted_type(
    finder: TokenFinder, start: int, end: int, lang: str, kind: str | None
) -> str | None:
    """Whether these characters, which their record calls `kind`, mark a hosted mention."""
    words, is_inside = finder.text[start:end], finder.cuts_word(start)
    if kind == _PRONOUN:
        is_host = is_inside or finder.cuts_word(end) or word_pattern(lang, "host").fullmatch(words)
        return Attached.type if is_host else None
    if start == end:
        return None if is_inside else Dropped.type
    is_clitic = is_inside and word_pattern(lang, "attached").fullmatch(words)
    return kind or (Attached.type if is_clitic else None)


def label_ranges(meta: dict[str, Any]) -> Iterator[list[int]]:
    """The ranges of a record's labels, to be changed in place."""

    def inside(value: Any) -> Iterator[list[int]]:
        if fits(value, (int, int)):
            yield value
        elif isinstance(value, list | dict):
            for item in value.values() if isinstance(value, dict) else value:
                yield from inside(item)

    if all(key in meta for key in _LABELS):
        yield from inside([meta.get(key) for key in _RANGE_KEYS])
