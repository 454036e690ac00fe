"""The features of Martschat and Strube (2015, section 5.2)."""

import numpy as np
from spacy.symbols import NUM

from spacy_latentcoref.features import relations
from spacy_latentcoref.features.base import Features, FeatureSet
from spacy_latentcoref.features.soon import animacy_of
from spacy_latentcoref.languages.lexicon import GROUP, LOCATION, NUMERIC, PERSON, TIME
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.mentions.table import ANIMATE, Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.hashing import bucket, mix
from spacy_latentcoref.util.jit import jit

_N_RELATIONS = 7
_LONGEST = 12  # longer mentions are too rare for a weight each
_CLASS_OF_ENTITY = np.array([0, PERSON, GROUP, LOCATION, LOCATION, TIME, 0, 0])


class PaperFeatures(FeatureSet):
    """Each property of the anaphor, the antecedent and both, and each relation between them;
    all of these alone, and conjoined with the mention type of the anaphor, antecedent and both.

    The mention type is `form`: a name, a noun by its determiner, or a pronoun's citation form.
    The only addition to the paper's list is the detector's margin, as one more property.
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
    columns = [
        table["form"],
        table["gender"],
        table["number"],
        _semantic_classes(mentions),
        tokens.entity_type[table["head"]],
        table["function"],
        np.minimum(table["end"] - table["start"], _LONGEST),
        table["head_word"],
        words[table["start"]],
        words[table["end"] - 1],
        words[before],
        words[after],
        np.clip(np.floor(mentions.margins * 2), -4, 4).astype(np.int64),
    ]
    return np.stack(columns, axis=1)


def _semantic_classes(mentions: Mentions) -> np.ndarray:
    """From WordNet, unless the head is a number, a pronoun or in an entity of a known class."""
    table = mentions.table
    semantic = mentions.lexicon.semantic_class[table["head_row"]].astype(np.int64)
    by_entity = _CLASS_OF_ENTITY[table["entity_class"]]
    semantic = np.where(by_entity, by_entity, semantic)
    semantic = np.where(
        table["type"] == PRONOUN, PERSON * (animacy_of(mentions) == ANIMATE), semantic
    )
    semantic[mentions.tokens.pos[table["head"]] == NUM] = NUMERIC
    return semantic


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
        # Distance, modifier agreement, embedding, string, head and alias match, same speaker.
        values[k] = bucket(a.sentence - b.sentence)
        values[k + 1] = a.modifiers & ~b.words == 0
        values[k + 2] = a.end <= b.end
        values[k + 3] = a.string == b.string
        values[k + 4] = a.head_word == b.head_word
        values[k + 5] = relations.is_alias(a, b) or (a.alias != 0 and a.alias == b.alias)
        values[k + 6] = a.speaker == b.speaker
        for k in range(len(values)):
            key = mix(values[k], k)
            ids[arc, 4 * k] = (key >> 20) & mask
            ids[arc, 4 * k + 1] = (mix(key, a.form) >> 20) & mask
            ids[arc, 4 * k + 2] = (mix(key, 32 + b.form) >> 20) & mask
            ids[arc, 4 * k + 3] = (mix(key, 64 + 32 * a.form + b.form) >> 20) & mask
