"""A system's own antecedent decisions, kept in `Document.meta` so that files can carry them."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

from spacy.tokens import Doc

from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.hosted import mention_at, mentions_of, type_of
from spacy_latentcoref.errors import LatentCorefError

# Format 1: one [anaphor start, end, antecedent start, end] for each link, in tokens. The two
# types follow where either mention is hosted.
_KEY, _FORMAT = "antecedents", 1


def links_of_doc(doc: Doc, prefix: str) -> dict[Range, Range]:
    """Each anaphor's antecedent, from the `attrs` that the resolver writes."""
    links = {}
    for name, group in doc.spans.items():
        antecedents = group.attrs.get("antecedents") or ()
        # Someone may have edited the group since.
        if name.rpartition("_")[0] == prefix and len(antecedents) == len(group):
            mentions = mentions_of(group)
            for mention, index in zip(mentions, antecedents, strict=True):
                if 0 <= index < len(mentions):
                    links[mention] = mentions[index]
    return links


def mean_probability(values: Iterable[object]) -> float | None:
    """Of a document's links. A cluster's first mention has no link, and None as its value."""
    known = [value for value in values if isinstance(value, int | float) and 0 <= value <= 1]
    return fmean(known) if known else None


def set_links(document: Document, links: dict[Range, Range]) -> None:
    pairs = [
        [*a, *b, type_of(a), type_of(b)] if type_of(a) or type_of(b) else [*a, *b]
        for a, b in links.items()
    ]
    document.meta = {**document.meta, _KEY: {"format": _FORMAT, "pairs": pairs}}


def get_links(document: Document) -> dict[Range, Range]:
    stored = document.meta.get(_KEY)
    # `meta` is also the user's, who may have another use for the name.
    if not isinstance(stored, dict) or "pairs" not in stored:
        return {}
    try:
        if stored["format"] <= _FORMAT:
            typed: Iterable[Any] = ([*pair, None, None] for pair in stored["pairs"])
            return {mention_at(a, b, x): mention_at(c, d, y) for a, b, c, d, x, y, *_ in typed}
    except (KeyError, TypeError, ValueError):
        pass
    raise LatentCorefError(
        f"The links of {document.label} are damaged, or from a newer release. Write the "
        "predictions again with `latentcoref evaluate --output`."
    )


def without_links(meta: dict[str, Any]) -> dict[str, Any]:
    """For a document that is about to be corrected, after which they would be false."""
    return {
        key: value
        for key, value in meta.items()
        if not (key == _KEY and isinstance(value, dict) and "pairs" in value)
    }
