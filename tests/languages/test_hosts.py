"""Dropped subjects and attached pronouns, as a parse shows them."""

import numpy as np
import pytest

from spacy_latentcoref.detector.detector import AllNP, detect_in
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.hosts import hosts_in
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import FEMININE, PLURAL, SINGULAR
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.properties import type_names
from spacy_latentcoref.model import recipe
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.syntax.sources import dependency_trees
from tests.languages.described import written

THIRD, FIRST = "Person=3|VerbForm=Fin", "Person=1|VerbForm=Fin"
SUBJECT, OBJECT = roles.SUBJECT, roles.OBJECT


def found(doc):
    return [(host.token.text, host.role) for host in hosts_in(doc)]


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        (f"Nació/VERB/0/ROOT/{THIRD} ayer/ADV/0/advmod", [("Nació", SUBJECT)]),
        (f"Ana/PROPN/1/nsubj nació/VERB/1/ROOT/{THIRD}", []),
        (f"Nací/VERB/0/ROOT/{FIRST} ayer/ADV/0/advmod", []),
        (f"Hay/VERB/0/ROOT/{THIRD} pan/NOUN/0/obj", []),
        (f"Ha/AUX/1/aux/{THIRD} llegado/VERB/1/ROOT", [("Ha", SUBJECT)]),
        (f"Ana/PROPN/1/nsubj vino/VERB/1/ROOT/{THIRD} y/CCONJ/3/cc comió/VERB/1/conj/{THIRD}", []),
        (f"Quiero/VERB/0/ROOT/{FIRST} dárselo/VERB/0/xcomp", [("dárselo", OBJECT)]),
    ],
)
def test_spanish_hosts(parse, expected):
    assert found(written("es", parse)) == expected


def chinese(parse):
    doc = written("zh", parse, spaced=False)
    for token in doc:
        token.tag_ = "VV" if token.pos_ == "VERB" else "X"
    return doc


def test_only_the_first_main_verb_of_a_chinese_sentence_is_a_host():
    doc = chinese(
        "张明/PROPN/1/nsubj 写/VERB/1/ROOT 书/NOUN/1/dobj ，/PUNCT/1/punct 教/VERB/1/conj "
        "。/PUNCT/1/punct 毕业/VERB/6/ROOT ，/PUNCT/6/punct 工作/VERB/6/conj 。/PUNCT/6/punct"
    )
    assert found(doc) == [("毕业", SUBJECT)]


def test_a_language_that_writes_its_subjects_has_no_hosts():
    assert found(written("fr", f"Reste/VERB/0/ROOT/{THIRD} ici/ADV/0/advmod")) == []


def test_a_host_is_described_as_the_pronoun_that_it_stands_for():
    doc = written(
        "es",
        f"Ana/PROPN/1/nsubj canta/VERB/1/ROOT/{THIRD} ./PUNCT/1/punct "
        f"Quieren/VERB/3/ROOT/{THIRD} verla/VERB/3/xcomp",
    )
    blocks = recipe.complete({"hosts": {"@misc": "latentcoref.ParsedHosts.v1"}})
    model = CorefModel("es", blocks, recipe.build(blocks, "the test"), Lexicon.empty())
    tokens, forest = dependency_trees(doc)
    spans, margins = detect_in(doc, tokens, forest, AllNP())
    table = model.describe(doc, tokens, spans, margins, Hints(), choose=True).table
    assert type_names(table) == ["name", "dropped", "attached"]
    described = table[["head", "number", "gender", "function"]][1:].tolist()
    assert described == [(3, PLURAL, 0, codes.SUBJECT), (4, SINGULAR, FEMININE, codes.OBJECT)]
    # The user's own mentions get no company.
    supplied = model.describe(doc, tokens, spans, margins, Hints(), choose=False).table
    assert not np.any(supplied["slot"])
