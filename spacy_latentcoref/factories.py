"""spaCy's entry points. Every spaCy user imports this module, so it imports nothing heavy."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_latentcoref.detector import registered as _detectors  # noqa: F401
from spacy_latentcoref.entities import registered as _entities  # noqa: F401
from spacy_latentcoref.evaluation import registered as _scorers  # noqa: F401
from spacy_latentcoref.features import registered as _features  # noqa: F401
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.model.encoder import registered as _encoders  # noqa: F401
from spacy_latentcoref.model.scorers import registered as _architectures  # noqa: F401
from spacy_latentcoref.model.tagger import registered as _taggers  # noqa: F401
from spacy_latentcoref.model.training import registered as _readers  # noqa: F401
from spacy_latentcoref.structures import registered as _structures  # noqa: F401
from spacy_latentcoref.syntax import registered as _tree_sources  # noqa: F401

__all__ = ["make_kernel_mentions", "make_latent_coref"]


@Language.factory(
    "latent_coref",
    requires=["token.dep", "token.head"],  # Tags may be fine or universal, which this cannot say.
    assigns=["doc.spans"],
    default_config={
        "pretrained": None,
        "prefix": CLUSTER_PREFIX,
        "singletons": False,
        "threshold": 0.0,
        "aliases": [],
        "genders": {},
        "trees": None,
        "threads": 1,
        "scorer": {"@scorers": "latentcoref.Scorer.v1"},
    },
    default_score_weights={
        "coref_conll_f": 1.0,
        "coref_muc_f": 0.0,
        "coref_bcub_f": 0.0,
        "coref_ceafe_f": 0.0,
    },
)
def make_latent_coref(
    nlp: Language,
    name: str,
    pretrained: str | None,
    prefix: str,
    singletons: bool,
    threshold: float,
    aliases: Any,
    genders: Any,
    trees: Any,
    threads: int,
    scorer: Callable | None,
) -> Any:
    from spacy_latentcoref.mentions.hints import Hints
    from spacy_latentcoref.pipeline.resolver import LatentCoref

    return LatentCoref(
        nlp.lang or "xx",
        name,
        pretrained=pretrained,
        prefix=prefix,
        singletons=singletons,
        threshold=threshold,
        hints=Hints(aliases, genders),
        trees=trees,
        threads=threads,
        scorer=scorer,
    )


@Language.factory(
    "kernel_mentions",
    requires=["token.dep", "token.head"],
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


def _view(doc: Doc) -> Any:
    from spacy_latentcoref.output.mapped import view_of

    return view_of(doc)


if not Doc.has_extension("coref"):
    Doc.set_extension("coref", getter=_view)
