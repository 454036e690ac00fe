"""Training Docs: parsed, and with their gold clusters."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.errors import LatentCorefWarning
from spacy_latentcoref.mentions.stored import supplied_ranges

Component = Callable[[Doc], Doc]


def has_gold(doc: Doc, prefix: str) -> bool:
    return bool(_gold_prefix(doc, prefix))


def is_placeholder(examples: Iterable[Example]) -> bool:
    """A bare `nlp.initialize()` and `spacy assemble` pass this one Doc."""
    return [example.reference.text for example in islice(examples, 2)] == ["x y z "]


def components_before(nlp: Language, name: str) -> list[Component]:
    """The disabled ones too, since `spacy train` disables a frozen parser while it initializes."""
    if name not in nlp.component_names:
        return []
    return [component for _, component in nlp.components[: nlp.component_names.index(name)]]


def docs_of(
    examples: Iterable[Example], prefix: str, earlier: Sequence[Component] = ()
) -> Iterator[Doc]:
    """Each reference if it is parsed, or if nothing could parse it. Otherwise the predicted Doc,
    parsed by the `earlier` components if need be. The gold clusters are under `prefix`."""
    for example in examples:
        reference, predicted = example.reference, example.predicted
        gold_prefix = _gold_prefix(reference, prefix) or prefix
        if reference.has_annotation("DEP") or not (earlier or predicted.has_annotation("DEP")):
            if gold_prefix == prefix:
                yield reference
                continue
            doc = reference.copy()
        else:
            doc = predicted.copy()
            for component in () if doc.has_annotation("DEP") else earlier:
                doc = component(doc)
        _put_gold(doc, reference, gold_prefix, prefix)
        yield doc


def _gold_prefix(doc: Doc, prefix: str) -> str | None:
    """Converted corpora use the default prefix, whatever the component writes under."""
    return next((key for key in (prefix, keys.CLUSTER_PREFIX) if clusters_of(doc, key)), None)


def _put_gold(doc: Doc, reference: Doc, gold_prefix: str, prefix: str) -> None:
    groups = {
        f"{prefix}_{number}": [reference[start:end] for start, end in cluster]
        for number, cluster in enumerate(clusters_of(reference, gold_prefix), 1)
    }
    inputs = [keys.SPEAKERS, keys.CONSTITUENTS]
    if supplied_ranges(reference) is not None:
        inputs.append(keys.MENTIONS)
    groups |= {key: list(reference.spans[key]) for key in inputs if key in reference.spans}
    doc.spans.clear()
    doc.user_data.update(reference.user_data)
    aligned = Example(doc, reference)
    for key, spans in groups.items():
        doc.spans[key] = aligned.get_aligned_spans_y2x(spans, allow_overlap=True)
    if lost := sum(len(spans) - len(doc.spans[key]) for key, spans in groups.items()):
        warnings.warn(
            f"{lost} gold spans of the Doc {doc[:8].text!r} do not fall on the pipeline's token "
            "boundaries, and are left out of training. `latentcoref parse` keeps the corpus's "
            "own tokens.",
            LatentCorefWarning,
            stacklevel=2,
        )
