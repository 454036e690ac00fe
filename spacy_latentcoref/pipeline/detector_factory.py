"""The factory of `kernel_mentions`. Every spaCy user imports this module."""

from typing import Any

from spacy.language import Language

from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.mentions import registered as _detectors  # noqa: F401
from spacy_latentcoref.syntax import registered as _tree_sources  # noqa: F401


@Language.factory(
    "kernel_mentions",
    requires=["token.tag"],
    assigns=["doc.spans"],
    default_config={
        "pretrained": None,
        "detector": None,
        "trees": None,
        "threshold": None,
        "prefix": CLUSTER_PREFIX,
    },
    default_score_weights={"mention_f": 1.0, "mention_p": 0.0, "mention_r": 0.0},
)
def make_kernel_mentions(
    nlp: Language,
    name: str,
    pretrained: str | None,
    detector: Any,
    trees: Any,
    threshold: float | None,
    prefix: str,
) -> Any:
    from spacy_latentcoref.pipeline.detector import MentionDetector

    return MentionDetector(
        nlp.vocab,
        name,
        pretrained=pretrained,
        detector=detector,
        trees=trees,
        threshold=threshold,
        prefix=prefix,
    )
