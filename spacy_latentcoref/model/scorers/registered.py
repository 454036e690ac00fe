"""Scorers, by the names that a config selects. Each thinc model names its learner."""

from spacy.util import registry
from thinc.api import Model

from spacy_latentcoref.util.arguments import check_number, check_whole

_WIDEST = 1 << 14


@registry.architectures("latentcoref.LinearScorer.v1")
def linear_scorer() -> Model:
    from spacy_latentcoref.model.scorers.linear import build_linear
    from spacy_latentcoref.model.scorers.perceptron import Perceptron

    return build_linear(Perceptron)


@registry.architectures("latentcoref.NetworkScorer.v1")
def network_scorer(
    mention_width: int = 96,
    arc_width: int = 64,
    context_width: int = 32,
    dropout: float = 0.3,
    feature_dropout: float = 0.1,
    learn_rate: float = 0.002,
    weight_decay: float = 0.05,
) -> Model:
    from spacy_latentcoref.model.scorers.network import build_network

    name = "NetworkScorer"
    check_whole(name, 1, _WIDEST, mention_width=mention_width, arc_width=arc_width)
    check_whole(name, 1, _WIDEST, context_width=context_width)
    check_number(name, dropout=dropout, feature_dropout=feature_dropout, below=1)
    check_number(name, learn_rate=learn_rate, weight_decay=weight_decay)
    widths = mention_width, arc_width, context_width
    return build_network(widths, dropout, feature_dropout, learn_rate, weight_decay)
