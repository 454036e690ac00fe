"""Compiling, ahead of time, the loops that a pipeline uses."""

from pathlib import Path
from typing import TYPE_CHECKING

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.util import jit

if TYPE_CHECKING:
    from spacy.language import Language

# Between them they reach each loop, also with arrays so short that they count as another type.
_TEXTS = data_of("en", "samples")["warm_up"]


def warm_up(nlp: "Language") -> list[Path | None]:
    """Give each loop's folder in the cache, or None for one that could not be stored."""
    with jit.compiling("always"):
        for text in _TEXTS:
            nlp(text)
    if not jit.usage.entries:
        raise LatentCorefError("Nothing was compiled, since NUMBA_DISABLE_JIT is set. Unset it.")
    return list(jit.usage.entries)
