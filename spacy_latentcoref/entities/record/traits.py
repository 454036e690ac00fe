"""What an entity is and how the text refers to it, by a vote of its mentions."""

from collections import Counter

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.entities.record.tidying import is_family
from spacy_latentcoref.languages import lexicon, profile, roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.languages.grammar import WordLists
from spacy_latentcoref.languages.profile import get_profile, word_features
from spacy_latentcoref.util.symbols import symbols
from spacy_latentcoref.weights.finder import dictionary

PERSON, ORGANISATION, PLACE, EVENT, THING = "person", "organisation", "place", "event", "thing"
# The labels of spaCy's entity recognisers, and the mention types of corpora. Times and amounts
# vote for no type.
_LABELS = {
    label: kind
    for kind, labels in {
        PERSON: "person per",
        ORGANISATION: "org organization organisation gpe_org",
        PLACE: "gpe gpe_loc loc location fac facility place",
        EVENT: "event evt",
        THING: "product prod work_of_art law language veh vehicle object substance plant animal "
        "abstract",
        None: "date time money percent quantity",
    }.items()
    for label in labels.split()
}
_CLASSES = {
    lexicon.PERSON: PERSON,
    lexicon.GROUP: ORGANISATION,
    lexicon.LOCATION: PLACE,
    lexicon.EVENT: EVENT,
    lexicon.OBJECT: THING,
    lexicon.ANIMAL: THING,
    lexicon.ABSTRACT: THING,
    lexicon.TIME: None,
    lexicon.NUMERIC: None,
}
_GENDERS = {profile.MASCULINE: "masculine", profile.FEMININE: "feminine", profile.NEUTER: "neuter"}
_SEXED = (profile.MASCULINE, profile.FEMININE)
# A corpus's own label is sure. Titles and "she" seldom mislead; the entity recogniser often does.
_LABELLED, _TELLING, _STRONG, _FAIR, _WEAK = 100, 10, 3, 2, 1
# The share of the votes that a gender needs.
_CLEAR = 2 / 3
_MOST_TITLES = 3
_MANY = 12


