"""The small packaged weights of the languages besides English, and the neutral ones."""

from pathlib import Path

import pytest
import spacy

from scripts.languages import texts
from scripts.languages.calibration import CALIBRATED
from scripts.languages.corpora import SHIPPED
from scripts.languages.modern import TRAINED
from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.weights import finder as weights
from tests.behaviour.suite import read_marked
from tests.languages.described import chains, written

CHAINS = Path(__file__).with_name("chains")
BRACKETED = {
    "de": "Anna hat ihren [Anna] Schlüssel verloren. Sie [Anna] ist traurig.",
    "nl": "Anna is haar [Anna] sleutel kwijt. Ze [Anna] is verdrietig.",
    "nb": "Anna mistet nøkkelen sin [Anna]. Hun [Anna] er lei.",
}


def cases(lang):
    return [read_marked(line) for line in (CHAINS / f"{lang}.txt").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("name", CALIBRATED)
def test_each_is_under_4_mb_with_a_model_card(name):
    sizes = {path.name: path.stat().st_size for path in (weights.PACKAGED / name).iterdir()}
    assert {"README.md", "resolver.npz", "detector.npz"} <= set(sizes)
    assert sum(sizes.values()) < 4_000_000


@pytest.mark.parametrize("lang", SHIPPED)
def test_plain_modern_chains(lang, pipeline):
    wrong = []
    for text, expected in cases(lang):
        doc = pipeline(lang)(text)
        found = [[[m.span.start_char, m.span.end_char] for m in c] for c in doc._.coref.clusters]
        if sorted(found) != sorted(expected.values()):
            wrong.append(doc._.coref.to_terminal(color=False))
    # A statistical model after a statistical parser: a few may fail, but no more.
    assert len(wrong) <= len(cases(lang)) // 10, "\n\n".join(wrong)


@pytest.mark.parametrize("lang", SHIPPED)
def test_the_chains_are_not_among_the_training_texts(lang):
    def trigrams(text):
        words = text.lower().split()
        return set(zip(words, words[1:], words[2:], strict=False))

    trained = [trigrams(text) for text, _ in texts.labelled_texts(lang)]
    for text, _ in cases(lang):
        own = trigrams(text)
        assert max(len(own & other) for other in trained) < len(own) / 2, text


@pytest.mark.parametrize("lang", SHIPPED)
def test_resolved_text_adds_names_in_brackets(lang, pipeline):
    view = pipeline(lang)(BRACKETED[lang].replace(" [Anna]", ""))._.coref
    assert view.resolve().text == BRACKETED[lang].replace("Sie [Anna]", "Anna")
    assert view.resolve(brackets=True).text == BRACKETED[lang]


@pytest.mark.parametrize("name", CALIBRATED)
def test_each_has_a_threshold_of_its_own(name):
    reliability = weights.read(weights.find(name, name)).meta["reliability"]
    assert reliability["coefficients"] and reliability["threshold"] >= 0.5


@pytest.mark.parametrize(
    ("lang", "text", "chain"),
    [
        ("zh", "李华是一名医生。他在上海工作。", ["李华", "他"]),
        ("es", "Marta Ruiz es médica. Nació en Lugo.", ["Marta Ruiz", "Nació"]),
        ("es", "Pedro compró la casa y decidió venderla.", ["la casa", "venderla"]),
        ("fr", "La ville a ouvert un musée. Il attire les touristes.", ["un musée", "Il"]),
        ("de", "Der Konzern wächst. Er sucht neue Mitarbeiter.", ["Der Konzern", "Er"]),
    ],
)
def test_a_bare_component_links_in_the_language(lang, text, chain, pipeline):
    assert chain in chains(pipeline(lang)(text))


@pytest.mark.parametrize("lang", TRAINED)
def test_the_detector_alone_takes_the_languages_weights(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("kernel_mentions")
    doc = written(lang, "Ana/PROPN/1/nsubj x/VERB/1/ROOT Ana/PROPN/1/obj")
    assert [span.start for span in nlp(doc).spans["coref_mentions"]] == [0, 2]


def test_a_copy_of_the_first_german_weights_still_finds_what_it_borrows():
    bundle = Bundle({"shared": {"detector": "de", "lexicon": "de"}})
    assert set(weights.with_shared(bundle, "the copy").parts) == {"detector", "lexicon"}


def test_a_language_without_weights_is_told_of_the_others():
    nlp = spacy.blank("sl")
    nlp.add_pipe("latent_coref")
    with pytest.raises(WeightsError, match=r'language "sl".*"pretrained": "multilingual".*"xx"'):
        nlp("Ana")


def test_weights_refuse_another_language():
    nlp = spacy.blank("sl")
    nlp.add_pipe("latent_coref", config={"pretrained": "de"})
    with pytest.raises(WeightsError, match='for the language "de"'):
        nlp("Ana")


def slovene(name, verb, pronoun, other_verb):
    return written(
        "sl",
        f"{name}/PROPN/1/nsubj/Gender=Fem|Number=Sing {verb}/VERB/1/ROOT ./PUNCT/1/punct "
        f"{pronoun}/PRON/4/nsubj/Gender=Fem|Number=Sing|Person=3|PronType=Prs "
        f"{other_verb}/VERB/4/ROOT ./PUNCT/4/punct",
    )


def test_the_neutral_weights_read_no_word():
    path = weights.find("xx", "sl")
    model = CorefModel.from_bundle(weights.read(path), str(path))

    def scores(doc):
        mentions = model.find_mentions(doc, Hints())
        links = model.link(mentions)
        inputs = model.calibration.inputs(mentions.table, links)
        return mentions.margins.tolist(), links.antecedent.tolist(), inputs.tolist()

    # The second has words that the training corpora have often.
    expected = scores(slovene("Ana", "poje", "Ona", "pleše"))
    assert scores(slovene("Sir", "said", "Sie", "hatte")) == expected
    assert expected[1] == [-1, 0]


def test_the_neutral_detector_and_resolver_serve_an_unseen_language():
    nlp = spacy.blank("sl")
    for name in ("kernel_mentions", "latent_coref"):
        nlp.add_pipe(name, config={"pretrained": "xx"})
    assert chains(nlp(slovene("Ana", "poje", "Ona", "pleše"))) == [["Ana", "Ona"]]
