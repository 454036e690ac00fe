"""The features of a hyperedge, from a mention to a partial entity."""

import numpy as np

from spacy_latentcoref.features import relations
from spacy_latentcoref.features.named import Catalogue, Feature
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, NEUTER, REFLEXIVE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.codes import EVEN_FORM, EVEN_GENDER
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.util.hashing import bucket
from spacy_latentcoref.util.jit import Record, jit

# Each feature has a block of rows for each class of anaphor, and one for starting a new entity.
BLOCK = 32
_NAME, _NOUN, _I, _WE_OR_YOU, _HE_OR_SHE, _IT_OR_THIS, _THEY, NEW_ENTITY = range(8)
CLASS_OF_FORM = np.full(codes.N_FORMS, _IT_OR_THIS)
CLASS_OF_FORM[: codes.OTHER_PRONOUN] = _NOUN
CLASS_OF_FORM[[codes.NAME_FORM, codes.I]] = _NAME, _I
CLASS_OF_FORM[[codes.WE, codes.YOU]] = _WE_OR_YOU
CLASS_OF_FORM[[codes.HE, codes.SHE]] = _HE_OR_SHE
CLASS_OF_FORM[[codes.THEY, codes.THESE]] = _THEY
_SIZE = 8 * BLOCK

CATALOGUE = Catalogue(
    Feature("rank", _SIZE, "The entity's place by the score of its best arc"),
    Feature("members", _SIZE, "Its members so far"),
    Feature("distance", _SIZE, "Sentences since its last member"),
    Feature("subject_distance", _SIZE, "Sentences since it was last a subject"),
    Feature("salience", _SIZE, "Its members, halved for each sentence since"),
    Feature("types", _SIZE, "Its members' types, and whether the arc is to the last"),
    Feature("genders", _SIZE, "Its prevailing genders, and the mention's if that is sure"),
    Feature("leaning", _SIZE, "Whether it leans to the mention's gender or to the other"),
    Feature("numbers", _SIZE, "Its prevailing numbers, and the mention's"),
    Feature("persons", _SIZE, "Its pronouns' persons, and the mention's"),
    Feature("names", _SIZE, "How its name relates to the mention's"),
    Feature("wording", _SIZE, "Whether it has the mention's head and words"),
    Feature("binding", _SIZE, "How its members in this sentence stand to the mention"),
    Feature("referent", _SIZE, "Whether it is the speaker or addressee that the mention is"),
    Feature("first_form", _SIZE, "The form of its first member"),
    Feature("last_form", _SIZE, "The form of its last member"),
    Feature("last_content", _SIZE, "Its last name or noun: how far, and how like the mention"),
    Feature("position", _SIZE, "Whether it opens the text, and its last turn and function"),
)
_AROUND, _COARGUMENT, _ELSEWHERE = 1, 2, 4
_RELATIVE, _STRANGER = 8, 9


@jit
def describe(
    table: np.ndarray, earlier: np.ndarray, j: int, i: int, entity: Record, rank: int, out: Record
) -> None:
    """Joining mention `j` to an entity through its member `i`.

    `earlier` gives each mention's predecessor in its entity.
    """
    a, last, first = table[j], table[entity.last], table[entity.first]
    sentences = a.sentence - last.sentence
    out.rank = min(rank, 7)
    out.members = min(bucket(entity.size), 8)
    out.distance = bucket(sentences)
    out.subject_distance = min(bucket(a.sentence - entity.last_subject), 6)
    out.salience = min(bucket((entity.salience >> min(sentences, 16)) // 6), 8)
    out.types = entity.types + 16 * (i == entity.last)
    _genders(a, entity, out)
    out.numbers = _prevailing(entity.singular, entity.plural, 0) * 4 + a.number
    out.persons = entity.persons * 4 + a.person
    out.names = _name_relation(a, entity)
    out.wording = 0
    if a.type == NAME or a.type == NOMINAL:
        has_head = relations.contains_word(entity.heads, a.head_lemma)
        out.wording = 1 + has_head + 2 * relations.set_relation(a.words, entity.words)
    out.binding = _binding(table, earlier, a, entity.last) * 4 + min(a.pronoun_kind, REFLEXIVE)
    same_referent = relations.agreement(a.referent, entity.referent)
    out.referent = same_referent + 3 * (entity.referent != 0) + 6 * a.turn_kind
    out.first_form, out.last_form = EVEN_FORM[first.form], EVEN_FORM[last.form]
    out.last_content = 0
    if entity.last_content >= 0:
        b = table[entity.last_content]
        likeness = b.animacy if a.type == PRONOUN else 3 + relations.string_match(a, b)
        out.last_content = 1 + likeness + 10 * min(bucket(a.sentence - b.sentence) // 3, 2)
    out.position = 4 * last.function + 2 * (last.turn == a.turn) + (first.sentence == 0)


@jit
def _prevailing(first: int, second: int, third: int) -> int:
    """The counts that matter, as bits. One wrong link must not open a large entity to all."""
    floor = max(first, second, third) // 4
    return 4 * (third > floor) + 2 * (second > floor) + (first > floor)


@jit
def _genders(a: Record, entity: Record, out: Record) -> None:
    men, women = entity.masculine, entity.feminine
    leaning = 0 if men == women else FEMININE if women > men else MASCULINE
    viewer, gender = a.gender if 0 < a.gender <= FEMININE else leaning, EVEN_GENDER[a.gender]
    own, other = (women, men) if viewer == FEMININE else (men, women)
    sure = gender if gender <= NEUTER and a.gender_strength >= codes.LIKELY else 0
    out.genders = _prevailing(own, other, entity.neuter) * 4 + sure
    out.leaning = relations.seen_from(leaning, viewer) * 5 + gender


@jit
def _name_relation(mention: Record, entity: Record) -> int:
    """Without two names, whether the entity has one."""
    if mention.type != NAME or entity.last_name == 0:
        return int(entity.last_name != 0)
    if mention.first_name and entity.first_name and mention.first_name != entity.first_name:
        return _RELATIVE if mention.last_name == entity.last_name else _STRANGER
    return relations.set_relation(mention.name_words, entity.name_words)


@jit
def _binding(table: np.ndarray, earlier: np.ndarray, a: Record, member: int) -> int:
    places = 0
    for _ in range(4):
        if member < 0 or table[member].sentence != a.sentence:
            break
        b = table[member]
        if a.end <= b.end:
            places |= _AROUND
        else:
            places |= _COARGUMENT if a.governor == b.governor else _ELSEWHERE
        member = earlier[member]
    return places