class Traits:
    """Looks up the heads of all mentions at once."""

    def __init__(self, clusters: list[Cluster], lang: str, closed: WordLists) -> None:
        self._profile, self._closed = get_profile(lang), closed
        heads = list({mention.head.lower_ for cluster in clusters for mention in cluster})
        keys, words = symbols(heads), dictionary(lang)
        rows = words.rows(keys)
        pronouns = self._profile.pronoun_features[self._profile.pronoun_row(keys)]
        self._pronoun = dict(zip(heads, pronouns.tolist(), strict=True))
        self._class = dict(zip(heads, words.semantic_class[rows].tolist(), strict=True))
        self._natural = dict(zip(heads, words.natural_gender[rows].tolist(), strict=True))
        self._titles: dict[str, int] = {}

    def describe(self, cluster: Cluster) -> tuple[str | None, str | None]:
        """The type and the gender."""
        types: Counter[str | None] = Counter()
        genders: Counter[str] = Counter()
        is_labelled = False
        for mention in cluster:
            if mention.span.label and mention.span.label_.lower() in _LABELS:
                types[_LABELS[mention.span.label_.lower()]] += _LABELLED
                is_labelled |= _LABELS[mention.span.label_.lower()] == PERSON
            if mention.type == "pronoun":
                self._count_pronoun(mention, types, genders)
            elif mention.type == "verb":
                types[EVENT] += _STRONG
            else:
                self._count_noun(mention, types, genders)
        gender, votes = genders.most_common(1)[0] if genders else (None, 0)
        gender = gender if votes >= _CLEAR * genders.total() else None
        if not self._profile.grammatical_gender and not is_labelled:
            if self._is_animal(cluster) or (gender == "feminine" and self._is_ship(cluster)):
                return THING, gender
            if gender == "neuter" or _never_acts(cluster):
                del types[PERSON]
        kind = types.most_common(1)[0][0] if +types else None
        if kind == PERSON and not is_labelled and self._is_list(cluster):
            return None, "plural"  # several people, each an entity of their own
        return kind, gender

    def _is_animal(self, cluster: Cluster) -> bool:
        """By its first mention or by most, though a pet is a "she". "Robin" is no bird."""
        said = [mention for mention in cluster if mention.type != "pronoun"]
        animals = [
            self._class[mention.head.lower_] == lexicon.ANIMAL
            and (mention.type == "noun" or mention.head.is_lower)
            for mention in said
        ]
        is_first = cluster[0].type == "noun" and animals[0] and len(said) < _MANY
        return is_first or 2 * sum(animals) > len(said)

    def _is_ship(self, cluster: Cluster) -> bool:
        """A "she" whose name takes "the", and is no title or noun for a person."""
        names = [mention for mention in cluster if mention.type == "name"]
        ships = sum(
            mention.span[0].lower_ in self._closed.definite_articles
            and len(mention.span) > 1
            and mention.span[1].text[0].isupper()
            and self._class[mention.head.lower_] != lexicon.PERSON
            and not any(
                token.lower_ in self._closed.titles for token in mention.span[:_MOST_TITLES]
            )
            for mention in names
        )
        return ships > 1 and 2 * ships > len(names)

    def _is_list(self, cluster: Cluster) -> bool:
        """Whether most of its wordings join two people, as "Ida and her son" does."""
        said = [mention for mention in cluster if mention.type != "pronoun"]
        lists = sum(map(self._joins_two, said))
        sexed = sum(mention.head.lower_ in self._closed.gendered_pronouns for mention in cluster)
        return bool(cluster.members) or (2 * lists > len(said) and sexed < lists)

    def _joins_two(self, mention: Mention) -> bool:
        span, head = mention.span, mention.head
        if mention.type == "name" and len(span) > 2 and span[1].lower_ in self._closed.coordinators:
            return True  # as in "Mr. and Mrs. Lund"
        following = head.rights if head.has_dep() else ()
        return any(role(token) == roles.CONJUNCT and token.i < span.end for token in following)

    def _count_pronoun(
        self, mention: Mention, types: Counter[str | None], genders: Counter[str]
    ) -> None:
        listed, tagged = self._pronoun[mention.head.lower_], word_features(str(mention.head.morph))
        person, number, gender = (
            listed[column] or tagged[column]
            for column in (profile.PERSON, profile.NUMBER, profile.GENDER)
        )
        if person in (1, 2):
            types[PERSON] += (_STRONG if person == 1 else _WEAK) * (number != profile.PLURAL)
        elif person == 3 and number == profile.PLURAL:
            genders["plural"] += 1
        elif person == 3 and gender in _GENDERS:
            genders[_GENDERS[gender]] += 1
            if not self._profile.grammatical_gender and gender in _SEXED:
                types[PERSON] += _STRONG

    def _count_noun(
        self, mention: Mention, types: Counter[str | None], genders: Counter[str]
    ) -> None:
        word, label = mention.head.lower_, mention.head.ent_type_.lower()
        if mention.head.is_digit:  # the recogniser takes the year of a citation for a firm
            return
        if mention.type == "name" and (title := self._title(mention)):
            types[PERSON] += _STRONG
            if is_family(list(mention.span[: _MOST_TITLES + 1]), self._closed):
                genders["plural"] += 1
            elif title in _SEXED:
                genders[_GENDERS[title]] += 1
        elif label in _LABELS:
            types[_LABELS[label]] += self._weight(mention, _LABELS[label])
        elif word in self._closed.head_types:
            types[self._closed.head_types[word]] += _FAIR
        elif self._class[word] and (mention.type == "noun" or len(mention.span) > 1):
            types[_CLASSES[self._class[word]]] += _WEAK
        is_person = self._class[word] == lexicon.PERSON and mention.type == "noun"
        if is_person and self._natural[word] in _SEXED and "Number=Plur" not in mention.head.morph:
            genders[_GENDERS[self._natural[word]]] += 1

    def _weight(self, mention: Mention, kind: str | None) -> int:
        """Of the entity recogniser's label. It takes every Charlotte and Florence for a city."""
        start = mention.span.start
        if kind == PLACE and start and mention.span.doc[start - 1].lower_ in self._closed.locatives:
            return _TELLING
        return _WEAK if kind != PERSON and mention.head.ent_iob_ == "B" else _FAIR

    def _title(self, mention: Mention) -> int:
        """The gender of the title before a name; 0 for none, and for "General Motors"."""
        head = mention.head
        if head.ent_iob_ == "I" and _LABELS.get(head.ent_type_.lower()) != PERSON:
            return 0
        for token in head.doc[max(mention.span.start, head.i - _MOST_TITLES) : head.i]:
            if token.lower_ not in self._titles:
                self._titles[token.lower_] = int(self._profile.title(symbols([token.lower_]))[0])
            if self._titles[token.lower_] and token.head.i >= token.i:
                return self._titles[token.lower_]
        return 0


def _never_acts(cluster: Cluster) -> bool:
    """The entity recogniser takes the names of houses for people's, but a person who is named
    this often also does things, or is called "he" or "she"."""
    if len(cluster) < _MANY:
        return False
    doers = (roles.SUBJECT, roles.POSSESSOR)
    acting = sum(m.type != "name" or not m.head.dep or role(m.head) in doers for m in cluster)
    return 3 * acting < len(cluster)
