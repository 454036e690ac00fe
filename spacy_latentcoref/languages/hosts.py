"""The words that host a mention without a token of its own, as a parse shows them.

A language lists them with the function `hosts` of its `hosts.py`. They are only proposals: one
that the scorer links to nothing is no mention.
"""

from typing import NamedTuple

from spacy.tokens import Doc, Token

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import has_child
from spacy_latentcoref.languages.loader import code_of


class Host(NamedTuple):
    token: Token
    predicate: Token  # the host itself, unless that is an auxiliary or a copula
    role: int  # `roles.SUBJECT` for a dropped subject, and else that of the attached pronoun
    features: str = ""  # number and gender, as in Universal Dependencies


def has_subject(predicate: Token) -> bool:
    return has_child(predicate, roles.SUBJECT) or has_child(predicate, roles.PASSIVE_SUBJECT)


def hosts_in(doc: Doc) -> list[Host]:
    own = code_of(doc.lang_, "hosts")
    return list(own.hosts(doc)) if own else []
