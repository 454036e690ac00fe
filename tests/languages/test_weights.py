"""The packaged German, Dutch, Norwegian and language-neutral weights."""

from pathlib import Path

import pytest
import spacy

from scripts.languages import texts
from scripts.languages.corpora import SHIPPED
from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.coref import CorefModel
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


@pytest.mark.parametrize("name", [*SHIPPED, "xx"])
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


def test_a_language_without_weights_is_told_of_the_neutral_ones():
    nlp = spacy.blank("sl")
    nlp.add_pipe("latent_coref")
    with pytest.raises(WeightsError, match=r'language "sl".*"xx"'):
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
