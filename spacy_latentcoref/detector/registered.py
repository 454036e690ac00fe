"""Detectors, prunings and kernels for configs. Every spaCy user imports this module."""

from typing import Any

import spacy


@spacy.registry.misc("latentcoref.KernelDetector.v1")
def make_kernel_detector(
    pruning: Any = None,
    kernel: Any = None,
    labels: list[str] | None = None,
    features: str = "extended",
    heads: str = "parse",
    pronouns: str = "profile",
    c: float | None = None,
    j: float | None = None,
    threshold: float | None = None,
    max_examples: int | None = None,
    seed: int = 0,
) -> Any:
    """A setting that is None takes its default in `KernelDetector`."""
    settings = {name: value for name, value in locals().items() if value is not None}
    from spacy_latentcoref.detector.classifier import KernelDetector

    return KernelDetector(**settings)


@spacy.registry.misc("latentcoref.AllNP.v1")
def make_all_np(labels: list[str] | None = None) -> Any:
    from spacy_latentcoref.detector.detector import AllNP

    return AllNP(labels)


@spacy.registry.misc("latentcoref.GoldNP.v1")
def make_gold_np(labels: list[str] | None = None, prefix: str = "coref_clusters") -> Any:
    from spacy_latentcoref.detector.detector import GoldNP

    return GoldNP(labels, prefix=prefix)


@spacy.registry.misc("latentcoref.NoPruning.v1")
def make_no_pruning() -> Any:
    from spacy_latentcoref.detector.pruning import Pruning

    return Pruning.none()


@spacy.registry.misc("latentcoref.UpDownPruning.v1")
def make_up_down_pruning(u: int = 1, d: int = 1) -> Any:
    from spacy_latentcoref.detector.pruning import Pruning

    return Pruning.up_down(u, d)


@spacy.registry.misc("latentcoref.RadialPruning.v1")
def make_radial_pruning(n: int = 2) -> Any:
    from spacy_latentcoref.detector.pruning import Pruning

    return Pruning.radial(n)


@spacy.registry.misc("latentcoref.TreeKernel.v1")
def make_tree_kernel(decay: float = 0.4) -> Any:
    return make_tree_vector_kernel(decay=decay, vector_weight=0.0)


@spacy.registry.misc("latentcoref.VectorKernel.v1")
def make_vector_kernel(degree: int = 2) -> Any:
    return make_tree_vector_kernel(degree=degree, tree_weight=0.0)


@spacy.registry.misc("latentcoref.TreeVectorKernel.v1")
def make_tree_vector_kernel(
    decay: float = 0.4, degree: int = 2, tree_weight: float = 1.0, vector_weight: float = 1.0
) -> Any:
    from spacy_latentcoref.detector.machine import Kernel

    return Kernel(decay, tree_weight, vector_weight, degree)


@spacy.registry.misc("latentcoref.ParsedHosts.v1")
def make_parsed_hosts() -> Any:
    from spacy_latentcoref.languages.hosts import hosts_in

    return hosts_in
