"""What `resolve()` writes for each pronoun, in the form in which it is scored."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.evaluation.rewriting import Judge, Judged, Written
from spacy_latentcoref.output.view import CorefView

# Thresholds are chosen among these.
_THRESHOLDS = np.arange(30, 100, 2) / 100


def judged(
    keys: Iterable[Document],
    docs: Iterable[Doc],
    prefix: str,
    threshold: float | None = None,
    descriptions: bool = False,
) -> Iterator[Judged]:
    for key, doc in zip(keys, docs, strict=True):
        judge, written = Judge(key, doc), _written(CorefView(doc, prefix), threshold, descriptions)
        yield from judge.descriptions(written) if descriptions else judge.pronouns(written)


def _written(view: CorefView, threshold: float | None, nominals: bool = False) -> Iterator[Written]:
    rewriter, brackets = view.rewriter(threshold), view.doc.lang_ != "en"
    for mention, naming in rewriter.draft(nominals, False, brackets).namings.items():
        phrases = [own.name.phrase for own in naming.members or [naming]]
        sources = [view.doc[own.tokens[0].i : own.tokens[-1].i + 1] for own in phrases]
        confidence = rewriter.namer.confidence(mention, naming)
        yield Written(
            mention.span, mention.head, mention.type, naming.name.text, sources, confidence
        )


def threshold_for(
    precision: float, keys: Sequence[Document], docs: Sequence[Doc], prefix: str
) -> float:
    """The lowest at which so many of the replacements are right, or else the highest."""
    pairs = [(Judge(key, doc), CorefView(doc, prefix)) for key, doc in zip(keys, docs, strict=True)]

    def is_enough(threshold: float) -> bool:
        every = (own for judge, view in pairs for own in judge.pronouns(_written(view, threshold)))
        right = [own.is_right for own in every if own.written]
        return not right or sum(right) >= precision * len(right)

    return float(_THRESHOLDS[bisect_left(_THRESHOLDS[:-1], True, key=is_enough)])
