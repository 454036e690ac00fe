"""Names that look like a person's and are not: those of houses and firms, and dialect words."""

import re
from collections import Counter

import numpy as np

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.spelling import Page, Speller, Spelling
from spacy_latentcoref.entities.usage import turns_of
from spacy_latentcoref.entities.vocabulary import Vocabulary
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.dialogue.turn import LABELLED, QUOTED

_LONGEST_FIRM = 7
_APOSTROPHE = re.compile("['’]")


def names_firm(page: Page, first: int, head: int, vocabulary: Vocabulary) -> bool:
    """Whether a name opens a firm's, as in "the Hale, Lund Shipping Company"."""
    if page[page.before(first)].lower() not in vocabulary.articles:
        return False
    for token in range(head, head + _LONGEST_FIRM):
        word = page[token]
        if not (word[:1].isupper() or word.isspace() or word in (",", "&", "-")):
            break
        if word.lower() in vocabulary.firms:
            return True
    return False


def houses(
    uses: dict[Spelling, list[int]],
    visits: Counter[Spelling],
    table: np.ndarray,
    vocabulary: Vocabulary,
    given_names: set[str],
    recurring: int,
) -> set[Spelling]:
    """The recurring names that people go to and stay at, and that seldom do anything.

    `visits` counts a name's uses after a word such as "at".
    """
    titled = {form.last for form in uses if form.title}

    def is_passive(form: Spelling) -> bool:
        acting = np.isin(table["function"][uses[form]], (codes.SUBJECT, codes.POSSESSOR))
        return form.last not in titled and 4 * int(acting.sum()) < len(acting)

    def is_visited(form: Spelling) -> bool:
        if form.given and form.last in vocabulary.buildings:
            return visits[form] > 0
        is_given = (*form.given, form.last)[0] in given_names  # People are looked at, too.
        return visits[form] >= max(recurring, len(uses[form]) / 4) and not is_given

    found = {f for f in uses if len(uses[f]) >= recurring and is_visited(f) and is_passive(f)}
    short = {Spelling("", form.given[:-1], form.given[-1], "") for form in found if form.given}
    return found | {form for form in short if form in uses and is_passive(form)}


def false_names(mentions: Mentions, page: Page, vocabulary: Vocabulary, recurring: int) -> set[int]:
    """A tagger takes an unknown word that opens a quotation for a name: "Aye", or "Tha'll"."""
    table = mentions.table
    quoted = (table["turn_kind"] == QUOTED) & (table["type"] != PRONOUN)
    quoted &= (table["coordinated"] == 0) & (table["title"] == 0)
    stems = {
        j: _APOSTROPHE.split(page[int(table["head"][j])].lower())[0]
        for j in np.flatnonzero(quoted).tolist()
    }
    speller = Speller(mentions, page, vocabulary)
    named = Counter(stem for j, stem in stems.items() if table["type"][j] == NAME)
    words = {
        stem
        for stem, count in named.items()
        if stem in vocabulary.never_names or (count >= recurring and speller.is_plain_word(stem))
    }
    return {j for j, stem in stems.items() if stem in words}


def _degrees(mentions: Mentions, page: Page) -> set[int]:
    """As the "MD" of the label "Ann Lee, MD:"."""
    table = mentions.table
    if not (table["turn_kind"] == LABELLED).any():
        return set()
    turns = turns_of(mentions)
    is_after = turns.is_label[table["head"]] & np.isin(table["start"] - 2, turns.speaker_token)
    return {j for j in np.flatnonzero(is_after).tolist() if page[int(table["start"][j]) - 1] == ","}


def cut_false_names(
    chains: Chains, mentions: Mentions, page: Page, vocabulary: Vocabulary, recurring: int
) -> None:
    false, alias = false_names(mentions, page, vocabulary, recurring), mentions.table["alias"]
    false = {j for j in false | _degrees(mentions, page) if not alias[j]}
    for j, i in enumerate(chains.antecedent if false else ()):
        if j in false or i in false:
            chains.antecedent[j] = DUMMY
