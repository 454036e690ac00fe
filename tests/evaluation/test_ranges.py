import json
import re
import unicodedata

import pytest
import spacy
from spacy.tokens import Doc

from spacy_latentcoref.errors import InputError
from spacy_latentcoref.evaluation.behaviour import has_cases, read_cases, score_cases
from spacy_latentcoref.evaluation.ranges import corefer
from spacy_latentcoref.output.view import CorefView

VOCAB = spacy.blank("en").vocab


def sentence(*clusters):
    doc = Doc(
        VOCAB,
        words=["Ann", "and", "Bo", "met", "Dr", "Li", "of", "Rome", "they", "she"],
        heads=[3, 0, 0, 3, 5, 3, 5, 6, 3, 3],
        deps=["nsubj", "cc", "conj", "ROOT", "compound", "dobj", "prep", "pobj", "dep", "dep"],
    )
    for number, cluster in enumerate(clusters, 1):
        doc.spans[f"coref_clusters_{number}"] = [doc.char_span(*at(doc, text)) for text in cluster]
    return doc


def at(doc, text):
    return re.search(text, doc.text).span()


@pytest.mark.parametrize(
    ("clusters", "name", "expected"),
    [
        ([["Li", "she"]], "Li", True),
        ([["Dr Li of Rome", "she"]], "Li", True),
        ([["Li", "she"]], "Dr Li", True),
        ([["Dr Li of Rome", "she"]], "Rome", False),
        ([["Dr Li of Rome", "she"], ["Li", "they"]], "Li", False),
        ([["Dr Li", "she"], ["Rome", "they"]], "Dr Li of Rome", True),
        ([["Dr Li", "they"], ["Rome", "she"]], "Dr Li of Rome", False),
        ([["Ann and Bo", "she"]], "Ann", False),
        ([["Ann", "she"]], "Ann and Bo", False),
        ([["Ann and Bo", "she"]], "nn and Bo", True),
        ([], "Li", False),
    ],
)
def test_the_matching_rule(clusters, name, expected):
    doc = sentence(*clusters)
    assert corefer(doc, at(doc, name), at(doc, "she")) is expected


@pytest.mark.parametrize(("name", "expected"), [("Bo", True), ("Ann", False)])
def test_without_a_parse_the_head_is_the_last_word(name, expected):
    doc = Doc(VOCAB, words=["Ann", "and", "Bo", "left", "they"])
    doc = Doc(VOCAB).from_bytes(doc.to_bytes())
    doc.spans["coref_clusters_1"] = [doc[:3], doc[4:]]
    assert corefer(doc, at(doc, name), at(doc, "they")) is expected


@pytest.mark.parametrize("kind", ["dropped", "attached"])
def test_a_hosted_mention_matches_its_host(kind):
    doc = Doc(VOCAB, words=["Eva", "vino", "Verla"])
    doc.spans["coref_clusters_1"] = [doc[:1], doc[2:]]
    doc.spans["coref_clusters_1"].attrs["types"] = ["name", kind]
    assert corefer(doc, at(doc, "Eva"), at(doc, "Verla"))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["same"], True),
        (["resolved"], True),
        (["clusters", "same"], True),
        (["clusters", "different", "resolved"], True),
        (["clusters", "resolved"], False),
        (["clusters"], False),
    ],
)
def test_cases_are_told_from_corpora_and_from_the_resolvers_output(tmp_path, keys, expected):
    path = tmp_path / "file.jsonl"
    path.write_text(json.dumps({"text": "Mia left.", **{key: [] for key in keys}}))
    assert has_cases(path) is expected


