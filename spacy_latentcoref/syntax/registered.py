"""Tree sources for configs. Every spaCy user imports this module."""

from collections.abc import Callable

import spacy


@spacy.registry.misc("latentcoref.DependencyTrees.v1")
def make_dependency_trees() -> Callable:
    from spacy_latentcoref.syntax.sources import DependencyTrees

    return DependencyTrees()


@spacy.registry.misc("latentcoref.BeneparTrees.v1")
def make_benepar_trees(model: str = "benepar_en3", batch_size: int = 16) -> Callable:
    from spacy_latentcoref.syntax.benepar_trees import BeneparTrees

    return BeneparTrees(model, batch_size)


@spacy.registry.misc("latentcoref.CorpusTrees.v1")
def make_corpus_trees() -> Callable:
    from spacy_latentcoref.syntax.treebank import CorpusTrees

    return CorpusTrees()


@spacy.registry.misc("latentcoref.UniversalTrees.v1")
def make_universal_trees() -> Callable:
    from spacy_latentcoref.syntax.sources import UniversalTrees

    return UniversalTrees()
