"""The formats that give mentions as offsets: jsonl, jsonlines, brat and GAP."""

import json
import unicodedata

import pytest

from spacy_latentcoref.corpora.formats import Report, read
from spacy_latentcoref.corpora.links import get_links
from spacy_latentcoref.errors import InputError, LatentCorefError

STORY = [["Zoë", "her", "She"], ["her key", "it"]]


def record(text, *mentions, **more):
    return json.dumps({"text": text, "clusters": [list(mentions)], **more})


def test_jsonl(samples, strings):
    first, second = read(samples / "story.jsonl")
    assert (first.name, second.name, first.meta) == ("story", "story-2", {"source": "diary"})
    assert (first.text, strings(first)) == ("Zoë lost her key.\nShe found it.", STORY)


def test_offsets_off_token_boundaries(load, strings):
    text = "\n" + record("Miami is hot", [0, 3], [5, 9], [9, 99])
    with pytest.raises(InputError, match=r"line 2: The mention 'Mia' at characters 0 to 3"):
        load("a.jsonl", text)
    report = Report()
    (document,) = load("a.jsonl", text, skip_defects=True, report=report)
    assert (strings(document), report.counts) == (
        [["is"]],
        {"mentions off token boundaries": 1, "mentions outside their text": 1},
    )


@pytest.mark.parametrize("mentions", [([0, 3], [8, 12]), ([0, 4], [9, 14])])
def test_offsets_may_count_accents_either_way(load, strings, mentions):
    text = unicodedata.normalize("NFD", "Zoë and José left")
    (document,) = load("a.jsonl", record(text, *mentions))
    assert strings(document) == [["Zoë", "José"]]


def test_whole_numbers_as_a_data_frame_writes_them(load, samples):
    assert load("a.jsonl", record("Mia left", [0.0, 3.0]))[0].clusters == [[(0, 1)]]
    text = (samples / "story.tsv").read_text("utf-8").replace("\t21\t", "\t21.0\t")
    assert load("a.tsv", text.replace("-offset", "_offset")) == list(read(samples / "story.tsv"))


def test_the_tokenizer_is_a_choice(load, strings):
    text = record("她看书", [0, 1])
    assert strings(load("a.jsonl", text, tokenizer="zh")[0]) == [["她"]]
    with pytest.raises(LatentCorefError, match="no tokenizer for the language 'qq'"):
        load("a.jsonl", text, tokenizer="qq")


def test_labels_win_over_the_predictions_beside_them_except_in_a_response(load, strings):
    mentions = [{"start_char": 0, "end_char": 3}, {"start_char": 9, "end_char": 12}]
    resolved = record("Mia lost her key", [4, 8], coref={"clusters": [{"mentions": mentions}]})
    assert strings(load("a.jsonl", resolved)[0]) == [["lost"]]
    assert strings(load("a.jsonl", resolved, predictions=True)[0]) == [["Mia", "her"]]
    e2e = '{"sentences": [["a"]], "clusters": [[[0, 0]]], "predicted_clusters": []}'
    assert load("a.jsonl", e2e)[0].clusters == [[(0, 1)]]
    assert load("a.jsonl", e2e, predictions=True)[0].clusters == []


@pytest.mark.parametrize("given", [{}, {"tokens": [[0, 4], [5, 9]]}])
def test_predictions_need_not_fit_the_tokens_of_their_record(load, strings, given):
    predicted = {"clusters": [{"mentions": [{"start_char": 0, "end_char": 3}]}]}
    text = json.dumps({"text": "Gen. left", "coref": predicted} | given)
    (document,) = load("a.jsonl", text)
    assert (strings(document), document.text) == ([["Gen"]], "Gen. left")


def test_the_resolvers_output_keeps_a_plurals_members(load):
    clusters = [
        {"id": number, "members": members, "mentions": [{"start_char": at, "end_char": at + 2}]}
        for number, members, at in [(1, [], 0), (2, [], 3), (3, [1, 2], 6)]
    ]
    (document,) = load("a.jsonl", json.dumps({"text": "Al Bo we", "coref": {"clusters": clusters}}))
    assert document.member_indices() == {2: [0, 1]}


