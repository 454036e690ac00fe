"""Scores of corpus documents: which mentions count, and when two of them match."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.hosted import phrases, type_of
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.matching import match_by_head
from spacy_latentcoref.evaluation.metrics import Scores, scored_clusters
from spacy_latentcoref.evaluation.settings import Match, Settings


@dataclass
class Pair:
    """The entities of one document that count."""

    key: list[list[Range]]
    response: list[list[Range]]
    # The key mention that each response mention matches, or else a value equal to none.
    matches: Mapping[Range, Hashable]


def score_documents(
    keys: Sequence[Document], responses: Sequence[Document], settings: Settings | None = None
) -> Scores:
    """Each response has the tokens of the key at its index."""
    settings = settings or Settings()
    check_mention_type(keys, settings)
    scores = Scores(settings.keep_singletons, repeated="all")
    for key, response in zip(keys, responses, strict=True):
        pair = scored_pair(key, response, settings)
        scores.add(pair.key, [map(pair.matches.get, cluster) for cluster in pair.response])
    return scores


def by_genre(keys: Sequence[Document], scores: Scores) -> dict[str, dict[str, Any]]:
    members: dict[str, list[int]] = {}
    for index, key in enumerate(keys):
        members.setdefault(key.genre or "(none)", []).append(index)
    return {
        genre: {"documents": len(indices), **scores.subset(indices).as_dict()}
        for genre, indices in sorted(members.items())
    }


def scored_pair(key: Document, response: Document, settings: Settings) -> Pair:
    # A key with repeats is mended on both sides, so that it scores full marks against itself.
    keep_repeated = settings.keep_repeated and not repeats(key)
    gold = scored_clusters(key.clusters, settings.keep_singletons)
    found = scored_clusters(
        response.clusters, settings.keep_singletons, "all" if keep_repeated else "first"
    )
    if wanted := settings.mention_type:
        gold = [cluster for cluster in gold if _has_type(key, cluster, wanted)]
        typed = [cluster for cluster in key.clusters if _has_type(key, cluster, wanted)]
        heads = set(_heads(key, key, typed).values())
        found = [c for c in found if not heads.isdisjoint(_heads(key, key, [c]).values())]
    matches: Mapping[Range, Hashable]
    if settings.match == Match.head:
        matches = match_by_head(_heads(key, key, gold), _heads(key, response, found))
    else:
        matches = {mention: mention for cluster in found for mention in cluster}
    return Pair(gold, found, matches)


def repeats(document: Document) -> int:
    """How many mentions have the span of an earlier one."""
    mentions = [mention for cluster in document.clusters for mention in cluster]
    return len(mentions) - len(set(mentions))


def needs_parse(key: Document, response: Document, settings: Settings) -> bool:
    """Whether scoring asks for a head that no file gives."""
    if key.heads is not None or not (settings.match == Match.head or settings.mention_type):
        return False
    given = set(key.mention_heads)
    if given and not settings.mention_type:
        given.update(response.mention_heads)
    return any(m not in given for c in key.clusters + response.clusters for m in phrases(c))


def check_mention_type(keys: Sequence[Document], settings: Settings) -> None:
    types = {kind.casefold() for key in keys for kind in key.mention_types.values()}
    if settings.mention_type and settings.mention_type.casefold() not in types:
        fix = f"Choose from {', '.join(sorted(types))}" if types else "It labels no mention types"
        raise LatentCorefError(f"The key has no mention of type {settings.mention_type!r}. {fix}.")


def _has_type(key: Document, cluster: Sequence[Range], wanted: str) -> bool:
    """An entity has the type of most of its mentions."""
    types = Counter(key.mention_types[m].casefold() for m in cluster if m in key.mention_types)
    return bool(types) and types.most_common(1)[0][0] == wanted.casefold()


def _heads(
    key: Document, side: Document, clusters: Sequence[Sequence[Range]]
) -> dict[Range, Hashable]:
    """A response's own heads count only against a key that marks heads too. Otherwise the key's
    parse serves both sides, since treebanks disagree on the head of a name."""
    marked = side.mention_heads if key.mention_heads else {}
    heads: dict[Range, Hashable] = {}
    for mention in (mention for cluster in clusters for mention in cluster):
        head = marked[mention] if mention in marked else key.head_of(mention)
        if head is None:
            raise LatentCorefError(
                f"{key.label} has neither mention heads nor a parse to find them in. Parse it with "
                "`latentcoref parse`."
            )
        heads[mention] = head, type_of(mention)
    return heads
