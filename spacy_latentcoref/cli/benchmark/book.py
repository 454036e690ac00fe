"""A whole book: its time and memory, and how the time grows with the length."""

from bisect import bisect_left
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_latentcoref.cli.benchmark.speed import (
    resolve_in_stages,
    size_of,
    summarise,
    warm_pipeline,
)
from spacy_latentcoref.cli.benchmark.tools import (
    WARM_UP,
    Figures,
    Stopwatch,
    median_run,
    peak_megabytes,
    resident_megabytes,
)
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.loading import load_pipeline, resolver_name

if TYPE_CHECKING:
    from spacy.tokens import Doc

_PARTS = 10
_GROWTH = "times_for_ten_times_the_text"


def whole_book(
    model: str, pretrained: str | None, text: str, characters: list[str], parsed: Path
) -> Figures:
    """The two steps of `resolve_long`. The parse is saved in `parsed` for `component_alone`."""
    from spacy.tokens import DocBin

    from spacy_latentcoref.cli.benchmark.characters import judge_characters
    from spacy_latentcoref.text.documents.long import parse_in_pieces, whole_text_components

    nlp = warm_pipeline(model, pretrained)
    watch = Stopwatch()
    doc = parse_in_pieces(nlp, text)
    watch("pipeline")
    resolve_in_stages(nlp, whole_text_components(nlp), doc, watch)
    figures = summarise(size_of([doc]), watch.seconds.pop("pipeline"), watch.seconds)
    figures["text_is_whole"] = doc.text == text
    if characters:
        prefix = nlp.get_pipe_config(str(resolver_name(nlp)))["prefix"]
        figures["characters"] = judge_characters(doc, characters, prefix)
    doc.spans.clear()
    DocBin(docs=[doc]).to_disk(parsed)
    return figures


def component_alone(model: str, pretrained: str | None, parsed: Path, repeats: int) -> Figures:
    """In a process that has parsed nothing, so that no freed memory hides the component's."""
    from spacy.tokens import DocBin

    from spacy_latentcoref.text.documents.long import whole_text_components

    nlp = load_pipeline(model, pretrained)
    ours = whole_text_components(nlp)
    nlp(WARM_UP, disable=ours)
    (book,) = DocBin().from_disk(parsed).get_docs(nlp.vocab)
    before = resident_megabytes()

    def seconds(docs: list["Doc"]) -> float:
        for doc in docs:
            doc.spans.clear()
        watch = Stopwatch()
        for doc in docs:
            resolve_in_stages(nlp, ours, doc, watch)
        return sum(watch.seconds.values())

    seconds([book])  # This also fills the caches, for the whole and the tenths alike.
    added = peak_megabytes() - before
    tenths = _tenths(book)

    def both() -> Figures:
        tenth, whole = seconds(tenths) / _PARTS, seconds([book])
        return {"tenth_cpu_seconds": tenth, "whole_cpu_seconds": whole, _GROWTH: whole / tenth}

    return {"added_megabytes": added, **median_run(repeats, _GROWTH, both)}


def _tenths(doc: "Doc") -> list["Doc"]:
    """Cut anywhere but inside a sentence that the pipeline has marked."""
    starts = [*(token.i for token in doc if token.is_sent_start is not False), len(doc)]
    cuts = {starts[bisect_left(starts, len(doc) * i // _PARTS)] for i in range(_PARTS + 1)}
    if len(cuts) <= _PARTS:
        raise LatentCorefError(
            "The book has too few sentences to be cut in ten. Give a longer one."
        )
    return [doc[start:end].as_doc() for start, end in pairwise(sorted(cuts))]
