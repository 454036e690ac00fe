import pytest

from spacy_latentcoref.features import antecedents
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.structures.arcs import DUMMY
from tests.features.described import described, texts
from tests.structures.cases import arcs_by_anaphor, part
from tests.training.small import records

FILLER = "Rain hit roofs. Wind bent trees. Snow covered fields. "


@pytest.fixture(scope="module")
def mentions(parser):
    return described(parser(" ".join(record["text"] for record in records("train")[:30])))


def lists(search, table, **settings):
    runs = list(search(table, **settings))
    assert [j for arcs in runs for j in arcs.anaphor[arcs.dummies]] == list(range(len(table)))
    return [arcs.antecedent[own].tolist() for arcs in runs for own in arcs_by_anaphor(arcs)]


def test_all_pairs(mentions):
    expected = [[DUMMY, *reversed(range(j))] for j in range(len(mentions))]
    assert lists(part("AllPairs"), mentions.table) == expected


def test_a_wide_enough_window_gives_all_pairs(mentions):
    wide = part("BoundedAntecedents", window=len(mentions), pronoun_window=len(mentions))
    assert lists(wide, mentions.table) == lists(part("AllPairs"), mentions.table)


@pytest.mark.parametrize(("window", "indexed"), [(0, 0), (0, 2), (3, 1), (18, 5)])
def test_the_bounded_search_has_its_window_and_few_more_in_order(mentions, window, indexed):
    sizes = {"window": window, "pronoun_window": window, "indexed": indexed, "main": indexed}
    search = part("BoundedAntecedents", **sizes)
    for j, (dummy, *found) in enumerate(lists(search, mentions.table)):
        assert dummy == DUMMY
        assert found == sorted(set(found) & set(range(j)), reverse=True)
        assert found[:window] == list(reversed(range(j)))[:window]
        assert len(found) <= window + 8 * indexed + 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The old bridge", "The bridge"),
        ("Astrid Vennberg", "Vennberg"),
        ("Astrid Vennberg", "Astrid"),
        ("The World Health Organization", "The WHO"),
        ("I", "I"),
        ("Gotham", "Metropolis"),
    ],
)
def test_the_index_finds_what_the_window_misses(parser, first, second):
    doc = parser(f"{first} collapsed. {FILLER * 2}{second} recovered.")
    mentions = described(doc, hints=Hints([["Gotham", "Metropolis"]]))
    search = part("BoundedAntecedents", window=1, pronoun_window=1)
    found = [texts(mentions)[i] for i in lists(search, mentions.table)[-1][1:]]
    assert first in found
    assert "Rain" not in found


@pytest.mark.parametrize(
    ("later", "is_reached"),
    [("The firm", True), ("This firm", True), ("It", True), ("A firm", False), ("Oslo", False)],
)
def test_what_is_vague_reaches_a_main_entity_from_anywhere(parser, later, is_reached):
    opening = "Tessaly grew. Tessaly hired a clerk. Tessaly moved. Tessaly shrank."
    mentions = described(parser(f"{opening} {FILLER} {later} recovered."))
    latest = max(i for i, text in enumerate(texts(mentions)) if text == "Tessaly")
    for main in (0, 1):
        search = part("BoundedAntecedents", window=1, pronoun_window=1, main=main)
        assert (latest in lists(search, mentions.table)[-1]) == bool(main and is_reached)


@pytest.mark.parametrize("name", ["AllPairs", "BoundedAntecedents"])
def test_the_cut_into_runs_changes_neither_arcs_nor_features(name, mentions, monkeypatch):
    monkeypatch.setattr(antecedents, "_RUN", 500)
    search, table = part(name), mentions.table
    assert len(list(search(table))) > 5
    assert lists(search, table) == lists(search, table, whole=True)
    for features in (part("RichFeatures"), part("PaperFeatures")):
        in_runs, at_once = (
            b"".join(
                features.for_arcs(mentions, arcs).ids[arcs.antecedent != DUMMY].tobytes()
                for arcs in search(table, whole)
            )
            for whole in (False, True)
        )
        assert in_runs == at_once
