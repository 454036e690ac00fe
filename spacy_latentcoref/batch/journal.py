"""What an unfinished run has done so far, kept so that a killed run loses and repeats nothing.

It is an SQLite file: a chunk's results and the position after it are stored in one transaction,
and the file's lock keeps a second run away from the same output.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from spacy_latentcoref.batch.records import Outcome, Rejected, Result
from spacy_latentcoref.errors import LatentCorefError

FORMAT = 1
_TABLES = (
    "CREATE TABLE position (settings TEXT, records INTEGER, digest TEXT)",
    "CREATE TABLE results (source INTEGER, line INTEGER, data BLOB)",
    "CREATE INDEX results_by_source ON results (source)",
    "CREATE TABLE rejected (source INTEGER, data BLOB)",
    "CREATE INDEX rejected_by_source ON rejected (source)",
)


@dataclass(frozen=True)
class Position:
    """How many records are done, and a digest of them, which shows if the input has changed."""

    records: int = 0
    digest: str = ""


class Journal:
    def __init__(self, database: sqlite3.Connection, path: Path, settings: str) -> None:
        self._database, self._settings, self.path = database, settings, path

    def position(self) -> Position:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise self.mismatch("a newer release")
        row = self._database.execute("SELECT * FROM position").fetchone() if version else None
        if row is None:
            self.clear()
            return Position()
        if row[0] != self._settings:
            raise self.mismatch("other options or weights")
        return Position(*row[1:])

    def mismatch(self, what: str) -> LatentCorefError:
        return LatentCorefError(
            f"{self.path} holds an unfinished run with {what}. Repeat that run's command to "
            "finish it, or add --restart to discard it."
        )

    def clear(self) -> None:
        with self._transaction() as database:
            for table in ("position", "results", "rejected"):
                database.execute(f"DROP TABLE IF EXISTS {table}")
            for statement in _TABLES:
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {FORMAT}")

    def add(self, outcomes: list[Outcome], position: Position) -> None:
        with self._transaction() as database:
            for outcome in outcomes:
                if isinstance(outcome, Rejected):
                    report = (outcome.source.index, outcome.to_line())
                    database.execute("INSERT INTO rejected VALUES (?, ?)", report)
                else:
                    row = (outcome.source, outcome.line, outcome.data)
                    database.execute("INSERT INTO results VALUES (?, ?, ?)", row)
            database.execute("DELETE FROM position")
            database.execute(
                "INSERT INTO position VALUES (?, ?, ?)",
                (self._settings, position.records, position.digest),
            )

    def results(self, source: int | None = None) -> Iterator[Result]:
        return (Result(*row) for row in self._select("* FROM results", source))

    def rejected_lines(self) -> Iterator[bytes]:
        return (row[0] for row in self._select("data FROM rejected", None))

    def count_rejected(self, source: int | None = None) -> int:
        return self._select("count(*) FROM rejected", source).fetchone()[0]

    def _select(self, what: str, source: int | None) -> sqlite3.Cursor:
        where, values = ("", ()) if source is None else ("WHERE source = ?", (source,))
        return self._database.execute(f"SELECT {what} {where} ORDER BY rowid", values)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._database:
            self._database.execute("BEGIN EXCLUSIVE")
            yield self._database


@contextmanager
def open_journal(path: Path, settings: str, restart: bool = False) -> Iterator[Journal]:
    """The file is removed when the block succeeds, and kept if it has anything to resume from."""
    path.parent.mkdir(parents=True, exist_ok=True)
    database, keep = None, True
    try:
        database = sqlite3.connect(path, timeout=0, isolation_level=None)
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        database.executescript("BEGIN EXCLUSIVE; COMMIT")
        journal = Journal(database, path, settings)
        if restart:
            journal.clear()
        keep = journal.position().records > 0
        changes = database.total_changes
        try:
            yield journal
        except BaseException:
            keep = keep or database.total_changes > changes
            raise
        keep = False
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise LatentCorefError(
                f"Another run is writing this output and holds {path}. Wait for it, or choose "
                "another --output."
            ) from error
        raise LatentCorefError(
            f"Cannot keep the run's progress in {path}: {error}. Check that its folder is "
            "writable and its disk has room; if the file is damaged, delete it to start again."
        ) from error
    finally:
        if database is not None:
            database.close()
        if not keep:
            path.unlink(missing_ok=True)
