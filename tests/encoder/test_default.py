"""The packaged weights en, whose encoder is in the package."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import active_count, get_ident

import pytest
import spacy
from threadpoolctl import threadpool_limits

from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model import recipe
from spacy_latentcoref.model.encoder.portable import PortableReader
from spacy_latentcoref.weights import finder as weights
from tests.pipeline.plain import output
from tests.training import small


@pytest.fixture(scope="module")
def component(nlp):
    return nlp.get_pipe("latent_coref")


def test_they_have_the_parts_of_the_projects_last_stage():
    config = spacy.util.load_config(small.CONFIGS / "stages/portable.cfg", interpolate=True)
    wanted = recipe.complete(config["initialize"]["components"]["latent_coref"])
    made = weights.read(weights.find("en", "en")).meta["recipe"]
    assert all(made.get(part) == wanted.get(part) for part in ("detector", *recipe.OPTIONAL))


def test_no_result_depends_on_batches_or_threads(component, parser):
    texts = [own["text"] for own in small.records("dev")]
    docs = list(parser.pipe([*texts[:10], " ".join(texts)]))
    alone = [output(component(doc.copy())) for doc in docs]
    assert [output(doc) for doc in component.pipe(doc.copy() for doc in docs[::-1])] == alone[::-1]
    with threadpool_limits(4), ThreadPoolExecutor(3) as pool:
        assert list(map(output, pool.map(component, [doc.copy() for doc in docs]))) == alone


def test_choosing_only_the_wanted_edges_changes_none_of_them(component, parser):
    model, moved = component.resolver, 0
    for doc in parser.pipe(own["text"] for own in small.records("dev")[:12]):
        mentions = model.find_mentions(doc, Hints())
        every, parsed = model.ranges(mentions), mentions.spans.ranges()
        for m in (m for m, own in enumerate(every) if own != parsed[m] or m < 2):
            moved += every[m] != parsed[m]
            expected = [*parsed[:m], every[m], *parsed[m + 1 :]]
            assert model.ranges(model.find_mentions(doc, Hints()), [m]) == expected
    assert moved


def test_a_text_with_one_mention_is_not_encoded(component, parser, monkeypatch):
    read, run = [], PortableReader._run
    monkeypatch.setattr(PortableReader, "_run", lambda *own: read.append(own[1]) or run(*own))
    docs = list(component.pipe(parser.pipe(["Mia left.", "Mia said that she left.", "Go away."])))
    assert [len(output(doc)) for doc in docs] == [0, 1, 0]
    assert [len(window.passage.words) for window in read] == [6]


def test_the_base_install_resolves_and_fine_tunes_offline(parser, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    corpus = small.write(small.gold(parser)[:8], tmp_path / "train.spacy")
    code = (
        # thinc imports torch wherever it can, and SciPy fails on a None in its place.
        "import sys; sys.modules['torch'] = None; import spacy; del sys.modules['torch'];"
        "from spacy_latentcoref.cli import app;"
        "app(['train', *sys.argv[1:], '--pretrained=en', '--epochs=1'], standalone_mode=False);"
        "print(spacy.load(sys.argv[2])('Mia lost her key.')._.coref.resolve().text);"
        "assert not {'torch', 'transformers', 'onnx'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", code, corpus, tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Mia lost Mia's key.\n"), done.stderr


def test_threads_read_windows_side_by_side_with_the_same_result(component, parser, monkeypatch):
    text, seen, run = (
        " ".join(own["text"] for own in small.records("dev")),
        set(),
        PortableReader._run,
    )
    alone = component(parser(text))._.coref.to_json()
    monkeypatch.setattr(PortableReader, "_run", lambda *own: seen.add(get_ident()) or run(*own))
    threaded = spacy.blank("en").add_pipe("latent_coref", config={"threads": 2})
    assert threaded(parser(text))._.coref.to_json() == alone
    assert len(seen - {get_ident()}) == 2
    with pytest.raises(ValueError, match="0 threads"):
        spacy.blank("en").add_pipe("latent_coref", config={"threads": 0})


def test_threads_encode_a_long_docs_next_sections_and_end_with_it(component, parser, monkeypatch):
    monkeypatch.setattr("spacy_latentcoref.model.encoder.layer.GROUP_TOKENS", 100)
    monkeypatch.setattr("spacy_latentcoref.features.antecedents._RUN", 4000)
    doc = parser(" ".join(own["text"] for own in small.records("dev")))
    readers, read = [], PortableReader.__call__
    monkeypatch.setattr(
        PortableReader, "__call__", lambda *own: readers.append(get_ident()) or read(*own)
    )
    alone, sections, before = output(component(doc.copy())), len(readers), active_count()
    monkeypatch.setattr(component, "threads", 2)
    assert output(component(doc.copy())) == alone
    assert len(readers) == 2 * sections > 6
    assert get_ident() not in readers[sections + 1 :]
    assert active_count() == before
