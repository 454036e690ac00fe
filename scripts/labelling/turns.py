"""A labelled transcript as `Conversation` shows it to the model: with speakers, but no labels."""

import re
import zlib
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from scripts.labelling.records import Record

_TURN = re.compile(r"^(?P<speaker>\w[\w .]{0,24}): +(?P<said>\S.*?)\s*$", re.M)
_LEAST_TURNS = 4
# Users bring transcripts as text too, so one in so many keeps its labels.
_KEPT_EVERY = 3


def mostly_as_turns(record: Record) -> Record:
    return as_turns(record) if zlib.crc32(record["text"].encode()) % _KEPT_EVERY else record


def as_turns(record: Record) -> Record:
    """Anything but a transcript with one turn on each line stays as it is."""
    turns = list(_TURN.finditer(record["text"]))
    if len(turns) < _LEAST_TURNS or _TURN.sub("", record["text"]).strip():
        return record
    old = [turn.start("said") for turn in turns]
    new = [0, *accumulate(len(turn["said"]) + 1 for turn in turns)]

    def moved(value: Any) -> Any:
        """None for a range that is not within what one turn says."""
        if isinstance(value, dict):
            return {key: moved(own) for key, own in value.items()}
        if not isinstance(value, list | tuple):
            return value
        if not value or not isinstance(value[0], int):
            return [own for own in map(moved, value) if own is not None]
        n = bisect_right(old, value[0]) - 1
        is_said = n >= 0 and value[1] <= turns[n].end("said")
        return [at - old[n] + new[n] for at in value] if is_said else None

    changed = moved(record) | {"text": " ".join(turn["said"] for turn in turns)}
    if "clusters" in changed:
        changed["clusters"] = [own for own in changed["clusters"] if own]
    speakers = [[new[n], new[n + 1] - 1, turn["speaker"]] for n, turn in enumerate(turns)]
    return changed | {"speakers": speakers}
