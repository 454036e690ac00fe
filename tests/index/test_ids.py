import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_latentcoref import EntityIndex, LatentCorefError
from spacy_latentcoref.pipeline.index.store import Store
from tests.index.marked import id_at, indexed, marked, pattern

ROOT = Path(__file__).parents[2]
APART = "[o WTO] warned", "[o World Trade Organization] warned"
BRIDGE = "[o1 World Trade Organization] ( [o1 WTO] ) warned"
# Each true entity, with the ways in which a document may speak of it.
WORLD = {
    "wto": [*APART, BRIDGE],
    "tim": [
        "[p Tim Cook] of [o Apple]",
        "[p Cook] of [o Apple]",
        "[p Timothy D. Cook] of [o Apple]",
    ],
    "james": ["[p James Cook] on [t Endeavour]", "[p Cook] on [t Endeavour]"],
    "father": ["[p Otto Lund] of [o Norvik]"],
    "son": ["[p Otto Lund Jr.] of [o Norvik]"],
    "corps": ["[o Apple Corps] grew", "[o1 Apple Corps] grew , said [o1 Apple]"],
    "norvik": ["[o Norvik] grew", "[o Norvik Group AB] grew"],
}
TEXTS = st.sampled_from([(who, text) for who, texts in WORLD.items() for text in texts])
NAMES = st.sampled_from("abcde")
STEPS = st.lists(
    st.tuples(st.sampled_from(["add"] * 4 + ["remove", "reopen"]), NAMES, TEXTS),
    min_size=8,
    max_size=30,
)


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


@settings(max_examples=30)
@given(STEPS)
def test_ids_survive_any_order_of_adding_replacing_removing_and_reopening(steps):
    with tempfile.TemporaryDirectory() as folder:
        index = EntityIndex(path := Path(folder, "entities.db"))
        truth, owners, given_ids, retired = {}, {}, {}, set()
        for action, name, (who, text) in steps:
            before, takes_back = index.entities, name in truth and action != "reopen"
            if action == "reopen":
                index.close()
                index = EntityIndex(path)
            elif action == "add":
                index.add(marked(text), name)
                takes_back &= truth.get(name) != (who, text)
                assert truth.get(name) != (who, text) or index.entities == before
                truth[name] = who, text
            elif truth.pop(name, None):
                index.remove(name)
            assert action != "reopen" or index.entities == before
            assert index.documents == list(truth)
            now = {own: id_at(index, own) for own in truth}
            for own, id in now.items():
                assert owners.setdefault(id, truth[own][0]) == truth[own][0]
            # Only taking a document back can part a mention from the id that it had.
            assert takes_back or all(index[id].id == now[own] for own, id in given_ids.items())
            given_ids = now if takes_back else now | given_ids
            for id, owner in owners.items():
                try:
                    mentions = index[id].mentions
                except KeyError:
                    retired.add(id)
                else:
                    assert id not in retired
                    assert {truth[own][0] for own, start, _ in mentions if not start} <= {owner}
        for name in truth:
            index.remove(name)
        index.close()
        left = {line.split('"')[1] for line in dump(path) if line.startswith("INSERT")}
        assert left <= {"settings", "sqlite_sequence"}


def test_a_merge_leaves_the_old_id_and_is_undone_with_its_document():
    index = indexed(*APART, BRIDGE)
    assert pattern(index) == "aaa" and index[2] == index[1] and index[2].id == 1
    index.remove("2")
    assert (index[1].name, index[2].name) == ("WTO", "World Trade Organization")


def test_a_large_entity_is_parted_too():
    index = indexed(*APART, BRIDGE, *APART * 40)
    index.add(marked("[l Oslo]"), "2")
    assert [len(own.mentions) for own in index.entities] == [41, 41, 1]


def test_a_join_that_another_document_supports_stays():
    index = indexed(*APART, BRIDGE, BRIDGE)
    index.remove("2")
    assert pattern(index) == "aaa" and index[2].id == 1


def test_an_edited_document_keeps_its_ids():
    index = indexed("[p Anna] met [p Ida Lund] of [o Acme]")
    index.add(marked("[o Globex] saw [p Ida Lund] and [p Anna]"), "0")
    assert {own.id: own.name for own in index} == {1: "Anna", 2: "Ida Lund", 4: "Globex"}
    with pytest.raises(KeyError):
        index[3]


def test_an_id_does_not_pass_to_a_namesake():
    index = indexed("[p Tim Cook] of [o Apple]", "[p Cook] of [o Apple]")
    index.remove("0")
    index.add(marked("[p James Cook] of [o Apple]"), "2")
    assert pattern(index) == "ab"


def test_a_removed_document_leaves_nothing_in_the_file(tmp_path):
    with indexed("[p Ida Quorlund] of [o Acme]", "[l Oslo]", path=tmp_path / "i.db") as index:
        index.remove("0")
    assert b"uorlund" not in (tmp_path / "i.db").read_bytes()


