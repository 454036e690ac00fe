"""The default variant's description of a single mention."""

from functools import cached_property

import numpy as np
from spacy import symbols as tags

from spacy_latentcoref.features.base import Features
from spacy_latentcoref.features.named import HASHED, Catalogue, Feature, Selection
from spacy_latentcoref.languages import lexicon, roles
from spacy_latentcoref.languages.profile import GENDER, MASCULINE, get_profile
from spacy_latentcoref.mentions.codes import EVEN_FORM, EVEN_GENDER, IT, PERSON, THEY
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.words import word_records
from spacy_latentcoref.util.hashing import bucket, pair
from spacy_latentcoref.util.jit import jit
from spacy_latentcoref.util.repeats import repeats
from spacy_latentcoref.util.symbols import symbol

# These mean the same in every language.
NEUTRAL = (
    Feature("form", HASHED, "Its form"),
    Feature("form_function", HASHED, "Its form and function"),
    Feature("pronoun_kind", HASHED, "Its form and kind of pronoun"),
    Feature("definiteness", HASHED, "Its type and definiteness"),
    Feature("gender", HASHED, "Its gender, and how sure that is"),
    Feature("number", HASHED, "Its number, and whether it is a coordination"),
    Feature("animacy", HASHED, "Its type and animacy"),
    Feature("entity_class", HASHED, "Its type and class of named entity"),
    Feature("role", HASHED, "Its head's role in the parse"),
    Feature("title", HASHED, "The gender of a name's title"),
    Feature("turn", HASHED, "Its form and kind of turn"),
    Feature("speaker", HASHED, "Whether it is a speaker's label, or stands for a speaker"),
    Feature("length", HASHED, "Its tokens"),
    Feature("before_head", HASHED, "The tokens before its head"),
    Feature("name_length", HASHED, "The tokens of the name around its head"),
    Feature("head_pos", HASHED, "Its head's part of speech"),
    Feature("previous_pos", HASHED, "The part of speech before it"),
    Feature("next_pos", HASHED, "The part of speech after it"),
    Feature("first_pos", HASHED, "Its first word's part of speech"),
    Feature("governor", HASHED, "Its governor's part of speech and role"),
    Feature("case", HASHED, "Its head's letter case"),
    Feature("left_dependents", HASHED, "The kinds of modifier before its head"),
    Feature("right_dependents", HASHED, "The kinds of modifier after its head"),
    Feature("governed_clauses", HASHED, 'The clauses under its governor, as with an empty "it"'),
    Feature("frame", HASHED, "Its governor's other dependents"),
    Feature("earlier_heads", HASHED, "Earlier mentions with its head"),
    Feature("later_heads", HASHED, "Later mentions with its head"),
    Feature("head_distance", HASHED, "The distance to the last mention with its head"),
    Feature("same_strings", HASHED, "Earlier and later mentions with its string"),
    Feature("place", HASHED, "Its place among its sentence's mentions"),
    Feature("sentence", HASHED, "Its sentence's place in the text"),
    Feature("nested", HASHED, "Whether it is inside another mention"),
    Feature("proposal", HASHED, "The ways in which it was proposed"),
    Feature("margin", HASHED, "The detector's margin"),
    Feature("near_root", HASHED, "Whether its governor is the root, or hangs on it"),
    Feature("brackets", HASHED, "The brackets that are open at its head"),
    Feature("type_in_scheme", HASHED, "Its type and its corpus's annotation scheme"),
    Feature("form_in_scheme", HASHED, "Its form and its corpus's annotation scheme"),
)
CATALOGUE = Catalogue(
    *NEUTRAL,
    Feature("head_word", HASHED, "Its head, or the tag of an open-class one"),
    Feature("first_word", HASHED, "Its first word or tag"),
    Feature("last_word", HASHED, "Its last word or tag"),
    Feature("previous_word", HASHED, "The word or tag before it"),
    Feature("next_word", HASHED, "The word or tag after it"),
    Feature("second_next_word", HASHED, "The second word or tag after it"),
    Feature("second_previous_word", HASHED, "The second word or tag before it"),
    Feature("parent_word", HASHED, "The word or tag that its head hangs on"),
    Feature("governor_tag", HASHED, "Its governor's tag"),
    Feature("label", HASHED, "Its head's dependency label"),
    Feature("governor_label", HASHED, "Its governor's dependency label"),
    Feature("entity_type", HASHED, "Its head's type of named entity"),
    Feature("supersense", HASHED, "A noun's field in WordNet"),
    Feature("personhood", HASHED, "How often its head is a person"),
    Feature("natural_gender", HASHED, "Its head's gender in the dictionary"),
    Feature("counted_gender", HASHED, "Its head's gender by counts"),
    Feature("given_name_gender", HASHED, "The gender by counts of a name's first word"),
    Feature("name_shape", HASHED, "How much a name looks like a given name and a surname"),
    Feature("closed_governor", HASHED, "A pronoun's form and its closed-class governor"),
    Feature("predicate_lemma", HASHED, "The lemma that governs it or they, and their function"),
    Feature("complement_lemma", HASHED, 'What "it" is said to be, and the clauses that follow'),
    Feature("it_and_next", HASHED, 'The word after "it", and the word or tag after that'),
    Feature("it_and_previous", HASHED, 'The word before "it", and the word or tag after it'),
)
VECTORS = Catalogue(
    Feature("head", lexicon.DIMENSIONS, "The vector of a noun's or a thing's head"),
    Feature("predicate", lexicon.DIMENSIONS, "The vector of its predicate"),
    Feature("modifier", lexicon.DIMENSIONS, "The vector of the word before a noun's head"),
)
_CLOSED = np.zeros(256, dtype=bool)
_CLOSED[
    [tags.ADP, tags.AUX, tags.CCONJ, tags.DET, tags.PART, tags.PRON, tags.PUNCT, tags.SCONJ]
] = 1
_OPENERS, _CLOSERS = (symbol("("), symbol("[")), (symbol(")"), symbol("]"))
_VECTOR_SCALE = np.float32(3 / lexicon.VECTOR_LENGTH)


