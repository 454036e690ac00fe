"""The precision and recall of resolved text, over anaphors whose entity has a name or noun.

A replacement is right if the name written is, by its head word or a word of its proper name, a
mention of the anaphor's gold entity. It is found if it also tells which thing is meant.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from spacy_latentcoref.corpora.alignment import Alignment
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.hosted import Attached, Dropped, phrases
from spacy_latentcoref.corpora.patterns import word_pattern
from spacy_latentcoref.evaluation.pronouns import PRONOUN, has_pronoun_labels, pronoun_labels
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.util.symbols import symbols

_CONTEXT = 30
# Two forms of a word share so many letters at least, and differ in endings of so many at most.
_STEM, _ENDING = 3, 2


class Written(NamedTuple):
    """A name that was written for a mention."""

    mention: Span
    head: Token
    type: str
    name: str
    sources: list[Span]  # the phrase that the name was taken from, or one for each member
    confidence: float


class Judged(NamedTuple):
    document: str
    genre: str
    anaphor: Span
    referent: str  # what the labels say, for a reader
    is_named: bool  # whether it counts for recall
    written: Written | None
    is_right: bool
    tells: bool


@dataclass
class _Entity:
    nouns: list[Span] = field(default_factory=list)
    telling: list[Span] = field(default_factory=list)

    @cached_property
    def telling_words(self) -> set[str]:
        return _words(self.telling) - _words(n for n in self.nouns if n not in self.telling)

    def is_told_by(self, name: Written | None) -> bool:
        """Whether the name has a word that only the telling wordings have, if there is one."""
        words = self.telling_words
        return name is not None and (not words or any(w in name.name.lower() for w in words))


class Judge:
    """One key's labels, on the tokens of a resolved Doc."""

    def __init__(self, key: Document, doc: Doc) -> None:
        self.key, self.doc = key, doc
        self._alignment = Alignment(key.words, [token.text for token in doc])
        self.labels = labels = pronoun_labels(key.meta, [a for a, _ in key.offsets()], key.label)
        self.kinds = {
            token.i: kind
            for kind in ("empty", "event", "unsure")
            for span in self._spans((i, i + 1) for i in getattr(labels, kind))
            for token in span
        }
        self._mentions = {mention for cluster in key.clusters for mention in cluster}
        self.entities: list[_Entity] = []
        # By the anaphor's token, and whether it is that token's dropped subject.
        self.anaphors: dict[tuple[int, bool], _Entity] = {}
        for cluster in key.clusters:
            self._add_entity(cluster)
        # A member stands for all mentions of its entity, where the labels have more.
        whole = {mention: cluster for cluster in key.clusters for mention in cluster}
        self.plurals = {
            span.start: [self._spans(whole.get(member, [member])) for member in members]
            for token, members in labels.split.items()
            for span in self._spans([(token, token + 1)])
        }
        for plural, entities in key.members.items():
            members = list(map(self._spans, entities))
            self.plurals |= {span.start: members for span in self._spans(plural) if len(span) == 1}

    def pronouns(self, written: Iterable[Written]) -> Iterator[Judged]:
        """English third-person pronouns, or all labelled anaphors of another language."""
        names = {(own.head.i, own.type == Dropped.type): own for own in written}
        if self.doc.lang_ == "en":
            places = {(token.i, False) for token in self.doc if PRONOUN.fullmatch(token.text)}
        else:
            # A label may have several tokens, of which any may be the head.
            for (i, is_dropped), own in list(names.items()):
                first = next((t.i for t in own.mention if (t.i, is_dropped) in self.anaphors), i)
                names[first, is_dropped] = names.pop((i, is_dropped))
            places = {*self.anaphors, *(place for place in names if place[0] in self.kinds)}
        for place in sorted(places):
            i, name, entity = place[0], names.get(place), self.anaphors.get(place, _Entity())
            members = [] if place[1] else self.plurals.get(i, [])
            if self.kinds.get(i) == "unsure" or (members and self.labels.pronouns is not None):
                continue
            is_right = name is not None and self._is_right(name.sources, entity.nouns, members)
            named = [own[0].text for own in ([entity.nouns] if entity.nouns else members) if own]
            referent = " + ".join(named) or f"({self.kinds.get(i, 'nothing named')})"
            tells = entity.is_told_by(name)
            anaphor = self.doc[i : i + 1]
            yield self._judged(anaphor, referent, bool(entity.nouns), name, is_right, tells)

    def descriptions(self, written: Iterable[Written]) -> Iterator[Judged]:
        """Definite phrases that were replaced, or that are vaguer than an earlier wording."""
        is_description = word_pattern(self.doc.lang_, "description").match
        names = {own.head.i: own for own in written if is_description(own.mention.text)}
        listed = [(noun, entity) for entity in self.entities for noun in entity.nouns]
        for noun, entity in sorted(listed, key=lambda pair: len(pair[0])):
            head = next((i for i in (noun.end - 1, noun.root.i) if i in names), None)
            name = None if head is None else names.pop(head)
            is_vague = bool(entity.telling_words) and noun not in entity.telling
            follows = is_vague and any(own.start < noun.start for own in entity.telling)
            is_due = follows and bool(is_description(noun.text))
            if name or is_due:
                is_right = name is not None and self._is_right(name.sources, entity.nouns, [])
                referent = (entity.telling or entity.nouns)[0].text
                yield self._judged(noun, referent, is_due, name, is_right, entity.is_told_by(name))
        for name in names.values():
            if all(name.head.lower_ != source.root.lower_ for source in name.sources):
                yield self._judged(name.mention, "(nothing named)", False, name, False, False)

    def _judged(self, *values: Any) -> Judged:
        return Judged(self.key.label, self.key.genre or "", *values)

    def _spans(self, ranges: Iterable[Range]) -> list[Span]:
        moved = map(self._alignment.mention, ranges)
        return [self.doc[start:end] for start, end in filter(None, moved)]

    def _add_entity(self, cluster: list[Range]) -> None:
        labels, own = self.labels, phrases(cluster)
        if labels.pronouns is None:
            spans = self._spans(own)
            entity = _Entity([s for s in spans if len(s) > 1 or not _is_pronoun(s[0])])
            self.anaphors |= {(span.start, False): entity for span in spans if len(span) == 1}
            return
        # A word with an attached pronoun may be a name too, and then both are in the clusters.
        names = {m for m in own if m not in labels.pronouns or Attached(m) in self._mentions}
        entity = _Entity(self._spans(sorted(names)), self._spans(names & (labels.telling or set())))
        self.entities.append(entity)
        for mention in set(cluster) - names:
            for span in self._spans([mention]):
                self.anaphors[span.start, isinstance(mention, Dropped)] = entity

    def _is_right(self, sources: list[Span], nouns: list[Span], members: list[list[Span]]) -> bool:
        if self.doc.lang_ != "en":
            return any(_has_head(source, noun) for source in sources for noun in nouns)
        return _is_right(sources, nouns, members, has_pronoun_labels(self.key.meta))


