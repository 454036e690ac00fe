"""Finite verbs of the third person without a subject, and verbs that end in an object pronoun."""

import re
from collections.abc import Iterator

from spacy.tokens import Doc, Token

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.languages.hosts import Host, has_subject

# The tagger can only guess the person of "tenía".
_MAY_BE_THIRD = ("aba", "ía", "era", "ó")
_ATTACHED = re.compile(r"(?:[aeiáéí]r|ndo)(?:se|me|te|n?os)?l([aeo])(s?)$")
_GENDERS = {"o": "Gender=Masc", "a": "Gender=Fem", "e": ""}


def hosts(doc: Doc) -> Iterator[Host]:
    for verb in doc:
        if verb.pos_ not in ("VERB", "AUX"):
            continue
        predicate = verb.head if role(verb) in (roles.AUXILIARY, roles.COPULA) else verb
        if clitic := _ATTACHED.search(verb.lower_):
            own = roles.INDIRECT_OBJECT if clitic[1] == "e" else roles.OBJECT
            yield Host(verb, predicate, own, f"{_number(bool(clitic[2]))}|{_GENDERS[clitic[1]]}")
        elif _is_third_person(verb) and _drops_subject(predicate):
            features = _number(verb.lower_.endswith("n")), _gender(predicate)
            yield Host(verb, predicate, roles.SUBJECT, "|".join(features))


def _number(is_plural: bool) -> str:
    return "Number=Plur" if is_plural else "Number=Sing"


def _is_third_person(verb: Token) -> bool:
    if "VerbForm=Fin" not in verb.morph or verb.lower_ == "hay" or not verb.is_alpha:
        return False
    return "Person=3" in verb.morph or verb.lower_.endswith(_MAY_BE_THIRD)


def _drops_subject(predicate: Token) -> bool:
    """A second verb shares its subject, and a relative clause mostly has the relative for one."""
    shares = role(predicate) in (roles.CONJUNCT, roles.RELATIVE_CLAUSE)
    return not shares and not has_subject(predicate)


def _gender(predicate: Token) -> str:
    """An adjective or a passive participle agrees with the subject. One after "ha" does not."""
    is_perfect = any(child.lemma_ == "haber" for child in predicate.lefts)
    agrees = predicate.pos_ == "ADJ" or ("VerbForm=Part" in predicate.morph and not is_perfect)
    return "|".join(f"Gender={own}" for own in predicate.morph.get("Gender", []) if agrees)
