"""Weights get the features that they record, whatever a later release adds, moves or retires."""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_latentcoref.entities import hyperedges
from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.features import paper, rich_arcs, rich_mentions, soon
from spacy_latentcoref.features.named import HASHED, Catalogue, Feature
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.structures.arcs import DUMMY, label_arcs
from spacy_latentcoref.weights import finder
from tests.features.described import described
from tests.pipeline.test_pinned import PINNED, links, pinned, pipeline
from tests.structures.cases import all_arcs, part, scored

CHECKSUMS = Path(__file__).with_name("checksums.json")
CATALOGUES = [
    *(rich_arcs.CATALOGUE, rich_mentions.CATALOGUE, rich_mentions.VECTORS, hyperedges.CATALOGUE),
    *(paper.PROPERTIES, paper.RELATIONS, soon.CATALOGUE),
]


def test_each_feature_has_a_name_of_its_own_and_a_meaning():
    for catalogue in CATALOGUES:
        assert len({feature.name for feature in catalogue.features}) == len(catalogue.features)
        assert all(len(feature.meaning) > 5 for feature in catalogue.features)


def test_older_weights_load_after_features_are_added_moved_and_retired(monkeypatch):
    before = part("RichFeatures")
    for module, size in ((rich_arcs, 7), (rich_mentions, HASHED), (hyperedges, 256)):
        first, *rest = module.CATALOGUE.features
        added = Feature("new", size, "One that the packaged weights have never seen")
        later = Catalogue(added, *reversed(rest), first._replace(retired=True))
        monkeypatch.setattr(module, "CATALOGUE", later)
    after = part("RichFeatures")
    assert after.used["arcs"].record()[0] == ["new", 7]
    assert after.arc_rows == before.arc_rows + 7 - 32
    assert links(pipeline("en_fast")) == [
        pytest.approx(own, abs=0.002) for own in pinned("en_fast")
    ]


@pytest.mark.parametrize("changed", [["from_the_future", 32], ["sentence_distance", 33]])
def test_weights_with_a_feature_that_this_release_lacks_are_refused(changed):
    bundle = CorefModel.from_bundle(finder.read(finder.find("xx", "xx")), "xx").to_bundle()
    bundle.meta["features"]["arcs"][0] = changed
    with pytest.raises(WeightsError, match=f'feature "{changed[0]}".*Upgrade'):
        spacy.blank("xx").add_pipe("latent_coref").from_bytes(bundle.to_bytes())


def checksums():
    """Of each feature's values on a fixed Doc, with its noun chunks as the mentions."""
    doc = list(DocBin().from_disk(PINNED / "en.spacy").get_docs(spacy.blank("en").vocab))[-1]
    mentions = described(doc, [(chunk.start, chunk.end) for chunk in doc.noun_chunks][:300])
    arcs = all_arcs(len(mentions))
    run = scored(arcs, np.sin(np.arange(len(arcs))) + 0.99 * (arcs.antecedent == DUMMY))
    labels = label_arcs(arcs, np.arange(len(mentions)) % 7)
    _, problem = part("EntityMention").problems(mentions.table, arcs, labels, lambda: run)
    used, entity = rich_arcs.CATALOGUE.current(), run.hyperedges.features
    of_arcs = rich_arcs.rows_of(mentions, arcs, used)[arcs.antecedent != DUMMY] - used.offsets
    tables = {
        "arcs": (used.features, of_arcs),
        "mentions": (
            rich_mentions.CATALOGUE.features,
            rich_mentions.feature_values(mentions, True),
        ),
        "hyperedges": (entity.features, problem.entity_features - entity.offsets),
        "paper": (paper.PROPERTIES.features, paper._properties(mentions)),
        "soon": (soon.CATALOGUE.features, soon.table_values(mentions, arcs)),
    }
    return {
        f"{kind}.{feature.name}": zlib.crc32(column.astype("<i8").tobytes())
        for kind, (features, values) in tables.items()
        for feature, column in zip(features, values.T, strict=True)
    }


def test_no_feature_has_changed_its_values():
    """If this fails, give the changed feature a new name. `python -m tests.features.test_named`
    adds new features, and is also for a corrected mention record, which all weights should get."""
    assert checksums() == json.loads(CHECKSUMS.read_text())


if __name__ == "__main__":
    CHECKSUMS.write_text(json.dumps(checksums(), indent=0) + "\n")
