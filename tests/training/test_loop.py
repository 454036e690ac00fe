"""Training from the project's configs."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_latentcoref import LatentCorefError, LatentCorefWarning
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.model.scorers.parameters import parameters_of
from tests.pipeline.plain import TEXT, alone, output, words
from tests.training import small
from tests.training.small import PART

# The other configs need corpora or an encoder of their own, and are tested with those.
VARIANTS = sorted(
    {path.stem for path in small.CONFIGS.glob("*.cfg")} - {"shipped", "accurate", "multilingual"}
)


def resolver_of(nlp):
    return nlp.get_pipe("latent_coref")


def parameters(nlp):
    scorer = resolver_of(nlp).resolver.parts.scorer
    return np.concatenate([own.ravel() for own in parameters_of(scorer).values()])


def quick(parser, variant="ranking_latent", **overrides):
    config = small.config(variant, small.corpus(parser), **{"training.max_epochs": 1, **overrides})
    config["initialize"]["components"]["latent_coref"]["detector"] = small.ALL_NP
    return config


def started(config, examples):
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize(lambda: examples)
    return nlp


def examples_of(docs):
    return [Example(doc.copy(), doc) for doc in docs]


def against_the_weights(parser):
    """Docs whose "she" is the object, where a trained resolver takes the subject."""
    docs = []
    for first, second in [("Mia", "Anna"), ("Sarah", "Emma"), ("Laura", "Julia")] * 3:
        doc = parser(f"{first} called {second}. She was late.")
        doc.spans["coref_clusters_1"] = [doc[2:3], doc[4:5]]
        docs.append(doc)
    return docs


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_learns_and_is_the_same_once_stored(parser, variant):
    trained, dev = resolver_of(small.tiny(parser, variant)), small.gold(parser, "dev")
    assert small.conll(trained, dev) > 0.35  # untrained weights link nothing, and score 0
    stored = resolver_of(alone()).from_bytes(trained.to_bytes())
    assert stored.to_bytes() == trained.to_bytes()
    for doc in dev[:10]:
        assert output(stored(doc.copy())) == output(trained(doc.copy()))


def test_no_two_variants_learn_the_same_weights(parser):
    learnt = {parameters(small.tiny(parser, variant)).tobytes() for variant in VARIANTS}
    assert len(learnt) == len(VARIANTS) >= 7


@pytest.mark.parametrize("variant", ["ranking_latent", "default"])
def test_the_same_seed_gives_the_same_bytes_and_another_seed_other_weights(parser, variant):
    """tests/robustness repeats this in a new process, with a trained detector."""
    configs = (quick(parser, variant, **{"system.seed": seed}) for seed in (1, 1, 2))
    one, again, two = map(loop.train, configs)
    assert resolver_of(again).to_bytes() == resolver_of(one).to_bytes()
    assert not np.array_equal(parameters(one), parameters(two))


@pytest.mark.parametrize("variant", ["ranking_latent", "default"])
def test_predicting_and_saving_in_mid_training_change_nothing(parser, variant):
    examples = examples_of(small.gold(parser)[:12])
    left_alone, watched = (started(quick(parser, variant), examples) for _ in range(2))
    for example in examples:
        left_alone.update([example])
        watched.update([example])
        watched(example.predicted.copy())
        resolver_of(watched).to_bytes()
    assert np.array_equal(parameters(watched), parameters(left_alone))
    assert parameters(watched).any()


def test_a_development_corpus_gives_a_score_for_each_epoch(parser):
    reports, dev = [], small.corpus(parser, "dev")
    config = quick(parser, **{"paths.dev": dev, "training.max_epochs": 2})
    nlp = loop.train(config, tune_bias=False, report=lambda *values: reports.append(values))
    epochs, losses, scores = zip(*reports, strict=True)
    assert epochs == (1, 2)
    assert losses[0] > losses[1] > 0
    assert scores[1] == pytest.approx(small.conll(resolver_of(nlp), small.gold(parser, "dev")))


def test_fine_tuning_the_packaged_weights_learns_the_new_and_keeps_the_old(nlp, parser, tmp_path):
    docs = against_the_weights(parser)
    config = spacy.util.load_config(
        small.CONFIGS / "default.cfg",
        overrides={
            "paths.train": small.write(docs, tmp_path / "new.spacy"),
            "components.latent_coref.pretrained": "en",
            "training.max_epochs": 20,
        },
    )
    tuned = resolver_of(loop.train(config))
    unseen = "Maria called Clara. She was late."
    assert words(nlp(unseen)) == [["Maria", "She"]]
    assert words(tuned(parser(unseen))) == [["Clara", "She"]]
    unrelated = "The farmers sold their truck because it was old."
    assert words(tuned(parser(unrelated))) == [["The farmers", "their"], ["their truck", "it"]]


@pytest.mark.parametrize("variant", ["ranking_latent", "default"])
def test_a_saved_pipeline_resumes_from_its_weights(parser, variant, tmp_path):
    trained, examples = small.tiny(parser, variant), examples_of(against_the_weights(parser))
    trained.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    optimizer = nlp.resume_training()
    nlp.update([Example(nlp.make_doc(""), nlp.make_doc(""))], sgd=optimizer)
    np.testing.assert_allclose(parameters(nlp), parameters(trained), atol=0.01)
    losses = [nlp.update(examples, sgd=optimizer)["latent_coref"] for _ in range(15)]
    assert losses[-1] < losses[0]
    assert words(nlp(examples[0].predicted)) == [["Anna", "She"]]


def test_unparsed_examples_are_parsed_by_the_components_before(parser):
    records = small.records("train")[:12]
    config = quick(parser)
    expected = started(config, parsed := examples_of(small.gold(parser)[:12]))
    expected.update(parsed)

    nlp = spacy.blank("en")
    for name in parser.pipe_names:
        nlp.add_pipe(name, source=parser)
    component = nlp.add_pipe("latent_coref")
    nlp.config["initialize"]["components"] = config.interpolate()["initialize"]["components"]
    examples = [Example(nlp.make_doc(r["text"]), small.annotated(nlp.make_doc, r)) for r in records]
    component.initialize(lambda: examples, nlp=nlp, **_settings(nlp))
    component.update(examples)
    assert np.array_equal(parameters(nlp), parameters(expected))
    assert not any(example.predicted.spans for example in examples)


def _settings(nlp):
    return spacy.registry.resolve(nlp.config["initialize"]["components"]["latent_coref"])


def test_gold_spans_off_the_pipelines_tokens_are_counted(parser):
    reference = Doc(parser.vocab, ["Mi", "a", "lost", "her", "key"], [0, 1, 1, 1, 0])
    reference.spans["coref_clusters_1"] = [reference[0:1], reference[3:4]]
    with pytest.warns(LatentCorefWarning, match="1 gold spans .* left out of training"):
        started(quick(parser), [Example(parser(reference.text), reference)])


def test_gold_under_the_default_prefix_trains_a_resolver_with_another(parser):
    config = quick(parser)
    expected = parameters(loop.train(config))
    config["components"]["latent_coref"]["prefix"] = "entity"
    assert np.array_equal(parameters(loop.train(config)), expected)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"paths.train": "nowhere"}, "not at nowhere.*latentcoref parse"),
        ({"training.max_epochs": 0}, "max_epochs of 1 or more"),
        ({"system.seed": -1}, "seed = -1"),
        ({"components.latent_coref.pretrained": "english"}, "neither packaged weights"),
        (
            {"components.latent_coref.pretrained": "en"},
            "variant is fixed. Remove trees, ",
        ),
        ({f"{PART}.features.bits": 99}, "bits = 99"),
        ({f"{PART}.features.colour": 1}, "colour"),
        ({f"{PART}.structure.@misc": "latentcoref.Nothing.v1"}, r"latentcoref\.Nothing\.v1"),
        ({f"{PART}.antecedents.@misc": "latentcoref.SoonFeatures.v1"}, "cannot be the resolver's"),
        ({f"{PART}.antecedents.@misc": "latentcoref.BestFirst.v1"}, "cannot be the resolver's"),
    ],
)
def test_a_fault_in_the_config_is_named(parser, overrides, message):
    with pytest.raises(LatentCorefError, match=f"(?s){message}"):
        loop.train(quick(parser, **overrides))


@pytest.mark.parametrize(
    ("split", "message"), [("train", "No training Doc has gold"), ("dev", "development corpus")]
)
def test_a_corpus_without_clusters_is_an_error(parser, tmp_path, split, message):
    path = small.write([parser(TEXT)], tmp_path / "plain.spacy")
    with pytest.raises(LatentCorefError, match=message):
        loop.train(quick(parser, **{f"paths.{split}": path}))


def test_a_corpus_without_a_parse_is_an_error(parser, tmp_path):
    docs = [small.annotated(parser.make_doc, record) for record in small.records("train")[:2]]
    with pytest.raises(LatentCorefError, match="no dependency parse"):
        loop.train(quick(parser, **{"paths.train": small.write(docs, tmp_path / "raw.spacy")}))
