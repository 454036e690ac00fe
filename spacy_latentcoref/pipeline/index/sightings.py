"""Reads what a Doc says of each of its named entities."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.tokens import Doc

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.entities.record.heads import COMMAS
from spacy_latentcoref.entities.record.traits import SEXED
from spacy_latentcoref.entities.record.types import evidence
from spacy_latentcoref.languages.names import HONORIFIC, fold
from spacy_latentcoref.pipeline.index.finding import LONE, main_name, named_clusters
from spacy_latentcoref.pipeline.index.keys import (
    FULL,
    SHORT,
    SHORTEST_ACRONYM,
    VAGUE,
    Listed,
    Reading,
    known_in,
    read_name,
)
from spacy_latentcoref.pipeline.index.records import Description, Sighting
from spacy_latentcoref.text.documents.mapping import is_mapped, to_prose
from spacy_latentcoref.text.facts import DocFacts
from spacy_latentcoref.util.symbols import symbols
from spacy_latentcoref.weights.finder import dictionary

# An entity's company is the document's chief names, and those that stand nearest to its own.
_CHIEF, _NEAREST = 5, 6
_PERSONAL = 3  # in the lexicon's personhood
_MOST_ROLES, _MOST_NAMESAKES = 4, 8
# What it weighs that two entities have such a clue in common.
_NAME, _PLACE, _VAGUE_NAME, _ROLE, _KNOWN_PLACE = 1.0, 0.5, 0.5, 0.5, 0.25


@dataclass(eq=False)
class _Named:
    """The clusters of one document that have one name. The first has it in full."""

    clusters: list[Cluster]
    text: str
    reading: Reading
    type: str | None
    region: str
    listed: str
    namesakes: list[str] = field(default_factory=list)
    keys: dict[str, int] = field(default_factory=dict)

    @property
    def gender(self) -> str | None:
        genders = (own.gender for own in self.clusters if own.gender in SEXED)
        return next(genders, None) if self.type == "person" else None

    @property
    def mentions(self) -> list[Mention]:
        return [mention for cluster in self.clusters for mention in cluster]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.text, *(a for own in self.clusters for a in own.aliases)]))


def describe(doc: Doc, listed: Listed) -> Description:
    seen, prose = to_prose(doc) if is_mapped(doc) else (doc, None)
    source, lang = DocFacts(seen, prose), doc.lang_
    named = _joined([_named(own, lang, listed) for own in named_clusters(source, listed)], lang)
    for own in named:
        own.keys = _keys(own, source)
    sightings = []
    for own, company in zip(named, _company(named), strict=True):
        ranges = {(mention.span.start_char, mention.span.end_char) for mention in own.mentions}
        roles = dict.fromkeys(_roles(own), _ROLE)
        clues = company | roles | ({own.region: _NAME} if own.region else {})
        sighting = Sighting(
            own.names,
            own.type,
            own.gender,
            own.region,
            bool(roles),
            own.namesakes,
            own.keys,
            {} if own.reading.is_known_place else clues,
            [cluster.id for cluster in own.clusters if cluster.id != LONE],
            sorted([*(prose.source_range(*each) if prose else each)] for each in ranges),
        )
        sightings.append(sighting)
    return Description(lang, sorted(sightings, key=lambda own: own.mentions[0]))


def _named(cluster: Cluster, lang: str, listed: Listed) -> _Named:
    text, kind = main_name(cluster), cluster.type
    if kind == "person" and cluster.gender not in SEXED and read_name(text, lang).is_known_place:
        kind = "place"
    reading = read_name(text, lang, kind == "person")
    is_settled = cluster.given_name or reading.is_known_place or listed.of(text)
    for alias in () if is_settled else cluster.aliases:
        other = read_name(alias, lang, kind == "person")
        if reading.name.shortens(other.name):
            text, reading = alias, other
    is_town = kind == "place" and not reading.is_known_place
    regions = (_region(mention) for mention in cluster if is_town and mention.type == "name")
    region = next(filter(None, regions), "")
    if region and (whole := read_name(f"{text} {region}", lang)).is_known_place:
        reading, region, text = whole, "", f"{text}, {region}"  # "Washington, D.C."
    region = region and read_name(region, lang).key
    return _Named([cluster], text, reading, kind, region, listed.of(text, kind == "person"))


def _region(mention: Mention) -> str:
    """The place after a comma, unless the two are in a list."""
    doc, start, kind = mention.head.doc, mention.head.i + 2, mention.head.ent_type
    if start >= len(doc) or doc[start - 1].text not in COMMAS:
        return ""
    if not kind or doc[start].ent_type != kind:
        return ""
    end = start + 1
    while end < len(doc) and doc[end].ent_iob_ == "I":
        end += 1
    after = [token for token in doc[end : end + 2] if token.text not in COMMAS][:1]
    is_list = any(token.pos_ == "CCONJ" or token.ent_type == kind for token in after)
    return "" if is_list else doc[start:end].text


def _joined(named: list[_Named], lang: str) -> list[_Named]:
    """Join what the resolver left apart: equal names, and a short name with its only full one."""
    kept: list[_Named] = []
    by_key: dict[str, list[_Named]] = defaultdict(list)
    for own in sorted(named, key=lambda own: (-len(own.reading.words), -len(own.clusters[0]))):
        name, others = own.reading.name, by_key[own.reading.key][:_MOST_NAMESAKES]
        same = [other for other in others if _is_same(own, other)]
        if len(same) > 1:
            same = [other for other in same if other.reading.name.key == name.key][:1]
        if same:
            same[0].clusters += own.clusters
            continue
        for other in others if name.is_person and not own.reading.is_partial else ():
            if other.reading.words != own.reading.words:
                own.namesakes.append(other.text)
                other.namesakes.append(own.text)
        kept.append(own)
        short = own.reading.words[-1:] + name.given[:1] if own.type in ("person", None) else ()
        keys = [read_name(text, lang, name.is_person).key for text in (*own.names, *short)]
        for key in {*keys, *own.reading.keys, own.reading.initials()}:
            by_key[key].append(own)
    return kept


def _is_same(short: _Named, full: _Named) -> bool:
    one, two = short.reading, full.reading
    facts = (short.gender, full.gender), (short.region, full.region), (short.listed, full.listed)
    if any(a and b and a != b for a, b in facts) or one.differs(two):
        return False
    if one.key in two.keys:
        # Where "George Bush" and "George W. Bush" each have a cluster, they are two people.
        are_people = one.name.is_person and two.name.is_person
        is_lone = LONE in (short.clusters[0].id, full.clusters[0].id)
        if are_people and len(one.name.given) != len(two.name.given) and not is_lone:
            return False
        return len(one.words) > 1 or {short.type, full.type} != {"person", "place"}
    if one.is_known_place or short.type == "place" != full.type:
        return False
    if one.is_acronym and one.name.abbreviates(two.name):
        return True
    if two.name.is_person or full.type is short.type is None:
        return len(one.words) == 1
    return short.text in full.names and short.type == full.type


def _keys(own: _Named, source: DocFacts) -> dict[str, int]:
    reading, name, lang = own.reading, own.reading.name, source.doc.lang_
    if reading.is_known_place:
        return {reading.key: FULL}
    is_vague = (reading.is_partial and not _may_be_mistyped(own, lang)) or _is_generic(own, source)
    keys = dict.fromkeys(reading.keys, VAGUE if is_vague else FULL)
    if own.type in ("person", None) and name.given:
        keys.setdefault(read_name(name.surname, lang).key, VAGUE if is_vague else SHORT)
    if name.is_person or is_vague:
        return keys
    if initials := reading.initials():
        keys.setdefault(initials, SHORT)
    for other in (read_name(alias, lang) for alias in own.names):
        if other.key not in reading.keys and not other.is_known_place:
            is_acronym = other.is_acronym and other.name.abbreviates(name)
            is_acronym &= len(other.key) >= SHORTEST_ACRONYM
            keys[other.key] = FULL if is_acronym else keys.get(other.key, SHORT)
    return keys


def _may_be_mistyped(own: _Named, lang: str) -> bool:
    """Whether nothing but a guess makes this word a person, as may happen to "Twitter"."""
    name, words = own.reading.name, dictionary(lang)
    if own.gender or name.titles or name.given or not words.personhood.any():
        return False
    return words.personhood[words.rows(symbols([name.surname]))[0]] < _PERSONAL


def _is_generic(own: _Named, source: DocFacts) -> bool:
    """As "the Company", "the Ministry of Health" and "PC" are: each text may have its own."""
    name, words = own.reading.name, own.reading.words
    if (name.is_person and name.given) or name.legal_form:
        return False
    if len(words) == 1 and len(words[0]) < SHORTEST_ACRONYM and words[0].isascii():
        return True
    known, own_words = name.known, known_in(source.doc.lang_)
    head = (own.clusters[0].representative or own.clusters[0][0]).head
    if own_words.capitalises_nouns and len(words) == 1 and head.pos_ == "NOUN":
        return not own.reading.is_acronym
    term = " ".join(own.text.split()[name.core :])
    if term in source.quoted_terms and not head.is_upper and source.grammar.is_common_noun(head):
        return True  # a contract's "Effective Date"
    generic = own_words.generic_words
    lists = generic, known.titles, known.links, known.conjunctions, known.articles
    rest = [word for word in words if not any(word in each for each in lists)]
    return not rest or (len(rest) == 1 and rest[0] in known.kinds)


def _company(named: list[_Named]) -> Iterator[dict[str, float]]:
    """For each, the keys of the names that it stands with, and their weights."""
    chief = sorted(named, key=lambda own: -len(own.mentions))[:_CHIEF]
    places = [[m.head.i for m in own.mentions if not m.is_pronoun] or [0] for own in named]
    order = sorted((place, i) for i, own in enumerate(places) for place in own)
    for own, first in zip(named, map(min, places), strict=True):
        middle = bisect_left(order, (first, 0))
        around = order[max(middle - 2 * _NEAREST, 0) : middle + 2 * _NEAREST]
        near = dict.fromkeys(named[i] for _, i in sorted(around, key=lambda p: abs(p[0] - first)))
        yield {
            other.reading.key: _weight(other)
            for other in (*list(near)[: _NEAREST + 1], *chief)
            if other.reading.key not in own.keys and _weight(other)
        }


def _weight(own: _Named) -> float:
    if own.reading.is_known_place:
        return _KNOWN_PLACE
    if own.keys[own.reading.key] == VAGUE:
        return _VAGUE_NAME * own.reading.name.is_person  # any contract has "the Company"
    return _PLACE if own.type == "place" else _NAME


def _roles(own: _Named) -> list[str]:
    """The nouns and titles that say what a person is, marked so that none equals a name's key."""
    if own.type != "person":
        return []
    words = [
        word
        for cluster in own.clusters
        for clue, kind, word in evidence(cluster)[0][0]
        if clue == "described" or (clue, kind) == ("head", "noun")
    ]
    for head in [m.head for m in own.mentions if m.type == "name"][:_MOST_ROLES]:
        words += [token.text for token in head.lefts if token.pos_ == "NOUN" and token.is_lower]
        before = head.doc[max(head.i - len(own.reading.words) - 1, 0) : head.i]
        titles = (own.reading.name.known.title(token.text) for token in before)
        words += [title.word for title in titles if title and title.kind != HONORIFIC]
    return [f"={word}" for word in dict.fromkeys(map(fold, words))][:_MOST_ROLES]
