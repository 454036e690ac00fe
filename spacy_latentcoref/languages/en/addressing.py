"""Tells the "you" that is said to someone from the one that means anyone.

Corpora link both kinds, so a link's confidence does not tell them apart. A "you" counts as someone
only where its clause is about a particular time or the speaker, or is a plain question.
"""

from itertools import islice

from spacy.tokens import Token

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import Context, is_subject, role
from spacy_latentcoref.languages.en.verbs import auxiliary_of

SECOND_PERSON = frozenset("you your yours yourself yourselves".split())
_SPEAKER = frozenset("i me my".split())
_SUPPOSING = frozenset("if when whenever once unless until".split())
_OF_RULES = frozenset("can ca cannot could must should might may would 'd ’d ought".split())
_OF_PLANS = frozenset("will wo 'll ’ll".split())
_ANYONE = frozenset("everyone everybody anyone anybody nobody people".split())
_FILLERS = frozenset("know see mind".split())
_GROUPS = frozenset("guys all both two people folks".split())
_SUBORDINATE = (roles.COMPLEMENT_CLAUSE, roles.ADVERBIAL_CLAUSE, roles.RELATIVE_CLAUSE)
_DEEPEST = 8


def is_addressee(you: Token, source: Context) -> bool:
    following = next(source.after(you), you)
    if you.lower_ == "yourselves" or following.lower_ in _GROUPS:
        return False  # One name would leave out the others.
    if not source.parsed:
        return True
    verb = _finite_verb(you)
    words = {child.lower_ for child in verb.children}
    if _is_filler(you, verb):
        return False
    if (auxiliary_of(verb) or verb).tag_ == "VBD":
        return True
    if words & _SUPPOSING:
        return False
    subjects = {child.lower_ for child in verb.children if is_subject(child)}
    if subjects & _SPEAKER or verb.lower_ == "thank":
        return True
    if _is_question(verb, source):
        # "How do you boil an egg?" asks for a rule.
        return not ("how" in words and words & (_OF_RULES | {"do"}))
    if words & _OF_RULES or subjects & _ANYONE or _has_condition(verb):
        return False
    return bool(words & _OF_PLANS) or not _is_habit(verb)


def _finite_verb(token: Token) -> Token:
    """The head of the token's clause, or its sentence's root."""
    for above in islice(token.ancestors, _DEEPEST):
        token = above
        if role(above) in _SUBORDINATE or any(is_subject(c) for c in above.children):
            break
    return token


def _is_filler(you: Token, verb: Token) -> bool:
    """As "you know" is, unless it is asked."""
    return verb.lower_ in _FILLERS and verb.i == you.i + 1 and auxiliary_of(verb) is None


def _is_question(verb: Token, source: Context) -> bool:
    ends = (token for token in source.after(verb, 60) if token.text in (".", "!", "?"))
    return next(ends, verb).text == "?"


def _has_condition(verb: Token) -> bool:
    clauses = (child for child in verb.children if role(child) == roles.ADVERBIAL_CLAUSE)
    return any(word.lower_ in _SUPPOSING for clause in clauses for word in clause.lefts)


def _is_habit(verb: Token) -> bool:
    """The simple present states rules: "you get what you pay for". "You are right" is no rule."""
    return verb.lemma_ != "be" and (verb.tag_ not in ("VBG", "VBN") or verb.lower_ == "got")
