"""The precision and recall of resolved text, over the English third-person pronouns.

A replacement is right if the name written is, by its head word or a word of its proper name, a
mention of the pronoun's gold entity. Recall is over the pronouns whose entity has a name or noun.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from spacy_latentcoref.corpora.alignment import Alignment
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.evaluation.pronouns import PRONOUN, has_pronoun_labels, pronoun_labels
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.util.symbols import symbols

_CONTEXT = 30


class Written(NamedTuple):
    """A name that was written for a pronoun."""

    pronoun: int  # its token
    name: str
    sources: list[Span]  # the phrase that the name was taken from, or one for each member
    confidence: float


class Judged(NamedTuple):
    document: str
    genre: str
    pronoun: Token
    referent: str  # what the labels say, for a reader
    is_named: bool  # whether its entity has a name or noun
    written: Written | None
    is_right: bool


def judge(key: Document, doc: Doc, written: Iterable[Written]) -> Iterator[Judged]:
    """Each pronoun of a resolved Doc, except those that are labelled unsure."""
    alignment = Alignment(key.words, [token.text for token in doc])

    def spans(ranges: Iterable[Range]) -> list[Span]:
        return [doc[slice(*found)] for own in ranges if (found := alignment.covering(*own))]

    labels = pronoun_labels(key.meta, [start for start, _ in key.offsets()], key.label)
    kinds = {
        span.start: kind
        for kind in ("empty", "event", "unsure")
        for span in spans((token, token + 1) for token in getattr(labels, kind))
    }
    entity_of: dict[int, list[Span]] = {}
    for cluster in map(spans, key.clusters):
        nouns = [span for span in cluster if len(span) > 1 or not _is_pronoun(span[0])]
        entity_of |= {span.start: nouns for span in cluster if len(span) == 1}
    # A member stands for all mentions of its entity, where the labels have more.
    whole = {mention: cluster for cluster in key.clusters for mention in cluster}
    plurals = {
        span.start: [spans(whole.get(member, [member])) for member in members]
        for token, members in labels.split.items()
        for span in spans([(token, token + 1)])
    }
    for plural, entities in key.members.items():
        plurals |= {s.start: list(map(spans, entities)) for s in spans(plural) if len(s) == 1}

    names, head_last = {own.pronoun: own for own in written}, has_pronoun_labels(key.meta)
    for token in doc:
        if not PRONOUN.fullmatch(token.text) or kinds.get(token.i) == "unsure":
            continue
        name, nouns = names.get(token.i), entity_of.get(token.i, [])
        members = plurals.get(token.i, [])
        is_right = name is not None and _is_right(name.sources, nouns, members, head_last)
        named = [own[0].text for own in ([nouns] if nouns else members) if own]
        referent = " + ".join(named) or f"({kinds.get(token.i, 'nothing named')})"
        yield Judged(key.label, key.genre or "", token, referent, bool(nouns), name, is_right)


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


def rewriting_scores(judged: Sequence[Judged]) -> dict[str, Any]:
    genres, pronouns = defaultdict(list), defaultdict(list)
    for own in judged:
        genres[own.genre].append(own)
        pronouns[own.pronoun.lower_].append(own)
    return _scores(judged) | {
        "genres": {name: _scores(own) for name, own in sorted(genres.items()) if name},
        "pronouns": {name: _scores(own) for name, own in sorted(pronouns.items())},
    }


def _scores(judged: Sequence[Judged]) -> dict[str, Any]:
    counts = Counter[str]()
    for own in judged:
        counts.update(replaced=int(own.written is not None), right=int(own.is_right))
        counts.update(named=int(own.is_named), found=int(own.is_right and own.is_named))
    return {
        "precision": counts["right"] / counts["replaced"] if counts["replaced"] else None,
        "recall": counts["found"] / counts["named"] if counts["named"] else None,
        **{name: counts[name] for name in ("replaced", "right", "named")},
    }


def wrong_replacements(judged: Iterable[Judged]) -> list[dict[str, Any]]:
    return [
        {
            "document": own.document,
            "start_char": own.pronoun.idx,
            "before": own.pronoun.doc[
                max(own.pronoun.i - _CONTEXT, 0) : own.pronoun.i
            ].text_with_ws,
            "pronoun": own.pronoun.text,
            "after": own.pronoun.whitespace_ + own.pronoun.doc[own.pronoun.i + 1 :][:10].text,
            "written": own.written.name,
            "confidence": round(own.written.confidence, 3),
            "referent": own.referent,
        }
        for own in judged
        if own.written and not own.is_right
    ]
