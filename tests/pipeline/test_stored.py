"""What an earlier release stored must open, and give what it gave then.

The files in stored/ are never replaced. A release that changes a format adds a folder beside
them, by `python -m tests.pipeline.test_stored NAME`. If a test here fails, either restore the
old behaviour, or raise the version of what changed and keep reading the old one.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_latentcoref.keys import ATTRS_FORMAT
from spacy_latentcoref.model.coref import VERSION
from spacy_latentcoref.util.storage import FORMAT, Bundle
from tests.pipeline.plain import MIA, TEXTS, alone, output
from tests.training import small

STORED = Path(__file__).parent / "stored"
# One for each feature set that English has.
VARIANTS = ["default", "ranking_latent", "soon"]


def links(doc):
    """For each cluster, its mentions' edges and the probabilities of their links."""
    return [
        [*(edge for mention in ranges for edge in mention), *attrs["probabilities"][1:]]
        for ranges, attrs in output(doc).values()
    ]


def stored_docs(folder):
    return list(DocBin().from_disk(folder / "docs.spacy").get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", ["format-1", "resolver-2"])
def test_stored_weights_give_what_they_gave(name, variant):
    folder = STORED / name
    expected = json.loads((folder / "expected.json").read_text())[variant]
    nlp = alone(pretrained=str(folder / f"{variant}.npz"))
    # The rules that overrule a scorer get corrected. What its weights mean must stay.
    parts = nlp.get_pipe("latent_coref").resolver.parts
    if hasattr(parts.structure, "recurring"):
        parts.structure = replace(parts.structure, recurring=0)
    assert sum(map(len, expected)) > 10
    for doc, clusters in zip(stored_docs(folder), expected, strict=True):
        assert links(nlp(doc)) == [pytest.approx(cluster, abs=0.002) for cluster in clusters]


@pytest.mark.parametrize("name", ["format-1", "attrs-2"])
def test_a_stored_doc_gives_the_view_that_it_gave(name):
    mia = stored_docs(STORED / name)[0]._.coref.clusters[0]
    assert (mia.type, mia.gender, mia.aliases) == ("person", "feminine", ["Mia"])
    assert (mia.name, [mention.text for mention in mia]) == ("Mia", MIA)
    assert [mention.type for mention in mia] == ["name", "pronoun", "pronoun"]
    assert mia[1].antecedent.text == "Mia"
    assert 0.5 < mia[1].probability <= 1


def test_todays_formats_are_among_the_stored_ones():
    docs = [stored_docs(folder)[0] for folder in STORED.iterdir()]
    assert ATTRS_FORMAT in {doc.spans["coref_clusters_1"].attrs["format"] for doc in docs}
    assert VERSION in {Bundle.read(path).meta["version"] for path in STORED.glob("*/default.npz")}
    assert (STORED / f"format-{FORMAT}").is_dir()


def store(folder):
    folder.mkdir(parents=True)
    parser, expected = spacy.load("en_core_web_sm"), {}
    texts = [*TEXTS, *(record["text"] for record in small.records("dev")[:20])]
    docs = [alone()(parser(text)) for text in texts[:1]] + list(parser.pipe(texts[1:]))
    small.write(docs, folder / "docs.spacy")
    for variant in VARIANTS:
        nlp = small.tiny(parser, variant)
        (folder / f"{variant}.npz").write_bytes(nlp.get_pipe("latent_coref").to_bytes())
        expected[variant] = [links(nlp(doc)) for doc in stored_docs(folder)]
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    store(STORED / sys.argv[1])
