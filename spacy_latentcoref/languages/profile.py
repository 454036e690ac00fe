"""A language as data: its closed word classes and the side on which a noun phrase has its head.

What a profile leaves out is read from Universal Dependencies tags and morphology, so a language
with no profile of its own gets the general one.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

import catalogue
import numpy as np
from spacy.util import registry

from spacy_latentcoref.languages.checks import PRONOUN_KINDS, check_profile
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.util.symbols import SymbolTable, symbol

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
GENDERS = {"masculine": MASCULINE, "feminine": FEMININE, "neuter": NEUTER, "either": COMMON}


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
    """Made from a mapping with any of the keys that docs/new-language.md lists."""

    def __init__(self, data: Mapping[str, Any], source: str = "The language profile") -> None:
        check_profile(data, source)
        self.data = data
        self.head_last: bool = data.get("head", "last") == "last"
        self.candidate_labels: tuple[str, ...] = tuple(data.get("candidate_labels", ["NP"]))
        # A profile that does not say which phrases are mentions leaves their bounds to training.
        self.open_bounds = "candidate_labels" not in data
        # False where gender belongs to the referent rather than to the noun.
        self.grammatical_gender: bool = data.get("grammatical_gender", True)
        self.plural_has_gender: bool = data.get("plural_has_gender", True)
        # True where nouns that the tagger calls masculine or feminine take one pronoun.
        self.common_gender: bool = data.get("common_gender", False)
        self.close_appositions: bool = data.get("close_appositions", False)
        self.adjectives_follow: bool = data.get("adjectives_follow", False)
        self.modal_names = set(map(symbol, data.get("modal_names", "").split()))
        self.ignored = str.maketrans("", "", data.get("ignored_characters", ""))
        self.prefixes, self.suffixes = (
            {affix: word_features(features) for affix, features in data.get(key, {}).items()}
            for key in ("prefixes", "suffixes")
        )

        forms: dict[str, int] = {}
        possessives: dict[str, int] = {}
        polite: dict[str, int] = {}
        rows = [word_features("")]
        for citation, pronoun in enumerate(data.get("pronouns", []), 1):
            agreement = word_features(pronoun.get("features", ""))[:PRONOUN_KIND]
            for kind, name in enumerate(PRONOUN_KINDS, PERSONAL):
                table = possessives if kind == POSSESSIVE else forms
                words = pronoun.get(name, "").split()
                if pronoun.get("polite"):
                    polite |= dict.fromkeys(words, len(rows))
                else:
                    table |= dict.fromkeys(map(str.lower, words), len(rows))
                rows.append((*agreement, kind, citation))
        # Each gives a row of `pronoun_features`. The second is for a form in a possessor's place.
        self.pronoun_row = SymbolTable(possessives | forms)
        self.possessive_row = SymbolTable(possessives)
        self.polite_row = SymbolTable(polite)
        self.has_polite_forms = bool(polite)
        self.pronoun_features = np.array(rows, dtype=np.int64)

        self.determiner = _classes(data.get("determiners", {}), _DETERMINERS)
        self.title = _classes(data.get("titles", {}), GENDERS)
        self.word_gender = _classes(data.get("genders", {}), GENDERS)
        self.never_mention, self.homograph = (
            SymbolTable(dict.fromkeys(data.get(key, "").lower().split(), 1))
            for key in ("never_mentions", "homographs")
        )


def _classes(words_of: Mapping[str, str], values: Mapping[str, int]) -> SymbolTable:
    return SymbolTable(
        {word: values[name] for name, words in words_of.items() for word in words.lower().split()}
    )


def get_profile(lang: str) -> Profile:
    """The profile registered for a language, else the packaged one, else the general one."""
    name = f"latentcoref.profile.{lang}"
    # Asking spaCy's registry scans the installed entry points, which is too slow for every Doc.
    return _look_up(lang, name, (*registry.misc.namespace, name) in catalogue.REGISTRY)


@cache
def _look_up(lang: str, name: str, is_registered: bool) -> Profile:
    if name in registry.misc:
        return Profile(registry.misc.get(name)(), f'The profile "{name}"')
    titles: dict[str, str] = defaultdict(str)
    for group in data_of(lang, "names").get("titles", ()):
        titles[group.get("gender", "either")] += " " + " ".join(starred(group["words"]))
    return Profile({**data_of(lang, "profile"), "titles": dict(titles)})


def starred(listed: str) -> list[str]:
    """The spellings in a list of `names.json` that the features of stored weights read."""
    return [word[:-1] for word in listed.replace("/", " ").split() if word.endswith("*")]
