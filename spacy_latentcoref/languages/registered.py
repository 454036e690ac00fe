"""The language-neutral tree source, for configs. Every spaCy user imports this module."""

from collections.abc import Callable

import spacy


@spacy.registry.misc("latentcoref.UniversalTrees.v1")
def make_universal_trees() -> Callable:
    from spacy_latentcoref.languages.universal import UniversalTrees

    return UniversalTrees()