def _bits(*members: int) -> int:
    return sum(1 << role for role in members)


_BEFORE_HEAD = _bits(roles.POSSESSOR, roles.COMPOUND, roles.ADJECTIVE, roles.NUMBER)
_AFTER_HEAD = _bits(roles.PREPOSITION, roles.NOUN_MODIFIER, roles.RELATIVE_CLAUSE, roles.APPOSITION)
_CLAUSES = _bits(
    roles.COMPLEMENT_CLAUSE, roles.OPEN_CLAUSE, roles.ADVERBIAL_CLAUSE, roles.PREDICATE
)
_FRAME = _bits(roles.OBJECT, roles.AUXILIARY, roles.MARKER, roles.EXPLETIVE, roles.COPULA)


def feature_values(mentions: Mentions, lexical: bool) -> np.ndarray:
    """(mentions, the catalogue's features). Unless `lexical`, all but the neutral ones are 0."""
    table, tokens = mentions.table, token_records(mentions.tokens)
    before, after = mentions.neighbours()
    out, values = CATALOGUE.blank(len(table))
    kinds, domain = mentions.spans.kind, mentions.domain
    _unlexicalised(table, tokens, before, after, kinds, mentions.margins, domain, out)
    if lexical:
        profile = get_profile(mentions.doc.lang_)
        words = word_records(mentions.tokens, profile)
        names = _word_or_tag(tokens, words, profile.pronoun_features, profile.grammatical_gender)
        rows, entries = mentions.token_rows, mentions.lexicon.entries
        _lexicalised(table, tokens, before, after, names, rows, entries, out)
    return values


@jit
def _open_brackets(tokens: np.ndarray) -> np.ndarray:
    """Counted within the sentence, so that one stray bracket does no lasting harm."""
    counts = np.empty(len(tokens), np.int64)
    for i in range(len(tokens)):
        token = tokens[i]
        counts[i] = counts[i - 1] if i and token.sentence == tokens[i - 1].sentence else 0
        counts[i] += int(token.orth in _OPENERS) - int(token.orth in _CLOSERS)
    return counts


