import json
import re

import pytest
from typer.testing import CliRunner
from udapi.core.document import Document as UdapiDocument

from spacy_latentcoref.cli import app
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import read, write


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_convert_says_what_was_left_out(samples, tmp_path):
    result = run("convert", samples / "story.conllu", samples / "story.ann", tmp_path / "a.conll")
    assert result.exit_code == 0
    assert "attached pronouns: 1" in result.output and "no place for: pos, morphs" in result.output
    assert "2 documents" in result.output
    assert [document.name for document in read(tmp_path / "a.conll")] == ["cuento", "story"]


def test_convert_stops_at_a_defect_unless_told_to_skip(tmp_path):
    source, target = tmp_path / "a.conll", tmp_path / "a.jsonl"
    source.write_text("d 0 0 A (1)\nd 0 1 B (2\n")
    result = run("convert", source, target)
    assert result.exit_code == 1 and "a.conll, line 2" in result.output and not target.exists()
    result = run("convert", source, target, "--skip-defects")
    assert "unbalanced coreference brackets: 1" in result.output
    assert next(read(target)).clusters == [[(0, 1)]]


def test_an_empty_input_does_not_replace_the_output(tmp_path):
    (tmp_path / "a.conllu").touch()
    (tmp_path / "b.conll").write_text("earlier")
    assert "no document" in run("convert", tmp_path / "a.conllu", tmp_path / "b.conll").output
    assert (tmp_path / "b.conll").read_text() == "earlier"


def test_a_list_of_names_picks_a_split(samples, tmp_path):
    names, target = tmp_path / "names.txt", tmp_path / "a.spacy"
    names.write_text("s-2.tsv\n")
    run("convert", samples / "story.tsv", target, "--names", names)
    assert [document.name for document in read(target)] == ["s-2"]
    names.write_text("s-2\ns-3\n")
    result = run("convert", samples / "story.tsv", target, "--names", names)
    assert "line 2: The input has no document named 's-3'" in result.output


@pytest.mark.parametrize("output", ["a.spacy", "shards"])
def test_parse(samples, tmp_path, strings, output):
    result = run("parse", samples / "story.ann", tmp_path / output, "--trees", samples)
    assert "1 document, 10 tokens, 5 mentions, 2 clusters" in result.output
    (document,) = read(tmp_path / output)
    assert strings(document) == [["Zoë", "her", "She"], ["her key", "it"]]
    assert document.deps[0] == "nsubj" and len(document.constituents) == 10


def test_parse_takes_one_mode(samples, tmp_path):
    result = run("parse", samples / "story.ann", tmp_path, "--retokenize", "--keep-annotations")
    assert result.exit_code == 1 and "Choose one" in result.output


@pytest.mark.parametrize("output", ["out.conllu", "out/"])
def test_udapi_keeps_the_entities_of_resolved_documents_apart(tmp_path, output):
    texts = [f"{name} said that she was tired." for name in ("Mia", "Anna", "Susan")]
    (tmp_path / "a.txt").write_text(texts[0])
    (tmp_path / "b.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts[1:]))
    run("resolve", *sorted(tmp_path.iterdir()), "-f", "conllu", "-o", f"{tmp_path}/{output}")
    document = UdapiDocument()
    document.from_conllu_string("".join(p.read_text() for p in sorted(tmp_path.rglob("*.conllu"))))
    entities = [[m.head.form for m in entity.mentions] for entity in document.coref_entities]
    assert entities == [["Mia", "she"], ["Anna", "she"], ["Susan", "she"]]


def test_a_file_that_is_wholly_left_out_stops_only_a_run_that_has_no_other(samples, tmp_path):
    bare, target = tmp_path / "a.gold_conll", tmp_path / "a.jsonl"
    bare.write_text("#begin document (nw/a); part 000\nnw/a -1 0 Hi -\n#end document\n")
    assert "not annotated for coreference: 1" in run("convert", bare, target).output
    assert not target.exists()
    assert run("convert", bare, samples / "story.ann", target).exit_code == 0


def test_one_file_scores_its_predictions_against_its_own_clusters(tmp_path):
    path, own = tmp_path / "a.jsonl", [[[0, 1], [2, 3]]]
    predicted = {"clusters": [[[0, 1], [2, 3], [4, 5]]]}
    path.write_text(json.dumps({"text": "a b c", "clusters": own, "coref": predicted}))
    scores = json.loads(run("score", path, path, "--json").stdout)
    assert (scores["muc"]["recall"], scores["muc"]["precision"]) == (1, 0.5)


def test_our_output_for_markdown_is_scored_against_itself_and_against_labels(tmp_path):
    text, found, key = "Mia lost [her](x.md) key.", tmp_path / "found.jsonl", tmp_path / "key.jsonl"
    (tmp_path / "a.md").write_text(text)
    run("resolve", tmp_path / "a.md", "-o", found)
    for path, clusters, f1 in (
        (found, [], 1),
        (key, [[[0, 3], [10, 13]]], 1),
        (key, [[[0, 3], [21, 24]]], 0),
    ):
        key.write_text(json.dumps({"text": text, "clusters": clusters}))
        assert json.loads(run("score", path, found, "--json").stdout)["muc"]["f1"] == f1


def test_conll_has_sentences_and_no_number_in_two_documents(tmp_path):
    text = 'Mr. Roy won. "He is good." So\n\nYahoo! News left.'
    record = {"text": text, "clusters": [[[0, 7], [14, 16], [4, 7]], [[31, 42]]]}
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(record)}\n" * 2)
    run("convert", tmp_path / "a.jsonl", tmp_path / "a.conll")
    result = run("convert", tmp_path / "a.jsonl", tmp_path / "tasks", "--to", "inception")
    assert "mentions inside another of their chain: 2" in result.output
    assert sorted(path.name for path in (tmp_path / "tasks").iterdir()) == [
        "a-1.conll",
        "a-2.conll",
    ]
    for document in (*read(tmp_path / "a.conll"), *read(tmp_path / "tasks")):
        assert [document.words[i] for i in document.sentence_starts] == ["Mr.", '"', "So", "Yahoo"]
    (tmp_path / "b.jsonl").write_text('{"text": "Mia lost her key."}\n' * 2)
    run("resolve", tmp_path / "b.jsonl", "-o", tmp_path / "b.conll")
    for name in ("a.conll", "b.conll"):
        parts = (tmp_path / name).read_text().split("#end document")[:2]
        first, second = (set(re.findall(r"\((\d+)", part)) for part in parts)
        assert first and second and not first & second


def test_deep_values_are_refused_in_every_format_that_has_them(tmp_path):
    meta = {"x": json.loads("[" * 300 + "]" * 300)}
    row = "\t".join(["1", "a", *"_" * 8])
    (tmp_path / "a.conllu").write_text(f"# meta::latentcoref = {json.dumps(meta)}\n{row}\n")
    (tmp_path / "a.json").write_text(json.dumps([{"text": "a", "clusters": []} | meta]))
    write([Document("d", ["a"], meta=meta)], tmp_path / "a.spacy")
    for name in ("a.conllu", "a.json", "a.spacy"):
        assert "over 100 deep" in run("convert", tmp_path / name, tmp_path / "out.jsonl").stderr
