"""Which personal names are one person's, judged over the whole text before any link is chosen.

A scorer sees two mentions at a time, so it cannot know that a text has both a Mrs. and a Miss
Hale, or only one Edith. Here the fullest names found the people, and each shorter form joins the
one person who can bear it. A form that several could bear is left to the scorer.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from spacy_latentcoref.entities.evidence import Evidence
from spacy_latentcoref.entities.spellings import name_of, written_names
from spacy_latentcoref.entities.talk import Talk
from spacy_latentcoref.languages.names import HONORIFIC, POST, Name, Title
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.util.symbols import is_among

# The share of all bearers' mentions by which one of them takes a recurring short form.
_DOMINANT = 2 / 3
# More bearers than this make a word no one's, and the cap keeps the work linear.
_MOST_BEARERS = 12


@dataclass(eq=False)
class Form:
    """One way to name a person, in all its spellings."""

    name: Name
    title: Title | None
    usual_sex: int  # of its first word as a given name
    mentions: list[int] = field(default_factory=list)

    @property
    def is_married(self) -> bool | None:
        return self.title and self.title.married

    @property
    def is_bare(self) -> bool:
        return not (self.title or self.name.given)


@dataclass(eq=False)
class Person:
    forms: list[Form] = field(default_factory=list)
    mentions: list[int] = field(default_factory=list)
    sex: int = 0  # as titles or pronouns show it

    @property
    def usual(self) -> Form:
        """The most used of its full forms. A rarer, longer one may hold a stray word."""
        return max(self.forms, key=lambda form: (bool(form.name.given), len(form.mentions)))

    @property
    def name(self) -> Name:
        return self.usual.name

    @property
    def is_wife(self) -> bool:
        """As "Mrs. John Hale" is, who bears her husband's given name."""
        first = self.usual
        return bool(first.is_married and first.name.given) and first.usual_sex == MASCULINE

    @property
    def called(self) -> list[int]:
        """The mentions by the given name alone."""
        forms = (form for form in self.forms if form.is_bare)
        return [
            j for form in forms if form.name.surname != self.name.surname for j in form.mentions
        ]


def people(text: Evidence) -> list[Person]:
    """Those whose mentions are to be held together, or apart from a namesake's. A rare name that
    nothing bears on stays free to be someone's other name."""
    return _Cast(text).gather() if text.once(written_names) else []


def same_name(text: Evidence) -> Iterator[list[int]]:
    """The uses of the form by which a person is first named."""
    return (min(form.mentions for form in person.forms) for person in text.once(people))


def short_name(text: Evidence) -> Iterator[list[int]]:
    return (person.mentions for person in text.once(people) if len(person.forms) > 1)


