"""Which name a speaker bears.

A story calls one person "Hale", "the painter" and "he", and its narrator only "I". No pair of
these mentions looks alike, but they take the same side of one conversation.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from spacy_latentcoref.entities.cast import people
from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.evidence import Evidence, among, where
from spacy_latentcoref.entities.merging import Merger
from spacy_latentcoref.entities.spellings import name_of, written_names
from spacy_latentcoref.entities.talk import Talk
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.dialogue.turn import LABELLED, NARRATION

# A lost quotation mark also puts an "I" into the narration, but not this many, nor this share.
_LEAST, _SHARE = 20, 1 / 20
# The share of the narrator's name that such slips and letters put into the narration.
_SLIPS = 1 / 8
# How many earlier speakers a new one is told from.
_PARTIES = 3


def introduction(text: Evidence) -> Iterator[list[int]]:
    """Who says "I'm Marta" is Marta, whatever the label on the turn."""
    table, names = text.table, text.once(written_names)
    for j, tokens in names.items():
        is_person = table["entity_class"][j] == codes.PERSON or text.given_sex(tokens.start)
        if table["turn"][j] and is_person and table["function"][j] != codes.POSSESSOR:
            for phrase in text.lists["introductions"]:
                start = tokens.start - len(phrase.split())
                if " ".join(text.lower(start, tokens.start)) == phrase and start in text.headed:
                    label = text.headed.get(text.turns.speaker_token[table["turn"][j]], j)
                    same = text.once(_by_name).pop(name_of(text, tokens).key, [])
                    yield [text.headed[start], j, *same, *[label] * table["is_label"][label]]


def _by_name(text: Evidence) -> dict[str, list[int]]:
    found = defaultdict(list)
    for j, tokens in text.once(written_names).items():
        found[name_of(text, tokens).key].append(j)
    return found


def narrator_answers(text: Evidence) -> Iterator[list[int]]:
    """The narrator is whoever answers to a name that the narration does not use."""
    if narrator := set(text.once(_narrator)):
        is_narrated = text.table["turn_kind"] == NARRATION
        cast = (p for p in text.once(people) if is_narrated[p.mentions].mean() <= _SLIPS)
        first = {j: min(person.mentions) for person in cast for j in person.mentions}
        answers = (name for name, speaker in text.once(Talk).answerers() if speaker in narrator)
        for name, count in Counter(first[j] for j in answers if j in first).most_common(1):
            if count >= text.recurring:
                yield [name, *sorted(narrator)]


def _narrator(text: Evidence) -> list[int]:
    """The narration's "I", "me" and "my"; nothing if the story is told in the third person."""
    table = text.table
    narrated = (table["turn_kind"] == NARRATION) & (table["coordinated"] == 0)
    own = narrated & (table["form"] == codes.I)
    return where(own) if own.sum() >= max(_LEAST, _SHARE * narrated.sum()) else []


def narrator_is_not_spoken_of(text: Evidence, chains: Chains) -> None:
    narrator, table = set(text.once(_narrator)), text.table
    if not narrator:
        return
    is_own = np.isin(table["alias"], list({table["alias"][j] for j in narrator} - {0}))
    is_own[list(narrator)] = True
    is_other = ((table["type"] != PRONOUN) | (table["person"] == codes.THIRD)) & ~is_own
    is_other &= ~np.isin(table["function"], (codes.PREDICATE, codes.APPOSITION))
    is_other &= ~np.isin(table["head"], text.turns.addressee_token)
    # What lies on the way to each mention: 1 for the narrator, -1 for someone else.
    sides, latest = (is_own * 1 - is_other).tolist(), DUMMY
    for j, i in enumerate(chains.antecedent):
        if i != DUMMY and sides[i] * sides[j] < 0:
            chains.link(j, latest if sides[j] > 0 else DUMMY)
        elif i != DUMMY:
            sides[j] = sides[j] or sides[i]
        latest = j if j in narrator else latest


def other_speaker(text: Evidence) -> Iterator[tuple[int, int]]:
    """Whoever answers is someone else, and so is their "I". The scorer learnt from few stories, and
    takes one "I" for the next."""
    talk, table, turns = text.once(Talk), text.table, text.turns
    said = defaultdict(list)
    for j in where((table["form"] == codes.I) & (table["coordinated"] == 0)):
        said[table["turn"][j]].append(j)
    recent: list[tuple[int, int]] = []
    for n, j in enumerate(talk.speakers):
        recent = recent[-_PARTIES:] if talk.follows[n] else []
        if talk.is_tagged[n]:
            own = [j, *(i for turn in talk.runs[n] for i in said[turn])]
            for k, i in recent:
                if talk.keys[k] != talk.keys[n] and _differ(text, j, i, answers=k == n - 1):
                    yield from product([i], own)
            recent.append((n, j))
    latest: dict[int, int] = {}
    for turn in where(turns.kind == LABELLED):
        # Under labels that are names, this lost more than it gained on German plays.
        if (own := said[turn]) and (text.lists or not text[turns.speaker_token[turn]].isalpha()):
            latest.pop(turns.speaker[turn], None)
            yield from product(islice(reversed(latest.values()), _PARTIES), own)
            latest[turns.speaker[turn]] = own[-1]


def _differ(text: Evidence, j: int, i: int, answers: bool) -> bool:
    """With a speech between them, "Miss Hale" may be "Edith" again."""
    a, b, names = text.table[j], text.table[i], text.once(written_names)
    if j in names and i in names:
        one, other = name_of(text, names[j]), name_of(text, names[i])
        return not one.may_be(other) and (answers or bool(one.title) == bool(other.title))
    is_sexed = min(a["gender_strength"], b["gender_strength"]) == codes.CERTAIN
    are_two = is_sexed and {a["gender"], b["gender"]} == {MASCULINE, FEMININE}
    return are_two or (answers and a["type"] == b["type"] != PRONOUN)


def same_speaker(text: Evidence, chains: Chains) -> None:
    """Those to whom the rules of dialogue gave one key; and whoever answers to "Tom" or "Son"."""
    talk, table = text.once(Talk), text.table
    if len(talk.speakers) < 2:
        return
    # Taggers also take "Good-night" for a name.
    is_person = text.is_name & ((table["entity_class"] == codes.PERSON) | (table["alias"] > 0))
    is_person |= among(table["head_word"], text.lists["relatives"])
    pairs, latest = [own for own in talk.answerers() if is_person[own[0]]], dict[int, int]()
    for key, j in zip(talk.keys, talk.speakers, strict=True):
        if key and j != DUMMY:
            pairs.append((latest.get(key, j), j))
            latest[key] = j
    merger = Merger(text, chains, apart=talk.exchanges())
    votes = Counter((merger.first(i), merger.first(j)) for i, j in pairs)
    for (i, j), _ in votes.most_common():
        merger.merge(i, j)
