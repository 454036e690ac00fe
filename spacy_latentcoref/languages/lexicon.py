"""What is known of single words: gender, number, meaning and similarity, as one table of arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from spacy_latentcoref.errors import WeightsError, check_format
from spacy_latentcoref.util.storage import Bundle, unpacking

FORMAT = 1
DIMENSIONS = 48
# The length of every vector but row 0, up to rounding. Widen the int8 rows before multiplying.
VECTOR_LENGTH = 127

# The columns of `gender` and `gender_strength`: "mia", "mia ..." and "... smith".
ALONE, FIRST_WORD, LAST_WORD = range(3)
# The values of `gender`. `natural_gender` shares the first three.
UNKNOWN, MASCULINE, FEMININE, NEUTER, PLURAL = range(5)
EITHER = 3
# The values of `semantic_class`.
PERSON, OBJECT, NUMERIC, GROUP, LOCATION, TIME, ANIMAL, EVENT, ABSTRACT = range(1, 10)

_TYPES = {
    "gender": np.uint8,
    "gender_strength": np.uint8,
    "personhood": np.uint8,
    "natural_gender": np.uint8,
    "semantic_class": np.uint8,
    "supersense": np.uint8,
    "synset": np.int32,
    "hypernym": np.int32,
    "vector_row": np.int32,
}
_PER_USE = ("gender", "gender_strength")
# Signed, since numba makes a float of a sum of signed and unsigned integers.
ENTRY = np.dtype(
    [
        (name, np.int8 if dtype is np.uint8 else dtype, (3,) if name in _PER_USE else ())
        for name, dtype in _TYPES.items()
    ],
    align=True,
)
# These follow from the synset, so they are stored once for each synset.
_PER_SYNSET = ("semantic_class", "supersense", "hypernym")


def short_keys(lower_symbols: np.ndarray) -> np.ndarray:
    """The low 32 bits: about one unknown word in 10,000 then passes for a known one."""
    return lower_symbols.astype(np.uint32)


@dataclass(eq=False)
class Lexicon:
    """Index any column with `rows`. Row 0 is the unknown word, and 0 always means unknown."""

    keys: np.ndarray  # sorted `short_keys`; row 0 has none, so row i + 1 has key i
    gender: np.ndarray  # (rows, 3)
    gender_strength: np.ndarray  # (rows, 3), up to 3
    personhood: np.ndarray  # 1 to 5: how often the word is a "he" or a "she"
    natural_gender: np.ndarray
    semantic_class: np.ndarray
    supersense: np.ndarray  # WordNet's number of the lexicographer file, 3 to 28
    synset: np.ndarray  # of the first noun sense; equal for synonyms, and for a noun and its plural
    hypernym: np.ndarray  # the synset above that one
    vector_row: np.ndarray
    vectors: np.ndarray  # (vector rows, DIMENSIONS) int8

    def __len__(self) -> int:
        return len(self.keys) + 1

    def rows(self, lower_symbols: np.ndarray) -> np.ndarray:
        """The row of each symbol of a lower-cased word."""
        if not len(self.keys):
            return np.zeros(lower_symbols.shape, dtype=np.int64)
        wanted = short_keys(lower_symbols)
        found = self.keys.searchsorted(wanted)
        return (found + 1) * (self.keys.take(found, mode="clip") == wanted)

    @cached_property
    def entries(self) -> np.ndarray:
        """The columns as one array of ENTRY, for compiled loops."""
        entries = np.empty(len(self), ENTRY)
        for name in _TYPES:
            entries[name] = getattr(self, name)
        return entries

    @classmethod
    def empty(cls) -> "Lexicon":
        """The lexicon of a language that has none: every word is unknown."""
        return cls.from_columns(np.zeros(0, dtype=np.int64), {}, np.zeros((0, DIMENSIONS)))

    @classmethod
    def from_columns(
        cls, lower_symbols: np.ndarray, columns: Mapping[str, np.ndarray], vectors: np.ndarray
    ) -> "Lexicon":
        """Build from one entry per word, without any row 0; `vector_row` counts from 1.

        A missing column is all unknown. Of two words with one short key, the first is kept.
        """
        keys, kept = np.unique(short_keys(lower_symbols), return_index=True)
        table = {
            name: np.zeros((len(keys) + 1, 3) if name in _PER_USE else len(keys) + 1, dtype=dtype)
            for name, dtype in _TYPES.items()
        }
        for name, column in columns.items():
            table[name][1:] = column[kept]
        return cls(keys, vectors=np.insert(vectors.astype(np.int8), 0, 0, axis=0), **table)

    def to_bundle(self) -> Bundle:
        arrays = {
            "key_gaps": _split_bytes(np.diff(self.keys, prepend=np.uint32(0))),
            "genders": np.ascontiguousarray((self.gender << 2 | self.gender_strength).T),
            "persons": self.personhood << 2 | self.natural_gender,
            "vectors": self.vectors,
        }
        for name in ("synset", "vector_row"):
            column = getattr(self, name)
            arrays[f"has_{name}"] = np.packbits(column != 0)
            arrays[name] = _split_bytes(column[column != 0])
        for name in _PER_SYNSET:
            arrays[name] = np.zeros(self.synset.max() + 1, dtype=_TYPES[name])
            arrays[name][self.synset] = getattr(self, name)
        return Bundle({"format": FORMAT}, arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle, source: str = "the lexicon") -> "Lexicon":
        with unpacking(source):
            check_format(
                f"The list of words in {source}", bundle.meta["format"], FORMAT, WeightsError
            )
            return cls._unpack(bundle.arrays)

    @classmethod
    def _unpack(cls, arrays: Mapping[str, np.ndarray]) -> "Lexicon":
        keys = _join_bytes(arrays["key_gaps"]).cumsum(dtype=np.uint32)
        genders = np.stack(list(arrays["genders"]), axis=1)
        table = {
            "gender": genders >> 2,
            "gender_strength": genders & 3,
            "personhood": arrays["persons"] >> 2,
            "natural_gender": arrays["persons"] & 3,
        }
        for name in ("synset", "vector_row"):
            table[name] = np.zeros(len(keys) + 1, dtype=_TYPES[name])
            present = np.unpackbits(arrays[f"has_{name}"]).view(bool).nonzero()[0]
            table[name][present] = _join_bytes(arrays[name])
        for name in _PER_SYNSET:
            table[name] = arrays[name].take(table["synset"])
        lexicon = cls(keys, vectors=arrays["vectors"], **table)
        # Compiled loops index these without bounds checks.
        if any(len(column) != len(lexicon) for column in table.values()):
            raise ValueError("columns of unequal length")
        if lexicon.vectors.shape[1:] != (DIMENSIONS,):
            raise ValueError("vectors of the wrong width")
        if lexicon.vector_row.max() >= len(lexicon.vectors):
            raise ValueError("missing vectors")
        if lexicon.gender.max() > PLURAL:
            raise ValueError("an unknown gender")
        return lexicon

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and all(
            np.array_equal(getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)
        )


def _split_bytes(values: np.ndarray) -> np.ndarray:
    """One row for each byte of the values, since the high ones compress to almost nothing."""
    return np.ascontiguousarray(values.astype("<u4").view(np.uint8).reshape(-1, 4).T)


def _join_bytes(planes: np.ndarray) -> np.ndarray:
    return np.stack(list(planes), axis=1).view("<u4").ravel()
