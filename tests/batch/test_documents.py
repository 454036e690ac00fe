"""Markup, merged tokens and chunks through the command line."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from spacy_latentcoref import resolve_long
from spacy_latentcoref.corpora.formats import read

TEXT, RESOLVED = "Mia lost her key.", "Mia lost Mia's key."
MARKDOWN = "Mia lost *her* key.\n\n```\nMia lost her key.\n\nit = 1\n```\n"
PAGE = '<style>p {}</style><p title="Mia lost her key.">Mia lost <b>her</b> key &amp; pen.</p>'
STORY = "Mia Jones lost a key. She was sad.\n\nShe went home.\n"


def chunks(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_ending_chooses_the_markup(resolve):
    Path("in").mkdir()
    Path("in/a.MD").write_text(MARKDOWN)
    Path("in/b.html").write_text(PAGE)
    resolve("in", "-f", "text", "-o", "out/")
    assert Path("out/a.txt").read_text() == MARKDOWN.replace("*her*", "*Mia's*")
    assert Path("out/b.html").read_text() == PAGE.replace(">her<", ">Mia's<")


def test_the_option_overrules_the_ending_and_reaches_fields(resolve):
    Path("a.md").write_text(f"    {TEXT}")
    assert resolve("a.md", "-f", "text").stdout.strip() == TEXT
    assert resolve("a.md", "-f", "text", "--markup", "none").stdout.strip() == RESOLVED
    result = resolve("--markup", "html", "-f", "text", input=json.dumps({"text": PAGE}))
    assert result.stdout == PAGE.replace(">her<", ">Mia's<") + "\n"


def test_a_page_in_another_encoding_still_shows_right(resolve):
    page = '<meta charset="windows-1252"><p>Zoë left.'
    Path("a.html").write_bytes(page.encode("cp1252"))
    resolve("a.html", "--encoding", "cp1252", "-f", "text", "-o", "b.html")
    assert Path("b.html").read_bytes() == page.encode("utf-8-sig")


@pytest.mark.parametrize("name", ["out.conll", "out.conllu", "out.spacy"])
def test_a_page_gives_the_same_mentions_in_corpus_formats(resolve, name):
    Path("a.html").write_text(PAGE)
    resolve("a.html", "-o", name)
    (document,) = read(name)
    (cluster,) = document.clusters
    assert [document.words[start:end] for start, end in cluster] == [["Mia"], ["her"]]


def test_tokens_merged_after_the_resolver_shift_nothing(resolve):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref")
    nlp.add_pipe("merge_entities")
    nlp.to_disk("merging")
    text = "Mia Jones lost her key in New York. She found it."
    merged, plain = (chunks(resolve(*o, input=text))[0]["coref"] for o in (["-m", "merging"], []))
    assert merged["resolved"] == plain["resolved"]
    assert [m["text"] for m in merged["clusters"][0]["mentions"]] == ["Mia Jones", "her", "She"]
    resolve("-m", "merging", "-o", "out.conllu", input=text)
    (document,) = read("out.conllu")
    assert [" ".join(document.words[a:b]) for a, b in document.clusters[0]][1:] == ["her", "She"]


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        (
            "--chunks sentence",
            ["Mia Jones lost a key.", "Mia Jones was sad.", "Mia Jones went home."],
        ),
        ("--chunks paragraph", ["Mia Jones lost a key. She was sad.", "Mia Jones went home."]),
        ("--chunk-size 99", [STORY.strip()]),
        (
            "--chunk-size 19",
            ["Mia Jones lost a", "key.", "Mia Jones was sad.", "She went home."],
        ),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_chunks(resolve, options, texts, line_end):
    found = chunks(resolve(*options.split(), input=STORY.replace("\n", line_end).encode()))
    assert [chunk["text"].replace(line_end, "\n") for chunk in found] == texts


def test_a_chunk_has_its_place_its_entities_and_the_records_fields(resolve):
    lines = f'{{"text": ""}}\n{{"n": 1.10, "text": {json.dumps(STORY)}}}'
    resolve("--chunks", "paragraph", "-o", "out.json", input=lines)
    _, last = json.loads(Path("out.json").read_text(), parse_float=str)
    assert (last["document"], last["chunk"], last["metadata"]) == ("<stdin>:2", 1, {"n": "1.10"})
    assert STORY[last["start"] : last["end"]] == "She went home."
    assert last["entities"] == [{"id": 1, "name": "Mia Jones", "type": "person"}]
    assert last["context"] == "key"


def test_a_records_title_opens_the_context(resolve):
    line = json.dumps({"title": "Lost things", "text": STORY})
    assert chunks(resolve("--chunks", "sentence", input=line))[-1]["context"] == "Lost things: key"


def test_chunks_keep_markdown_whole_and_take_the_prose_of_html(resolve):
    Path("a.md").write_text(f"{MARKDOWN}\n- One.\n- **Two** more.\n")
    Path("b.html").write_text(PAGE)
    code, one, two, page = chunks(resolve("a.md", "b.html", "--chunks", "sentence"))
    assert code["text"].endswith("it = 1\n```")
    assert (one["text"], two["text"]) == ("- One.", "- **Two** more.")
    assert page["text"].endswith(" key & pen.")
    assert PAGE[page["start"] : page["end"]] == "Mia lost <b>her</b> key &amp; pen."


def test_a_heading_stays_with_its_paragraph(resolve):
    found = chunks(resolve("--chunks", "paragraph", input="One.\n\nKeys\n\nTwo.\n\nThree."))
    assert [chunk["text"] for chunk in found] == ["One.", "Keys\n\nTwo.", "Three."]


def test_a_heading_that_ends_in_code_stays_with_its_paragraph(nlp):
    doc = resolve_long(nlp, "One.\n\n## Class `Key`\n\nTwo.", markup="markdown")
    texts = [chunk.text for chunk in doc._.coref.chunks()]
    assert texts == ["One.", "## Class `Key`\n\nTwo."]


def test_a_speakers_label_is_no_chunk(nlp):
    words, starts = "Ann Lee : Right . Good .".split(), [1, 0, 0, 1, 0, 1, 0]
    doc = Doc(nlp.vocab, words, [1, 0, 1, 0, 1, 0, 0], sent_starts=list(map(bool, starts)))
    texts = [chunk.text for chunk in doc._.coref.chunks("sentence")]
    assert texts == ["Ann Lee: Right.", "Good."]


@pytest.mark.parametrize(
    ("option", "last"),
    [
        ("--speakers", "I [Ann Lee] thanked Mia Jones."),
        ("--no-speakers", "I thanked Mia Jones."),
        ("--no-nominals", "I [Ann Lee] thanked Jones."),
    ],
)
def test_switches_for_what_chunks_add(resolve, option, last):
    text = "Bo Holm: Who helped?\nAnn Lee: Mia Jones helped. I thanked Jones."
    options = ["--chunks", "sentence", "--threshold", "0", "--alias", "Mia Jones=Jones", option]
    assert chunks(resolve(*options, input=text))[-1]["text"] == last


def test_only_chunks_name_speakers(resolve):
    assert "--chunks" in resolve("--speakers", input=TEXT, code=2).stderr


@pytest.mark.parametrize("options", ["-f text", "-o out.csv", "--brackets"])
def test_chunks_refuse_what_they_would_ignore(resolve, options):
    assert "hunk" in resolve("--chunks", "sentence", *options.split(), input=TEXT, code=2).stderr
