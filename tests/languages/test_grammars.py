"""Resolved text outside English, on Docs with no tags, as "{n Marta} abrió {p su} maleta"."""

import json
import random
import re
import shutil
import sys

import pytest
import spacy
from spacy.tokens import Doc

from spacy_latentcoref import languages
from spacy_latentcoref.corpora.docs import from_doc
from spacy_latentcoref.languages import loader
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.output.view import CorefView

TYPES = {"n": "name", "c": "noun", "p": "pronoun", "a": "attached", "d": "dropped"}
MARK = re.compile(r"\{([ncpad])(\d?) (.*?)\}", re.DOTALL)


def view_of(lang, marked):
    """A digit after the type's letter starts another cluster."""
    doc = spacy.blank(lang)(MARK.sub(r"\3", marked))
    for match in MARK.finditer(marked):
        start = len(MARK.sub(r"\3", marked[: match.start()]))
        span = doc.char_span(start, start + len(match[3]), alignment_mode="expand")
        key = f"coref_clusters_{match[2] or 1}"
        group = doc.spans.setdefault(key, [])
        group.append(span)
        group.attrs.setdefault("types", []).append(TYPES[match[1]])
    return CorefView(doc)


CASES = {
    "es": [
        ("{n Marta} llegó. {p Ella} sonrió.", "Marta sonrió."),
        ("{n Marta} llegó. {d Pidió} agua.", "Marta pidió agua."),
        ("{n Marta} llegó. No se lo {d dijo} a nadie.", "Marta no se lo dijo a nadie."),
        ("{c Un perro} ladró. Luego {d comió} pan.", "Luego el perro comió pan."),
        ("{n Inés} llegó. Llovía y {d tenía} frío.", "Llovía e Inés tenía frío."),
        ("{c Los niños} jugaron. {d Tenían} sed.", "Los niños tenían sed."),
        ("{c La gente} vino. {d Tenían} sed.", "Tenían [la gente] sed."),
        ("{n Marta} llegó. ¿Qué {d dijo} ayer?", "¿Qué dijo [Marta] ayer?"),
        ("{n Marta} llegó. «Hola», {d dijo}.", "«Hola», dijo [Marta]."),
        ("{n Marta} llegó y {d pidió} agua.", "Marta llegó y pidió agua."),
        ("{n Marta} llegó. {d Comió} pan y {d bebió} agua.", "Marta comió pan y bebió agua."),
        ("{c El juez} llegó. Hablan de {p él}.", "Hablan del juez."),
        ("{n El Salvador} crece. Hablan de {p él}.", "Hablan de El Salvador."),
        ("Es {c del banco}. {d Tiene} oro.", "El banco tiene oro."),
        ("{c La víctima} huyó. {p Él} gritó.", "Él [la víctima] gritó."),
        ("{n Marta} abrió {p su} maleta.", "Marta abrió su [Marta] maleta."),
        ("{c La carta} está lista. Voy a {a enviarla}.", "Voy a enviarla [la carta]."),
        ("Yo {p le} di pan a {n Marta}.", "Yo le di pan a Marta."),
        ("{n Marta} llegó. {p Se} lavó y {p yo} no.", "Se lavó y yo no."),
        ("Habló {c el alcalde} de Lugo. {d Pidió} agua.", "El alcalde de Lugo pidió agua."),
        ("{n Varón} de 45 años. {d Tiene} fiebre.", "El varón tiene fiebre."),
        ("{n Paciente} de 45 años. {d Tiene} fiebre.", "Tiene [paciente] fiebre."),
        ("{c Muchos padres} aman a {p sus} hijos.", "sus [muchos padres] hijos."),
        (
            "{c2 El juez} pidió a {c los vecinos} que no {d gritaran} más. {d2 Salió} ya.",
            "que no gritaran más. El juez salió ya.",
        ),
    ],
    "fr": [
        ("{n Marie} arrive. {p Elle} rit.", "Marie rit."),
        ("{n Paul} arrive. Je crois qu'{p il} rit.", "Je crois que Paul rit."),
        ("{n Anne} arrive. Je crois qu’{p elle} rit.", "Je crois qu’Anne rit."),
        ("{n Paul} arrive. S'{p il} rit, je pars.", "Si Paul rit, je pars."),
        ("{n Marie} arrive. On parle d'{p elle}.", "On parle de Marie."),
        ("{c Les filles} jouent. Je pense à {p elles}.", "Je pense aux filles."),
        ("{c Un arbre} tombe. {p Il} est vieux.", "L'arbre est vieux."),
        ("{c Un homme} tombe. {p Il} est vieux.", "L'homme est vieux."),
        ("{c Un héros} tombe. {p Il} est vieux.", "Il [un héros] est vieux."),
        ("Je vis en {n France}. {p Elle} est belle.", "Elle [France] est belle."),
        ("{n Paul} arrive. Où va-t{p -il} ?", "Où va-t-il [Paul] ?"),
        ("{n Paul} arrive. Je {p l'}ai vu.", "Je l'ai [Paul] vu."),
        ("{c Le chat}, {p il} dort.", "Le chat, il dort."),
        ("{c La mère} de Paul Roy parle. {p Elle} rit.", "La mère de Paul Roy rit."),
        ("{c Deux hommes} entrent. {p Ils} rient.", "Les deux hommes rient."),
        ("Voici {c un œuf}. {p Il} est frais.", "L'œuf est frais."),
        ("{n Paul Roy}, {p son} grand rival, gagne.", "son grand rival, gagne."),
        ("{n Paul}, {p son} frère et leur mère partent.", "son [Paul] frère et leur mère partent."),
        ("{c Le coq vit le chat. Il salua le chien}. {p Il} rit.", "Il rit."),
        ("{n Paul\nRoy} arrive. {p Il} rit.", "Paul Roy rit."),
    ],
    "de": [
        ("{c Die Ärztin} kam. Dann lachte {p sie}.", "Dann lachte die Ärztin."),
        ("Ich sah {c den Hund}. {p Er} bellte.", "Der Hund bellte."),
        ("Da war {c ein alter Mann}. {p Er} schlief.", "Der alte Mann schlief."),
        ("Ich half {c der Ärztin}. {p Sie} lachte.", "Die Ärztin lachte."),
        ("Ich sah {c den Jungen}. {p Er} lief.", "Er [den Jungen] lief."),
        ("Da war {c ein Beamter}. {p Er} schlief.", "Er [ein Beamter] schlief."),
        ("Ich sah {n Herrn Vogel}. {p Er} lief.", "Er [Herrn Vogel] lief."),
        ("{n Goethes} Werk ist groß. {p Er} schrieb viel.", "Er [Goethes] schrieb viel."),
        ("{n Thomas} kam. {p Er} lachte.", "Thomas lachte."),
        ("{c Die Regierung} tagte. {p Sie} haben Zeit.", "Sie [die Regierung] haben Zeit."),
        ("Da ist {c ein Haus}. {p Es} ist alt.", "Das Haus ist alt."),
        ("{c Das Wort} fiel. {p Es} ist egal, ob.", "Es [das Wort] ist egal, ob."),
        ("{n Tom} kam. Ich half {p ihm}.", "Ich half ihm [Tom]."),
        ("{n Tom} kam. Da freut {p sich} jemand.", "Da freut sich jemand."),
        ("Er liegt bei {c der Bank}. {p Ihr} Tresor hält.", "Ihr [die Bank] Tresor hält."),
        ("Da kam {c der Vorstand}. {p Ihr} Plan hält.", "Ihr [der Vorstand] Plan hält."),
        (
            "Das Ende {c der Großen Koalition} kam. {p Sie} zerbrach.",
            "Die Große Koalition zerbrach.",
        ),
        ("Ich traf {c den Bäcker} und {p seine} Frau.", "seine [der Bäcker] Frau."),
        ("Ich half {c den Kindern} und {p ihren} Eltern.", "ihren [den Kindern] Eltern."),
        ("Ich las Kant. {n Kants} Werk ist groß. {p Er} schrieb viel.", "Kant schrieb viel."),
        ("Das Leben {n Jesu} endete. {p Er} starb jung.", "Er [Jesus] starb jung."),
        ("{c Diese Regierung} sagt, dass {p sie} spart.", "dass diese Regierung spart."),
        ("{c Viele Leute} kommen. Ich helfe {p ihnen}.", "ihnen [viele Leute]."),
    ],
    "zh": [
        ("{n 小明}来了。{p 他}很高兴。", "小明很高兴。"),
        ("{n 小明}来了。{p 他}的书丢了。", "小明的书丢了。"),
        ("{n 小明}来了。{p 他}父亲没来。", "小明的父亲没来。"),
        ("{n 小明}来了。我告诉{p 他}父亲病了。", "我告诉他[小明]父亲病了。"),
        ("{n 华为}很大。{p 其}总部在深圳。", "华为的总部在深圳。"),
        ("{n 高英}来了。{p 其}父没来。", "高英之父没来。"),
        ("{n 华为}很大。有人将{p 其}出售。", "有人将其[华为]出售。"),
        ("{c 学生们}来了。{p 他们}很高兴。", "学生们很高兴。"),
        ("{c 学生们}来了。{p 他们}两人很高兴。", "他们[学生们]两人很高兴。"),
        ("来了{c 一个男孩}。{p 他}很高兴。", "那个男孩很高兴。"),
        ("{n 李娜}是作家。{d 毕}业于北京大学。", "李娜毕业于北京大学。"),
        ("{n 李娜}是作家。但后来在上海{d 工}作。", "但李娜后来在上海工作。"),
        ("{n 李娜}是作家。那本书被{d 禁}。", "[李娜]那本书被禁。"),
        ("{n 李娜}是作家，{d 毕}业于北京大学。", "李娜是作家，毕业于北京大学。"),
        ("{c 海豹}很多。{p 牠们}吃鱼。", "海豹吃鱼。"),
        ("{n 高英}来了。{p 其}弟高明没来。", "高英之弟高明没来。"),
        ("{n 高英}来了。{p 其}弟弟没来。", "高英的弟弟没来。"),
        ("{n 高英}来了。{p 其}妻子没来。", "高英的妻子没来。"),
        ("{n 伊}醒了。{d 觉}得冷。", "。觉得冷。"),
        ("他读了《{n 家》}。{p 它}很长。", "《家》很长。"),
    ],
    "ar": [
        ("وصل {n أحمد}. {d ولد} في مصر.", "ولد أحمد في مصر."),
        ("جاء علي {n وأحمد}. {p وهو} كاتب.", "وأحمد كاتب."),
        ("التقيت {c بالمدير}. {d قال} كلمة.", "قال المدير كلمة."),
        ("قلت {c للمدير}. {d قال} كلمة.", "قال المدير كلمة."),
        ("وصل {n كريم} مع ريم. {d قال} كلمة.", "قال كريم كلمة."),
        ("جاء علي {n وسمير}. {d قال} كلمة.", "قال [وسمير] كلمة."),
        ("جاء علي {n وسمير}. ثم جلس {n سمير}. {d قال} كلمة.", "قال سمير كلمة."),
        ("وصل {c الطلاب}. {d قالوا} كلمة.", "قالوا [الطلاب] كلمة."),
        ("وصل {n أحمد}. قرأت {a كتابه} أمس.", "قرأت كتابه [أحمد] أمس."),
        ("{n أحمد} (1950) {p هو} كاتب.", "أحمد (1950) هو كاتب."),
        ("وصل {n أحمد}. رأيت الرجل {p وهو} يضحك.", "رأيت الرجل وهو [أحمد] يضحك."),
        ("نجح {c أبناء} الشيخ. زاد {a مالهم} كثيرا.", "مالهم [أبناء الشيخ] كثيرا."),
        ("قامت {c الدولة} الصفوية. {d حكمت} طويلا.", "حكمت الدولة الصفوية طويلا."),
        ("زارت {c الملكة} الجمعية. {d قالت} كلمة.", "قالت الملكة كلمة."),
        ("خصها {c بموقع} جميل لا مثيل {a له}.", "له [موقع]."),
        ("زرت {c بستانا} جميلا لا مثيل {a له}.", "له [بستانا]."),
        ("بحر مرمرة {n وبحر إيجة} جميلان. زاد {a عمقه}.", "عمقه [بحر إيجة]."),
        ("رأيت {c رجلًا} هناك. {d قال} كلمة.", "قال الرجل كلمة."),
        ("رأيت {n أبا الحارثِ} هناك. {d قال} كلمة.", "قال أبو الحارث كلمة."),
        ('أعجب {n الشيخ "صفي الدين}" بنا. جاء {a ابنه}.', 'ابنه [الشيخ "صفي الدين"].'),
        ("قرأ {n أحمد} «{a كتابه}». ثم نام.", "«كتابه [أحمد]». ثم نام."),
        ("جاء الكاتب ({n أحمد}). {d قال} كلمة.", "قال أحمد كلمة."),
        ("ولد {n أحمد} عام 1911. {d درس} الطب.", "درس أحمد الطب."),
        ("أخذ {c كل ما} رأى ثم {a باعه}.", "باعه."),
        ("وصل {n أحمد}. {d متزوج} منذ عام.", "متزوج [أحمد] منذ عام."),
    ],
    "ru": [("{n Иван} пришёл. {p Он} устал.", "Он [Иван] устал.")],
}
EVERY_CASE = [(lang, *case) for lang, cases in CASES.items() for case in cases]


