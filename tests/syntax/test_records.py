from dataclasses import replace

import spacy
from spacy.strings import StringStore
from spacy.tokens import Doc

from spacy_latentcoref.languages import roles
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import Remembered, symbols


def sentence():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Ann", "Lee", "and", "Bo", "\n", "may", "have", "been", "twins"],
        pos=["PROPN", "PROPN", "CCONJ", "PROPN", "SPACE", "AUX", "AUX", "AUX", "NOUN"],
        heads=[1, 7, 1, 1, 3, 7, 7, 7, 7],
        deps=["compound", "nsubj", "cc", "conj", "dep", "aux", "aux", "ROOT", "attr"],
    )
    return Tokens.from_doc(doc)


def test_records_hold_each_tokens_place_in_the_parse():
    tokens = sentence()
    records = token_records(tokens)
    assert records["conjunct"].tolist() == [9, 2, 9, 9, 9, 9, 9, 9, 9]
    assert records["finite"].tolist() == [0, 1, 2, 3, 4, 5, 6, 5, 8]
    assert records["complement"].tolist() == [0, 1, 2, 3, 4, 5, 6, 8, 8]
    assert records["name_start"].tolist() == [0, 0, 2, 3, 4, 5, 6, 7, 8]
    assert records["before"].tolist() == [-1, 0, 1, 2, 3, 3, 5, 6, 7]
    assert records["after"].tolist() == [1, 2, 3, 5, 5, 6, 7, 8, -1]
    dependents = (roles.COMPOUND, roles.COORDINATOR, roles.CONJUNCT)
    assert records["dependents"][1] == sum(1 << role for role in dependents)
    assert records["lemma"].tolist() == tokens.lower.tolist()


def test_a_changed_copy_of_the_tokens_gets_its_own_records():
    tokens = sentence()
    assert token_records(tokens) is token_records(tokens)
    assert not token_records(replace(tokens, lower=tokens.lower * 0))["lower"].any()


def test_a_remembered_function_reads_a_string_once_and_forgets_when_full():
    read = []
    length = Remembered(lambda text: read.append(text) or len(text))
    many = [f"x{number}" for number in range(5000)]
    strings = StringStore(["a", "bb", *many])
    assert length(symbols(["a", "bb", "a"]), strings) == [1, 2, 1]
    assert length(symbols(["bb"]), strings) == [2]
    assert sorted(read) == ["a", "bb"]
    assert length(symbols(many), strings) == list(map(len, many))
    assert length(symbols(["a"]), strings) == [1]
    assert read.count("a") == 2
