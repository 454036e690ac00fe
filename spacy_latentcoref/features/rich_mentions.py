"""The default model's description of a single mention."""

import numpy as np
from spacy import symbols as tags

from spacy_latentcoref.features.hashing import buckets, pair
from spacy_latentcoref.features.mentions import EVEN_FORM, EVEN_GENDER, Mentions
from spacy_latentcoref.languages import lexicon as words
from spacy_latentcoref.languages.profile import GENDER, MASCULINE, get_profile
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.syntax.symbols import SymbolTable

_CLOSED = np.zeros(256, dtype=bool)
_CLOSED[
    [tags.ADP, tags.AUX, tags.CCONJ, tags.DET, tags.PART, tags.PRON, tags.PUNCT, tags.SCONJ]
] = 1


_BRACKETS = SymbolTable({"(": 1, "[": 1, ")": -1, "]": -1})


def _bits(*members: int) -> int:
    return sum(1 << role for role in members)


_BEFORE_HEAD = _bits(roles.POSSESSOR, roles.COMPOUND, roles.ADJECTIVE, roles.NUMBER)
_AFTER_HEAD = _bits(roles.PREPOSITION, roles.NOUN_MODIFIER, roles.RELATIVE_CLAUSE, roles.APPOSITION)
_CLAUSES = _bits(
    roles.COMPLEMENT_CLAUSE, roles.OPEN_CLAUSE, roles.ADVERBIAL_CLAUSE, roles.PREDICATE
)
_FRAME = _bits(roles.OBJECT, roles.AUXILIARY, roles.MARKER, roles.EXPLETIVE, roles.COPULA)


