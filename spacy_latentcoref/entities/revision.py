"""Revises decoded links where the evidence is more than one pair of mentions."""

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.clauses import heed_clauses
from spacy_latentcoref.entities.former import former_and_latter
from spacy_latentcoref.entities.identities import with_identities
from spacy_latentcoref.entities.narrator import part_narrator
from spacy_latentcoref.entities.plurals import join_lists, link_plurals
from spacy_latentcoref.entities.posts import heed_posts
from spacy_latentcoref.entities.speakers import join_speakers
from spacy_latentcoref.entities.spelling import Page
from spacy_latentcoref.entities.strays import cut_faded, part_owners, tie_strays
from spacy_latentcoref.entities.things import cut_false_names
from spacy_latentcoref.entities.vocabulary import vocabulary_of
from spacy_latentcoref.mentions.table import Mentions


def revise(chains: Chains, mentions: Mentions, recurring: int) -> None:
    vocabulary = vocabulary_of(mentions.doc.lang_)
    if vocabulary is None or not recurring:
        return
    mentions = with_identities(mentions, recurring)
    page = Page(mentions)
    cut_false_names(chains, mentions, page, vocabulary, recurring)
    tie_strays(chains, mentions.table)
    part_narrator(chains, mentions, page)
    heed_posts(chains, mentions, vocabulary, recurring)
    for j, (i,), probability in former_and_latter(mentions, vocabulary):
        chains.antecedent[j], chains.probability[j] = i, probability
    heed_clauses(chains, mentions, vocabulary)
    join_lists(chains, mentions)
    join_speakers(chains, mentions)
    link_plurals(chains, mentions, vocabulary)
    cut_faded(chains, mentions.table)
    part_owners(chains, mentions.table)
