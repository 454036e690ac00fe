"""docs/new-language.md, run on a small model-labelled sample."""

import json
import re
import runpy
import shlex
from pathlib import Path

import catalogue
import pytest
import spacy

from scripts.languages.__main__ import main
from spacy_latentcoref.corpora.docs import from_doc
from spacy_latentcoref.corpora.formats import write
from spacy_latentcoref.languages.checks import _RULES
from spacy_latentcoref.languages.profile import Profile
from tests.behaviour.suite import read_marked, with_clusters
from tests.languages.described import chains

PAGE = (Path(__file__).parents[2] / "docs" / "new-language.md").read_text("utf-8")
BLOCKS = re.findall(r"```(sh|python)\n(.*?)```", PAGE, re.DOTALL)
# The texts, the names that fill them, and a new text with its chain.
SAMPLES = {
    "es": (
        [
            "[{}]1 perdió [su]1 llave en el parque.",
            "[{}]1 visitó a [su]1 abuelo. El tren llegó tarde.",
            "[{}]1 vendió [su]1 casa, y nadie [le]1 ayudó.",
        ],
        "Lucía Pablo Carmen Javier Elena Diego",
        ("Marta abrió su maleta.", ["Marta", "su"]),
    ),
    "zh": (
        [
            "[{}]1丢了[他]1的钥匙。",
            "[{}]1走进教室。[他]1拿出课本。",
            "天气很冷。[{}]1穿上了[他]1的大衣。",
        ],
        "张伟 王强 李军 刘洋 陈杰 赵磊",
        ("王明走进教室。他拿出词典。", ["王明", "他"]),
    ),
}


def write_corefud(path, parser, texts, names):
    marked = [read_marked(text.format(name)) for name in names for text in texts]
    docs = (with_clusters(parser(text), clusters.values()) for text, clusters in marked)
    documents = list(map(from_doc, docs))
    for number, document in enumerate(documents):
        document.name = f"text{number}"
    write(documents, path)
    assert "Entity=(" in path.read_text("utf-8")


@pytest.fixture
def own_registry(monkeypatch):
    monkeypatch.setattr(catalogue, "REGISTRY", dict(catalogue.REGISTRY))


@pytest.mark.parametrize("lang", ["es" if spacy.util.is_package("es_core_news_md") else "zh"])
def test_the_page_leads_to_a_pipeline_that_loads(lang, latentcoref, pipeline_name, own_registry):
    """Without the Spanish pipeline, as in CI, the same commands run on Chinese."""
    texts, names, (text, chain) = SAMPLES[lang]
    model, names = pipeline_name(lang), names.split()
    parser = spacy.load(model)
    write_corefud(Path("train.conllu"), parser, texts, names[1:])
    write_corefud(Path("dev.conllu"), parser, texts, names[:1])
    for kind, block in BLOCKS:
        block = block.replace("es_core_news_md", model).replace(SAMPLES["es"][2][0], text)
        if kind == "python":
            Path("spanish.py").write_text(block, "utf-8")
            if doc := runpy.run_path("spanish.py").get("doc"):
                assert chains(doc) == [chain]
            continue
        for program, *arguments in map(shlex.split, block.splitlines()):
            if program == "latentcoref":
                latentcoref(*arguments)
            else:
                with pytest.raises(SystemExit, match="0"):
                    main(arguments[2:])
    assert chains(spacy.load("my-tuned-pipeline")(text)) == [chain]
    assert Profile(json.loads(Path("profile.json").read_text("utf-8"))).data["pronouns"]


def test_the_page_lists_every_key_of_a_profile():
    rows = re.findall(r"^\| (`.*?) \|", PAGE.partition("## A profile")[2], re.MULTILINE)
    assert {key for row in rows for key in re.findall(r"\w+", row)} == set(_RULES)
