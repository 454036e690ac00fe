"""The features of Martschat and Strube (2015, section 5.2)."""

import numpy as np
from spacy.symbols import NUM

from spacy_latentcoref.features import relations
from spacy_latentcoref.features.base import Features, FeatureSet
from spacy_latentcoref.features.named import HASHED, Catalogue, Feature
from spacy_latentcoref.features.soon import animacy_of
from spacy_latentcoref.languages.lexicon import GROUP, LOCATION, NUMERIC, PERSON, TIME
from spacy_latentcoref.mentions.codes import ANIMATE
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.hashing import bucket, mix
from spacy_latentcoref.util.jit import jit

PROPERTIES = Catalogue(
    Feature("form", HASHED, "The mention type"),
    Feature("gender", HASHED, "The gender"),
    Feature("number", HASHED, "The number"),
    Feature("semantic_class", HASHED, "The semantic class"),
    Feature("entity_type", HASHED, "The type of named entity"),
    Feature("function", HASHED, "The grammatical function"),
    Feature("length", HASHED, "The length in tokens"),
    Feature("head", HASHED, "The head word"),
    Feature("first_word", HASHED, "The first word"),
    Feature("last_word", HASHED, "The last word"),
    Feature("previous_word", HASHED, "The word before it"),
    Feature("next_word", HASHED, "The word after it"),
    Feature("margin", HASHED, "The detector's margin"),
)
RELATIONS = Catalogue(
    Feature("sentence_distance", 16, "Sentences between them"),
    Feature("modifiers_agree", 2, "The antecedent has all the anaphor's modifiers"),
    Feature("embedded", 2, "The anaphor is inside the antecedent"),
    Feature("string_match", 2, "The same words"),
    Feature("head_match", 2, "The same head"),
    Feature("alias", 2, "An acronym, a part of a name, or a hinted alias"),
    Feature("same_speaker", 2, "The same speaker"),
)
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
        self.used = {"mentions": PROPERTIES.current(), "arcs": RELATIONS.current()}

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        properties = mentions.once("paper", _properties).take(self.used["mentions"].columns, axis=1)
        related = *RELATIONS.blank(1), self.used["arcs"].columns
        ids = np.empty((len(arcs), 4 * (3 * properties.shape[1] + len(related[2]))), dtype=np.int32)
        ends = arcs.anaphor, arcs.antecedent
        _conjoin(mentions.table, properties, *related, *ends, self.arc_rows - 1, ids)
        return Features.of_ids(ids)


def _properties(mentions: Mentions) -> np.ndarray:
    table, tokens = mentions.table, mentions.tokens
    before, after = mentions.neighbours()
    words = np.append(tokens.lower, 0)
    out, values = PROPERTIES.blank(len(table))
    out["form"] = table["form"]
    out["gender"] = table["gender"]
    out["number"] = table["number"]
    out["semantic_class"] = _semantic_classes(mentions)
    out["entity_type"] = tokens.entity_type[table["head"]]
    out["function"] = table["function"]
    out["length"] = np.minimum(table["end"] - table["start"], _LONGEST)
    out["head"] = table["head_word"]
    out["first_word"] = words[table["start"]]
    out["last_word"] = words[table["end"] - 1]
    out["previous_word"] = words[before]
    out["next_word"] = words[after]
    out["margin"] = np.clip(np.floor(mentions.margins * 2), -4, 4)
    return values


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
    records: np.ndarray,
    related: np.ndarray,
    columns: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    mask: int,
    ids: np.ndarray,
) -> None:
    width, out = properties.shape[1], records[0]
    values = np.empty(3 * width + len(columns), np.int64)
    for arc in range(len(anaphor)):
        j, i = anaphor[arc], antecedent[arc]
        if i == DUMMY:
            continue
        a, b = table[j], table[i]
        for k in range(width):
            values[3 * k], values[3 * k + 1] = properties[j, k], properties[i, k]
            values[3 * k + 2] = mix(properties[j, k], properties[i, k])
        out.sentence_distance = bucket(a.sentence - b.sentence)
        out.modifiers_agree = a.modifiers & ~b.words == 0
        out.embedded = a.end <= b.end
        out.string_match = a.string == b.string
        out.head_match = a.head_word == b.head_word
        out.alias = relations.is_alias(a, b) or (a.alias != 0 and a.alias == b.alias)
        out.same_speaker = a.speaker == b.speaker
        for k in range(len(columns)):
            values[3 * width + k] = related[0, columns[k]]
        for k in range(len(values)):
            key = mix(values[k], k)
            ids[arc, 4 * k] = (key >> 20) & mask
            ids[arc, 4 * k + 1] = (mix(key, a.form) >> 20) & mask
            ids[arc, 4 * k + 2] = (mix(key, 32 + b.form) >> 20) & mask
            ids[arc, 4 * k + 3] = (mix(key, 64 + 32 * a.form + b.form) >> 20) & mask
