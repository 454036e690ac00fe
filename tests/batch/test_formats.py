import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_latentcoref.corpora.formats import read

TEXT, RESOLVED = "Mia lost her key.", "Mia lost Mia's key."


def test_jsonl_has_the_librarys_clusters_and_resolved_text(resolve, nlp):
    Path("a.txt").write_text(TEXT)
    record, view = json.loads(resolve("a.txt").stdout), nlp(TEXT)._.coref
    assert (record["path"], record["text"]) == ("a.txt", TEXT)
    assert record["coref"]["clusters"] == view.to_json()["clusters"] != []
    assert record["coref"]["resolved"]["text"] == RESOLVED


def test_other_fields_are_kept_as_written(resolve):
    fields = '{"n":1.10,"big":1e999,"id":' + "9" * 5000 + ',"odd":"\\udc00","body":"Hi."'
    line = resolve("--text-field", "body", "--output-field", "c", input=fields + "} \n").stdout
    assert line.startswith(fields + ', "c": {"format": 1')


def test_a_record_is_one_line_for_every_reader(resolve):
    text = "a\u2028b\x85c\x9b\n"
    (line,) = resolve(input=text).stdout.splitlines()
    assert json.loads(line)["text"] == text
    assert line.isascii()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_resolved_text_keeps_every_other_character(resolve, encoding):
    Path("a.txt").write_bytes(f"{TEXT}\r\n\r\n\tZoë 😀 ".encode(encoding))
    resolve("a.txt", "-o", "b.txt")
    assert Path("b.txt").read_bytes().decode() == f"{RESOLVED}\r\n\r\n\tZoë 😀 "


def test_lines_in_give_the_same_lines_out(resolve):
    result = resolve("--input-format", "lines", "-f", "text", input=f"{TEXT}\n\nHi.\n")
    assert result.stdout == f"{RESOLVED}\n\nHi.\n"


def test_a_text_of_many_pieces_is_one_document(resolve):
    text = "Astrid Vennberg came." + "\n" * 31_000 + "Astrid Vennberg left."
    (cluster,) = json.loads(resolve(input=text).stdout)["coref"]["clusters"]
    assert [mention["start_char"] for mention in cluster["mentions"]] == [0, 31_021]


def test_the_terminal_gets_colour_on_request_and_no_escape_from_the_text(resolve):
    plain = resolve("-f", "terminal", input=f"{TEXT}\n\n\x1b]0;x\x07").stdout
    assert plain.startswith("[Mia]1 lost [her]1 key.")
    assert "\x1b" not in plain
    assert "\x1b[36m" in resolve("-f", "terminal", "--color", input=TEXT).stdout


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
@pytest.mark.parametrize("name", ["conll", "conllu", "html", "text", "csv", "jsonl"])
def test_no_format_passes_escape_sequences_to_a_terminal(resolve, name):
    text = "Mia\x1b[2J lost\x9b her key."
    screen, terminal = os.openpty()
    with ThreadPoolExecutor(1) as thread, open(screen, "rb", 0) as file:
        shown = thread.submit(read_until, file, b"END")
        try:
            resolve("-f", name, "-o", os.ttyname(terminal), input=text)
        finally:
            os.write(terminal, b"END")
        written = shown.result().decode()
    os.close(terminal)
    assert "1b" in written
    assert not {"\x1b", "\x9b"} & set(written)


def read_until(file, end):
    data = b""
    while not data.endswith(end):
        data += file.read(4096)
    return data


def test_a_json_array_in_gives_one_out(resolve):
    Path("in.json").write_text(json.dumps([TEXT, {"id": 1, "text": "Hi."}], indent=2))
    resolve("in.json", "-o", "out.json")
    first, second = json.loads(Path("out.json").read_text())
    assert (first["line"], first["coref"]["resolved"]["text"], second["id"]) == (1, RESOLVED, 1)


def test_docbin_keeps_a_long_number_and_names_a_field_that_it_cannot_hold(resolve):
    lines = f'{{"text": "", "id": {"9" * 30}}}\n{{"text": "", "odd": "\\udc00"}}\n'
    error = resolve("-o", "out.spacy", input=lines, code=3).stderr
    assert "line 2: A .spacy file cannot hold the field 'odd'" in error
    (doc,) = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert doc.user_data["latentcoref"]["meta"] == {"id": "9" * 30}


def test_html_is_one_page_with_names_and_text_escaped(resolve):
    Path("a&b.txt").write_text(TEXT)
    Path("c.txt").write_text("<img src=x>")
    page = resolve("a&b.txt", "c.txt", "-f", "html").stdout
    assert page.count("<!DOCTYPE html>") == 1
    assert "a&amp;b.txt" in page
    assert "&lt;img src=x&gt;" in page


def test_docbin_keeps_clusters_names_and_fields(resolve):
    resolve("-o", "out.spacy", input=f'{{"text": ""}}\n{{"text": "{TEXT}", "id": 5}}\n')
    empty, doc = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert (empty.text, doc.text) == ("", TEXT)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Mia", "her"]
    assert doc.user_data["latentcoref"] == {"format": 1, "name": "<stdin>:2", "meta": {"id": 5}}


@pytest.mark.parametrize("name", ["out.conll", "out.conllu"])
def test_column_formats_read_back(resolve, name):
    texts = [TEXT, f"\n {TEXT}\n\n\t# Done.\n"]
    resolve("-o", name, input="".join(json.dumps({"text": text}) + "\n" for text in texts))
    documents = list(read(name))
    assert len({document.name for document in documents}) == 2
    for document in documents:
        (cluster,) = document.clusters
        assert [document.words[start:end] for start, end in cluster] == [["Mia"], ["her"]]
