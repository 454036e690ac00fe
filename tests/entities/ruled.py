"""The rules at work on links or scores that a test has set, so that no weights matter."""

import numpy as np

from spacy_latentcoref.entities.rules import Rules
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.structures.arcs import DUMMY, Links
from tests.structures.cases import all_arcs, part, scored


def mentions_of(nlp, parser, text, hints=None):
    return nlp.get_pipe("latent_coref").resolver.find_mentions(parser(text), hints or Hints())


def known(mentions):
    """With the aliases and genders that decoding obeys."""
    return Rules(mentions, recurring=4).mentions


def decoded(mentions, score, recurring=4, off=()):
    """`score` gives the scores of all arcs."""
    arcs, structure = all_arcs(len(mentions)), part("EntityMention", recurring=recurring)
    return Rules(mentions, recurring, off).decode(
        structure, [scored(arcs, score(arcs))], lambda table, _: np.full(len(table), 0.9)
    )


class _Decoder:
    """Makes the given links, whatever the rules say."""

    def __init__(self, antecedents):
        self._antecedents = antecedents

    def decode(self, table, *_):
        links = Links.empty(len(table))
        links.antecedent[:], links.scores[:] = DUMMY, 0
        links.antecedent[list(self._antecedents)] = list(self._antecedents.values())
        return links


def revised(mentions, antecedents, probability=0.6):
    """What the rules make of these links, which are given by their anaphors."""
    probabilities = np.broadcast_to(probability, len(mentions))
    return Rules(mentions, recurring=4).decode(_Decoder(antecedents), [], lambda *_: probabilities)


def together(links, one, other):
    return any({one, other} <= set(own) for own in links.entities())
