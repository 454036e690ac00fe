"""How sure it is that a name is right for a mention, along the chain of links between them."""

from collections.abc import Container, Sequence
from itertools import pairwise

from spacy_latentcoref.entities.record.clusters import Mention


def chain_confidences(
    mentions: Sequence[Mention], saying: Container[Mention]
) -> dict[Mention, float]:
    """For each of an entity's mentions, in text order: the product of the links' confidences on
    the surest path to one that says the name."""
    best = {mention: float(mention in saying) for mention in mentions}
    links = []
    for previous, mention in pairwise(mentions):
        # One whose antecedent is not among them was joined by a hint, or by hand.
        if mention.antecedent is None or mention.antecedent not in best:
            links.append((mention, previous, 1.0))
        else:
            confidence = 1.0 if mention.confidence is None else mention.confidence
            links.append((mention, mention.antecedent, confidence))
    for mention, other, confidence in reversed(links):
        best[other] = max(best[other], best[mention] * confidence)
    for mention, other, confidence in links:
        best[mention] = max(best[mention], best[other] * confidence)
    return best
