"""A Doc's encoding at its anchors alone, for mentions that are found before any is linked."""

import weakref
from bisect import bisect_left, bisect_right
from tempfile import SpooledTemporaryFile

import numpy as np

from spacy_latentcoref.model.encoder.encoding import REACH, Encoding

# A book's would take a gigabyte. Past this many bytes it goes to a file that has no name.
_IN_MEMORY = 1 << 24


class Kept:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._anchors: list[int] = []

    def add(self, encoding: Encoding, first: int) -> None:
        """The encoding's anchors from the `first` on, which follow all that were added."""
        anchors, shapes = (
            encoding.anchors[first:],
            (encoding.states.shape, encoding.attention.shape),
        )
        self._record = np.dtype(
            [("states", "f2", shapes[0][1:]), ("attention", "u1", shapes[1][1:])]
        )
        records = np.empty(len(anchors), self._record)
        records["states"] = encoding.states[encoding.rows(anchors)]
        records["attention"] = encoding.attention[first:]
        self._file.write(records.tobytes())
        self._anchors += anchors.tolist()

    def around(self, heads: np.ndarray) -> Encoding:
        """One that has these anchors, and those that their attention reaches."""
        low = max(bisect_left(self._anchors, heads.min()) - REACH, 0)
        anchors = np.array(self._anchors[low : bisect_right(self._anchors, heads.max())])
        self._file.seek(low * self._record.itemsize)
        records = np.frombuffer(self._file.read(len(anchors) * self._record.itemsize), self._record)
        return _OfAnchors(records["states"], anchors, records["attention"].copy())


class _OfAnchors(Encoding):
    def rows(self, tokens: np.ndarray) -> np.ndarray:
        return self.anchors.searchsorted(tokens)