@pytest.mark.parametrize(("lang", "marked", "ending"), EVERY_CASE)
def test_a_name_goes_in_place_only_where_it_fits(lang, marked, ending):
    assert view_of(lang, marked).resolve().text.endswith(ending)


def test_brackets_name_every_anaphor_and_keep_every_word():
    view = view_of("es", "{n Marta} llegó y {d pidió} agua. {p Ella} sonrió.")
    assert (
        view.resolve(brackets=True).text == "Marta llegó y pidió [Marta] agua. Ella [Marta] sonrió."
    )


@pytest.mark.parametrize(
    ("lang", "marked", "name"),
    [
        ("de", "Ich sah {c den Hund}. {p Er} bellte.", "der Hund"),
        ("ar", "جاء علي {n وسمير}. ثم جلس {n سمير}.", "سمير"),
    ],
)
def test_a_cluster_has_the_name_that_is_written(lang, marked, name):
    assert view_of(lang, marked).clusters[0].name == name


def test_a_chunk_gives_a_verb_its_subject():
    view = view_of("es", "{n Marta} llegó. {d Pidió} agua.")
    chunk = view.chunk(view.doc[3:])
    assert (chunk.text, [own.name for own in chunk.entities]) == ("Marta pidió agua.", ["Marta"])


@pytest.mark.parametrize(
    "marked",
    [
        "{n La petite Sophie} arrive. {n Sophie} rit.",
        "{c Ses parents} arrivent. {c Les parents} rient.",
    ],
)
def test_a_chunk_adds_no_name_that_tells_nothing(marked):
    view = view_of("fr", marked)
    assert view.chunk(view.doc[view.mentions[1].span.start :]).edits == ()


