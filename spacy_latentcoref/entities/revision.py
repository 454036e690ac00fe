"""Revises decoded links where the evidence is more than one pair of mentions."""

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.former import former_and_latter
from spacy_latentcoref.entities.identities import with_identities
from spacy_latentcoref.entities.plurals import link_plurals
from spacy_latentcoref.entities.strays import tie_strays
from spacy_latentcoref.entities.vocabulary import vocabulary_of
from spacy_latentcoref.mentions.table import Mentions


def revise(chains: Chains, mentions: Mentions, recurring: int) -> None:
    vocabulary = vocabulary_of(mentions.doc.lang_)
    if vocabulary is None or not recurring:
        return
    mentions = with_identities(mentions, recurring)
    tie_strays(chains, mentions.table)
    for j, (i,), probability in former_and_latter(mentions, vocabulary):
        chains.antecedent[j], chains.probability[j] = i, probability
    link_plurals(chains, mentions, vocabulary)
