"""The manual's examples run and give what their comments say, and its names and links exist."""

import ast
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import catalogue
import pytest
import spacy
from spacy.language import Language
from typer.main import get_command

import spacy_latentcoref
from spacy_latentcoref import cli, keys
from tests.encoder import minilm

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES += sorted(ROOT.glob("spacy_latentcoref/weights/*/README.md"))
# Their examples need a trained pipeline, so these tests follow the whole page.
RUN_ELSEWHERE = {
    "correcting.md": "tests/corpora/test_correcting.py",
    "extending.md": "tests/training/test_extending.py",
    "new-language.md": "tests/languages/test_new_language.py",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def stated_value(line):
    try:
        return [ast.literal_eval(line.partition("  # ")[2])]
    except (SyntaxError, ValueError):
        return []


def skip_without_its_models(code):
    for name in re.findall(r'spacy\.load\("(\w+)"', code):
        if not spacy.util.is_package(name):
            pytest.skip(f"needs the pipeline {name}")
    for name in re.findall(
        r"^(?:from|import) (langchain\w+|llama_index|haystack|fastapi|pandas|datasets)", code, re.M
    ):
        pytest.importorskip(name, reason="needs the extra [recipes]")
    if "en_accurate" in code:
        minilm.folder()  # skips without the extra or the hub


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") and page.name not in RUN_ELSEWHERE],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_python_examples(page, tmp_path, monkeypatch):
    skip_without_its_models("".join(blocks(page, "python")))
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/corpora/samples/story.v4_gold_conll", "key.conll")
    names, checked = {}, 0
    for block in blocks(page, "python"):
        for node in ast.parse(block).body:
            code, line = ast.unparse(node), block.splitlines()[node.end_lineno - 1]
            if isinstance(node, ast.Expr) and stated_value(line):
                assert [eval(code, names)] == stated_value(line), line
                checked += 1
            else:
                exec(code, names)
    assert checked, "Let a comment state some result of the page's examples."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in anchors, f"{target}#{anchor}"


def test_pages_that_the_source_names_exist():
    files = [ROOT / "project.yml", *PAGES]
    files += [*ROOT.glob("spacy_latentcoref/**/*.py"), *ROOT.glob("scripts/**/*.py")]
    for file in files:
        for page in re.findall(r"\bdocs/[\w-]+\.md", file.read_text("utf-8")):
            assert (ROOT / page).exists(), f"{file} names {page}"


def test_shown_commands_have_their_options():
    commands = get_command(cli.app).commands
    lines = [
        line
        for page in PAGES
        for block in blocks(page, "sh")
        for line in re.findall(r"^latentcoref .*", block.replace("\\\n", " "), re.M)
    ]
    assert len(lines) > 10
    for line in lines:
        _, name, *words = shlex.split(line, comments=True)
        known = {o for each in commands[name].params for o in each.opts + each.secondary_opts}
        assert {word for word in words if re.fullmatch(r"--?[a-z-]+", word)} <= known, line


def public(heading):
    """Each row of that table in docs/api.md, as the quoted names of its two cells."""
    section = (ROOT / "docs/api.md").read_text("utf-8").split(f"\n## {heading}\n")[1]
    rows = re.findall(r"^\| (.*) \| (.*) \|$", section.split("\n## ")[0], re.M)[1:]
    assert rows
    return [[re.findall(r"`([\w.-]+)[^`]*`", cell) for cell in row] for row in rows]


def test_the_public_python_names_import():
    listed = {module: names for (module,), names in public("Python")}
    for module, names in listed.items():
        imported = import_module(module)
        assert [name for name in names if not hasattr(imported, name)] == [], module
    assert set(listed["spacy_latentcoref"]) == set(spacy_latentcoref.__all__)


def test_the_results_have_their_public_attributes(nlp):
    coref, index = nlp("Mia lost her key.")._.coref, spacy_latentcoref.EntityIndex()
    index.add(coref.doc, "story")
    objects = {
        "EntityIndex": index,
        "entity": index.entities[0],
        "doc._.coref": coref,
        "cluster": coref.clusters[0],
        "mention": coref.mentions[0],
        "resolved": coref.resolve(),
        "Conversation": spacy_latentcoref.Conversation(nlp),
        "chunk": coref.chunks()[0],
        "chunk.entities": coref.chunks()[0].entities[0],
        "quotation": nlp("“I lost it,” said Mia.")._.coref.quotations[0],
        "edit": coref.resolve().edits[0],
    }
    for (owner,), names in public("Results"):
        assert [name for name in names if not hasattr(objects[owner], name)] == [], owner


def test_the_public_settings_are_those_of_the_components():
    for (factory,), settings in public("Components"):
        assert set(settings) == set(Language.get_factory_meta(factory).default_config)


def test_the_public_registered_names_are_those_that_exist():
    listed = {
        (registry, f"latentcoref.{name}.v1")
        for (registry,), names in public("Registered names")
        for name in names
    }
    ours = re.compile(r"latentcoref\.\w+\.v1")
    assert listed == {key[-2:] for key in catalogue.REGISTRY if ours.fullmatch(key[-1])}


def test_the_public_commands_are_those_that_exist():
    listed = {name for names, _ in public("Commands") for name in names}
    assert listed == set(get_command(cli.app).commands)


def test_every_key_on_a_doc_is_listed():
    listed = {name for _, names in public("Keys and variables") for name in names}
    stored = {
        keys.MENTIONS,
        keys.MARKUP,
        keys.SPEAKERS,
        keys.CONSTITUENTS,
        keys.DOCUMENT,
        keys.HINTS,
        keys.LONE_NAMES,
    }
    assert stored | {f"{keys.CLUSTER_PREFIX}_N"} <= listed
