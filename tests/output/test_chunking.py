"""Chunks follow the document, and each has a line of context."""

import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_latentcoref import LatentCorefError, resolve_long

CODE = "```sh\norbit charge\n\norbit status\n```"
TABLE = "| Mode | Hours |\n|---|---|\n| Idle. Off. | 90 |\n| Busy | 8 |"
MANUAL = f"""---
title: "Orbit Pro manual"
---
# Orbit Pro manual

Norvik makes the Orbit Pro. Norvik sells it in Oslo.

## Battery

### Charging

Plug in the cable. Wait an hour.

{CODE}

## Modes

{TABLE}

Choose one.
"""
PAGE = """<title>Orbit Pro - Norvik</title><nav><h2>Menu</h2></nav><p>Welcome.
<h1>Orbit Pro</h1><h2>Battery<a href="#b">¶</a></h2><p>Plug in the cable.
<h2>Modes</h2><table><tr><td>Idle.<td>90</tr><tr><td>Busy.<td>8</tr></table><p>Choose one."""


def view(nlp, text, markup=None):
    return resolve_long(nlp, text, markup=markup)._.coref


def texts(chunks):
    return [chunk.text for chunk in chunks]


def part(text, words):
    return text.index(words), text.index(words) + len(words)


@pytest.fixture(scope="module")
def manual(nlp):
    return view(nlp, MANUAL, "markdown")


@pytest.mark.parametrize(
    ("words", "path"),
    [
        ("Wait an hour.", "Orbit Pro manual > Battery > Charging"),
        (CODE, "Orbit Pro manual > Battery > Charging"),
        ("## Modes", "Orbit Pro manual > Modes"),
        ("Choose one.", "Orbit Pro manual > Modes"),
    ],
)
def test_the_context_has_the_headings_above_and_then_names(manual, words, path):
    chunk = manual.chunk(part(MANUAL, words))
    assert chunk.text == words
    assert chunk.context.startswith(f"{path}: Norvik")
    assert chunk.to_json()["context"] == chunk.context


def test_the_callers_title_and_headings_win(manual):
    place = part(MANUAL, "Wait an hour.")
    assert manual.chunk(place, title="Help").context.startswith("Help > Orbit Pro manual > Battery")
    assert manual.chunk(place, title="A\nB", headings=["C", "D"]).context.startswith("A B > C > D:")
    assert manual.chunk(place, title="", headings=[]).context.startswith("Orbit Pro")
    assert len(manual.chunk(place, title="long " * 999).context) < 200
    with pytest.raises(LatentCorefError, match="Give each as a string"):
        manual.chunk(place, title=7)


def test_the_outline_of_html(nlp):
    chunks = view(nlp, PAGE, "html").chunks("sentence")
    assert [(chunk.context.partition(":")[0], chunk.text) for chunk in chunks] == [
        ("Orbit Pro - Norvik", "Orbit Pro - Norvik\n\nMenu\n\nWelcome."),
        ("Orbit Pro - Norvik", "Orbit Pro\n\nBattery¶\n\nPlug in the cable."),
        ("Orbit Pro - Norvik > Modes", "Modes\n\nIdle.\n\n90\n\nBusy.\n\n8"),
        ("Orbit Pro - Norvik > Modes", "Choose one."),
    ]
    assert PAGE[chunks[-1].start : chunks[-1].end] == "Choose one."


def test_a_heading_ends_with_its_section_and_a_deep_path_is_shortened(nlp):
    page = "<h1>Orbit</h1><section><h2>Contents</h2>Use.</section><h3>Use</h3>Press it."
    assert view(nlp, page, "html").chunks()[-1].context.startswith("Orbit > Use:")
    headings = [f"{letter * 30}" for letter in "abcde"]
    context = view(nlp, "Press it.").chunk((0, 9), headings=headings).context
    assert context == " > ".join([headings[0], *headings[3:]])


def test_the_context_names_only_what_the_chunk_does_not(nlp):
    text = "Marie Curie was born in Warsaw. She studied radium. The prize came in 1903."
    _, second, third = view(nlp, text).chunks("sentence")
    assert (second.text, second.context) == ("Marie Curie studied radium.", "Warsaw")
    assert third.context == "Marie Curie, Warsaw, radium"


@pytest.mark.parametrize(
    ("lang", "words", "name"),
    [
        ("en", "Ines came . She saw Oslo . Rain fell .", "Ines, Oslo"),
        ("ar", "ليلى جاءت . هي رأت البحر . سقط المطر .", "ليلى"),
        ("zh", "王芳 来 。 她 看 海 。 下 雨 。", "王芳"),
    ],
)
def test_the_context_needs_no_parse_in_any_language(lang, words, name):
    doc = Doc(spacy.blank(lang).vocab, words.split(), [lang != "zh"] * 10)
    doc.spans["coref_clusters_1"] = [doc[:1], doc[3:4]]
    assert doc._.coref.chunks("sentence")[-1].context == name


