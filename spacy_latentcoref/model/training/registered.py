"""The corpus reader for configs. Every spaCy user imports this module."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry


@registry.readers("latentcoref.Corpus.v1")
def corpus(
    path: str | None, extra: dict[str, dict[str, Any]] | None = None, pool: int | None = None
) -> Callable:
    """Parsed Docs from a DocBin file or a folder of them. `extra` names further corpora, each
    with a `path` and any of `weight`, `domain` and `partial`. `pool` tokens are shuffled
    together."""
    from spacy_latentcoref.model.training.corpus import Corpus

    return Corpus(path, extra or {}, pool)
