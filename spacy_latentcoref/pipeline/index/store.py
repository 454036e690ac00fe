"""The index in SQLite. Every lookup is by a key, and gives a bounded number of rows."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, NamedTuple

from spacy_latentcoref.errors import InputError
from spacy_latentcoref.pipeline.index.keys import FULL
from spacy_latentcoref.pipeline.index.records import Sighting

MEMORY = ":memory:"
FORMAT = 1
_APPLICATION = int.from_bytes(b"LCEI", "big")
_WAIT_SECONDS = 600
_SCHEMA = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, name TEXT UNIQUE NOT NULL, digest TEXT)",
    # An id that was merged has no profile, and `joins` the entity that it is now part of.
    "CREATE TABLE entities (id INTEGER PRIMARY KEY AUTOINCREMENT, joins INTEGER, profile TEXT)",
    "CREATE INDEX entities_by_join ON entities (joins) WHERE joins IS NOT NULL",
    # `home` is the id that it had before any merge, which it gets back if that is undone.
    "CREATE TABLE sightings "
    "(id INTEGER PRIMARY KEY, document INTEGER, entity INTEGER, home INTEGER, data TEXT)",
    "CREATE INDEX sightings_by_document ON sightings (document)",
    "CREATE INDEX sightings_by_entity ON sightings (entity)",
    # The entities that have a key together with a clue. The empty clue goes with every full key.
    "CREATE TABLE postings (key TEXT, clue TEXT, entity INTEGER, count INTEGER, "
    "PRIMARY KEY (key, clue, entity)) WITHOUT ROWID",
)

# For each kind of fact, how many of an entity's sightings have each value.
Profile = dict[str, dict[str, int]]
NAMES = ("person", "other")
# The clue under which a list of the user's aliases has its entity.
LISTED = "="


class Row(NamedTuple):
    id: int
    document: int
    entity: int
    home: int
    sighting: Sighting


class Store:
    def __init__(self, path: str) -> None:
        self.path = path
        with self.explained():
            self._database = sqlite3.connect(
                path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        self.execute, self.close = self._database.execute, self._database.close
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        with self.transaction(write=False):
            is_new = self._is_new()
            self.execute("PRAGMA secure_delete = ON")
        if is_new:
            with self.transaction():
                for statement in _SCHEMA if self._is_new() else ():  # or another process has won
                    self.execute(statement)
                self.execute(f"PRAGMA application_id = {_APPLICATION}")
                self.execute(f"PRAGMA user_version = {FORMAT}")

    def _is_new(self) -> bool:
        application, version = (
            self.value("PRAGMA application_id"),
            self.value("PRAGMA user_version"),
        )
        is_empty = not (application or version or self.value("SELECT count(*) FROM sqlite_master"))
        # SQLite takes a file of one byte for an empty one, and would overwrite it.
        if is_empty and (self.path == MEMORY or os.path.getsize(self.path) != 1):
            return True
        if application != _APPLICATION:
            raise InputError("This file is not an entity index. Name another file.", self.path)
        if version > FORMAT:
            raise InputError(
                f"This entity index has format {version}, and this release reads up to format "
                f"{FORMAT}. Upgrade spacy-latentcoref.",
                self.path,
            )
        return False

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        with self.explained(), self._database:
            self.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError as error:
            raise InputError("This entity index is closed. Open it again.", self.path) from error
        except sqlite3.OperationalError as error:
            raise InputError(
                f"Cannot use the entity index: {error}. Check that its folder exists and is "
                "writable, that the disk has room, and that no other program has locked it.",
                self.path,
            ) from error
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            raise InputError(
                f"This is not an entity index, or it is damaged ({error}). Name another file.",
                self.path,
            ) from error

    def value(self, query: str, *arguments: object) -> Any:
        row = self.execute(query, arguments).fetchone()
        return row and row[0]

    def setting(self, name: str) -> str | None:
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    def set(self, name: str, value: str) -> None:
        self.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def bearers(self, key: str, clue: str, most: int) -> list[int]:
        query = "SELECT entity FROM postings WHERE key = ? AND clue = ? LIMIT ?"
        return [entity for (entity,) in self.execute(query, (key, clue, most))]

    def profile(self, entity: int) -> Profile:
        return json.loads(self.value("SELECT profile FROM entities WHERE id = ?", entity) or "{}")

    def set_profile(self, entity: int, profile: Profile) -> None:
        query = "UPDATE entities SET joins = NULL, profile = ? WHERE id = ?"
        self.execute(query, (json.dumps(profile), entity))

    def rows(self, column: str, value: int) -> list[Row]:
        """The sightings of a "document" or an "entity", in the order that they were added."""
        rows = self.execute(f"SELECT * FROM sightings WHERE {column} = ? ORDER BY id", (value,))
        return [Row(*row[:-1], Sighting(*json.loads(row[-1]))) for row in rows]  # type: ignore[call-arg]

    def new_entity(self) -> int:
        return self.execute("INSERT INTO entities DEFAULT VALUES").lastrowid or 0

    def insert(self, document: int, entity: int, sighting: Sighting, home: int = 0) -> None:
        row = document, entity, home or entity, _packed(sighting)
        self.execute("INSERT INTO sightings VALUES (NULL, ?, ?, ?, ?)", row)
        self._count(entity, [sighting], 1)

    def delete(self, row: Row) -> None:
        self.execute("DELETE FROM sightings WHERE id = ?", (row.id,))
        self._count(row.entity, [row.sighting], -1)

    def update(self, row: Row, sighting: Sighting) -> None:
        self.execute("UPDATE sightings SET data = ? WHERE id = ?", (_packed(sighting), row.id))
        self._count(row.entity, [row.sighting], -1)
        self._count(row.entity, [sighting], 1)

    def move(self, rows: list[Row], entity: int) -> None:
        moved = [row for row in rows if row.entity != entity]
        for source, own in groupby(moved, lambda row: row.entity):
            self._count(source, [row.sighting for row in own], -1, remember=False)
        if moved:
            self._count(entity, [row.sighting for row in moved], 1)
            query = "UPDATE sightings SET entity = ? WHERE id = ?"
            self._database.executemany(query, [(entity, row.id) for row in moved])

    def set_home(self, rows: list[Row], home: int) -> None:
        query = "UPDATE sightings SET home = ? WHERE id = ?"
        self._database.executemany(query, [(home, row.id) for row in rows])

    def merge(self, entities: list[int]) -> int:
        """The oldest id stands for them all."""
        oldest, *others = sorted(set(entities))
        for entity in others:
            self.move(self.rows("entity", entity), oldest)
            self.redirect(self.ids_of(entity), oldest)
        return oldest

    def redirect(self, ids: list[int], entity: int) -> None:
        query = "UPDATE entities SET joins = ?, profile = NULL WHERE id = ?"
        self._database.executemany(query, [(entity, own) for own in ids])

    def current(self, entity: int) -> int:
        return self.value("SELECT coalesce(joins, id) FROM entities WHERE id = ?", entity)

    def ids_of(self, entity: int) -> list[int]:
        query = "SELECT id FROM entities WHERE id = ?1 OR joins = ?1"
        return [own for (own,) in self.execute(query, (entity,))]

    def retire(self, entity: int) -> None:
        """AUTOINCREMENT sees to it that the ids never come again."""
        self.execute("DELETE FROM entities WHERE id = ?1 OR joins = ?1", (entity,))

    def _count(
        self, entity: int, sightings: Iterable[Sighting], step: int, remember: bool = True
    ) -> None:
        """`remember`: keep a name that no sighting has now, so that no namesake gets the id."""
        profile, postings = self.profile(entity), []
        for sighting in sightings:
            for kind, value in sighting.facts():
                counts = profile.setdefault(kind, {})
                counts[value] = counts.get(value, 0) + step
                if not counts[value] and not (remember and kind in NAMES):
                    del counts[value]
            for key, strength in sighting.keys.items():
                postings += [(key, clue, entity) for clue in sighting.clues]
                postings += [(key, "", entity)] * (strength == FULL)
            postings += [(sighting.listed, LISTED, entity)] * bool(sighting.listed)
        self.set_profile(entity, profile)
        self._database.executemany(
            f"INSERT INTO postings VALUES (?, ?, ?, {step}) "
            "ON CONFLICT (key, clue, entity) DO UPDATE SET count = count + excluded.count",
            postings,
        )
        if step < 0:
            query = "DELETE FROM postings WHERE key = ? AND clue = ? AND entity = ? AND count < 1"
            self._database.executemany(query, postings)


def _packed(sighting: Sighting) -> str:
    return json.dumps(sighting, separators=(",", ":"))
