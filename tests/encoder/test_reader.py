"""The encoder's output: against transformers' own, across batches, and on odd texts."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_latentcoref.model.encoder.encoding import FLOOR
from spacy_latentcoref.model.encoder.files import EncoderFiles
from spacy_latentcoref.model.encoder.windows import Passage, _cuts, windows
from tests.encoder import minilm

TEXT = "Mia Olsen lost her key, and the neighbours found it in their unmown garden."


def same(first, second):
    # Matrix products may round differently in batches of another size.
    return (
        np.allclose(first.states, second.states, atol=0.02)
        and np.abs(first.attention.astype(int) - second.attention).max(initial=0) <= 1
    )


def test_attention_is_that_of_transformers_both_ways_between_anchors(folder, parser):
    import torch
    from transformers import AutoModel

    doc = parser("She lost her key.")
    (encoding,) = minilm.encode(minilm.encoder(int8=False), doc)
    ids = torch.tensor([EncoderFiles.open(minilm.NAME).subwords.marked(doc.text)])
    with torch.inference_mode():
        whole = AutoModel.from_pretrained(folder, attn_implementation="eager")
        seen = [layer[0].numpy() for layer in whole(ids, output_attentions=True).attentions[:2]]
    assert encoding.anchors.tolist() == [0, 2, 3]
    she, key = 1, 4
    wanted = np.concatenate([layer[:, [key, she], [she, key]] for layer in seen])
    kept = (encoding.attention[2, 1] / 255 - 1) * FLOOR
    assert np.allclose(kept, np.log(wanted).clip(-FLOOR), atol=0.03)
    assert not encoding.attention[2, 2:].any()


def test_int8_is_close_to_floats(encoder, parser):
    doc = parser(TEXT)
    whole, exact = (minilm.encode(m, doc)[0].states for m in (encoder, minilm.encoder(int8=False)))
    assert 0.998 < np.corrcoef(whole.ravel(), exact.ravel())[0, 1] < 1


@pytest.mark.parametrize("int8", [True, False])
def test_a_doc_does_not_depend_on_its_batch(folder, parser, int8):
    encoder = minilm.encoder(int8=int8)
    docs = [parser(text) for text in (TEXT, "", "They left.", " ", TEXT.upper())]
    for doc, together in zip(docs, minilm.encode(encoder, *docs), strict=True):
        assert same(together, minilm.encode(encoder, doc)[0])


def test_line_ends_play_no_part(encoder, parser):
    unix, windows = (
        Doc(parser.vocab, ["Mia", "left", ".", end, "She", "ran"], [1, 0, 0, 0, 1, 0])
        for end in ("\n", "\r\n\r\n")
    )
    assert same(*minilm.encode(encoder, unix, windows))


@pytest.mark.parametrize(
    "words",
    [["word"] * 1300, ["7-" * 700, "it"], ["\u200b"], ["\ufeff", "[SEP]", "🙂", "\x00", "é\u0301"]],
    ids=["long", "one long token", "no subword", "odd characters"],
)
def test_any_text_is_encoded(encoder, parser, words):
    doc = Doc(parser.vocab, words, pos=["NOUN"] * len(words))
    (encoding,) = minilm.encode(encoder, doc)
    assert encoding.states.shape == (len(words), 1, 384)
    assert np.isfinite(encoding.states).all()
    assert encoding.states.any(axis=(1, 2)).all() or words == ["\u200b"]


@given(st.integers(1, 3000), st.integers(32, 512))
def test_windows_fit_and_own_each_subword_once(length, size):
    cuts = list(_cuts(length, size, 128))
    assert (cuts[0][1], cuts[-1][2]) == (0, length)
    assert all(first[2] == second[1] for first, second in pairwise(cuts))
    for low, own_low, own_high, high in cuts:
        assert 0 <= low <= own_low <= own_high <= high <= min(length, low + size - 2)


def test_each_token_gets_its_own_subwords(folder, parser):
    subwords, doc = EncoderFiles.open(minilm.NAME).subwords, parser(" ".join([TEXT] * 4))
    read = [
        "".join(map(subwords.spelling, window.ids[low:high].tolist())).replace("##", "")
        for window in windows(Passage.of(doc), subwords, 32, 8)
        for low, high in window.ranges
    ]
    assert read == [token.lower_ for token in doc]
