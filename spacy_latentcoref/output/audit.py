"""What `resolve()` writes for each pronoun, in the form in which it is scored."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.evaluation.rewriting import Judged, Written, judge
from spacy_latentcoref.output.view import CorefView

# Thresholds are chosen among these.
_THRESHOLDS = np.arange(30, 100, 2) / 100


def judged(
    keys: Iterable[Document], docs: Iterable[Doc], prefix: str, threshold: float | None = None
) -> Iterator[Judged]:
    for key, doc in zip(keys, docs, strict=True):
        yield from judge(key, doc, _written(CorefView(doc, prefix), threshold))


def _written(view: CorefView, threshold: float | None) -> Iterator[Written]:
    rewriter = view.rewriter(threshold)
    for mention, naming in rewriter.draft(False, False, False).namings.items():
        phrases = [own.name.phrase for own in naming.members or [naming]]
        sources = [view.doc[own.tokens[0].i : own.tokens[-1].i + 1] for own in phrases]
        yield Written(
            mention.head.i, naming.name.text, sources, rewriter.confidence(mention, naming)
        )


def threshold_for(
    precision: float, keys: Sequence[Document], docs: Sequence[Doc], prefix: str
) -> float:
    """The lowest at which so many of the replacements are right, or else the highest."""
    views = [CorefView(doc, prefix) for doc in docs]

    def is_enough(threshold: float) -> bool:
        pairs = zip(keys, views, strict=True)
        every = (
            own for key, view in pairs for own in judge(key, view.doc, _written(view, threshold))
        )
        right = [own.is_right for own in every if own.written]
        return not right or sum(right) >= precision * len(right)

    return float(_THRESHOLDS[bisect_left(_THRESHOLDS[:-1], True, key=is_enough)])
