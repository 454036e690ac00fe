import bz2
import gzip
import json
import lzma
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.cli.batch import reading
from spacy_latentcoref.cli.batch.job import Job, Pipeline
from spacy_latentcoref.cli.batch.records import Record, Rejected, in_chunks
from spacy_latentcoref.cli.batch.sources import find_sources
from spacy_latentcoref.errors import InputError, LatentCorefWarning

PIPELINE = Pipeline.describe("en_core_web_sm")
JSONL = '{"text": "Zoë left."}\r\n\r\n{"text": "a\u2028b"}'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")

    def read(data, name="in.jsonl", kind=None, **options):
        (folder / name).write_bytes(data)
        (source,) = find_sources([folder / name], kind)
        return list(reading.read_records(Job(PIPELINE, **options), source))

    return read


@pytest.mark.parametrize("name", ["in.jsonl", "no-ending"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_jsonl_reads_the_same_however_it_was_saved(read, name, pack, encoding):
    records = read(pack(JSONL.encode(encoding)), name)
    assert [(record.line, record.text) for record in records] == [(1, "Zoë left."), (3, "a\u2028b")]


def test_a_named_encoding_is_used(read):
    assert read("Zoë’s\r\n".encode("cp1252"), "in.txt", encoding="cp1252")[0].text == "Zoë’s\r\n"


def test_empty_lines_are_documents_so_that_output_lines_match(read):
    assert [record.text for record in read(b"a\n\nb\rc\n", kind="lines")] == ["a", "", "b", "c"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"text": "cut', "not JSON"),
        (b"[1]", "not an object"),
        (b'{"body": "x"}', "fields: 'body'"),
        (b'{"text": null}', "is null"),
        (b'{"text": 7}', "not a string"),
        (b'{"text": "\\ud83d"}', "surrogate"),
        (b'{"text": "Zo\xeb"}', "not UTF-8"),
        (b'{"text": "x", "coref": 1}', "--output-field"),
        (b"\0" * 40, "not JSON"),
        pytest.param(b"[" * 200_000, "over 100 deep", id="deep"),
    ],
)
def test_a_bad_line_costs_only_itself(read, line, reason):
    first, bad, last = read(b'{"text": "a"}\n' + line + b'\n{"text": "b"}\n')
    assert (first.text, last.text, last.line) == ("a", "b", 3)
    assert "in.jsonl, line 2: " in str(bad)
    assert reason in bad.reason


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("in.pdf", b"%PDF-1.4\n1 0 obj\n", "PDF"),
        ("in.rtf", rb"{\rtf1\ansi Tom sat.}", "RTF"),
        ("in.docx", b"PK\3\4\x14\0\6\0", "office document"),
        ("in.jsonl.bz2", bz2.compress(JSONL.encode()), "compressed"),
        ("in.jsonl.xz", lzma.compress(JSONL.encode()), "compressed"),
        ("in.pq", b"PAR1\x15\4", "Parquet"),
        ("in.XLSX", b"PK\3\4", "as CSV"),
        ("in.jsonl", b'[\r\n{"text": "a"},\r\n{"text": "b"}\r\n]', "--input-format json"),
        ("in.jsonl", b'[{"text": "a"}, {"text": "b"}]', "--input-format json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_refused_once_and_by_name(read, name, data, reason):
    (rejected,) = read(data, name)
    assert reason in rejected.reason


def test_the_option_overrules_the_ending(read):
    assert read(b"Tom sat.", "in.pdf", "text")[0].text == "Tom sat."


@pytest.mark.parametrize("name", ["in.json", "no-ending"])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_json_array_gives_a_document_for_each_item(read, name, indent, encoding):
    items = ["Zoë left.", {"id": [1], "text": "a\n  b"}, None, {"body": "c"}, ""]
    first, second, null, other, last = read(json.dumps(items, indent=indent).encode(encoding), name)
    assert [first.text, second.text, last.text] == ["Zoë left.", "a\n  b", ""]
    assert json.loads(second.fields) == items[1]
    assert "\n" not in second.fields
    assert "item 3: This is neither" in str(null)
    assert "item 4: There is no field 'text'" in str(other)


@pytest.mark.parametrize(
    ("data", "texts"),
    [
        (b"[]", []),
        (b'{\n  "text": "a"\n}\n{\n  "text": "b"\n}', ["a", "b"]),
        (b'{"text": "a"}\n{"text": "b"}', ["a", "b"]),
        (b'["a"]\n["b",]', ["a", "b"]),
    ],
)
def test_other_shapes_of_a_json_file(read, data, texts):
    assert [record.text for record in read(data, "in.json")] == texts


@pytest.mark.parametrize("data", [b'["a", "b', b'["a"', b'["a" "b"]', b'["a",'])
def test_a_broken_array_says_where(read, data):
    good, bad = read(data, "in.json")
    assert good.text == "a"
    assert "item 2: This is not JSON" in str(bad)
    assert "at line 1, column" in bad.reason


def test_prose_may_open_with_a_bracket(read):
    assert read(b"[1] Tom sat.", "notes")[0].text == "[1] Tom sat."


def test_a_table_is_read_as_lines_on_request(read):
    assert [record.text for record in read(b"a,b\nc,d\n", "in.csv", "lines")] == ["a,b", "c,d"]


def test_a_first_line_that_was_cut_costs_only_itself(read):
    bad, last = read(b'{\n{"text": "b"}\n')
    assert (bad.line, last.text) == (1, "b")


def test_a_line_over_the_limit_costs_only_itself(read, monkeypatch):
    monkeypatch.setattr("spacy_latentcoref.util.textfile.MAX_CHARACTERS", 20)
    bad, last = read(b"x" * 500 + b'\n{"text": "b"}\n')
    assert "limit" in bad.reason
    assert (last.line, last.text) == (2, "b")


def test_a_cut_archive_says_that_the_rest_was_not_read(read, records):
    *good, bad = read(gzip.compress(records(range(5000)).encode())[:-2000])
    assert [record.line for record in good] == list(range(1, bad.line))
    assert "Nothing from here on" in bad.reason


@given(
    st.lists(
        st.one_of(
            st.binary(max_size=6),
            st.sampled_from([b'{"text": "', b'"}', b"\n", b"\x1f\x8b", b"[", b"text,", b'"']),
        )
    ).map(b"".join),
    st.sampled_from(["in.jsonl", "in.txt", "in", "in.json", "in.csv", "in.tsv"]),
)
def test_any_bytes_give_records_or_reports(read, data, name):
    for record in read(data, name):
        if isinstance(record, Rejected):
            assert json.loads(record.to_line())["error"]
        else:
            assert record.text.encode().decode() == record.text


@given(st.lists(st.integers(0, 40_000), max_size=30), st.integers(1, 9))
def test_chunks_keep_every_record_in_order(lengths, size):
    records = [Record(None, i, "x" * length) for i, length in enumerate(lengths)]
    chunks = list(in_chunks(records, size))
    assert [record for chunk in chunks for record in chunk] == records
    assert all(0 < len(chunk) <= size for chunk in chunks)


def test_a_folder_is_read_in_order_and_says_what_it_leaves(tmp_path):
    for name in ["b.TXT", "a/z.jsonl.gz", "a/photo.png", ".git/x.txt", "_temporary/y.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    with pytest.warns(LatentCorefWarning, match="2 of its files .* y.txt, photo.png"):
        sources = find_sources([tmp_path])
    found = [(Path(source.relative).as_posix(), source.kind) for source in sources]
    assert found == [("a/z.jsonl.gz", "jsonl"), ("b.TXT", "text")]


def test_a_folders_tables_are_read_unless_they_lie_beside_texts(tmp_path):
    for name in ["a.csv", "b.json"]:
        (tmp_path / name).touch()
    assert len(find_sources([tmp_path])) == 2
    (tmp_path / "c.txt").touch()
    with pytest.warns(LatentCorefWarning, match="a.csv, b.json"):
        assert [source.relative for source in find_sources([tmp_path])] == ["c.txt"]


def test_a_folder_without_texts_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no file that ends in"):
        find_sources([tmp_path])
