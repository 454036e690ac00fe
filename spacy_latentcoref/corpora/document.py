"""The one document type that every corpus format is read into and written from."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from spacy_latentcoref.corpora.hosted import Hosted
from spacy_latentcoref.corpora.spacing import guess_spaces

Range = tuple[int, int]
LabelledRange = tuple[int, int, str]
Entity = tuple[Range, ...]  # a cluster's mentions, sorted

# The layers that have one string per token.
STRING_LAYERS = ("speakers", "lemmas", "tags", "pos", "morphs", "deps")


@dataclass
class Document:
    """Ranges are half-open and count tokens over the whole document.

    A per-token layer is None where the source does not have it. A dropped subject or an attached
    pronoun is a `Hosted` range in its cluster.
    """

    name: str
    words: list[str]
    clusters: list[list[Range]] = field(default_factory=list)
    part: int | None = None
    genre: str | None = None
    spaces: list[bool] | None = None
    sentence_starts: list[int] | None = None
    speakers: list[str] | None = None  # "" where a token has none
    lemmas: list[str] | None = None
    tags: list[str] | None = None
    pos: list[str] | None = None
    morphs: list[str] | None = None
    heads: list[int] | None = None  # a root's head is its own index
    deps: list[str] | None = None
    entities: list[LabelledRange] | None = None
    constituents: list[LabelledRange] | None = None  # parents before their children
    mention_heads: dict[Range, int] = field(default_factory=dict)  # the head token's index
    mention_types: dict[Range, str] = field(default_factory=dict)  # such as "person"
    meta: dict[str, Any] = field(default_factory=dict)  # plain data
    # Words that the text writes as one, with that form: Spanish "de el" is written "del".
    multiwords: list[LabelledRange] = field(default_factory=list)
    # The whitespace after a token where that is neither one space nor a token of its own, such as
    # a newline. The key -1 has the whitespace before the first token.
    gaps: dict[int, str] = field(default_factory=dict)
    # Plain data of the source file that only the writer of the same format uses.
    verbatim: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    # Split antecedents: the clusters that a plural stands for. Each is given by all its mentions,
    # so that this outlasts a sorting of `clusters` and does not outlast their replacement.
    members: dict[Entity, list[Entity]] = field(default_factory=dict)
    # Of predicted clusters: the mean probability of their links.
    confidence: float | None = field(default=None, compare=False)

    @classmethod
    def from_ranges(cls, name: str, text: str, tokens: list[Range]) -> "Document":
        """A document from the character ranges of its tokens, between which is only whitespace."""
        edges = [0, *(edge for token in tokens for edge in token), len(text)]
        between = [text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
        return cls(
            name,
            [text[start:end] for start, end in tokens],
            spaces=[bool(gap) for gap in between[1:]],
            gaps={i: gap for i, gap in enumerate(between, -1) if gap and (gap != " " or i < 0)},
        )

    @property
    def label(self) -> str:
        """The name with the part, which together identify a document in its corpus."""
        return self.name if self.part is None else f"{self.name} (part {self.part})"

    @property
    def text(self) -> str:
        """The words with their spacing, which is guessed where the source has none."""
        pieces = zip(self.words, self._separators(), strict=True)
        return self.gaps.get(-1, "") + "".join(word + after for word, after in pieces)

    def offsets(self) -> list[Range]:
        """Each token's range of characters in `text`."""
        ranges, start = [], len(self.gaps.get(-1, ""))
        for word, after in zip(self.words, self._separators(), strict=True):
            ranges.append((start, start + len(word)))
            start += len(word) + len(after)
        return ranges

    def spacing(self) -> list[bool]:
        """`spaces`, or a guess at them."""
        return guess_spaces(self.words) if self.spaces is None else self.spaces

    def sentences(self) -> list[Range]:
        """A document without sentence boundaries is one sentence."""
        return list(pairwise(sorted({0, *(self.sentence_starts or ()), len(self.words)})))

    def head_of(self, mention: Range) -> int | None:
        """The head that the corpus marks, else the token nearest the dependency root."""
        if isinstance(mention, Hosted):
            return mention[0]
        if mention in self.mention_heads or self.heads is None:
            return self.mention_heads.get(mention)
        heads, (start, end) = self.heads, mention
        tops = [i for i in range(start, end) if heads[i] == i or not start <= heads[i] < end]

        def rank(token: int) -> tuple[bool, int]:
            is_punctuation, depth = not any(map(str.isalnum, self.words[token])), 0
            while heads[token] != token and depth < len(heads):
                token, depth = heads[token], depth + 1
            return is_punctuation, depth

        return tops[0] if len(tops) == 1 else min(tops, key=rank, default=start)

    def member_indices(self) -> dict[int, list[int]]:
        """`members` by places in `clusters`, without the plurals whose clusters have changed."""
        index = {tuple(sorted(cluster)): i for i, cluster in enumerate(self.clusters)}
        return {
            index[plural]: [index[member] for member in members]
            for plural, members in self.members.items()
            if all(entity in index for entity in (plural, *members))
        }

    def _separators(self) -> list[str]:
        return [self.gaps.get(i, " " * space) for i, space in enumerate(self.spacing())]
