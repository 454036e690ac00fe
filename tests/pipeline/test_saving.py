"""Pipelines and Docs, stored in each way that spaCy has."""

import copy
import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.weights import finder as weights
from tests.pipeline.plain import MIA, TEXT, TEXTS, alone, output, words

TINY = Path(__file__).parent / "stored" / "format-1" / "default.npz"
VOCAB = spacy.blank("en").vocab
SETTINGS = {
    "prefix": "entity",
    "singletons": True,
    "threshold": 0.6,
    "aliases": [["Tom Berg", "Anna"]],
    "genders": {"Sarah": "masculine"},
}


@pytest.fixture(scope="module")
def resolve(parser):
    docs = list(parser.pipe(TEXTS))
    return lambda nlp: [output(nlp(doc.copy())) for doc in docs]


def test_a_whole_pipeline_that_never_ran_is_saved_with_its_weights(nlp, tmp_path, monkeypatch):
    fresh = spacy.load("en_core_web_sm")
    fresh.add_pipe("latent_coref")
    fresh.to_disk(tmp_path / "saved")
    expected = [output(doc) for doc in nlp.pipe(TEXTS)]
    monkeypatch.setattr(weights, "PACKAGED", tmp_path / "absent")
    assert [output(doc) for doc in spacy.load(tmp_path / "saved").pipe(TEXTS)] == expected


def test_every_kind_of_copy_keeps_weights_and_settings(resolve, tmp_path):
    nlp = alone(pretrained=str(TINY), **SETTINGS)
    copies = {"pickled before loading": pickle.loads(pickle.dumps(nlp))}
    expected = resolve(nlp)
    assert expected != resolve(
        alone(pretrained=str(TINY), prefix="entity", singletons=True, threshold=0.6)
    )
    nlp.to_disk(tmp_path)
    copies |= {
        "pickled": pickle.loads(pickle.dumps(nlp)),
        "deep": copy.deepcopy(nlp),
        "from disk": spacy.load(tmp_path),
        "from bytes": spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()),
        "sourced": spacy.blank("en"),
    }
    copies["sourced"].add_pipe("latent_coref", source=copies["from disk"])
    for name, other in copies.items():
        assert resolve(other) == expected, name


def test_a_saved_pipeline_outlives_the_folder_that_its_weights_came_from(parser, tmp_path):
    (tmp_path / "mine").mkdir()
    shutil.copy(TINY, tmp_path / "mine" / weights.RESOLVER)
    alone(pretrained=str(tmp_path / "mine")).to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "mine")
    expected = output(alone(pretrained=str(TINY))(parser(TEXT)))
    assert output(spacy.load(tmp_path / "saved")(parser(TEXT))) == expected != {}


def _skip(name, component, docs, error):
    pass


def test_a_pickle_keeps_the_error_handler():
    nlp = alone()
    nlp.set_error_handler(_skip)
    assert list(pickle.loads(pickle.dumps(nlp)).pipe(["Not parsed."])) == []


@pytest.mark.parametrize(
    "restored",
    [
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(VOCAB)),
        lambda doc: Doc(VOCAB).from_bytes(doc.to_bytes()),
        lambda doc: doc.copy(),
    ],
    ids=["DocBin", "bytes", "copy"],
)
def test_a_stored_doc_keeps_its_clusters_and_links(nlp, restored):
    for doc in nlp.pipe(TEXTS):
        other = restored(doc)
        assert output(other) == output(doc)
        assert [m.probability for m in other._.coref.mentions] == [
            m.probability for m in doc._.coref.mentions
        ]


def test_a_pickled_doc_keeps_its_clusters_and_links(nlp):
    doc = nlp(TEXT)
    assert output(pickle.loads(pickle.dumps(doc))) == output(doc) != {}


def test_the_view_refuses_a_doc_whose_vocab_knows_no_words(nlp):
    doc = Doc(Vocab()).from_bytes(nlp(TEXT).to_bytes())
    assert words(doc)[0] == MIA
    with pytest.raises(LatentCorefError, match=r"bare `Vocab\(\)`.*nlp\.vocab"):
        doc._.coref.resolve()
