"""Options, refusals and exit codes. The formats and the long runs are tested in ../batch."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_latentcoref import LatentCorefError

TEXT, RESOLVED = "Mia lost her key.", "Mia lost Mia's key."
COMMAND = [sys.executable, "-m", "spacy_latentcoref"]


@pytest.fixture
def resolve(latentcoref):
    Path("in").mkdir()
    Path("in/a.txt").write_text(TEXT)
    return lambda *args, **options: latentcoref("resolve", *args, **options)


def mentions(result):
    clusters = json.loads(result.stdout)["coref"]["clusters"]
    return [[mention["text"] for mention in cluster["mentions"]] for cluster in clusters]


def test_help_imports_nothing_heavy():
    code = (
        "import sys, spacy_latentcoref.cli; print(*{'spacy', 'numba', 'sklearn'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_a_folder_is_mirrored(resolve):
    Path("in/sub").mkdir()
    Path("in/sub/v1.2.md").write_text("Hi.")
    result = resolve("in", "-f", "text", "-o", "out/")
    written = {path.as_posix(): path.read_text() for path in Path("out").rglob("*.*")}
    assert written == {"out/a.txt": RESOLVED, "out/sub/v1.2.txt": "Hi."}
    assert (result.stdout, result.stderr) == ("", "Resolved 2 documents into out.\n")


@pytest.mark.parametrize(
    "arguments",
    [
        "in/a.txt -o in/a.txt",
        "in/a.txt -o in/../in/a.txt",
        "in -f text -o in",
        "in -o in/a.txt",
        "in -o symbolic.txt",
        "in -o hard.txt",
        "in --rejected in/a.txt",
        "in -o out.jsonl --rejected in/a.txt",
        "in -f text -o in --dask",
    ],
)
def test_the_input_is_never_overwritten(resolve, arguments):
    if "--dask" in arguments:
        pytest.importorskip("distributed", reason="needs the extra [dask]")
    os.symlink("in/a.txt", "symbolic.txt")
    os.link("in/a.txt", "hard.txt")
    assert "would be overwritten" in resolve(*arguments.split(), code=1).stderr
    assert Path("in/a.txt").read_text() == TEXT


def test_redirections_to_and_from_the_input_are_seen(resolve):
    with open("in/a.txt", "rb") as reading, open("in/a.txt", "ab") as appending:
        for arguments, streams in [
            (["-o", "in/a.txt"], {"stdin": reading}),
            (["in/a.txt"], {"stdout": appending}),
        ]:
            done = subprocess.run(
                [*COMMAND, "resolve", *arguments], stderr=subprocess.PIPE, **streams
            )
            assert (done.returncode, b"would be overwritten" in done.stderr) == (1, True)
    assert Path("in/a.txt").read_text() == TEXT


def test_two_inputs_cannot_share_an_output(resolve):
    Path("in/a.md").write_text("Hi.")
    assert "Both in/a.md and in/a.txt" in resolve("in", "-o", "out/", code=1).stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("options", ["-o pipe", "--rejected pipe", "--rejected pipe -o out.jsonl"])
def test_a_named_pipe_is_written_to_and_not_replaced(resolve, options):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        resolve(*options.split(), input='{"text": "Hi."}\nbad', code=3)
        assert json.loads(pipe.read())
    assert Path("pipe").is_fifo()


def test_a_linked_output_is_written_through(resolve):
    os.symlink("real.txt", "link.txt")
    resolve("in", "-o", "link.txt")
    assert Path("real.txt").read_text() == RESOLVED


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("missing.txt", 1, "missing.txt: There is no such file"),
        ("in -o in/a.txt/b.jsonl", 1, "in/a.txt"),
        ("in -o out.jsonl --model no_such_model", 1, "spacy download no_such_model"),
        ("in -o out.jsonl --model in", 1, "Cannot load"),
        ("in -o out.jsonl --pretrained no_such_weights", 1, "no_such_weights"),
        ("in -o out.xlsx", 2, "Cannot tell the format"),
        ("in -f jsonl -o out.jsonl.gz", 2, "not compressed"),
        ("in --output=", 2, "empty"),
        ("- -", 1, "only once"),
        pytest.param("Mia" * 200, 1, "pipe it to standard input", id="a text as the path"),
        ("in --dask", 2, "writes a folder"),
        ("in in -o out.parquet", 2, "FOLDER/"),
        ("in --encoding klingon", 2, "not a text encoding"),
        ("in --threshold nan", 2, "--threshold"),
        ("in --alias IBM", 2, "two or more names"),
        ("in --gender Kim=tall", 2, "feminine"),
        ("in --output-field text", 2, "overwrite the text"),
    ],
)
def test_a_mistake_is_explained_and_leaves_nothing_behind(resolve, arguments, code, message):
    assert message in resolve(*arguments.split(), code=code).stderr
    assert os.listdir() == ["in"]


def test_a_bad_file_is_set_aside_until_it_is_mended(resolve):
    Path("in/b\x1b.txt").write_bytes("Zoë left.".encode("cp1252"))
    result = resolve("in", "-o", "out.jsonl", code=3)
    assert "Set aside: in/b\\x1b.txt" in result.stderr
    assert "--encoding" in json.loads(Path("out.jsonl.rejected").read_text())["error"]
    resolve("in", "-o", "out.jsonl", "--encoding", "cp1252")
    assert len(Path("out.jsonl").read_text().splitlines()) == 2
    assert not Path("out.jsonl.rejected").exists()


def test_lines_keep_their_numbers_when_some_are_set_aside(resolve):
    Path("in/a.txt").write_bytes(b"\xe9\none\n\xe9\n\xe9\ntwo\n")
    Path("in/b.txt").write_bytes(b"\xe9\nthree\n")
    result = resolve("in", "--input-format", "lines", "-f", "text", code=3)
    assert result.stdout.splitlines() == ["", "one", "", "", "two", "", "three"]


def test_input_that_is_all_bad_fails_and_keeps_the_earlier_output(resolve):
    Path("out.jsonl").write_text("earlier")
    resolve("-o", "out.jsonl", "--rejected", "bad.jsonl", input='{"body": "Hi."}', code=1)
    assert Path("out.jsonl").read_text() == "earlier"
    assert json.loads(Path("bad.jsonl").read_text())["record"] == '{"body": "Hi."}'


def test_settings_reach_the_resolver(resolve):
    assert mentions(resolve("in")) == [["Mia", "her"]]
    assert mentions(resolve("in", "--threshold", 1, "--singletons"))[:1] == [["Mia"]]


def test_hints_reach_the_resolver(resolve):
    text = "IBM hired Kim and Anna. Big Blue paid him well."
    result = resolve("--alias", "IBM = Big Blue", "--gender", "Kim=Masculine", input=text)
    assert mentions(result) == [["IBM", "Big Blue"], ["Kim", "him"]]


def test_options_reach_the_rewriting(resolve):
    assert resolve("in", "-f", "text", "--brackets").stdout == "Mia lost her [Mia] key."


def test_a_language_needs_no_spacy_pipeline(latentcoref, monkeypatch):
    asked = []

    def load(model, pretrained, **settings):
        asked.append((model, pretrained))
        raise LatentCorefError("Stopped.")

    for module in ("batch.worker", "evaluate"):
        monkeypatch.setattr(f"spacy_latentcoref.cli.{module}.load_pipeline", load)
    for command in (["resolve"], ["entities"], ["evaluate", "a.jsonl"]):
        latentcoref(*command, "--lang", "ar", input="كتابه", code=1)
    latentcoref("evaluate", "a.jsonl", "--lang", "ar", "--pretrained", "xx", code=1)
    latentcoref("evaluate", "a.jsonl", "--lang", "en", code=1)
    others = [("blank:ar", "xx"), ("en_core_web_sm", None)]
    assert asked == [("blank:ar", "multilingual")] * 3 + others
    latentcoref("train", "a.jsonl", "out", "--lang", "ar", "--model", "blank:de", code=2)


def test_a_language_that_spacy_lacks_is_told_of_xx(latentcoref):
    assert "xx for any other" in latentcoref("resolve", "--lang", "xq", input="a", code=1).stderr
