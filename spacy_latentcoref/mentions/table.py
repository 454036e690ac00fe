"""One record per mention, holding all that features and structures compare."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from spacy.symbols import ADP, AUX, DET
from spacy.tokens import Doc

from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.lexicon import GROUP, Lexicon
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.languages.profile import Profile, starred
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.codes import (
    FIRST,
    HE,
    IT,
    OTHER_DEICTIC,
    OTHER_THIRD,
    SECOND,
    SHE,
    THESE,
    THEY,
    THIS,
    WE,
    YOU,
    I,
)
from spacy_latentcoref.mentions.gender import add_gender
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN, basic_properties
from spacy_latentcoref.mentions.wording import COLUMNS, add_wording
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.syntax.words import word_records
from spacy_latentcoref.text.dialogue import turns as dialogue
from spacy_latentcoref.util.jit import Record, jit
from spacy_latentcoref.util.symbols import SymbolTable

_THIRD_BY_GENDER = (OTHER_THIRD, HE, SHE, IT, OTHER_THIRD)
_DEICTIC_BY_NUMBER = (OTHER_DEICTIC, THIS, THESE, THESE)
_FUNCTIONS = np.full(32, codes.OTHER)
_FUNCTIONS[[roles.SUBJECT, roles.PASSIVE_SUBJECT]] = codes.SUBJECT
_FUNCTIONS[[roles.OBLIQUE, roles.NOUN_MODIFIER]] = codes.OBLIQUE
_FUNCTIONS[[roles.OBJECT, roles.INDIRECT_OBJECT]] = codes.OBJECT, codes.INDIRECT_OBJECT
_FUNCTIONS[[roles.POSSESSOR, roles.PREDICATE]] = codes.POSSESSOR, codes.PREDICATE
_FUNCTIONS[roles.APPOSITION] = codes.APPOSITION
# Entity labels of all spaCy's pipelines, in eight classes.
_ENTITY_CLASSES = SymbolTable(
    {
        label: number
        for number, labels in {
            codes.PERSON: "PERSON PER",
            codes.ORGANISATION: "ORG GPE_ORG",
            codes.POLITY: "GPE GPE_LOC",
            codes.PLACE: "LOC FAC",
            codes.TIME: "DATE TIME",
            codes.NATIONALITY: "NORP LANGUAGE DRV",
            codes.OTHER_ENTITY: "WORK_OF_ART PRODUCT PROD EVENT EVT LAW MISC",
        }.items()
        for label in labels.split()
    }
)
_LEGAL_FORMS = SymbolTable(dict.fromkeys(starred(data_of("xx", "names")["legal_forms"].lower()), 1))

RECORD = np.dtype(
    [
        (name, np.int64)
        for name in (
            *"start end head slot sentence".split(),
            *"type form person number gender definiteness pronoun_kind citation".split(),
            *"coordinated animacy gender_strength title entity_class".split(),
            *"is_company is_ambiguous".split(),
            *"first_word head_word head_lemma head_row vector supersense synset hypernym".split(),
            *"role function governor governor_lemma predicate_vector".split(),
            # `referent` is a key for the person that I, you or a speaker's name stands for.
            *"turn turn_kind speaker referent named_by is_label".split(),
            *"alias hinted_gender".split(),
            *COLUMNS,
        )
    ]
)


def function_of(role: np.ndarray) -> np.ndarray:
    return _FUNCTIONS[role]


@dataclass
class Mentions:
    """A document's mentions in text order, with what they were read from."""

    table: np.ndarray  # of RECORD
    spans: Candidates
    margins: np.ndarray  # the detector's; 0 without one
    tokens: Tokens
    token_rows: np.ndarray  # each token's row in the lexicon
    lexicon: Lexicon
    doc: Doc
    domain: int = 0  # in training, tells a corpus with another annotation scheme
    is_supplied: bool = False  # by the user, whose spans stay as they are
    _kept: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table)

    def once(self, name: str, compute: Callable[["Mentions"], Any]) -> Any:
        """Keep what a feature set needs for every run of arcs."""
        if name not in self._kept:
            self._kept[name] = compute(self)
        return self._kept[name]

    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """The word before and after each mention, whitespace aside; -1 past its sentence."""
        return _neighbours(self.spans.start, self.spans.end, token_records(self.tokens))


