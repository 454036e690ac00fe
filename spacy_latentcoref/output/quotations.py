"""Quoted speech, with the entities that speak it and hear it."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from spacy.tokens import Span

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.entities.record.heads import find_type
from spacy_latentcoref.languages.profile import NUMBER, PERSON, PLURAL, get_profile
from spacy_latentcoref.text.dialogue.turns import QUOTED
from spacy_latentcoref.text.facts import DocFacts
from spacy_latentcoref.util.symbols import symbols

# The id of a cluster that is not in `Doc.spans`.
UNLISTED = 0
_SPEAKER, _ADDRESSEE = 1, 2
_LONGEST_PHRASE = 6


@dataclass(eq=False, repr=False)
class Quotation:
    span: Span  # with its marks
    speaker: Cluster | None
    addressee: Cluster | None

    @property
    def text(self) -> str:
        return self.span.text

    def __repr__(self) -> str:
        speaker, addressee = (c and c.name for c in (self.speaker, self.addressee))
        return f"Quotation({self.text!r}, speaker={speaker!r}, addressee={addressee!r})"


def read_quotations(source: DocFacts, mentions: list[Mention]) -> list[Quotation]:
    """In order of starts. A person who is in no cluster gets an UNLISTED one, without a name."""
    turns = source.turns
    quoted = (turns.kind == QUOTED).nonzero()[0].tolist()
    if not quoted:
        return []
    people = _People(source, mentions)
    quotations = []
    for turn in quoted:
        speaker, addressee = people.of(turn, _SPEAKER), people.of(turn, _ADDRESSEE)
        span = source.doc[turns.start[turn] : turns.end[turn]]
        quotations.append(Quotation(span, speaker, None if addressee is speaker else addressee))
    return quotations


class _People:
    """The dialogue rules find a word for each party and a key; this finds their cluster."""

    def __init__(self, source: DocFacts, mentions: list[Mention]) -> None:
        self._source = source
        turns = source.turns
        self._columns = {
            _SPEAKER: (turns.speaker_token.tolist(), turns.speaker.tolist()),
            _ADDRESSEE: (turns.addressee_token.tolist(), turns.addressee.tolist()),
        }
        self._at: dict[int, Cluster] = {}
        for mention in sorted(mentions, key=lambda mention: -len(mention.span)):
            if mention.type != "attached":  # whose host is another mention, or none
                words = mention.capitalised_words() if mention.type == "name" else [mention.head]
                self._at.update({token.i: mention.cluster for token in words})
        self._by_key: dict[int, Counter[Cluster]] = defaultdict(Counter)
        for tokens, keys in self._columns.values():
            for token, key in zip(tokens, keys, strict=True):
                if key and token in self._at:
                    self._by_key[key][self._at[token]] += 1
        self._by_pronoun = self._participants(mentions)
        self._unlisted: dict[int, Cluster] = {}

    def of(self, turn: int, party: int) -> Cluster | None:
        token, key = (column[turn] for column in self._columns[party])
        if token in self._at:
            return self._at[token]
        for votes in (self._by_key.get(key), self._by_pronoun.get((turn, party))):
            if votes:
                return votes.most_common(1)[0][0]
        if token >= 0 and (key or token) not in self._unlisted:
            self._unlisted[key or token] = self._lone(token)
        return self._unlisted.get(key or token)

    def _participants(self, mentions: list[Mention]) -> dict[tuple[int, int], Counter[Cluster]]:
        """The clusters of each turn's "I" and of its "you"."""
        pronouns = [mention for mention in mentions if mention.type == "pronoun"]
        profile = get_profile(self._source.doc.lang_)
        rows = profile.pronoun_row(symbols(mention.head.lower_ for mention in pronouns))
        found: dict[tuple[int, int], Counter[Cluster]] = defaultdict(Counter)
        for mention, features in zip(pronouns, profile.pronoun_features[rows], strict=True):
            if features[PERSON] in (_SPEAKER, _ADDRESSEE) and features[NUMBER] != PLURAL:
                turn = int(self._source.turns.of_token[mention.head.i])
                found[turn, int(features[PERSON])][mention.cluster] += 1
        return found

    def _lone(self, token: int) -> Cluster:
        head = self._source.doc[token]
        start = max(head.left_edge.i, token - _LONGEST_PHRASE)
        start = max([start, *(t.i + 1 for t in head.doc[start:token] if t.is_quote or t.is_space)])
        end = token + 1
        while end <= head.right_edge.i and head.pos_ == head.doc[end].pos_ == "PROPN":
            end += 1
        span, cluster = head.doc[start:end], Cluster(UNLISTED)
        kind = find_type(span, head, self._source)
        cluster.mentions.append(Mention(span, head, kind, cluster))
        return cluster
