import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from dataclasses import fields
from pathlib import Path

import pytest
import spacy
from weasel.util import load_project_config, parse_config_overrides

from scripts.project import __main__ as command_line
from scripts.project import closing, corpora, running, shipped
from scripts.project.settings import Settings
from spacy_latentcoref.weights import finder as weights

TRAINED = "training/sample-small-default"
PASSERS = ("data", "files", "trained", "selection", "measurement")


def spacy_project(folder, *arguments):
    """As a user types it who has not activated the environment."""
    command = [Path(sys.executable).with_name("spacy"), "project", "run", *arguments]
    environment = os.environ | {"PATH": os.defpath}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def trained(shared_project):
    done = spacy_project(shared_project, "train", ".", "--vars.corpus", "sample")
    assert done.returncode == 0, done.stderr
    assert "Epoch 2: loss" in done.stderr
    (shared_project / "stdout").write_text(done.stdout)
    (shared_project / "stderr").write_text(done.stderr)
    return shared_project


@pytest.fixture
def in_trained(trained, monkeypatch):
    monkeypatch.chdir(trained)


def recipe_of(pipeline):
    return weights.read(weights.find(pipeline, "en")).meta["recipe"]


def test_train_gives_a_pipeline_that_resolves_raw_text(trained):
    doc = spacy.load(trained / TRAINED)("Mia said that she was tired.")
    assert [mention.text for mention in doc.spans["coref_clusters_1"]] == ["Mia", "she"]


def test_train_echoes_no_empty_variable_and_ends_with_the_next_steps(trained):
    echoed = re.findall(r"scripts\.project .*", (trained / "stdout").read_text())
    assert len(echoed) == 3
    assert all(len(line) < 170 and "= " not in f"{line} " for line in echoed)
    ending = (trained / "stderr").read_text().rpartition("The pipeline is in")[2]
    assert f'spacy.load("{TRAINED}")' in ending and "toy data" in ending
    assert "spacy project run evaluate" in ending


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        (Settings(), 'spacy.load("training/ontogum-default")'),
        (Settings(language="xx"), '{"pretrained": "training/xx-default"}'),
        (Settings(corpus="ontonotes"), "latentcoref.DependencyTrees.v1"),
        (Settings(code="mine.py"), "after importing mine.py"),
    ],
)
def test_the_way_to_load_fits_what_was_trained(settings, shown):
    assert shown in closing.after_fit(settings) and "toy" not in closing.after_fit(settings)


def test_steps_that_are_up_to_date_are_not_redone(in_trained, step):
    printed = "".join(step(name, "corpus=sample") for name in ("convert", "parse", "fit"))
    assert printed.count("is up to date") == 5
    assert "Wrote" not in printed


def test_evaluate_prints_and_writes_the_scores(in_trained, step):
    printed = step("evaluate", "corpus=sample")
    scores = json.loads(Path("metrics/sample-small-default/test.json").read_text())
    assert scores["conll"] == pytest.approx(
        sum(scores[name]["f1"] for name in ("muc", "bcub", "ceafe")) / 3
    )
    assert scores["conll"] > 0.4 and "toy data" in printed
    assert f"{100 * scores['conll']:.2f}" in printed


def test_package_builds_a_wheel_that_requires_the_plugin(in_trained, step):
    printed = step("package", "corpus=sample", "version=1.2.3")
    (path,) = Path("packages").rglob("en_coref_sample_small_default-1.2.3-*.whl")
    assert f"pip install {path}" in printed
    with zipfile.ZipFile(path) as wheel:
        names = wheel.namelist()
        metadata = wheel.read(next(name for name in names if name.endswith("/METADATA")))
    assert any(name.endswith("latent_coref/resolver.npz") for name in names)
    assert b"Requires-Dist: spacy-latentcoref" in metadata.replace(b"_", b"-")


@pytest.mark.parametrize(
    ("variant", "structure"), [("trees", "AntecedentTree"), ("default", "EntityMention")]
)
def test_variables_select_variant_cost_epochs_and_train_plus_dev(
    in_trained, step, variant, structure
):
    variables = (f"variant={variant}", "cost=7", "epochs=1", "train_on_dev=true", "name=mine")
    printed = step("fit", "corpus=sample", *variables)
    assert "Epoch 1" in printed and "Epoch 2" not in printed and "on dev" not in printed
    assert "latentcoref train corpus/sample-small/train+dev training/mine" in printed
    assert len(list(Path("corpus/sample-small/train+dev").rglob("*.spacy"))) == 2
    chosen = recipe_of("training/mine")["structure"]
    assert structure in chosen["@misc"]
    assert chosen["cost"]["weight"] == 7