def test_predictions_among_corrected_records_are_left_out(load, strings):
    predicted = {"clusters": [{"mentions": [{"start_char": 0, "end_char": 3}]}]}
    lines = [
        record("Mia lost her key", [9, 16], coref=predicted),
        json.dumps({"text": "Mia left", "coref": predicted}),
        json.dumps({"text": "Mia left", "coref": predicted, "clusters": []}),
    ]
    report = Report()
    corrected, emptied = load("a.jsonl", "\n".join(lines), report=report)
    assert (strings(corrected), corrected.meta, emptied.clusters) == ([["her key"]], {}, [])
    assert report.counts == {'records with predictions and no "clusters"': 1}
    assert strings(load("a.jsonl", lines[1])[0]) == [["Mia"]]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["story.jsonl", "story.jsonlines"])
def test_a_json_array_gives_what_its_lines_give(load, samples, name, indent):
    records = list(map(json.loads, (samples / name).read_text("utf-8").splitlines()))
    expected = list(read(samples / name))
    assert load("story.json", json.dumps(records, indent=indent)) == expected
    assert load("story.json", json.dumps(records[0], indent=indent)) == expected[:1]


def test_a_fault_in_an_array_is_placed(load):
    with pytest.raises(InputError, match='Item 2: The object has no "clusters"'):
        load("a.json", '[{"text": "a", "clusters": []}, {"text": "b"}]')
    with pytest.raises(InputError, match="Item 1: This is not a JSON object"):
        load("a.json", '["Mia left."]')
    with pytest.raises(InputError, match="line 4: This is not JSON"):
        load("a.json", '\n[\n{"text": "a", "clusters": []}\n{}]')


@pytest.mark.parametrize(
    "more",
    [{}, {"doc_key": 7}, {"text": "Mia lost her key"}]
    + [{"speakers": speakers} for speakers in ([], list("AABB"), [["A", "A"], ["B", "B"]])],
)
def test_the_tokens_of_fastcoref(load, strings, more):
    values = {"tokens": ["Mia", "lost", "her", "key"], "clusters": [[[0, 0], [2, 3]]]}
    (document,) = load("a.jsonl", json.dumps(values | more))
    assert (strings(document), document.sentence_starts) == ([["Mia", "her key"]], None)
    assert document.speakers == (list("AABB") if more.get("speakers") else None)


def test_webanno_tsv_is_named(load, samples, tmp_path):
    text = "#FORMAT=WebAnno TSV 3.3\n#T_CH=Link|referenceType\n\n#Text=Hi\n1-1\t0-2\tHi\t_\n"
    for format in (None, "gap"):
        with pytest.raises(InputError, match=r"line 1: This is WebAnno TSV.*CoNLL 2012"):
            load("a.tsv", text, format=format)
    with pytest.raises(InputError, match="WebAnno TSV"):
        list(read(tmp_path))
    assert load("a.conll", "d 0 0 Hi (1)") == list(read(tmp_path))


