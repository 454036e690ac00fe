"""Which personal names are one person's, judged over the whole text before any link is chosen.

A scorer sees two mentions at a time, so it cannot know that a text has both a Mrs. and a Miss
Hale, or only one Edith. Here the fullest names found the people, and each shorter form joins the
one person who can bear it. A form that several could bear is left to the scorer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from spacy_latentcoref.entities.spelling import Page, Speller, Spelling
from spacy_latentcoref.entities.things import false_names, houses, names_firm
from spacy_latentcoref.entities.usage import Usage
from spacy_latentcoref.entities.vocabulary import Vocabulary, among
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import FEMININE, INDEFINITE, MASCULINE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL
from spacy_latentcoref.mentions.table import Mentions

_SEXES = (MASCULINE, FEMININE)
# The share of all bearers' mentions by which one of them takes a recurring short form.
_DOMINANT = 2 / 3
# More bearers than this make a word no one's, and the cap keeps the work linear.
_MOST_BEARERS = 12


@dataclass(eq=False)
class Person:
    surname: str = ""
    given: tuple[str, ...] = ()
    generation: str = ""
    is_wife: bool = False  # `given` is her husband's, as in "Mrs. John Hale"
    sex: int = 0
    titles: set[str] = field(default_factory=set)
    spellings: list[Spelling] = field(default_factory=list)
    mentions: list[int] = field(default_factory=list)
    has_namesake: bool = False


class Cast:
    def __init__(
        self, mentions: Mentions, page: Page, vocabulary: Vocabulary, recurring: int
    ) -> None:
        self._table, self._vocabulary, self._recurring = mentions.table, vocabulary, recurring
        self._speller = Speller(mentions, page, vocabulary)
        self._usage = Usage(mentions)
        self.people: list[Person] = []
        self._by_surname: dict[str, list[Person]] = defaultdict(list)
        self._by_given: dict[str, list[Person]] = defaultdict(list)
        self._uses: dict[Spelling, list[int]] = defaultdict(list)
        self._located: dict[Spelling, list[int]] = defaultdict(list)
        self._places = (self._table["sentence"] << 32 | self._table["turn"]).tolist()
        self._firms: list[int] = []
        self._visits = Counter[Spelling]()
        self._ages: dict[int, str] = {}  # the "old" or "young" before a mention
        self._read(page, false_names(mentions, page, vocabulary, recurring))
        self._drop_epithets()
        known = self._speller.given_names
        found = houses(self._uses, self._visits, self._table, vocabulary, known, recurring)
        self._houses = [self._uses.pop(form) + self._located.pop(form, []) for form in found]
        self._titled_sexes: dict[str, set[int]] = defaultdict(set)
        for form in filter(self._sex_of_title, self._uses):
            self._titled_sexes[form.last].add(self._sex_of_title(form))

    def gather(self) -> list[Person]:
        """The people whose mentions are to be held together, or apart from a namesake's."""
        forms = sorted(self._uses, key=lambda form: (-len(form.given), -len(self._uses[form])))
        personal = set(filter(self._is_personal, forms))
        called = {form.last for form in personal if not form.given and self._recurs(form)}
        called &= self._speller.given_names
        personal |= {form for form in forms if self._completes(form, called)}
        surnames = {form.last for form in personal if form.title or form.given}
        personal |= {form for form in forms if form.last in surnames and self._acts(form)}
        full = [form for form in forms if form.given]
        named = {form[1:] for form in full if form in personal}
        husbands = {form[1:] for form in full if self._sex_of_title(form) == MASCULINE}
        for form in sorted(full, key=lambda form: form.given[0] in self._vocabulary.formal_names):
            if form[1:] in named and not self._place_given_names(form):
                self._place_full_name(form, form[1:] in husbands or form.given[0] in surnames)
        short = [form for form in forms if not form.given and not self._is_family(form, surnames)]
        titled = {(form.title, form.last) for form in short}
        short = [form for form in short if not self._place_given_name(form, form in personal)]
        for form in sorted(short, key=lambda form: not self._sex_of_title(form)):
            if form in personal and self._sex_of_title(form):
                self._place_titled(form, titled)
            elif form in personal:
                self._place_surname(form)
        self._join_by_address()
        for family in self._by_surname.values():
            for person in family:
                person.has_namesake |= len(family) > 1
        return [person for person in self.people if person.mentions and self._is_settled(person)]

    def places(self) -> list[list[int]]:
        """The mentions of each house, and of each recurring name that often follows "in"."""
        return self._houses + [
            self._uses.get(form, []) + located
            for form, located in self._located.items()
            if len(located) >= self._recurring and self._is_place(form)
        ]

    def firms(self) -> list[int]:
        """The mentions in which a name is the start of a firm's."""
        return self._firms

    def _read(self, page: Page, false: set[int]) -> None:
        table = self._table
        plain = ((table["type"] == NAME) | self._mistagged(page)) & (table["coordinated"] == 0)
        plain &= (table["definiteness"] != INDEFINITE) & (table["role"] != roles.COMPOUND)
        named = np.flatnonzero(plain)
        # Most names are those of a place or a firm that comes up once or twice.
        _, word, counts = np.unique(table["head_word"][named], False, True, True)
        may_be_person = (table["entity_class"][named] <= codes.PERSON) | (table["title"][named] > 0)
        is_wanted = (np.bincount(word, may_be_person) > 0) | (counts >= self._recurring)
        named = named[
            is_wanted[word] | among(table["head_word"][named], self._vocabulary.nicknames)
        ]
        columns = (named.tolist(), table["head"][named].tolist(), table["end"][named].tolist())
        for mention, head, end in zip(*columns, strict=True):
            if mention not in false and (found := self._speller(head, end)):
                form, first = found
                if not form.title and names_firm(page, first, head, self._vocabulary):
                    self._firms.append(mention)
                    continue
                before = page[page.before(first)].lower()
                is_plain = not form.title and bool(table["function"][mention] != codes.POSSESSOR)
                self._visits[form] += is_plain and before in self._vocabulary.destinations
                if before in self._vocabulary.ages:
                    self._ages[mention] = before
                is_located = is_plain and before in self._vocabulary.locatives
                (self._located if is_located else self._uses)[form].append(mention)

    def _mistagged(self, page: Page) -> np.ndarray:
        """Lone uses of a recurring name that were tagged as a noun, as one in capitals often is."""
        table = self._table
        words, counts = np.unique(table["head_word"][table["type"] == NAME], return_counts=True)
        found = (table["type"] == NOMINAL) & (table["start"] == table["head"])
        found &= np.isin(table["head_word"], words[counts >= self._recurring])
        heads = table["head"][found].tolist()
        found[found] = [page[i][0].isupper() and not self._speller.is_common(i) for i in heads]
        return found

    def _drop_epithets(self) -> None:
        """In a rare "Yorkshire Edith", the much-used given name is no surname."""
        known = self._speller.given_names
        given = {form.given[0] for form in self._uses if form.given} & known
        given -= {form.last for form in self._uses if form.title and form.given}
        for form in [form for form in self._uses if len(form.given) == 1]:
            short = form._replace(given=())
            is_rare = 4 * len(self._uses[form]) <= len(self._uses.get(short, ()))
            is_name = form.given[0] in known or form.given[0].endswith(".")
            if is_rare and form.last in given and not is_name:
                self._uses[short] = sorted(self._uses[short] + self._uses.pop(form))

    def _is_place(self, form: Spelling) -> bool:
        return 8 * len(self._located.get(form, ())) > len(self._uses.get(form, ()))

    def _is_personal(self, form: Spelling) -> bool:
        uses, vocabulary = self._uses[form], self._vocabulary
        classes = self._table["entity_class"][uses].tolist()
        if form.title:  # but not "Duke Energy"
            if (
                form.title.rstrip(".") + "." in vocabulary.titles
                or form.title in vocabulary.unmarried
            ):
                return True
            if codes.PERSON in classes or not any(classes):
                return True
        elif 2 * classes.count(codes.PERSON) >= len(classes) and not self._is_place(form):
            return True
        speeches = self._usage.speeches(uses) + self._usage.labels(uses)
        if speeches >= self._recurring and self._usage.leaning(uses):
            return True
        return self._acts(form) and bool(self._usage.sex(uses))

    def _acts(self, form: Spelling) -> bool:
        """Whether a recurring name behaves as a person's, whatever the recogniser calls it."""
        functions = self._table["function"][self._uses[form]].tolist()
        acting = functions.count(codes.SUBJECT) + functions.count(codes.POSSESSOR)
        return self._recurs(form) and 4 * acting >= len(functions) and not self._is_place(form)

    def _completes(self, form: Spelling, given_names: set[str]) -> bool:
        """Whether it adds a surname to a character's name, whatever the recogniser calls it."""
        if not form.given or form.given[0] not in given_names:
            return False
        uses = self._table[self._uses[form]]
        is_word = form.last in self._vocabulary.buildings or self._speller.is_common(
            uses["head"][0]
        )
        return not is_word and bool((uses["entity_class"] <= codes.ORGANISATION).all())

    def _is_family(self, form: Spelling, surnames: set[str]) -> bool:
        """As "the Hales" and "the Miss Hales" are."""
        is_plural = form.last.endswith("s") and form.last[:-1] in surnames
        return is_plural and bool(self._table["definiteness"][self._uses[form]].any())

    def _recurs(self, form: Spelling) -> bool:
        return len(self._uses[form]) >= self._recurring

    def _sex_of_title(self, form: Spelling) -> int:
        sex = self._vocabulary.titles.get(form.title, 0)
        return sex if sex in _SEXES else 0

    def _place_full_name(self, form: Spelling, is_his: bool) -> None:
        sex = self._speller.sex_of_given.get(form.given[0], 0)
        is_wife = form.title in self._vocabulary.married and sex != FEMININE
        is_wife &= is_his or sex == MASCULINE
        family = [
            person
            for person in self._family(form)
            if person.is_wife == is_wife and _shortens(form.given, person.given, self._vocabulary)
        ]
        same = [person for person in family if person.generation == form.generation]
        exact = [person for person in same if person.given == form.given]
        bearers = exact or same or ([] if form.generation else family)
        if len(bearers) == 1:
            person = bearers[0]
            self._join(form, person)
        elif not bearers:
            person = self._found(form, Person(form.last, form.given, form.generation, is_wife, sex))
        else:
            return
        if not is_wife and person not in self._by_given[form.given[0]][-_MOST_BEARERS:]:
            self._by_given[form.given[0]].append(person)

    def _place_given_names(self, form: Spelling) -> bool:
        """As "Mary Ann" are those of "Mary Ann Hale"."""
        bearers = self._fitting(form, self._by_given.get(form.given[0], []))
        bearers = [person for person in bearers if person.given == (*form.given, form.last)]
        if len(bearers) == 1:
            self._join(form, bearers[0])
        return len(bearers) == 1

    def _place_given_name(self, form: Spelling, is_personal: bool) -> bool:
        """False if the word is rather a surname, or no one's given name."""
        bearers = self._fitting(form, self._by_given.get(form.last, []))
        if form.last not in self._by_given:
            formal = sorted(self._vocabulary.formal_names.get(form.last, ()))
            bearers = [person for name in formal for person in self._by_given.get(name, ())]
            bearers = [p for p in self._fitting(form, bearers) if self._may_be_nicknamed(p, form)]
        if not bearers or not (is_personal or self._acts(form) or self._is_unlabelled(form)):
            return False
        family = self._family(form)
        if family and (form.title or _size(family) >= _size(bearers)):
            return False
        if len(bearers) == 1 and not family:
            self._join(form, bearers[0])
        elif self._recurs(form) and (person := self._dominant(bearers)):
            self._join(form, person)
        elif self._recurs(form) and len(self._uses[form]) > 4 * _size(bearers):
            return False  # a character in their own right, whichever of the full names is theirs
        return True

    def _may_be_nicknamed(self, person: Person, form: Spelling) -> bool:
        uses = self._uses[form]
        is_introduced = min(person.mentions) < uses[0] or len(uses) <= len(person.mentions)
        return is_introduced and not self._meets(form, person, 1)

    def _is_unlabelled(self, form: Spelling) -> bool:
        """A word that the recogniser passed over, and that is no common one, as "Art" is."""
        uses = self._table[self._uses[form]]
        return not uses["entity_class"].any() and not self._speller.is_common(uses["head"][0])

    def _place_titled(self, form: Spelling, titled: set[tuple[str, str]]) -> None:
        if not self._is_personal(form):
            return
        vocabulary, count = self._vocabulary, len(self._uses[form])
        bearers = self._fitting(form, self._family(form))
        bearers = [p for p in bearers if not (self._meets(form, p) or self._speak_apart(form, p))]
        # Beside both a Mr. and a Mrs. Hale, a Robin Hale of unknown sex may be either.
        if len(self._titled_sexes[form.last]) > 1:
            bearers = [person for person in bearers if person.sex]
        # "Mrs. Hale" on every page is not the "Mrs. John Hale" of one, but his mother.
        bearers = [p for p in bearers if not p.is_wife or 4 * len(p.mentions) >= count]
        if form.title in vocabulary.married and any(
            (title, form.last) in titled for title in vocabulary.unmarried
        ):
            bearers = [person for person in bearers if person.titles & vocabulary.married]
        usual = self._dominant(bearers) if self._recurs(form) else None
        bearers = [person for person in bearers if form.title in person.titles] or bearers
        # A son who is "Mester Tom" at home is not for that the "Mester Hale" of the house.
        if usual and not any(
            s.title == form.title and s.given for p in bearers for s in p.spellings
        ):
            bearers = [usual]
        if len(bearers) == 1:
            self._join(form, bearers[0])
        elif self._recurs(form) and (
            person := self._dominant(bearers) or self._of_same_age(form, bearers)
        ):
            self._join(form, person)
        elif not bearers or self._recurs(form):
            person = self._found(form, Person(form.last))
            # "Mrs. John" is not John.
            person.has_namesake = form.title in vocabulary.married and form.last in self._by_given

    def _of_same_age(self, form: Spelling, people: list[Person]) -> Person | None:
        """The one of them who is "old" or "young" as the form mostly is, if it often is either."""
        ages = Counter(filter(None, map(self._ages.get, self._uses[form])))
        for age, count in ages.most_common(1):
            alike = [p for p in people if [self._ages.get(m) for m in p.mentions].count(age) > 1]
            if count >= max(self._recurring, _DOMINANT * ages.total()) and len(alike) == 1:
                return alike[0]
        return None

    def _place_surname(self, form: Spelling) -> None:
        """With no title, or one of either sex."""
        family = self._family(form)
        bearers = self._fitting(form, family)
        # A woman who is only ever "Mrs. Hale" is not called "Hale", nor "Dr. Hale".
        if self._usage.sex(self._uses[form]) != FEMININE:
            bearers = [p for p in bearers if p.sex != FEMININE or (p.given and not p.is_wife)]
            # Nor is one who goes by her given name, where a man has the surname too.
            if any(p.sex == MASCULINE for p in bearers):
                bearers = [p for p in bearers if p.sex != FEMININE or not self._goes_by_given(p)]
        if form.title:
            bearers = [
                p for p in bearers if not (self._meets(form, p) or self._lacks_rank(form, p))
            ]
        bearers = [person for person in bearers if form.title in person.titles] or bearers
        if len(bearers) == 1 and (len(family) == 1 or self._recurs(form)):
            self._join(form, bearers[0])
        elif self._recurs(form) and (person := self._dominant(bearers)):
            self._join(form, person)
        elif not family or (
            self._recurs(form) and (form.title or len(self._uses[form]) > _size(bearers))
        ):
            self._found(form, Person(form.last))

    def _goes_by_given(self, person: Person) -> bool:
        alone = sum(len(self._uses[f]) for f in person.spellings if f.last != person.surname)
        return alone >= self._recurring and 2 * alone > len(person.mentions)

    def _lacks_rank(self, form: Spelling, person: Person) -> bool:
        """The narrator's "Edith" is not "Captain Hale", and if "said Mr. Hale" and "said Dr. Hale"
        are both common, they are relatives."""
        full, unmarried = self._vocabulary.full_titles, self._vocabulary.unmarried
        if full.get(form.title, form.title) in {full.get(title, title) for title in person.titles}:
            return False
        speeches = self._usage.speeches(self._uses[form])
        for other in person.spellings:
            count = self._usage.speeches(self._uses[other])
            if other.given or count < self._recurring:
                continue
            if other.last != person.surname:
                is_apart = speeches >= self._recurring or bool(person.titles & unmarried)
            else:
                least, most = sorted((count, speeches))
                is_apart = least >= max(self._recurring, most / 3) and self._sex_of_title(other) > 0
            if is_apart:
                return True
        return False

    def _join_by_address(self) -> None:
        """If "Miss Hale" is spoken to and never speaks, and "Edith" answers, they are one."""
        people = [p for p in self.people if len(p.mentions) >= self._recurring and p.sex]
        on_first_name = [p for p in people if not p.given and _is_bare(p, self._uses)]
        called = {mention: person for person in on_first_name for mention in person.mentions}
        for person in people if called else ():
            if person.given or person in on_first_name or self._usage.speeches(person.mentions) > 1:
                continue
            answers = map(called.get, self._usage.answerers(person.mentions))
            votes = Counter(other for other in answers if other and other.sex == person.sex)
            for other, count in votes.most_common(1):
                if count >= max(2, _DOMINANT * votes.total()) and not other.given:
                    for form in person.spellings:
                        self._join(form, other)
                    other.given, person.mentions = (other.surname,), []

    def _speak_apart(self, form: Spelling, person: Person) -> bool:
        """A narrator keeps to one name, above all in speech tags. So if "said George" and "said
        Mr. Hale" are both common, they are son and father, and his "Edith" is not "Mrs. Hale"."""
        by_given = [s for s in person.spellings if not s.title and not s.given]
        if by_given and form.title in self._vocabulary.married and not person.titles:
            narrated = self._table["turn"][self._uses[by_given[0]]] == 0
            return bool(narrated.sum() > 1 and 2 * narrated.sum() > len(narrated))
        if not by_given or not self._recurs(form):
            return False
        counts = [self._usage.speeches(self._uses[own]) for own in (form, by_given[0])]
        return min(counts) >= self._recurring and 4 * min(counts) >= max(counts)

    def _dominant(self, people: list[Person]) -> Person | None:
        """By how often each has the full name."""
        counts = [
            sum(
                len(self._uses[form]) for form in person.spellings if form.given or not person.given
            )
            for person in people
        ]
        pairs = zip(people, counts, strict=True)
        return next((person for person, count in pairs if count >= _DOMINANT * sum(counts)), None)

    def _family(self, form: Spelling) -> list[Person]:
        return self._by_surname.get(form.last, [])[-_MOST_BEARERS:]

    def _fitting(self, form: Spelling, people: list[Person]) -> list[Person]:
        """Those whose sex and titles allow the form's title."""
        sex, vocabulary = (
            self._sex_of_title(form) or self._usage.sex(self._uses[form]),
            self._vocabulary,
        )
        ruled_out = {*vocabulary.married} if form.title in vocabulary.unmarried else set()
        ruled_out |= vocabulary.unmarried if form.title in vocabulary.married else set()
        return [
            person
            for person in people[-_MOST_BEARERS:]
            if not (sex and person.sex and sex != person.sex) and not person.titles & ruled_out
        ]

    def _meets(self, form: Spelling, person: Person, least: int = 2) -> bool:
        """Whether one voice uses both names in a sentence too often for them to be one person's."""
        places = [{self._places[m] for m in own} for own in (self._uses[form], person.mentions)]
        shared = len(places[0] & places[1])
        return shared >= least and 25 * shared >= min(map(len, places))

    def _found(self, form: Spelling, person: Person) -> Person:
        self.people.append(person)
        self._by_surname[person.surname].append(person)
        self._join(form, person)
        return person

    def _join(self, form: Spelling, person: Person) -> None:
        person.spellings.append(form)
        person.mentions += self._uses[form]
        person.titles |= {form.title} - {""}
        person.sex = self.shown_sex(person) or person.sex

    def _is_settled(self, person: Person) -> bool:
        """A rare name that nothing here bears on stays free to be someone's other name."""
        is_known = len(person.spellings) > 1 or len(person.mentions) >= self._recurring
        return is_known or person.has_namesake

    def shown_sex(self, person: Person) -> int:
        """By a title or by pronouns, and never by what is usual for a given name alone."""
        titled = next(filter(None, map(self._sex_of_title, person.spellings)), 0)
        if sex := titled or self._usage.sex(person.mentions):
            return sex
        first, leaning = (*person.given, person.surname)[0], self._usage.leaning(person.mentions)
        is_usual = (
            first in self._speller.given_names and leaning == self._speller.sex_of_given[first]
        )
        return leaning if is_usual else 0


def _shortens(given: tuple[str, ...], fuller: tuple[str, ...], vocabulary: Vocabulary) -> bool:
    """As "Bob", "R." and "Robert" do "Robert Louis"."""

    def stands_for(word: str, other: str) -> bool:
        formal = vocabulary.formal_names
        if word == other or other in formal.get(word, ()) or word in formal.get(other, ()):
            return True
        return word[0] == other[0] and min(len(word.rstrip(".")), len(other.rstrip("."))) == 1

    rest = iter(fuller)
    return bool(fuller) and all(any(stands_for(word, other) for other in rest) for word in given)


def _size(people: Iterable[Person]) -> int:
    return sum(len(person.mentions) for person in people)


def _is_bare(person: Person, uses: dict[Spelling, list[int]]) -> bool:
    return not max(person.spellings, key=lambda form: len(uses[form])).title