@jit
def _neighbours(
    start: np.ndarray, end: np.ndarray, tokens: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    before, after = np.empty(len(start), np.int64), np.empty(len(start), np.int64)
    for i in range(len(start)):
        first, last = tokens[start[i]], tokens[end[i] - 1]
        before[i] = first.before if tokens[first.before].sentence == first.sentence else -1
        after[i] = last.after if tokens[last.after].sentence == first.sentence else -1
    return before, after


def describe(
    doc: Doc,
    tokens: Tokens,
    spans: Candidates,
    margins: np.ndarray,
    profile: Profile,
    lexicon: Lexicon,
    hints: Hints,
) -> Mentions:
    table = np.zeros(len(spans), RECORD)
    table["start"], table["end"], table["head"] = spans.start, spans.end, spans.head
    for name, column in vars(basic_properties(tokens, spans, profile)).items():
        table[name] = column
    table["entity_class"] = _ENTITY_CLASSES(tokens.entity_type[spans.head])
    table["alias"], table["hinted_gender"] = hints.match(tokens, spans)
    words, rows = word_records(tokens, profile), lexicon.rows(tokens.lower)
    add_wording(table, tokens, words)
    _add_context(table, token_records(tokens), words, rows, lexicon.entries)
    add_gender(table, tokens, rows, profile, lexicon)
    _add_speakers(table, doc, tokens)
    _add_forms(table)
    table["is_ambiguous"] = _ambiguous(table, tokens, rows, profile, lexicon)
    if not profile.grammatical_gender:
        table["is_company"] = _companies(table, lexicon)
    return Mentions(table, spans, margins, tokens, rows, lexicon, doc)


@jit
def _add_context(
    table: np.ndarray, tokens: np.ndarray, words: np.ndarray, rows: np.ndarray, entries: np.ndarray
) -> None:
    """What the lexicon says of the head, its place in the sentence, and a name's title."""
    for m in table:
        first, head, entry = tokens[m.start], tokens[m.head], entries[rows[m.head]]
        m.sentence, m.first_word = first.sentence, first.lower
        m.head_word, m.head_lemma, m.head_row = head.lower, head.lemma, rows[m.head]
        m.vector, m.supersense = entry.vector_row, entry.supersense
        m.synset, m.hypernym = entry.synset, entry.hypernym

        # A conjunct has the function of the first in its row.
        leader = tokens[head.head] if head.role == roles.CONJUNCT else head
        m.role, m.function = leader.role, _FUNCTIONS[leader.role]
        m.governor = tokens[leader.head].head if tokens[leader.head].pos == ADP else leader.head
        governor = tokens[m.governor]
        m.governor_lemma = governor.lemma
        # A mere copula says less than its complement.
        predicate = governor.complement if governor.pos == AUX else m.governor
        m.predicate_vector = entries[rows[predicate]].vector_row

        if m.type == NAME:
            title = words[max(m.name_start - 1, m.start)].title
            # In "Mrs. Dr. Hale" the first title has the gender.
            outer = words[max(m.name_start - 2, m.start)].title
            m.title = outer if title == values.COMMON and outer else title
        if m.coordinated:
            m.alias = m.hinted_gender = 0


def _ambiguous(
    table: np.ndarray, tokens: Tokens, rows: np.ndarray, profile: Profile, lexicon: Lexicon
) -> np.ndarray:
    """Pronouns whose reading is the tagger's guess: German "sie", or "her" before a noun."""
    if profile.grammatical_gender:
        row = word_records(tokens, profile)["pronoun"][table["head"]]
        return (row > 0) & (profile.pronoun_features[row, values.NUMBER] == 0)
    following = np.minimum(table["head"] + 1, len(rows) - 1)
    may_own = (table["form"] == SHE) & (table["function"] != codes.SUBJECT)
    is_open = (tokens.pos[following] != ADP) & (tokens.pos[following] != DET)
    return may_own & is_open & (lexicon.synset[rows[following]] > 0)


def _companies(table: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    """Nouns for a body of people, and the names of organisations that look like no person's."""
    entry = lexicon.entries[table["head_row"]]
    is_sexed = (table["gender"] == values.MASCULINE) | (table["gender"] == values.FEMININE)
    is_body = (entry["semantic_class"] == GROUP) & (table["animacy"] == codes.INANIMATE)
    is_body |= _LEGAL_FORMS(table["head_word"]) > 0
    is_named = (table["type"] == NAME) & (table["entity_class"] == codes.ORGANISATION) & ~is_sexed
    return is_body & (is_named | (table["type"] == NOMINAL)) & (table["coordinated"] == 0)


@jit
def _add_forms(table: np.ndarray) -> None:
    for m in table:
        m.form = _form(m)


@jit
def _form(m: Record) -> int:
    if m.type == NOMINAL:
        return codes.NOUN_FORM + m.definiteness
    if m.type != PRONOUN:
        return codes.NAME_FORM if m.type == NAME else codes.VERB_FORM
    if m.pronoun_kind == values.RELATIVE or (m.pronoun_kind == 0 and m.person == 0):
        return codes.OTHER_PRONOUN
    if m.pronoun_kind == values.DEICTIC:
        return _DEICTIC_BY_NUMBER[m.number]
    if m.person == SECOND:
        return YOU
    if m.person == FIRST:
        return WE if m.number >= values.PLURAL else I
    return THEY if m.number >= values.PLURAL else _THIRD_BY_GENDER[m.gender]


def _add_speakers(table: np.ndarray, doc: Doc, tokens: Tokens) -> None:
    turns = dialogue.find_turns(doc, tokens)
    _add_turns(
        table,
        turns.of_token,
        turns.is_label,
        turns.kind,
        turns.speaker,
        turns.addressee,
        turns.speaker_token,
        turns.addressee_token,
    )
    referent = table["referent"]
    if turns.names:
        known = SymbolTable(_speaker_words(turns.names))
        named = known(table["last_name"]) * (table["type"] == NAME)
        referent[:] = np.where(referent, referent, named * (table["coordinated"] == 0))
    if len(turns.kind) > 1:
        named = np.zeros(len(tokens) + 1, dtype=np.int64)
        keys = 2 * np.arange(len(turns.kind))
        named[turns.addressee_token] = np.where(turns.addressee, turns.addressee, keys + 2)
        named[turns.speaker_token] = np.where(turns.speaker, turns.speaker, keys + 1)
        referent[:] = np.where(referent, referent, named[table["head"]])


@jit
def _add_turns(
    table: np.ndarray,
    turn_of: np.ndarray,
    is_label: np.ndarray,
    kind: np.ndarray,
    speaker: np.ndarray,
    addressee: np.ndarray,
    speaker_token: np.ndarray,
    addressee_token: np.ndarray,
) -> None:
    for m in table:
        turn = m.turn = turn_of[m.head]
        m.turn_kind, m.is_label, m.named_by = kind[turn], is_label[m.head], -1
        # An unknown speaker is one person throughout the narration, or throughout one quotation.
        m.speaker = speaker[turn] or 2 * turn + 1
        if m.is_label or (m.person == FIRST and m.number != values.PLURAL):
            m.referent = m.speaker
        elif m.person == SECOND:
            m.referent = addressee[turn] or 2 * turn + 2
        if m.person == FIRST or m.person == SECOND:
            m.named_by = speaker_token[turn] if m.person == FIRST else addressee_token[turn]


def _speaker_words(names: dict[int, str]) -> dict[str, int]:
    """The words that pick out exactly one of the named speakers."""
    owners: dict[str, int] = {}
    for key, name in names.items():
        spaced = "".join(f" {c}" if c.isupper() and not name.isupper() else c for c in name)
        for word in set(spaced.replace("_", " ").lower().split()):
            owners[word] = 0 if word in owners else key
    return owners
