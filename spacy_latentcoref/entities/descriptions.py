"""Descriptions and pronouns that have lost their name.

A pronoun's best antecedent is mostly the pronoun before it. So in a story one "the young man", or
one wrong link, starts a chain that runs on for pages beside the character whom it is about.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import permutations

import numpy as np

from spacy_latentcoref.entities.cast import Person, people
from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.evidence import Evidence, where
from spacy_latentcoref.entities.merging import Merger
from spacy_latentcoref.entities.spellings import written_names
from spacy_latentcoref.entities.talk import Talk
from spacy_latentcoref.languages import lexicon, roles
from spacy_latentcoref.languages.profile import DEFINITE, PLURAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.dialogue.turn import QUOTED
from spacy_latentcoref.util.symbols import is_among

# In sentences: how long a description such as "the girl" goes on meaning one person.
_LASTING = 25
# A joke or a slip of the parser may give someone else the title too.
_NEARLY_ALL = 0.8
# The least sum of runner-up probabilities at which two entities are more often one than not.
_LEAST_VOTE = 0.25


def is_description(text: Evidence) -> np.ndarray:
    """Whether each mention is a noun for one person."""
    table = text.table
    is_person = text.mentions.lexicon.semantic_class[table["head_row"]] == lexicon.PERSON
    is_one = (table["number"] < PLURAL) & (table["coordinated"] == 0)
    return (table["type"] == NOMINAL) & is_person & is_one


def appositions(text: Evidence) -> list[tuple[int, int]]:
    """A description and a name, in either order, as in "his aunt, Mrs. Pell". The parser often
    misses these, so a name between commas in the narration counts too."""
    table, tokens, names = text.table, text.tokens, text.once(written_names)
    apposed = where(table["role"] == roles.APPOSITION)
    pairs = {j: text.headed.get(tokens.head[table["head"][j]]) for j in apposed}
    is_aside = is_among(table["function"], (codes.OBLIQUE, codes.OTHER))
    for j in where(is_aside & text.is_name & (table["turn_kind"] != QUOTED)):
        name = names.get(j)
        if (
            name
            and text[comma := text.previous(name.start)] == ","
            and not text[name.stop].isalpha()
        ):
            pairs.setdefault(j, text.headed.get(comma - 1))
    # A parser also joins a speaker's label to what is said, and a heading to its text.
    is_person = (table["animacy"] == codes.ANIMATE) & (table["is_label"] == 0)
    described, found = text.once(is_description), []
    for j, i in pairs.items():
        if i is not None and is_person[i] and is_person[j]:
            is_parted = any("\n\n" in text[k] for k in range(table["head"][i], table["head"][j]))
            if not is_parted and ((described[i] and j in names) or (described[j] and i in names)):
                found.append((i, j))
    return found


def owner_is_not_owned(text: Evidence) -> Iterator[tuple[int, int]]:
    """In "his father, Paul Reyes", he is neither the father nor Paul Reyes."""
    table = text.table
    owners = np.flatnonzero(table["function"] == codes.POSSESSOR)
    owner_of = dict(zip(table["governor"][owners].tolist(), owners.tolist(), strict=True))
    described = where(text.once(is_description))
    for noun, j in (*text.once(appositions), *zip(described, described, strict=True)):
        if table["head"][noun] in owner_of:
            yield owner_of[table["head"][noun]], j


def apposition(text: Evidence, chains: Chains) -> None:
    """Both are one entity. One that lies inside the other matters only if it is linked."""
    if pairs := text.once(appositions):
        merger, ends = Merger(text, chains), text.table["end"]
        for outer, inner in pairs:
            if ends[inner] > ends[outer] or len(merger.mentions[merger.first(inner)]) > 1:
                merger.merge(outer, inner, named=True)


def post(text: Evidence) -> Iterator[list[int]]:
    """A recurring "the doctor" is the one person whom the text calls so, as in "Dr. Hale" or "Mr.
    Hale, the village doctor"."""
    table, cast = text.table, text.once(people)
    person_of = {j: person for person in cast for j in person.mentions}
    holders: dict[str, Counter[Person]] = defaultdict(Counter)
    for person in cast:
        for form in person.forms:
            holders[form.title.word if form.title else ""][person] += len(form.mentions)
    for pair in text.once(appositions):
        for noun, name in (pair, pair[::-1]):
            if name in person_of:
                holders[text.head_word(noun)][person_of[name]] += 1
    uses = defaultdict(list)
    for j in where(text.once(is_description) & (table["definiteness"] == DEFINITE)):
        is_bare = table["head"][j] - table["start"][j] == 1 and table["start"][j] not in text.headed
        if is_bare and table["function"][j] not in (codes.PREDICATE, codes.APPOSITION):
            uses[text.head_word(j)].append(j)
    for word, own in uses.items():
        if len(own) >= 2 * text.recurring and word not in text.lists["anyone"]:
            for person, count in holders[word].most_common(1):
                if count >= _NEARLY_ALL * holders[word].total():
                    yield [min(person.mentions), *own]


def faded_description(text: Evidence, chains: Chains) -> None:
    """In a story, "the girl" is not the girl of many pages before."""
    table, antecedent = text.table, np.array(chains.antecedent)
    is_vague = text.once(is_description) | ((table["type"] == NAME) & (table["titled_name"] == 0))
    is_far = (antecedent != DUMMY) & (table["sentence"] - table["sentence"][antecedent] > _LASTING)
    if any(len(person.mentions) >= text.recurring for person in text.once(people)):
        for j in where(is_far & is_vague & (table["alias"] == 0)):
            chains.cut(j)


def runner_up(text: Evidence, chains: Chains) -> None:
    """A man or woman without a name is the named one whom the scorer kept taking for second best,
    unless the two meet in a sentence."""
    if max(Counter(chains.roots()).values()) <= 2:
        return
    merger = Merger(text, chains, apart=text.once(Talk).exchanges())
    votes = defaultdict[int, Counter[int]](Counter)
    for j, i, probability in chains.rivals:
        for nameless, named in permutations(map(merger.first, (i, j))):
            if merger.may_name(nameless, named):
                votes[nameless][named] += probability  # type: ignore[assignment]
    places = cache(lambda own: text.places(merger.mentions[own]))
    for nameless, own in votes.items():
        (named, vote), size = own.most_common(1)[0], len(merger.mentions[nameless])
        meets = len(places(nameless) & places(named)) > size / 10
        if size > 2 and vote >= max(_LEAST_VOTE, own.total() / 2) and not meets:
            merger.merge(nameless, named)
