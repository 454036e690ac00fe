"""Clusters and their mentions, read from `Doc.spans` and the groups' plain `attrs`."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup, Token

from spacy_latentcoref.entities.record.edges import around_head
from spacy_latentcoref.entities.record.heads import find_head, find_type
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import ATTRS_FORMAT, CLUSTER_PREFIX, ENTITY_ID, RECORD
from spacy_latentcoref.languages.grammar import Phrase
from spacy_latentcoref.languages.names import LONGEST_NAME
from spacy_latentcoref.text.documents.retokenized import exact_text
from spacy_latentcoref.text.documents.stamp import is_stamped, was_stamped_in
from spacy_latentcoref.text.facts import DocFacts

_KEY = re.compile(r"(.*)_([0-9]+)", re.DOTALL)
_COLUMNS = ("heads", "types", "antecedents", "probabilities", "alternatives", "confidences")
_COPIED = (
    "The clusters of this Doc came through Doc.from_docs, which merges unrelated ones, or through "
    "Doc.to_json, which drops the confidence of their links. Resolve it again with "
    'nlp.get_pipe("latent_coref")(doc), and store resolved Docs in a DocBin.'
)


class Alternative(NamedTuple):
    """An antecedent that the model weighed and did not choose."""

    span: Span
    probability: float


@dataclass(eq=False, repr=False)
class Mention:
    span: Span
    head: Token
    type: str  # "name", "noun", "pronoun", "verb", or on a host token "attached" or "dropped"
    cluster: "Cluster"
    antecedent: "Mention | None" = None
    probability: float | None = None  # of the link to the antecedent
    alternatives: list[Alternative] = field(default_factory=list)
    # That the link joins one entity, even if an edge of a mention is wrong.
    confidence: float | None = None
    is_described: bool = False  # a resolver gave its type, and chose its edges
    # What the namers have cut it down to, for a person and for any other entity.
    phrases: dict[bool, Phrase | None] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return exact_text(self.span)

    @property
    def is_pronoun(self) -> bool:
        return self.type == "pronoun" or self.is_hosted

    @property
    def is_hosted(self) -> bool:
        return self.type in ("attached", "dropped")

    @property
    def is_nominal(self) -> bool:
        return self.type in ("name", "noun")

    def neighbours(self) -> list["Mention"]:
        """Itself, and its cluster's mentions just before and after it."""
        place = bisect_left(self.cluster.mentions, text_order(self), key=text_order)
        return self.cluster.mentions[max(place - 1, 0) : place + 2]

    def capitalised_words(self) -> list[Token]:
        """The head, and the words beside it that have no small first letter: most of a name."""
        doc, start, end = self.span.doc, self.head.i, self.head.i + 1
        while start > max(self.span.start, end - LONGEST_NAME) and _is_in_name(doc[start - 1]):
            start -= 1
        while end < min(self.span.end, start + 2 * LONGEST_NAME) and _is_in_name(doc[end]):
            end += 1
        return [doc[i] for i in range(start, end)]

    def __repr__(self) -> str:
        return f"Mention({self.text!r}, {self.span.start}:{self.span.end}, {self.type})"


@dataclass(eq=False, repr=False)
class Cluster:
    """The mentions of one entity, in text order."""

    id: int  # the N of its key in `Doc.spans`
    mentions: list[Mention] = field(default_factory=list)
    name: str | None = None  # None if only pronouns or verbs mention it
    representative: Mention | None = None  # the mention that the name comes from
    aliases: list[str] = field(default_factory=list)  # its proper names, most used first
    type: str | None = None  # "person", "organisation", "place", "event" or "thing"
    gender: str | None = None  # "feminine", "masculine", "neuter" or "plural"
    members: list["Cluster"] = field(default_factory=list)  # what a plural stands for
    members_probability: float | None = None
    entity_id: int | None = None  # in an `EntityIndex`
    given_name: str | None = None  # by a hint
    given_gender: str | None = None  # the same
    threshold: float | None = None  # what the weights that found it give `resolve()`
    record: dict[str, Any] | None = None  # the name, aliases, type and gender as they are stored

    @property
    def is_one_person(self) -> bool:
        return self.type == "person" and self.gender not in ("neuter", "plural")

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, index: int) -> Mention:
        return self.mentions[index]

    def __repr__(self) -> str:
        texts = [repr(mention.text) for mention in self.mentions[:8]] + ["..."] * (len(self) > 8)
        return f"Cluster({self.id}, name={self.name!r}, mentions=[{', '.join(texts)}])"


def _is_in_name(token: Token) -> bool:
    first = token.text[0]
    return first == "." or (first.isalpha() and not first.islower())


def text_order(mention: Mention) -> tuple[int, int]:
    """Sorts a mention before those inside it."""
    return mention.span.start, -mention.span.end


