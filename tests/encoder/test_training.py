"""The accurate model's config, with a small encoder and a small corpus, from training to use."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import spacy

from spacy_latentcoref import LatentCorefError, keys
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.detector.gold import detection_scores, gold_mentions
from spacy_latentcoref.encoder.frozen import Encoder
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.coref import CorefModel
from tests.encoder import minilm
from tests.training import small


def config(corpus, epochs=4):
    chosen = small.config("default", corpus, **{"training.max_epochs": epochs})
    parts = chosen["initialize"]["components"]["latent_coref"]
    accurate = spacy.util.load_config(small.CONFIGS / "accurate.cfg")
    blocks = accurate["initialize"]["components"]["latent_coref"]
    parts["features"] = blocks["features"] | {"base": parts["features"], "encoder": minilm.BLOCK}
    parts["scorer"] = blocks["scorer"] | {"network": parts["scorer"], "size": 2}
    parts["detector"] = {"@misc": "latentcoref.AllNP.v1"}
    return chosen


def without_articles(docs):
    """A convention that no candidate follows, so only the edges' network can learn it."""
    for doc in docs:
        for key, spans in doc.spans.items():
            doc.spans[key] = [s[1:] if s[0].lower_ in ("the", "a") and s[1:] else s for s in spans]
    return docs


@pytest.fixture(scope="module")
def trained(folder, parser, tmp_path_factory):
    path = tmp_path_factory.mktemp("encoder") / "train.spacy"
    corpus = small.write(without_articles(small.gold(parser)), path)
    return loop.train(config(corpus)).get_pipe("latent_coref")


@pytest.fixture(scope="module")
def loaded(trained):
    return pickle.loads(pickle.dumps(trained))


@pytest.fixture
def encoded(monkeypatch):
    """The number of passages in each call that reaches the encoder itself."""
    calls, reader = [], Encoder.reader.func

    def counting(encoder):
        own = reader(encoder)
        return lambda passages: calls.append(len(passages)) or own(passages)

    monkeypatch.setattr(Encoder, "reader", property(counting))
    return calls


def test_it_learns_links_and_the_edges_of_mentions(loaded, parser):
    docs = without_articles(small.gold(parser))
    assert small.conll(loaded, docs) > 0.65
    found = [set(loaded.resolver.find_mentions(doc, Hints()).spans.ranges()) for doc in docs]
    assert detection_scores(zip(map(gold_mentions, docs), found, strict=True))["recall"] > 0.9
    mentions = loaded.resolver.find_mentions(parser("The nurse said that she was tired."), Hints())
    assert mentions.spans.ranges()[0] == (1, 2)


def test_the_users_own_mentions_keep_their_edges(loaded, parser):
    doc = parser("The nurse said that she was tired.")
    doc.spans[keys.MENTIONS] = [doc[0:2], doc[4:5]]
    assert loaded.resolver.find_mentions(doc, Hints()).spans.ranges() == [(0, 2), (4, 5)]


def test_a_copy_and_a_batch_give_the_same_clusters(trained, loaded, parser, encoded):
    docs = small.gold(parser, "dev")[:12]
    together = [clusters_of(doc) for doc in loaded.pipe(doc.copy() for doc in docs)]
    assert encoded == [12]
    assert any(together)
    assert together == [clusters_of(trained(doc)) for doc in docs]


def test_long_docs_are_not_encoded_all_at_once(loaded, parser, encoded, monkeypatch):
    monkeypatch.setattr("spacy_latentcoref.encoder.batches._GROUP_TOKENS", 10)
    list(loaded.pipe(parser("Mia lost her key.") for _ in range(5)))
    assert encoded == [2, 2, 1]


@pytest.mark.parametrize("text", ["", " \n", "Go!", "It", "Mia", "\u200b", "Cats,\n\n dogs \n"])
def test_texts_with_next_to_nothing(loaded, parser, text):
    assert clusters_of(loaded(parser(text))) == []


def test_the_ensemble_scores_as_its_members_do_on_average(loaded, parser):
    model = loaded.resolver
    mentions = model.find_mentions(parser("Mia told Tom that she had lost his key."), Hints())

    def scores(bundle):
        copy = CorefModel.from_bundle(bundle, "the test")
        return copy.link(mentions).scores[:, 0]

    alone = []
    for member in range(2):
        bundle = pickle.loads(pickle.dumps(model.to_bundle()))
        bundle.meta["recipe"]["scorer"]["size"] = 1
        arrays = bundle.parts["scorer"].arrays
        arrays |= {name: value[member : member + 1] for name, value in arrays.items()}
        alone.append(scores(bundle))
    assert not np.allclose(*alone)
    assert np.allclose(scores(model.to_bundle()), np.mean(alone, axis=0), atol=1e-4)


def test_damaged_edge_weights_are_refused(loaded):
    bundle = loaded.resolver.to_bundle()
    bundle.parts["features"].arrays["table"] = np.zeros((3, 3))
    with pytest.raises(LatentCorefError, match="damaged"):
        CorefModel.from_bundle(bundle, "the test")


def test_training_encodes_once_and_resumes(folder, parser, encoded, tmp_path, monkeypatch):
    monkeypatch.setenv("LATENTCOREF_CACHE", str(tmp_path / "cache"))
    corpus = small.write(small.gold(parser)[:12], tmp_path / "train.spacy")
    first = loop.train(config(corpus, 2)).get_pipe("latent_coref").to_bytes()
    assert sum(encoded) == 12

    lost, damaged, *_ = (tmp_path / "cache").rglob("*.npz")
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:100])
    second = loop.train(config(corpus, 2)).get_pipe("latent_coref").to_bytes()
    assert sum(encoded) == 14
    assert len(first) == pytest.approx(len(second), rel=0.01)


def test_prediction_writes_no_cache(loaded, parser, tmp_path, monkeypatch):
    monkeypatch.setenv("LATENTCOREF_CACHE", str(tmp_path))
    loaded(parser("Mia lost her key."))
    assert not list(tmp_path.iterdir())


def test_an_unwritable_cache_is_named(folder, parser, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LATENTCOREF_CACHE", str(tmp_path / "file"))
    with pytest.raises(LatentCorefError, match="Cannot write to the training cache"):
        loop.train(config(small.write(small.gold(parser)[:12], tmp_path / "train.spacy")))


def test_reading_the_weights_imports_no_torch(trained, tmp_path):
    trained.to_disk(tmp_path)
    code = (
        "import sys; sys.modules['torch'] = None; import spacy;"
        "nlp = spacy.blank('en');"
        "nlp.add_pipe('latent_coref', config={'pretrained': sys.argv[1]}).to_bytes()"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
