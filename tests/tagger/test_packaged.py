"""The packaged weights `multilingual`, over their real encoder."""

import subprocess
import sys

import pytest
import spacy
import srsly

from spacy_latentcoref import Conversation, LatentCorefError, resolve_long
from spacy_latentcoref.evaluation.behaviour import read_cases, score_cases
from spacy_latentcoref.evaluation.tables import failure_lines
from spacy_latentcoref.model import recipe
from spacy_latentcoref.weights import finder as weights
from tests.encoder import minilm
from tests.training import small

ARABIC = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers"]))
import spacy
nlp = spacy.blank("ar")
nlp.add_pipe("latent_coref", config={"pretrained": "multilingual"})
doc = nlp("ولد نجيب محفوظ في القاهرة. حصل على جائزة نوبل في الأدب.")
sys.stdout.buffer.write(doc._.coref.resolve().text.encode())
"""


def blank(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("latent_coref", config={"pretrained": "multilingual"})
    return nlp


@pytest.fixture(scope="module")
def spanish():
    minilm.folder()  # skips without the extra or the hub
    nlp = blank("es")
    nlp("Hola.")
    return nlp


def test_they_are_made_by_the_projects_config_and_calibrated():
    meta = weights.read(weights.find("multilingual", "xx")).meta
    config = spacy.util.load_config(small.CONFIGS / "multilingual.cfg", interpolate=True)
    wanted = recipe.complete(config["initialize"]["components"]["latent_coref"])
    wanted["encoder"] |= {"learn": False, "learn_rate": meta["recipe"]["encoder"]["learn_rate"]}
    assert recipe.complete(meta["recipe"]) == wanted
    assert set(meta["reliability"]["thresholds"]) == {"zh", "ar", "es", "fr", "de"}


def test_a_language_without_weights_is_told_the_line_that_chooses_them():
    nlp = spacy.blank("ar")
    nlp.add_pipe("latent_coref")
    with pytest.raises(LatentCorefError, match=r'config={"pretrained": "multilingual"}'):
        nlp("ولد في القاهرة.")


def test_arabic_is_resolved_without_torch(spanish):
    done = subprocess.run([sys.executable, "-c", ARABIC], capture_output=True)
    assert "حصل نجيب محفوظ على جائزة" in done.stdout.decode(), done.stderr


@pytest.mark.parametrize(
    ("lang", "text", "resolved"),
    [
        ("zh", "林晓出生在杭州。她的父亲是医生。", "林晓出生在杭州。林晓的父亲是医生。"),
        ("fr", "Claire vit à Lyon. Elle est avocate.", "Claire vit à Lyon. Claire est avocate."),
        ("de", "Paul lebt in Bonn. Er ist Arzt.", "Paul lebt in Bonn. Paul ist Arzt."),
    ],
)
def test_they_resolve_after_a_blank_pipeline(spanish, lang, text, resolved):
    assert blank(lang)(text)._.coref.resolve().text == resolved


def test_markup_hints_and_chats_work_without_a_parser(spanish):
    page = resolve_long(
        spanish, "**Marie Curie** fue una física.\n\nNació en Varsovia.", markup="markdown"
    )
    assert page._.coref.resolve().text.endswith("\n\nMarie Curie nació en Varsovia.")
    hinted = spanish.make_doc("Norvik creció mucho. Big North vendió más.")
    hinted.user_data["latentcoref_hints"] = {"aliases": [["Norvik", "Big North"]]}
    assert [mention.text for mention in spanish(hinted)._.coref.clusters[0]] == [
        "Norvik",
        "Big North",
    ]
    chat = Conversation(spanish)
    chat.add("user", "Gabriela Mistral fue una poeta chilena.")
    assert "Gabriela Mistral" in chat.add("user", "¿Quién fue su madre?").text


def test_an_alias_is_a_mention_although_the_tagger_would_cut_it(spanish):
    nlp = blank("ar")
    doc = nlp.make_doc("أعلنت أرامكو النتائج. وقالت الذهب الأسود ذلك.")
    doc.user_data["latentcoref_hints"] = {"aliases": [["أرامكو", "الذهب الأسود"]]}
    assert [mention.text for mention in nlp(doc)._.coref.clusters[0]] == ["أرامكو", "الذهب الأسود"]


@pytest.mark.parametrize("lang", ["zh", "es", "fr", "de"])
def test_most_cases_that_users_of_other_tools_report_pass(spanish, shared, lang):
    path = shared / "cases" / "reports.jsonl"
    pairs = zip(read_cases(path), srsly.read_jsonl(path), strict=True)
    cases = [case for case, record in pairs if record["lang"] == lang]
    scores = score_cases(cases, blank(lang).pipe(case.text for case in cases))
    failed = {failure["line"] for failure in scores["failures"]}
    assert len(failed) <= 0.3 * len(cases), failure_lines(scores)
