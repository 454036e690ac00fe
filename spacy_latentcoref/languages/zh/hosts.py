"""The first main verb of each sentence, where no subject stands before it."""

from collections.abc import Iterator

from spacy.tokens import Doc, Token

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.languages.hosts import Host, has_subject

# The parser also ends sentences at commas, and runs on past a stop.
_STOPS = frozenset("。！？!?\n")
_VERBS = ("VV", "VC", "VE")


def hosts(doc: Doc) -> Iterator[Host]:
    is_open = True
    for token in doc:
        if not _STOPS.isdisjoint(token.text):
            is_open = True
        elif role(token) in (roles.SUBJECT, roles.PASSIVE_SUBJECT):
            is_open = False
        elif is_open and token.tag_ in _VERBS:
            predicate = token.head if role(token) == roles.COPULA else token
            if _is_main(predicate):
                is_open = False
                if not has_subject(predicate):
                    yield Host(token, predicate, roles.SUBJECT)


def _is_main(verb: Token) -> bool:
    """The root, or a verb in a row with it."""
    return role(verb) in (roles.ROOT, roles.CONJUNCT) or (
        verb.dep_ == "dep" and verb.head.dep_ in ("ROOT", "conj")
    )
