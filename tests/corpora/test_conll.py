from dataclasses import replace

import pytest

from spacy_latentcoref.corpora.formats import Report, read, write
from spacy_latentcoref.errors import InputError, LatentCorefWarning


def rows(*cells):
    lines = [f"d 0 {i} w{i} {cell}" for i, cell in enumerate(cells)]
    return "\n".join(["#begin document (d); part 000", *lines, "#end document"])


def test_the_ontonotes_layout(samples, strings):
    first, second = read(samples / "story.v4_gold_conll")
    assert (first.name, first.part, first.genre, second.part) == (
        "bc/talk/00/talk_0001",
        0,
        "bc",
        1,
    )
    assert first.text == "Zoë lost her key. (It in New York)"
    assert strings(first) == [["Zoë", "her"], ["her key", "It"]]
    assert first.sentence_starts == [0, 5]
    assert first.speakers == ["Ann_Lee"] * 5 + ["Bo"] * 6 and second.speakers is None
    assert first.entities == [(0, 1, "PERSON"), (8, 10, "GPE")]
    assert first.constituents[:5] == [
        (0, 5, "TOP"),
        (0, 5, "S"),
        (0, 1, "NP"),
        (1, 4, "VP"),
        (2, 4, "NP"),
    ]
    assert (first.tags[2], first.lemmas[:2]) == ("PRP$", ["", "lose"])


@pytest.mark.parametrize("separator", ["\t", "  "])
@pytest.mark.parametrize("marked", [1, 2])
def test_an_empty_last_column_as_in_litbank(load, separator, marked):
    cells = [["b", "0", str(i), "w", *"_" * 8, "(4)" * (i < marked)] for i in range(3)]
    (document,) = load("b.conll", "\n".join(separator.join(row) for row in cells))
    assert document.clusters == [[(0, 1), (1, 2)][:marked]]
    assert document.speakers is document.tags is document.constituents is None


def test_the_gerdracor_layout(load):
    (document,) = load("g.conll", "g 000 0 Emilia NE (VROOT(NP*)) emilia sg fem (PER*) (1)")
    assert (document.morphs, document.lemmas) == (["Gender=Fem|Number=Sing"], ["emilia"])
    assert (document.entities, document.speakers) == ([(0, 1, "PER")], None)


def test_the_democrat_layout(load, tmp_path):
    text = (
        "#begin document (d); part 000\n"
        "1-2\tau\t_\t_\t_\t_\t_\t_\t_\t_\t_\t0\t*\t*\t_\n"
        "1\tà\tà\tADP\t_\t_\t3\tcase\t_\t_\t_\t0\t*\t*\t_\n"
        "2\tle\tle\tDET\t_\t_\t3\tdet\t_\t_\t_\t0\t(LOC\t(LOC\t(0\n"
        "3\t10 000\t10 000\tNUM\t_\t_\t0\troot\t_\t_\t_\t0\t*)\tLOC)\t0)\n"
        "\n#end document\n"
    )
    (document,) = load("d.conll", text)
    assert (document.words, document.heads) == (["à", "le", "10 000"], [2, 2, 2])
    assert (document.clusters, document.entities) == ([[(1, 3)]], [(1, 3, "LOC")])
    write([document], tmp_path / "out.conll")
    assert (tmp_path / "out.conll").read_text("utf-8") == text


def test_words_and_coreference_alone(load):
    (document,) = load("few.conll", "# begin document \n0\tA\t(x-1\n1\t(\tx-1)(2)\n2\t.\t_\n")
    assert (document.name, document.words) == ("few", ["A", "(", "."])
    assert document.clusters == [[(0, 2)], [(1, 2)]]


def test_the_packed_words_of_arabic(load):
    words = [
        "وَ-#clitics#w#wa-",
        "-كِتابُ-#kitAb#ktAb#-kitAb+u-",
        "-هُ#clitics#h#-hu",
        "هُنا#hunA#hnA#hunA",
    ]
    lines = [
        f"nw/a 0 {i} {word} X * - - - - * {'(1)' if i == 2 else '-'}"
        for i, word in enumerate(words)
    ]
    (document,) = load("a.conll", "\n".join(lines))
    assert document.words == ["وَ", "كِتابُ", "هُ", "هُنا"]
    assert document.text == "وَكِتابُهُ هُنا"
    assert (document.lemmas, document.clusters) == (["", "kitAb", "", "hunA"], [[(2, 3)]])


@pytest.mark.parametrize(
    ("cells", "line", "message", "clusters"),
    [
        (["(1)", "(2", "-"], 3, "never closes", [[(0, 1)]]),
        (["(1)", "-", "2)"], 4, "none is open", [[(0, 1)]]),
        (["(1)|(2)", "(2)"], 2, "in two chains", [[(0, 1)], [(1, 2)]]),
        (["(1(1", "1)1)"], 3, "twice", [[(0, 2)]]),
        (["(1)", "(2)", "12"], 4, "last column", [[(0, 1)], [(1, 2)]]),
    ],
)
def test_a_defect_is_placed_or_skipped_and_counted(load, cells, line, message, clusters):
    with pytest.raises(InputError, match=rf"d\.conll, line {line}: .*{message}.*--skip-defects"):
        load("d.conll", rows(*cells))
    report = Report()
    (document,) = load("d.conll", rows(*cells), skip_defects=True, report=report)
    assert (document.clusters, report.counts.total()) == (clusters, 1)
    with pytest.warns(LatentCorefWarning, match=f"1 .first in .*line {line}"):
        load("d.conll", rows(*cells), skip_defects=True)


