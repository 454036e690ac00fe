"""The default model's description of a single mention."""

import numpy as np
from spacy import symbols as tags

from spacy_latentcoref.languages import lexicon
from spacy_latentcoref.languages.profile import GENDER, MASCULINE, get_profile
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import EVEN_FORM, EVEN_GENDER, Mentions
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.words import word_records
from spacy_latentcoref.util.hashing import bucket, pair
from spacy_latentcoref.util.jit import jit
from spacy_latentcoref.util.repeats import repeats
from spacy_latentcoref.util.symbols import symbol

_N_UNLEXICALISED, _N_LEXICALISED = 38, 19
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
    """(mentions, features)"""
    table, tokens = mentions.table, token_records(mentions.tokens)
    before, after = mentions.neighbours()
    out = np.empty((len(table), _N_UNLEXICALISED + lexical * _N_LEXICALISED), np.int64)
    kinds, domain = mentions.spans.kind, mentions.domain
    _unlexicalised(table, tokens, before, after, kinds, mentions.margins, domain, out)
    if lexical:
        profile = get_profile(mentions.doc.lang_)
        words = word_records(mentions.tokens, profile)
        names = _word_or_tag(tokens, words, profile.pronoun_features, profile.grammatical_gender)
        rows, entries = mentions.token_rows, mentions.lexicon.entries
        _lexicalised(table, tokens, before, after, names, rows, entries, out)
    return out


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
    """Columns that mean the same in every language."""
    lemmas, strings = np.empty(len(table), np.int64), np.empty(len(table), np.int64)
    for i in range(len(table)):
        lemmas[i], strings[i] = table[i].head_lemma, table[i].string
    same_head, same_string, brackets = repeats(lemmas), repeats(strings), _open_brackets(tokens)
    place = reach = 0
    for i in range(len(table)):
        m, heads, string = table[i], same_head[i], same_string[i]
        kind, form, head, governor = m.type, EVEN_FORM[m.form], tokens[m.head], tokens[m.governor]
        place = place + 1 if i and m.sentence == table[i - 1].sentence else 0
        values = (
            form,
            pair(form, m.function),
            pair(form, m.pronoun_kind),
            pair(kind, m.definiteness),
            pair(EVEN_GENDER[m.gender], m.gender_strength),
            pair(m.number, m.coordinated),
            pair(kind, m.animacy),
            pair(kind, m.entity_class),
            m.role,
            EVEN_GENDER[m.title],
            pair(m.turn_kind, form),
            pair(m.is_label, m.referent != 0),
            bucket(m.end - m.start),
            min(m.head - m.start, 5),
            pair(kind, min(m.name_end - m.name_start, 4)),
            head.pos,
            tokens[before[i]].pos if before[i] >= 0 else 0,
            tokens[after[i]].pos if after[i] >= 0 else 0,
            tokens[m.start].pos,
            pair(governor.pos, governor.role),
            pair(kind, head.is_lower + 2 * head.is_upper),
        )
        # numba takes no tuple of more than 30 items.
        values_of_context = (
            head.dependents & _BEFORE_HEAD,
            head.dependents & _AFTER_HEAD,
            pair(kind == PRONOUN, governor.dependents & _CLAUSES),
            governor.dependents & _FRAME,
            pair(kind, min(heads.earlier, 4)),
            pair(kind, min(heads.later, 4)),
            pair(kind, bucket(i - heads.previous) // 2 if heads.earlier else 0),
            pair(kind, min(string.earlier, 2) * 3 + min(string.later, 2)),
            min(place, 4),
            min(m.sentence, 3),
            # Mentions are sorted by start, so one is nested if an earlier one reaches as far.
            int(reach >= m.end),
            kinds[i],
            int(min(max(np.floor(margins[i] * np.float32(3)), -6), 6)),
            pair(kind, tokens[governor.head].role == roles.ROOT),
            min(brackets[m.head], 2),
            pair(kind, domain),
            pair(form, domain),
        )
        for k, value in enumerate(values + values_of_context):
            out[i, k] = value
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
    """Columns of words and of the language's own tags. Open-class words come in as vectors."""
    for i in range(len(table)):
        m = table[i]
        head, governor = tokens[m.head], tokens[m.governor]
        pronoun, name = m.type == PRONOUN, m.type == NAME
        content = entries[0 if pronoun else m.head_row]
        first, last = entries[rows[m.name_start] if name else 0], entries[m.head_row if name else 0]
        values = (
            word[m.head],
            word[m.start],
            word[m.end - 1],
            word[before[i]],
            word[after[i]],
            word[after[i] + 1 if after[i] > 0 else -1],
            word[before[i] - 1 if before[i] > 0 else -1],
            word[head.head],
            governor.tag,
            head.dep,
            governor.dep,
            head.entity_type,
            m.supersense if m.type == NOMINAL else 0,
            pair(name, content.personhood),
            EVEN_GENDER[content.natural_gender],
            EVEN_GENDER[content.gender[lexicon.ALONE]] * 4 + content.gender_strength[lexicon.ALONE],
            EVEN_GENDER[first.gender[lexicon.FIRST_WORD]] * 4
            + first.gender_strength[lexicon.FIRST_WORD],
            last.gender_strength[lexicon.LAST_WORD] * 8 + first.personhood,
            pair(EVEN_FORM[m.form], m.governor_lemma) * (pronoun and _CLOSED[governor.pos & 255]),
        )
        for k in range(_N_LEXICALISED):
            out[i, _N_UNLEXICALISED + k] = values[k]


def word_vectors(mentions: Mentions) -> np.ndarray:
    """The vectors of the head, the predicate, and the word before the head."""
    words = mentions.lexicon
    out = np.empty((len(mentions), 3 * lexicon.DIMENSIONS), np.float32)
    return _word_vectors(mentions.table, mentions.token_rows, words.entries, words.vectors, out)


@jit
def _word_vectors(
    table: np.ndarray, rows: np.ndarray, entries: np.ndarray, vectors: np.ndarray, out: np.ndarray
) -> np.ndarray:
    for i in range(len(table)):
        m = table[i]
        # A name's or pronoun's vector would bring in its gender, and teach the names of the corpus.
        own = m.vector if m.type == NOMINAL or m.entity_class > 1 else 0
        is_modified = m.type == NOMINAL and m.head > m.start
        modifier = entries[rows[m.head - 1]].vector_row if is_modified else 0
        for place, row in enumerate((own, m.predicate_vector, modifier)):
            for k in range(lexicon.DIMENSIONS):
                out[i, place * lexicon.DIMENSIONS + k] = np.float32(vectors[row, k]) * _VECTOR_SCALE
    return out
