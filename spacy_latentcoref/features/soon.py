"""The resolver's features in Uryupina and Moschitti (2013, Table 4), for the mention-pair model.

The baseline is that of Soon et al. (2001). As in the table, M_i is the antecedent and M_j the
anaphor. Decision trees conjoin such features by themselves and a linear scorer cannot, so here
every feature is conjoined with every other, and all of that with the mention types.
"""

from collections.abc import Sequence

import numpy as np

from spacy_latentcoref.features import relations
from spacy_latentcoref.features.base import Features, FeatureSet
from spacy_latentcoref.features.named import Catalogue, Feature
from spacy_latentcoref.features.relations import DIFFERENT, SAME
from spacy_latentcoref.languages.profile import DEFINITE, DEMONSTRATIVE, PLURAL, get_profile
from spacy_latentcoref.mentions.codes import ANIMATE, FIRST, HE, INANIMATE, IT, SECOND, SHE, WE
from spacy_latentcoref.mentions.properties import NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.hashing import bucket, mix
from spacy_latentcoref.util.jit import jit

# The table's rows and section 5.1's LemmataMatch, under the paper's names.
CATALOGUE = Catalogue(
    Feature("StringMatch", 2, "The same words, determiners aside"),
    Feature("MentionType", 64, "Both types, and a definite or demonstrative anaphor"),
    Feature("GenderAgree", 3, "Whether the genders agree"),
    Feature("NumberAgree", 3, "With the dual as a plural"),
    Feature("NumberAgreeDual", 3, "With the dual apart"),
    Feature("AnimacyAgree", 3, "Whether the animacies agree"),
    Feature("Compatible", 2, "No clash of gender or number, and no overlap"),
    Feature("Alias", 2, "An acronym or a part of a name"),
    Feature("DistanceSentence", 16, "Sentences between them"),
    Feature("Appositive", 2, "An apposition"),
    Feature("First_Mention", 2, "The antecedent opens its sentence"),
    Feature("DistanceMarkable", 16, "Mentions between them"),
    Feature("FirstSecondPerson", 4, "Which of them is I, we or you"),
    Feature("NonProSalience", 17, "Earlier uses of the antecedent's head"),
    Feature("SpeakerAlias", 3, "Both stand for one speaker"),
    Feature("LemmataMatch", 2, "The same lemmas"),
)
NAMES = tuple(feature.name for feature in CATALOGUE.features)
_COMMON = ("StringMatch", "MentionType", "GenderAgree")
BASELINE = (*_COMMON, "NumberAgree", "AnimacyAgree", "Alias", "DistanceSentence", "Appositive")
ARABIC = (
    *_COMMON,
    *("NumberAgreeDual", "Compatible", "First_Mention", "DistanceMarkable"),
    *("FirstSecondPerson", "NonProSalience", "LemmataMatch"),
)
CHINESE = (*_COMMON, "NumberAgree", "AnimacyAgree", "DistanceSentence", "SpeakerAlias")


class SoonFeatures(FeatureSet):
    """`names` is one column of the table."""

    arc_rows = 1 << 18

    def __init__(self, names: Sequence[str]) -> None:
        self.names, self.used = names, {"arcs": CATALOGUE.current()}

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        used, values = self.used["arcs"], table_values(mentions, arcs)
        types = np.ascontiguousarray(values[:, NAMES.index("MentionType")])
        # A feature is hashed with its place in the weights' record.
        places = [feature.name for feature in used.features]
        columns = np.array([places.index(name) for name in self.names if name != "MentionType"])
        ids = np.empty((len(arcs), len(columns) * (len(columns) + 1) + 1), dtype=np.int32)
        _conjoin(values.take(used.columns, axis=1), columns, types, self.arc_rows - 1, ids)
        return Features.of_ids(ids)


def table_values(mentions: Mentions, arcs: Arcs) -> np.ndarray:
    """(arcs, NAMES), all 0 for a dummy arc."""
    records, values = CATALOGUE.blank(len(arcs))
    animacy, is_first, earlier = mentions.once("soon", _properties)
    _compare(mentions.table, animacy, is_first, earlier, arcs.anaphor, arcs.antecedent, records)
    return values


