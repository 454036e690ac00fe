import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.cli.batch import run
from spacy_latentcoref.cli.batch.job import Job, Pipeline
from spacy_latentcoref.cli.batch.reading import read_records
from spacy_latentcoref.cli.batch.records import Result
from spacy_latentcoref.cli.batch.sources import find_sources
from spacy_latentcoref.cli.batch.table_output import write_table

TEXT, RESOLVED = "Mia lost her key.", "Mia lost Mia's key."
PIPELINE = Pipeline.describe("en_core_web_sm")


@pytest.fixture
def through(resolve):
    def run(table, name="in.csv", out=None, *options, code=0):
        Path(name).write_bytes(table if isinstance(table, bytes) else table.encode())
        out = out or name.replace("in", "out")
        resolve(name, "-o", out, *options, code=code)
        return Path(out).read_bytes().decode()

    return run


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ('id,text\n"007",$T\n', 'id,text,coref_resolved\n"007",$T,$R\n'),
        ("\ufeffText;n\r\n$T;1,5", "\ufeffText;n;coref_resolved\r\n$T;1,5;$R\r\n"),
        ("sep=|\nid|text\n1|$T\n", "sep=|\nid|text|coref_resolved\n1|$T|$R\n"),
        ("Keys,\n\nid, TEXT\n1, $T\n", "Keys,\n\nid, TEXT,coref_resolved\n1, $T,$R\n"),
        ("id,text\n\n,\n1\n2,$T,\n", "id,text,,coref_resolved\n\n,,,\n1,,,\n2,$T,,$R\n"),
        ('text,n\r"$T\n\n""Oh""",1\r', 'text,n,coref_resolved\r"$T\n\n""Oh""",1,"$R\n\n""Oh"""\r'),
        ("text\nOh, well; so.\n", 'text,coref_resolved\n"Oh, well; so.","Oh, well; so."\n'),
        ("id,text\n", "id,text,coref_resolved\n"),
    ],
)
def test_a_table_comes_back_as_it_was_with_one_more_column(through, table, expected):
    assert through(table.replace("$T", TEXT)) == expected.replace("$T", TEXT).replace(
        "$R", RESOLVED
    )


def test_tsv_with_and_without_quoting(through):
    assert through('text\n"a\tb"\n', "in.tsv") == 'text\tcoref_resolved\n"a\tb"\t"a\tb"\n'
    said = '"Go," I said.'
    assert through(f"text\n{said}\n", "in.tsv") == f"text\tcoref_resolved\n{said}\t{said}\n"
    assert through("n;text\n1;a,b\n", "in.csv", "o.tsv") == "n\ttext\tcoref_resolved\n1\ta,b\ta,b\n"


def test_another_encoding_becomes_utf8_that_excel_recognises(through):
    expected = "\ufefftext\tcoref_resolved\nZoë\tZoë\n"
    assert through("text\nZoë\n".encode("utf-16"), "in.tsv") == expected
    saved = "text\nZoë\n".encode("cp1252")
    assert through(saved, "in.tsv", None, "--encoding", "cp1252") == expected


@pytest.mark.parametrize("text", ["=1+1", "+A1", "- Go.", "@SUM(A1)", " =A1", "\t1"])
def test_no_added_cell_is_a_formula(through, text):
    _, row = csv.reader(io.StringIO(through(f"id,text\n=B1,{text}\n")))
    assert row == ["=B1", text, f"'{text}"]


def test_other_input_becomes_a_table(resolve):
    lines = f'{{"text": "{TEXT}", "n": -1.10}}\n{{"text": "=A1", "=b": [1.0, null], "n": true}}'
    assert list(csv.reader(io.StringIO(resolve("-f", "csv", input=lines).stdout))) == [
        ["text", "n", "'=b", "coref_resolved"],
        [TEXT, "-1.10", "", RESOLVED],
        ["'=A1", "true", "[1.0, null]", "'=A1"],
    ]


def test_a_table_becomes_jsonl_with_every_cell(through):
    record = json.loads(through(f",n,n,Text,\n0,1,2,{TEXT},\n", "in.csv", "out.jsonl"))
    assert record.pop("coref")["resolved"]["text"] == RESOLVED
    assert record == {"column_1": "0", "n": "1", "n_3": "2", "text": TEXT}


def test_a_row_with_too_many_cells_is_reported_and_kept(through):
    out = through("id,text\n1,Oh, well.\n2,Hi.\n", code=3)
    assert out == "id,text,,coref_resolved\n1,Oh, well.,\n2,Hi.,,Hi.\n"
    report = json.loads(Path("out.csv.rejected").read_text())
    assert (report["line"], report["record"]) == (2, "1,Oh, well.")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (b"id;kind;body\n1;text;Hi.\n", "(fields: 'id', 'kind', 'body')"),
        (b"", "no field 'text'"),
        (b"text,text\na,b\n", "2 columns"),
        (b"text,coref_resolved\na,b\n", "--output-field"),
        (b'id,text\n1,a\n2,"Go\n3,b\n', "Line 3: A cell opens with a double quote"),
        (b"text\na\nZo\xeb\n", "Line 3: The bytes are not UTF-8"),
    ],
)
@pytest.mark.parametrize("output", ["-", "out.csv"])
def test_a_table_in_doubt_is_set_aside_whole(resolve, table, message, output):
    Path("in.csv").write_bytes(table)
    result = resolve("in.csv", "-f", "csv", "-o", output, code=1)
    assert message in result.stderr
    assert not result.stdout
    assert not Path("out.csv").exists()


