"""The resolver's CPU time beside that of the rest of the pipeline, on the same texts."""

import gc
from collections import Counter, deque
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from spacy_latentcoref.cli.benchmark.tools import WARM_UP, Figures, Stopwatch, peak_megabytes
from spacy_latentcoref.pipeline.loading import RESOLVER, load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_PIPELINE = "pipeline"


def warm_pipeline(model: str, pretrained: str | None) -> "Language":
    """Loaded and compiled, but it has seen none of the texts that it will be timed on."""
    nlp = load_pipeline(model, pretrained)
    nlp(WARM_UP)
    gc.collect()  # or the collection that loading has made due would fall on one stage
    return nlp


def resolve_in_stages(nlp: "Language", names: list[str], doc: "Doc", watch: Stopwatch) -> None:
    """Call the named components, with the resolver's stages timed apart."""
    for name in names:
        component: Any = nlp.get_pipe(name)
        if nlp.get_pipe_meta(name).factory != RESOLVER:
            component(doc)
            watch(name)
            continue
        # The stopwatch is slipped into the ordinary call, so that none of that call goes untimed.
        component.predict_doc = partial(component.predict_doc, clock=watch)
        try:
            component(doc)
        finally:
            del component.predict_doc
        watch("writing spans")


def size_of(docs: Sequence["Doc"]) -> Counter[str]:
    """Words are the tokens that are neither punctuation nor white space."""
    marks = sum(int(doc.to_array(["IS_PUNCT", "IS_SPACE"]).sum()) for doc in docs)
    tokens = sum(map(len, docs))
    return Counter(tokens=tokens, words=tokens - marks)


def summarise(size: Counter[str], pipeline_seconds: float, stages: dict[str, float]) -> Figures:
    seconds = sum(stages.values())
    return {
        **size,
        "pipeline_cpu_seconds": pipeline_seconds,
        "resolver_cpu_seconds": seconds,
        "ratio": seconds / pipeline_seconds,
        "resolver_tokens_per_second": size["tokens"] / seconds,
        "words_per_second": size["words"] / (pipeline_seconds + seconds),
        "stage_cpu_seconds": dict(stages),
        "peak_megabytes": peak_megabytes(),
    }


def one_at_a_time(model: str, pretrained: str | None, texts: Sequence[str]) -> Figures:
    """Parser and resolver take turns, as in `nlp(text)`, so each cools the other's cache."""
    from spacy_latentcoref.text.documents.long import whole_text_components

    nlp = warm_pipeline(model, pretrained)
    ours, size, watch = whole_text_components(nlp), Counter[str](), Stopwatch()
    for text in texts:
        doc = nlp(text, disable=ours)
        size.update(size_of([doc]))
        watch(_PIPELINE)
        resolve_in_stages(nlp, ours, doc, watch)
    return summarise(size, watch.seconds.pop(_PIPELINE), watch.seconds)


def batched(model: str, pretrained: str | None, texts: Sequence[str]) -> Figures:
    """As in `nlp.pipe(texts)`, with the pipeline's own batch size."""
    from spacy_latentcoref.text.documents.long import whole_text_components

    nlp = warm_pipeline(model, pretrained)
    ours, size, watch = whole_text_components(nlp), Counter[str](), Stopwatch()
    others = [name for name in nlp.pipe_names if name not in ours]
    for start in range(0, len(texts), nlp.batch_size):
        docs = list(nlp.pipe(texts[start : start + nlp.batch_size], disable=ours))
        size.update(size_of(docs))
        watch(_PIPELINE)
        deque(nlp.pipe(docs, disable=others), maxlen=0)
        watch("resolver")
    return summarise(size, watch.seconds.pop(_PIPELINE), watch.seconds)
