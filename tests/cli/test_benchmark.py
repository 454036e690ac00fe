"""That the benchmark measures the right things. No test depends on how long anything takes."""

import gc
import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, SpanGroup
from spacy.vocab import Vocab

from spacy_latentcoref import EntityIndex
from spacy_latentcoref.cli.benchmark import book, collection, parts, processes, speed, tools
from spacy_latentcoref.cli.benchmark.characters import judge_characters
from spacy_latentcoref.cli.benchmark.report import describe
from tests.encoder import minilm

STORY = "Anna Berg met Tom at the mill. Anna sold him her horse. Tom thanked Anna.\n\n"
RUNS = ("warmed", "fresh", "read_only")


def test_start_up_is_measured_in_fresh_processes(latentcoref):
    figures = json.loads(latentcoref("benchmark", "--repeats", 1, "--json").stdout)
    assert list(figures) == ["format", "setup", "startup", "unused"]
    assert figures["startup"]["added_megabytes"] > 1
    warmed, fresh, read_only = (figures["startup"].get(key, figures["startup"]) for key in RUNS)
    assert (fresh["loops_loaded"], fresh["loops_compiled"]) == (0, 0)
    assert fresh["plain_cpu_seconds"] > warmed["plain_cpu_seconds"] == 0
    assert read_only["loops_loaded"] == warmed["loops_loaded"] > 20
    assert figures["unused"]["modules_imported"] > 0
    assert figures["unused"]["other_packages_imported"] == []
    assert "added by the resolver" in describe("startup", figures["startup"])
    assert "none" in describe("unused", figures["unused"])