def test_an_empty_text_column_is_pointed_out(resolve):
    Path("in.tsv").write_text("text,body\n,Hi.\n")
    assert "The column 'text' is empty" in resolve("in.tsv").stderr


def test_a_pipe_and_a_folder(resolve):
    table, expected = f"n;text\n1;{TEXT}\n", f"n;text;coref_resolved\n1;{TEXT};{RESOLVED}\n"
    assert resolve("--input-format", "csv", "-f", "csv", input=table).stdout == expected
    Path("in").mkdir()
    Path("in/a.csv").write_text(table)
    Path("in/b.CSV.gz").write_bytes(gzip.compress(table.encode()))
    resolve("in", "-o", "out/")
    assert Path("out/a.csv").read_text() == Path("out/b.csv").read_text() == expected
    assert "FOLDER/" in resolve("in", "-o", "all.csv", code=2).stderr


def test_results_are_not_put_beside_other_texts(resolve, monkeypatch):
    Path("in.csv").write_text("text\na\nb\n")
    write_results = run.write_results

    def sort_first(*arguments):
        Path("in.csv").write_text("text\nb\na\n")
        write_results(*arguments)

    monkeypatch.setattr(run, "write_results", sort_first)
    assert "changed during the run" in resolve("in.csv", "-o", "out.csv", code=1).stderr


CELLS = st.text('ab ,;\t"\n\ré', max_size=6)


@pytest.mark.filterwarnings("ignore:.*is empty")
@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t"))
def test_any_cells_survive(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("n", "text"), *rows])
    job, sources, out = Job(PIPELINE, "csv"), find_sources([path]), io.BytesIO()
    records = list(read_records(job, sources[0]))
    assert [record.text for record in records] == [b for a, b in rows if (a + b).strip()]
    results = (
        Result(0, r.line, json.dumps({"text": r.text, "coref_resolved": f"x{r.text}"}).encode())
        for r in records
    )
    write_table(job, results, out, sources)
    _, *written = csv.reader(io.StringIO(out.getvalue().decode(), newline=""), delimiter=delimiter)
    assert written == [[a, b, f"x{b}" if (a + b).strip() else ""] for a, b in rows]


def texts_of(tmp_path, table):
    (tmp_path / "in.tsv").write_text(table)
    (source,) = find_sources([tmp_path / "in.tsv"])
    return [getattr(own, "text", None) or own.reason for own in read_records(Job(PIPELINE), source)]


@pytest.mark.parametrize(
    ("table", "texts"),
    [
        ('id\ttext\n1\t"Go\n2\tb\n3\tNow"\n4\td\n', ['"Go', "b", 'Now"', "d"]),
        ('text\tid\n"Go\t1\nNow"\t2\n', ['"Go', 'Now"']),
        ('id\ttext\n1\t"Go\t\n2\tNow"\t\n', ['"Go', 'Now"']),
        ('text\tsize\n"Go\t5"\n', ['"Go']),
        ('id\ttext\n1\t"Go\n\nnow"\n2\tb\n', ["Go\n\nnow", "b"]),
        ('id\ttext\n1\t"a\tb\nc"\n', ["a\tb\nc"]),
        ('text\n"Say\n""hi"""\nb\n', ['Say\n"hi"', "b"]),
    ],
)
def test_a_quotation_in_tsv_swallows_no_rows_and_a_quoted_cell_stays_whole(tmp_path, table, texts):
    assert texts_of(tmp_path, table) == texts


@pytest.mark.parametrize(
    "table",
    ['text\n"Go\nb\nNow"\n', 'id\ttext\n1\t"a\n\tb"\n', 'id\ttext\tn\n1\t"Go\n2\tNow"\t5\n'],
)
def test_tsv_that_can_be_read_both_ways_is_refused(tmp_path, table):
    (reason,) = texts_of(tmp_path, table)
    assert "Row 2 has a cell that opens with a double quote" in reason


@pytest.mark.parametrize("output", ["csv", "jsonl", "spacy", "parquet", "chunks"])
def test_a_field_past_the_nesting_limit_costs_only_its_record(resolve, output):
    if output == "parquet":
        pytest.importorskip("pyarrow", reason="needs the extra [dask]")
    lines = (f'{{"text": "{TEXT}", "x": {"[" * n}1{"]" * n}}}\n' for n in (500, 100, 99))
    Path("in.jsonl").write_text("".join(lines))
    options = ["out.jsonl", "--chunks", "sentence"] if output == "chunks" else [f"out.{output}"]
    result = resolve("in.jsonl", "-o", *options, code=3)
    assert "Resolved 1 document and set aside 2" in result.stderr
    assert "line 1: The values are nested over 100 deep" in result.stderr
