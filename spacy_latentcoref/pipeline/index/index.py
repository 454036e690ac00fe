"""`EntityIndex`."""

import hashlib
import json
import os
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import ENTITY_ID
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.pipeline.index.changing import regroup, replace
from spacy_latentcoref.pipeline.index.keys import FULL, Listed, extend_aliases, listed_in, read_name
from spacy_latentcoref.pipeline.index.records import Description, Sighting
from spacy_latentcoref.pipeline.index.store import MEMORY, Row, Store
from spacy_latentcoref.util.textfile import SURROGATE

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True)
class Entity:
    """An entity of the collection, as it was when it was read."""

    id: int
    name: str
    type: str | None
    aliases: list[str]  # its names, by how many documents have them
    mentions: list[tuple[str, int, int]]  # the document, and a range of its characters

    def __repr__(self) -> str:
        return f"Entity({self.id}, {self.name!r}, {self.type}, {len(self.mentions)} mentions)"


class EntityIndex:
    """The named entities of a collection, joined across its documents.

    path: the SQLite file that holds it, which is made if it is missing. By default it is in memory.
    aliases: a list of names for each entity. Names of one list are joined, and names of two lists
        are not. They are added to those that the index has, and `[]` forgets them all.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        aliases: Sequence[Sequence[str]] | None = None,
    ) -> None:
        given = None if aliases is None else Hints(aliases).aliases
        # An absolute path is never one of the names that SQLite takes for a passing database.
        self.store = Store(MEMORY if path is None else os.path.abspath(path))  # not public
        self._lock = threading.RLock()
        try:
            if given is not None and self._aliases_with(given) != self.aliases_json():
                self._add_aliases(given)
        except BaseException:
            self.close()
            raise

    def add(self, doc: "Doc", name: str) -> None:
        """Add a resolved Doc, in place of any document of this name, and set its `entity_id`s."""
        from spacy.tokens import Doc

        from spacy_latentcoref.entities.record.clusters import find_prefix
        from spacy_latentcoref.pipeline.index.sightings import describe

        if not isinstance(doc, Doc) or not doc.lang_:
            raise LatentCorefError(
                f"Cannot add this {type(doc).__name__}. Give a resolved Doc that has its "
                "language's vocab, as in index.add(nlp(text), name)."
            )
        description = describe(doc, listed_in(self.aliases_json(), doc.lang_))
        with self._lock:
            self.add_description(description, name)
            rows = self.rows_of(name)
        prefix = find_prefix(doc)
        for group in doc.spans.values():
            group.attrs.pop(ENTITY_ID, None)
        for row in rows:
            for number in row.sighting.clusters:
                doc.spans[f"{prefix}_{number}"].attrs[ENTITY_ID] = row.entity

    def remove(self, name: str) -> None:
        """Remove a document, and undo the joins that rested on it alone."""
        with self._transaction() as store:
            document = self._document(name)
            if document is None:
                raise LatentCorefError(
                    f"The index has no document {name!r}. `index.documents` lists their names."
                )
            store.execute("DELETE FROM documents WHERE id = ?", (document,))
            replace(store, str(store.setting("language")), document, [])

    @property
    def documents(self) -> list[str]:
        """Their names, in the order that they were first added."""
        with self._transaction(write=False) as store:
            return [name for (name,) in store.execute("SELECT name FROM documents ORDER BY id")]

    @property
    def entities(self) -> list[Entity]:
        """All of them, by their ids."""
        return self._entities("")

    def __getitem__(self, id: int) -> Entity:
        """The entity that has this id, or had it before it was merged."""
        where = "WHERE entity = (SELECT coalesce(joins, id) FROM entities WHERE id = ?)"
        if found := self._entities(where, int(id)):
            return found[0]
        raise KeyError(id)

    def __iter__(self) -> Iterator[Entity]:
        return iter(self.entities)

    def close(self) -> None:
        with self._lock:
            self.store.close()

    def __enter__(self) -> "EntityIndex":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def add_description(self, description: Description, name: str) -> None:
        """Not public."""
        lang, digest = description.lang, hashlib.sha256(description.to_bytes()).hexdigest()
        with self._transaction() as store:
            document = self._document(name)
            self.check_language(lang, name)
            if digest == store.value("SELECT digest FROM documents WHERE id = ?", document):
                return
            query = "REPLACE INTO documents VALUES (?, ?, ?)"
            document = store.execute(query, (document, name, digest)).lastrowid or 0
            if not store.setting("language"):
                store.set("language", lang)
            listed = listed_in(self.aliases_json(), lang)
            sightings = [_with_list(own, listed, lang) for own in description.sightings]
            replace(store, lang, document, sightings)

    def check_language(self, lang: str, name: str) -> None:
        """Not public."""
        if (own := self._setting("language")) not in (None, lang):
            raise LatentCorefError(
                f'The document {name!r} is in the language "{lang}", and the entity index is for '
                f'"{own}". Keep one index for each language.'
            )

    def rows_of(self, name: str) -> list[Row]:
        """Not public."""
        with self._transaction(write=False) as store:
            return store.rows("document", self._document(name) or 0)

    def aliases_json(self) -> str:
        """Not public."""
        return self._setting("aliases") or "[]"

    def _setting(self, name: str) -> str | None:
        with self._lock, self.store.explained():
            return self.store.setting(name)

    def _document(self, name: str) -> int | None:
        if not isinstance(name, str) or not name or SURROGATE.search(name):
            raise LatentCorefError(f"The document's name is {name!r}. Give a string of text.")
        return self.store.value("SELECT id FROM documents WHERE name = ?", name)

    def _aliases_with(self, given: Sequence[Sequence[str]]) -> str:
        stored, lang = json.loads(self.aliases_json()), self._setting("language") or "xx"
        return json.dumps(extend_aliases(stored, given, lang) if given else [])

    def _add_aliases(self, given: Sequence[Sequence[str]]) -> None:
        with self._transaction() as store:
            aliases, lang = self._aliases_with(given), store.setting("language") or "xx"
            listed, concerned = listed_in(aliases, lang), set()
            store.set("aliases", aliases)
            for (document,) in store.execute("SELECT id FROM documents").fetchall():
                for row in store.rows("document", document):
                    sighting = _with_list(row.sighting, listed, lang)
                    if sighting.listed or row.sighting.listed:
                        concerned.add(row.entity)
                        store.update(row, sighting)
            regroup(store, lang, sorted(concerned))

    def _entities(self, where: str, *arguments: int) -> list[Entity]:
        with self._transaction(write=False) as store:
            lang = str(store.setting("language"))
            rows = store.execute(
                "SELECT entity, name, data FROM sightings "
                f"JOIN documents ON documents.id = document {where} ORDER BY entity, document",
                arguments,
            )
            return [
                _entity(id, [(name, Sighting(*json.loads(data))) for _, name, data in own], lang)
                for id, own in groupby(rows, itemgetter(0))
            ]

    @contextmanager
    def _transaction(self, write: bool = True) -> Iterator[Store]:
        with self._lock, self.store.transaction(write):
            yield self.store


def _with_list(sighting: Sighting, listed: Listed, lang: str) -> Sighting:
    """A shortened name does not count: a list with "Apple" says nothing of Apple Corps."""
    first, *others = sighting.names
    names = [first, *(own for own in others if sighting.keys.get(read_name(own, lang).key) == FULL)]
    lists = (listed.of(name, sighting.type == "person") for name in names)
    return sighting._replace(listed=next(filter(None, lists), ""))


def _entity(id: int, seen: list[tuple[str, Sighting]], lang: str) -> Entity:
    sightings = [sighting for _, sighting in seen]
    types = Counter(own.type for own in sightings if own.type)
    kind = types.most_common(1)[0][0] if types else None
    full = [own for own in sightings if FULL in own.keys.values()]
    names = Counter(own.names[0] for own in full or sightings)

    def rank(text: str) -> tuple[bool, bool, int, int]:
        own = read_name(text, lang, kind == "person")
        return not (own.is_partial or own.is_acronym), not own.name.titles, names[text], len(text)

    name = next((own.listed for own in sightings if own.listed), None) or max(names, key=rank)
    aliases = Counter(text for own in sightings for text in own.names).most_common()
    mentions = [(document, start, end) for document, own in seen for start, end in own.mentions]
    return Entity(id, name, kind, [text for text, _ in aliases], mentions)
