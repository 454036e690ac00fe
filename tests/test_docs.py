"""The examples of the README and the usage page run, and give what their comments say."""

import ast
import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from spacy_latentcoref import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES += sorted(ROOT.glob("spacy_latentcoref/weights/*/README.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def stated_value(line):
    try:
        return [ast.literal_eval(line.partition("  # ")[2])]
    except (SyntaxError, ValueError):
        return []


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md"])
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, checked = {}, 0
    for block in blocks(ROOT / page, "python"):
        for node in ast.parse(block).body:
            code, line = ast.unparse(node), block.splitlines()[node.end_lineno - 1]
            if isinstance(node, ast.Expr) and stated_value(line):
                assert [eval(code, names)] == stated_value(line), line
                checked += 1
            else:
                exec(code, names)
    assert checked >= 5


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
