"""spaCy's own commands: train, assemble, evaluate and package."""

import json

import pytest
import spacy
from packaging.requirements import Requirement
from spacy.cli import app
from typer.testing import CliRunner

from tests.pipeline.plain import MIA, TEXT, alone, output, words
from tests.training import small


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def after_the_parser(parser, config, resolver):
    names = parser.pipe_names
    config["nlp"]["pipeline"] = [*names, "latent_coref"]
    config["components"] = {name: {"source": "en_core_web_sm"} for name in names}
    config["components"]["latent_coref"] = resolver
    return config


@pytest.fixture(scope="module")
def trained(parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    small.config("ranking_latent", small.corpus(parser)).to_disk(folder / "config.cfg")
    dev = small.corpus(parser, "dev")
    printed = run(
        *("train", folder / "config.cfg", "--output", folder, "--paths.dev", dev),
        *("--training.eval_frequency", 2),
    )
    assert "COREF_CONLL_F" in printed
    return folder


@pytest.fixture(scope="module")
def assembled(parser, trained):
    resolver = {"source": str(trained / "model-last")}
    after_the_parser(parser, spacy.blank("en").config, resolver).to_disk(trained / "whole.cfg")
    run("assemble", trained / "whole.cfg", trained / "whole")
    return trained / "whole"


def test_every_config_has_what_train_reads_before_it_fills_in_the_defaults():
    paths = list(small.CONFIGS.rglob("*.cfg"))
    assert len(paths) > 10
    for path in paths:
        assert {"seed", "gpu_allocator"} <= set(spacy.util.load_config(path)["training"]), path


def test_train_keeps_the_weights_that_had_the_best_score(parser, trained):
    best = spacy.load(trained / "model-best")
    score = small.conll(best.get_pipe("latent_coref"), small.gold(parser, "dev"))
    assert best.meta["performance"]["coref_conll_f"] == pytest.approx(score, abs=1e-6)
    assert score > 0.5


def test_evaluate_scores_the_assembled_pipeline_on_raw_text(parser, trained, assembled, tmp_path):
    docs = [small.annotated(parser.make_doc, record) for record in small.records("dev")]
    corpus = small.write(docs, tmp_path / "raw.spacy")
    run("evaluate", assembled, corpus, "--output", tmp_path / "scores.json")
    last = spacy.load(trained / "model-last").get_pipe("latent_coref")
    score = json.loads((tmp_path / "scores.json").read_text())["coref_conll_f"]
    assert score == pytest.approx(small.conll(last, small.gold(parser, "dev")), abs=1e-6)


def test_package_gives_a_pipeline_that_loads_and_requires_the_plugin(parser, trained, tmp_path):
    run("package", trained / "model-last", tmp_path, "--name", "mine", "--build", "none")
    (folder,) = tmp_path.glob("en_mine-*")
    meta = json.loads((folder / "meta.json").read_text())
    assert any(
        name.replace("_", "-").startswith("spacy-latentcoref") for name in meta["requirements"]
    )
    packaged = spacy.load(folder / "en_mine" / folder.name)
    expected = spacy.load(trained / "model-last")(parser(TEXT))
    assert output(packaged(parser(TEXT))) == output(expected) != {}


def test_assemble_from_the_factory_keeps_the_packaged_weights(parser, tmp_path):
    alone().config.to_disk(tmp_path / "config.cfg")
    run("assemble", tmp_path / "config.cfg", tmp_path / "out")
    assert words(spacy.load(tmp_path / "out")(parser(TEXT)))[0] == MIA


def test_train_on_raw_text_after_a_frozen_parser(parser, tmp_path):
    docs = [small.annotated(parser.make_doc, record) for record in small.records("train")[:20]]
    path = small.write(docs, tmp_path / "raw.spacy")
    config = small.config("ranking_latent", path, **{"paths.dev": path, "training.max_epochs": 3})
    after_the_parser(parser, config, {"factory": "latent_coref"})
    config["training"] |= {"frozen_components": parser.pipe_names, "eval_frequency": 2}
    config.to_disk(tmp_path / "config.cfg")
    run("train", tmp_path / "config.cfg", "--output", tmp_path)
    nlp = spacy.load(tmp_path / "model-last")
    assert nlp.meta["performance"]["coref_conll_f"] > 0.5
    assert words(nlp(TEXT))[0] == MIA


@pytest.mark.parametrize("path", sorted(small.CONFIGS.rglob("*.cfg")), ids=lambda path: path.stem)
def test_debug_config_takes_every_config(path):
    assert "Config is valid" in run("debug", "config", path)


def test_debug_data(parser, tmp_path):
    small.config("ranking_latent", small.corpus(parser)).to_disk(tmp_path / "config.cfg")
    dev = small.corpus(parser, "dev")
    arguments = ["debug", "data", str(tmp_path / "config.cfg"), "--paths.dev", str(dev)]
    printed = CliRunner().invoke(app, arguments, catch_exceptions=False).output
    assert "Pipeline can be initialized with data" in printed and "checks passed" in printed


BENEPAR = {"trees": {"@misc": "latentcoref.BeneparTrees.v1", "model": "benepar_en3"}}


@pytest.mark.parametrize(
    ("factory", "config", "extras"),
    [
        ("latent_coref", {}, set()),
        ("latent_coref", {"pretrained": "en_accurate"}, {"hub"}),
        ("latent_coref", BENEPAR, {"benepar"}),
        ("kernel_mentions", BENEPAR, {"benepar"}),
    ],
)
def test_a_package_requires_the_extras_of_its_parts(tmp_path, factory, config, extras):
    nlp = spacy.blank("en")
    nlp.meta["requirements"] = []  # as in spaCy's own pipelines
    nlp.add_pipe(factory, config=config)
    nlp.to_disk(tmp_path / "saved")
    run("package", tmp_path / "saved", tmp_path, "--build", "none")
    meta = json.loads((tmp_path / "en_pipeline-0.0.0" / "meta.json").read_text())
    required = {
        each.name.replace("_", "-"): each for each in map(Requirement, meta["requirements"])
    }
    assert required["spacy-latentcoref"].extras == extras