def test_missing_corpora_give_one_message(project):
    done = spacy_project(project, "train")
    assert done.returncode == 1
    assert done.stderr.count("Error") == 1 and "Traceback" not in done.stderr
    assert "spacy project run fetch . --vars.corpora gum" in done.stderr
    assert not (project / "corpus").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("convert corpus=gum", "Choose from ontogum"),
        ("convert corpus=sample variant=tree", "ranking_latent"),
        ("convert corpus=sample variant=mine.cfg", "mine.cfg: There is no such config"),
        ("convert corpus=sample language=zh", "is English"),
        ("convert corpus=sample model=no_such_model", "make setup PIPELINES=no_such_model"),
        ("convert corpus=sample epochs=0", "Give 1 or more"),
        ("convert corpus=sample epochs=many", "Give a whole number"),
        ("convert corpus=sample cost=nan", "Give 0 or more"),
        ("convert corpus=sample force=yes", "Give true or false"),
        ("convert corpus=sample name=../assets", "plain name"),
        ("parse corpus=sample", "Run `spacy project run convert` first"),
        ("evaluate corpus=sample", "Run `spacy project run train` first"),
        ("weights", "assets: bergsma-lin, gendered-words, gum, gap."),
        ("weights language=ar", "has no weights for ar"),
        ("weights language=es", "has no multilingual, ancora3. Put"),
        ("end-to-end-chinese", "has no multilingual. Put"),
        ("weights language=nb", "--vars.corpora narc"),
        ("convert language=de", "--vars.corpora gerdracor"),
        ("convert language=zh model=blank:zh", "--vars.ontonotes PATH"),
        ("convert language=sv", "Choose from en, de"),
        ("convert language=fr", "Only the command weights"),
        ("convert language=de corpus=litbank", "Leave the variable corpus out"),
        ("convert language=nl model=nl_core_news_sm", "parsed with nl_core_news_md"),
        ("convert language=xx epochs=2", "does not take the variable epochs"),
        ("convert corpus=sample code=mine.py", "mine.py: There is no such file"),
        ("experiment language=nb", "Choose from de, nl"),
        ("benchmark language=de", "is for English"),
    ],
)
def test_mistakes_are_named_before_any_work(project, step, arguments, message):
    assert message in step(*arguments.split(), fails=True)
    assert not (project / "corpus").exists()


def test_a_changed_input_setting_or_output_is_made_again(tmp_path):
    source, output, runs = tmp_path / "source", tmp_path / "output", []

    def ran(settings="a", force=False):
        before = len(runs)
        running.update(
            output, lambda: runs.append(shutil.copy(source, output)), [source], settings, force
        )
        return len(runs) > before

    source.write_text("one")
    assert [ran(), ran(), ran(force=True), ran("b"), ran("b")] == [True, False, True, True, False]
    source.write_text("two")
    assert ran("b")
    output.write_text("damaged")
    assert ran("b")
    output.unlink()
    assert ran("b")


@pytest.mark.parametrize("posix", [True, False], ids=["posix", "windows"])
def test_every_command_is_a_step_and_every_variable_arrives(project, posix):
    def settings(overrides):
        for command in load_project_config(project, overrides=overrides)["commands"]:
            (line,) = command["script"]
            _, _, _, name, *variables = shlex.split(line, posix=posix)
            assert name in command_line.STEPS
            yield command["name"], command_line.settings_from(variables)

    assert dict(settings({}))["convert"] == Settings()
    declared = set(load_project_config(project)["vars"]) - {"archives", *PASSERS}
    assert declared == {field.name for field in fields(Settings)} - {"experiment"}
    overrides = {"vars.ontonotes": "/données/my corpora", "vars.cost": 0, "vars.options": "--a=b c"}
    given = dict(settings(overrides))["lambda"]
    assert (given.ontonotes, given.cost) == (Path("/données/my corpora"), 0)
    assert (given.experiment, given.options) == ("lambda", "--a=b c")
    windows = "C:/new corpora/conll-2012"
    assert dict(settings({"vars.ontonotes": windows}))["convert"].ontonotes == Path(windows)
    chosen = {"name": "a b", "epochs": 3, "seed": 2, "cost": 1, "model": "m", "code": "my code.py"}
    given = dict(settings({f"vars.{name}": value for name, value in chosen.items()}))
    assert given["fit"] == Settings(**chosen)
    assert given["evaluate"].name == given["package"].name == "a b"


@pytest.mark.parametrize(
    "arguments", [["--vars.options=--a=1,2 --b-c"], ["--vars.options", " --a=1,2 --b-c"]]
)
def test_further_options_survive_spacys_command_line(arguments):
    options = parse_config_overrides(list(arguments))["vars.options"]
    assert Settings(options=options).further_options == ["--a=1,2", "--b-c"]


def test_a_rebuild_prepares_only_what_its_config_names(project):
    def parts(paths):
        Path("own.cfg").write_text(f"[paths]\ntrain = null\ndev = null\n{paths}\n")
        found = shipped.parts_of(Path("own.cfg"))
        return [corpus.parsed(split).as_posix() for corpus, split in found]

    main = ["corpus/ontogum-commercial/train", "corpus/ontogum-commercial/dev"]
    assert parts('cache = "training/cache"') == main
    assert parts('novels = "corpus/litbank/train"') == [*main, "corpus/litbank/train"]
    for path in ("corpus/ontogum/train", "corpus/ontogum/dev", "corpus/litbank/test"):
        with pytest.raises(ValueError, match="allow commercial use"):
            parts(f'more = "{path}"')


def test_the_splits_of_the_open_corpora(corpus):
    settings = Settings(assets=corpus("gum").parent)
    corpus("litbank-splits")

    def sizes(chosen):
        return [len(chosen.files(settings, split)) for split in ("train", "dev", "test")]

    assert sizes(corpora.ONTOGUM) == [177, 30, 30]
    assert sizes(corpora.ONTOGUM_COMMERCIAL) == [128, 20, 30]
    assert sizes(corpora.LITBANK) == [80, 10, 10]
    trees = corpora.ONTOGUM_TREES
    document = next(trees.read(trees.files(settings, "dev"), "dev", corpora.Report()))
    assert document.constituents and document.heads and document.clusters


def test_an_experiment_gets_its_corpus_and_variables(in_trained, step):
    printed = step(
        "experiment", "experiment=coverage", "corpus=sample", "options=--trees dependency"
    )
    assert "coverage corpus/sample-small/train corpus/sample-small/dev" in printed
    assert "dependency" in Path("metrics/sample-small/coverage.json").read_text()
