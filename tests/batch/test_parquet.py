import json
from decimal import Decimal
from pathlib import Path

import pytest

pa = pytest.importorskip("pyarrow", reason="needs the extra [dask]")
pq = pytest.importorskip("pyarrow.parquet")

TEXT, RESOLVED = "Mia lost her key.", "Mia lost Mia's key."


@pytest.fixture
def table(resolve):
    table = pa.table(
        {
            "id": pa.array(range(7), pa.int8()),
            "text": [TEXT, None, None, None, "", TEXT, None],
            "at": pa.array([1] * 7, pa.timestamp("ns")),
            "blob": [b"\xff"] * 7,
            "price": [Decimal("1.10")] * 7,
            "score": [float("nan")] * 7,
        }
    )
    pq.write_table(table, "in.parquet", row_group_size=3)
    return table


def test_columns_keep_their_types_and_stay_beside_their_results(resolve, table, monkeypatch):
    monkeypatch.setattr("spacy_latentcoref.cli.batch.parquet._BATCH_ROWS", 2)
    result = resolve("in.parquet", "-o", "out.parquet", code=3)
    assert "in.parquet, row 2: The field 'text' is null" in result.stderr
    out = pq.read_table("out.parquet")
    assert out.schema.types[:6] == table.schema.types
    assert out.select(range(5)).equals(table.select(range(5)).take([0, 4, 5]))
    assert out["coref_resolved"].to_pylist() == [RESOLVED, "", RESOLVED]
    assert json.loads(out["coref"][0].as_py())["clusters"][0]["name"] == "Mia"


def test_parquet_becomes_valid_json(resolve, table):
    row = json.loads(resolve("in.parquet", code=3).stdout.splitlines()[0])
    assert row.pop("coref")["resolved"]["text"] == RESOLVED
    at = "1970-01-01 00:00:00.000000001"
    assert row == {"id": 0, "text": TEXT, "at": at, "blob": "/w==", "price": "1.10", "score": None}


def test_jsonl_becomes_parquet_with_every_field(resolve):
    resolve("-o", "out.parquet", input=f'{{"text": "{TEXT}"}}\n{{"text": "", "tags": ["a"]}}\n')
    out = pq.read_table("out.parquet").to_pydict()
    assert (out["tags"], out["coref_resolved"]) == ([None, ["a"]], [RESOLVED, ""])


def test_a_field_of_two_types_is_named(resolve):
    lines = '{"text": "", "id": 1}\n{"text": "", "id": "b"}\n'
    assert "field 'id'" in resolve("-o", "out.parquet", input=lines, code=1).stderr


def test_an_empty_shard_gives_an_empty_shard(resolve, table):
    pq.write_table(table[:0], "empty.parquet")
    resolve("empty.parquet", "-o", "out/")
    assert pq.read_table("out/empty.parquet").column_names[-2:] == ["coref", "coref_resolved"]


def test_a_damaged_file_is_set_aside(resolve, table):
    Path("cut.parquet").write_bytes(Path("in.parquet").read_bytes()[:-30])
    result = resolve("cut.parquet", "in.parquet", "-o", "out/", code=3)
    assert "cut.parquet: This is not a whole Parquet file" in result.stderr
    assert [path.name for path in Path("out").glob("*.parquet")] == ["in.parquet"]


@pytest.mark.skipif(int(pa.__version__.split(".")[0]) < 21, reason="writes no view types")
def test_view_columns_pass_through(resolve):
    long = "longer than a view holds inline"
    table = pa.table(
        {
            "text": pa.array([TEXT, None, "", TEXT], pa.string_view()),
            "blob": pa.array([b"a", b"b", b"c", long.encode()], pa.binary_view()),
            "tags": pa.array([["a"], [], None, [long]], pa.list_(pa.string_view())),
        }
    )
    pq.write_table(table, "in.parquet")
    resolve("in.parquet", "-o", "out.parquet", code=3)
    out, rows = pq.read_table("out.parquet"), table.to_pylist()
    assert out.schema.types[:3] == table.schema.types
    assert out.select(range(3)).to_pylist() == [rows[0], *rows[2:]]
    assert out["coref_resolved"].to_pylist() == [RESOLVED, "", RESOLVED]
