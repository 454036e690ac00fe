"""The features of Martschat and Strube (2015, section 5.2)."""

import numpy as np
from spacy.symbols import NUM

from spacy_latentcoref.features import relations
from spacy_latentcoref.features.base import Features, FeatureSet
from spacy_latentcoref.features.hashing import bucket, mix
from spacy_latentcoref.features.mentions import Mentions
from spacy_latentcoref.jit import jit
from spacy_latentcoref.languages.lexicon import LOCATION, NUMERIC, PERSON, TIME
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY, Arcs

_N_RELATIONS = 8


class PaperFeatures(FeatureSet):
    """Each property of the anaphor, the antecedent and both, and each relation between them;
    all of these alone, and conjoined with the mention type of the anaphor, antecedent and both.

    Beside the paper's own, a detector's margin is one more property.
    """

    def __init__(self, bits: int) -> None:
        self.arc_rows = 1 << bits

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        properties = mentions.once("paper", _properties)
        ids = np.empty((len(arcs), 4 * (3 * properties.shape[1] + _N_RELATIONS)), dtype=np.int32)
        _conjoin(mentions.table, properties, arcs.anaphor, arcs.antecedent, self.arc_rows - 1, ids)
        return Features.of_ids(ids)


def _properties(mentions: Mentions) -> np.ndarray:
    table, tokens = mentions.table, mentions.tokens
    before, after = mentions.neighbours()
    words = np.append(tokens.lower, 0)
    semantic = mentions.lexicon.semantic_class[table["head_row"]].astype(np.int64)
    by_entity = np.array([0, PERSON, 0, LOCATION, LOCATION, TIME, 0, 0])[table["entity_class"]]
    semantic = np.where(by_entity, by_entity, semantic)
    semantic = np.where(table["type"] == PRONOUN, PERSON * table["animacy"], semantic)
    semantic[tokens.pos[table["head"]] == NUM] = NUMERIC
    columns = [
        table["form"],
        table["gender"],
        table["number"],
        semantic,
        tokens.entity_type[table["head"]],
        table["function"],
        np.minimum(table["end"] - table["start"], 12),
        table["head_word"],
        words[table["start"]],
        words[table["end"] - 1],
        words[before],
        words[after],
        np.clip(np.floor(mentions.margins * 2), -4, 4).astype(np.int64),
    ]
    return np.stack(columns, axis=1)


@jit
def _conjoin(
    table: np.ndarray,
    properties: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    mask: int,
    ids: np.ndarray,
) -> None:
    width = properties.shape[1]
    values = np.empty(3 * width + _N_RELATIONS, np.int64)
    for arc in range(len(anaphor)):
        j, i = anaphor[arc], antecedent[arc]
        if i == DUMMY:
            continue
        a, b = table[j], table[i]
        for k in range(width):
            values[3 * k], values[3 * k + 1] = properties[j, k], properties[i, k]
            values[3 * k + 2] = mix(properties[j, k], properties[i, k])
        k = 3 * width
        values[k] = bucket(a.sentence - b.sentence)
        values[k + 1] = a.modifiers & ~b.words == 0
        values[k + 2] = a.end <= b.end
        values[k + 3] = a.string == b.string
        values[k + 4] = a.head_word == b.head_word
        values[k + 5] = relations.is_alias(a, b) or (a.alias != 0 and a.alias == b.alias)
        values[k + 6] = a.speaker == b.speaker
        values[k + 7] = relations.agreement(a.referent, b.referent)
        for k in range(len(values)):
            key = mix(values[k], k)
            ids[arc, 4 * k] = (key >> 20) & mask
            ids[arc, 4 * k + 1] = (mix(key, a.form) >> 20) & mask
            ids[arc, 4 * k + 2] = (mix(key, 32 + b.form) >> 20) & mask
            ids[arc, 4 * k + 3] = (mix(key, 64 + 32 * a.form + b.form) >> 20) & mask
