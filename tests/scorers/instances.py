import numpy as np

from spacy_latentcoref.features.base import Features, FeatureSet, ScorerInput
from spacy_latentcoref.model.scorers.instance import Instance
from spacy_latentcoref.structures.arcs import label_arcs
from tests.structures.cases import all_arcs, random_records


class FewFeatures(FeatureSet):
    arc_rows, arc_dimensions, mention_rows, mention_dimensions = 12, 2, 7, 5


def random_instance(random, entity):
    """A document whose mentions are in these gold entities."""
    n, arcs = len(entity), all_arcs(len(entity))

    def features(count, rows, dimensions):
        ids = random.integers(0, rows, (count, 5), dtype=np.int32)
        return Features(ids, random.normal(size=(count, dimensions)).astype(np.float32))

    of_mentions = features(n, FewFeatures.mention_rows, FewFeatures.mention_dimensions)
    of_arcs = features(len(arcs), FewFeatures.arc_rows, FewFeatures.arc_dimensions)
    inputs = ScorerInput(of_mentions, arcs, of_arcs, {})
    return Instance(random_records(random, n), inputs, label_arcs(arcs, entity))
