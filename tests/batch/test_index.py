import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_latentcoref import EntityIndex
from spacy_latentcoref.cli import app
from spacy_latentcoref.cli.batch import indexing, journal

TEXTS = [
    "The WTO warned of measles. It sent doctors to Chicago.",
    "The World Trade Organization met in Geneva. It has a budget.",
    "Laura Finch lives in Chicago. She runs a shop.",
    "The World Trade Organization (WTO) thanked Laura Finch. She smiled.",
]


@pytest.fixture
def folder(resolve):
    Path("in").mkdir()
    for name, texts in ("a", TEXTS[:2]), ("b", TEXTS[2:]):
        lines = (f'{{"price": 1.50, "text": {json.dumps(text)}}}\n' for text in texts)
        Path(f"in/{name}.jsonl").write_text("".join(lines))


def entities(*args, code=0):
    result = CliRunner().invoke(app, ["entities", *args], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def outcome(name):
    with EntityIndex(f"{name}.db") as index:
        return [path.read_text() for path in sorted(Path(name).glob("*.jsonl"))], index.entities


def test_clusters_have_the_ids_of_the_whole_run(resolve, folder):
    resolve("in", "-o", "one/", "--index", "one.db")
    files, found = outcome("one")
    records = [json.loads(line) for file in files for line in file.splitlines()]
    ids = [{own["entity_id"] for own in record["coref"]["clusters"]} for record in records]
    named = {own.name.lower().removeprefix("the "): own.id for own in found}
    assert ids[0] == ids[1] == {named["world trade organization"]}
    assert named["laura finch"] in ids[2] & ids[3]
    assert files[0].startswith('{"price": 1.50,')


def test_chunks_list_the_names_that_are_mentioned_once(resolve, folder):
    lines = resolve("in", "--chunks", "sentence", "--index", "i.db").stdout.splitlines()
    chicago = [
        (chunk["document"], chunk["chunk"], own["entity_id"])
        for chunk in map(json.loads, lines)
        for own in chunk["entities"]
        if own["name"] == "Chicago"
    ]
    assert chicago == [("in/a.jsonl:1", 1, 2), ("in/b.jsonl:1", 0, 2)]


@pytest.mark.parametrize("how", [["-j", 2, "--batch-size", 1], ["--dask", "-j", 1]])
def test_the_division_of_work_changes_nothing(resolve, folder, how):
    if "--dask" in how:
        pytest.importorskip("distributed", reason="needs the extra [dask]")
    resolve("in", "-o", "one/", "--index", "one.db")
    resolve("in", "-o", "many/", "--index", "many.db", *how)
    assert outcome("many") == outcome("one")


@pytest.mark.parametrize(
    ("owner", "method"), [(journal.Journal, "add"), (indexing.Indexer, "_name")]
)
def test_a_resumed_run_changes_nothing(resolve, folder, monkeypatch, owner, method):
    resolve("in", "-o", "one/", "--index", "one.db")
    calls, original = [], getattr(owner, method)

    def interrupted(*args):
        calls.append(1)
        if len(calls) == {"add": 3, "_name": 7}[method]:
            raise KeyboardInterrupt
        return original(*args)

    command = "in", "-o", "two/", "--index", "two.db", "--batch-size", 1
    monkeypatch.setattr(owner, method, interrupted)
    resolve(*command, code=130)
    resolve(*command)
    assert outcome("two") == outcome("one")


def test_the_collection_as_csv_and_graphml(folder):
    networkx = pytest.importorskip("networkx", reason="needs the extra [graph]")
    Path("=b\x01.txt").write_text("I like Chicago.")
    entities("in", "=b\x01.txt", "--index", "i.db", "-o", "nodes.csv", "--mentions", "m.csv")
    nodes, mentions = (
        list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))
        for name in ("nodes.csv", "m.csv")
    )
    (chicago,) = [row for row in nodes if row["name"] == "Chicago"]
    assert (chicago["type"], chicago["documents"]) == ("place", "3")
    assert {"id": chicago["id"], "document": "'=b\x01.txt", "start": "7", "end": "14"} in mentions
    entities("--index", "i.db", "-o", "g.graphml")
    graph = networkx.read_graphml("g.graphml")
    assert graph.nodes[chicago["id"]]["label"] == "Chicago" and graph.in_degree(chicago["id"]) == 3
    assert graph.size("weight") == len(mentions)


def test_aliases_reach_the_index(folder):
    def names(*options):
        listed = entities("in", "--across", "--type", "place", "-f", "json", *options).stdout
        return [row["name"] for row in json.loads(listed)]

    assert names() == ["Chicago", "Geneva"]
    assert names("--alias", "Geneva=Chicago") == ["Geneva"]


def test_a_later_option_keeps_the_stored_aliases(folder):
    entities("in", "--index", "i.db", "--alias", "Geneva=Chicago")
    listed = entities("--index", "i.db", "--apart", "Oslo", "--type", "place", "-f", "json").stdout
    assert [row["name"] for row in json.loads(listed)] == ["Geneva"]


def test_what_would_lose_data_is_refused(resolve, folder):
    assert "piped" in resolve("--index", "i.db", input=TEXTS[0], code=1).stderr
    assert "overwrite" in resolve("in", "-o", "x.jsonl", "--index", "x.jsonl", code=1).stderr
    assert "not an entity index" in resolve("in", "--index", "in/a.jsonl", code=1).stderr
    assert "no such index" in entities("--index", "i.db", code=1).stderr
    assert "--across" in entities("in", "-o", "g.graphml", code=2).stderr
