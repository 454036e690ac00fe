"""Which of the index's entities a sighting is.

The names say how much evidence a join needs, and the evidence is the weight of the descriptions
and the company that the two have in common. If several entities fit and cannot be one, none is
chosen unless it stands out.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf

from spacy_latentcoref.pipeline.index.keys import FULL, SHORT, VAGUE, Reading, known_in, read_name
from spacy_latentcoref.pipeline.index.records import Sighting
from spacy_latentcoref.pipeline.index.store import LISTED, NAMES, Profile, Store

# The evidence that a join needs: in common a town or a description, a name, or two names.
_NONE, _LITTLE, _SOME, _MUCH = 0.0, 0.5, 1.0, 2.0
# If more entities than this have one full name, or one name and one clue, that tells nothing.
_MOST_NAMESAKES, _MOST_WITH_CLUE = 8, 3
# A name means the one of its bearers that is in this many times as many documents as any other.
_DOMINANT = 3
# So many of an entity's spellings are compared.
_MOST_NAMES = 12


class _Traits:
    """The profile of an entity or a sighting, read for comparing."""

    def __init__(self, profile: Profile, lang: str) -> None:
        self.keys, self.types = set(" ".join(profile["forms"]).split(" ")), profile["types"]
        self.lang = lang
        self.regions, self.is_described = profile.get("regions", {}), bool(profile.get("described"))
        self.size, self.type = sum(self.types.values()), _commonest(self.types)
        self.gender, self.listed = (_commonest(profile.get(k, {})) for k in ("genders", "listed"))
        self.namesakes = {read_name(own, lang, True).words for own in profile.get("namesakes", ())}
        names = [(-n, text, kind) for kind in NAMES for text, n in profile.get(kind, {}).items()]
        self.names = [
            read_name(text, lang, kind == "person") for _, text, kind in sorted(names)[:_MOST_NAMES]
        ]

    def strength(self, key: str) -> int | None:
        return next((own for own in (FULL, VAGUE, SHORT) if f"{own}{key}" in self.keys), None)

    def excludes(self, other: "_Traits") -> bool:
        if _differ(self.gender, other.gender) or _differ(self.listed, other.listed):
            return True
        if self.regions and other.regions and self.regions.keys().isdisjoint(other.regions):
            return True
        if self.names[0].words in other.namesakes or other.names[0].words in self.namesakes:
            return True
        if any(one.differs(two) for one in self.names for two in other.names):
            return True
        # The fullest names must fit too: an acronym does not make one of two that it stands for.
        one, two = (max(own.names, key=_fullness) for own in (self, other))
        return not (one.may_be(two) or self._is_called(two) or other._is_called(one))

    def _is_called(self, name: Reading) -> bool:
        return not name.name.is_person and self.strength(name.key) is not None


@dataclass(eq=False)
class _Fit:
    entity: int
    traits: _Traits
    key: str
    evidence: float

    def rivals(self, other: "_Fit") -> bool:
        """Namesakes that were kept apart become one only on evidence for each."""
        is_unproven = self.key == other.key and min(self.evidence, other.evidence) < _SOME
        if is_unproven:
            one, two = self.traits, other.traits
            is_unproven = max(_need(one, two, self.key), _need(two, one, self.key)) > _NONE
        return is_unproven or self.traits.excludes(other.traits)


def place(store: Store, lang: str, sighting: Sighting) -> int | None:
    """Its entity, after merging those that it shows to be one. None if it is a new one."""
    own = _Traits(_profile(sighting), lang)
    fits = sorted(
        _fits(store, lang, sighting, own), key=lambda f: (-f.evidence, -f.traits.size, f.entity)
    )
    if not fits:
        return None
    best, *others = fits
    rivals = [fit for fit in others if best.rivals(fit)]
    is_ahead = all(best.evidence >= fit.evidence + _LITTLE for fit in rivals)
    if not (is_ahead or all(best.traits.size >= _DOMINANT * fit.traits.size for fit in rivals)):
        return next((fit.entity for fit in fits if _is_bare(fit.traits, own)), None)
    joined = [best]
    for fit in others:
        if fit not in rivals and not any(map(fit.rivals, (*joined, *rivals))):
            joined.append(fit)
    return store.merge([fit.entity for fit in joined])


def is_successor(store: Store, lang: str, new: Sighting, entity: int, old: Sighting) -> bool:
    """Whether a new version of a document has the entity that only its old version had."""
    profile = _profile(old) | {kind: store.profile(entity).get(kind, {}) for kind in NAMES}
    own, other = _Traits(_profile(new), lang), _Traits(profile, lang)
    if own.excludes(other):
        return False
    if new.names[0] == old.names[0] and not (new.is_described and old.is_described):
        return True
    evidence = sum(weight for clue, weight in new.clues.items() if clue in old.clues)
    needs = (_need(own, other, key) for key in new.keys if key in old.keys)
    return evidence >= (_LITTLE if new.names[0] == old.names[0] else min(needs))


def _profile(sighting: Sighting) -> Profile:
    profile: Profile = {}
    for kind, value in sighting.facts():
        profile.setdefault(kind, {})[value] = 1
    return profile


def _is_bare(entity: _Traits, own: _Traits) -> bool:
    """Sightings that fit several namesakes gather in an entity that says no more."""
    if entity.regions or entity.is_described:
        return False
    return entity.keys == own.keys and entity.names[0].name == own.names[0].name


def _fits(store: Store, lang: str, sighting: Sighting, own: _Traits) -> Iterator[_Fit]:
    found = set(store.bearers(sighting.listed, LISTED, 1) if sighting.listed else ())
    yield from (_Fit(one, _Traits(store.profile(one), lang), LISTED, inf) for one in list(found))
    for key, strength in sighting.keys.items():
        bearers = [] if strength == SHORT else store.bearers(key, "", _MOST_NAMESAKES + 1)
        bearers = bearers if len(bearers) <= _MOST_NAMESAKES else []
        evidence = dict.fromkeys(bearers, 0.0)
        for clue, weight in sighting.clues.items():
            sharers = store.bearers(key, clue, _MOST_WITH_CLUE + 1)
            for entity in sharers if len(sharers) <= _MOST_WITH_CLUE else ():
                evidence[entity] = evidence.get(entity, 0.0) + weight
        for entity, weight in evidence.items():
            if entity not in found and (weight >= _LITTLE or entity in bearers):
                other = _Traits(store.profile(entity), lang)
                if weight >= _need(own, other, key) and not own.excludes(other):
                    found.add(entity)
                    yield _Fit(entity, other, key, weight)


def _need(own: _Traits, other: _Traits, key: str) -> float:
    strengths, name = {own.strength(key), other.strength(key)}, own.names[0]
    people = (own.type == "person") + (other.type == "person")
    is_sure_person = people == 1 and bool(own.gender or other.gender)
    is_common = name.words[-1] in known_in(own.lang).common_surnames
    if strengths == {SHORT}:
        return inf
    if SHORT in strengths:
        is_surname = people == 2 or not (own.type and other.type)
        return _SOME if is_surname and not is_common else _MUCH
    if strengths == {VAGUE}:
        return _MUCH if people or len(name.words) == 1 else _LITTLE
    if VAGUE in strengths:  # The two are of different types, and one may be mistaken.
        return (
            _MUCH if is_sure_person or people == 2 or "place" in (own.type, other.type) else _SOME
        )
    if name.is_known_place:
        return _NONE
    if is_sure_person and own.type not in other.types:
        return _SOME
    if is_common and (people or not own.type):
        return _SOME
    if people and len(name.words) == 1:
        return _MUCH if people == 2 else _LITTLE if "place" in (own.type, other.type) else _NONE
    if people == 2:
        if all(len(name.words) != len(each.words) for each in other.names):
            return _SOME  # A middle name may be all that tells a son from his father.
        is_alike = any(name.words == each.words for each in other.names)
        return _NONE if is_alike and not (own.is_described and other.is_described) else _LITTLE
    if own.regions and not other.regions:
        return _LITTLE
    # One word of unknown type may be anyone's given name, and "Amazon" is a river and a firm.
    is_unlike = own.type not in other.types and "place" in (own.type, other.type)
    is_unknown = not (own.type or other.type or name.is_acronym)
    return _LITTLE if len(name.words) == 1 and (is_unlike or is_unknown) else _NONE


def _commonest(counts: Mapping[str, int]) -> str:
    return max(counts, key=counts.__getitem__, default="")


def _differ(one: str, two: str) -> bool:
    return bool(one and two and one != two)


def _fullness(name: Reading) -> tuple[int, int]:
    return len(name.words), sum(map(len, name.words))
