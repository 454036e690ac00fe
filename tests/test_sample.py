import json
import re

import pytest
import spacy

from scripts.expand_sample import SAMPLE, build, fill, main, read_brackets, read_sources


@pytest.fixture(scope="module")
def splits():
    return build(SAMPLE, copies=4)


@pytest.fixture(scope="module")
def records(splits):
    return [record for split in splits.values() for record in split]


def test_mentions_fall_on_token_bounds(records):
    tokenizer = spacy.blank("en").tokenizer
    misaligned = []
    for record in records:
        doc = tokenizer(record["text"])
        misaligned += [
            (record["id"], doc.text[start:end])
            for cluster in record["clusters"]
            for start, end in cluster
            if doc.char_span(start, end) is None
        ]
    assert misaligned == []


def test_no_mention_is_labelled_twice(records):
    for record in records:
        mentions = [tuple(mention) for cluster in record["clusters"] for mention in cluster]
        assert len(mentions) == len(set(mentions)), record["id"]


def test_no_chain_mixes_genders(records):
    for record in records:
        for cluster in record["clusters"]:
            words = {record["text"][start:end].lower() for start, end in cluster}
            masculine = words & {"he", "him", "his", "himself"}
            assert not (masculine and words & {"she", "her", "hers", "herself"}), record["id"]


def test_every_gendered_pronoun_is_labelled(records):
    pronoun = re.compile(r"\b(he|him|his|himself|she|her|hers|herself)\b", re.IGNORECASE)
    for record in records:
        labelled = {tuple(mention) for cluster in record["clusters"] for mention in cluster}
        assert {match.span() for match in pronoun.finditer(record["text"])} <= labelled, record


def test_splits_share_no_source_text(splits):
    sources = read_sources(SAMPLE)
    texts = {
        name: {sources[record["id"].rsplit("-", 1)[0]] for record in split}
        for name, split in splits.items()
    }
    assert sum(map(len, texts.values())) == len(set(sources.values())) == len(sources)
    assert len(texts["dev"]) == len(texts["test"]) == round(0.08 * len(sources))


def test_slots_and_nested_brackets():
    slots = {"a": "Ana", "a.g": "feminine", "x.g": "masculine"}
    marked = fill(r"[a's] here.\n[x [a His] {x:son/daughter}] hurt [x himself].", slots)
    assert read_brackets(marked) == (
        "Ana's here.\nHer son hurt himself.",
        [[[0, 5], [12, 15]], [[12, 19], [25, 32]]],
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("[1 It] fell] on [1 its] side", "closes no mention"),
        ("[1 It] fell on [1 its side", "never closed"),
        ("[1 It] fell", "only one mention"),
        ("[It] fell", "malformed"),
        ("{q} fell", "unknown slot"),
    ],
)
def test_faulty_notation_is_refused_with_its_place(tmp_path, source, message):
    (tmp_path / "names.yml").write_bytes((SAMPLE / "names.yml").read_bytes())
    (tmp_path / "faulty.txt").write_text(f"Fine.\n{source}\n")
    with pytest.raises(ValueError, match=f"faulty-2: .*{message}"):
        build(tmp_path, copies=1)


def test_command_writes_the_same_records_on_every_run(tmp_path, splits):
    main([str(tmp_path)])
    for name, split in splits.items():
        lines = (tmp_path / f"{name}.jsonl").read_text("utf-8").splitlines()
        assert [json.loads(line) for line in lines] == split