def test_aliases_are_kept_and_new_ones_apply_to_what_is_there(tmp_path):
    path, texts = tmp_path / "i.db", ("[o Big Blue]", "[o IBM]", "[o Apple]", "[o Apple Inc.]")
    indexed(*texts, path=path).close()
    EntityIndex(path, aliases=[["IBM", "Big Blue"], ["Apple"], ["Apple Inc."]]).close()
    with EntityIndex(path) as index:
        index.add(marked("[o Big Blue]"), "4")
        assert pattern(index) == "aabca" and index[2].id == 1 and index[3].name == "Apple"
    with EntityIndex(path, aliases=[]) as index:
        assert pattern(index) == "abcca" and index[2].name == "IBM"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([["Apple"], ["Apple Inc."]], "aabcd"),
        ([["Armonk", "ibm"]], "aaabb"),
        ([["Big Blue"]], "abcdd"),
        ([["IBM", "Armonk"], ["Big Blue", "Apple"]], "ababb"),
    ],
)
def test_later_aliases_are_added_to_the_stored_ones(tmp_path, later, expected):
    texts = "[o IBM]", "[o Big Blue]", "[o Armonk]", "[o Apple]", "[o Apple Inc.]"
    indexed(*texts, path=(path := tmp_path / "i.db"), aliases=[["IBM", "Big Blue"]]).close()
    with EntityIndex(path, aliases=later) as index:
        assert pattern(index) == expected
    before = path.read_bytes()
    EntityIndex(path, aliases=later).close()
    assert path.read_bytes() == before


def test_the_same_document_again_writes_nothing(tmp_path):
    with indexed(*APART, path=tmp_path / "i.db") as index:
        before = (tmp_path / "i.db").read_bytes()
        index.add(marked(APART[0]), "0")
    assert (tmp_path / "i.db").read_bytes() == before


def test_a_failure_inside_a_document_changes_nothing(tmp_path, monkeypatch):
    with indexed(*APART, path=tmp_path / "i.db") as index:
        before = dump(tmp_path / "i.db")
        monkeypatch.setattr(Store, "insert", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            index.add(marked(BRIDGE), "2")
        assert dump(tmp_path / "i.db") == before


WRITER = """
import itertools, sys
from spacy_latentcoref import EntityIndex
from tests.index.marked import marked
doc = marked(" ".join(f"[o Acme{i}] met" for i in range(40)))
index = EntityIndex(sys.argv[1])
for i in itertools.count():
    index.add(doc, f"{sys.argv[2]}{i}")
    print(i, flush=True)
"""


def test_processes_share_a_file_and_a_kill_loses_nothing(tmp_path):
    path = tmp_path / "i.db"
    writers = {
        name: subprocess.Popen(
            [sys.executable, "-c", WRITER, path, name], stdout=subprocess.PIPE, cwd=ROOT
        )
        for name in "ab"
    }
    try:
        done = [
            f"{name}{int(own.stdout.readline())}" for name, own in writers.items() for _ in "12345"
        ]
        # A journal exists only inside a transaction.
        while not Path(f"{path}-journal").exists() and writers["a"].poll() is None:
            pass
    finally:
        for own in writers.values():
            own.kill()
    done += [
        f"{name}{int(i)}" for name, own in writers.items() for i in own.communicate()[0].split()
    ]
    with EntityIndex(path) as index:
        assert set(done) <= set(index.documents)
        assert [len(own.mentions) for own in index.entities] == [len(index.documents)] * 40
        index.add(marked("[o Acme0]"), "after")
        assert id_at(index, "after") == 1


def test_threads_share_an_index():
    index, docs = EntityIndex(), [marked("[p Ida Lund] of [o Acme]") for _ in range(40)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(index.add, docs, map(str, range(40))))
    assert [len(own.mentions) for own in index.entities] == [40, 40]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "format 2.*Upgrade"),
        ("PRAGMA application_id = 7", "not an entity"),
    ],
)
def test_a_newer_or_foreign_database_is_refused_and_left_alone(tmp_path, statement, message):
    indexed(*APART, path=(path := tmp_path / "i.db")).close()
    with closing(sqlite3.connect(path)) as database:
        database.execute(statement)
    before = path.read_bytes()
    with pytest.raises(LatentCorefError, match=message):
        EntityIndex(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"x", b"id,name\n" * 200])
def test_another_file_is_refused_and_left_alone(tmp_path, content):
    (path := tmp_path / "notes.txt").write_bytes(content)
    with pytest.raises(LatentCorefError, match=r"notes.txt.*not an entity index"):
        EntityIndex(path)
    assert path.read_bytes() == content


def test_wrong_uses_are_explained(tmp_path):
    index = indexed("[o Acme]")
    for call, message in [
        (lambda: EntityIndex(tmp_path / "missing/i.db"), "folder exists"),
        (lambda: index.add("Acme grew.", "a"), "resolved Doc"),
        (lambda: index.add(marked("Acme grew ."), "a"), "Resolve it first"),
        (lambda: index.add(marked("[o Acme]"), 7), "name is 7"),
        (lambda: index.remove("a"), "no document 'a'"),
        (lambda: index.close() or index.entities, "closed"),
    ]:
        with pytest.raises(LatentCorefError, match=message):
            call()


def test_an_index_of_format_1_opens_and_grows(tmp_path):
    with EntityIndex(shutil.copy(Path(__file__).with_name("format-1.db"), tmp_path)) as index:
        assert [(own.id, own.name, own.type) for own in index.entities] == [
            (1, "World Trade Organization", "organisation"),
            (3, "Tim Cook", "person"),
            (4, "Apple", "organisation"),
            (5, "IBM", "organisation"),
        ]
        assert index[2].mentions == [("0", 0, 3), ("1", 0, 24), ("2", 0, 24), ("2", 27, 30)]
        index.add(marked("[p Cook] of [o Apple] met [o IBM]"), "new")
        assert [id_at(index, "new", start) for start in (0, 8, 18)] == [3, 4, 5]
        index.remove("2")
        assert index[2].id == 2
