import copy
import json
from collections import defaultdict
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_latentcoref import Conversation, LatentCorefError

# Saved by the first release that had chats.
OLD = json.loads((Path(__file__).parent / "format-1.json").read_text("utf-8"))
ANSWERS = {
    "What are its symptoms?": "What are asthma's symptoms?",
    "Where does he live?": "Where does Henry Marsh live?",
    "Sollen said that she is away.": "Sollen said that Ingrid Sollen is away.",
}
REMOVED = object()
DAMAGE = [REMOVED, None, True, -1, 0, 1, 3, 99, 2**70, 0.25, float("nan"), "", "x", "\ud800"]
DAMAGE += [[], [None], [0], {}, {"x": 0}]


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def fields(saved):
    """The paths to all values, grouped by the field that they are of."""
    found = defaultdict(list)
    for path in paths(saved):
        is_row = len(path) == 5 and isinstance(path[-2], int)
        found[(*(key for key in path if isinstance(key, str)), len(path), is_row and path[-1])] += [
            path
        ]
    return list(found.values())


def damaged(saved, path, value):
    saved = json.loads(json.dumps(saved))
    owner = reduce(getitem, path[:-1], saved)
    if value is REMOVED:
        del owner[path[-1]]
    else:
        owner[path[-1]] = value
    return saved


def test_a_chat_of_format_1_opens_whole(nlp):
    chat = Conversation.from_json(nlp, OLD)
    saved = chat.to_json()
    for name in ("counts", "window", "topics", "introductions", "sentences"):
        assert saved[name] == OLD[name]
    assert saved["options"] == OLD["options"] | {"nominals": False}
    assert [own["pronouns"] for own in saved["entities"]][-2:] == [["masculine"], ["neuter"]]
    assert {text: chat.add("user", text).text for text in ANSWERS} == ANSWERS


def test_a_chat_survives_a_database_and_copying(nlp):
    saved = Conversation.from_json(nlp, OLD).to_json()
    stored = json.dumps(saved, sort_keys=True).replace(": 1.0", ": 1")
    chat = Conversation.from_json(nlp, json.loads(stored))
    assert chat.to_json() == copy.copy(chat).to_json() == saved


@settings(max_examples=2)
@given(st.randoms(use_true_random=True))
def test_any_change_to_the_history_is_refused(nlp, random):
    saved = Conversation.from_json(nlp, OLD).to_json()
    for field in fields(saved):
        path = random.choice(field)
        for value in random.sample(DAMAGE, 4) if path[0] not in ("options", "format") else ():
            if value != reduce(getitem, path, saved):
                with pytest.raises(LatentCorefError):
                    Conversation.from_json(nlp, damaged(saved, path, value))


@settings(max_examples=2)
@given(st.randoms(use_true_random=True))
def test_without_a_checksum_damage_is_refused_or_harmless(nlp, random):
    for field in fields(OLD):
        path = random.choice(field)
        for value in random.sample(DAMAGE, 3):
            try:
                chat = Conversation.from_json(nlp, damaged(OLD, path, value))
            except LatentCorefError:
                continue
            text = "Did Sollen, Hale or Marsh say that he has it?"
            assert chat.add("user", text).end == len(text)
            assert len(Conversation.from_json(nlp, chat.to_json())) == len(chat)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("topics", 0, "turn"), None, r"topics\[0\].turn is None"),
        (("counts", "entities"), 2, r"topics\[0\].entity is 6"),
        (("sentences", 1, "numbers", 1, 0), -1, "cycle"),
        (("sentences", 1, "labels", 0, 3), "x", r"labels\[0\]\[3\]"),
        (("entities", 0, "members"), [1], "cycle"),
        (("window", 0), 0, "window"),
        (("options", "brackets"), "no", "brackets"),
    ],
)
def test_the_error_names_the_damage(nlp, path, value, cause):
    with pytest.raises(LatentCorefError, match=f"damaged.*{cause}"):
        Conversation.from_json(nlp, damaged(OLD, path, value))
