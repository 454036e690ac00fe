"""A resolver without a parser, over two layers of a small real encoder."""

import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from scripts.labelling.written import WRITTEN, read_written
from scripts.multilingual.parsing import documents_of
from spacy_latentcoref import EntityIndex, LatentCorefError, resolve_long
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.corpora.docs import clusters_of, to_doc
from spacy_latentcoref.corpora.hosted import type_of
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.lone_names import noted_names
from spacy_latentcoref.model.scorers.parameters import (
    fill_parameters,
    gradient,
    parameter,
    parameters_of,
)
from spacy_latentcoref.model.tagger import network, tags
from tests.encoder import minilm
from tests.training import small


def gold_docs():
    nlp = spacy.blank("es")
    records = list(read_written(WRITTEN / "es" / "chats.txt"))[:3]
    return [to_doc(own, nlp.vocab, annotations=False) for own in documents_of(records, nlp)]


def config(path, epochs, **encoder):
    chosen = spacy.util.load_config(small.CONFIGS / "multilingual.cfg")
    chosen["corpora"]["train"] = {"@readers": "latentcoref.Corpus.v1", "path": path}
    chosen["training"]["max_epochs"] = epochs
    parts = chosen["initialize"]["components"]["latent_coref"]
    parts["encoder"] = minilm.BLOCK | {"window": 128, "overlap": 32} | encoder
    parts["tagger"] |= {"width": 48}
    widths = {"mention_width": 24, "arc_width": 16, "context_width": 8}
    parts["scorer"] |= {**widths, "learn_rate": 0.01}
    return chosen


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    minilm.folder()
    return small.write(gold_docs(), tmp_path_factory.mktemp("tagger") / "train.spacy")


@pytest.fixture(scope="module")
def saved(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    loop.train(config(corpus, 60)).get_pipe("latent_coref").to_disk(folder)
    return str(folder)


@pytest.fixture(scope="module")
def nlp(saved):
    pipeline = spacy.blank("es")
    pipeline.add_pipe("latent_coref", config={"pretrained": saved})
    return pipeline


def pairs(doc):
    return {(a, b) for own in clusters_of(doc, hosted=True) for a in own for b in own if a < b}


def test_it_learns_phrases_dropped_subjects_and_attached_pronouns(nlp):
    found, wanted = set(), set()
    for number, gold in enumerate(gold_docs()):
        found |= {(number, *pair) for pair in pairs(nlp(gold.text))}
        wanted |= {(number, *pair) for pair in pairs(gold)}
    assert len(found & wanted) > 0.55 * len(wanted)
    assert {type_of(later) for _, _, later in found & wanted} == {None, "attached", "dropped"}


def test_it_changes_no_token_and_its_mentions_survive_storing(nlp):
    gold = gold_docs()[0]
    doc = nlp(gold.text)
    assert doc.to_array(["ORTH", "POS"]).tolist() == gold.to_array(["ORTH", "POS"]).tolist()
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert "dropped" in {mention.type for mention in stored._.coref.mentions}
    assert stored._.coref.to_json() == doc._.coref.to_json()
    assert pairs(pickle.loads(pickle.dumps(nlp))(gold.text)) == pairs(doc)


def test_a_parse_changes_nothing(nlp):
    plain, parsed = (nlp.make_doc(gold_docs()[1].text) for _ in range(2))
    for token in parsed:
        token.pos_, token.dep_, token.head, token.lemma_ = "NOUN", "nsubj", parsed[0], "x"
    assert pairs(nlp(parsed)) == pairs(nlp(plain)) != set()


def test_a_long_text_is_read_once_and_linked_from_a_file(nlp, monkeypatch):
    text, read = "\n\n".join(doc.text for doc in gold_docs() * 3), []
    encoder = nlp.get_pipe("latent_coref").resolver.parts.encoder.attrs["encoder"]
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda own, _: read.extend(own) or encode(own, _))
    monkeypatch.setattr("spacy_latentcoref.model.tagger.reading._SECTION", 600)
    whole = nlp(text)
    assert len(read) > 2
    assert sum(len(own.words) for own in read) < 1.3 * len(whole)
    monkeypatch.setattr("spacy_latentcoref.model.encoder.kept._IN_MEMORY", 1000)
    monkeypatch.setattr("spacy_latentcoref.features.antecedents._RUN", 3000)
    assert pairs(nlp(text)) == pairs(whole) != set()