def test_punctuation_ends_sentences_where_only_some_starts_are_set():
    view = view_of("es", "{n Marta} llegó. {d Pidió} agua.\n\nLlovía.")
    view.doc[-2].is_sent_start = True  # as `resolve_long` does for a paragraph
    chunks = [chunk.text for chunk in CorefView(view.doc).chunks("sentence")]
    assert chunks == ["Marta llegó.", "Marta pidió agua.", "Llovía."]
    assert len(from_doc(view.doc).sentences()) == 3


def test_a_word_may_host_both_a_subject_and_an_object():
    view = view_of("ar", "وصل {n أحمد} مع {n2 علي}. {d ضربه} أمس.")
    view.doc.spans["coref_clusters_2"].append(view.doc[5:6])
    view.doc.spans["coref_clusters_2"].attrs["types"].append("attached")
    assert view.resolve().text.endswith("ضربه [علي] أحمد أمس.")


@pytest.mark.parametrize("lang", ["zh", "de", "en"])
def test_a_name_is_never_added_to_itself(lang):
    view = view_of(lang, "{n DeepMind} . {p DeepMind} .")
    assert view.resolve(brackets=True).edits == view.chunk(view.doc[-2:]).edits == ()


@pytest.mark.parametrize(("lang", "text"), [("es", "Marta abrió su"), ("zh", "明来他们")])
def test_a_pronoun_is_known_with_no_type_and_no_tag(lang, text):
    doc = spacy.blank(lang)(text)
    doc.spans["coref_clusters_1"] = [doc[:1], doc[2:]]
    assert CorefView(doc).mentions[1].type == "pronoun"


