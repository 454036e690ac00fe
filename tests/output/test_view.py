import json
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_latentcoref.entities.record import edges
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.output.view import CorefView
from tests.output.marked import view_of

VOCAB = spacy.blank("en").vocab
MIA = "[Mia]1 lost [[her]1 key]2. [She]1 found [it]2 later."
LINKS = {
    "format": 1,
    "heads": [0, 0, 0],
    "types": ["name", "pronoun", "pronoun"],
    "antecedents": [-1, 0, 0],
    "probabilities": [None, 0.9, 0.6],
    "alternatives": [[], [], [[2, 4, 0.25]]],
}


def test_mentions_carry_what_the_resolver_stored(parser):
    mia, key = view_of(parser, MIA, **LINKS).clusters
    assert (mia.id, mia.name, mia.representative, key.name) == (1, "Mia", mia[0], "Mia's key")
    assert [mention.antecedent for mention in mia] == [None, mia[0], mia[0]]
    assert [mention.probability for mention in mia] == [None, 0.9, 0.6]
    assert [(span.text, p) for span, p in mia[2].alternatives] == [("her key", 0.25)]


@pytest.mark.parametrize("parsed", [True, False])
def test_gold_clusters_get_heads_types_and_antecedents(parser, parsed):
    marked = "I met [the mayor of Oslo]1, [Ana Ruiz]1. [She]1 waved."
    (cluster,) = view_of(parser if parsed else spacy.blank("en"), marked)
    assert [(m.head.text, m.type) for m in cluster] == [
        ("mayor", "noun"),
        ("Ruiz", "name"),
        ("She", "pronoun"),
    ]
    assert [m.antecedent for m in cluster] == [None, cluster[0], cluster[1]]
    assert cluster.name == "Ana Ruiz"