def find_prefix(doc: Doc) -> str:
    """The default prefix or, if the Doc has none such, the one that a resolver wrote."""
    written = set()
    for key, group in doc.spans.items():
        match = _KEY.fullmatch(key)
        if match and match[1] == CLUSTER_PREFIX:
            return CLUSTER_PREFIX
        if match and "antecedents" in group.attrs:
            written.add(match[1])
    if len(written) > 1:
        raise LatentCorefError(
            f"This Doc has clusters under several prefixes: {', '.join(sorted(written))}. "
            f"Choose one, as in doc._.coref.with_prefix({min(written)!r})."
        )
    return written.pop() if written else CLUSTER_PREFIX


def read_clusters(source: DocFacts, prefix: str, links: bool = True) -> list[Cluster]:
    clusters = {}
    for key, group in source.doc.spans.items():
        match = _KEY.fullmatch(key)
        if match and match[1] == prefix and len(group):
            clusters[key] = _read_cluster(int(match[2]), key, group, source, links)
    numbered = {cluster.id: cluster for cluster in clusters.values()}
    for key, cluster in clusters.items():
        attrs = source.doc.spans[key].attrs
        members = attrs.get("members", ())
        # Where the user has deleted a member's group, the others alone would be a false answer.
        if all(number in numbered and number != cluster.id for number in members):
            cluster.members = [numbered[number] for number in members]
            cluster.members_probability = attrs.get("members_probability")
        cluster.entity_id = attrs.get(ENTITY_ID)
        cluster.given_name, cluster.threshold = attrs.get("name"), attrs.get("threshold")
        cluster.given_gender, cluster.record = attrs.get("gender"), attrs.get(RECORD)
    return sorted(clusters.values(), key=lambda cluster: cluster.id)


def _read_cluster(
    number: int, key: str, group: SpanGroup, source: DocFacts, links: bool
) -> Cluster:
    columns = _read_columns(key, group)
    cluster, coordinators = Cluster(number), source.grammar.lexicon.coordinators
    for i, span in enumerate(group):  # type: ignore[var-annotated, arg-type]
        if not len(span):
            raise LatentCorefError(f"doc.spans[{key!r}][{i}] is an empty span. Remove it.")
        if is_stamped(span):
            if not was_stamped_in(span, source.doc):
                raise LatentCorefError(_COPIED)
            span.kb_id = span.id = 0  # so that this copy equals a slice of the Doc
        offset = columns["heads"][i] if "heads" in columns else None
        if offset is not None and not 0 <= offset < len(span):
            raise _stale(key, f"the head of mention {i} is outside it")
        head = find_head(span, source) if offset is None else span[offset]
        given = columns["types"][i] if "types" in columns else None
        kind = given or find_type(span, head, source)
        if kind == "pronoun" and len(span) > 1:
            is_list = any(t.lower_ in coordinators for t in around_head(span, head))
            kind = "noun" if is_list else kind  # "he and Bo"
        cluster.mentions.append(Mention(span, head, kind, cluster, is_described=bool(given)))
    stored = list(cluster.mentions)
    cluster.mentions.sort(key=text_order)
    if not links:
        return cluster
    if "antecedents" not in columns:
        for previous, mention in zip(cluster.mentions, cluster.mentions[1:], strict=False):
            mention.antecedent = previous
    for mention, index in zip(stored, columns.get("antecedents", ()), strict=False):
        if not -1 <= index < len(stored):
            raise _stale(key, f"there is no antecedent {index}")
        mention.antecedent = stored[index] if index >= 0 else None
    for i, mention in enumerate(stored):
        own = {name: column[i] for name, column in columns.items()}
        numbers = own.get("probabilities"), own.get("confidences", own.get("probabilities"))
        mention.probability, mention.confidence = (n if n is None else float(n) for n in numbers)
        mention.alternatives = [
            Alternative(source.doc[start:end], float(probability))
            for start, end, probability in own.get("alternatives", ())
        ]
    return cluster


def _read_columns(key: str, group: SpanGroup) -> dict[str, Any]:
    version = group.attrs.get("format", ATTRS_FORMAT)
    if version > ATTRS_FORMAT:
        raise LatentCorefError(
            f"doc.spans[{key!r}] was stored in format {version}, and this release reads up to "
            f"format {ATTRS_FORMAT}. Upgrade spacy-latentcoref."
        )
    columns = {name: group.attrs[name] for name in _COLUMNS if name in group.attrs}
    for name, column in columns.items():
        if len(column) != len(group):
            raise _stale(key, f"it has {len(group)} spans and {len(column)} {name}")
    return columns


def _stale(key: str, cause: str) -> LatentCorefError:
    return LatentCorefError(
        f"The attrs of doc.spans[{key!r}] do not fit its spans: {cause}. After editing a cluster, "
        f"call doc.spans[{key!r}].attrs.clear(), or run the resolver again."
    )
