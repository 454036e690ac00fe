import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.pipeline.detector import MentionDetector
from tests.pipeline.plain import MIA, TEXT, TEXTS, alone, output, words

FIRST_USE = f"""
import sys
import spacy

def heavy():
    return [name for name in ("numba", "sklearn", "jinja2.sandbox") if name in sys.modules]

before = heavy()
nlp = spacy.load("en_core_web_sm")
assert heavy() == before, heavy()
nlp.add_pipe("latent_coref")
doc = nlp({TEXT!r})
print([span.text for span in doc.spans["coref_clusters_1"]])
assert "sklearn" not in sys.modules
"""


def test_it_needs_no_import_prints_nothing_and_costs_other_pipelines_nothing(tmp_path):
    result = subprocess.run(
        [sys.executable, "-c", FIRST_USE], cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.stdout, result.stderr) == (f"{MIA}\n", "")


def test_the_keys_count_from_1_in_order_of_first_mention(nlp):
    doc = nlp(TEXT)
    assert list(doc.spans) == ["coref_clusters_1", "coref_clusters_2"]
    assert words(doc) == [MIA, ["her key", "it"]]
    assert doc.user_data == {}


@pytest.mark.parametrize("name", ["en_core_web_md", "en_core_web_lg"])
def test_it_works_after_the_larger_pipelines(name):
    if not spacy.util.is_package(name):
        pytest.skip(f"needs {name}")
    nlp = spacy.load(name)
    nlp.add_pipe("latent_coref")
    assert words(nlp(TEXT))[0] == MIA


def test_it_needs_no_tensor_entities_or_lemmas(nlp):
    with nlp.select_pipes(disable=["ner", "lemmatizer", "latent_coref"]):
        doc = nlp(TEXT)
    doc = Doc(nlp.vocab).from_bytes(doc.to_bytes(exclude=["tensor"]))
    assert words(nlp.get_pipe("latent_coref")(doc))[0] == MIA


def test_tags_serve_where_nothing_gives_universal_parts_of_speech(nlp):
    with nlp.select_pipes(disable=["attribute_ruler", "lemmatizer"]):
        doc = nlp(TEXT)
    assert words(doc)[0] == MIA
    assert not doc.has_annotation("POS")


def test_the_users_own_tokens_stay(nlp):
    tokens = ["Mia", "left", "New York", ".", "She", "missed", "her", "ex-husband", "."]
    doc = nlp(Doc(nlp.vocab, words=tokens))
    assert [token.text for token in doc] == tokens
    assert words(doc)[0] == ["Mia", "She", "her"]


@pytest.mark.parametrize(
    ("second", "expected"),
    [("Ann", [[0, 2, 5, 7]]), ("Bob", [[0, 2], [5, 7]])],
)
def test_speakers_decide_who_i_is(nlp, second, expected):
    doc = nlp.make_doc("I sold my car. I kept my bike.")
    doc.spans["speakers"] = [Span(doc, 0, 5, "Ann"), Span(doc, 5, 10, second)]
    doc = nlp(doc)
    assert [[m.span.start for m in cluster] for cluster in doc._.coref] == expected
    assert [span.label_ for span in doc.spans["speakers"]] == ["Ann", second]


def test_given_mentions_are_the_only_ones(nlp):
    doc = nlp.make_doc(TEXT)
    doc.spans["coref_mentions"] = [doc[5:6], doc[0:1]]
    assert words(nlp(doc)) == [["Mia", "She"]]
    doc.spans["coref_mentions"] = []
    assert words(nlp(doc)) == []


def test_the_detector_before_it_changes_nothing(nlp, parser):
    parts = nlp.get_pipe("latent_coref").resolver.parts
    detector = MentionDetector(nlp.vocab, detector=parts.detector)
    for text in TEXTS:
        found = output(nlp.get_pipe("latent_coref")(detector(parser(text))))
        del found["coref_mentions"]
        assert found == output(nlp(text))


def test_a_second_run_replaces_its_own_output_and_nothing_else(nlp):
    doc = nlp(TEXT)
    doc.spans["coref_clusters_note"] = [doc[:1]]
    expected = output(doc)
    doc.spans["coref_clusters_17"] = [doc[1:2], doc[3:4]]
    doc.spans["coref_clusters_1"].append(doc[4:5])
    assert output(nlp.get_pipe("latent_coref")(doc)) == expected


