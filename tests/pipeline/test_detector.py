import pickle
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_latentcoref.detector.detector import detect
from spacy_latentcoref.detector.gold import gold_mentions
from spacy_latentcoref.errors import LatentCorefError, WeightsError
from spacy_latentcoref.mentions.stored import read_mentions
from spacy_latentcoref.pipeline.detector import MentionDetector
from spacy_latentcoref.util.storage import Bundle
from tests.mentions.bracketed import toy_corpus

KEY = "coref_mentions"
TEXT = "Mia lost her key in the garden of the old house. She found it later."
TRAINABLE = {
    "trees": {"@misc": "latentcoref.CorpusTrees.v1"},
    "detector": {"@misc": "latentcoref.KernelDetector.v1", "c": 10, "j": 1, "threshold": 0},
}


@pytest.fixture(scope="module")
def component(parser):
    return MentionDetector(parser.vocab)


def texts(doc):
    return [span.text for span in doc.spans[KEY]]


def ranges(doc):
    return {(span.start, span.end) for span in doc.spans[KEY]}


def output(doc):
    return texts(doc), doc.spans[KEY].attrs["margins"]


def blank(lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("kernel_mentions", config=config)
    return nlp


def test_the_packaged_detector_keeps_plain_mentions_and_drops_embedded_phrases(parser, component):
    doc = component(parser(TEXT))
    assert {"Mia", "her", "her key", "the old house", "She", "it"} <= set(texts(doc))
    assert "the garden" not in texts(doc)
    assert "the garden" in texts(MentionDetector(parser.vocab, threshold=-99)(parser(TEXT)))
    attrs = doc.spans[KEY].attrs
    heads = [span[head].text for span, head in zip(doc.spans[KEY], attrs["heads"], strict=True)]
    assert heads[texts(doc).index("her key")] == "key"
    assert (attrs["format"], attrs["supplied"]) == (1, False)
    assert min(attrs["margins"]) >= component.detector.threshold


def test_it_replaces_its_own_output(parser, component):
    doc = MentionDetector(parser.vocab, threshold=99)(parser(TEXT))
    assert texts(doc) == []
    assert output(component(doc)) == output(component(parser(TEXT)))


def test_supplied_spans_are_scored_and_all_kept(parser, component):
    doc = parser(TEXT)
    doc.spans[KEY] = [doc[12:13], Span(doc, 1, 2, "EVENT"), doc[5:7], doc[12:13], doc[9:14]]
    doc.spans[KEY].attrs["mine"] = 1
    before = texts(doc)
    group = component(component(doc)).spans[KEY]
    assert (texts(doc), group[1].label_) == (before, "EVENT")
    assert (group.attrs["supplied"], group.attrs["mine"]) == (True, 1)
    usual = dict(zip(*output(component(parser(TEXT))), strict=True))
    assert group.attrs["margins"][0] == group.attrs["margins"][3] == usual["She"]
    assert group.attrs["margins"][2] < component.detector.threshold


def test_edited_output_counts_as_supplied(parser, component):
    doc = component(parser(TEXT))
    doc.spans[KEY][0] = doc[1:2]
    assert read_mentions(doc, *component.trees(doc))[1:] == (None, True)
    assert texts(component(doc))[0] == "lost"
    doc.spans[KEY] = []
    assert texts(component(doc)) == []
    doc.spans[KEY] = [doc[2:2]]
    with pytest.raises(LatentCorefError, match=r"Span 0 .* is empty"):
        component(doc)


WORDS = ["Mia", "'s", "her", "the", "dog", "of", "saw", "and", ",", ".", "\n", "(", "New", "York"]


@given(st.lists(st.sampled_from(WORDS), max_size=14), st.booleans())
def test_stored_mentions_read_back_as_detected(parser, component, words, supplied):
    doc = parser(" ".join(words))
    if supplied:
        doc.spans[KEY] = [doc[i : i + 1 + i % 3] for i in reversed(range(len(doc)))]
    mentions, margins = detect(doc, component.detector, component.trees)
    [stored] = DocBin().from_bytes(DocBin(docs=[component(doc)]).to_bytes()).get_docs(doc.vocab)
    read, read_margins, is_supplied = read_mentions(stored, *component.trees(stored))
    assert (read_margins.tolist(), is_supplied) == (margins.tolist(), supplied)
    for name, column in vars(mentions).items():
        assert getattr(read, name).tolist() == column.tolist()


def test_saving_loading_and_a_bare_initialize_keep_the_weights(parser, component, tmp_path):
    nlp = blank()
    nlp.initialize()
    nlp.to_disk(tmp_path)
    copies = [spacy.load(tmp_path), blank().from_bytes(nlp.to_bytes())]
    copies += [pickle.loads(pickle.dumps(nlp)), blank(pretrained=str(tmp_path))]
    expected = output(component(parser(TEXT)))
    assert [output(copy(parser(TEXT))) for copy in copies] == [expected] * 4


def test_spacy_train_after_a_frozen_parser(parser, tmp_path):
    gold = parser.make_doc(TEXT)
    gold.spans["coref_clusters_1"] = [gold[0:1], gold[2:3], gold[12:13]]
    DocBin(docs=[gold] * 3).to_disk(tmp_path / "gold.spacy")
    config = blank(detector=TRAINABLE["detector"]).config
    frozen = ["tok2vec", "tagger", "parser", "attribute_ruler"]
    config["nlp"]["pipeline"] = [*frozen, "kernel_mentions"]
    config["components"].update({name: {"source": "en_core_web_sm"} for name in frozen})
    config["paths"].update(train=str(tmp_path / "gold.spacy"), dev=str(tmp_path / "gold.spacy"))
    config["training"].update(max_steps=1, frozen_components=frozen)
    config.to_disk(tmp_path / "config.cfg")
    train(tmp_path / "config.cfg", tmp_path / "out")
    nlp = spacy.load(tmp_path / "out" / "model-last")
    assert texts(nlp(TEXT)) == ["Mia", "her", "She"]
    assert [nlp.meta["performance"][f"mention_{name}"] for name in "prf"] == [1, 1, 1]


def test_pretrained_weights_bring_their_tree_source(tmp_path):
    nlp = blank("de", **TRAINABLE)
    *docs, new = toy_corpus(vocab=nlp.vocab)
    nlp.initialize(lambda: [Example(Doc(nlp.vocab, [t.text for t in d]), d) for d in docs])
    bundle = nlp.get_pipe("kernel_mentions").detector.to_bundle()
    Bundle(parts={"detector": bundle}).write(tmp_path / "resolver.npz")
    assert ranges(blank("de", pretrained=str(tmp_path))(new)) == gold_mentions(new)
    with pytest.raises(WeightsError, match="for the language 'de'"):
        blank(pretrained=str(tmp_path))(new)


def test_clear_errors(parser, tmp_path):
    for nlp, message in [
        (blank(), "no dependency parse"),
        (blank("fi"), "for the language 'fi'.*language-neutral"),
        (blank(pretrained=str(tmp_path)), "Found no mention detector"),
    ]:
        with pytest.raises(LatentCorefError, match=message):
            nlp(TEXT)
    with pytest.raises(WeightsError, match="not trained"):
        blank(detector=TRAINABLE["detector"])(parser(TEXT))
    with pytest.raises(LatentCorefError, match="both `pretrained` and `detector`"):
        blank(pretrained="en", **TRAINABLE)
    with pytest.raises(LatentCorefError, match="both classes"):
        blank().initialize(lambda: [Example(parser(TEXT), parser(TEXT))])
    (tmp_path / "detector.npz").write_bytes(b"junk")
    with pytest.raises(WeightsError, match="damaged"):
        blank(pretrained=str(tmp_path))(TEXT)


def test_the_factory_is_light_and_prediction_needs_no_scikit_learn():
    code = (
        "import sys, spacy_latentcoref.factories;"
        "assert 'numba' not in sys.modules;"
        "import spacy_latentcoref.pipeline.detector;"
        "assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
