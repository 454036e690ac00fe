"""The accurate model's config, with a small encoder and a small corpus, from training to use."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from spacy_latentcoref import LatentCorefError, keys
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.detector.gold import detection_scores, gold_mentions
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model import recipe
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.encoder.layer import Encoder
from spacy_latentcoref.model.scorers import descent
from spacy_latentcoref.model.scorers.parameters import parameters_of
from spacy_latentcoref.model.training.trainer import Trainer
from tests.encoder import minilm
from tests.training import small


def config(corpus, epochs=4, **encoder):
    chosen = small.config("default", corpus, **{"training.max_epochs": epochs})
    parts = chosen["initialize"]["components"]["latent_coref"]
    parts["encoder"] = minilm.BLOCK | encoder
    parts["edges"] = {"@misc": "latentcoref.EncoderEdges.v1"}
    parts["detector"] = small.ALL_NP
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
    calls, reader = [], Encoder.reader

    def counting(encoder, adapters):
        own = reader(encoder, adapters)
        return lambda passages, adapters: calls.append(len(passages)) or own(passages, adapters)

    monkeypatch.setattr(Encoder, "reader", counting)
    return calls


def written(component, doc):
    mentions = component.resolver.find_mentions(doc, Hints())
    component.resolver.link(mentions)
    return component.resolver.ranges(mentions)


def test_it_learns_links_and_the_edges_of_mentions(loaded, parser):
    docs = without_articles(small.gold(parser))
    assert small.conll(loaded, docs) > 0.65
    found = [set(written(loaded, doc)) for doc in docs]
    assert detection_scores(zip(map(gold_mentions, docs), found, strict=True))["recall"] > 0.9
    assert written(loaded, parser("The nurse said that she was tired."))[0] == (1, 2)


def test_the_users_own_mentions_keep_their_edges(loaded, parser):
    doc = parser("The nurse said that she was tired.")
    doc.spans[keys.MENTIONS] = [doc[0:2], doc[4:5]]
    assert written(loaded, doc) == [(0, 2), (4, 5)]


def test_a_copy_and_a_batch_give_the_same_clusters(trained, loaded, parser, encoded):
    docs = small.gold(parser, "dev")[:12]
    together = [clusters_of(doc) for doc in loaded.pipe(doc.copy() for doc in docs)]
    assert encoded == [12]
    assert any(together)
    assert together == [clusters_of(trained(doc)) for doc in docs]


def test_long_docs_are_not_encoded_all_at_once(loaded, parser, encoded, monkeypatch):
    monkeypatch.setattr("spacy_latentcoref.model.encoder.batches.GROUP_TOKENS", 10)
    list(loaded.pipe(parser("Mia lost her key.") for _ in range(5)))
    assert encoded == [2, 2, 1]


@pytest.mark.parametrize("text", ["", " \n", "Go!", "It", "Mia", "\u200b", "Cats,\n\n dogs \n"])
def test_texts_with_next_to_nothing(loaded, parser, text):
    assert clusters_of(loaded(parser(text))) == []


@pytest.mark.parametrize(("rank", "rate"), [(4, 0.05), (0, 0.003)])
def test_an_encoder_learns_through_the_scorer(folder, parser, tmp_path, rank, rate):
    docs, losses = small.gold(parser)[:20], []
    settings = {"adapted_layers": [1, 2], "rank": rank, "learn": True, "learn_rate": rate}
    chosen = config(small.write(docs, tmp_path / "train.spacy"), 12, **settings)
    # Nothing else learns, so it is the encoder that lowers the loss.
    still = {"learn_rate": 0.0, "dropout": 0.0, "feature_dropout": 0.0}
    chosen["initialize"]["components"]["latent_coref"]["scorer"] |= still
    nlp = loop.train(chosen, report=lambda epoch, loss, score: losses.append(loss))
    assert losses[-1] < 0.9 * losses[0]

    component = nlp.get_pipe("latent_coref")
    reloaded = pickle.loads(pickle.dumps(component))
    moved = {n: own.any() for n, own in parameters_of(reloaded.resolver.parts.encoder).items()}
    assert len(moved) == (16 if rank else 8)
    assert all(moved.values()), moved
    plain, learnt, stored = (
        minilm.encode(encoder, docs[0])[0].states
        for encoder in (
            minilm.encoder(),
            *(c.resolver.parts.encoder for c in (component, reloaded)),
        )
    )
    # The one that learnt still runs in torch, and its copy in 8 bits.
    assert np.abs(learnt - stored).mean() < np.abs(learnt - plain).mean() / 4
    assert np.abs(learnt - plain).max() > 0.1
    assert reloaded.resolver.parts.edges.is_trained


def test_the_gradient_of_an_adapter_is_the_slope_of_the_loss(folder, parser, monkeypatch):
    monkeypatch.setattr(descent, "_NEGLIGIBLE", 0.0)
    encoder = minilm.BLOCK | {"adapted_layers": [1, 2], "rank": 0, "learn": True, "int8": False}
    network = {"@architectures": "latentcoref.NetworkScorer.v1", "dropout": 0, "feature_dropout": 0}
    structure = {
        "@misc": "latentcoref.RankingLatent.v1",
        "cost": recipe.DEFAULT["structure"]["cost"],
    }
    blocks = {
        "encoder": encoder,
        "scorer": network,
        "detector": small.ALL_NP,
        "structure": structure,
    }
    blocks = recipe.complete(blocks)
    model = CorefModel("en", blocks, recipe.build(blocks, "the test"), Lexicon.empty())
    trainer = Trainer(model, keys.CLUSTER_PREFIX)
    scorer = trainer.learner.optimizer.model
    instances = [each for doc in small.gold(parser)[:10] for each in trainer.instances(doc)]

    def loss():
        return sum(descent.add_gradients(scorer, model.parts.structure, each) for each in instances)

    loss()
    layer = scorer.layers[0]
    # The first changes the states, and the second the attention alone.
    for name, slope in {
        n: layer.get_grad(n).copy() for n in ("1.contract.change", "2.key.change")
    }.items():
        step, ends = slope / (slope**2).sum(), []
        for sign in (1, -1):
            layer.set_param(name, sign * step)
            ends.append(loss())
        layer.set_param(name, 0 * step)
        assert ends[0] - ends[1] == pytest.approx(2, rel=0.25), name


def test_a_frozen_encoder_keeps_its_adapters(folder, parser, tmp_path):
    corpus = small.write(small.gold(parser)[:12], tmp_path / "train.spacy")
    model = loop.train(config(corpus, 1, adapted_layers=[1])).get_pipe("latent_coref").resolver
    assert not model.parts.encoder.get_param("1.query.up").any()


def test_damaged_edge_weights_are_refused(loaded):
    bundle = loaded.resolver.to_bundle()
    bundle.parts["edges"].arrays["edges.table"] = np.zeros((3, 3))
    with pytest.raises(LatentCorefError, match="damaged"):
        CorefModel.from_bundle(bundle, "the test")


def test_training_encodes_once_and_resumes(folder, parser, encoded, tmp_path, monkeypatch):
    monkeypatch.setenv("LATENTCOREF_CACHE", str(tmp_path / "cache"))
    corpus = small.write(small.gold(parser)[:12], tmp_path / "train.spacy")
    first = loop.train(config(corpus, 2)).get_pipe("latent_coref").to_bytes()
    assert sum(encoded) == 12

    lost, damaged, *_ = (tmp_path / "cache").glob("encodings/*.npz")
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