@pytest.mark.parametrize("lang", CASES)
def test_any_mentions_give_edits_that_undo(lang):
    chance, nlp = random.Random(0), spacy.blank(lang)
    text = " ".join(MARK.sub(r"\3", marked) for marked, _ in CASES[lang])
    for _ in range(10):
        doc = nlp(text)
        for number in (1, 2, 3):
            starts = sorted(chance.sample(range(len(doc)), min(12, len(doc))))
            doc.spans[f"coref_clusters_{number}"] = [doc[i : i + 1] for i in starts]
            types = chance.choices(list(TYPES.values()), k=len(starts))
            doc.spans[f"coref_clusters_{number}"].attrs["types"] = types
        view = CorefView(doc)
        for resolved in (view.resolve(nominals=True), view.chunk(doc[:])):
            undone = resolved.text
            for edit in reversed(resolved.edits):
                undone = undone[: edit.resolved_start] + edit.original + undone[edit.resolved_end :]
            assert undone == text


def test_adding_a_language_is_adding_a_folder(tmp_path, monkeypatch):
    marked = "{n Eva} kom. {p Hon} såg {p sig} om efter {p hennes} mor."
    assert view_of("fi", marked).resolve().text.count("[Eva]") == 3

    shutil.copytree(loader._FOLDERS / "xx", tmp_path / "xx")
    folder = tmp_path / "sv"
    folder.mkdir()
    pronoun = {
        "features": "Person=3",
        "personal": "hon",
        "possessive": "hennes",
        "reflexive": "sig",
    }
    (folder / "profile.json").write_text(json.dumps({"pronouns": [pronoun]}))
    (folder / "words.json").write_text(json.dumps({"coordinators": "och"}))
    (folder / "grammar.py").write_text(
        "from spacy_latentcoref.languages.general import Place, Rules\n"
        'RULES = Rules(pronouns=[Place("hon"), Place("hennes", write=r"\\g<0>s")])\n'
    )
    monkeypatch.setattr(loader, "_FOLDERS", tmp_path)
    monkeypatch.setattr(languages, "__path__", [*languages.__path__, str(tmp_path)])
    try:
        view = view_of("sv", marked)
        assert view.resolve().text == "Eva kom. Eva såg sig om efter Evas mor."
        assert view.rewriter().grammar.lexicon.coordinators == {"och"}
        assert get_profile("sv").data["pronouns"] == [pronoun]
    finally:
        sys.modules.pop(f"{languages.__name__}.sv.grammar", None)


def test_pictures_mark_mentions_that_have_no_word_of_their_own():
    view = view_of("es", "{n Marta} tiene {c2 una carta}. {d Quiere} {a2 enviarla}.")
    line = view.to_terminal(color=False).splitlines()[0]
    assert line == "[Marta]1 tiene [una carta]2. [∅]1Quiere [enviarla]+2."
    page = view.to_html()
    assert 'class="lc-mention lc-dropped"' in page
    assert 'data-number="+2"' in page


def test_a_name_keeps_the_adjectives_that_the_parse_puts_after_its_head():
    words = "Los vendedores ambulantes cuentan sus monedas".split()
    parse = {
        "pos": "DET NOUN ADJ VERB DET NOUN".split(),
        "deps": "det nsubj amod ROOT det obj".split(),
        "heads": [1, 3, 1, 3, 5, 3],
    }
    doc = Doc(spacy.blank("es").vocab, words, **parse)
    doc.spans["coref_clusters_1"] = [doc[0:2], doc[4:5]]
    assert "sus [los vendedores ambulantes] monedas" in doc._.coref.resolve().text
