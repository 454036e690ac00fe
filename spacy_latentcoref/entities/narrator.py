"""The "I" who tells a story: called by name in its talk, and never spoken of in its narration."""

from collections import Counter
from functools import partial

import numpy as np

from spacy_latentcoref.entities.cast import Person
from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.spelling import Page
from spacy_latentcoref.entities.usage import Usage, turns_of
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.dialogue.turn import NARRATION

# A lost quotation mark also puts an "I" into the narration, but not this many, nor this share.
_LEAST, _SHARE = 20, 1 / 20
# The share of the narrator's name that such slips and letters put into the narration.
_SLIPS = 1 / 8


def narrator_of(mentions: Mentions, page: Page) -> list[int]:
    """The narration's "I", "me" and "my"; nothing if the story is told in the third person."""
    return mentions.once("narrator", partial(_narrator, page=page))


def _narrator(mentions: Mentions, page: Page) -> list[int]:
    table = mentions.table
    narrated = (table["turn_kind"] == NARRATION) & (table["coordinated"] == 0)
    own = narrated & (table["form"] == codes.I)
    if own.sum() < max(_LEAST, _SHARE * narrated.sum()):
        return []
    # Tokenizers keep the stop of "said I." on the word, which taggers then take for an initial.
    speaking = narrated & np.isin(table["head"], turns_of(mentions).speaker_token)
    for j in np.flatnonzero(speaking).tolist():
        own[j] |= page[int(table["head"][j])] == "I."
    return np.flatnonzero(own).tolist()


def named_narrator(
    mentions: Mentions, page: Page, people: list[Person], recurring: int
) -> list[int]:
    """The narrator's mentions with those of the name that the narrator answers to, if any."""
    narrator = narrator_of(mentions, page)
    if not narrator:
        return []
    usage, own, kinds = Usage(mentions), set(narrator), mentions.table["turn_kind"]
    votes = Counter[Person]()
    for person in people:
        if np.mean(kinds[person.mentions] == NARRATION) <= _SLIPS:
            votes[person] = sum(speaker in own for speaker in usage.answerers(person.mentions))
    for person, count in votes.most_common(1):
        if count >= recurring:
            return narrator + person.mentions
    return []


def part_narrator(chains: Chains, mentions: Mentions, page: Page) -> None:
    """Whoever is spoken of, and not to, is someone else."""
    narrator, table = set(narrator_of(mentions, page)), mentions.table
    if not narrator:
        return
    is_other = (table["type"] != PRONOUN) | (table["person"] == codes.THIRD)
    is_other &= ~np.isin(table["function"], (codes.PREDICATE, codes.APPOSITION))
    is_other &= ~np.isin(table["head"], turns_of(mentions).addressee_token)
    alias = table["alias"].tolist()
    own_names = {alias[j] for j in narrator} - {0}
    is_other &= ~np.isin(table["alias"], list(own_names))
    # On the way to each mention: whether the narrator lies there, and whether someone else does.
    sides: list[tuple[bool, bool]] = []
    latest = DUMMY
    for j, (i, other) in enumerate(zip(chains.antecedent, is_other.tolist(), strict=True)):
        is_own = j in narrator or alias[j] in own_names
        other = other and not is_own
        was_own, was_other = (False, False) if i == DUMMY else sides[i]
        if (is_own and was_other) or (other and was_own):
            chains.antecedent[j] = latest if is_own else DUMMY
            was_own = was_other = False
        sides.append((is_own or was_own, other or was_other))
        latest = j if j in narrator else latest
