"""Links that the user's hints rule out or demand, whatever their scores."""

import numpy as np

from spacy_latentcoref.entities.records import given_speaker
from spacy_latentcoref.features.relations import DIFFERENT, agreement
from spacy_latentcoref.mentions.codes import HE, IT
from spacy_latentcoref.structures.arcs import DUMMY, LAST_RESORT, ScoredArcs
from spacy_latentcoref.util.jit import Record, jit


def apply_constraints(mentions: np.ndarray, scored: ScoredArcs) -> None:
    arcs = scored.arcs
    run = mentions[arcs.rows]
    alias, hinted = mentions["alias"], mentions["hinted_gender"]
    if not any(
        map(np.count_nonzero, (run["alias"], run["hinted_gender"], hinted[arcs.antecedent]))
    ):
        return
    j, i = arcs.anaphor, arcs.antecedent
    linking = i != DUMMY

    def stated_gender(index: np.ndarray) -> np.ndarray:
        form = mentions["form"][index]
        by_pronoun = mentions["gender"][index] * ((form >= HE) & (form <= IT))
        return np.where(hinted[index], hinted[index], by_pronoun)

    later, earlier = stated_gender(j), stated_gender(i)
    ruled_out = ((hinted[j] | hinted[i]) > 0) & (later * earlier > 0) & (later != earlier)
    ruled_out |= (alias[j] * alias[i] > 0) & (alias[j] != alias[i])
    demanded = linking & (alias[j] > 0) & (alias[j] == alias[i])
    settled = arcs.any_of_anaphor(demanded)
    # Only the closest, since rivals in the same entity would take from the link's probability.
    demanded &= np.arange(len(arcs)) == arcs.first_flagged(demanded)[arcs.owner]
    scored.scores[linking & (ruled_out | settled) & ~demanded] = -np.inf
    scored.scores[settled & ~linking] = LAST_RESORT


@jit
def contradicts_hints(mention: Record, entity: Record) -> bool:
    if agreement(given_speaker(mention), entity.given_speaker) == DIFFERENT:
        return True
    if agreement(mention.alias, entity.alias) == DIFFERENT:
        return True
    if mention.hinted_gender and entity.hinted_gender:
        return mention.hinted_gender != entity.hinted_gender
    if entity.hinted_gender and HE <= mention.form <= IT:
        return entity.hinted_gender != mention.gender
    return False
