"""The registered scorer. Every spaCy user imports this module, so it imports little."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import spacy


@spacy.registry.scorers("latentcoref.Scorer.v1")
def make_scorer(keep_singletons: bool = False) -> Callable:
    return partial(_score, keep_singletons=keep_singletons)


def _score(examples: Iterable[Any], **settings: Any) -> dict[str, Any]:
    from spacy_latentcoref.evaluation.examples import score_examples

    return score_examples(examples, **settings)
