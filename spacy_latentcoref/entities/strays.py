"""Chains of pronouns that have lost their name.

A pronoun's best antecedent is mostly the pronoun before it. So in a story one "the young man", or
one wrong link, starts a chain that runs on for pages beside the character whom it is about.
"""

import numpy as np

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, NEUTER, PLURAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.dialogue.turn import NARRATION, QUOTED

# In sentences: how long a description such as "the girl" or a passing name goes on meaning one
# person, how long a description outweighs a character's name, and how far back that name is found.
_LASTING, _FRESH, _NEAR = 25, 2, 12
_CHAPTER = 100
# How often a pronoun that is moved to a name is that person's.
_MOVED = 0.5
_PROMINENT = (codes.SUBJECT, codes.OBJECT, codes.POSSESSOR)
_SEXES = {codes.HE: MASCULINE, codes.SHE: FEMININE}
_BODY_SENSE, _PERSON_SENSE = 8, 18  # WordNet's noun.body and noun.person


def tie_strays(chains: Chains, table: np.ndarray) -> None:
    """`table` has the cast's aliases and hinted genders."""
    if not np.isin(table["hinted_gender"], (MASCULINE, FEMININE)).any():
        return
    is_noun, is_name = table["type"] == NOMINAL, table["type"] == NAME
    describes = is_noun & np.isin(table["supersense"], (0, _PERSON_SENSE))
    describes |= is_name & ~np.isin(table["entity_class"], (codes.NATIONALITY, codes.TIME))
    is_cast = ((table["alias"] > 0) & (table["hinted_gender"] != NEUTER)).tolist()
    is_noun, describes = is_noun.tolist(), (describes & (table["number"] != PLURAL)).tolist()
    sentence, governor = table["sentence"].tolist(), table["governor"].tolist()
    # Talk does not take the narration's mind off a person, so only its own sentences count.
    opens = (np.diff(table["sentence"], prepend=0) > 0) | (np.diff(table["turn"], prepend=0) != 0)
    narrated = (opens & (table["turn"] == 0)).cumsum()
    told = np.where(table["turn"] == 0, narrated, table["sentence"]).tolist()
    # The last name or noun for a person in each mention's chain; a character's name stays.
    anchor = [DUMMY] * len(table)
    # By turn and sex, the last mention of a character.
    latest: dict[tuple[int, int], int] = {}
    # The same for all quotations together: an answer goes on about whom the question named.
    discussed: dict[int, int] = {}
    is_quoted = (table["turn_kind"] == QUOTED).tolist()
    is_titled = (is_name & np.isin(table["title"], (MASCULINE, FEMININE))).tolist()
    rows = table[["form", "turn", "function", "hinted_gender"]].tolist()
    for j, (form, turn, function, hinted) in enumerate(rows):
        i, sex = chains.antecedent[j], _SEXES.get(form, 0)
        known = DUMMY if i == DUMMY else anchor[i]
        if sex and (known == DUMMY or not is_cast[known]):
            name = latest.get((turn, sex), DUMMY)
            if name == known == DUMMY and is_quoted[j]:
                name = discussed.get(sex, DUMMY)
            is_near = name != DUMMY and told[j] - told[name] <= _NEAR
            # "Ann saw her" is about someone else.
            is_free = is_near and (governor[name] != governor[j] or function == codes.POSSESSOR)
            is_stale = name > i and sentence[j] - sentence[known] > (
                _FRESH if is_noun[known] else _LASTING
            )
            is_thing = known == DUMMY and i != DUMMY and table["type"][i] != PRONOUN
            if is_thing and chains.probability[j] >= _MOVED:
                known = i  # A ship or a dog can be "she".
            elif is_free and (known == DUMMY or is_stale):
                chains.antecedent[j], chains.probability[j], known = name, _MOVED, anchor[name]
            elif is_thing:
                chains.antecedent[j] = DUMMY
        elif (
            (is_noun[j] or is_titled[j])
            and known != DUMMY
            and is_cast[known]
            and _cannot_describe(table, j, known)
        ):
            chains.antecedent[j] = known = DUMMY
        elif is_noun[j] and describes[j] and known != DUMMY and not is_cast[known]:
            chains.antecedent[j] = DUMMY if sentence[j] - sentence[i] > _LASTING else i
        in_cast = known != DUMMY and is_cast[known]
        anchor[j] = j if is_cast[j] or (describes[j] and not in_cast) else known
        if (in_cast or is_cast[j]) and (sex or (hinted and function in _PROMINENT)):
            latest[turn, sex or hinted] = j
            if is_quoted[j]:
                discussed[sex or hinted] = j


def _cannot_describe(table: np.ndarray, noun: int, name: int) -> bool:
    """A woman is not "the old man", "Mr. Hale", "the ladies" or "her knee"."""
    own, sex = table[noun], table["hinted_gender"][name]
    if sex not in (MASCULINE, FEMININE) or own["alias"]:
        return False
    if own["type"] == NAME:
        return bool(own["title"] != sex)
    is_other_sex = {own["gender"], sex} == {MASCULINE, FEMININE}
    is_other_sex &= own["gender_strength"] == codes.CERTAIN
    return bool(is_other_sex or own["number"] == PLURAL or own["supersense"] == _BODY_SENSE)


def cut_faded(chains: Chains, table: np.ndarray) -> None:
    """A "they" long after the last noun of its chain is about another group by now, and so is a
    "we" in a later conversation, or a "you" for no one in a later chapter."""
    sentence, is_they = table["sentence"].tolist(), (table["form"] == codes.THEY).tolist()
    is_we = ((table["form"] == codes.WE) & (table["turn_kind"] == QUOTED)).tolist()
    is_you = (table["form"] == codes.YOU) & np.isin(table["turn_kind"], (NARRATION, QUOTED))
    is_you = (is_you & (table["alias"] == 0)).tolist()
    if not sentence or sentence[-1] <= _NEAR:
        return
    is_pronoun = (table["type"] == PRONOUN).tolist()
    # The sentence of the last noun or name on the way to each mention; None if there is none.
    said: list[int | None] = []
    for j, i in enumerate(chains.antecedent):
        last = sentence[j] if not is_pronoun[j] or j in chains.members else None
        if last is None and i != DUMMY:
            last = said[i]
            is_faded = is_they[j] and last is not None and sentence[j] - last > _NEAR
            is_faded |= is_you[j] and last is None and sentence[j] - sentence[i] > _CHAPTER
            if is_faded or (is_we[j] and sentence[j] - sentence[i] > _LASTING):
                chains.antecedent[j], last = DUMMY, None
        said.append(last)


def part_owners(chains: Chains, table: np.ndarray) -> None:
    """One man's "his wife" is not that of another, chapters before."""
    is_owner = (table["type"] == PRONOUN) & (table["function"] == codes.POSSESSOR)
    owner_at = dict(zip(table["start"][is_owner].tolist(), np.flatnonzero(is_owner), strict=True))
    nouns = np.flatnonzero(table["type"] == NOMINAL)
    starts = zip(nouns.tolist(), table["start"][nouns].tolist(), strict=True)
    owners = {noun: owner_at[start] for noun, start in starts if start in owner_at}
    roots, sentence = chains.roots(), table["sentence"]
    for j, owner in owners.items():
        i = chains.antecedent[j]
        if (
            i in owners
            and roots[owners[i]] != roots[owner]
            and sentence[j] - sentence[i] > _LASTING
        ):
            chains.antecedent[j] = DUMMY