def test_two_resolvers_keep_apart_by_their_prefixes(parser):
    nlp = alone(prefix="a.b")
    nlp.add_pipe("latent_coref", "second", config={"prefix": "a-b", "singletons": True})
    doc = nlp(nlp(parser("Mia lost her key in Oslo.")))
    assert words(doc, "a.b") == [["Mia", "her"]]
    assert ["Oslo"] in words(doc, "a-b")
    assert words(doc) == []


def test_a_threshold_drops_the_links_below_it(nlp, parser):
    def links(doc):
        mentions = doc._.coref.mentions
        return {(m.span.start, m.span.end): m.probability for m in mentions if m.antecedent}

    every = links(nlp(TEXTS[2]))
    threshold = sum(sorted(set(every.values()))[:2]) / 2
    kept = links(alone(threshold=threshold)(parser(TEXTS[2])))
    assert kept == {span: value for span, value in every.items() if value > threshold} != every


def test_predict_leaves_the_doc_alone(nlp, parser):
    component, doc = nlp.get_pipe("latent_coref"), parser(TEXT)
    before = doc.to_bytes()
    predictions = component.predict([doc])
    assert doc.to_bytes() == before
    component.set_annotations([doc], predictions)
    assert words(doc)[0] == MIA


@pytest.mark.parametrize("text", ["", " ", "\n\n", "\t \u00a0\r\n"])
def test_an_empty_text_has_no_clusters_with_or_without_a_parser(nlp, text):
    for doc in (nlp(text), alone()(text)):
        assert dict(doc.spans) == {}
        assert doc._.coref.resolve().text == text


def test_a_bare_initialize_keeps_the_weights(parser):
    nlp = alone()
    for _ in ("before they load", "and after"):
        nlp.initialize()
        assert words(nlp(parser(TEXT)))[0] == MIA


def test_strings_that_a_memory_zone_frees_are_not_kept(nlp):
    texts = ["Zorblat Quux lost her vrimp. Quux found it.", "Ulmo Drax sold his vrimp to Quux."]
    found = []
    for text in texts * 2:
        with nlp.memory_zone():
            found.append(output(nlp(text)))
    assert found == [output(nlp(text)) for text in texts] * 2


def test_pipe_hands_a_bad_doc_to_the_error_handler_and_goes_on(parser):
    nlp, failed = alone(), []
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    docs = [parser(TEXT), parser.make_doc("Not parsed."), parser(TEXT)]
    assert [words(doc)[0] for doc in nlp.pipe(docs)] == [MIA, MIA]
    assert failed == [docs[1]]


def test_evaluate_scores_the_prediction_and_not_the_gold(nlp):
    gold = nlp.make_doc(TEXT)
    gold.spans["coref_clusters_1"] = [gold[0:1], gold[2:3], gold[5:6], gold[7:8]]
    scores = nlp.evaluate([Example(nlp.make_doc(TEXT), gold)])
    assert scores["coref_muc_r"] == scores["coref_muc_p"] == pytest.approx(2 / 3)
    assert "coref_f" not in scores


def test_no_parser_is_an_error_that_says_what_to_do(nlp):
    with pytest.raises(LatentCorefError, match=r"no dependency parse.*after a parser"):
        alone()(TEXT)
    with nlp.select_pipes(disable="parser"), pytest.raises(LatentCorefError, match="not disable"):
        list(nlp.pipe([TEXT]))


def test_no_tagger_is_an_error_that_says_what_to_do(nlp):
    with (
        nlp.select_pipes(disable=["tagger", "attribute_ruler", "lemmatizer"]),
        pytest.raises(LatentCorefError, match=r"no parts of speech.*tagger"),
    ):
        nlp(TEXT)


@pytest.mark.parametrize("language", ["", "de"])
def test_a_doc_with_another_vocab_is_an_error_that_says_what_to_do(nlp, language):
    doc = Doc(spacy.blank(language).vocab if language else Vocab()).from_bytes(nlp(TEXT).to_bytes())
    with pytest.raises(LatentCorefError, match=rf'language "{language}".*nlp\.vocab'):
        nlp.get_pipe("latent_coref")(doc)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"threshold": 1.5}, "Give 0 to 1"),
        ({"threshold": -0.1}, "Give 0 to 1"),
        ({"prefix": ""}, "prefix"),
        ({"aliases": ["IBM"]}, "one list of names for each entity"),
        ({"genders": {"Kim": "f"}}, "feminine"),
    ],
)
def test_a_bad_setting_is_refused_at_once(config, message):
    with pytest.raises(LatentCorefError, match=message):
        alone(**config)
