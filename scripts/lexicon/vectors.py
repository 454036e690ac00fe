"""A pipeline's word vectors, cut down to a table that the weights can carry."""

import numpy as np
from spacy.vocab import Vocab

from scripts.lexicon.counts import is_word
from spacy_latentcoref.languages.lexicon import DIMENSIONS, VECTOR_LENGTH


def words_by_frequency(vocab: Vocab) -> dict[str, int]:
    """Each lower-cased word and the row of its commonest spelling, commonest first."""
    words: dict[str, int] = {}
    # spaCy's pipelines list their keys by frequency; the rows can be in any order.
    for key, row in vocab.vectors.key2row.items():
        word = vocab.strings[key].lower()
        if is_word(word):
            words.setdefault(word, row)
    return words


def reduce(vectors: np.ndarray) -> np.ndarray:
    """The centred principal components, as int8 rows of equal length."""
    centred = _unit(vectors.astype(np.float64))
    centred -= centred.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :DIMENSIONS]
    # An axis's sign is arbitrary, and differs between LAPACK builds.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.rint(_unit(centred @ axes) * VECTOR_LENGTH).astype(np.int8)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
