"""The resolver's time for one long text on two threads against one, by the wall clock."""

import time
from typing import Any

from spacy_latentcoref.cli.benchmark.speed import warm_pipeline
from spacy_latentcoref.cli.benchmark.tools import Figures, median_run
from spacy_latentcoref.pipeline.loading import resolver_name


def two_against_one(model: str, pretrained: str | None, text: str, repeats: int) -> Figures:
    """The text is parsed once, and that is not timed."""
    from spacy_latentcoref.text.documents.long import parse_in_pieces

    nlp = warm_pipeline(model, pretrained)
    doc = parse_in_pieces(nlp, text)
    component: Any = nlp.get_pipe(str(resolver_name(nlp)))

    def timed(threads: int) -> tuple[float, Any]:
        doc.spans.clear()
        component.threads, start = threads, time.perf_counter()
        component(doc)
        seconds = time.perf_counter() - start
        return seconds, [([(s.start, s.end) for s in own], own.attrs) for own in doc.spans.values()]

    def both() -> Figures:
        # Two go first, so that caches which are still cold cannot flatter them.
        (two, threaded), (one, alone) = timed(2), timed(1)
        seconds = {"one_thread_seconds": one, "two_threads_seconds": two}
        return seconds | {"ratio": two / one, "same_output": threaded == alone}

    return {"tokens": len(doc), **median_run(repeats, "ratio", both)}