def repeats(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many earlier and later entries share each key, and how far back the last one is."""
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    rank = np.arange(len(keys))
    result = np.zeros((3, len(keys)), dtype=np.int64)
    earlier = rank - ordered.searchsorted(ordered)
    result[0, order] = earlier
    result[1, order] = ordered.searchsorted(ordered, side="right") - rank - 1
    result[2, order] = (order - order[rank - 1]) * (earlier > 0)
    return result[0], result[1], result[2]


def unlexicalised(mentions: Mentions) -> list[np.ndarray]:
    """Columns that mean the same in every language."""
    table, tokens = mentions.table, mentions.tokens
    head, governor, start = table["head"], table["governor"], table["start"]
    kind, form = table["type"], EVEN_FORM[table["form"]]
    before, after = mentions.once("neighbours", Mentions.neighbours)
    pos = np.append(tokens.pos, 0)
    dependents = np.zeros(len(tokens), dtype=np.int64)
    np.bitwise_or.at(dependents, tokens.head, 1 << tokens.role)
    head_before, head_after, head_gap = repeats(table["head_lemma"])
    string_before, string_after, _ = repeats(table["string"])
    place = repeats(table["sentence"])[0]
    # Mentions are sorted by start, so one is nested if an earlier one reaches as far.
    reach = np.maximum.accumulate(np.append(0, table["end"][:-1]))
    opened = _BRACKETS(tokens.orth).cumsum()
    # Counted within the sentence, so that one stray bracket does no lasting harm.
    brackets = opened - np.append(0, opened)[tokens.sentence.searchsorted(tokens.sentence)]
    return [
        form,
        pair(form, table["function"]),
        pair(form, table["pronoun_kind"]),
        pair(kind, table["definiteness"]),
        pair(EVEN_GENDER[table["gender"]], table["gender_strength"]),
        pair(table["number"], table["coordinated"]),
        pair(kind, table["animacy"]),
        pair(kind, table["entity_class"]),
        table["role"],
        EVEN_GENDER[table["title"]],
        pair(table["turn_kind"], form),
        pair(table["is_label"], table["referent"] != 0),
        buckets(table["end"] - start),
        np.minimum(head - start, 5),
        pair(kind, np.minimum(table["name_end"] - table["name_start"], 4)),
        pos[head],
        pos[before],
        pos[after],
        pos[start],
        pair(pos[governor], tokens.role[governor]),
        pair(kind, tokens.is_lower[head] + 2 * tokens.is_upper[head]),
        dependents[head] & _BEFORE_HEAD,
        dependents[head] & _AFTER_HEAD,
        pair(kind == PRONOUN, dependents[governor] & _CLAUSES),
        dependents[governor] & _FRAME,
        pair(kind, np.minimum(head_before, 4)),
        pair(kind, np.minimum(head_after, 4)),
        pair(kind, buckets(head_gap) // 2),
        pair(kind, np.minimum(string_before, 2) * 3 + np.minimum(string_after, 2)),
        np.minimum(place, 4),
        np.minimum(table["sentence"], 3),
        reach >= table["end"],
        mentions.spans.kind,
        np.clip(np.floor(mentions.margins * 3), -6, 6).astype(np.int64),
        pair(kind, tokens.role[tokens.head[governor]] == roles.ROOT),
        np.minimum(brackets[head], 2),
        pair(kind, mentions.domain),
        pair(form, mentions.domain),
    ]


def lexicalised(mentions: Mentions) -> list[np.ndarray]:
    """Columns of words and of the language's own tags. Open-class words come in as vectors."""
    table, tokens, lexicon = mentions.table, mentions.tokens, mentions.lexicon
    head, governor, row = table["head"], table["governor"], table["head_row"]
    before, after = mentions.once("neighbours", Mentions.neighbours)
    profile = get_profile(mentions.doc.lang_)
    gender = profile.pronoun_features[profile.pronoun_row(tokens.lower), GENDER]
    closed = _CLOSED[tokens.pos & 255]
    if not profile.grammatical_gender:
        closed &= EVEN_GENDER[gender] != MASCULINE
    word = np.append(np.where(closed, tokens.lower, tokens.tag), 0)
    pronoun, name = table["type"] == PRONOUN, table["type"] == NAME
    first_row = mentions.token_rows[table["name_start"]] * name
    content_row = row * ~pronoun
    return [
        word[head],
        word[table["start"]],
        word[table["end"] - 1],
        word[before],
        word[after],
        word[np.where(after > 0, after + 1, -1)],
        word[np.where(before > 0, before - 1, -1)],
        word[tokens.head[head]],
        tokens.tag[governor],
        tokens.dep[head],
        tokens.dep[governor],
        tokens.entity_type[head],
        table["supersense"] * (table["type"] == NOMINAL),
        pair(name, lexicon.personhood[content_row]),
        EVEN_GENDER[lexicon.natural_gender[content_row]],
        EVEN_GENDER[lexicon.gender[content_row, words.ALONE]] * 4
        + lexicon.gender_strength[content_row, words.ALONE],
        EVEN_GENDER[lexicon.gender[first_row, words.FIRST_WORD]] * 4
        + lexicon.gender_strength[first_row, words.FIRST_WORD],
        lexicon.gender_strength[row * name, words.LAST_WORD] * 8 + lexicon.personhood[first_row],
        pair(EVEN_FORM[table["form"]], table["governor_lemma"])
        * (pronoun & _CLOSED[tokens.pos[governor] & 255]),
    ]


def word_vectors(mentions: Mentions) -> np.ndarray:
    """The vectors of the head, the predicate, and the word before the head."""
    table, lexicon = mentions.table, mentions.lexicon
    modifier = lexicon.vector_row[mentions.token_rows[table["head"] - 1]]
    # A name's or pronoun's vector would bring in its gender, and teach the names of the corpus.
    own = table["vector"] * ((table["type"] == NOMINAL) | (table["entity_class"] > 1))
    modifier *= (table["head"] > table["start"]) & (table["type"] == NOMINAL)
    rows = [own, table["predicate_vector"], modifier]
    vectors = lexicon.vectors[np.stack(rows, axis=1)].reshape(len(table), 3 * words.DIMENSIONS)
    return vectors * np.float32(3 / words.VECTOR_LENGTH)
