"""From words to an encoder's subwords, with any release of `tokenizers`.

Its release 1 gives no offsets. So each run of words between two spaces is cut by itself, and words
and subwords are lined up by their sizes in the tokenizer's own alphabet.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

# What byte-level and SentencePiece vocabularies write for a space.
_SPACES = str.maketrans("", "", "Ġ▁")
_REMEMBERED = 1 << 14


class _Run(NamedTuple):
    ids: list[int]
    subword_sizes: list[int]
    word_sizes: list[int]


class Subwords:
    def __init__(self, definition: str) -> None:
        """`definition` is the content of a `tokenizer.json`."""
        tokenizer: Any = Tokenizer.from_str(definition)
        self._continuation = getattr(tokenizer.model, "continuing_subword_prefix", None) or ""
        self._encode: Callable[..., Any]
        # In both releases, "[SEP]" in a user's text is text, and nothing is padded or cut.
        if hasattr(tokenizer, "compile"):
            tokenizer.padding = tokenizer.truncation = None
            tokenizer = tokenizer.compile()
            self._encode = partial(tokenizer.encode, encode_special_tokens=True)
        else:
            tokenizer.no_padding()
            tokenizer.no_truncation()
            tokenizer.encode_special_tokens = True
            self._encode = tokenizer.encode
        self.vocabulary, self.spelling = tokenizer.get_vocab, tokenizer.id_to_token
        self.opening, self.closing = self.marked("")
        self._run = lru_cache(_REMEMBERED)(self._lined_up)

    def marked(self, text: str) -> list[int]:
        """With the marks of start and end."""
        return list(self._encode(text).ids)

    def cut(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The subwords' ids, and each word's range of them. A word brings the space before it.

        A subword may belong to two words. A word that has none, as an empty one, takes the next.
        """
        starts = [i for i, word in enumerate(words) if not i or word.startswith(" ")]
        runs = [self._run(tuple(words[a:b])) for a, b in pairwise([*starts, len(words)])]
        ids, of_subwords, of_words = (
            np.fromiter(chain.from_iterable(run[k] for run in runs), np.int64) for k in range(3)
        )
        ends, word_ends = of_subwords.cumsum(), of_words.cumsum()
        first = np.minimum(ends.searchsorted(word_ends - of_words, "right"), len(ids) - 1)
        last = np.maximum((ends - of_subwords).searchsorted(word_ends), first + 1)
        return ids, np.stack([first, last], axis=1)

    def _lined_up(self, words: tuple[str, ...]) -> _Run:
        ids = self._encode("".join(words), add_special_tokens=False).ids
        sizes = [
            len(self.spelling(own).removeprefix(self._continuation).translate(_SPACES))
            for own in ids
        ]
        if len(words) == 1:
            return _Run(ids, sizes, [sum(sizes)])
        of_words = [self._run((word,)).word_sizes[0] for word in words]
        if sum(of_words) == sum(sizes):
            return _Run(ids, sizes, of_words)
        # An unknown subword hides the size of what it stands for, so the halves are cut apart.
        left, right = self._run(words[: len(words) // 2]), self._run(words[len(words) // 2 :])
        return _Run(*(a + b for a, b in zip(left, right, strict=True)))
