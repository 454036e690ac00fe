"""Two ways to score texts against queries. Each gives a matrix of queries by texts."""

import re
import shelve
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from spacy.util import minibatch

Texts = Sequence[str]
_K1, _B = 1.2, 0.75
_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def stems(text: str) -> list[str]:
    """As a search engine's English analyser gives them."""
    return [_stemmer()(word) for word in words(text) if word not in ENGLISH_STOP_WORDS]


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return cache(PorterStemmer().stem)


def bm25(queries: Texts, texts: Texts, terms: Callable[[str], list[str]] = words) -> np.ndarray:
    """With Lucene's formula and constants."""
    vectorizer = CountVectorizer(analyzer=terms, dtype=np.float32)
    counts = vectorizer.fit_transform(texts).tocoo()
    lengths, holders = np.asarray(counts.sum(1)).ravel(), np.bincount(counts.col)
    rarity = np.log1p((len(texts) - holders + 0.5) / (holders + 0.5))
    damping = _K1 * (1 - _B + _B * lengths / lengths.mean())
    counts.data = rarity[counts.col] * counts.data / (counts.data + damping[counts.row])
    return (vectorizer.transform(queries) @ counts.T).toarray()


def dense(queries: Texts, texts: Texts, store: Path) -> np.ndarray:
    """The cosines of mean-pooled embeddings, which are kept in the file `store`."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(_ENCODER), AutoModel.from_pretrained(_ENCODER)
    with shelve.open(str(store)) as known, torch.inference_mode():
        missing = sorted({text for text in [*queries, *texts] if text not in known})
        missing.sort(key=lambda text: len(tokenizer.tokenize(text)))
        for batch in minibatch(missing, 32):
            given = tokenizer(
                batch, padding=True, truncation=True, max_length=256, return_tensors="pt"
            )
            sums = (model(**given).last_hidden_state * given["attention_mask"][..., None]).sum(1)
            known.update(zip(batch, torch.nn.functional.normalize(sums).numpy(), strict=True))
        return np.array([known[own] for own in queries]) @ np.array([known[own] for own in texts]).T
