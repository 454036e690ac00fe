"""The resolver's features in Uryupina and Moschitti (2013, Table 4), for the mention-pair model.

The baseline is that of Soon et al. (2001). As in the table, M_i is the antecedent and M_j the
anaphor. Decision trees conjoin such features by themselves and a linear scorer cannot, so here
every feature is conjoined with every other, and all of that with the mention types.
"""

from collections.abc import Sequence

import numpy as np

from spacy_latentcoref.features import relations
from spacy_latentcoref.features.base import Features, FeatureSet
from spacy_latentcoref.languages.profile import DEFINITE, DEMONSTRATIVE, PLURAL, get_profile
from spacy_latentcoref.mentions.properties import NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import ANIMATE, HE, INANIMATE, IT, SHE, WE, Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.hashing import bucket, mix
from spacy_latentcoref.util.jit import jit

# The table's rows and section 5.1's LemmataMatch, in the order in which `_compare` gives them.
NAMES = (
    *"StringMatch MentionType GenderAgree NumberAgree NumberAgreeDual AnimacyAgree".split(),
    *"Compatible Alias DistanceSentence Appositive First_Mention DistanceMarkable".split(),
    *"FirstSecondPerson NonProSalience SpeakerAlias LemmataMatch".split(),
)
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
        self.names = names
        self._columns = np.array([NAMES.index(name) for name in names if name != "MentionType"])

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        values, n = table_values(mentions, arcs), len(self._columns)
        types = np.ascontiguousarray(values[:, NAMES.index("MentionType")])
        ids = np.empty((len(arcs), n * (n + 1) + 1), dtype=np.int32)
        _conjoin(values, self._columns, types, self.arc_rows - 1, ids)
        return Features.of_ids(ids)


def table_values(mentions: Mentions, arcs: Arcs) -> np.ndarray:
    """(arcs, NAMES), all 0 for a dummy arc. Agreement is 0 unknown, 1 yes and 2 no."""
    values = np.zeros((len(arcs), len(NAMES)), dtype=np.int64)
    animacy, is_first, earlier = mentions.once("soon", _properties)
    _compare(mentions.table, animacy, is_first, earlier, arcs.anaphor, arcs.antecedent, values)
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
        return 1 if a.speaker == b.speaker else 2
    speaking = 1 <= a.person <= 2 or 1 <= b.person <= 2
    return relations.agreement(a.referent, b.referent) if speaking else 0


@jit
def _compare(
    table: np.ndarray,
    animacy: np.ndarray,
    is_first: np.ndarray,
    earlier: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    values: np.ndarray,
) -> None:
    for arc in range(len(anaphor)):
        j, i = anaphor[arc], antecedent[arc]
        if i == DUMMY:
            continue
        a, b, row = table[j], table[i], values[arc]
        row[0] = a.string == b.string
        row[1] = _mention_types(a, b)
        row[2] = relations.gender_agreement(a.gender, b.gender)
        row[3] = relations.agreement(min(a.number, PLURAL), min(b.number, PLURAL))
        row[4] = relations.agreement(a.number, b.number)
        row[5] = relations.agreement(animacy[j], animacy[i])
        row[6] = row[2] != 2 and row[4] != 2 and a.start >= b.end
        row[7] = relations.is_alias(a, b)
        row[8] = bucket(a.sentence - b.sentence)
        row[9] = relations.equation(a, b) == 1
        row[10] = is_first[i]
        row[11] = bucket(j - i)
        row[12] = 2 * (1 <= b.person <= 2) + (1 <= a.person <= 2)
        row[13] = 0 if b.type == PRONOUN else 1 + bucket(earlier[i])
        row[14] = _speaker_alias(a, b)
        row[15] = a.lemmas == b.lemmas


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
