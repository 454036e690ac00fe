"""Whether a resolved Doc joins two character ranges, for test sets that name no full mentions.

A range matches the mention with exactly its bounds, or else a mention whose head lies inside it;
a coordination matches only a coordination. Of several, it takes the one nearest its own bounds.
"""

from spacy.tokens import Doc, Span

from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.corpora.document import Range
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.languages import roles


def corefer(doc: Doc, range_a: Range, range_b: Range, *, prefix: str = CLUSTER_PREFIX) -> bool:
    """Whether both half-open character ranges match mentions of one cluster."""
    ranges = clusters_of(doc, prefix, hosted=True)
    clusters = [[doc[start:end] for start, end in cluster] for cluster in ranges]
    return bool(_entities(doc, clusters, range_a) & _entities(doc, clusters, range_b))


def _entities(doc: Doc, clusters: list[list[Span]], bounds: Range) -> set[int]:
    """The indices of the clusters that hold the mention which the range matches."""
    start, end = bounds
    mentions = [(span, index) for index, cluster in enumerate(clusters) for span in cluster]
    exact = {index for span, index in mentions if (span.start_char, span.end_char) == (start, end)}
    named = doc.char_span(start, end, alignment_mode="expand")
    if exact or not named:
        return exact
    coordinated = _is_coordination(named)
    fitting = [
        (abs(span.start_char - start) + abs(span.end_char - end), index)
        for span, index in mentions
        if span.start < named.end
        and named.start <= _head(span) < named.end
        and _is_coordination(span) == coordinated
    ]
    return {min(fitting)[1]} if fitting else set()


def _head(span: Span) -> int:
    return span.root.i if span[0].dep else span.end - 1


def _is_coordination(span: Span) -> bool:
    if not span[0].dep:  # without a parse, a token's dependents are not defined
        return False
    # German hangs the later conjuncts on the coordinator, so either role shows a coordination.
    return any(
        child.i < span.end and roles.role_of(child.dep_) in (roles.CONJUNCT, roles.COORDINATOR)
        for child in span.root.rights
    )