def test_every_text_is_timed_whole(latentcoref, nlp, monkeypatch):
    monkeypatch.setattr(parts, "in_fresh_process", lambda measure, *args: measure(*args))
    monkeypatch.setattr(speed, "load_pipeline", lambda *_: nlp)
    monkeypatch.setattr(
        processes, "_seconds", lambda command: len(latentcoref(*command[3:-2]).stderr)
    )
    Path("corpus").mkdir()
    for name in ("corpus/a.txt", "corpus/b.txt", "book.txt"):
        Path(name).write_text(STORY * 12)
    command = "benchmark --corpus corpus --book book.txt --character Anna --repeats 1 --copies 2"
    result = latentcoref(
        *command.split(), "--only", "corpus,short,book,threads,processes", "--json"
    )
    figures, tokens = json.loads(result.stdout), len(nlp.make_doc(STORY * 12))

    corpus = figures["corpus"]["one_at_a_time"]
    assert corpus["tokens"] == figures["corpus"]["batched"]["tokens"] == 2 * tokens
    assert len(corpus["stage_cpu_seconds"]) > 2
    assert corpus["ratio"] == pytest.approx(
        sum(corpus["stage_cpu_seconds"].values()) / corpus["pipeline_cpu_seconds"]
    )
    assert figures["short"]["documents"] == 2 * (tokens // 20)
    assert (figures["book"]["tokens"], figures["book"]["text_is_whole"]) == (tokens, True)
    assert figures["book"]["characters"]["names"]["Anna"]["occurrences"] == 24
    assert (figures["processes"]["documents"], figures["processes"]["same_output"]) == (4, True)
    threads = figures["threads"]
    assert (threads["tokens"], threads["same_output"]) == (tokens, True)
    assert threads["ratio"] == threads["two_threads_seconds"] / threads["one_thread_seconds"]
    assert "two over one" in describe("threads", threads)
    for part, label in [("short", "batched"), ("book", "merged"), ("processes", "speed-up")]:
        assert label in describe(part, figures[part])


def test_a_book_needs_no_pipeline_that_finds_sentences(latentcoref, monkeypatch):
    minilm.folder()  # skips without the extra or the hub
    monkeypatch.setattr(parts, "in_fresh_process", lambda measure, *args: measure(*args))
    Path("book.txt").write_text("Ana vendió su casa. Vive en Lugo.\n" * 5, "utf-8")
    command = "benchmark --lang es --book book.txt --only book --repeats 1 --json"
    figures = json.loads(latentcoref(*command.split()).stdout)
    setup, book = figures["setup"], figures["book"]
    assert (setup["model"], setup["pretrained"]) == ("blank:es", "multilingual")
    assert (book["tokens"], book["words"]) == (50, 35)
    seconds = book["pipeline_cpu_seconds"] + book["resolver_cpu_seconds"]
    assert book["words_per_second"] == 35 / seconds
    for label in ("words a second", "peak memory", "ten times the text"):
        assert label in describe("book", book)


def test_a_chat_is_timed_early_and_late(latentcoref, nlp, monkeypatch):
    monkeypatch.setattr(parts, "in_fresh_process", lambda measure, *args: measure(*args))
    monkeypatch.setattr(speed, "load_pipeline", lambda *_: nlp)
    result = latentcoref("benchmark", "--only", "chat", "--turns", 30, "--repeats", 1, "--json")
    chat = json.loads(result.stdout)["chat"]
    assert chat["ratio"] == chat["late_cpu_seconds"] / chat["early_cpu_seconds"]
    assert "turn 30" in describe("chat", chat)


def test_timing_the_stages_gives_the_pipelines_own_output(nlp):
    doc = nlp(STORY, disable=["latent_coref"])
    speed.resolve_in_stages(nlp, ["latent_coref"], doc, tools.Stopwatch())
    assert doc._.coref.to_json() == nlp(STORY)._.coref.to_json()


def test_characters_are_judged_by_every_occurrence_of_their_names():
    words = ["Ann", ","] * 4 + ["Bo", ","] * 3 + ["Mrs.", "Bo", ",", "Cy"]
    doc = Doc(Vocab(), words, pos=["PUNCT" if word == "," else "PROPN" for word in words])
    for key, starts in {"c_1": [0, 2, 8, 17], "c_2": [4, 10, 12, 15]}.items():
        spans = [doc[i : i + 1] for i in starts]
        doc.spans[key] = SpanGroup(doc, spans=spans, attrs={"heads": [0] * 4})
    figures = judge_characters(doc, ["Ann", "Bo", "Cy"], "c")
    assert list(figures["names"]["Ann"].values()) == [4, 0.5, 3]
    assert list(figures["names"]["Bo"].values()) == [3, 2 / 3, 1]
    assert figures["merged"] == [["Ann", "Cy"]]


def test_the_median_run_is_reported_with_the_range():
    runs = iter([{"x": 5, "run": 1}, {"x": 1, "run": 2}, {"x": 2, "run": 3}])
    assert tools.median_run(3, "x", runs.__next__) == {"x": 2, "run": 3, "x_range": [1, 5]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--only book", "needs --book"),
        ("--only all", "no part"),
        ("--character Jo", "needs --book"),
    ],
)
def test_a_part_without_its_text_is_refused(latentcoref, arguments, message):
    assert message in latentcoref("benchmark", *arguments.split(), code=2).stderr


def test_an_index_is_timed_early_and_late_on_ever_new_names(latentcoref, nlp, monkeypatch):
    monkeypatch.setattr(speed, "load_pipeline", lambda *_: nlp)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    sizes, close = [], EntityIndex.close

    def counted(index):
        sizes.append((len(index.documents), len(index.entities)))
        close(index)

    monkeypatch.setattr(EntityIndex, "close", counted)
    text = "Anna Berg left Microsoft for Google in Chicago, and met Tom Hale of Boeing in Paris."
    figures = collection.adding_costs("", None, [text], 150)
    (late, more), (early, fewer) = sizes
    assert (early, late) == (129, 179) and more >= fewer + 50
    assert "document 150" in describe("index", figures)
    assert "--corpus" in latentcoref("benchmark", "--documents", 100, code=2).stderr


def test_a_book_with_a_few_known_sentence_starts_is_cut_in_ten():
    doc = spacy.blank("ar")("كلمة " * 100)
    doc[50].is_sent_start = True
    assert [len(part) for part in book._tenths(doc)] == [10] * 10
