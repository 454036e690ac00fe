"""Training Docs: parsed, and with their gold clusters."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docs import clusters_of


def has_gold(doc: Doc, prefix: str) -> bool:
    return bool(clusters_of(doc, prefix))


def docs_of(
    examples: Iterable[Example], prefix: str, nlp: Language | None = None, name: str = ""
) -> Iterator[Doc]:
    """Each reference if it is parsed. Otherwise the predicted Doc, parsed by the components before
    `name` if need be, with the gold spans aligned to it."""
    for example in examples:
        reference = example.reference
        if reference.has_annotation("DEP") or keys.CONSTITUENTS in reference.spans:
            yield reference
            continue
        doc = example.predicted.copy()
        if nlp is not None and not doc.has_annotation("DEP"):
            for other, component in nlp.pipeline:
                if other == name:
                    break
                doc = component(doc)
        doc.spans.clear()
        doc.user_data.update(reference.user_data)
        aligned = Example(doc, reference)
        for key, group in reference.spans.items():
            if key == keys.SPEAKERS or key.startswith(prefix):
                doc.spans[key] = aligned.get_aligned_spans_y2x(group, allow_overlap=True)
        yield doc
