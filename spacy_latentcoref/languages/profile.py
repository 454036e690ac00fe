"""A language as data: its closed word classes and the side on which a noun phrase has its head.

What a profile leaves out is read from Universal Dependencies tags and morphology, so a language
with no profile of its own gets the general one.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import catalogue
import numpy as np
from spacy.util import registry

from spacy_latentcoref.syntax.symbols import SymbolTable

# Property values. 0 is always "unknown".
MASCULINE, FEMININE, NEUTER, COMMON = 1, 2, 3, 4
SINGULAR, PLURAL, DUAL = 1, 2, 3
DEFINITE, INDEFINITE, DEMONSTRATIVE, QUANTIFIED = 1, 2, 3, 4
PERSONAL, POSSESSIVE, REFLEXIVE, DEICTIC, RELATIVE = 1, 2, 3, 4, 5

# Columns of a word's features.
PERSON, NUMBER, GENDER, DEFINITENESS, PRONOUN_KIND, CITATION = range(6)

_VALUES = {
    "Person=1": (PERSON, 1),
    "Person=2": (PERSON, 2),
    "Person=3": (PERSON, 3),
    "Number=Sing": (NUMBER, SINGULAR),
    "Number=Plur": (NUMBER, PLURAL),
    "Number=Dual": (NUMBER, DUAL),
    "Gender=Masc": (GENDER, MASCULINE),
    "Gender=Fem": (GENDER, FEMININE),
    "Gender=Neut": (GENDER, NEUTER),
    "Gender=Com": (GENDER, COMMON),
    "Gender=Fem,Masc": (GENDER, COMMON),
    "Definite=Def": (DEFINITENESS, DEFINITE),
    "Definite=Cons": (DEFINITENESS, DEFINITE),
    "Definite=Ind": (DEFINITENESS, INDEFINITE),
    # A later line overrides an earlier one.
    "PronType=Prs": (PRONOUN_KIND, PERSONAL),
    "PronType=Dem": (PRONOUN_KIND, DEICTIC),
    "PronType=Rel": (PRONOUN_KIND, RELATIVE),
    "Reflex=Yes": (PRONOUN_KIND, REFLEXIVE),
    "Poss=Yes": (PRONOUN_KIND, POSSESSIVE),
}
_DETERMINERS = {
    "definite": DEFINITE,
    "indefinite": INDEFINITE,
    "demonstrative": DEMONSTRATIVE,
    "quantifying": QUANTIFIED,
}


@cache
def word_features(morphology: str) -> tuple[int, ...]:
    """The columns above, from features written as in Universal Dependencies."""
    given = set(morphology.split("|"))
    row = [0] * 6
    for feature, (column, value) in _VALUES.items():
        if feature in given:
            row[column] = value
    if row[PRONOUN_KIND] == POSSESSIVE:
        # Agreement on a possessive is with the thing owned, unless marked as the owner's.
        owner = "|".join(f.replace("[psor]", "") for f in given if "[psor]" in f)
        row[NUMBER], row[GENDER] = (word_features(owner)[c] for c in (NUMBER, GENDER))
    return tuple(row)


class Profile:
    """Made from a mapping with any of the keys that `en.json` shows."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data
        self.head_last: bool = data.get("head", "last") == "last"
        self.candidate_labels: tuple[str, ...] = tuple(data.get("candidate_labels", ["NP"]))
        # False where gender belongs to the referent rather than to the noun.
        self.grammatical_gender: bool = data.get("grammatical_gender", True)

        forms: dict[str, int] = {}
        rows = [word_features("")]
        for citation, pronoun in enumerate(data.get("pronouns", []), 1):
            for kind, name in enumerate(("personal", "possessive", "reflexive", "deictic"), 1):
                forms |= dict.fromkeys(pronoun.get(name, "").split(), len(rows))
                rows.append((*word_features(pronoun["features"])[:PRONOUN_KIND], kind, citation))
        self.pronoun_row = SymbolTable(forms)
        self.pronoun_features = np.array(rows, dtype=np.int64)
        self.determiner = SymbolTable(
            {
                word: _DETERMINERS[name]
                for name, words in data.get("determiners", {}).items()
                for word in words.split()
            }
        )
        genders = {"masculine": MASCULINE, "feminine": FEMININE, "either": COMMON}
        self.title = SymbolTable(
            {
                word: genders[name]
                for name, words in data.get("titles", {}).items()
                for word in words.split()
            }
        )
        self.never_mention = SymbolTable(dict.fromkeys(data.get("never_mentions", "").split(), 1))


def get_profile(lang: str) -> Profile:
    """The profile registered for a language, else the packaged one, else the general one."""
    name = f"latentcoref.profile.{lang}"
    # Asking spaCy's registry scans the installed entry points, which is too slow for every Doc.
    return _look_up(lang, name, (*registry.misc.namespace, name) in catalogue.REGISTRY)


@cache
def _look_up(lang: str, name: str, is_registered: bool) -> Profile:
    return _registered(registry.misc.get(name)) if name in registry.misc else _packaged(lang)


@cache
def _registered(make_data: Any) -> Profile:
    return Profile(make_data())


@cache
def _packaged(lang: str) -> Profile:
    path = Path(__file__).with_name(f"{lang}.json")
    return Profile(json.loads(path.read_text("utf-8")) if path.is_file() else {})
