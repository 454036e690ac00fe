"""Links "I" and "you", where the text says who speaks and who is spoken to.

A model with a tagger learns from labels that cover only the third person, so it needs these rules.
"""

from collections import defaultdict

import numpy as np

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.evidence import Evidence, where
from spacy_latentcoref.entities.talk import Talk
from spacy_latentcoref.languages import profile
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.dialogue.turn import LABELLED
from spacy_latentcoref.util.symbols import symbols

_COMMAS = frozenset(",，،")


def tagged_speaker(text: Evidence, chains: Chains) -> None:
    """The "I" of a quotation is whoever its speech tag names, and that of a turn is its label."""
    talk, said = text.once(Talk), text.once(_singulars)
    parties: dict[int, int] = {}
    for run, speaker, is_tagged in zip(talk.runs, talk.speakers, talk.is_tagged, strict=True):
        if is_tagged:
            parties |= {j: speaker for turn in run for j in said[turn, codes.FIRST]}
    parties |= _labelled(text, codes.FIRST, text.turns.speaker_token)
    _join(chains, parties)


def named_listener(text: Evidence, chains: Chains) -> None:
    """Its "you" is the other speaker, if tags or labels name just two. Anywhere, it is the
    person whose name opens its sentence: "Ana, you are late"."""
    talk, said, table = text.once(Talk), text.once(_singulars), text.table
    parties: dict[int, int] = {}
    for n in where(talk.follows):
        # Two tags with pronouns may well mean one person.
        is_named = (table["type"][talk.speakers[n - 1 : n + 1]] != PRONOUN).all()
        if talk.is_tagged[n - 1] and talk.is_tagged[n] and is_named:
            for own, other in ((n - 1, n), (n, n - 1)):
                if text.turns.addressee[talk.runs[own][0]] == talk.keys[other]:
                    yous = (j for turn in talk.runs[own] for j in said[turn, codes.SECOND])
                    parties |= dict.fromkeys(yous, talk.speakers[other])
    if len(text.turns.names) == 2:
        parties |= _labelled(text, codes.SECOND, text.turns.addressee_token)
    called = {table["sentence"][j]: j for j in _opening_names(text)}
    for (turn, person), pronouns in said.items():
        for j in pronouns if person == codes.SECOND else ():
            name = called.get(table["sentence"][j])
            if name is not None and table["turn"][name] == turn:
                parties[j] = name
    _join(chains, parties)


def _labelled(text: Evidence, person: int, party_tokens: np.ndarray) -> dict[int, int]:
    said, found = text.once(_singulars), dict[int, int]()
    for turn in np.flatnonzero(text.turns.kind == LABELLED).tolist():
        if (party := text.headed.get(party_tokens[turn])) is not None:
            found |= dict.fromkeys(said[turn, person], party)
    return found


def _singulars(text: Evidence) -> dict[tuple[int, int], list[int]]:
    """By turn and person, the pronouns that the language lists as able to mean one person."""
    table, own = text.table, profile.get_profile(text.lang)
    pronouns = np.flatnonzero((table["type"] == PRONOUN) & (table["slot"] == codes.PHRASE))
    words = ("".join(text.lower(*bounds)) for bounds in table[["start", "end"]][pronouns].tolist())
    found = defaultdict(list)
    listed = own.pronoun_features[own.pronoun_row(symbols(words))]
    for j, features in zip(pronouns, listed, strict=True):
        if features[profile.NUMBER] <= profile.SINGULAR:
            found[int(table["turn"][j]), int(features[profile.PERSON])].append(int(j))
    return found


def _opening_names(text: Evidence) -> list[int]:
    """Those of people that start a sentence, before a comma."""
    table, sentence = text.table, text.tokens.sentence
    is_person = (table["type"] == NAME) & (table["entity_class"] == codes.PERSON)
    return [
        j
        for j in where(is_person)
        if text[table["end"][j]] in _COMMAS
        and ((start := table["start"][j]) == 0 or sentence[start - 1] != sentence[start])
    ]


def _join(chains: Chains, parties: dict[int, int]) -> None:
    """Move each pronoun to its party's entity. A link leads back, and the party may come later."""
    chains.remove(set(parties))
    for pronoun, party in sorted(parties.items()):
        while party > pronoun and chains.antecedent[party] != DUMMY:
            party = chains.antecedent[party]
        if party != pronoun:
            chains.link(max(party, pronoun), min(party, pronoun))
