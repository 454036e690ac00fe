"""What is known of a partial entity."""

import numpy as np

from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, NEUTER, PLURAL
from spacy_latentcoref.mentions.codes import LIKELY, SUBJECT, THIRD, I
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.mentions.wording import word_bits
from spacy_latentcoref.text.dialogue.turn import GIVEN
from spacy_latentcoref.util.jit import Record, jit

ENTITY = np.dtype(
    [
        (name, np.int64)
        for name in (
            *"size first last last_content last_subject salience".split(),
            *"types persons".split(),  # sets of the members' values, as bits
            *"masculine feminine neuter singular plural".split(),  # members that surely are so
            *"first_name last_name name_words heads words referent hinted_gender alias".split(),
            # See `impossible`.
            *"he she they is_either companies people sexed".split(),
            "given_speaker",  # who says its "I", where the user named the speakers
        )
    ]
)


@jit
def add_member(entity: Record, index: int, mention: Record, gap: int) -> None:
    """`gap` counts the sentences since the entity's last member."""
    if entity.size == 0:
        entity.first, entity.last_subject, entity.last_content = index, -1000, -1
    entity.size += 1
    entity.last = index
    entity.salience = (entity.salience >> min(gap, 16)) + (
        24 if mention.function == SUBJECT else 16
    )
    if mention.function == SUBJECT:
        entity.last_subject = mention.sentence
    entity.types |= 1 << mention.type
    if mention.gender_strength >= LIKELY and 0 < mention.gender <= NEUTER:
        entity.neuter += mention.gender == NEUTER
        entity.masculine += mention.gender == MASCULINE
        entity.feminine += mention.gender == FEMININE
    if mention.number:
        entity.singular += mention.number < PLURAL
        entity.plural += mention.number >= PLURAL
    if mention.type == PRONOUN:
        entity.persons |= 1 << ((mention.person or THIRD) - 1)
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
    entity.given_speaker = given_speaker(mention) or entity.given_speaker


@jit
def given_speaker(mention: Record) -> int:
    return mention.speaker if mention.form == I and mention.turn_kind == GIVEN else 0
