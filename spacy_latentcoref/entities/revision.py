"""Revises decoded links where the evidence is more than one pair of mentions."""

from collections.abc import Callable

from spacy_latentcoref.entities import clauses
from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.evidence import Evidence
from spacy_latentcoref.entities.former import former_and_latter
from spacy_latentcoref.entities.narrator import part_narrator
from spacy_latentcoref.entities.plurals import join_lists, link_plurals
from spacy_latentcoref.entities.posts import heed_posts
from spacy_latentcoref.entities.speakers import join_speakers
from spacy_latentcoref.entities.spelling import Page
from spacy_latentcoref.entities.strays import cut_faded, part_owners, tie_strays
from spacy_latentcoref.entities.things import cut_false_names
from spacy_latentcoref.entities.vocabulary import Vocabulary, vocabulary_of
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY


def _pass(function: Callable[..., None], *needs: str) -> Callable[[Evidence, Chains], None]:
    def revise(text: Evidence, chains: Chains) -> None:
        given = {"mentions": text.mentions, "table": text.table, "recurring": text.recurring}
        given |= {"page": text.once(_page), "vocabulary": vocabulary_of(text.lang)}
        before = list(chains.antecedent)
        function(chains, *(given[name] for name in needs))
        for j, i in enumerate(chains.antecedent):
            if i != before[j] and i == DUMMY:
                chains.cut(j)
            elif i != before[j]:
                chains.link(j, i, chains.ruling._replace(probability=chains.probability[j]))

    return revise


def _page(text: Evidence) -> Page:
    return Page(text.mentions)


def _former(chains: Chains, mentions: Mentions, vocabulary: Vocabulary) -> None:
    for j, i, probability in former_and_latter(mentions, vocabulary):
        chains.antecedent[j], chains.probability[j] = i, probability


PASSES = {
    "false_name": _pass(cut_false_names, "mentions", "page", "vocabulary", "recurring"),
    "stray_pronoun": _pass(tie_strays, "table"),
    "part_narrator": _pass(part_narrator, "mentions", "page"),
    "post": _pass(heed_posts, "mentions", "vocabulary", "recurring"),
    "former_and_latter": _pass(_former, "mentions", "vocabulary"),
    "idiom": _pass(clauses.free_idioms, "mentions", "vocabulary"),
    "doer": _pass(clauses.give_deeds_a_doer, "mentions", "vocabulary"),
    "themself": _pass(clauses.make_they_one, "table", "vocabulary"),
    "repeated_list": _pass(join_lists, "mentions"),
    "same_speaker": _pass(join_speakers, "mentions"),
    "two_people": _pass(link_plurals, "mentions", "vocabulary"),
    "faded_plural": _pass(cut_faded, "table"),
    "other_owner": _pass(part_owners, "table"),
}