class _Cast:
    def __init__(self, text: Evidence) -> None:
        self._text, self._table, self._talk = text, text.table, text.once(Talk)
        self._following_sex = _following_sex(text.table)
        self._people: list[Person] = []
        self._by_word: dict[str, list[Person]] = defaultdict(list)
        self._forms: dict[str, Form] = {}
        for j, tokens in text.once(written_names).items():
            if (name := name_of(text, tokens)).is_person and name.surname:
                if name.key not in self._forms:
                    title = name.title if name.title and name.title.kind != POST else None
                    sex = text.given_sex(tokens[name.core], codes.WEAK)
                    self._forms[name.key] = Form(name, title, sex)
                self._forms[name.key].mentions.append(j)
        self._titled: dict[str, set[tuple[int, bool | None]]] = defaultdict(set)
        for form in self._forms.values():
            if form.name.gender and not form.name.given:
                self._titled[form.name.surname].add((form.name.gender, form.is_married))

    def gather(self) -> list[Person]:
        forms = sorted(self._forms.values(), key=_fullest_first)
        personal = set(filter(self._is_personal, forms))
        words = {word for form in personal for word in (form.name.words[0], form.name.surname)}
        for form in forms:
            if form in personal or self._shares_name(form, words):
                self._place(form)
        return [
            person
            for person in self._people
            if len(person.forms) > 1
            or len(person.mentions) >= self._text.recurring
            or len(self._by_word[person.name.surname]) > 1
        ]

    def _is_personal(self, form: Form) -> bool:
        classes = self._table["entity_class"][form.mentions].tolist()
        if form.title:  # but not "Duke Energy"
            return form.title.kind == HONORIFIC or codes.PERSON in classes or not any(classes)
        if 2 * classes.count(codes.PERSON) >= len(classes):
            return not self._is_located(form)
        speaks = self._talk.speeches(form.mentions) >= self._text.recurring
        return self._acts(form) and (speaks or self._sex_by_pronouns(form.mentions) > 0)

    def _shares_name(self, form: Form, personal_words: set[str]) -> bool:
        """Whether it is a person's too, whatever the entity recogniser calls it."""
        name, own = form.name, self._table[form.mentions]
        is_full = bool(name.given) and name.words[0] in personal_words
        if name.surname in personal_words and (is_full or self._acts(form) or own["alias"].any()):
            return True
        # A character's given name with a surname.
        called = self._forms.get(name.words[0])
        is_fuller = is_full and called is not None and bool(form.usual_sex) and self._recurs(called)
        fits = own["entity_class"].max() <= codes.ORGANISATION
        return is_fuller and fits and not self._text.is_common(own["head"][0])

    def _acts(self, form: Form) -> bool:
        functions = self._table["function"][form.mentions].tolist()
        acting = functions.count(codes.SUBJECT) + functions.count(codes.POSSESSOR)
        return self._recurs(form) and 4 * acting >= len(functions) and not self._is_located(form)

    def _is_located(self, form: Form) -> bool:
        text, starts = self._text, self._table["start"][form.mentions].tolist()
        is_inside = np.array(
            [text[start - 1].lower() in text.lists["locatives"] for start in starts]
        )
        is_inside &= self._table["function"][form.mentions] != codes.POSSESSOR
        return bool(8 * is_inside.sum() > len(starts))

    def _recurs(self, form: Form) -> bool:
        return len(form.mentions) >= self._text.recurring

    def _place(self, form: Form) -> None:
        name, hint = form.name, self._table["alias"][form.mentions].max()
        words = {
            name.surname,
            name.words[0],
            *sorted(name.known.formal_names.get(name.surname, ())),
        }
        near = {p: None for word in sorted(words) for p in self._by_word[word][-_MOST_BEARERS:]}
        bearers = [p for p in near if hint and self._table["alias"][p.mentions[0]] == hint]
        bearers = bearers[:1] or self._likeliest(form, [p for p in near if self._may_bear(p, form)])
        if len(bearers) == 1:
            self._join(form, bearers[0])
        elif not (bearers or (form.is_bare and near)) or self._recurs(form):
            self._join(form, person := Person())
            self._people.append(person)
            for word in {name.surname, *name.words, "".join(name.given)}:
                self._by_word[word].append(person)

    def _join(self, form: Form, person: Person) -> None:
        person.forms.append(form)
        person.mentions += form.mentions
        titled = max(own.name.gender for own in person.forms)
        person.sex = titled or self._sex_by_pronouns(person.mentions)

    def _may_bear(self, person: Person, form: Form) -> bool:
        name, full = form.name, person.name
        if any(name.conflicts(own.name) for own in person.forms):
            return False
        is_given = name.surname in (*(full.given if form.title else ()), "".join(full.given))
        if not (name.may_be(full) or (is_given and not name.given)):  # "Mr. Tom", "T.A."
            # Paul Reyes may be Martin Paul Reyes, but not if he is introduced as a relative.
            is_middle = bool(name.given) and name.words == full.words[1:]
            return is_middle and not self._follows_relative(form, sentences=0)
        sex = name.gender or self._sex_by_pronouns(form.mentions)
        own_sex = person.sex
        if form.title and full.given and not own_sex:
            own_sex = person.usual.usual_sex or self._sex_by_pronouns(person.mentions, 1)
        if sex * own_sex and sex != own_sex:
            return False
        if name.given or name.surname != full.surname:
            is_nickname = name.words[0] != full.words[0] and not name.given
            is_wife = bool(form.is_married) and form.usual_sex == MASCULINE
            return is_wife == person.is_wife and not (is_nickname and self._meets(form, person, 1))
        if not name.gender:  # One who is only ever "Mrs. Hale" is not "Hale", nor "Dr. Hale".
            is_titled_only = person.is_wife or not full.given
            if person.sex == FEMININE and sex != FEMININE and is_titled_only:
                return False
            return not (form.title and self._meets(form, person))
        return self._may_be_titled(person, form, own_sex)

    def _may_be_titled(self, person: Person, form: Form, sex: int) -> bool:
        titled = self._titled[form.name.surname]
        # Beside a Mr. and a Mrs. Hale, Robin Hale may be either. So may Edith beside a Miss Hale.
        is_open = not sex and len({gender for gender, _ in titled}) > 1
        is_wed = any(own.is_married for own in person.forms)
        is_open |= bool(form.is_married) and (FEMININE, False) in titled and not is_wed
        # "Mrs. Hale" on every page is not the "Mrs. John Hale" of one, but his mother.
        is_rare = person.is_wife and 4 * len(person.mentions) < len(form.mentions)
        if is_open or is_rare or self._meets(form, person):
            return False
        # A narrator keeps to one name. So his "Tim" is not "Mr. Hale", the father.
        called, turn = person.called, self._table["turn"]
        if not called or form.is_married is False or np.mean(turn[called] == 0) <= 1 / 2:
            return True
        speeches = sorted(self._talk.speeches(own) for own in (called, form.mentions))
        both_speak = speeches[0] >= max(self._text.recurring, speeches[1] / 4)
        is_mother = bool(form.is_married) and len(called) > 1 and not is_wed
        is_narrated = turn[form.mentions[0]] == 0
        return not (both_speak or is_mother or (is_narrated and self._follows_relative(form, 2)))

    def _follows_relative(self, form: Form, sentences: int) -> bool:
        """Whether a word such as "father" stands shortly before its first use."""
        text, first = self._text, form.mentions[0]
        near = [
            i for i in text.before(first, sentences) if text.head_word(i) in text.lists["relatives"]
        ]
        return any(form.name.gender in (0, self._table["gender"][i]) for i in near)

    def _likeliest(self, form: Form, bearers: list[Person]) -> list[Person]:
        name = form.name
        if name.given:
            return [p for p in bearers if p.name.words == name.words] or bearers
        if not name.gender:  # A surname is not for one who goes by the given name.
            family = [p for p in bearers if p.name.surname == name.surname]
            called = {p for p in family if len(p.called) >= self._text.recurring}
            men = [person for person in bearers if person.sex == MASCULINE]  # if all do
            bearers = [person for person in bearers if person not in called] or men or bearers
        if form.title:
            bearers = [p for p in bearers if form.title in (f.title for f in p.forms)] or bearers
        counts = [len(p.mentions) - len(p.called) for p in bearers]
        if self._recurs(form) and bearers and max(counts) >= _DOMINANT * sum(counts):
            return [bearers[counts.index(max(counts))]]
        return bearers

    def _meets(self, form: Form, person: Person, least: int = 2) -> bool:
        """Whether one voice uses both names in a sentence too often for them to be one person's."""
        own, other = map(self._text.places, (form.mentions, person.mentions))
        return len(own & other) >= max(least, min(len(own), len(other)) / 25)

    def _sex_by_pronouns(self, mentions: list[int], least: int = 4) -> int:
        """That of the "he" or "she" that mostly follows these mentions; 0 if it is not clear."""
        counts = np.bincount(self._following_sex[mentions], minlength=FEMININE + 1)[1:]
        is_clear = counts.max() >= max(least, 0.7 * counts.sum())
        return int(counts.argmax()) + 1 if is_clear else 0


def _fullest_first(form: Form) -> tuple:
    """A given name alone comes before "Mr. Hale", since it shows who is not called so."""
    name = form.name
    is_nickname = name.words[0] in name.known.formal_names
    is_given = form.is_bare and form.usual_sex > 0
    return -len(name.given), not is_given, not name.gender, is_nickname, -len(form.mentions)


def _following_sex(table: np.ndarray) -> np.ndarray:
    """For each subject, that of a "he" or "her" in its sentence with no one between."""
    is_sexed = (table["form"] == codes.HE) | (table["form"] == codes.SHE)
    is_named = (table["type"] != PRONOUN) & (table["animacy"] == codes.ANIMATE)
    order = np.flatnonzero(is_sexed | is_named | (table["function"] == codes.SUBJECT))
    order = order[table["head"][order].argsort(kind="stable")]
    first, second = order[:-1], order[1:]
    follows = is_sexed[second] & (table["function"][first] == codes.SUBJECT)
    follows &= is_among(table["function"][second], (codes.POSSESSOR, codes.SUBJECT))
    for column in ("sentence", "turn"):
        follows &= table[column][first] == table[column][second]
    sex = np.zeros(len(table), np.int64)
    sex[first[follows]] = table["gender"][second[follows]]
    return sex