def test_the_users_own_mentions_are_the_only_ones(nlp):
    doc = nlp.make_doc("La hija de Ana y Luis vino. Ella saludó.")
    doc.spans["coref_mentions"] = spans = [doc[0:6], doc[3:6], doc[5:6], doc[8:9]]
    found = nlp.get_pipe("latent_coref").resolver.find_mentions(doc, Hints()).spans.ranges()
    assert found == [(span.start, span.end) for span in spans]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["Ana", "él", ".", "\n\n", " ", "🙂", "\u200b", "他"]), max_size=9))
def test_any_text_gives_mentions_of_words(nlp, words):
    doc = nlp(Doc(nlp.vocab, words))
    assert all(m.span[0].text.strip() and m.head.text.strip() for m in doc._.coref.mentions)


def test_the_encoder_learns_from_the_tags_alone(corpus, tmp_path):
    """No Doc has two mentions, so no link teaches it."""
    vocab = spacy.blank("es").vocab
    doc = Doc(vocab, ["Ana", "vino", "."], pos=["PROPN", "VERB", "PUNCT"])
    doc.spans["coref_clusters_1"] = [doc[:1]]
    learning = {"adapted_layers": [1], "learn": True}
    trained = loop.train(config(small.write([doc], tmp_path / "one.spacy"), 2, **learning))
    adapters = parameters_of(trained.get_pipe("latent_coref").resolver.parts.encoder)
    assert all(own.any() for own in adapters.values())


def test_the_gradient_of_a_first_tokens_score_is_its_slope():
    model, random = network.build_tagger(4, 0.0), np.random.default_rng(0)
    model.initialize(X=3)
    fill_parameters(model, random)
    outputs, ends = random.normal(size=(6, network.N_OUTPUTS)), np.array([1, 4, 5])
    is_space = breaks = np.arange(6) == 2

    def scored(values):
        return network.first_token_scores(model, values, is_space, breaks, tags.PHRASE, ends)

    scores, backprop = scored(outputs)
    assert np.isfinite(scores).sum(axis=1).tolist() == [2, 2, 3]
    weights = random.normal(size=scores.shape) * np.isfinite(scores)
    d_outputs, step = np.zeros_like(outputs), random.normal(size=outputs.shape) * 1e-6
    backprop(weights, d_outputs)
    rise = np.nan_to_num(scored(outputs + step)[0], neginf=0) - np.nan_to_num(scores, neginf=0)
    assert (weights * rise).sum() == pytest.approx((d_outputs * step).sum(), rel=1e-3)
    assert gradient(model, "lengths").any() and not parameter(model, "lengths").any()


@pytest.mark.parametrize(
    ("change", "message"),
    [({"detector": small.ALL_NP}, "Remove detector"), ({"encoder": None}, "needs an encoder")],
)
def test_parts_that_do_not_go_with_a_tagger_are_refused(corpus, change, message):
    chosen = config(corpus, 1)
    chosen["initialize"]["components"]["latent_coref"] |= change
    with pytest.raises(LatentCorefError, match=message):
        loop.train(chosen)


def test_names_that_are_mentioned_once_reach_an_index(nlp):
    text = gold_docs()[0].text
    doc, index = nlp(text), EntityIndex()
    lone = {span.text for span in noted_names(doc)}
    assert lone and all(key.startswith("coref_clusters_") for key in doc.spans)
    stored = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    forms = {"plain": doc, "stored": next(stored), "long": resolve_long(nlp, text)}
    for name, own in forms.items():
        index.add(own, name)
        found = {text[a:b] for entity in index.entities for n, a, b in entity.mentions if n == name}
        assert lone & found, name
