"""No behaviour case is a near copy of an English training text."""

import pytest
import srsly

from tests.behaviour.overlap import TrainingIndex, training_texts
from tests.behaviour.suite import CASES


@pytest.fixture(scope="module")
def index():
    return TrainingIndex(training_texts())


def repeated(index, *files):
    texts = [case["text"] for file in files for case in srsly.read_jsonl(file)]
    assert texts
    return {text: found for text in texts if (found := index.near_copies(text))}


def test_our_cases_are_not_among_the_training_texts(index):
    assert repeated(index, CASES) == {}, "Replace the case by a fresh one of its kind."


def test_the_shared_cases_are_not_among_the_training_texts(index, shared):
    assert repeated(index, *shared.glob("cases/*.jsonl")) == {}, "Remove the training text."


FILLER = "Rain fell all week. The roads were shut. Nobody came to the market. "


@pytest.mark.parametrize(
    ("trained", "case", "is_copy"),
    [
        ("Tom sold his boat.", "Renata Okonedo sold her boat.", True),
        ("Mr. Hale rang his son.", "Mrs. Ito rang her daughter.", True),
        ("just saw sophie at the gym,she says hi", "JUST SAW OMAR AT THE GYM", True),
        ("Tom isn’t at his desk.", "Ana isn't at her desk.", True),
        (f"{FILLER}Tom sold his boat. He wept. {FILLER}", "Ana sold her boat. She wept.", True),
        ("Tom sold his boat.", "Ana sold her shares in the bank.", False),
        (f"Tom sold a cow. {FILLER}His boat at last sank.", "Ana sold a boat at last.", False),
    ],
)
def test_what_counts_as_a_near_copy(trained, case, is_copy):
    assert TrainingIndex({"text": trained}).near_copies(case) == ({"text"} if is_copy else set())
