"""An encoder that the weights carry: made from one that learnt in torch, and back."""

import pickle

import numpy as np
import pytest
from spacy.tokens import Doc

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.scorers.parameters import parameters_of, set_parameters
from tests.encoder import minilm
from tests.training import small

TEXT = "Mia Olsen-Featherstonehaugh lost her key, and the neighbours found it in their garden. "
PORTABLE = minilm.BLOCK | {"@architectures": "latentcoref.PortableEncoder.v1"}
LEARNING = minilm.BLOCK | {"adapted_layers": [1, 2], "rank": 0, "learn": True, "int8": False}


@pytest.fixture(scope="module")
def plain(folder, parser):
    pytest.importorskip("onnx", reason="needs the extra [accurate]")
    return small.tiny(parser, "default").get_pipe("latent_coref").resolver


def adapted(plain, **changes):
    model, random = plain.with_blocks({"encoder": LEARNING | changes}), np.random.default_rng(0)
    values = parameters_of(model.parts.encoder).items()
    set_parameters(model.parts.encoder, {n: random.normal(0, 0.04, v.shape) for n, v in values})
    return model


def distance(first, second, doc):
    one, other = (minilm.encode(model.parts.encoder, doc)[0] for model in (first, second))
    levels = np.abs(one.attention.astype(int) - other.attention).mean()
    return np.abs(one.states - other.states).mean(dtype=np.float32) + levels / 40


def test_a_new_encoder_changes_no_score_until_it_has_learnt(plain, parser):
    mentions = plain.find_mentions(parser(TEXT * 2), Hints())
    before, after = (m.link(mentions) for m in (plain, plain.with_blocks({"encoder": LEARNING})))
    assert np.allclose(before.scores, after.scores, atol=1e-4)


@pytest.mark.parametrize("rank", [0, 16])
def test_an_export_computes_what_the_adapted_encoder_did(plain, parser, rank):
    learnt, doc = adapted(plain, rank=rank), parser(TEXT * 40)
    unadapted = plain.with_blocks({"encoder": PORTABLE})
    close = distance(learnt.with_blocks({"encoder": PORTABLE}), learnt, doc)
    assert close < min(0.15, distance(unadapted, learnt, doc) / 2)


def test_learning_goes_on_from_a_stored_encoder(plain, parser):
    learnt = adapted(plain)
    stored = learnt.with_blocks({"encoder": PORTABLE}).to_bundle()
    again = CorefModel.from_bundle(stored, "the test").with_blocks({"encoder": LEARNING})
    assert distance(again, learnt, parser(TEXT)) < 0.1


@pytest.mark.parametrize("change", [{"layers": [2]}, {"rank": 4}, {"adapted_layers": [1]}])
def test_an_encoder_that_would_lose_what_was_learnt_is_refused(plain, change):
    with pytest.raises(LatentCorefError, match="not the one that the pretrained weights"):
        adapted(plain).with_blocks({"encoder": LEARNING | change})


@pytest.fixture(scope="module")
def trained(plain, parser):
    config = small.config("default", small.corpus(parser), **{"training.max_epochs": 8})
    parts = config["initialize"]["components"]["latent_coref"]
    parts["encoder"], parts["detector"] = PORTABLE | {"window": 64}, small.ALL_NP
    parts["edges"] = {"@misc": "latentcoref.EncoderEdges.v1"}
    return loop.train(config).get_pipe("latent_coref")


def test_a_copy_needs_neither_the_hub_nor_torch(trained, parser, monkeypatch):
    data, docs = pickle.dumps(trained), small.gold(parser)
    monkeypatch.setattr("spacy_latentcoref.model.encoder.files.EncoderFiles.open", None)
    assert small.conll(pickle.loads(data), docs) == small.conll(trained, docs) > 0.65


@pytest.mark.parametrize("name", ["graph", "tokenizer"])
def test_a_damaged_encoder_is_named(trained, parser, name):
    bundle = pickle.loads(pickle.dumps(trained.resolver.to_bundle()))
    bundle.parts["encoder"].arrays[name] = bundle.parts["encoder"].arrays[name][:5000]
    with pytest.raises(LatentCorefError, match="weights in the test are damaged"):
        minilm.encode(CorefModel.from_bundle(bundle, "the test").parts.encoder, parser(TEXT))


@pytest.mark.parametrize(
    "words", [["7-" * 700, "it"], ["\u200b"], ["\ufeff", "[SEP]", "🙂", "\x00", "é\u0301"], []]
)
@pytest.mark.parametrize("pos", ["NOUN", "VERB"])
def test_any_text_is_encoded(trained, parser, words, pos):
    doc = Doc(parser.vocab, words, pos=[pos] * len(words))
    (encoding,) = minilm.encode(trained.resolver.parts.encoder, doc)
    assert encoding.states.shape == (len(words), 1, 384)
    assert np.isfinite(encoding.states).all()


def test_a_long_doc_is_read_once_and_in_sections(trained, parser, monkeypatch):
    encoder, read = trained.resolver.parts.portable_encoder, []

    def by_words_alone(passage):
        """Unlike a real encoder's, this output does not depend on where windows are cut."""
        own = passage.joined([], encoder.settings)
        codes = np.array([sum(word.strip().encode()) for word in passage.words])
        own.states[:, 0] = np.sin(codes[:, None] * np.arange(384))
        anchors = codes[passage.anchors]
        for back in range(1, 6):
            own.attention[back:, back - 1] = (anchors[back:] * anchors[:-back] % 256)[:, None, None]
        read.append(len(codes))
        return own

    monkeypatch.setattr(encoder, "encode", lambda passages, _: list(map(by_words_alone, passages)))
    doc = Doc.from_docs(small.gold(parser) * 3)
    whole = clusters_of(trained(doc.copy()))
    monkeypatch.setattr("spacy_latentcoref.model.encoder.layer.GROUP_TOKENS", 100)
    monkeypatch.setattr("spacy_latentcoref.features.antecedents._RUN", 16000)
    assert len(whole) > 20
    assert clusters_of(trained(doc.copy())) == whole
    assert max(read[1:]) < len(doc) / 2
    assert sum(read[1:]) < 1.3 * len(doc)
