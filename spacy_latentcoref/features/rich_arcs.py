"""The default variant's description of an arc. Throughout, `a` is the anaphor and `b` the other."""

import numpy as np

from spacy_latentcoref.features import relations
from spacy_latentcoref.features.named import Catalogue, Feature, Selection
from spacy_latentcoref.features.relations import DIFFERENT, FAR, SAME_LEMMA
from spacy_latentcoref.languages.lexicon import VECTOR_LENGTH
from spacy_latentcoref.languages.profile import FEMININE, PERSONAL, REFLEXIVE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.codes import EVEN_FORM, EVEN_GENDER, N_FORMS, SUBJECT
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.hashing import bucket
from spacy_latentcoref.util.jit import Record, across, jit, lanes

CATALOGUE = Catalogue(
    Feature("sentence_distance", 32, "Sentences between them, for a pronoun or not"),
    Feature("mention_distance", 32, "Mentions between them, for a pronoun or not"),
    Feature("token_distance", 16, "Tokens between them"),
    Feature("forms", N_FORMS * N_FORMS, "Both forms"),
    Feature("string_match", 96, "How much of their strings match, and both types"),
    Feature("shared_words", 32, "How their content words overlap, by the kind of pair"),
    Feature("shared_modifiers", 32, "How the words before their heads overlap"),
    Feature("shared_name_words", 32, "How the words of their names overlap"),
    Feature("shared_numbers", 8, "How their numbers overlap, if the heads match"),
    Feature("head_in_other", 16, "Whether each one's head is among the other's words"),
    Feature("acronym", 8, "Whether one is the other's initials"),
    Feature("name_parts", 12, "How the first and last words of two names agree"),
    Feature("genders", 50, "Both genders, with masculine and feminine alike"),
    Feature("numbers", 32, "Both numbers"),
    Feature("animacies", 18, "Both animacies"),
    Feature("gender_agreement", 48, "Whether the genders agree, and how sure that is"),
    Feature("entity_classes", 64, "Both classes of named entity"),
    Feature("turns", 64, "Both kinds of turn, and whether turn and speaker are the same"),
    Feature("referents", 24, "Whether they stand for the same speaker or addressee"),
    Feature("persons", 24, "Both grammatical persons, and whether the speaker is the same"),
    Feature("names_speaker", 16, "Whether one names the speaker or addressee that the other is"),
    Feature("nesting", 16, "Whether the anaphor is inside or right after the other"),
    Feature("under_governor", 48, "The anaphor's depth under the other's governor"),
    Feature("over_antecedent", 48, "The other's depth under the anaphor's governor"),
    Feature("under_head", 8, "The anaphor's depth under the other's head"),
    Feature("equation", 16, "Apposition, predication or coordination"),
    Feature("parallelism", 24, "Whether function and predicate are the same"),
    Feature("path_lengths", 100, "The arcs up from each to where their paths meet"),
    Feature("anaphor_branch", 66, "The role of the anaphor's branch where the paths meet"),
    Feature("antecedent_branch", 66, "The role of the other's branch where the paths meet"),
    Feature("antecedent_function", 64, "The other's function, by distance"),
    Feature("coargument", 33, "The other's function, if they have one governor"),
    Feature("first_words", 8, "Whether they begin with the same word"),
    Feature("closer_agreeing", 24, "Closer antecedents that agree, and whether this one does"),
    Feature("closer_subjects", 12, "Closer subjects that agree, and whether this is one"),
    Feature("closer_namesakes", 12, "Closer antecedents with the anaphor's head"),
    Feature("similarity", 12, "The cosine of their heads' vectors"),
    Feature("predicate_fit", 12, "The cosine of the anaphor's predicate and the other's head"),
    Feature("kinship", 12, "How their heads are related in WordNet"),
)
# The kinds of pair.
_WITH_PRONOUN, _OTHER_HEADS, _SAME_HEADS, _TWO_NAMES = range(4)
_SYNONYM, _HYPERNYM, _HYPONYM, _SISTER, _SAME_FIELD = range(1, 6)
_NO_ROLE = _NO_COARGUMENT = 32
_CROSSED_NAMES, _NO_NAMES = 2, 11


