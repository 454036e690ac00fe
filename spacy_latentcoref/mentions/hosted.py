"""Dropped subjects and attached pronouns, as rows of the table of mentions."""

from collections.abc import Sequence

import numpy as np

from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.hosts import Host
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.candidates import HOSTED, Candidates
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.mentions.table import Mentions, function_of
from spacy_latentcoref.mentions.wording import COLUMNS
from spacy_latentcoref.syntax.records import token_records

_OF_THE_HOST = (
    *"gender gender_strength alias hinted_gender referent title".split(),
    *"entity_class animacy is_company is_label titled_name".split(),
)
_WORDING = (
    *(name for name in COLUMNS if name not in ("name_start", "name_end")),
    *"first_word head_word head_lemma head_row vector supersense synset hypernym".split(),
    *"definiteness coordinated citation is_ambiguous".split(),
)


def with_hosts(
    spans: Candidates, margins: np.ndarray, hosts: Sequence[Host]
) -> tuple[Candidates, np.ndarray]:
    """Each host comes after a phrase of the same span. Their order among themselves stays."""
    token = np.array([host.token.i for host in hosts], np.int64)
    more = Candidates(token, token + 1, token, token, np.full(len(token), HOSTED))
    both = Candidates(*map(np.concatenate, zip(*(vars(own).values() for own in (spans, more)))))  # noqa: B905
    order = np.lexsort((-both.end, both.start))
    return both.take(order), np.append(margins, np.zeros(len(token), margins.dtype))[order]


def as_pronouns(table: np.ndarray) -> None:
    """In the rows whose slot says so. `describe` took each for the phrase of its host."""
    slot = table["slot"]
    hosted = slot >= codes.ATTACHED
    for name in _OF_THE_HOST:
        table[name][hosted] = 0
    table["type"][hosted], table["person"][hosted] = PRONOUN, codes.THIRD
    table["form"][slot == codes.ATTACHED] = codes.OTHER_THIRD
    table["form"][slot == codes.DROPPED] = codes.DROPPED_FORM
    table["number"][slot == codes.ATTACHED] = 0


def describe_hosted(mentions: Mentions, hosts: Sequence[Host]) -> None:
    """Give each the agreement and the place in its clause that a written pronoun would have."""
    table, rows = mentions.table, np.flatnonzero(mentions.spans.kind == HOSTED)
    role = np.array([host.role for host in hosts], np.int64)
    predicate = np.array([host.predicate.i for host in hosts], np.int64)
    features = np.array([values.word_features(host.features) for host in hosts]).reshape(-1, 6)
    table["slot"][rows] = np.where(role == roles.SUBJECT, codes.DROPPED, codes.ATTACHED)
    as_pronouns(table)
    columns = dict.fromkeys(_WORDING, 0) | {
        "number": features[:, values.NUMBER],
        "gender": features[:, values.GENDER],
        "gender_strength": codes.LIKELY * (features[:, values.GENDER] > 0),
        "pronoun_kind": values.PERSONAL,
        "role": role,
        "function": function_of(role),
        "governor": predicate,
        "governor_lemma": token_records(mentions.tokens)["lemma"][predicate],
        "predicate_vector": mentions.lexicon.vector_row[mentions.token_rows[predicate]],
    }
    for name, column in columns.items():
        table[name][rows] = column
