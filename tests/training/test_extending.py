"""docs/extending.md, followed as it is written."""

import json
import re
import shlex
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import catalogue
import numpy as np
import pytest
import spacy
from typer.testing import CliRunner

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.cli import app
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.features.base import Features
from spacy_latentcoref.mentions.table import RECORD
from spacy_latentcoref.structures.arcs import label_arcs
from tests.pipeline.plain import MIA, TEXT, alone, words
from tests.structures.cases import all_arcs
from tests.training import small

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def forget():
    """As in a new process."""
    sys.modules.pop("variant", None)
    for key in [key for key in catalogue.REGISTRY if key[-1].startswith("my.")]:
        del catalogue.REGISTRY[key]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("variant.py").write_text(blocks("python")[0])
    yield
    forget()


def test_the_variant_trains_loads_and_has_its_own_gold_structure_and_cost(parser, monkeypatch):
    base = (small.CONFIGS / "ranking_latent.cfg").read_text("utf-8")
    base = base.replace(
        f"[{small.PART}]", f"[{small.PART}]\nlexicon = {json.dumps(small.lexicon())}"
    )
    Path("variant.cfg").write_text(
        base[: base.index(f"[{small.PART}.structure]")] + blocks("ini")[0]
    )
    small.write(small.gold(parser)[:40], "train.spacy")
    result = CliRunner().invoke(app, shlex.split(blocks("sh")[0])[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.output

    forget()
    with pytest.raises(LatentCorefError, match=r'needs "my\..*Import the code'):
        alone(pretrained="my-pipeline")(parser(TEXT))
    names = {}
    exec(blocks("python")[1], names)
    assert words(names["doc"])[0] == MIA

    arcs = all_arcs(4)
    structure = names["nlp"].get_pipe("latent_coref").resolver.parts.structure
    problem = structure.problem(arcs, label_arcs(arcs, np.array([0, 1, 0, 0])))
    assert arcs.antecedent[problem.permitted].tolist() == [-1, -1, 0, 0]
    assert problem.cost[arcs.anaphor == 3] == pytest.approx([100, 0, 50 + 12.5 * np.log(2), 0])

    forget()
    points = re.findall(r'"(.*)" = "(.*)"', blocks("toml")[0])
    installed = [EntryPoint(name, value, "spacy_misc") for name, value in points]
    monkeypatch.setattr(spacy.registry.misc, "_get_entry_points", lambda: installed)
    assert words(alone(pretrained="my-pipeline")(parser(TEXT)))[0] == MIA


def with_own_features(parser):
    names = {}
    exec(blocks("python")[2], names)
    config = small.config("ranking_latent", small.corpus(parser), **{"training.max_epochs": 2})
    block = spacy.util.load_config_from_str(
        f"[initialize]\n[initialize.components]\n[{small.PART}]\n{blocks('ini')[1]}"
    )
    parts = config["initialize"]["components"]["latent_coref"]
    parts |= block["initialize"]["components"]["latent_coref"]
    parts["detector"] = small.ALL_NP
    return config, names["FewFeatures"]


def test_the_feature_set_learns_and_a_new_version_refuses_its_weights(parser):
    config, features = with_own_features(parser)
    trained = loop.train(config).get_pipe("latent_coref")
    assert small.conll(trained, small.gold(parser, "dev")) > 0.35
    data, features.version = trained.to_bytes(), 2
    with pytest.raises(LatentCorefError, match="feature version 1"):
        trained.from_bytes(data)


@pytest.mark.parametrize(
    "ids",
    [lambda n: np.full((n, 2), 1 << 16), lambda n: np.full((n, 2), -1), lambda n: np.ones((1, 2))],
)
def test_ids_that_do_not_fit_the_table_are_an_error(parser, ids):
    config, features = with_own_features(parser)
    features.for_arcs = lambda self, mentions, arcs: Features.of_ids(
        ids(len(arcs)).astype(np.int32)
    )
    with pytest.raises(LatentCorefError, match="FewFeatures must give"):
        loop.train(config)


def test_the_page_names_only_what_there_is():
    tables = [
        line for line in PAGE.splitlines() if line.startswith("| `") and "`Arcs` |" not in line
    ]
    named = set(re.findall(r"`([A-Z][a-z]+[A-Z]\w+)`", "\n".join(tables))) - {"FeatureSet"}
    registered = {key[-1] for key in catalogue.REGISTRY}
    assert len(named) > 20
    assert {f"latentcoref.{name}.v1" for name in named} <= registered
    fields = re.findall(r"`(\w+)`", re.search(r"fields are.*?\.", PAGE, re.DOTALL)[0])
    assert set(fields) <= set(RECORD.names)