def _words(spans: Iterable[Span]) -> set[str]:
    return {
        token.lower_
        for span in spans
        for token in span
        if not token.is_punct and not word_pattern(token.lang_, "determiner").fullmatch(token.text)
    }


def _has_head(source: Span, noun: Span) -> bool:
    """Whether a name has, in any inflection, the head of a labelled phrase, which ends in it."""
    doc = source.doc
    if not doc.vocab.writing_system.get("has_letters", True):
        name = word_pattern(doc.lang_, "prefix").sub("", source.text)
        return noun.text[-2:] in name or noun.text.endswith(name)
    words = [token for token in noun if not token.is_punct] or [noun[-1]]
    has_case = doc.vocab.writing_system.get("has_case", True)
    # Without capitals to tell a name by, the first word may be what it is shortened to.
    heads = [words[-1], *(w for w in words[:-1] if w.pos_ == "PROPN" or not has_case)]
    own = list(source)
    # Its complement names another thing.
    if doc.has_annotation("DEP") and source.text.lower() != noun.text.lower():
        after = doc[source.root.i + 1 : source.end]
        own = [source.root, *takewhile(lambda token: token.pos_ not in ("ADP", "DET"), after)]
    return any(_is_form_of(word.lower_, head.lower_, doc.lang_) for word in own for head in heads)


