"""What is known of a partial entity, and the features of a hyperedge from a mention to it."""

import numpy as np

from spacy_latentcoref.dialogue.turn import GIVEN
from spacy_latentcoref.features import relations
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, NEUTER, PLURAL
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import (
    EVEN_FORM,
    EVEN_GENDER,
    HE,
    IT,
    N_FORMS,
    SHE,
    THESE,
    THEY,
    WE,
    YOU,
    I,
)
from spacy_latentcoref.mentions.wording import word_bits
from spacy_latentcoref.util.hashing import bucket
from spacy_latentcoref.util.jit import Record, jit

ENTITY = np.dtype(
    [
        (name, np.int64)
        for name in (
            *"size first last last_content last_subject salience".split(),
            *"types persons".split(),  # sets of the members' values, as bits
            *"masculine feminine neuter singular plural".split(),  # members that surely are so
            *"is_character person_words masculine_votes feminine_votes".split(),  # see `names`
            *"first_name last_name name_words heads words referent hinted_gender alias".split(),
            "given_speaker",  # who says its "I", where the user named the speakers
        )
    ]
)
N_FEATURES = 18
_VALUES = 256
ROWS = N_FEATURES * _VALUES
# Forms in seven classes: name, noun, I, we or you, he or she, it or this, they.
_CLASS = np.array([0, 1, 1, 1, 1, 1, 1, *[5] * (N_FORMS - 7)])
_CLASS[[I, WE, YOU, HE, SHE, IT, THEY, THESE]] = [2, 3, 3, 4, 4, 5, 6, 6]


@jit
def add_member(entity: Record, index: int, mention: Record, gap: int) -> None:
    """`gap` counts the sentences since the entity's last member."""
    if entity.size == 0:
        entity.first, entity.last_subject, entity.last_content = index, -1000, -1
    entity.size += 1
    entity.last = index
    entity.salience = (entity.salience >> min(gap, 16)) + (24 if mention.function == 0 else 16)
    if mention.function == 0:
        entity.last_subject = mention.sentence
    entity.types |= 1 << mention.type
    if mention.gender_strength >= 2 and 0 < mention.gender <= NEUTER:
        entity.neuter += mention.gender == NEUTER
        entity.masculine += mention.gender == MASCULINE
        entity.feminine += mention.gender == FEMININE
    if mention.number:
        entity.singular += mention.number < PLURAL
        entity.plural += mention.number >= PLURAL
    if mention.type == PRONOUN:
        entity.persons |= 1 << ((mention.person or 3) - 1)
    else:
        entity.last_content = index
        entity.heads |= word_bits(mention.head_lemma)
        # A long-lived entity would fill its filter, and then hold every word.
        entity.words = mention.words | (entity.words if entity.size < 12 else entity.name_words)
    if mention.type == NAME and (
        entity.last_name == 0 or (mention.first_name and not entity.first_name)
    ):
        entity.first_name, entity.last_name = mention.first_name, mention.last_name
        entity.name_words |= mention.name_words
    entity.referent = mention.referent or entity.referent
    entity.hinted_gender = mention.hinted_gender or entity.hinted_gender
    entity.alias = mention.alias or entity.alias
    entity.given_speaker = _given_speaker(mention) or entity.given_speaker


@jit
def _given_speaker(mention: Record) -> int:
    return mention.speaker if mention.form == I and mention.turn_kind == GIVEN else 0


@jit
def _prevailing(first: int, second: int, third: int) -> int:
    """The counts that matter, as bits. One wrong link must not open a large entity to all."""
    floor = max(first, second, third) // 4
    return (first > floor) + 2 * (second > floor) + 4 * (third > floor)


@jit
def _name_relation(mention: Record, entity: Record) -> int:
    """0 no two names; then by the relation of their words, with conflicting first names apart."""
    if mention.type != NAME or entity.last_name == 0:
        return int(entity.last_name != 0)
    if mention.first_name and entity.first_name and mention.first_name != entity.first_name:
        return 8 if mention.last_name == entity.last_name else 9
    return relations.set_relation(mention.name_words, entity.name_words)


@jit
def describe_hyperedge(
    table: np.ndarray,
    earlier: np.ndarray,
    j: int,
    i: int,
    entity: Record,
    rank: int,
    ids: np.ndarray,
) -> None:
    """The features of joining mention `j` to an entity through its member `i`.

    `earlier` gives each mention's predecessor in its entity; `rank` is the entity's place among
    the candidates by the score of its best arc.
    """
    a, last, first = table[j], table[entity.last], table[entity.first]
    bound = 0
    member = entity.last
    for _ in range(4):
        if member < 0 or table[member].sentence != a.sentence:
            break
        b = table[member]
        bound |= 1 if a.end <= b.end else 2 if a.governor == b.governor else 4
        member = earlier[member]
    content = 0
    if entity.last_content >= 0:
        b = table[entity.last_content]
        content = 1 + (b.animacy if a.type == PRONOUN else 3 + relations.string_match(a, b))
        content += 10 * min(bucket(a.sentence - b.sentence) // 3, 2)
    leaning = 0 if entity.masculine == entity.feminine else 1 + (entity.feminine > entity.masculine)
    viewer = a.gender if 0 < a.gender <= FEMININE else leaning
    genders = _prevailing(entity.masculine, entity.feminine, entity.neuter)
    gender = EVEN_GENDER[a.gender]
    if viewer == FEMININE:
        genders = (genders & 4) | (genders & 1) << 1 | (genders & 2) >> 1
    wording = 0
    if a.type == NAME or a.type == NOMINAL:
        wording = 1 + relations.contains_word(entity.heads, a.head_lemma)
        wording += 2 * relations.set_relation(a.words, entity.words)
    values = (
        min(rank, 7),
        min(bucket(entity.size), 8),
        bucket(a.sentence - last.sentence),
        min(bucket(a.sentence - entity.last_subject), 6),
        min(bucket((entity.salience >> min(a.sentence - last.sentence, 16)) // 6), 8),
        entity.types + 16 * (i == entity.last),
        genders * 4 + (gender if gender <= NEUTER and a.gender_strength >= 2 else 0),
        relations.seen_from(leaning, viewer) * 5 + gender,
        _prevailing(entity.singular, entity.plural, 0) * 4 + a.number,
        entity.persons * 4 + a.person,
        _name_relation(a, entity),
        wording,
        bound * 4 + min(a.pronoun_kind, 3),
        relations.agreement(a.referent, entity.referent)
        + 3 * (entity.referent != 0)
        + 6 * a.turn_kind,
        EVEN_FORM[first.form],
        EVEN_FORM[last.form],
        content,
        (first.sentence == 0) + 2 * (last.turn == a.turn) + 4 * min(last.function, 7),
    )
    for k in range(N_FEATURES):
        ids[k] = k * _VALUES + _CLASS[a.form] * 32 + values[k]


@jit
def describe_new_entity(mention: Record, ids: np.ndarray) -> None:
    for k in range(N_FEATURES):
        ids[k] = k * _VALUES + 7 * 32 + _CLASS[mention.form]


@jit
def contradicts_hints(mention: Record, entity: Record) -> bool:
    if relations.agreement(_given_speaker(mention), entity.given_speaker) == 2:
        return True
    if relations.agreement(mention.alias, entity.alias) == 2:
        return True
    if mention.hinted_gender and entity.hinted_gender:
        return mention.hinted_gender != entity.hinted_gender
    if entity.hinted_gender and HE <= mention.form <= IT:
        return entity.hinted_gender != mention.gender
    return False
