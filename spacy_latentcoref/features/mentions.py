"""One record per mention, holding all that features and structures compare."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from spacy.symbols import ADP, AUX
from spacy.tokens import Doc

from spacy_latentcoref.dialogue import turns as dialogue
from spacy_latentcoref.features.gender import ANIMATE as ANIMATE
from spacy_latentcoref.features.gender import INANIMATE as INANIMATE
from spacy_latentcoref.features.gender import add_gender
from spacy_latentcoref.features.hints import Hints
from spacy_latentcoref.features.wording import COLUMNS, describe_wording
from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import Profile
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN, basic_properties
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.syntax.symbols import SymbolTable
from spacy_latentcoref.syntax.tokens import Tokens

# `form`: 0 name, 1 to 5 nouns by definiteness, 6 verb, 7 any other pronoun, and from 8 the
# pronouns by person, number and gender.
N_FORMS = 20
(I, WE, YOU, HE, SHE, IT, THEY, THIS, THESE, OTHER_THIRD, OTHER_DEICTIC) = range(8, 19)  # noqa: E741
# The rich features treat "he" and "she" alike, so that neither is resolved better than the other.
EVEN_FORM = np.where(np.arange(N_FORMS) == SHE, HE, np.arange(N_FORMS))
EVEN_GENDER = np.array([0, values.MASCULINE, values.MASCULINE, values.NEUTER, values.COMMON])
# `function`: subject, object, indirect object, oblique, possessor, predicate, apposition, other.
_FUNCTIONS = np.full(32, 7)
for _function, _roles in enumerate(
    [
        (roles.SUBJECT, roles.PASSIVE_SUBJECT),
        (roles.OBJECT,),
        (roles.INDIRECT_OBJECT,),
        (roles.OBLIQUE, roles.NOUN_MODIFIER),
        (roles.POSSESSOR,),
        (roles.PREDICATE,),
        (roles.APPOSITION,),
    ]
):
    _FUNCTIONS[list(_roles)] = _function
# Entity labels of all spaCy's pipelines, in eight classes.
_ENTITY_CLASSES = SymbolTable(
    {
        label: number
        for number, labels in enumerate(
            [
                "PERSON PER",
                "ORG GPE_ORG",
                "GPE GPE_LOC",
                "LOC FAC",
                "DATE TIME",
                "NORP LANGUAGE DRV",
                "WORK_OF_ART PRODUCT PROD EVENT EVT LAW MISC",
            ],
            1,
        )
        for label in labels.split()
    }
)

RECORD = np.dtype(
    [
        (name, np.int64)
        for name in (
            *"start end head sentence".split(),
            *"type form person number gender definiteness pronoun_kind citation".split(),
            *"coordinated animacy gender_strength title entity_class".split(),
            *"first_word head_word head_lemma head_row vector supersense synset hypernym".split(),
            *"role function governor governor_lemma predicate_vector".split(),
            # `referent` is a key for the person that I, you or a speaker's name stands for.
            *"turn turn_kind speaker referent named_by is_label".split(),
            *"alias hinted_gender".split(),
            *COLUMNS,
        )
    ]
)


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
        tokens, spans = self.tokens, self.spans
        words = np.append(np.flatnonzero(tokens.is_space == 0), -1)
        before = words[words[:-1].searchsorted(spans.start) - 1]
        after = words[words[:-1].searchsorted(spans.end)]
        sentence = self.table["sentence"]
        return (
            np.where(tokens.sentence[before] == sentence, before, -1),
            np.where(tokens.sentence[after] == sentence, after, -1),
        )


def describe(
    doc: Doc,
    tokens: Tokens,
    spans: Candidates,
    margins: np.ndarray,
    profile: Profile,
    lexicon: Lexicon,
    hints: Hints,
) -> Mentions:
    head = spans.head
    rows = lexicon.rows(tokens.lower)
    head_row = rows[head]
    titles = profile.title(tokens.lower)
    lemma = np.where(tokens.lemma, tokens.lemma, tokens.lower)
    governor = _governors(tokens, head)
    # A conjunct has the function of the first in its row.
    role = tokens.role[head]
    role = np.where(role == roles.CONJUNCT, tokens.role[tokens.head[head]], role)

    columns = vars(basic_properties(tokens, spans, profile)) | describe_wording(
        tokens, spans, titles
    )
    columns |= {
        "start": spans.start,
        "end": spans.end,
        "head": head,
        "sentence": tokens.sentence[spans.start],
        "entity_class": _ENTITY_CLASSES(tokens.entity_type[head]),
        "first_word": tokens.lower[spans.start],
        "head_word": tokens.lower[head],
        "head_lemma": lemma[head],
        "head_row": head_row,
        "vector": lexicon.vector_row[head_row],
        "supersense": lexicon.supersense[head_row],
        "synset": lexicon.synset[head_row],
        "hypernym": lexicon.hypernym[head_row],
        "role": role,
        "function": _FUNCTIONS[role],
        "governor": governor,
        "governor_lemma": lemma[governor],
        "predicate_vector": lexicon.vector_row[rows[predicates(tokens, governor)]],
    }
    before_name = np.maximum(columns["name_start"] - 1, spans.start)
    # In "Mrs. Dr. Hale" the first title has the gender.
    title, outer = titles[before_name], titles[np.maximum(before_name - 1, spans.start)]
    title = np.where((title == values.COMMON) & (outer > 0), outer, title)
    columns["title"] = title * (columns["type"] == NAME)
    columns["alias"], columns["hinted_gender"] = hints.match(tokens, spans)
    for hinted in ("alias", "hinted_gender"):
        columns[hinted] *= columns["coordinated"] == 0
    add_gender(columns, tokens, rows, profile, lexicon)
    _add_speakers(columns, doc, tokens)
    columns["form"] = _forms(columns)

    table = np.empty((len(spans), len(RECORD)), dtype=np.int64)
    table.T[:] = [columns[name] for name in RECORD.names or ()]
    return Mentions(table.view(RECORD)[:, 0], spans, margins, tokens, rows, lexicon, doc)


def _governors(tokens: Tokens, head: np.ndarray) -> np.ndarray:
    """The word that each head depends on, past a coordination and a preposition."""
    governor = tokens.head[head]
    governor = np.where(tokens.role[head] == roles.CONJUNCT, tokens.head[governor], governor)
    return np.where(tokens.pos[governor] == ADP, tokens.head[governor], governor)


def predicates(tokens: Tokens, governor: np.ndarray) -> np.ndarray:
    """Each governor, or its complement where it is only a copula."""
    complement = np.arange(len(tokens))
    found = np.flatnonzero(tokens.role == roles.PREDICATE)
    complement[tokens.head[found]] = found
    return np.where(tokens.pos[governor] == AUX, complement[governor], governor)


def _add_speakers(columns: dict[str, np.ndarray], doc: Doc, tokens: Tokens) -> None:
    turns = dialogue.find_turns(doc, tokens)
    head, person = columns["head"], columns["person"]
    turn = turns.of_token[head]
    kind, speaker = turns.kind[turn], turns.speaker[turn]
    # An unknown speaker is one person throughout the narration, or throughout one quotation.
    speaker = np.where(speaker, speaker, 2 * turn + 1)
    addressee = np.where(turns.addressee[turn], turns.addressee[turn], 2 * turn + 2)
    first = (person == 1) & (columns["number"] != values.PLURAL)
    second = person == 2
    is_label = turns.is_label[head].astype(np.int64)
    referent = speaker * (first | (is_label > 0)) + addressee * second * (is_label == 0)
    if turns.names:
        known = SymbolTable(_speaker_words(turns.names))
        named = known(columns["last_name"]) * (columns["type"] == NAME)
        referent = np.where(referent, referent, named * (columns["coordinated"] == 0))
    if len(turns.kind) > 1:
        named = np.zeros(len(tokens) + 1, dtype=np.int64)
        keys = 2 * np.arange(len(turns.kind))
        named[turns.addressee_token] = np.where(turns.addressee, turns.addressee, keys + 2)
        named[turns.speaker_token] = np.where(turns.speaker, turns.speaker, keys + 1)
        referent = np.where(referent, referent, named[head])
    named_by = np.where(second, turns.addressee_token[turn], -1)
    columns |= {
        "turn": turn,
        "turn_kind": kind,
        "speaker": speaker,
        "referent": referent,
        "named_by": np.where(person == 1, turns.speaker_token[turn], named_by),
        "is_label": is_label,
    }


def _speaker_words(names: dict[int, str]) -> dict[str, int]:
    """The words that pick out exactly one of the named speakers."""
    owners: dict[str, int] = {}
    for key, name in names.items():
        spaced = "".join(f" {c}" if c.isupper() and not name.isupper() else c for c in name)
        for word in set(spaced.replace("_", " ").lower().split()):
            owners[word] = 0 if word in owners else key
    return owners


def _forms(columns: dict[str, np.ndarray]) -> np.ndarray:
    kind, person, gender = columns["type"], columns["person"], columns["gender"]
    plural = columns["number"] >= values.PLURAL
    third = np.where(plural, THEY, np.array([OTHER_THIRD, HE, SHE, IT, OTHER_THIRD])[gender])
    form = np.where(person == 1, np.where(plural, WE, I), np.where(person == 2, YOU, third))
    deictic = np.array([OTHER_DEICTIC, THIS, THESE, THESE])[columns["number"]]
    pronoun_kind = columns["pronoun_kind"]
    form = np.where(pronoun_kind == values.DEICTIC, deictic, form)
    form[((pronoun_kind == 0) & (person == 0)) | (pronoun_kind == values.RELATIVE)] = 7
    other = np.where(kind == NOMINAL, 1 + columns["definiteness"], 6 * (kind != NAME))
    return np.where(kind == PRONOUN, form, other)
