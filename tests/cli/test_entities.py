import csv
import json
from pathlib import Path

from spacy_latentcoref.cli.batch.entity_table import as_csv, as_json, as_table

TALE = "Laura Finch lost the key. “Help me,” she said. Miss Finch was cross. The key was gone."


def test_the_table_lists_entities_by_size(latentcoref):
    header, first, second = latentcoref("entities", input=TALE).stdout.splitlines()
    assert header.split() == ["id", "name", "type", "gender", "mentions", "quotations", "aliases"]
    assert " ".join(first.split()) == "1 Laura Finch person feminine 4 1 Laura Finch; Miss Finch"
    assert second.index("thing") == header.index("type")


def test_files_by_their_ending_and_a_column_for_several_documents(latentcoref):
    Path("a.txt").write_text(TALE, "utf-16")
    Path("b.jsonl").write_text(json.dumps({"text": TALE}) + "\n{broken\n")
    latentcoref("entities", "a.txt", "--type", "thing", "-o", "out.json")
    assert [row["name"] for row in json.loads(Path("out.json").read_text())] == ["the key"]
    result = latentcoref("entities", "a.txt", "b.jsonl", "--top", 1, "-o", "out.csv", code=3)
    assert "b.jsonl, line 2" in result.stderr
    rows = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["document"], row["name"]) for row in rows] == [
        ("a.txt", "Laura Finch"),
        ("b.jsonl:1", "Laura Finch"),
    ]


def test_wrong_outputs_are_refused(latentcoref):
    Path("a.txt").write_text(TALE)
    assert "overwritten" in latentcoref("entities", "a.txt", "-o", "a.txt", code=1).stderr
    assert ".csv" in latentcoref("entities", "a.txt", "-o", "a.xlsx", code=2).stderr
    assert Path("a.txt").read_text() == TALE


def test_names_stay_text():
    rows = [{"name": "=SUM(A1)", "aliases": ["\x9b2J", "@x"]}, {"name": "小明", "aliases": []}]
    columns = ("name", "aliases")
    assert as_csv(rows, columns).splitlines()[1].startswith("'=SUM(A1),")
    assert as_table(rows, columns).splitlines()[1:] == ["=SUM(A1)  \\x9b2J; @x", "小明      -"]
    assert "\x9b" not in as_json(rows, columns) and json.loads(as_json(rows, columns)) == rows
