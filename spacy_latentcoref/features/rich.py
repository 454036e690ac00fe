"""The default model's features. A network conjoins them, so few are conjoined here."""

import numpy as np

from spacy_latentcoref.features import relations, rich_mentions
from spacy_latentcoref.features.base import Features, FeatureSet
from spacy_latentcoref.languages.lexicon import DIMENSIONS, VECTOR_LENGTH
from spacy_latentcoref.languages.profile import FEMININE
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.mentions.table import (
    ANIMATE,
    EVEN_FORM,
    EVEN_GENDER,
    HE,
    INANIMATE,
    IT,
    N_FORMS,
    Mentions,
)
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.hashing import bucket, hash_columns
from spacy_latentcoref.util.jit import jit

# The number of values of each feature in `_relate`, in its order.
_SIZES = np.array(
    [
        *(32, 32, 16, N_FORMS * N_FORMS, 96),
        *(32, 32, 32, 8, 16, 8, 12),
        *(50, 32, 18, 48, 64),
        *(64, 24, 24, 16),
        *(16, 48, 48, 8, 16, 24),
        *(100, 66, 66, 64, 33, 8),
        *(24, 12, 12),
        *(12, 12, 12),
    ]
)
_OFFSETS = np.concatenate([[0], _SIZES.cumsum()])


class RichFeatures(FeatureSet):
    arc_rows = int(_OFFSETS[-1])

    def __init__(self, lexical: bool, bits: int) -> None:
        self.lexical, self.bits = lexical, bits
        self.mention_rows = 1 << bits
        self.mention_dimensions = 3 * DIMENSIONS if lexical else 0

    def for_mentions(self, mentions: Mentions) -> Features:
        ids = hash_columns(rich_mentions.feature_values(mentions, self.lexical), self.bits)
        if self.lexical:
            return Features(ids, rich_mentions.word_vectors(mentions))
        return Features.of_ids(ids)

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        ids = np.empty((len(arcs), len(_SIZES)), dtype=np.int32)
        vectors, head, role = mentions.lexicon.vectors, mentions.tokens.head, mentions.tokens.role
        _relate(mentions.table, head, role, vectors, arcs.anaphor, arcs.antecedent, ids)
        return Features.of_ids(ids)


