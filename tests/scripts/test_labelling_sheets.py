"""From a corpus to sheets, and from their answers to labels."""

import pytest
import spacy
import srsly

from scripts.labelling import full
from scripts.labelling.anaphors import pronouns
from scripts.labelling.answers import convert
from scripts.labelling.choose import best
from scripts.labelling.corpus import labelled_set
from scripts.labelling.notation import read_answer
from scripts.labelling.passages import LENGTHS, free_passages
from scripts.labelling.records import Faults
from scripts.labelling.sheets import numbered, write_sheet


def passage(marked):
    """Each anaphor stands between carets, and a verb between tildes."""
    text, anaphors, verbs = "", [], []
    for k, piece in enumerate(marked.replace("~", "^~").split("^")):
        words = piece.lstrip("~")
        if k % 2:
            anaphors.append([len(text), len(text) + len(words)])
            verbs += anaphors[-1:] * piece.startswith("~")
        text += words
    return {"text": text, "anaphors": anaphors, "verbs": verbs}


def shown(text, value):
    if isinstance(value, dict):
        return [shown(text, own) for own in value.values()]
    if value and isinstance(value[0], int):
        return text[value[0] : value[1]]
    return [shown(text, own) for own in value]


def answered(lang, marked, *lines):
    own = passage(marked)
    record = read_answer(own, list(lines), lang).as_entities(lang)
    return {key: shown(own["text"], v) for key, v in record.items() if v and v is not True}


def test_an_english_answer():
    labels = answered(
        "en",
        "Tom's Orbit, a server, froze. Restart the server now: ^that^ helps ^it^. Ann and Tom "
        "like the server room. ^It^ rained on Eve, so ^they^ left the server.",
        "*Orbit | {restart} the server {now} : 2",
        "the server | the server room : -",
        "EVENT Restart : 1",
        "NONE : 3",
        "Ann and Tom + Eve : 4",
    )
    assert labels == {
        "entities": [
            [["Orbit", "the server"], ["it"], ["Orbit"]],
            [["the server room", "the server"], [], []],
        ],
        "empty": ["It"],
        "event": ["that"],
        "split": [[["they"], ["Ann and Tom", "Eve"]]],
        "clauses": [["Restart", ["that"]]],
    }


@pytest.mark.parametrize(
    ("lang", "text", "lines", "expected"),
    [
        (
            "zh",
            "张明是老师。是中国银行的。^他^爱中国，张明的书也爱该国。",
            ["张明 | ∅是{中国} : 1", "中国 | 该国 : -", "中国银行 : -", "张明的书 : -"],
            [[["张明", "张明"], ["他"], ["是"]], [["中国", "该国"], [], []]],
        ),
        (
            "ar",
            "فقد عليٌّ ^كتابَهُ^ ^وهو^ جديد",
            ["علي : 1", "كتابه : 2"],
            [[["عليٌّ"], ["كتابَهُ"], []], [["كتابَهُ"], ["وهو"], []]],
        ),
        ("es", "Ana vino. ~Vio~ ^su^ casa.", ["Ana : 1 2"], [[["Ana"], ["su"], ["Vio"]]]),
        (
            "fr",
            "L’usine d’Orange ferme. On ^l’^aime, la ville.",
            ["l'usine : 1", "Orange | la ville : -"],
            [[["L’usine"], ["l’"], []], [["Orange", "la ville"], [], []]],
        ),
    ],
)
def test_answers_in_other_languages(lang, text, lines, expected):
    assert answered(lang, text, *lines) == {"entities": expected}


def test_all_faults_come_at_once_with_their_context():
    lines = "Luis : 1 9", "∅vino : -", "Ana {dijo} : -", "Eva : -", "Eva : -", "Ana"
    with pytest.raises(Faults) as caught:
        answered("es", "Ana vino con ^él^, y Eva vino con ^ella^.", *lines)
    parts = "'Luis' is no", "@2 ", "‹Ana› vino", "a colon", "‹ella›", "no [9]", "claim 'eva'"
    for fault, part in zip(caught.value.faults, parts, strict=True):
        assert part in fault


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("zh", "其他人尤其爱吉他，伊朗的牠们与其父，伊说。", ["牠们", "其", "伊"]),
        ("ar", "ذهب اليها وهُوَ يحمل كتابَهُمْ هذه والده", ["اليها", "وهُوَ", "كتابَهُمْ", "والده"]),
    ],
)
def test_the_words_that_are_numbered(lang, text, expected):
    assert shown(text, [*map(list, pronouns(spacy.blank(lang)(text)))]) == expected