def rows_of(mentions: Mentions, arcs: Arcs, used: Selection) -> np.ndarray:
    """(arcs, features)"""
    ids = np.empty((len(arcs), len(used)), dtype=np.int32)
    known = mentions.table, mentions.tokens.head, mentions.tokens.role, mentions.lexicon.vectors
    records, values = used.catalogue.blank(1)
    _relate(*known, arcs.anaphor, arcs.antecedent, records, values, used.columns, used.offsets, ids)
    return ids


@jit
def _relate(
    table: np.ndarray,
    head: np.ndarray,
    role: np.ndarray,
    vectors: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    records: np.ndarray,
    values: np.ndarray,
    columns: np.ndarray,
    offsets: np.ndarray,
    ids: np.ndarray,
) -> None:
    out = records[0]
    # Among the closer antecedents: those that agree, those also subjects, those with this head.
    agreeing = subjects = namesakes = 0
    for arc in range(len(anaphor)):
        j, i = anaphor[arc], antecedent[arc]
        if i == DUMMY:
            agreeing = subjects = namesakes = 0
            continue
        a, b = table[j], table[i]
        pronoun, is_subject = int(a.type == PRONOUN), int(b.function == SUBJECT)
        match = relations.string_match(a, b)
        same_head = int(match >= SAME_LEMMA)
        kind = _SAME_HEADS if same_head else _OTHER_HEADS
        if pronoun or b.type == PRONOUN:
            kind = _WITH_PRONOUN
        elif a.type == NAME and b.type == NAME:
            kind = _TWO_NAMES

        out.sentence_distance = 2 * bucket(a.sentence - b.sentence) + pronoun
        out.mention_distance = 2 * bucket(j - i) + pronoun
        out.token_distance = bucket((a.start - b.end) // 2)
        out.forms = EVEN_FORM[a.form] * N_FORMS + EVEN_FORM[b.form]
        out.string_match = (match * 4 + a.type) * 4 + b.type
        _wording(a, b, kind, same_head, out)
        agrees = _agreement(a, b, kind, out)
        _speakers(a, b, out)
        _syntax(a, b, kind, head, role, out)
        out.closer_agreeing = (min(agreeing, 5) * 2 + agrees) * 2 + pronoun
        out.closer_subjects = (min(subjects, 2) * 2 + agrees) * 2 + is_subject
        out.closer_namesakes = min(namesakes, 5) * 2 + same_head
        out.similarity = 0 if kind == _WITH_PRONOUN else _cosine(vectors, a.vector, b.vector)
        fit = 0 if b.type == PRONOUN else _cosine(vectors, a.predicate_vector, b.vector)
        out.predicate_fit = fit
        out.kinship = (0 if kind == _WITH_PRONOUN else _kinship(a, b)) * 2 + same_head

        for k in range(len(columns)):
            ids[arc, k] = offsets[k] + values[0, columns[k]]
        agreeing += agrees
        subjects += agrees * is_subject
        namesakes += same_head


@jit
def _wording(a: Record, b: Record, kind: int, same_head: int, out: Record) -> None:
    out.shared_words = kind * 8 + relations.set_relation(a.words, b.words)
    out.shared_modifiers = kind * 8 + relations.set_relation(a.modifiers, b.modifiers)
    out.shared_name_words = kind * 8 + relations.set_relation(a.name_words, b.name_words)
    out.shared_numbers = relations.set_relation(a.numbers, b.numbers) * same_head
    out.head_in_other = (
        kind * 4
        + relations.contains_word(b.words, a.head_word)
        + 2 * relations.contains_word(a.words, b.head_word)
    )
    out.acronym = kind * 2 + relations.is_acronym(a, b)
    out.first_words = (a.first_word == b.first_word) * 4 + kind
    if kind != _TWO_NAMES:
        out.name_parts = _NO_NAMES
    elif a.last_name == b.first_name or a.first_name == b.last_name:
        out.name_parts = _CROSSED_NAMES
    else:
        first_names = relations.agreement(a.first_name, b.first_name)
        out.name_parts = 3 * first_names + (a.last_name == b.last_name)


@jit
def _agreement(a: Record, b: Record, kind: int, out: Record) -> int:
    """Also gives 1 if nothing speaks against the link."""
    with_pronoun = int(kind == _WITH_PRONOUN)
    gender = relations.gender_agreement(a.gender, b.gender)
    viewer = a.gender if 0 < a.gender <= FEMININE else b.gender
    genders = EVEN_GENDER[a.gender] * 5 + relations.seen_from(b.gender, viewer)
    out.genders = genders * 2 + with_pronoun
    out.numbers = (a.number * 4 + b.number) * 2 + with_pronoun
    out.animacies = (a.animacy * 3 + b.animacy) * 2 + with_pronoun
    out.gender_agreement = (gender * 4 + min(a.gender_strength, b.gender_strength)) * 4 + kind
    out.entity_classes = a.entity_class * 8 + b.entity_class

    if a.form == b.form and a.type == PRONOUN:
        return 1
    if gender == DIFFERENT or relations.agreement(a.number, b.number) == DIFFERENT:
        return 0
    if codes.FIRST <= max(a.person, b.person) <= codes.SECOND or a.end <= b.end:
        return 0
    is_thing = b.animacy == codes.INANIMATE and b.gender_strength < codes.CERTAIN
    if EVEN_FORM[a.form] == codes.HE and is_thing:
        return int(b.type == NAME and b.entity_class <= codes.PERSON)
    return int(a.form != codes.IT or b.animacy != codes.ANIMATE)


@jit
def _speakers(a: Record, b: Record, out: Record) -> None:
    person, same_speaker = (0 if a.person == codes.THIRD else a.person), a.speaker == b.speaker
    out.turns = (a.turn_kind * 4 + b.turn_kind) * 4 + (a.turn == b.turn) + 2 * same_speaker
    out.referents = (relations.agreement(a.referent, b.referent) * 4 + b.person) * 2 + (person > 0)
    out.persons = (person * 4 + b.person) * 2 + same_speaker
    out.names_speaker = 4 * person + 2 * (b.named_by == a.head) + (a.named_by == b.head)


@jit
def _syntax(
    a: Record, b: Record, kind: int, head: np.ndarray, role: np.ndarray, out: Record
) -> None:
    sentences, pronoun, is_subject = (
        a.sentence - b.sentence,
        a.type == PRONOUN,
        b.function == SUBJECT,
    )
    below = above = inside = 0
    up = down = FAR + 1
    over_anaphor = over_antecedent = _NO_ROLE
    if sentences == 0 and kind == _WITH_PRONOUN:
        up, down, top, other_top = relations.meeting(a.head, b.head, head)
        if up < FAR:
            over_anaphor, over_antecedent = role[top], role[other_top]
    if sentences == 0:
        below = relations.steps_up(a.head, b.governor, head)
        above = relations.steps_up(b.head, a.governor, head)
        inside = relations.steps_up(a.head, b.head, head)
    binder = min(max(a.pronoun_kind, PERSONAL), REFLEXIVE) if pronoun else 0
    same_governor = a.governor == b.governor
    same_predicate = a.governor_lemma == b.governor_lemma and not same_governor

    out.nesting = relations.nesting(a, b) * 4 + binder
    out.under_governor = ((5 if same_governor else min(below, 4)) * 4 + binder) * 2 + is_subject
    out.over_antecedent = (min(above, 5) * 2 + (b.type == PRONOUN)) * 4 + min(a.function, 2)
    out.under_head = inside
    out.equation = relations.equation(a, b) * 4 + binder
    same_function = min(sentences, 2) * 2 + (a.function == b.function)
    out.parallelism = same_function * 4 + same_predicate * 2 + is_subject
    out.path_lengths = up * 10 + down
    out.anaphor_branch = over_anaphor * 2 + (down <= 1)
    out.antecedent_branch = over_antecedent * 2 + (up <= 1)
    out.antecedent_function = (min(sentences, 3) * 8 + b.function) * 2 + pronoun
    out.coargument = binder * 8 + b.function if same_governor else _NO_COARGUMENT


@jit
def _cosine(vectors: np.ndarray, first: int, second: int) -> int:
    """0 for an unknown word, else in steps from 1 to 11."""
    if first == 0 or second == 0:
        return 0
    dot = 0
    for k in lanes(vectors.shape[1]):
        dot += across(np.int32(vectors[first, k]) * np.int32(vectors[second, k]))
    return min(max(2 + dot * 10 // VECTOR_LENGTH**2, 1), 11)


@jit
def _kinship(a: Record, b: Record) -> int:
    if a.synset == 0:
        return 0
    if a.synset == b.synset:
        return _SYNONYM
    if a.synset == b.hypernym:
        return _HYPERNYM
    if a.hypernym == b.synset:
        return _HYPONYM
    if a.hypernym == b.hypernym:
        return _SISTER
    return _SAME_FIELD if a.supersense == b.supersense else 0
