"""Who speaks in a story's conversations, who is called by name, and who answers."""

from collections.abc import Iterator

import numpy as np

from spacy_latentcoref.entities.evidence import Evidence, where
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.dialogue.turn import QUOTED

# In tokens: the most from a quotation to its speaker's mention, and to its answer.
_TAG, _PAUSE = 5, 30


class Talk:
    """A speech is a run of one speaker's outermost quotations. DUMMY stands for no mention."""

    def __init__(self, text: Evidence) -> None:
        turns, self._headed = text.turns, text.headed
        runs: list[list[int]] = []
        self.follows: list[bool] = []  # whether each speech answers the one before
        is_outermost = (turns.kind == QUOTED) & (turns.kind[turns.outer] != QUOTED)
        for turn in where(is_outermost):
            is_near = bool(runs) and turns.start[turn] - turns.end[runs[-1][-1]] < _PAUSE
            if is_near and turns.speaker[runs[-1][-1]] == turns.speaker[turn]:
                runs[-1].append(turn)
            else:
                runs.append([turn])
                self.follows.append(is_near)
        self.runs = runs
        self.keys = [int(turns.speaker[run[0]]) for run in runs]  # equal for one speaker
        self.speakers = [self._mention(turns.speaker_token[run]) for run in runs]
        self.called, self.is_tagged = [], []
        for run, speaker in zip(runs, self.speakers, strict=True):
            tokens, head = turns.addressee_token[run], text.table["head"][speaker]
            is_inside = (turns.start[run[0]] <= tokens) & (tokens < turns.end[run[-1]])
            self.called.append(self._mention(tokens[is_inside]))
            # Whether the speaker is named right beside the speech, and not guessed from afar.
            is_beside = turns.start[run[0]] - _TAG <= head < turns.end[run[-1]] + _TAG
            self.is_tagged.append(speaker != DUMMY and is_beside)
        self._speaking = turns.is_label[text.table["head"]]
        self._speaking[[j for j in self.speakers if j != DUMMY]] = True
        self._speaking &= text.table["turn_kind"] != QUOTED

    def speeches(self, mentions: list[int]) -> int:
        """How many of the mentions stand for a speaker, in the narration or as a label."""
        return int(self._speaking[mentions].sum())

    def exchanges(self) -> Iterator[tuple[int, int]]:
        """Two speakers, of whom one answers the other at once."""
        for n in where(self.follows):
            if self.is_tagged[n - 1] and self.is_tagged[n]:
                yield self.speakers[n - 1], self.speakers[n]

    def answerers(self) -> Iterator[tuple[int, int]]:
        """Each name by which someone is called, with whoever speaks just before, and just after."""
        for n in where(self.follows):
            for called, speaker in ((n, n - 1), (n - 1, n)):
                if DUMMY not in (pair := (self.called[called], self.speakers[speaker])):
                    yield pair

    def _mention(self, tokens: np.ndarray) -> int:
        return next((self._headed[i] for i in tokens.tolist() if i in self._headed), DUMMY)