def test_the_resolvers_output_keeps_its_own_links(load):
    mentions = [
        {"start_char": start, "end_char": start + 3, "antecedent": antecedent}
        for start, antecedent in [(0, None), (9, 0), (18, 0)]
    ]
    resolved = {
        "text": "Mia lost her key. She left.",
        "coref": {"clusters": [{"mentions": mentions}]},
    }
    (document,) = load("a.jsonl", json.dumps(resolved))
    assert get_links(document) == {(2, 3): (0, 1), (5, 6): (0, 1)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "a"', "not JSON"),
        ("1", "not a JSON object"),
        ('{"text": "a", "cluster": []}', 'no "clusters"'),
        ('{"text": 1, "clusters": []}', '"text" is 1'),
        ('{"text": "a", "clusters": [[0, 1]]}', '"clusters" has'),
        ('{"text": "\\ud800", "clusters": []}', "surrogate"),
        ('{"text": "a b", "clusters": [], "tokens": [[0, 1]]}', "do not cover"),
        ('{"a": ' + "[" * 200 + "]" * 200 + "}", "nested over 100"),
        ('{"a": ' + "[" * 200_000, "over 100 deep"),
        ('{"sentences": [["a"]], "clusters": [[[0, 1]]]}', "not a first and a last"),
        ('{"sentences": [["a"]], "clusters": [], "speakers": [[]]}', "one entry for each"),
        ('{"sentences": [["a"]], "clusters": [], "subtoken_map": [0]}', "subwords"),
    ],
    ids=range(12),
)
def test_faulty_records(load, text, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        load("a.jsonl", text)


def test_jsonlines(samples, strings):
    (document,) = read(samples / "story.jsonlines")
    assert (document.name, document.part, document.genre) == ("nw/story", 2, "nw")
    assert (strings(document), document.sentence_starts) == (STORY, [0, 5])
    assert document.speakers == ["Ann"] * 5 + [""] * 4
    assert document.constituents == [(0, 5, "S"), (2, 4, "NP")]


def test_jsonlines_with_predictions_alone(load):
    text = '{"sentences": [["a", "b"]], "clusters": [], "predicted_clusters": [[[0, 0], [1, 1]]]}'
    assert load("a.jsonl", text)[0].clusters == [[(0, 1), (1, 2)]]


def test_brat(samples, strings):
    (document,) = read(samples / "story.ann")
    assert strings(document) == STORY
    assert set(document.mention_types.values()) == {"Person"} and len(document.mention_types) == 3
    assert list(read(samples / "story.txt")) == [document]


@pytest.mark.parametrize("start", [6, 7])
def test_brat_offsets_may_count_crlf_either_way(load, tmp_path, strings, start):
    (tmp_path / "a.txt").write_bytes(b"Hello\r\nMia left.")
    assert strings(load("a.ann", f"T1\tX {start} {start + 3}\tMia")[0]) == [["Mia"]]


def test_brat_chains_pass_through_a_discontinuous_mention(load, tmp_path, strings):
    lines = [
        "T1\tX 0 2\tAl",
        "T2\tX 3 6;15 18\tran far",
        "T3\tX 21 27\tHe\ntoo",
        "R1\tCoref Arg1:T2 Arg2:T1",
        "R2\tCoref Arg1:T3 Arg2:T2",
        "R3\tBridging Arg1:T3 Arg2:T1",
    ]
    report = Report()
    (tmp_path / "a.txt").write_text("Al ran , bl.a. far .\nHe\ntoo .\n")
    (document,) = load("a.ann", "\n".join(lines), report=report)
    assert strings(document) == [["Al", "He too"]]
    assert (document.words[3], document.sentence_starts) == ("bl.a.", [0, 6, 7])
    assert report.counts == {"discontinuous mentions": 1, "relations of the type 'Bridging'": 1}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T2\tX 0 3\tMax", "not 'Max'"),
        ("T2\tX 0 2\tMi", "token boundaries"),
        ("R1\tCoref Arg1:T1 Arg2:T9", "'T9'"),
        ("T1\tX 0 3\tMia", "defined twice"),
        ("what", "not a brat annotation"),
    ],
)
def test_brat_defects(load, tmp_path, line, message):
    (tmp_path / "a.txt").write_text("Mia left.")
    with pytest.raises(InputError, match=rf"a\.ann, line 2: .*{message}"):
        load("a.ann", f"T1\tX 4 8\tleft\n{line}")


def test_brat_needs_its_text(load):
    with pytest.raises(InputError, match=r"Put a\.txt in the same folder"):
        load("a.ann", "")


def test_gap(samples, strings):
    first, second = read(samples / "story.tsv")
    assert (first.text, second.text) == ("Zoë met  ex-Mia, and she smiled.", '"Al" saw Bo; he ran.')
    expected = {"pronoun": [21, 24], "a": [0, 3], "b": [12, 15], "a_coref": False, "b_coref": True}
    assert first.meta == {"gap": expected}
    assert (strings(first), second.clusters) == ([["Mia", "she"]], [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t21\t", "\t20\t", "at offset 20"),
        ("TRUE", "maybe", "'maybe'"),
        ("\tTRUE\t", "", "9 columns"),
    ],
)
def test_gap_defects(load, samples, old, new, message):
    text = (samples / "story.tsv").read_text("utf-8").replace(old, new)
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        load("a.tsv", text)
    assert len(load("a.tsv", text, skip_defects=True, report=Report())) == 1