def test_a_clause_is_no_topic():
    doc = Doc(
        spacy.blank("en").vocab,
        "Norvik failed . Rain fell .".split(),
        pos="PROPN VERB PUNCT NOUN VERB PUNCT".split(),
        heads=[1, 1, 1, 4, 4, 4],
        deps=["nsubj", "ROOT", "punct"] * 2,
        ents=["B-ORG", "I-ORG", "O", "O", "O", "O"],
    )
    assert doc._.coref.chunk(doc[3:]).context == ""


def test_each_stretch_of_a_book_has_its_own_topics():
    doc = spacy.blank("en")("So Ines sang. " * 4000 + "So Bruno slept. " * 4000 + "Rain fell.")
    assert doc._.coref.chunk(doc[-3:]).context == "Bruno"


def test_headings_code_and_tables_stay_whole_and_with_their_text(manual):
    assert texts(manual.chunks("sentence"))[2:] == [
        "## Battery\n\n### Charging\n\nPlug in the cable.",
        f"Wait an hour.\n\n{CODE}",
        f"## Modes\n\n{TABLE}",
        "Choose one.",
    ]


def test_no_chunk_runs_over_into_the_next_section(manual):
    assert [text[:5] for text in texts(manual.chunks(size=9999))] == ["---\nt", "## Ba", "## Mo"]


def test_a_heading_that_does_not_fit_is_left_to_the_context(manual):
    [table] = [chunk for chunk in manual.chunks(size=len(TABLE)) if "Idle" in chunk.text]
    assert (table.text, table.context.partition(":")[0]) == (TABLE, "Orbit Pro manual > Modes")
    assert not any("## Modes" in text for text in texts(manual.chunks(size=len(TABLE))))


def test_a_table_over_the_size_is_cut_between_rows(nlp, manual):
    rows = [line for text in texts(manual.chunks(size=40)) for line in text.splitlines()]
    assert [row for row in rows if "|" in row] == TABLE.splitlines()
    page = "<table>" + "<tr><td>Idle mode<td>90 hours</tr>" * 3 + "</table>"
    assert texts(view(nlp, page, "html").chunks(size=32)) == ["Idle mode\n\n90 hours"] * 3


def test_a_last_heading_is_not_left_bare(nlp):
    assert texts(view(nlp, "One.\n\nTwo.\n\n## End\n", "markdown").chunks()) == [
        "One.",
        "Two.\n\n## End",
    ]


def test_a_sentence_with_no_room_for_a_name_stays_whole(nlp):
    chunk = view(nlp, "Mia Jones came. She went home.").chunks(size=15)[-1]
    assert (chunk.text, chunk.context, chunk.edits) == ("She went home.", "Mia Jones", ())
    assert [entity.name for entity in chunk.entities] == ["Mia Jones"]


def test_a_size_may_count_tokens(nlp):
    coref = view(nlp, "Rain fell. Snow fell. Hail fell too.")
    chunks = coref.chunks(size=4, length=lambda text: len(text.split()))
    assert texts(chunks) == ["Rain fell. Snow fell.", "Hail fell too."]


@pytest.mark.parametrize(
    ("parts", "size", "fix"),
    [("page", None, '"paragraph"'), ("sentence", 0, "above 0"), ([(0, 1)], 5, "your own parts")],
)
def test_bad_requests_are_explained(manual, parts, size, fix):
    with pytest.raises(LatentCorefError, match=fix):
        manual.chunks(parts, size=size)


BITS = ["Mia Jones lost a key. ", "She was sad. ", ". ", "\n\n", "I ", "`a b`", "\n- ", "x" * 30]
BITS += ["\n\n## Keys\n\n", "\n# ", f"\n\n{CODE}\n\n", f"\n\n{TABLE}\n\n", "\n===\n", "\r\n"]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(BITS), max_size=14),
    st.sampled_from([None, "markdown"]),
    st.sampled_from(["sentence", "paragraph"]),
    st.integers(1, 120),
)
def test_chunks_fit_and_lose_no_word(nlp, pieces, markup, unit, size):
    text, position = "".join(pieces), 0
    chunks = view(nlp, text, markup).chunks(unit, size=size)
    for chunk in chunks:
        assert 0 < len(chunk.text) <= size
        assert position <= chunk.start and "\n" not in chunk.context
        assert all(
            word in chunk.context for word in re.findall(r"\w+", text[position : chunk.start])
        )
        position = chunk.end
    assert not text[position:].strip()
    if markup and size >= len(CODE):
        assert sum(own.count(CODE) for own in texts(chunks)) == text.count(CODE)
