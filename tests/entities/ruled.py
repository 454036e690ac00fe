"""The rules at work on links or scores that a test has set, so that no weights matter."""

import numpy as np

from spacy_latentcoref.entities.rules import Rules
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.scorers.confidence import Calibration
from spacy_latentcoref.structures.arcs import DUMMY, Links
from tests.structures.cases import all_arcs, part, scored


def mentions_of(nlp, parser, text, hints=None):
    return nlp.get_pipe("latent_coref").resolver.find_mentions(parser(text), hints or Hints())


def decoded(mentions, score, recurring=4, off=()):
    """`score` gives the scores of all arcs."""
    arcs, structure = all_arcs(len(mentions)), part("EntityMention", recurring=recurring)
    return Rules(mentions, recurring, off).decode(
        structure, [scored(arcs, score(arcs))], Calibration()
    )


class _Decoder:
    """Makes the given links, whatever the rules say."""

    def __init__(self, antecedents):
        self._antecedents = antecedents

    def decode(self, table, *_):
        links = Links.empty(len(table))
        links.antecedent[list(self._antecedents)] = list(self._antecedents.values())
        return links


def revised(mentions, antecedents, probability=0.6):
    """What the rules make of these links, which are given by their anaphors."""
    probabilities = np.broadcast_to(probability, len(mentions)), np.zeros((len(mentions), 3))
    return Rules(mentions, recurring=4).decode(_Decoder(antecedents), [], lambda *_: probabilities)


def together(links, one, other):
    return any({one, other} <= set(own) for own in links.entities())


class Story:
    """A mention is found by the words that end with its head, at their last use."""

    def __init__(self, mentions):
        self.mentions = mentions

    def at(self, words):
        doc, table = self.mentions.doc, self.mentions.table
        heads = ((j, head) for j, head in enumerate(table["head"]) if not table["coordinated"][j])
        return max((head, j) for j, head in heads if doc[: head + 1].text.endswith(words))[1]

    def revised(self, links=None):
        """`links` are the scorer's."""
        return revised(self.mentions, {self.at(j): self.at(i) for j, i in (links or {}).items()})

    def is_one(self, first, *others, links=None):
        found = self.revised(links)
        return all(together(found, self.at(first), self.at(other)) for other in others)

    def are_two(self, later, earlier):
        """Whether they stay apart even if the scorer links them."""
        return not self.is_one(later, earlier, links={later: earlier})

    def members(self, plural, links=None):
        found = self.revised(links)
        (first,) = (own[0] for own in found.entities() if self.at(plural) in own)
        heads = self.mentions.table["head"]
        members = found.members[first].mentions if first in found.members else ()
        return [self.mentions.doc[heads[j]].text for j in members]


def groups(links, mentions):
    """Each entity of several mentions, by their head words."""
    words = [mentions.doc[head].text for head in mentions.table["head"].tolist()]
    return [[words[j] for j in own] for own in links.entities() if len(own) > 1]


def never_link(arcs):
    return np.where(arcs.antecedent == DUMMY, 9, 0)


def closest(arcs):
    return np.where(arcs.antecedent == DUMMY, -99, arcs.antecedent - arcs.anaphor)
