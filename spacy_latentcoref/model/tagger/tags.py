"""What the tagger says of each token. Stored weights depend on the order of these values.

A mention is a token and a slot. A phrase sits on its last token, which is its head or the end of
its name, and points back to its first.
"""

import numpy as np
from spacy.parts_of_speech import IDS

from spacy_latentcoref.mentions import codes

# The first tags are the slots.
PHRASE, COORDINATION, ATTACHED, DROPPED = SLOTS = codes.SLOTS
# The values of the slot PHRASE. The other slots are empty or filled.
EMPTY, NAME, NOUN, PRONOUN = range(4)
FILLED = 1
PARTS_OF_SPEECH = np.array(
    [
        IDS[name]
        for name in "X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM "
        "VERB".split()
    ]
)
ENTITIES = ("", "PER", "ORG", "LOC", "MISC")
# In the order of the columns and values of `languages.profile.word_features`.
MORPHOLOGY = (
    ("", "Person=1", "Person=2", "Person=3"),
    ("", "Number=Sing", "Number=Plur", "Number=Dual"),
    ("", "Gender=Masc", "Gender=Fem", "Gender=Neut", "Gender=Com"),
    ("", "Definite=Def", "Definite=Ind"),
    ("", "PronType=Prs", "Poss=Yes", "Reflex=Yes", "PronType=Dem", "PronType=Rel"),
)
# The tags after the slots.
POS, ENTITY, FIRST_FEATURE = range(len(SLOTS), len(SLOTS) + 3)
SIZES = (4, 2, 2, 2, len(PARTS_OF_SPEECH), len(ENTITIES), *map(len, MORPHOLOGY))
OFFSETS = np.cumsum([0, *SIZES])
# The most tokens in a phrase.
LONGEST = 32


def columns(tag: int) -> slice:
    return slice(OFFSETS[tag], OFFSETS[tag + 1])
