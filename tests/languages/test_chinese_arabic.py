import json
from pathlib import Path

import pytest
import spacy

from scripts.languages.corpora import vocab_of
from spacy_latentcoref.corpora.docs import to_doc
from spacy_latentcoref.corpora.formats import read
from spacy_latentcoref.features import relations
from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.syntax.treebank import CorpusTrees
from tests.languages.described import by_text, chains, records, written
from tests.languages.ontonotes import write_conll

CONFIGS = Path(__file__).parents[2] / "configs" / "languages"
DEPENDENCY_TREES = "initialize.components.latent_coref.trees.@misc=latentcoref.DependencyTrees.v1"
FEATURES = {
    "Number": {"Sing": values.SINGULAR, "Plur": values.PLURAL, "Dual": values.DUAL},
    "Gender": {"Masc": values.MASCULINE, "Fem": values.FEMININE},
    "Person": {"1": 1, "2": 2, "3": 3},
}


def held_out(lang, folder):
    return list(read(write_conll(folder / "test.v4_gold_conll", lang, [6])))


def train(latentcoref, lang, model, *options):
    corpus = write_conll(Path("train.v4_gold_conll"), lang, range(6))
    config = CONFIGS / f"{lang}.cfg"
    latentcoref("train", corpus, "trained", "--model", model, "--config", config, *options)


@pytest.mark.parametrize("lang", ["ar", "zh"])
def test_they_train_and_score_from_conll_2012(lang, latentcoref):
    train(latentcoref, lang, f"blank:{lang}")
    test = write_conll(Path("test.v4_gold_conll"), lang, [6])
    latentcoref("evaluate", test, "--model", "trained", "--given", "annotations", "-o", "out.conll")
    assert json.loads(latentcoref("score", test, "out.conll", "--json").stdout)["conll"] > 0.9

    def words(path):
        return [
            line.split()[3] for line in path.read_text("utf-8").splitlines() if line[:2] == "nw"
        ]

    assert words(Path("out.conll")) == words(test)


def test_a_clitic_is_a_mention_inside_its_written_word(latentcoref, tmp_path):
    train(latentcoref, "ar", "blank:ar")
    nlp = spacy.load("trained")
    doc = nlp(to_doc(held_out("ar", tmp_path)[0], nlp.vocab, annotations=True))
    assert "كِتابَهُ" in doc.text
    (cluster,) = doc._.coref.to_json()["clusters"]
    found = [doc.text[m["start_char"] : m["end_char"]] for m in cluster["mentions"]]
    assert found == ["ماجِدٌ", "هُ", "ماجِدٌ"]
    assert "كِتابَهُ [ماجِدٌ]" in doc._.coref.resolve(brackets=True).text
    assert "كِتابَ[هُ]1" in doc._.coref.to_terminal(color=False)


def test_arabic_tags_give_the_dual(tmp_path):
    doc = to_doc(held_out("ar", tmp_path)[2], vocab_of("ar"), annotations=True)
    found = by_text(doc, CorpusTrees())
    numbers = [found[text].number for text in ("الطالِبانِ", "المُعَلِّمِينَ", "هُما")]
    assert numbers == [values.DUAL, values.PLURAL, values.DUAL]


def test_vowel_marks_play_no_part_in_string_match():
    text = "الوَزِيرُ/NOUN/1/nsubj رأى/VERB/1/ROOT الوزيرَ/NOUN/1/obj الوَزِيرَةَ/NOUN/1/obl"
    first, second, other = records(written("ar", text))
    assert relations.string_match(second, first) == 5
    assert relations.string_match(other, first) == 0


def test_arabic_runs_from_conllu_with_the_neutral_weights(latentcoref):
    rows = [
        "1 فتح VERB _ 0 root",
        "2 الولد NOUN Definite=Def|Gender=Masc|Number=Sing 1 nsubj",
        "3-4 كتابه _ _ _ _",
        "3 كتاب NOUN Definite=Cons|Gender=Masc|Number=Sing 1 obj",
        "4 ه PRON Gender=Masc|Number=Sing|Person=3 3 nmod",
        "5 . PUNCT _ 1 punct",
    ]
    cells = (row.split() for row in rows)
    lines = ["\t".join([n, word, "_", pos, "_", *rest, "_", "_"]) for n, word, pos, *rest in cells]
    Path("ar.conllu").write_text("\n".join(lines) + "\n\n", "utf-8")
    nlp = spacy.blank("ar")
    nlp.add_pipe("latent_coref", config={"pretrained": "xx"})
    (doc,) = (nlp(to_doc(each, nlp.vocab, annotations=True)) for each in read("ar.conllu"))
    assert chains(doc) == [["الولد", "ه"]]
    assert doc.text.startswith("فتح الولد كتابه")


def test_chinese_runs_from_raw_text_with_the_users_weights(latentcoref, pipeline_name):
    train(latentcoref, "zh", pipeline_name("zh"), "--set", DEPENDENCY_TREES)
    assert chains(spacy.load("trained")("王明打开了他的书包。他很高兴。")) == [["王明", "他", "他"]]


def test_chinese_runs_from_raw_text_with_the_neutral_weights(pipeline):
    doc = pipeline("zh", "xx")("王明打开了他的书包。他很高兴。")
    assert chains(doc) == [["王明", "他", "他"]]
    resolved = doc._.coref.resolve(brackets=True, threshold=0.3)
    assert resolved.text == "王明打开了他[王明]的书包。他[王明]很高兴。"


@pytest.mark.parametrize(("lang", "name"), [("ar", "ud-arabic-pud"), ("zh", "ud-chinese-gsdsimp")])
def test_candidates_and_properties_agree_with_the_treebank(lang, name, corpus):
    vocab, covered, agreeing = vocab_of(lang), [], []
    for document in read(corpus(name), format="conllu"):
        doc = to_doc(document, vocab, annotations=True)
        found = [record for record in records(doc) if not record.coordinated]
        # A name is headed by its last word here, and by its first in the treebank.
        heads = {doc[m.start : m.end].root.i for m in found} | {m.head for m in found}
        covered += [
            token.i in heads
            for token in doc
            if token.pos_ in ("NOUN", "PROPN", "PRON")
            and token.dep_.partition(":")[0] in ("nsubj", "obj", "iobj", "obl", "nmod")
        ]
        for mention in found:
            token = doc[mention.head]
            if token.pos_ == "PRON" and mention.end - mention.start == 1:
                assert mention.type == PRONOUN
                agreeing += [
                    mention[feature.lower()] == table[value]
                    for feature, table in FEATURES.items()
                    for value in token.morph.get(feature)
                ]
    assert len(covered) > 4000 and sum(covered) / len(covered) > 0.98
    assert len(agreeing) > 250 and sum(agreeing) / len(agreeing) > 0.99
