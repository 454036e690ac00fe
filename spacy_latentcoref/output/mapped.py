"""`doc._.coref` where the resolver saw other tokens: a text's prose, or words since merged.

A view of those tokens does the work, and its answers are moved to the user's Doc.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from spacy.tokens import Doc, Span, Token

from spacy_latentcoref.entities.record.clusters import Alternative, Cluster, Mention
from spacy_latentcoref.languages.grammar import Change
from spacy_latentcoref.output.chunking import Outline, Packer, in_source
from spacy_latentcoref.output.edits import Chunk, ResolvedText, apply_changes, check_range
from spacy_latentcoref.output.quotations import Quotation
from spacy_latentcoref.output.view import CorefView
from spacy_latentcoref.text.documents.escaping import Escaper
from spacy_latentcoref.text.documents.mapping import is_mapped, to_prose
from spacy_latentcoref.text.documents.retokenized import span_at
from spacy_latentcoref.text.facts import DocFacts

Resolved = TypeVar("Resolved", bound=ResolvedText)


def view_of(doc: Doc) -> CorefView:
    return MappedView(doc) if is_mapped(doc) else CorefView(doc)


class MappedView(CorefView):
    def __init__(self, doc: Doc, prefix: str | None = None) -> None:
        super().__init__(doc, prefix)
        seen, self._prose = to_prose(doc)
        self._inner = CorefView(seen, prefix)
        self._inner._source = DocFacts(seen, self._prose)
        self._clusters: dict[Cluster, Cluster] = {}
        self._mentions: dict[Mention, Mention] = {}

    def with_prefix(self, prefix: str) -> CorefView:
        return MappedView(self.doc, prefix)

    @cached_property
    def clusters(self) -> list[Cluster]:
        return [self._cluster(cluster) for cluster in self._inner.clusters]

    @cached_property
    def quotations(self) -> list[Quotation]:
        def party(own: Cluster | None) -> Cluster | None:
            return None if own is None else self._cluster(own)

        return [
            Quotation(self._span(own.span), party(own.speaker), party(own.addressee))
            for own in self._inner.quotations
        ]

    def mention_of(self, place: Token | Span) -> Mention | None:
        span = self._as_span(place)
        own = span_at(self._inner.doc, *self._prose.range_of(span.start_char, span.end_char))
        found = self._inner.mention_of(
            own[0] if isinstance(place, Token) and len(own) == 1 else own
        )
        if found is None:
            return None
        self._cluster(found.cluster)
        return self._mentions[found]

    def resolve(self, **options: Any) -> ResolvedText:
        return self._text(self._inner.resolve(**options), 0, len(self._prose.source))

    def chunk(self, part: Span | tuple[int, int], **options: Any) -> Chunk:
        start, end = self._as_range(part)
        check_range(start, end, 0, len(self._prose.source), "the Doc's text")
        return self._text(
            self._inner.chunk(self._prose.range_of(start, end), **options), start, end
        )

    def _cut(self, options: dict[str, Any], *how: Any) -> Iterator[Chunk]:
        """Chunks of HTML hold its prose, and all others the text as written."""
        prose, is_html = self._prose, self._prose.markup == "html"
        outline = Outline(self._inner._source, prose.as_source() if is_html else prose)
        view = self._inner if is_html else self
        for chunk in Packer(outline, partial(view.chunk, **options), *how).chunks():
            yield in_source(chunk, prose) if is_html else chunk

    @cached_property
    def _escape(self) -> Escaper:
        return Escaper(self._prose)

    def _text(self, resolved: Resolved, start: int, end: int) -> Resolved:
        changes = []
        for edit in resolved.edits:
            first, last = self._prose.source_range(edit.start, edit.end)
            changes.append(
                (Change(first, last, self._escape(edit.replacement, last)), edit.cluster)
            )
        moved = apply_changes(self._prose.source, start, end, changes)
        return replace(resolved, text=moved.text, edits=moved.edits, start=start, end=end)

    def _span(self, span: Span) -> Span:
        return span_at(self.doc, *self._prose.source_range(span.start_char, span.end_char))

    def _cluster(self, own: Cluster) -> Cluster:
        if own in self._clusters:
            return self._clusters[own]
        cluster = self._clusters[own] = copy(own)
        for mention in own:
            self._mentions[mention] = replace(
                mention,
                span=self._span(mention.span),
                head=self._span(self._inner.doc[mention.head.i : mention.head.i + 1])[0],
                cluster=cluster,
                alternatives=[Alternative(self._span(s), p) for s, p in mention.alternatives],
            )
        cluster.mentions = [self._mentions[mention] for mention in own]
        for mention in cluster:
            mention.antecedent = mention.antecedent and self._mentions[mention.antecedent]
        cluster.representative = own.representative and self._mentions[own.representative]
        cluster.members = [self._cluster(member) for member in own.members]
        return cluster