def test_a_sheet_tells_its_numbers_from_the_texts_own():
    assert numbered(passage("See [1]: ^it^ works.")) == "See ［1］: it[1] works."


def test_each_genre_gives_its_best_and_old_ones_give_fewer():
    scored = [(k, {"genre": genre, "k": k}) for genre in ("fiction", "news") for k in range(9)]
    chosen = [(own["genre"], own["k"]) for own in best(scored, 4)]
    assert chosen == [("news", 8), ("news", 7), ("news", 6), ("fiction", 8)]


def test_from_free_text_to_labels_and_back(tmp_path):
    paragraphs = [f"Eva{k} sagt, sie singt." + " La la." * 70 for k in range(3)]
    text, folder = "\n\n".join(paragraphs), tmp_path / "multilingual" / "de"
    folder.mkdir(parents=True)
    parts = {"a": "dev", "b": "train", "c": "train"}
    documents = [{"id": k, "part": v, "genre": "news", "text": text} for k, v in parts.items()]
    srsly.write_jsonl(folder / "text.jsonl", documents)
    srsly.write_jsonl(folder / "dev.jsonl", [{"document": "b"}])
    srsly.write_jsonl(folder / "train.jsonl", [{"document": "c", "text": paragraphs[0]}])

    def free():
        return list(free_passages(tmp_path, "de", LENGTHS["de"], tmp_path.glob("labels/de/*")))

    assert [(own["document"], own["text"]) for own in free()] == [("c", p) for p in paragraphs[1:]]
    sheet = tmp_path / "sheets" / "de" / "0.jsonl"
    write_sheet(sheet, [p | {"anaphors": [[11, 14]], "verbs": [], "chosen": "all"} for p in free()])
    sheet.with_suffix(".answers").write_text("#1\nEva : 1\n")
    assert not convert(sheet, tmp_path / "labels")
    sheet.with_suffix(".answers2").write_text("#1\nEva1 : 1\n#2\nSKIP\n")
    assert convert(sheet, tmp_path / "labels")
    assert "Eva" not in (tmp_path / "labels" / "de" / "0.jsonl").read_text()
    (record,) = labelled_set(tmp_path, "de", tmp_path / "labels")
    assert shown(record["text"], record["entities"]) == [[["Eva1"], ["sie"], []]]
    assert (record["lang"], record["chosen"], record["all_dropped"]) == ("de", "all", True)
    assert [own["text"] for own in free()] == paragraphs[2:]


def test_passages_in_full_have_whole_nested_phrases_and_no_singletons(tmp_path):
    text = "在上海教书的王芳说：“我爱上海。”她去过上海大学和北京。" + "天晴了。" * 60
    folder, sheet = tmp_path / "multilingual" / "zh", tmp_path / "zh-full" / "0.jsonl"
    folder.mkdir(parents=True)
    genres = ["news", "fiction"]
    srsly.write_jsonl(folder / "text.jsonl", [{"id": g, "genre": g, "text": text} for g in genres])
    for part in ("train", "dev"):
        (folder / f"{part}.jsonl").touch()
    full.main(tmp_path, sheet.parent)
    sheet.with_suffix(".answers").write_text(
        "#1\n在…王芳 : 1 2\n上海 : -\n上海大学 : -\n北京 : -\n", "utf-8"
    )
    assert convert(sheet, tmp_path / "labels")
    (record,) = full.labelled_in_full(tmp_path, tmp_path / "labels")
    assert shown(record["text"], record["clusters"]) == [
        ["在上海教书的王芳", "我", "她"],
        ["上海", "上海"],
    ]


def test_a_wording_with_a_gap_must_fit_one_place():
    with pytest.raises(Faults, match="say which"):
        answered("zh", "新的书很好。新来的书也好。", "新…书 : -")
