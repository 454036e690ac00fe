from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spacy_latentcoref
from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.languages import lexicon as values
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.util.symbols import symbols

PACKAGED = Path(spacy_latentcoref.__file__).parent / "weights" / "en" / "lexicon.npz"


@pytest.fixture(scope="module")
def english():
    return Lexicon.from_bundle(Bundle.read(PACKAGED))


def look_up(lexicon, column, words):
    return getattr(lexicon, column)[lexicon.rows(symbols(words.split()))]


def test_given_names_from_many_places(english):
    for words, gender in [
        ("mia astrid wanjiku aisha olga zoë siobhán priya yuki", values.FEMININE),
        ("john josé hiroshi chinedu mohammed dmitri rajesh", values.MASCULINE),
    ]:
        assert set(look_up(english, "gender", words)[:, values.FIRST_WORD]) == {gender}


def test_common_nouns(english):
    genders = look_up(english, "gender", "king wife company police")[:, values.ALONE]
    assert genders.tolist() == [values.MASCULINE, values.FEMININE, values.NEUTER, values.PLURAL]
    assert look_up(english, "natural_gender", "sons queen author dog").tolist() == [1, 2, 3, 0]
    assert look_up(english, "personhood", "doctor river").tolist() == [5, 1]
    classes = look_up(english, "semantic_class", "children car percent city").tolist()
    assert classes == [values.PERSON, values.OBJECT, values.NUMERIC, values.LOCATION]


def test_synonyms_plurals_and_hypernyms(english):
    assert len(set(look_up(english, "synset", "car cars automobile"))) == 1
    assert len(set(look_up(english, "synset", "man men"))) == 1
    assert look_up(english, "hypernym", "wife") == look_up(english, "synset", "woman") != 0


def test_dot_products_are_cosines(english):
    lengths = np.linalg.norm(english.vectors[1:].astype(float), axis=1)
    assert np.abs(lengths - values.VECTOR_LENGTH).max() < 2
    rows = look_up(english, "vector_row", "company firm river")
    company, firm, river = english.vectors[rows] / values.VECTOR_LENGTH
    assert company @ firm > 0.6 > 0.3 > company @ river


def test_row_zero_is_unknown(english):
    assert english.rows(symbols(["qzxqzx", "", "Mia"])).tolist() == [0, 0, 0]
    assert not any(column[0].any() for name, column in vars(english).items() if name != "keys")


def test_the_empty_lexicon():
    empty = Lexicon.from_bundle(Bundle.from_bytes(Lexicon.empty().to_bundle().to_bytes()))
    assert empty == Lexicon.empty()
    assert empty.vectors[look_up(empty, "vector_row", "mia")].tolist() == [[0] * values.DIMENSIONS]


@given(st.lists(st.text(min_size=1), unique=True, max_size=30))
def test_columns_survive_storage(words):
    numbers = np.arange(1, len(words) + 1)
    columns = {
        "gender": np.stack([numbers % 5] * 3, axis=1),
        "gender_strength": np.stack([numbers % 4] * 3, axis=1),
        "personhood": numbers % 6,
        "synset": numbers * 300,
        "hypernym": numbers * 70_000,
        "vector_row": numbers % 2,
    }
    built = Lexicon.from_columns(symbols(words), columns, np.ones((1, values.DIMENSIONS)))
    loaded = Lexicon.from_bundle(Bundle.from_bytes(built.to_bundle().to_bytes()))
    assert loaded == built
    for name, column in columns.items():
        assert getattr(loaded, name)[loaded.rows(symbols(words))].tolist() == column.tolist()


def test_damaged_and_newer_lexicons():
    bundle = Lexicon.empty().to_bundle()
    with pytest.raises(WeightsError, match="Upgrade"):
        Lexicon.from_bundle(Bundle({"format": 99}, bundle.arrays))
    faults = {
        "persons": np.zeros(3, dtype=np.uint8),
        "genders": np.full((3, 1), 255, dtype=np.uint8),
        "vectors": np.zeros((1, 5), dtype=np.int8),
    }
    for arrays in ({}, *({**bundle.arrays, name: array} for name, array in faults.items())):
        with pytest.raises(WeightsError, match="damaged"):
            Lexicon.from_bundle(Bundle(bundle.meta, arrays))
