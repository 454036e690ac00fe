"""What is fitted on development data after training: the dummy's bias, and the confidence."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.entities.chains import Revised
from spacy_latentcoref.evaluation.metrics import Scores
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.scorers.reliability import Reliability, inputs_of
from spacy_latentcoref.model.training.labels import (
    gold_entities,
    link_labels,
    marks_of,
    marks_only_pronouns,
)
from spacy_latentcoref.model.training.tags import Gold
from spacy_latentcoref.structures.arcs import DUMMY, RIGHT, UNKNOWN
from spacy_latentcoref.syntax.tokens import Tokens

# In units of the scorer's temperature.
_BIASES = (0.0, -0.25, 0.25, -0.5, 0.5, -0.75, 0.75, -1.0, 1.0)
# A bias further from 0 must win by this much, or it is likely noise.
_LEAST_GAIN = 0.001


def _is_scored(links: Revised) -> np.ndarray:
    """Which mentions have a link that the scorer chose."""
    is_scored = links.antecedent != DUMMY
    is_scored[list(links.rulings)] = False
    return is_scored


class Development:
    """Docs with gold clusters, whose mentions are found once and linked many times."""

    def __init__(self, model: CorefModel, docs: Iterable[Doc], prefix: str) -> None:
        self.model, self.prefix, self.docs = model, prefix, list(filter(len, docs))
        self._mentions: Sequence[Mentions] = ()

    @property
    def mentions(self) -> Sequence[Mentions]:
        if not self._mentions:
            with self.model.prepared(self.docs):
                self._mentions = [self.model.find_mentions(doc, Hints()) for doc in self.docs]
        return self._mentions

    @property
    def _whole(self) -> list[Mentions]:
        """Those of the Docs whose clusters are all there."""
        return [own for own in self.mentions if not marks_only_pronouns(own.doc)]

    def after_updates(self) -> None:
        """Mentions keep their encoding, which is stale once the encoder has learnt."""
        if self.model.parts.encoder_learns:
            self._mentions = ()

    def scores(self) -> Scores:
        scores = Scores()
        for mentions in self._whole:
            entities, ranges = self.model.link(mentions).entities(), self.model.ranges(mentions)
            found = [[ranges[m] for m in entity] for entity in entities]
            scores.add(clusters_of(mentions.doc, self.prefix), found)
        return scores

    def conll(self) -> float:
        return self.scores().as_dict()["conll"]

    def tune_bias(self) -> None:
        model, best, best_score = self.model, 0.0, -1.0
        for bias in _BIASES:
            model.dummy_bias = bias * model.calibration.temperature
            if (score := self.conll()) > best_score + _LEAST_GAIN:
                best, best_score = model.dummy_bias, score
        model.dummy_bias = best

    def calibrate(self) -> None:
        """A link is right if it joins two exact gold mentions of one entity. Where the
        phrases stop at their heads, a tagger's or all the labels', the heads count."""
        inputs, right = [], []
        by_heads = self.model.parts.tagger is not None or not self._whole
        for mentions in filter(len, self.mentions if by_heads else self._whole):
            links = self.model.link(mentions)
            used, is_right = (self._by_heads if by_heads else self._by_spans)(mentions, links)
            inputs.append(self.model.calibration.inputs(mentions.table, links)[used])
            right.append(is_right[used])
        if inputs:
            self.model.calibration.fit(np.vstack(inputs), np.concatenate(right))

    def fit_reliability(self) -> None:
        """Here a link is right if its mentions have the heads of two mentions of one entity."""
        model, examples = self.model, []
        for mentions in filter(len, self.mentions):
            links = model.link(mentions)
            used, is_right = self._by_heads(mentions, links)
            kinds, inputs = inputs_of(mentions.table, links, model.calibration.temperature)
            examples.append((kinds[used], inputs[used], is_right[used]))
        if examples:
            model.reliability = Reliability.fit(*map(np.concatenate, zip(*examples, strict=True)))

    def _by_spans(self, mentions: Mentions, links: Revised) -> tuple[np.ndarray, np.ndarray]:
        """Which links can be judged, and which are right."""
        clusters = clusters_of(mentions.doc, self.prefix)
        gold = {span: number for number, cluster in enumerate(clusters) for span in cluster}
        entity = np.array([gold.get(span, -1) for span in self.model.ranges(mentions)])
        return _is_scored(links), (entity >= 0) & (entity == entity[links.antecedent])

    def _by_heads(self, mentions: Mentions, links: Revised) -> tuple[np.ndarray, np.ndarray]:
        doc, trees = mentions.doc, self.model.parts.trees
        if trees is None:
            entity = Gold(doc, Tokens.from_doc(doc), self.prefix).entities_of(mentions)
        else:
            entity = gold_entities(mentions, trees(doc)[1], self.prefix)
        labels = link_labels(mentions, entity, links.antecedent)
        used = _is_scored(links) & (labels != UNKNOWN)
        if marks_only_pronouns(doc) and marks_of(doc).pronouns is None:
            used &= mentions.table["type"] == PRONOUN
        return used, labels == RIGHT
