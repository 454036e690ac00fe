"""Names for the codes in a mention's record. Stored weights depend on their values.

Those of gender, number, definiteness and a pronoun's kind are in `languages.profile`.
"""

import numpy as np

from spacy_latentcoref.languages.profile import COMMON, MASCULINE, NEUTER

# `form`. A noun's is NOUN_FORM plus its definiteness.
N_FORMS = 20
NAME_FORM, NOUN_FORM, VERB_FORM, OTHER_PRONOUN = 0, 1, 6, 7
(I, WE, YOU, HE, SHE, IT, THEY, THIS, THESE, OTHER_THIRD, OTHER_DEICTIC) = range(8, 19)  # noqa: E741
DROPPED_FORM = 19
# The rich features treat "he" and "she" alike, so that neither is resolved better than the other.
EVEN_FORM = np.where(np.arange(N_FORMS) == SHE, HE, np.arange(N_FORMS))
EVEN_GENDER = np.array([0, MASCULINE, MASCULINE, NEUTER, COMMON])

# `slot`: the phrase that ends in a token, the coordination that does, the pronoun that is attached
# to it, and the subject that it lacks. Only a tagger fills the second.
PHRASE, COORDINATION, ATTACHED, DROPPED = SLOTS = range(4)
# `person`
FIRST, SECOND, THIRD = 1, 2, 3
# `animacy`
ANIMATE, INANIMATE = 1, 2
# `gender_strength`: what counts suggest, what they nearly always show, and what a word says.
WEAK, LIKELY, CERTAIN = 1, 2, 3
# `function`
SUBJECT, OBJECT, INDIRECT_OBJECT, OBLIQUE, POSSESSOR, PREDICATE, APPOSITION, OTHER = range(8)
# `entity_class`
NO_ENTITY, PERSON, ORGANISATION, POLITY, PLACE, TIME, NATIONALITY, OTHER_ENTITY = range(8)