@jit
def _similarity(vectors: np.ndarray, first: int, second: int) -> int:
    """0 for an unknown word, else the cosine in steps from 1 to 11."""
    if first == 0 or second == 0:
        return 0
    dot = 0
    for k in range(vectors.shape[1]):
        dot += int(np.int32(vectors[first, k]) * np.int32(vectors[second, k]))
    return min(max(2 + dot * 10 // VECTOR_LENGTH**2, 1), 11)


@jit
def _relate(
    table: np.ndarray,
    head: np.ndarray,
    role: np.ndarray,
    vectors: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    ids: np.ndarray,
) -> None:
    # Among the closer antecedents: those that agree, those also subjects, those with this head.
    agreeing = subjects = namesakes = 0
    for arc in range(len(anaphor)):
        j, i = anaphor[arc], antecedent[arc]
        if i == DUMMY:
            agreeing = subjects = namesakes = 0
            continue
        a, b = table[j], table[i]
        pronoun = int(a.type == PRONOUN)
        either = int(pronoun or b.type == PRONOUN)
        match = relations.string_match(a, b)
        same_head = int(match >= 2)
        # 0 with a pronoun; else 1, 2 for heads that match, 3 for two names.
        setting = 0 if either else 3 if a.type == NAME and b.type == NAME else 1 + same_head
        gender = relations.gender_agreement(a.gender, b.gender)
        number = relations.agreement(a.number, b.number)
        agrees = int(gender != 2 and number != 2 and max(a.person, b.person) % 3 == 0)
        if EVEN_FORM[a.form] == HE and b.animacy == INANIMATE and b.gender_strength < 3:
            agrees = int(b.type == NAME and b.entity_class <= 1 and agrees == 1)
        if (a.form == IT and b.animacy == ANIMATE) or a.end <= b.end:
            agrees = 0
        agrees = 1 if a.form == b.form and pronoun else agrees
        viewer = a.gender if 0 < a.gender <= FEMININE else b.gender
        sentences = a.sentence - b.sentence
        below = above = inside = 0
        up = down = 9
        over_anaphor = over_antecedent = 32
        if sentences == 0 and either:
            up, down, top, other_top = relations.meeting(a.head, b.head, head)
            if up < 8:
                over_anaphor, over_antecedent = role[top], role[other_top]
        if sentences == 0:
            below = relations.steps_up(a.head, b.governor, head)
            above = relations.steps_up(b.head, a.governor, head)
            inside = relations.steps_up(a.head, b.head, head)
        binder = 0 if not pronoun else min(max(a.pronoun_kind, 1), 3)
        same_governor = a.governor == b.governor
        same_predicate = a.governor_lemma == b.governor_lemma and not same_governor
        deictic = 1 if a.person == 1 else 2 if a.person == 2 else 0
        kin = 1 if a.synset == b.synset else 2 if a.synset == b.hypernym else 0
        kin = kin or (3 if a.hypernym == b.synset else 4 if a.hypernym == b.hypernym else 0)
        kin = 0 if either or a.synset == 0 else kin or (5 if a.supersense == b.supersense else 0)
        names = 0
        if not either:
            names = 3 * relations.agreement(a.first_name, b.first_name) + (
                1 if a.last_name == b.last_name else 0
            )
            if a.last_name == b.first_name or a.first_name == b.last_name:
                names = 2
        mentioned = relations.contains_word(b.words, a.head_word) + 2 * relations.contains_word(
            a.words, b.head_word
        )
        values = (
            2 * bucket(sentences) + pronoun,
            2 * bucket(j - i) + pronoun,
            bucket((a.start - b.end) // 2),
            EVEN_FORM[a.form] * N_FORMS + EVEN_FORM[b.form],
            (match * 4 + a.type) * 4 + b.type,
            # Wording.
            setting * 8 + relations.set_relation(a.words, b.words),
            setting * 8 + relations.set_relation(a.modifiers, b.modifiers),
            setting * 8 + relations.set_relation(a.name_words, b.name_words),
            relations.set_relation(a.numbers, b.numbers) * same_head,
            setting * 4 + mentioned,
            setting * 2 + relations.is_acronym(a, b),
            names if setting == 3 else 11,
            # Agreement.
            (EVEN_GENDER[a.gender] * 5 + relations.seen_from(b.gender, viewer)) * 2 + either,
            (a.number * 4 + b.number) * 2 + either,
            (a.animacy * 3 + b.animacy) * 2 + either,
            (gender * 4 + min(a.gender_strength, b.gender_strength)) * 4 + setting,
            a.entity_class * 8 + b.entity_class,
            # Speakers.
            (a.turn_kind * 4 + b.turn_kind) * 4 + (a.turn == b.turn) + 2 * (a.speaker == b.speaker),
            (relations.agreement(a.referent, b.referent) * 4 + b.person) * 2 + (deictic > 0),
            (deictic * 4 + b.person) * 2 + (a.speaker == b.speaker),
            (a.named_by == b.head) + 2 * (b.named_by == a.head) + 4 * deictic,
        )
        # numba takes no tuple of more than 30 items.
        values_of_context = (
            # Binding and parallelism.
            relations.nesting(a, b) * 4 + binder,
            ((min(below, 4) if not same_governor else 5) * 4 + binder) * 2 + (b.function == 0),
            (min(above, 5) * 2 + (b.type == PRONOUN)) * 4 + min(a.function, 2),
            inside,
            relations.equation(a, b) * 4 + binder,
            (min(sentences, 2) * 2 + (a.function == b.function)) * 4
            + same_predicate * 2
            + (b.function == 0),
            up * 10 + down,
            over_anaphor * 2 + (down <= 1),
            over_antecedent * 2 + (up <= 1),
            (min(sentences, 3) * 8 + b.function) * 2 + pronoun,
            binder * 8 + b.function if same_governor else 32,
            (a.first_word == b.first_word) * 4 + setting,
            # Competition.
            (min(agreeing, 5) * 2 + agrees) * 2 + pronoun,
            (min(subjects, 2) * 2 + agrees) * 2 + (b.function == 0),
            min(namesakes, 5) * 2 + same_head,
            # Meaning.
            0 if either else _similarity(vectors, a.vector, b.vector),
            _similarity(vectors, a.predicate_vector, b.vector) * (b.type != PRONOUN),
            kin * 2 + same_head,
        )
        for k, value in enumerate(values + values_of_context):
            ids[arc, k] = _OFFSETS[k] + value
        agreeing += agrees
        subjects += agrees and b.function == 0
        namesakes += same_head
