"""Speakers' labels, as transcribers and chat programs write them."""

import pytest
import spacy

from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.text.dialogue.turns import LABELLED, find_turns

SAID = ["I fixed the login bug.", "Can you send it to me?", "Thanks, I will push it now."]
PEOPLE, HANDLES = ("Ann Lee", "Tom Hale"), ("code-or-die", "k3v_in")
NUMBERS = ("SPEAKER_00", "SPEAKER_01")


def speakers(doc):
    turns = find_turns(doc, Tokens.from_doc(doc))
    return [turns.names[key] for key in turns.speaker[turns.kind == LABELLED]]


@pytest.fixture(scope="module", params=["parsed", "blank"])
def english(request, parser):
    return parser if request.param == "parsed" else spacy.blank("en")


@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("[{}] {}", NUMBERS),
        ("[{}]: {}", NUMBERS),
        ("[00:01.000 --> 00:04.500] [{}] {}", NUMBERS),
        ("1\n00:00:01,000 --> 00:00:04,000\n[{}]: {}\n", NUMBERS),
        ("[{}] {}", ("Ann", "Tom")),
        ("[{}] 10:02:11\n{}\n", PEOPLE),
        ("2\n00:00:01.000 --> 00:00:04.000\n{}: {}\n", PEOPLE),
        ("10:02:11 From {} to Everyone:\n\t{}", PEOPLE),
        ("10:02:11\t From  {} : {}", PEOPLE),
        ("00:00:01.000 --> 00:00:04.000\n<v {}>{}</v>\n", PEOPLE),
        ("{}   0:03\n{}\n", PEOPLE),
        ("[10:02 AM] {}\n{}", PEOPLE),
        ("{}  10:02 AM\r\n{}", PEOPLE),
        ("{}  [10:02 AM]\n{}", HANDLES),
        ("{} — Today at 10:02 AM\n{}", HANDLES),
        ("{} — 01/02/2024 10:02 AM\n{}", HANDLES),
        ("[01-Feb-24 10:02 AM] {}\n{}\n", ("ann#1234", "tom#0042")),
        ("[10:02] <{}> {}", HANDLES),
        ("10:02 <@{}> {}", HANDLES),
        ("<{}> {}", HANDLES),
        ("1/2/24, 10:02 - {}: {}", PEOPLE),
        ("**{}:** {}\n", HANDLES),
        ("**@{}**: {}\n", HANDLES),
    ],
)
def test_forms_of_labels(english, form, names):
    order = [*names, names[0]]
    doc = english("\n".join(map(form.format, order, SAID)))
    assert speakers(doc) == order
    turns = find_turns(doc, Tokens.from_doc(doc))
    assert [turns.of_token[t.i] for t in doc if t.text in ("I", "you")] == [1, 2, 3]
    assert not any(turns.is_label[t.i] for t in doc if t.text in ("I", "you", "Can", "Thanks"))


@pytest.mark.parametrize(
    "text",
    [
        "[1] I owe this to Ann.\n[2] You can see why.\n[^a] I do.\n[^b] We do not.",
        "[Ann](a.md) says I am late.\n[Tom](t.md) asks: are you?\n[Ann](a.md) and I left.",
        "[Ann]: https://example.org/a?x\n[Tom]: https://example.org/t?x",
        "[sic] I wrote.\n[Applause] Thank you, I mean it.\n[Laughter] I know.\n[Applause] We won.",
        "[INFO] We started.\n[ERROR] Did you mean this?\n[INFO] I stopped.",
        "INFO: We started.\nDEBUG: Did you mean this?\nINFO: I stopped.",
        "[main] Server started.\n[worker] Job done.\n[main] Did you mean stop?\n[worker] Idle.",
        "[Chorus]\nI love you\n[Bridge]\nYou love me\n[Chorus]\nI love you",
        "[x] I paid.\n[ ] You call.\n[x] We left.",
        "<p>I am here.</p>\n<em>Are you?</em>\n<p>I am.</p>",
        "Welcome 9:00\nWe open the doors.\nLunch 12:30\nSoup is served.\nClose 17:00\nAll leave.",
    ],
)
def test_what_only_looks_like_labels(english, text):
    assert speakers(english(text)) == []


def test_a_turn_may_be_only_an_address(english):
    text = "ann: Do you have it?\nbo_: https://example.org\nann: I see.\nbo_: You do?"
    assert speakers(english(text)) == ["ann", "bo"] * 2


def test_an_aside_stays_in_its_turn(english):
    assert speakers(english("[Ann] I won.\n[Applause] Thank you.\n[Tom] Did you?")) == [
        "Ann",
        "Tom",
    ]
    assert speakers(english("Ann: I won.\n[Coughs] I did.\nTom: Did you?")) == ["Ann", "Tom"]


@pytest.mark.parametrize(
    ("lang", "text", "names"),
    [
        ("zh", "客服：您好。\n孙悦：我的椅子坏了。\n注意：请保留发票。", ["客服", "孙悦"]),
        ("zh", "问：你去了吗？\n答：我去了。", ["问", "答"]),
        ("zh", "【王明】我到了。\n【李娜】你在哪里？", ["王明", "李娜"]),
        ("zh", "宋佳问道：「你去吗？」\n方明回答：「我去。」", []),
        ("zh", "时间：周一。\n地点：我们的办公室。", []),
        (
            "ar",
            "الدعم: كيف أساعدك؟\nهُدى علي: أنا أنتظر.\nملاحظة: الطلب متأخر.",
            ["الدعم", "هُدى علي"],
        ),
        ("ar", "قال أحمد: أين أنت؟\nفقالت سارة: أنا هنا.", []),
    ],
)
def test_labels_in_chinese_and_arabic(lang, text, names):
    assert speakers(spacy.blank(lang)(text)) == names