@jit
def _unlexicalised(
    table: np.ndarray,
    tokens: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
    kinds: np.ndarray,
    margins: np.ndarray,
    domain: int,
    out: np.ndarray,
) -> None:
    lemmas, strings = np.empty(len(table), np.int64), np.empty(len(table), np.int64)
    for i in range(len(table)):
        lemmas[i], strings[i] = table[i].head_lemma, table[i].string
    same_head, same_string, brackets = repeats(lemmas), repeats(strings), _open_brackets(tokens)
    place = reach = 0
    for i in range(len(table)):
        m, heads, string = table[i], same_head[i], same_string[i]
        kind, form, head, governor = m.type, EVEN_FORM[m.form], tokens[m.head], tokens[m.governor]
        place = place + 1 if i and m.sentence == table[i - 1].sentence else 0
        own = out[i]
        own.form = form
        own.form_function = pair(form, m.function)
        own.pronoun_kind = pair(form, m.pronoun_kind)
        own.definiteness = pair(kind, m.definiteness)
        own.gender = pair(EVEN_GENDER[m.gender], m.gender_strength)
        own.number = pair(m.number, m.coordinated)
        own.animacy = pair(kind, m.animacy)
        own.entity_class = pair(kind, m.entity_class)
        own.role = m.role
        own.title = EVEN_GENDER[m.title]
        own.turn = pair(m.turn_kind, form)
        own.speaker = pair(m.is_label, m.referent != 0)
        own.length = bucket(m.end - m.start)
        own.before_head = min(m.head - m.start, 5)
        own.name_length = pair(kind, min(m.name_end - m.name_start, 4))
        own.head_pos = head.pos
        own.previous_pos = tokens[before[i]].pos if before[i] >= 0 else 0
        own.next_pos = tokens[after[i]].pos if after[i] >= 0 else 0
        own.first_pos = tokens[m.start].pos
        own.governor = pair(governor.pos, governor.role)
        own.case = pair(kind, head.is_lower + 2 * head.is_upper)
        own.left_dependents = head.dependents & _BEFORE_HEAD
        own.right_dependents = head.dependents & _AFTER_HEAD
        own.governed_clauses = pair(kind == PRONOUN, governor.dependents & _CLAUSES)
        own.frame = governor.dependents & _FRAME
        own.earlier_heads = pair(kind, min(heads.earlier, 4))
        own.later_heads = pair(kind, min(heads.later, 4))
        own.head_distance = pair(kind, bucket(i - heads.previous) // 2 if heads.earlier else 0)
        own.same_strings = pair(kind, min(string.earlier, 2) * 3 + min(string.later, 2))
        own.place = min(place, 4)
        own.sentence = min(m.sentence, 3)
        # Mentions are sorted by start, so one is nested if an earlier one reaches as far.
        own.nested = int(reach >= m.end)
        own.proposal = kinds[i]
        own.margin = int(min(max(np.floor(margins[i] * np.float32(3)), -6), 6))
        own.near_root = pair(kind, tokens[governor.head].role == roles.ROOT)
        own.brackets = min(brackets[m.head], 2)
        own.type_in_scheme = pair(kind, domain)
        own.form_in_scheme = pair(form, domain)
        reach = max(reach, m.end)


@jit
def _word_or_tag(
    tokens: np.ndarray, words: np.ndarray, pronouns: np.ndarray, grammatical_gender: bool
) -> np.ndarray:
    """Each word of a closed class, and the tags of the rest; then a 0, for places past the text."""
    names = np.empty(len(tokens) + 1, np.int64)
    for i in range(len(tokens)):
        is_sexed = EVEN_GENDER[pronouns[words[i].pronoun_row, GENDER]] == MASCULINE
        is_shown = _CLOSED[tokens[i].pos & 255] and (grammatical_gender or not is_sexed)
        names[i] = tokens[i].lower if is_shown else tokens[i].tag
    names[-1] = 0
    return names


@jit
def _lexicalised(
    table: np.ndarray,
    tokens: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
    word: np.ndarray,
    rows: np.ndarray,
    entries: np.ndarray,
    out: np.ndarray,
) -> None:
    """Open-class words come in as vectors."""
    alone, opening = lexicon.ALONE, lexicon.FIRST_WORD
    for i in range(len(table)):
        m = table[i]
        head, governor = tokens[m.head], tokens[m.governor]
        pronoun, name = m.type == PRONOUN, m.type == NAME
        content = entries[0 if pronoun else m.head_row]
        first, last = entries[rows[m.name_start] if name else 0], entries[m.head_row if name else 0]
        is_governed, own = pronoun and _CLOSED[governor.pos & 255], out[i]
        is_it, following = m.form == IT, tokens[after[i]].lower if after[i] >= 0 else 0
        governed = pair(pair(m.form, m.function), m.governor_lemma)
        own.predicate_lemma = governed if is_it or m.form == THEY else 0
        if is_it:
            clauses = governor.dependents & _CLAUSES
            own.complement_lemma = pair(tokens[governor.complement].lemma, clauses)
            own.it_and_next = pair(following, word[after[i] + 1 if after[i] > 0 else -1])
            own.it_and_previous = pair(
                tokens[before[i]].lower if before[i] >= 0 else 0, word[after[i]]
            )
        own.head_word = word[m.head]
        own.first_word = word[m.start]
        own.last_word = word[m.end - 1]
        own.previous_word = word[before[i]]
        own.next_word = word[after[i]]
        own.second_next_word = word[after[i] + 1 if after[i] > 0 else -1]
        own.second_previous_word = word[before[i] - 1 if before[i] > 0 else -1]
        own.parent_word = word[head.head]
        own.governor_tag = governor.tag
        own.label = head.dep
        own.governor_label = governor.dep
        own.entity_type = head.entity_type
        own.supersense = m.supersense if m.type == NOMINAL else 0
        own.personhood = pair(name, content.personhood)
        own.natural_gender = EVEN_GENDER[content.natural_gender]
        own.counted_gender = EVEN_GENDER[content.gender[alone]] * 4 + content.gender_strength[alone]
        own.given_name_gender = (
            EVEN_GENDER[first.gender[opening]] * 4 + first.gender_strength[opening]
        )
        own.name_shape = last.gender_strength[lexicon.LAST_WORD] * 8 + first.personhood
        own.closed_governor = pair(EVEN_FORM[m.form], m.governor_lemma) * is_governed


def with_word_vectors(ids: np.ndarray, mentions: Mentions, used: Selection) -> Features:
    words, (records, rows) = mentions.lexicon, VECTORS.blank(len(mentions))
    _vector_rows(mentions.table, mentions.token_rows, words.entries, records)
    return _LookedUp(ids, rows.take(used.columns, axis=1), words.vectors)


class _LookedUp(Features):
    """A book's word vectors are large, so they stay in the lexicon until they are asked for."""

    def __init__(self, ids: np.ndarray, words: np.ndarray, table: np.ndarray) -> None:
        self.ids, self._words, self._table = ids, words, table

    @cached_property
    def vectors(self) -> np.ndarray:  # type: ignore[override]
        return self.take(slice(None)).vectors

    def take(self, rows: np.ndarray | slice) -> Features:
        chosen = self._table.take(self._words[rows], axis=0)
        count, n_words, width = chosen.shape
        return Features(self.ids[rows], chosen.reshape(count, n_words * width) * _VECTOR_SCALE)


@jit
def _vector_rows(table: np.ndarray, rows: np.ndarray, entries: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(table)):
        m, own = table[i], out[i]
        # A name's or pronoun's vector would bring in its gender, and teach the names of the corpus.
        own.head = m.vector if m.type == NOMINAL or m.entity_class > PERSON else 0
        own.predicate = m.predicate_vector
        if m.type == NOMINAL and m.head > m.start:
            own.modifier = entries[rows[m.head - 1]].vector_row