def test_scorers_can_keep_repeated_spans(load):
    (document,) = load("d.conll", rows("(2)", "(1(1(2", "1)1)2)"), keep_repeated=True)
    assert document.clusters == [[(0, 1), (1, 3)], [(1, 3), (1, 3)]]


def test_a_broken_tree_costs_only_its_sentence(load, samples):
    text = (samples / "story.v4_gold_conll").read_text("utf-8").replace("(VP*", "(VP(X*")
    with pytest.raises(InputError, match=r"line 2: The bracket 'TOP' opens"):
        load("a.conll", text)
    first, _ = load("a.conll", text, skip_defects=True, report=Report())
    assert first.constituents[0] == (5, 11, "TOP") and len(first.clusters) == 2


def test_a_short_row_is_refused(load):
    with pytest.raises(InputError, match=r"line 3: This line has 3 column"):
        load("d.conll", rows("-", "-", "-").replace(" w1 -", ""))


def test_predictions_change_only_the_last_column(samples, tmp_path):
    source = samples / "story.v4_gold_conll"
    first, second = read(source)
    write([replace(first, clusters=[[(0, 1), (6, 7)]]), second], tmp_path / "out.conll")
    before, after = (
        path.read_text("utf-8").splitlines() for path in (source, tmp_path / "out.conll")
    )
    assert [line.split()[:-1] for line in after] == [line.split()[:-1] for line in before]
    assert next(read(tmp_path / "out.conll")).clusters == [[(0, 1), (6, 7)]]


def test_crossing_mentions_of_one_chain_are_reported(load, tmp_path):
    (document,) = load("d.conll", rows("-", "-", "-", "-"))
    document.clusters = [[(0, 3), (1, 4)]]
    with pytest.warns(LatentCorefWarning, match="cross another of their chain: 1"):
        write([document], tmp_path / "out.conll")
    assert next(read(tmp_path / "out.conll")).clusters == [[(0, 3)]]


def test_the_pieces_of_a_discontinuous_mention_as_in_craft(load):
    report = Report()
    cells = ["(1a", "1a)|(2)", "-", "(1a)", "(1)", "(1b)|(2)", "-", "(1b)", "(1)"]
    (document,) = load("d.conll", rows(*cells), report=report)
    assert document.clusters == [[(1, 2), (5, 6)], [(4, 5), (8, 9)]]
    assert report.counts == {"discontinuous mentions": 2}


def ontonotes(name, *parts, number=0):
    return "".join(
        f"#begin document ({name}); part {part:03}\n"
        f"{name}   {number}   0   It   PRP   (TOP(NP*))   -   -   -   -   *   {cell}\n\n"
        "#end document\n"
        for part, cell in enumerate(parts)
    )


def test_the_conll_formatted_release_of_ontonotes(load, tmp_path):
    text = ontonotes("wb/own/a", "(1)", "-", number=-1) + ontonotes("wb/own/b", "-", "-")
    report = Report()
    documents = load("a.gold_conll", text, report=report)
    assert [(d.label, d.words, d.clusters) for d in documents] == [
        ("wb/own/a (part 0)", ["It"], [[(0, 1)]]),
        ("wb/own/a (part 1)", ["It"], []),
    ]
    assert report.counts == {"OntoNotes documents that were not annotated for coreference": 1}
    # The shared task's documents were all annotated, and a system may have found nothing.
    (tmp_path / "conll-2012-test").mkdir()
    for name in ("a.v4_gold_conll", "conll-2012-test/a.gold_conll", "response.conll"):
        assert len(load(name, text)) == 4


@pytest.mark.parametrize("stray", ["null", "Exception in thread main"])
@pytest.mark.parametrize("name", ["story.v4_gold_conll", "story.conllu"])
def test_a_stray_line_anywhere_is_a_defect(load, samples, name, stray):
    lines = (samples / name).read_text("utf-8").splitlines()
    expected = load(name, "\n".join(lines), report=Report())
    for at in range(len(lines) + 1):
        text, report = "\n".join([*lines[:at], stray, *lines[at:]]), Report()
        with pytest.raises(InputError, match=f"line {at + 1}: '{stray}' is neither.*--skip-def"):
            load(name, text, report=Report())
        assert load(name, text, skip_defects=True, report=report) == expected
        assert report.counts["stray lines"] == 1


def test_a_stray_line_among_few_columns(load):
    text = "0\tAl\t(1)\nnull\n1\the\t(1)\n"
    (document,) = load("d.conll", text, skip_defects=True, report=Report())
    assert (document.words, document.clusters) == (["Al", "he"], [[(0, 1), (1, 2)]])


@pytest.mark.parametrize("name", ["notes.txt", "my notes.txt", "2024 1  2 (copy).txt"])
def test_the_export_of_inception(load, strings, name):
    """It pads with spaces, and writes a bar for each mention that passes over a word."""
    cells = {"Al": "(1|(2)", "'s": "-", "own": "(3)||", "dog": "1)"}
    lines = [
        f"{name} {0:3} {i:3} {word:>10} {'-':>5} {'- ':>13} {'- ':>9}   -   - {'-':>10} "
        f"{'* ':>10} {'':10} {cell}"
        for i, (word, cell) in enumerate(cells.items())
    ]
    text = "\n".join([f"#begin document ({name}); part 000", *lines, "", "#end document"])
    (document,) = load("admin.conll", text)
    assert (document.name, strings(document)) == (name, [["Al"], ["Al 's own dog"], ["own"]])
