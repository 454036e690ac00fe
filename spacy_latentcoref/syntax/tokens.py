"""A Doc, read once into arrays."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from spacy import attrs
from spacy.strings import StringStore
from spacy.tokens import Doc

from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.languages.roles import role_of
from spacy_latentcoref.util import jit
from spacy_latentcoref.util.symbols import Remembered, symbols, unsigned

_COLUMNS = {
    "orth": attrs.ORTH,
    "lower": attrs.LOWER,
    "lemma": attrs.LEMMA,
    "shape": attrs.SHAPE,
    "tag": attrs.TAG,
    "pos": attrs.POS,
    "morph": attrs.MORPH,
    "dep": attrs.DEP,
    "head": attrs.HEAD,
    "sentence": attrs.SENT_START,
    "entity_type": attrs.ENT_TYPE,
    "entity_iob": attrs.ENT_IOB,
    "is_space": attrs.IS_SPACE,
    "is_punct": attrs.IS_PUNCT,
    "is_lower": attrs.IS_LOWER,
    "is_upper": attrs.IS_UPPER,
    "length": attrs.LENGTH,
    "space_after": attrs.SPACY,
}
_ATTRIBUTES: list[int | str] = list(map(int, _COLUMNS.values()))
_roles_of = Remembered(role_of)
ENTITY_INSIDE, ENTITY_BEGIN = 1, 3
Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Tokens:
    """One read-only int64 array per attribute; strings are `symbols`, 0 where unset."""

    strings: StringStore
    orth: np.ndarray
    lower: np.ndarray  # without the characters that the language's profile ignores
    lemma: np.ndarray
    shape: np.ndarray
    tag: np.ndarray
    pos: np.ndarray  # `spacy.symbols.NOUN` and its kin
    morph: np.ndarray
    dep: np.ndarray
    role: np.ndarray  # see `roles`
    head: np.ndarray  # an index; a root's is its own
    sentence: np.ndarray  # counted from 0
    entity_type: np.ndarray
    entity_iob: np.ndarray
    is_space: np.ndarray
    is_punct: np.ndarray
    is_lower: np.ndarray
    is_upper: np.ndarray
    length: np.ndarray
    space_after: np.ndarray

    def __len__(self) -> int:
        return len(self.orth)

    def text(self, key: int) -> str:
        return self.strings[unsigned(key)]

    def joined(self) -> str:
        """The Doc's text, several times faster than spaCy gives it."""
        keys, rows = np.unique(self.orth, return_inverse=True)
        words = [self.text(key) for key in keys.tolist()]
        forms = np.array([words, [f"{word} " for word in words]], object)
        return "".join(forms[self.space_after, rows])

    def with_columns(self, **columns: Any) -> "Tokens":
        """A copy that has these columns, which become read-only, and shares the others."""
        for column in columns.values():
            column.setflags(write=False)
        return replace(self, **columns)

    def once(self, compute: Callable[..., Kept], *args: Hashable) -> Kept:
        """Keep `compute(self, *args)`."""
        key = (compute, *args)
        if key not in self._kept:
            self._kept[key] = compute(self, *args)
        return self._kept[key]

    def forget_records(self) -> None:
        """Free the kept arrays of records, which are large. They are made again on demand."""
        for key, kept in list(self._kept.items()):
            if isinstance(kept, np.ndarray) and kept.dtype.names:
                del self._kept[key]

    @cached_property
    def _kept(self) -> dict[Any, Any]:
        return {}

    @classmethod
    def from_doc(cls, doc: Doc) -> "Tokens":
        jit.expect(len(doc))
        table = np.ascontiguousarray(doc.to_array(_ATTRIBUTES).view(np.int64).T)
        columns = dict(zip(_COLUMNS, table, strict=True))
        columns["head"] += np.arange(len(doc))
        starts = columns["sentence"] == 1
        starts[:1] = False
        columns["sentence"] = starts.cumsum(dtype=np.int64)
        strings = doc.vocab.strings
        if ignored := get_profile(doc.lang_).ignored:
            columns["lower"] = _translated(columns["lower"], strings, ignored)
        columns["role"] = np.array(_roles_of(columns["dep"], strings), dtype=np.int64)
        for column in columns.values():
            column.setflags(write=False)
        return cls(strings, **columns)


def _translated(
    words: np.ndarray, strings: StringStore, table: dict[int, int | None]
) -> np.ndarray:
    keys, rows = np.unique(words, return_inverse=True)
    texts = [strings[unsigned(key)] for key in keys.tolist()]
    plain = [text.translate(table) or text for text in texts]
    for text in plain:
        strings.add(text)
    return symbols(plain)[rows]
