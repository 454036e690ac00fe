"""What a run has done so far, kept so that a killed run loses and repeats nothing.

It is an SQLite file, so outcomes and the position after them are stored in one transaction. The
work is in parts, each with its own position: a run on one machine is one part, and on a cluster
each file is one.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from spacy_latentcoref.cli.batch.records import Outcome, Rejected, Result
from spacy_latentcoref.errors import LatentCorefError

FORMAT = 2
_TABLES = {
    "position": "part TEXT PRIMARY KEY, settings TEXT, records INTEGER, digest TEXT",
    "results": "part TEXT, source INTEGER, line INTEGER, data BLOB",
    "rejected": "part TEXT, source INTEGER, data BLOB",
}


@dataclass(frozen=True)
class Position:
    """How many records are done, and a digest that shows if they have changed since."""

    records: int = 0
    digest: str = ""


class Journal:
    def __init__(self, database: sqlite3.Connection, path: Path, settings: str) -> None:
        self._database, self._settings, self.path = database, settings, path

    def prepare(self, restart: bool) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version and not restart:
            if version != FORMAT:
                raise self.mismatch("another release")
            return
        with self._transaction() as database:
            for table, columns in _TABLES.items():
                database.execute(f"DROP TABLE IF EXISTS {table}")
                database.execute(f"CREATE TABLE {table} ({columns})")
            for table in ("results", "rejected"):
                database.execute(f"CREATE INDEX {table}_by_source ON {table} (part, source)")
            database.execute(f"PRAGMA user_version = {FORMAT}")

    def position(self, part: str = "") -> Position:
        row = self._select("settings, records, digest FROM position", part).fetchone()
        if row and row[0] != self._settings:
            raise self.mismatch("other options or weights")
        return Position(*row[1:]) if row else Position()

    def mismatch(self, what: str) -> LatentCorefError:
        return LatentCorefError(
            f"{self.path} holds an unfinished run with {what}. Repeat that run's command to "
            "finish it, or add --restart to discard it."
        )

    def add(self, outcomes: Sequence[Outcome], position: Position, part: str = "") -> None:
        with self._transaction() as database:
            for outcome in outcomes:
                if isinstance(outcome, Rejected):
                    report = (part, outcome.source.index, outcome.to_line())
                    database.execute("INSERT INTO rejected VALUES (?, ?, ?)", report)
                else:
                    row = (part, outcome.source, outcome.line, outcome.data)
                    database.execute("INSERT INTO results VALUES (?, ?, ?, ?)", row)
            database.execute(
                "REPLACE INTO position VALUES (?, ?, ?, ?)",
                (part, self._settings, position.records, position.digest),
            )

    def forget(self, parts: Sequence[str]) -> None:
        with self._transaction() as database:
            for table in _TABLES:
                database.executemany(f"DELETE FROM {table} WHERE part = ?", zip(parts))

    def results(self, source: int | None = None) -> Iterator[Result]:
        return (Result(*row) for row in self._select("source, line, data FROM results", "", source))

    def rejected_lines(self, part: str = "") -> Iterator[bytes]:
        return (row[0] for row in self._select("data FROM rejected", part))

    def count_rejected(self, part: str = "", source: int | None = None) -> int:
        return self._select("count(*) FROM rejected", part, source).fetchone()[0]

    def is_empty(self) -> bool:
        return self._database.execute("SELECT 1 FROM position").fetchone() is None

    def _select(self, what: str, part: str, source: int | None = None) -> sqlite3.Cursor:
        also, values = ("", [part]) if source is None else ("AND source = ?", [part, source])
        order = "" if what.endswith("position") else "ORDER BY source, rowid"
        return self._database.execute(f"SELECT {what} WHERE part = ? {also} {order}", values)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._database:
            self._database.execute("BEGIN")
            yield self._database


@contextmanager
def open_journal(
    path: Path, settings: str, restart: bool = False, keep: bool = False
) -> Iterator[Journal]:
    """The file is removed when the block succeeds, unless `keep`, and when it holds nothing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    is_needed = True
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            journal = Journal(database, path, settings)
            journal.prepare(restart)
            try:
                yield journal
            finally:
                is_needed = not journal.is_empty()
            is_needed &= keep
    except sqlite3.Error as error:
        raise LatentCorefError(
            f"Cannot keep the run's progress in {path}: {error}. Check that its folder is "
            "writable and its disk has room; if the file is damaged, delete it to start again."
        ) from error
    finally:
        if not is_needed:
            path.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs away from an output. The system frees the lock of a run that is killed."""
    try:
        held = FileLock(path, blocking=False).acquire()
    except Timeout as error:
        raise LatentCorefError(
            f"Another run is writing this output and holds {path}. Wait for it, or choose "
            "another --output."
        ) from error
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # On Windows it is open, and filelock removes it.
                path.unlink()