def test_a_stored_doc_gives_the_same_view(parser):
    view = view_of(parser, MIA, **LINKS)
    expected = view.to_json(), view.resolve(), view.to_html()
    stored = DocBin(docs=[view.doc], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    restored = CorefView(doc)
    assert (restored.to_json(), restored.resolve(), restored.to_html()) == expected
    assert view.doc.user_data == {}
    assert CorefView(Doc(parser.vocab).from_json(doc.to_json())).resolve() == expected[1]


def test_json_has_half_open_offsets(parser):
    data = json.loads(json.dumps(view_of(parser, "🎉 " + MIA, **LINKS).to_json()))
    assert data["clusters"][0]["mentions"][1] == {
        "text": "her",
        "start_char": 11,
        "end_char": 14,
        "start_token": 3,
        "end_token": 4,
        "head": 3,
        "type": "pronoun",
        "antecedent": 0,
        "probability": 0.9,
        "alternatives": [],
    }
    assert (data["format"], data["text"][11:14], data["clusters"][0]["name"]) == (1, "her", "Mia")


def test_look_up_from_tokens_spans_and_entities(parser):
    view = view_of(parser, "[Dr. Ana Ruiz]1 met [the mayor of Oslo]2 and [[her]1 son]3.")
    doc, (ana, mayor, son) = view.doc, view.clusters
    assert [view.cluster_of(token) for token in doc] == (
        [ana] * 3 + [None] + [mayor] * 4 + [None, ana, son, None]
    )
    assert {entity.text: view.cluster_of(entity) for entity in doc.ents} == {
        "Ana Ruiz": ana,
        "Oslo": None,
    }
    assert view.cluster_of(doc[9:11]) is son
    assert view.cluster_of(doc[4:6]) is mayor
    assert view.cluster_of(doc[4:9]) is mayor
    assert view.cluster_of(doc[:]) is None
    assert view.cluster_of(doc[1:1]) is None
    assert view.mentions_at(doc[9]) == [ana[1], son[0]]


def test_look_up_refuses_what_is_not_of_this_doc(parser):
    view = view_of(parser, MIA)
    with pytest.raises(LatentCorefError, match="another Doc"):
        view.cluster_of(parser("Mia")[0])
    with pytest.raises(TypeError, match="Token or Span"):
        view.cluster_of("Mia")


def test_prefixes(parser):
    doc = view_of(parser, MIA, **LINKS).doc
    doc.spans["mine_10"] = doc.spans.pop("coref_clusters_1")
    doc.spans["mine_9"] = doc.spans.pop("coref_clusters_2")
    doc.spans["gold_1"] = [doc[:1]]
    assert [cluster.id for cluster in CorefView(doc)] == [9, 10]
    assert [cluster.name for cluster in CorefView(doc).with_prefix("gold")] == ["Mia"]
    doc.spans["theirs_1"] = doc.spans["mine_10"].copy()
    with pytest.raises(LatentCorefError, match="several prefixes: mine, theirs"):
        len(CorefView(doc))


@pytest.mark.parametrize(
    ("attrs", "message"),
    [
        ({"heads": [0, 0]}, "3 spans and 2 heads"),
        ({"heads": [0, 5, 0]}, "head of mention 1"),
        ({"antecedents": [-1, 7, 0]}, "no antecedent 7"),
        ({"format": 3}, "Upgrade"),
    ],
)
def test_attrs_that_do_not_fit_are_an_error(parser, attrs, message):
    with pytest.raises(LatentCorefError, match=message):
        len(view_of(parser, MIA, **attrs))


@pytest.mark.parametrize("text", ["", " \n", "No clusters."])
def test_a_doc_without_clusters(parser, text):
    view = CorefView(parser(text))
    assert view.clusters == []
    assert view.resolve(nominals=True, first_in_sentence=True).text == text
    assert view.chunk(view.doc[:]).text == text
    assert view.to_terminal() == text
    assert "No clusters." in view.to_html()


def test_a_chain_of_thousands_of_links_needs_no_deep_recursion():
    doc = spacy.blank("en")("Mia sang. " + "She sang. " * 3000)
    doc.spans["coref_clusters_1"] = [doc[i : i + 1] for i in range(0, len(doc), 3)]
    view = CorefView(doc)
    assert view.resolve().text == "Mia sang. " * 3001
    assert len(repr(view)) < 200


def test_the_extension_shows_the_resolvers_output(nlp):
    coref = nlp("Mia lost her key. She found it later.")._.coref
    assert coref.resolve().text == "Mia lost Mia's key. Mia found Mia's key later."
    assert all(0 < m.probability <= 1 for cluster in coref for m in cluster.mentions[1:])


def test_the_view_imports_nothing_heavy():
    code = "import sys, spacy_latentcoref.output.view; print({'numba', 'sklearn'} & {*sys.modules})"
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert result.stdout.strip() == "set()"


@given(st.sets(st.tuples(st.integers(0, 9), st.integers(1, 10)), max_size=12), st.integers(0, 9))
def test_mentions_at_finds_all_around_a_token_however_they_nest_or_cross(ranges, token):
    doc = Doc(VOCAB, ["word"] * 20)
    for number, (start, length) in enumerate(ranges, 1):
        doc.spans[f"coref_clusters_{number}"] = [doc[start : start + length]]
    found = [(len(m.span), m.span.start) for m in CorefView(doc).mentions_at(doc[token])]
    assert found == sorted((n, start) for start, n in ranges if start <= token < start + n)


def test_a_list_whose_mentions_all_run_to_its_end_is_read_in_linear_work(monkeypatch):
    def tokens_read(items):
        doc, read = Doc(VOCAB, ["nails", ","] * items), []
        for i in range(items):
            doc.spans[f"coref_clusters_{i + 1}"] = [doc[2 * i :]]
        monkeypatch.setattr(edges, "is_word", lambda token: read.append(1) or token.is_alpha)
        view = CorefView(doc)
        return len(view.to_html()), len(read)

    few, many = tokens_read(100), tokens_read(400)
    assert many[0] < 5 * few[0] and many[1] < 5.5 * few[1]