def animacy_of(mentions: Mentions) -> np.ndarray:
    """The records' animacy, and that of third person pronouns where their gender is natural."""
    table = mentions.table
    animacy = table["animacy"].copy()
    if not get_profile(mentions.doc.lang_).grammatical_gender:
        animacy[(table["form"] == HE) | (table["form"] == SHE)] = ANIMATE
        animacy[table["form"] == IT] = INANIMATE
    return animacy


def _properties(mentions: Mentions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Animacy, being first in the sentence, and the count of earlier mentions with the head."""
    table = mentions.table
    order = np.argsort(table["head_word"], kind="stable")
    heads = table["head_word"][order]
    earlier = np.empty(len(table), dtype=np.int64)
    earlier[order] = np.arange(len(table)) - heads.searchsorted(heads)
    return animacy_of(mentions), np.diff(table["sentence"], prepend=-1) != 0, earlier


@jit
def _mention_types(a: relations.Record, b: relations.Record) -> int:
    """Both types, and whether the anaphor is a definite or a demonstrative noun phrase."""
    marked = a.type == NOMINAL and a.definiteness in (DEFINITE, DEMONSTRATIVE)
    return 16 * b.type + 4 * a.type + (a.definiteness if marked else 0)


@jit
def _speaker_alias(a: relations.Record, b: relations.Record) -> int:
    """Whether a first or second person pronoun and the other mention stand for one speaker."""
    if a.form == WE and b.form == WE:
        return SAME if a.speaker == b.speaker else DIFFERENT
    speaking = FIRST <= a.person <= SECOND or FIRST <= b.person <= SECOND
    return relations.agreement(a.referent, b.referent) if speaking else 0


@jit
def _compare(
    table: np.ndarray,
    animacy: np.ndarray,
    is_first: np.ndarray,
    earlier: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    out: np.ndarray,
) -> None:
    for arc in range(len(anaphor)):
        j, i = anaphor[arc], antecedent[arc]
        if i == DUMMY:
            continue
        a, b, row = table[j], table[i], out[arc]
        row.StringMatch = a.string == b.string
        row.MentionType = _mention_types(a, b)
        row.GenderAgree = relations.gender_agreement(a.gender, b.gender)
        row.NumberAgree = relations.agreement(min(a.number, PLURAL), min(b.number, PLURAL))
        row.NumberAgreeDual = relations.agreement(a.number, b.number)
        row.AnimacyAgree = relations.agreement(animacy[j], animacy[i])
        row.Compatible = (
            DIFFERENT not in (row.GenderAgree, row.NumberAgreeDual) and a.start >= b.end
        )
        row.Alias = relations.is_alias(a, b)
        row.DistanceSentence = bucket(a.sentence - b.sentence)
        row.Appositive = relations.equation(a, b) == relations.APPOSED
        row.First_Mention = is_first[i]
        row.DistanceMarkable = bucket(j - i)
        row.FirstSecondPerson = 2 * (FIRST <= b.person <= SECOND) + (FIRST <= a.person <= SECOND)
        row.NonProSalience = 0 if b.type == PRONOUN else 1 + bucket(earlier[i])
        row.SpeakerAlias = _speaker_alias(a, b)
        row.LemmataMatch = a.lemmas == b.lemmas


@jit
def _conjoin(
    values: np.ndarray, columns: np.ndarray, types: np.ndarray, mask: int, ids: np.ndarray
) -> None:
    keys = np.empty(len(columns), np.int64)
    for arc in range(len(values)):
        ids[arc, 0] = (mix(types[arc], -1) >> 20) & mask
        count = 1
        for k in range(len(columns)):
            keys[k] = 64 * columns[k] + values[arc, columns[k]]
            # A feature with itself is that feature alone.
            for other in range(k + 1):
                key = mix(keys[k], keys[other])
                ids[arc, count] = (key >> 20) & mask
                ids[arc, count + 1] = (mix(key, types[arc]) >> 20) & mask
                count += 2
