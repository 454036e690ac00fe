"""A damaged file gives our own error, or documents that every later step accepts."""

import json
import os
import random
import re
import shutil
import zlib

import pytest
from spacy.vocab import Vocab

from spacy_latentcoref.corpora.docs import to_doc
from spacy_latentcoref.corpora.formats import FORMATS, Report, read, write
from spacy_latentcoref.errors import InputError

ROUNDS = int(os.environ.get("LATENTCOREF_FUZZ_ROUNDS", "100"))
PIECES = [
    *"()|*-_#=\t \n\r\0[]{}\"',:;./\\²٣\xa0\u0301\u2028\x85\x1c\ufeff",
    *["", "0", "1", "2", "-1", "99", "9" * 5000, "1-2", "2-1", "1-99", "1.1", "null", "[]", "\n\n"],
    *[
        "(e1",
        "e1)",
        "Entity=",
        "# newdoc",
        "#end document",
        "#begin document",
        "SpacesAfter=\\ud800",
    ],
    *[
        "# meta::latentcoref = ",
        "# global.Entity = ",
        "-NONE-",
        "T1",
        "%00",
        "%ff",
        "###",
        "\\udc00",
    ],
]
VALUES = [None, True, -1, 0, 3, 10**30, 1.5, "", " ", "x\ny", [], [[]], {}, [0, 0], [[3, 1]]]


def damage_text(text, rng):
    for _ in range(rng.randint(1, 3)):
        pattern = rng.choice([r"\w+|\W", r"\w+|\W", r"\S+|\s+", r".*\n?"])
        parts = re.findall(pattern, text) or [""]
        at = rng.randrange(len(parts))
        piece = rng.choice([rng.choice(PIECES), rng.choice(parts), ""])
        parts[at : rng.choices([at, at + 1, len(parts)], [5, 10, 1])[0]] = [piece]
        text = "".join(parts)
    return text.encode()


def damage_value(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = damage_value(value[key], rng)
        return value
    return rng.choice(VALUES)


def check(path, format, rng, folder):
    """Whether the file was read."""
    options = {"skip_defects": rng.random() < 0.7, "keep_repeated": rng.random() < 0.2}
    try:
        documents = list(read(path, rng.choice([None, format]), report=Report(), **options))
    except InputError as error:
        assert len(error.message) < 500 and error.message.isprintable()
        return False
    for document in documents:
        assert all(0 <= a < b <= len(document.words) for c in document.clusters for a, b in c)
        assert len(to_doc(document, Vocab(), annotations=True)) == len(document.words)
    target = rng.choice([name for name, entry in FORMATS.items() if entry.write])
    write(documents, folder / "copy", target, report=Report())
    copies = read(folder / "copy", target, report=Report(), keep_repeated=True)
    assert sum(1 for _ in copies) >= sum(any(map(str.strip, d.words)) for d in documents)
    return True


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("story.v4_gold_conll", "conll"),
        ("story.conllu", "conllu"),
        ("story.jsonl", "jsonl"),
        ("story.jsonlines", "jsonlines"),
        ("story.tsv", "gap"),
        ("story.ptb", "trees"),
        ("story.ann", "brat"),
        ("story.txt", "brat"),
    ],
)
def test_damaged_text(samples, tmp_path, name, format):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    rng, text, outcomes = random.Random(name), (samples / name).read_text("utf-8"), set()
    for _ in range(ROUNDS):
        (tmp_path / name).write_bytes(damage_text(text, rng))
        outcomes.add(check(tmp_path / name, format, rng, tmp_path))
    assert outcomes == {True, False}


@pytest.mark.parametrize("format", ["jsonl", "jsonlines"])
def test_damaged_json_values(samples, tmp_path, format):
    path, rng, outcomes = tmp_path / "a.jsonl", random.Random(format), set()
    write(read(samples / "story.v4_gold_conll"), path, format)
    line = path.read_text("utf-8").splitlines()[0]
    for _ in range(ROUNDS):
        path.write_text(json.dumps(damage_value(json.loads(line), rng)))
        outcomes.add(check(path, format, rng, tmp_path))
    assert outcomes == {True, False}


def test_a_damaged_docbin(samples, tmp_path):
    path = tmp_path / "a.spacy"
    write(read(samples / "story.v4_gold_conll"), path)
    whole = path.read_bytes()
    flipped = whole[:99] + bytes([whole[99] ^ 1]) + whole[100:]
    for data in (b"", whole[:-20], flipped, zlib.compress(b"\x01"), zlib.compress(b"\x80")):
        path.write_bytes(data)
        with pytest.raises(InputError, match="not a whole DocBin"):
            list(read(path))
