"""Words find their subwords without the offsets that `tokenizers` 1 no longer gives."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.encoder import portable


@pytest.fixture(scope="module")
def encoder(nlp):
    return nlp.get_pipe("latent_coref").resolver.parts.encoder.attrs["encoder"]


def spelt(encoder, words):
    subwords = encoder.reader({}).subwords
    ids, ranges = subwords.cut(words)
    return [" ".join(map(subwords.spelling, ids[a:b].tolist())) for a, b in ranges]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([" Mia", "'s", " key", "."], ["mia", "' s", "key", "."]),
        ([" do", "n't"], ["don", "don ' t"]),
        ([" Café", "", " [SEP]"], ["cafe", "[", "[ sep ]"]),
        ([" good", "🙂", ",", " 🙂", " it"], ["good", "[UNK]", ",", "[UNK]", "it"]),
    ],
)
def test_each_word_gets_the_subwords_that_it_overlaps(encoder, words, expected):
    assert spelt(encoder, words) == expected


@given(st.lists(st.text("ab é.'🙂中\u200b", max_size=4), max_size=12))
def test_odd_words_never_shift_a_later_one(encoder, words):
    assert spelt(encoder, [*words, " key", "."])[-2:] == ["key", "."]


@pytest.mark.parametrize(
    ("broken", "library"), [("Subwords", "tokenizers"), ("_session", "onnxruntime")]
)
def test_a_library_that_fails_is_named_and_the_weights_are_not(
    encoder, monkeypatch, broken, library
):
    monkeypatch.setattr(portable, broken, lambda *arguments: spacy.no_such_name)
    with pytest.raises(LatentCorefError, match=rf"library {library} \d.* not at fault"):
        portable.PortableReader(encoder.in_8_bits({}), encoder.settings, "the test")


def test_a_library_that_changed_is_named_while_weights_open(nlp, monkeypatch):
    bundle = nlp.get_pipe("latent_coref").resolver.to_bundle()
    monkeypatch.delattr("thinc.api.Model.set_param")
    with pytest.raises(LatentCorefError, match=r"library thinc \d.* not at fault"):
        CorefModel.from_bundle(bundle, "the test")