def _is_form_of(first: str, second: str, lang: str) -> bool:
    def stems(word: str) -> set[str]:
        word = word_pattern(lang, "ignored").sub("", word)
        return {word, word_pattern(lang, "prefix").sub("", word)}

    def agree(a: str, b: str) -> bool:
        shared = max(_STEM, len(a) - _ENDING, len(b) - _ENDING)
        return a[:shared] == b[:shared]

    return any(agree(a, b) for a in stems(first) - {""} for b in stems(second))


def _is_pronoun(token: Token) -> bool:
    return token.pos_ in ("PRON", "DET", "VERB") or bool(PRONOUN.fullmatch(token.text))


def _is_right(
    sources: list[Span], nouns: list[Span], members: list[list[Span]], head_last: bool
) -> bool:
    def among(source: Span, mentions: list[Span]) -> bool:
        own = _core(source, False)
        return any(own & _core(mention, head_last) for mention in mentions)

    if len(sources) == 1:
        joined = _is_joined(sources[0])
        return among(sources[0], [noun for noun in nouns if _is_joined(noun) == joined])
    # Several names are right for a split antecedent, or for the coordination of just these.
    if members:
        found = (any(among(source, own) for source in sources) for own in members)
        return len(members) == len(sources) and all(found)
    words = [source.root.lower_ for source in sources]
    return any(_is_joined(n) and all(w in n.text.lower() for w in words) for n in nouns)


def _is_joined(span: Span) -> bool:
    later = (child for child in span.root.rights if child.i < span.end)
    return any(roles.role_of(child.dep_) == roles.COORDINATOR for child in later) or any(
        span.start <= token.i < span.end and token.i > span.root.i for token in span.root.conjuncts
    )


def _core(span: Span, head_last: bool) -> set[str]:
    """The head word, that of an apposition, and the words of their proper names but for titles."""
    doc, root = span.doc, span.root
    apposed = (own for own in root.rights if roles.role_of(own.dep_) == roles.APPOSITION)
    core = {root.i, *(own.i for own in apposed if own.i < span.end)}
    if head_last and not any(token.pos_ == "ADP" for token in span):
        core.add(span.end - 1)
    words, titles = {doc[i].lower_ for i in core}, get_profile(doc.lang_).title
    for head in [i for i in core if doc[i].pos_ == "PROPN"]:
        for step in (-1, 1):
            i = head + step
            while span.start <= i < span.end and doc[i].pos_ == "PROPN":
                if not titles(symbols([doc[i].lower_]))[0]:
                    words.add(doc[i].lower_)
                i += step
    return words


def rewriting_scores(judged: Sequence[Judged], by_word: bool = True) -> dict[str, Any]:
    genres, pronouns = defaultdict(list), defaultdict(list)
    for own in judged:
        genres[own.genre].append(own)
        pronouns[own.anaphor.text.lower()].append(own)
    return _scores(judged) | {
        "genres": {name: _scores(own) for name, own in sorted(genres.items()) if name},
        "pronouns": {name: _scores(own) for name, own in sorted(pronouns.items()) if by_word},
    }


def _scores(judged: Sequence[Judged]) -> dict[str, Any]:
    counts = Counter[str]()
    for own in judged:
        counts.update(replaced=int(own.written is not None), right=int(own.is_right))
        counts.update(
            named=int(own.is_named), found=int(own.is_right and own.tells and own.is_named)
        )
    return {
        "precision": counts["right"] / counts["replaced"] if counts["replaced"] else None,
        "recall": counts["found"] / counts["named"] if counts["named"] else None,
        **{name: counts[name] for name in ("replaced", "right", "named")},
    }


def wrong_replacements(judged: Iterable[Judged]) -> list[dict[str, Any]]:
    return [
        {
            "document": own.document,
            "start_char": own.anaphor.start_char,
            "before": own.anaphor.doc[
                max(own.anaphor.start - _CONTEXT, 0) : own.anaphor.start
            ].text_with_ws,
            "pronoun": own.anaphor.text,
            "after": own.anaphor[-1].whitespace_ + own.anaphor.doc[own.anaphor.end :][:10].text,
            "written": own.written.name,
            "confidence": round(own.written.confidence, 3),
            "referent": own.referent,
        }
        for own in judged
        if own.written and not own.is_right
    ]
