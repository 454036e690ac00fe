"""Puts a document's sightings in the index, and takes back what its earlier version said."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing

from spacy_latentcoref.pipeline.index.keys import FULL
from spacy_latentcoref.pipeline.index.matching import is_successor, place
from spacy_latentcoref.pipeline.index.records import Sighting
from spacy_latentcoref.pipeline.index.store import MEMORY, Row, Store

# An entity with more sightings than this rests on the names that each has, but not on its company.
_ESTABLISHED = 50


def replace(store: Store, lang: str, document: int, sightings: list[Sighting]) -> None:
    old = store.rows("document", document)
    for row in old:
        store.delete(row)
    vacant = defaultdict(list)  # the entities that only the earlier version had
    for row in old:
        if not store.profile(row.entity)["types"]:
            for key in row.sighting.keys:
                vacant[key].append(row)
    heirs, unchanged = set[int](), {row.sighting.said: row for row in old}
    for sighting in sightings:
        if unchanged and (same := unchanged.get(sighting.said)):
            heirs.add(same.entity)
            store.insert(document, store.current(same.entity), sighting, same.home)
            continue
        entity = place(store, lang, sighting)
        rows = (row for key in sighting.keys for row in vacant.get(key, ()))
        for row in (row for row in rows if row.entity not in heirs):
            if is_successor(store, lang, sighting, row.entity, row.sighting):
                heirs.add(row.entity)
                entity = store.merge([row.entity, entity or row.entity])
                break
        store.insert(document, entity or store.new_entity(), sighting)
    new = defaultdict(list)
    for row in store.rows("document", document) if old else ():
        new[row.entity].append(row.sighting)
    left = [(store.current(row.entity), row.sighting) for row in old]
    doubtful = {own for own, gone in left if not _stands(store, own, gone, new[own])}
    for entity in sorted(doubtful):
        regroup(store, lang, [entity])


def _stands(store: Store, entity: int, gone: Sighting, new: list[Sighting]) -> bool:
    """Whether the entity needs no second look, now that it has lost this sighting."""
    if any(own.form == gone.form and own.clues.keys() >= gone.clues.keys() for own in new):
        return True
    profile = store.profile(entity)
    return sum(profile["types"].values()) > _ESTABLISHED and gone.form in profile["forms"]


def regroup(store: Store, lang: str, entities: Iterable[int]) -> None:
    """Decide these entities anew from their sightings.

    Each id stays with the sighting that it was given to. A part that has none gets a new one.
    """
    rows, anchors = list[Row](), dict[int, int]()
    for entity in entities:
        own = store.rows("entity", entity)
        if not own:
            store.retire(entity)
            continue
        rows += own
        own.sort(key=lambda row: FULL not in row.sighting.keys.values())
        at_home = {row.home: row.id for row in reversed(own)}
        anchors |= {each: at_home.get(each, own[0].id) for each in store.ids_of(entity)}
    parts = _parts(sorted(rows), lang)
    part_of = {row.id: number for number, part in enumerate(parts) for row in part}
    ids = defaultdict(list)
    for each, anchor in sorted(anchors.items()):
        ids[part_of[anchor]].append(each)
    for number, part in enumerate(parts):
        own_ids = ids[number] = ids[number] or [store.new_entity()]
        store.move(part, own_ids[0])
        store.set_home([row for row in part if row.home not in own_ids], own_ids[0])
    for first, *others in ids.values():
        store.redirect(others, first)


def _parts(rows: list[Row], lang: str) -> list[list[Row]]:
    if len(rows) < 2:
        return [rows] if rows else []
    parts = defaultdict(list)
    with closing(Store(MEMORY)) as trial:
        for i, row in enumerate(rows):
            trial.insert(i, place(trial, lang, row.sighting) or trial.new_entity(), row.sighting)
        for i, entity in trial.execute("SELECT document, entity FROM sightings ORDER BY id"):
            parts[entity].append(rows[i])
    return list(parts.values())