def test_gap_is_scored_over_both_names_and_by_gender(cli, tmp_path):
    header = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL"
    rows = [
        f"g{i}\tKim met Sam and {pronoun} left.\t{pronoun}\t16\tKim\t0\t{a}\tSam\t8\t{b}\t"
        for i, (pronoun, a, b) in enumerate(
            [("he", True, False), ("He", False, True), ("she", True, False), ("she", False, False)]
        )
    ]
    key, answers = tmp_path / "gap.tsv", tmp_path / "answers.tsv"
    key.write_text("\n".join([header, *rows]))
    lines = ["g3\tTRUE\tFALSE", "g0\tTRUE\tFALSE", "g1\tFALSE\tTRUE", "g2\ttrue\ttrue\t0.9"]
    answers.write_text("\r\n".join(["ID\tA-coref\tB-coref", *lines]), "utf-16")
    result = cli.json("score", key, answers)
    assert result["overall"] == pytest.approx(
        {"examples": 4, "recall": 1, "precision": 0.6, "f1": 0.75}
    )
    assert (result["masculine"]["f1"], result["feminine"]["f1"], result["ratio"]) == (1, 0.5, 0.5)
    assert cli("score", key, answers).stdout.split()[-1] == "0.500"
    assert "Leave out" in cli.error("score", key, answers, "--per-genre")
    for faulty, message in [
        (lines[1:], "lacks 1 document(s) of the key: g3"),
        ([*lines, lines[0]], "line 5: g3 is answered twice"),
        (["g0\tTRUE\tperhaps"], "line 1: A line of GAP answers"),
    ]:
        answers.write_text("\n".join(faulty))
        assert message in cli.error("score", key, answers)


def test_the_three_behaviour_checks_are_counted_apart(parser, tmp_path):
    if not Doc.has_extension("coref"):
        Doc.set_extension("coref", getter=CorefView)
    case = {
        "text": "Mia lost her key.",
        "same": [[[0, 3], [9, 12]]],
        "different": [[[0, 3], [9, 16]]],
        "resolved": "Mia lost Mia's key.",
    }
    path = tmp_path / "cases.jsonl"
    path.write_text("\n\n".join(json.dumps({"kind": kind, **case}) for kind in ("found", "empty")))
    found, empty = parser(case["text"]), parser(case["text"])
    found.spans["coref_clusters_1"] = [found[0:1], found[2:3]]
    found.spans["coref_clusters_2"] = [found[2:4]]
    result = score_cases(read_cases(path), [found, empty])
    passed = {
        k: [part["passed"] for part in checks.values()] for k, checks in result["kinds"].items()
    }
    assert passed == {"found": [1, 1, 1], "empty": [0, 1, 0]}
    assert result["same"] == {"passed": 1, "total": 2}
    assert [(f["line"], f["check"]) for f in result["failures"]] == [(3, "same"), (3, "resolved")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "ab", "same": [[[0, 1], [1, 3]]]}', r"range \[1, 3\]"),
        ('{"text": "ab", "same": [[0, 1], [1, 2]]}', "pairs of ranges"),
        ('{"text": "ab", "different": [[["0", 1], [1, 2]]]}', "takes the form"),
        ('{"text": "ab", "resolved": 1}', "takes the form"),
        ('{"text": "ab"}', "checks nothing"),
        ("[]", "not a JSON object"),
        ('{"text": "ab', "not JSON"),
    ],
)
def test_a_faulty_case_is_named_with_its_line(tmp_path, line, message):
    path = tmp_path / "cases.jsonl"
    path.write_text(f'{{"text": "a", "resolved": "a"}}\n{line}\n')
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_cases(path)


@pytest.mark.parametrize("counted_in", ["NFC", "NFD"])
def test_offsets_may_count_accents_composed_or_not(tmp_path, counted_in):
    text, path = "Zoé lost her key.", tmp_path / "cases.jsonl"
    counted = unicodedata.normalize(counted_in, text)
    same = [[re.search(pattern, counted).span() for pattern in (r"\S+", "her")]]
    path.write_text(json.dumps({"text": unicodedata.normalize("NFD", text), "same": same}))
    assert read_cases(path)[0].text == counted
