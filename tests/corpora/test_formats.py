import shutil
import unicodedata

import pytest

from spacy_latentcoref.corpora import corpus_file
from spacy_latentcoref.corpora.formats import Report, detect, read, write
from spacy_latentcoref.errors import InputError, LatentCorefError

FORMATS = {
    "story.v4_gold_conll": "conll",
    "story.conllu": "conllu",
    "story.jsonl": "jsonl",
    "story.jsonlines": "jsonlines",
    "story.tsv": "gap",
    "story.ptb": "trees",
    "story.ann": "brat",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "blank lines around": lambda text: f"\n{text}\n \n\n".encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
}


def documents(path, **options):
    return list(read(path, report=Report(), **options))


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FORMATS)
def test_files_as_people_save_them(samples, tmp_path, name, saved):
    shutil.copy(samples / "story.txt", tmp_path)
    (tmp_path / name).write_bytes(SAVED[saved]((samples / name).read_text("utf-8")))
    assert documents(tmp_path / name) == documents(samples / name)


@pytest.mark.parametrize("saved", list(SAVED)[:7])
def test_the_text_of_brat_as_people_save_it(samples, tmp_path, saved):
    shutil.copy(samples / "story.ann", tmp_path)
    (tmp_path / "story.txt").write_bytes(SAVED[saved]((samples / "story.txt").read_text("utf-8")))
    assert documents(tmp_path) == documents(samples / "story.ann")


@pytest.mark.parametrize("separator", ["\t", " ", "    ", " \t", "\t\t"])
@pytest.mark.parametrize("name", ["story.v4_gold_conll", "story.conllu"])
def test_tabs_or_spaces(samples, tmp_path, name, separator):
    lines = (samples / name).read_text("utf-8").splitlines()
    lines = [line if line.startswith("#") else separator.join(line.split()) for line in lines]
    (tmp_path / name).write_text("\n".join(lines), "utf-8")
    assert documents(tmp_path / name) == documents(samples / name)


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "story.ann"])
def test_the_content_decides_the_format(samples, tmp_path, name):
    assert detect(shutil.copy(samples / name, tmp_path / "data.conll")) == FORMATS[name]


def test_a_docbin_is_known_by_its_content_and_prose_is_refused(samples, tmp_path):
    write(documents(samples / "story.jsonl"), tmp_path / "data", "docbin")
    assert detect(tmp_path / "data") == "docbin"
    with pytest.raises(InputError, match="Cannot tell the format"):
        detect(samples / "story.txt")


def test_a_folder_of_ontonotes_is_read_once_with_its_gold_trees(samples, tmp_path):
    folder = tmp_path / "data/english/annotations/bc"
    folder.mkdir(parents=True)
    shutil.copy(samples / "story.v4_gold_conll", folder)
    for name in ("story.v4_auto_conll", "story.v4_gold_skel", "._story.v4_gold_conll", "README"):
        (folder / name).write_text("not read")
    assert documents(tmp_path) == documents(samples / "story.v4_gold_conll")


def test_a_folder_needs_one_format(samples, tmp_path):
    with pytest.raises(InputError, match="several formats"):
        documents(samples)
    assert [document.name for document in documents(samples, format="conllu")] == ["cuento"]
    with pytest.raises(InputError, match="no corpus file"):
        documents(tmp_path)


def test_documents_come_before_the_file_is_read_to_its_end(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Hi", "clusters": []}\nbroken')
    assert next(read(tmp_path / "a.jsonl")).words == ["Hi"]


@pytest.mark.parametrize("name", FORMATS)
def test_the_size_limit(samples, monkeypatch, name):
    monkeypatch.setattr(corpus_file, "MAX_TOKENS", 7)
    with pytest.raises(InputError, match="over 7 tokens"):
        documents(samples / name)


def test_a_failed_write_leaves_the_earlier_file(samples, tmp_path):
    target = tmp_path / "out.conll"
    target.write_text("earlier")
    with pytest.raises(InputError):
        write(read(samples / "story.txt", "jsonl"), target)
    assert (target.read_text(), list(tmp_path.iterdir())) == ("earlier", [target])


@pytest.mark.parametrize("name", ["out.ann", "out.doc"])
def test_formats_that_cannot_be_written(tmp_path, name):
    with pytest.raises(LatentCorefError, match=r"Cannot write .* among conllu"):
        write([], tmp_path / name)
