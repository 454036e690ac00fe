"""`doc._.coref`: everything that a user asks of a Doc's clusters. It stores nothing on the Doc."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from numbers import Real
from operator import index
from typing import Any

from spacy.tokens import Doc, Span, Token

from spacy_latentcoref.entities.record.clusters import (
    Cluster,
    Mention,
    find_prefix,
    read_clusters,
    text_order,
)
from spacy_latentcoref.entities.record.deciding import complete
from spacy_latentcoref.entities.record.heads import find_head
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.output.additions import Additions
from spacy_latentcoref.output.chunk_context import Contexts
from spacy_latentcoref.output.chunking import Outline, Packer
from spacy_latentcoref.output.edits import Chunk, ResolvedText, check_range
from spacy_latentcoref.output.export import clusters_to_json
from spacy_latentcoref.output.page import UNTITLED, render_figure, render_page
from spacy_latentcoref.output.quotations import UNLISTED, Quotation, read_quotations
from spacy_latentcoref.output.rewriting import DEFAULT_THRESHOLD, Rewriter
from spacy_latentcoref.output.terminal import render_terminal
from spacy_latentcoref.text.facts import DocFacts


class CorefView:
    """Reads `doc.spans` on first use and keeps the result, so hold on to it inside a loop."""

    def __init__(self, doc: Doc, prefix: str | None = None) -> None:
        if not doc.lang_:
            raise LatentCorefError(
                "This Doc has a bare `Vocab()`, which knows nothing of its words. Load it with "
                '`nlp.vocab`, or with that of `spacy.blank("en")` or its own language.'
            )
        self.doc = doc
        self._prefix = prefix
        self._source = DocFacts(doc)
        self._rewriters: dict[float, Rewriter] = {}

    def with_prefix(self, prefix: str) -> "CorefView":
        """The view of the clusters in `doc.spans[f"{prefix}_N"]`."""
        return CorefView(self.doc, prefix)

    @cached_property
    def clusters(self) -> list[Cluster]:
        prefix = find_prefix(self.doc) if self._prefix is None else self._prefix
        clusters = read_clusters(self._source, prefix)
        complete(clusters, self._source)
        return clusters

    @cached_property
    def mentions(self) -> list[Mention]:
        """The mentions of all clusters in text order, each before those inside it."""
        return sorted((m for cluster in self.clusters for m in cluster), key=text_order)

    @cached_property
    def quotations(self) -> list[Quotation]:
        """The quoted speech in order of starts, with the clusters of who speaks and to whom."""
        quotations = read_quotations(self._source, self.mentions)
        parties = dict.fromkeys(c for q in quotations for c in (q.speaker, q.addressee))
        complete([own for own in parties if own and own.id == UNLISTED], self._source)
        return quotations

    def __iter__(self) -> Iterator[Cluster]:
        return iter(self.clusters)

    def __len__(self) -> int:
        return len(self.clusters)

    def __repr__(self) -> str:
        return f"CorefView({self.clusters!r})"

    def mentions_at(self, place: Token | Span) -> list[Mention]:
        """The mentions that contain the token or span, innermost first."""
        span = self._as_span(place)
        before = bisect_right(self.mentions, span.start, key=lambda mention: mention.span.start)
        found, place_in_order = [], before - 1
        while place_in_order >= 0:
            if max(span.end, span.start + 1) <= self.mentions[place_in_order].span.end:
                found.append(self.mentions[place_in_order])
                place_in_order -= 1
            else:
                place_in_order = self._ending_later[place_in_order]
        return sorted(found, key=lambda mention: (len(mention.span), mention.span.start))

    def mention_of(self, place: Token | Span) -> Mention | None:
        """The mention that a token, span or named entity stands for.

        That is the mention with the same edges, or else the smallest with the same head, or for
        a token the smallest around it. So the entity "Oslo" is not "the mayor of Oslo".
        """
        span, around = self._as_span(place), self.mentions_at(place)
        if isinstance(place, Token) or not len(span):
            return around[0] if around and len(span) else None
        if around and len(around[0].span) == len(span):
            return around[0]
        first = bisect_left(self.mentions, span.start, key=lambda mention: mention.span.start)
        last = bisect_left(self.mentions, span.end, key=lambda mention: mention.span.start)
        source = self._source
        head = span.root if source.parsed else find_head(span, source)
        for mention in around:
            name = self.rewriter().namer.phrase(mention)
            if span.start <= mention.head.i < span.end or (name and name.head == head):
                return mention
        return next((m for m in self.mentions[first:last] if m.head == head), None)

    def cluster_of(self, place: Token | Span) -> Cluster | None:
        """The cluster of `mention_of(place)`."""
        mention = self.mention_of(place)
        return None if mention is None else mention.cluster

    def resolve(
        self,
        *,
        nominals: bool = False,
        first_in_sentence: bool = False,
        threshold: float | None = None,
        brackets: bool = False,
    ) -> ResolvedText:
        """The text with third-person pronouns replaced by their entities' names.

        Outside English, a name that may not fit its place is added in brackets.

        nominals: also replace definite noun phrases and shortened names.
        first_in_sentence: replace only an entity's first mention in each sentence.
        threshold: write no name whose confidence is lower; by default the weights say.
        brackets: keep each word, and add every name in brackets.
        """
        return self.rewriter(threshold).draft(nominals, first_in_sentence, brackets).resolved()

    def chunk(
        self,
        part: Span | tuple[int, int],
        *,
        nominals: bool = True,
        speakers: bool = True,
        threshold: float | None = None,
        title: str | None = None,
        headings: Sequence[str] | None = None,
    ) -> Chunk:
        """A span, or a range of characters, as text that names each of its entities.

        nominals: also name those that only a noun phrase or a shortened name mentions.
        speakers: also name "I", "we", and a "you" that is said to someone.
        threshold: write no name whose confidence is lower; by default the weights say.
        title, headings: what the chunk's context starts with, in place of the markup's own.
        """
        start, end = self._as_range(part)
        check_range(start, end, 0, len(self._source.text), "the Doc's text")
        chunk = Additions(self.rewriter(threshold), nominals, speakers).chunk(start, end)
        return replace(chunk, context=self._contexts.line(start, end, chunk.text, title, headings))

    def chunks(
        self,
        parts: Iterable[Span | tuple[int, int]] | str = "paragraph",
        *,
        size: int | None = None,
        length: Callable[[str], int] = len,
        **options: Any,
    ) -> list[Chunk]:
        """`chunk`, with these options, for each "paragraph" or "sentence", or for your own parts.

        size: join and split them to this `length` at most, added names included.
        """
        if isinstance(parts, str):
            return list(self._cut(options, parts, size, length))
        if size is not None:
            raise LatentCorefError(
                'A size cannot change your own parts. Give "paragraph" or "sentence" with it.'
            )
        return [self.chunk(part, **options) for part in parts]

    def _cut(self, options: dict[str, Any], *how: Any) -> Iterator[Chunk]:
        outline = Outline(self._source, self._source.prose)
        return Packer(outline, partial(self.chunk, **options), *how).chunks()

    @cached_property
    def _contexts(self) -> Contexts:
        return Contexts(self._source, self.clusters)

    def to_json(self) -> dict[str, Any]:
        """The text and its clusters as plain data, with half-open offsets."""
        return clusters_to_json(self._source.text, self.clusters, self.quotations)

    def to_html(self, *, page: bool = True, title: str = UNTITLED) -> str:
        """A page that works offline or, with `page=False`, a fragment to put in your own."""
        figure = render_figure(
            self._source.text, self.clusters, self.mentions, self.quotations, self.doc.lang_
        )
        return render_page([("", figure)], title) if page else figure

    def to_terminal(self, *, color: bool = True) -> str:
        """The text with numbered brackets round its mentions, and a key to the clusters."""
        return render_terminal(self._source.text, self.clusters, self.mentions, color)

    def _repr_html_(self) -> str:
        return self.to_html(page=False)

    @cached_property
    def _ending_later(self) -> list[int]:
        """For each mention, the nearest before it that ends after it; -1 if there is none."""
        ends, links = [mention.span.end for mention in self.mentions], list[int]()
        for i, end in enumerate(ends):
            earlier = i - 1
            while earlier >= 0 and ends[earlier] <= end:
                earlier = links[earlier]
            links.append(earlier)
        return links

    def _as_span(self, place: Token | Span) -> Span:
        if not isinstance(place, Token | Span):
            raise TypeError(f"Expected a Token or Span of the Doc, not {type(place).__name__}.")
        if place.doc is not self.doc:
            raise LatentCorefError(
                f"{place.text!r} belongs to another Doc. Ask that Doc's own view, `.doc._.coref`."
            )
        return self.doc[place.i : place.i + 1] if isinstance(place, Token) else place

    def _as_range(self, part: Span | tuple[int, int]) -> tuple[int, int]:
        if isinstance(part, Span):
            return self._as_span(part).start_char, part.end_char
        try:
            start, end = map(index, part)  # NumPy's integers would not survive `json.dumps`.
        except (TypeError, ValueError):
            raise LatentCorefError(
                f"Cannot make a chunk of this {type(part).__name__}. Give a Span of the Doc, or "
                "(start, end) as whole numbers of characters in doc.text."
            ) from None
        return start, end

    def rewriter(self, threshold: float | None = None) -> Rewriter:
        """Not public."""
        if threshold is None:
            carried = (own.threshold for own in self.clusters if own.threshold is not None)
            threshold = next(carried, DEFAULT_THRESHOLD)
        if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise LatentCorefError(
                f"The threshold is {threshold!r}. Give a probability from 0 to 1."
            )
        if threshold not in self._rewriters:
            self._rewriters[threshold] = Rewriter(self._source, self.clusters, threshold)
        return self._rewriters[threshold]
