"""Trains a resolver whose mentions come from its tagger, in one pass over each text.

The scorer learns among the gold mentions and all others that the tagger finds at that moment, so
it meets the rivals and the false mentions that it will meet in use.
"""

from collections.abc import Iterable

import numpy as np
from scipy.special import log_softmax
from spacy.tokens import Doc
from thinc.api import Model

from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.encoder.encoding import Encoding
from spacy_latentcoref.model.encoder.vectors import STATE_SCALE
from spacy_latentcoref.model.scorers.descent import Descent, add_gradients
from spacy_latentcoref.model.scorers.parameters import layer_named
from spacy_latentcoref.model.tagger import network, tags
from spacy_latentcoref.model.tagger.mentions import described
from spacy_latentcoref.model.tagger.reading import Reading, Tagged, stretches, within
from spacy_latentcoref.model.training.labels import Use
from spacy_latentcoref.model.training.tags import Gold
from spacy_latentcoref.model.training.trainer import Trainer
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util import jit

# The most tokens that are read with their gradients at once.
_PIECE = 900
# How much each tag's loss counts beside a link's. The last ones only describe the mentions.
_WEIGHTS = np.repeat([0.5, 0.5, 1, 1, 0.1, 0.1, *[0.05] * len(tags.MORPHOLOGY)], tags.SIZES)
_WORTH_COMPILING = 100_000  # tokens
_FIRST_TOKEN = 0.5


class TaggingTrainer(Trainer):
    def fit_mentions(self, docs: Iterable[Doc], split: float | None = None) -> None:
        """The tagger learns along with the scorer."""

    def adapt_mentions(self, docs: Iterable[Doc]) -> None:
        """The tagger learns along with the scorer."""

    def update(self, docs: Iterable[Doc]) -> float:
        assert isinstance(self.learner, Descent)
        self.has_learnt()
        jit.expect(_WORTH_COMPILING)
        optimizer, loss, unapplied = self.learner.optimizer, 0.0, 0
        for doc in filter(len, docs):
            gold = Gold(doc, Tokens.from_doc(doc), self.prefix)
            allowed = gold.allowed()
            for own in stretches(len(doc), _PIECE):
                if unapplied >= _PIECE // 2:
                    optimizer.step()
                    unapplied = 0
                loss += self._learn(optimizer.model, doc, gold, allowed, own)
                unapplied += len(own)
        optimizer.step()
        return loss

    def _learn(self, scorer: Model, doc: Doc, gold: Gold, allowed: np.ndarray, own: range) -> float:
        encoder, tagger = layer_named(scorer, "encoder"), layer_named(scorer, network.NAME)
        known = within(gold.found, own)
        reading = Reading(tagger, doc, gold.tokens, own, known, np.zeros(0, np.int64))
        (encoding,), back_encoder = encoder.begin_update([reading.passage])
        d_states = _tagger_gradient(tagger, reading, encoding, allowed) * Use.of(doc).weight
        d_encoding = Encoding(d_states, encoding.anchors, np.zeros(encoding.attention.shape, "f4"))

        def add(more: Encoding) -> None:
            d_encoding.states += more.states
            d_encoding.attention = more.attention

        likeliest = np.zeros((len(doc), len(tags.SIZES)), np.int8)
        likeliest[own.start : own.stop] = reading.likeliest()
        tagged, loss = Tagged(likeliest, reading.found(), encoding), 0.0
        if len(known) > 1:
            mentions = described(doc, gold.tokens, tagged, self.model.lexicon, Hints())
            mentions.once("learning", lambda own: (encoding, add))
            instance = self.instance(mentions, gold.entities_of(mentions))
            loss = add_gradients(scorer, self.model.parts.structure, instance)
        back_encoder([d_encoding])
        return loss


def _tagger_gradient(
    tagger: Model, reading: Reading, encoding: Encoding, allowed: np.ndarray
) -> np.ndarray:
    """Adds to the tagger's gradients, and gives that of the states."""
    first, own = reading.rows.start, reading.own
    outputs, backprop = tagger.begin_update(
        network.inputs_of(reading.tokens, first, encoding.states)
    )
    d_outputs, rows = np.zeros_like(outputs), slice(own.start - first, own.stop - first)
    for tag in range(len(tags.SIZES)):
        columns = tags.columns(tag)
        d_scores = _gradient(outputs[rows, columns], allowed[own.start : own.stop, columns])
        d_outputs[rows, columns] = d_scores * _WEIGHTS[columns]
    for slot in (tags.PHRASE, tags.COORDINATION):
        known = reading.known[reading.known["slot"] == slot]
        scores, back = reading.first_token_scores(tagger, outputs, slot, known["head"] - first)
        is_right = (known["head"] - known["start"])[:, None] == np.arange(tags.LONGEST)
        # A gold phrase that the tagger may not give teaches nothing.
        is_right[~np.isfinite(scores[is_right])] = True
        back(_FIRST_TOKEN * _gradient(scores, is_right), d_outputs)
    return backprop(d_outputs).reshape(encoding.states.shape) * STATE_SCALE


def _gradient(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Of minus the logarithm of the probability that the allowed values have together."""
    if not len(scores):
        return scores
    among_allowed = log_softmax(np.where(allowed, scores, -np.inf), axis=1)
    return np.exp(log_softmax(scores, axis=1)) - np.exp(among_allowed)


def trainer_for(model: CorefModel, prefix: str, seed: int = 0, max_mentions: int = 0) -> Trainer:
    return (TaggingTrainer if model.parts.tagger else Trainer)(model, prefix, seed, max_mentions)
