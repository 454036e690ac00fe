"""Speech tags where there is no parse: with a tagger's tags, and with only the Doc's clusters."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from scripts.labelling.written import read_written
from spacy_latentcoref.output.view import CorefView
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.text.dialogue.turns import LABELLED, QUOTED, find_turns

blank = cache(spacy.blank)
WRITTEN = Path(__file__).parents[2] / "assets" / "written"
TAGS = {"N": "PROPN", "n": "NOUN", "p": "PRON", "v": "VERB", "d": "VERB", "a": "ADV", "i": "ADP"}
TYPES = {"N": "name", "n": "noun", "p": "pronoun", "d": "dropped"}
# "{N Ann}" is a name, and "{d said}" a verb whose subject is dropped. Then come the speakers and
# the addressees.
CASES = [
    ("zh", "{N 高建平}{a 笑着}{i 对}{N 李娜}{v 说}：“{p 我}给{p 你}带了茶叶。”", "高建平>李娜"),
    ("zh", "{N 宋佳}{v 问道}：「谁拿了书？」\n{N 方明}{v 回答}：「是我。」", "宋佳>方明 方明>宋佳"),
    ("zh", "{N 宋佳}{v 问}：『去吗？』{N 方明}{v 说}：『去。』", "宋佳>方明 方明>宋佳"),
    ("zh", "“我不去，”{N 王明}{v 说}，“你去吧。”", "王明 王明"),
    ("zh", "“我不去。”{p 他}{a 低声}{v 说}。", "他"),
    ("zh", "{N 王明}{v 看了看}{N 李娜}，{a 笑着}{v 说}：“我走了。”", "王明"),
    ("zh", "{a 这时}，{N 王明}的{n 妈妈}{v 问}{N 李娜}：“你饿吗？”", "妈妈>李娜"),
    ("zh", "{N 王明}{v 听见}{N 李娜}{v 喊}：“快来！”", "李娜"),
    ("zh", "{d 走}到门口，又{v 说}：“我明天来。”", "走"),
    ("zh", "{N 王明}{v 说}：我明天来。天黑了。", "王明"),
    ("zh", "{N 王明}{v 知道}“人工智能”这个词。", ""),
    (
        "ar",
        "{v قال} {N أحمد علي}: «أنا جائع». {v فقالت} {N سارة}: «انتظر».",
        "أحمد علي>سارة سارة>أحمد علي",
    ),
    ("ar", "«أنا جائع»، {v قال} {N أحمد}.", "أحمد"),
    ("ar", "{v وقالتْ} {N ليلى} {N لأحمد}: «أين أنت؟»", "ليلى>لأحمد"),
    ("ar", "{v فقال} له {n الطبيب}: أنت بخير. ثم خرج.", "الطبيب"),
    ("ar", "{v نظر} {N أحمد} {i إلى} {N سارة} {v وقال}: «أنا آسف».", "أحمد>سارة"),
    ("ar", '{v فسأله} {N خالد} {v قائلاً}: "من أنت؟"', "خالد"),
    ("ar", "ثم {d قالت} بهدوء: «أنا ذاهبة».", "قالت"),
    ("ar", "{v قرأ} {N أحمد} رواية «الأيام» أمس.", ""),
    ("es", "—Yo no fui —{v protestó} {N Nuria}—. Fue él.", "Nuria Nuria"),
    ("es", "—Ven —le {d dijo} {i a} {N Luis}—, que es tarde.", "dijo>Luis dijo>Luis"),
    ("es", "«Yo vuelvo», {v dijo} la {n señora} {N Ruiz}.", "Ruiz"),
    ("es", "{N Ana} le {v preguntó} {i a} {N Luis}: «¿Vienes?»", "Ana>Luis"),
    ("es", "Luego {d afirmó}, «No hay prisa ninguna».", "afirmó"),
    ("es", "«No», {v dijo} {p su} {n esposa}.", "esposa"),
    ("fr", "« Nous avons perdu », {v a} {v déclaré} {N Léa Roy}.", "Léa Roy"),
    ("de", "„Ich gehe“, {v sagte} {N Herr Dalton}.", "Herr Dalton"),
    ("de", "{a Dann} {v fragte} {N Anna} {N Lukas}: „Kommst du?“", "Anna>Lukas"),
    ("en", '"I am late," {N Ann Lee} {v told} {N Tom}.', "Ann Lee>Tom"),
]


def read(lang, marked):
    """The Doc, and each marked span with its sign."""
    mark, places, text = re.compile(r"\{(\w) (.*?)\}"), [], marked
    while found := mark.search(text):
        places.append((found.start(), found.start() + len(found[2]), found[1]))
        text = text[: found.start()] + found[2] + text[found.end() :]
    doc = blank(lang)(text)
    return doc, [(doc.char_span(start, end), sign) for start, end, sign in places]


def shown(pairs):
    return " ".join(f"{one}>{other}" if other else str(one) for one, other in pairs)


@pytest.mark.parametrize(("lang", "marked", "parties"), CASES)
def test_with_the_tags_of_a_tagger(lang, marked, parties):
    doc, spans = read(lang, marked)
    pos, iob = np.full(len(doc), IDS["X"]), np.zeros(len(doc), np.int64)
    for span, sign in spans:
        pos[span.start : span.end], iob[span.start] = IDS[TAGS[sign]], 3 * (sign == "N")
    turns = find_turns(doc, Tokens.from_doc(doc).with_columns(pos=pos, entity_iob=iob))
    ending_in = {span.end - 1: span.text for span, _ in spans}
    tokens = np.stack([turns.speaker_token, turns.addressee_token], 1)[turns.kind == QUOTED]
    assert shown(map(ending_in.get, own) for own in tokens.tolist()) == parties


@pytest.mark.parametrize(("lang", "marked", "parties"), CASES)
def test_with_only_the_clusters(lang, marked, parties):
    doc, spans = read(lang, marked)
    for n, (span, sign) in enumerate((own for own in spans if own[1] in TYPES), 1):
        doc.spans[f"coref_clusters_{n}"] = [span]
        doc.spans[f"coref_clusters_{n}"].attrs = {"heads": [len(span) - 1], "types": [TYPES[sign]]}
    found = ((own.speaker, own.addressee) for own in CorefView(doc).quotations)
    assert shown([c and c[0].text for c in own] for own in found) == parties


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("zh", "{N 王明}走进来，掌柜的说：“你来了。”"),
        ("zh", "掌柜看着{N 王明}说：“你来了。”"),
        ("zh", "{N 王明}的同桌说：“你来了。”"),
        ("ar", "قال البائع إلى {N أحمد}: «أنت هنا»."),
        ("ar", "قال جار {N أحمد}: «أنت هنا»."),
    ],
)
def test_a_bystander_does_not_stand_in_for_a_speaker_who_is_in_no_cluster(lang, marked):
    doc, [(span, _)] = read(lang, marked)
    doc.spans["coref_clusters_1"] = [span]
    doc.spans["coref_clusters_1"].attrs = {"heads": [len(span) - 1], "types": ["name"]}
    assert [own.speaker for own in CorefView(doc).quotations] == [None]


def test_a_capitalised_name_speaks_even_if_it_is_in_no_cluster():
    [quotation] = CorefView(blank("es")("«Yo vuelvo», dijo Ana.")).quotations
    assert quotation.speaker.name == "Ana"


def test_chinese_in_words():
    words = ["宋佳", "大声说", "：", "“", "我", "去", "。", "”"]
    pos = "PROPN VERB PUNCT PUNCT PRON VERB PUNCT PUNCT".split()
    doc = Doc(blank("zh").vocab, words=words, spaces=[False] * 8, pos=pos)
    assert find_turns(doc, Tokens.from_doc(doc)).speaker_token.tolist() == [-1, 0]


@pytest.mark.parametrize("lang", ["zh", "ar", "es"])
def test_the_labels_of_the_written_chats(lang):
    found = wanted = 0
    for record in read_written(WRITTEN / lang / "chats.txt"):
        doc = blank(lang)(record["text"])
        turns = find_turns(doc, Tokens.from_doc(doc))
        names = [turns.names[key] for key in turns.speaker[turns.kind == LABELLED]]
        labels = re.findall(r"^([^:：\n]{1,25})[:：]", doc.text, re.M)
        found, wanted = found + sum(name in labels for name in names), wanted + len(labels)
    assert 0.95 * wanted < found <= wanted
