"""docs/correcting.md, followed from raw text with its own commands."""

import json
import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from spacy_latentcoref.cli import app
from spacy_latentcoref.corpora.formats import read

PAGE = Path(__file__).parents[2] / "docs" / "correcting.md"
PAIRS = [("Mia", "Anna"), ("Susan", "Laura"), ("Emma", "Helen"), ("Julia", "Alice")]


def run(line):
    result = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def linked_to_she(path):
    return [
        document.words[cluster[0][0]]
        for document in read(path)
        for cluster in document.clusters
        if "She" in [document.words[start] for start, _ in cluster]
    ]


def corrected(task, name):
    """The task as it is exported once "She" points to that name."""
    text, result = task["data"]["text"], []
    for word in (name, "She"):
        value = {"start": text.index(word), "end": text.index(word) + len(word), "text": word}
        result.append({"id": word, "type": "labels", "value": value | {"labels": ["Mention"]}})
    result.append({"type": "relation", "from_id": "She", "to_id": name, "direction": "right"})
    return task | {"annotations": [{"result": result, "was_cancelled": False}]}


def test_the_model_learns_the_corrections(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for i, (first, second) in enumerate(PAIRS):
        Path(f"texts/{i}.txt").write_text(f"{first} called {second}. She was at home.")
    Path("texts/unchecked.txt").write_text("The dog wagged its tail.")
    predict, pick, train, resolve = re.findall(r"^latentcoref .*", PAGE.read_text("utf-8"), re.M)

    run(predict)
    assert "tasks.config.xml" in run(pick) and Path("tasks.config.xml").is_file()
    tasks = {
        Path(task["data"]["name"]).stem: task for task in json.loads(Path("tasks.json").read_text())
    }
    scores = [task["predictions"][0]["score"] for task in tasks.values()]
    assert scores == sorted(scores) and list(tasks)[-1] == "unchecked"

    before = linked_to_she("predicted.jsonl")
    assert len(before) == len(PAIRS)
    side = int(before[0] == PAIRS[0][0])  # the one that the model did not choose
    wanted = [pair[side] for pair in PAIRS]
    export = [corrected(tasks[str(i)], name) for i, name in enumerate(wanted)]
    Path("export.json").write_text(json.dumps([*export, tasks["unchecked"]]))

    (for_few_words,) = re.findall(r"`(--epochs \d+)`", PAGE.read_text("utf-8"))
    assert "tasks without an annotation: 1" in run(f"{train} {for_few_words}")
    run(resolve)
    assert linked_to_she("resolved.jsonl") == wanted


def test_the_least_sure_documents_are_picked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def record(name, *probabilities):
        mentions = [
            {"start_char": 2 * i, "end_char": 2 * i + 1, "probability": probability}
            for i, probability in enumerate([None, *probabilities])
        ]
        coref = {"clusters": [{"mentions": mentions}] * bool(probabilities)}
        return json.dumps({"id": name, "text": "a b c", "coref": coref}) + "\n"

    records = [record("none"), record("sure", 0.9), record("mixed", 0.2, 1), record("unsure", 0.5)]
    Path("a.jsonl").write_text("".join(records))
    run("latentcoref convert a.jsonl b.jsonl --least-sure 2")
    assert [document.name for document in read("b.jsonl")] == ["unsure", "mixed"]
    result = CliRunner().invoke(app, ["convert", "b.jsonl", "c.jsonl", "--least-sure", "1"])
    assert result.exit_code == 1 and "needs the probabilities" in result.output
