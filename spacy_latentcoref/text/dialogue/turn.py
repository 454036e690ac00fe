"""One turn, while the rules work on it."""

from dataclasses import dataclass

NARRATION, GIVEN, LABELLED, QUOTED = range(4)


@dataclass(slots=True)
class Turn:
    """A half-open range of tokens; the other fields are the columns of `turns.Turns`."""

    start: int
    end: int
    kind: int
    speaker: int = 0
    addressee: int = 0
    speaker_token: int = -1
    addressee_token: int = -1
    outer: int = 0
