"""A file from which a training run that was stopped goes on, as if it had not been."""

import hashlib
import time
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.model.scorers.descent import Descent
from spacy_latentcoref.model.scorers.instance import Learner
from spacy_latentcoref.util.storage import Bundle

_SECONDS_BETWEEN = 300


class Checkpoint:
    """The run starts again, and passes over the batches that the stored learner has seen."""

    def __init__(self, path: Path, learner: Learner, settings: str) -> None:
        if not isinstance(learner, Descent):
            raise LatentCorefError("Only the network has checkpoints. Leave out --checkpoint.")
        self.path, self.learner, self.batches = path, learner, 0
        self._digest, self._saved = hashlib.blake2b(settings.encode()), time.monotonic()
        self._stored = Bundle.read(path) if path.exists() else None
        if self._stored and self._stored.meta.get("settings") != self._digest.hexdigest():
            raise self._foreign()
        self._settings = self._digest.hexdigest()

    @property
    def is_behind(self) -> bool:
        return self._stored is not None

    def has_seen(self, batch: Sequence[Doc]) -> bool:
        """Counts the batch. If it is new, the caller learns from it and then calls `save`."""
        self.batches += 1
        for doc in batch:
            self._digest.update(doc.to_array("ORTH").tobytes())
        stored = self._stored
        if stored and self.batches == stored.meta["batches"]:
            if stored.meta["digest"] != self._digest.hexdigest():
                raise self._foreign()
            self.learner.optimizer.restore(stored.arrays)
            self.learner.random.bit_generator.state = stored.meta["random"]
            self._stored = None
        return stored is not None

    def save(self, now: bool = False) -> None:
        if self.is_behind:
            raise self._foreign()
        if now or time.monotonic() - self._saved > _SECONDS_BETWEEN:
            meta = {"settings": self._settings, "digest": self._digest.hexdigest()}
            progress = {"batches": self.batches, "random": self.learner.random.bit_generator.state}
            Bundle(meta | progress, self.learner.optimizer.state()).write(self.path)
            self._saved = time.monotonic()

    def _foreign(self) -> LatentCorefError:
        return LatentCorefError(
            f"The checkpoint {self.path} is of a run with other settings, other data or more "
            "epochs. Delete it to start again, or name another."
        )
