"""Profiles are written by hand, so a slip in one must be an error and not a silent default."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from spacy_latentcoref.errors import LatentCorefError

PRONOUN_KINDS = ("personal", "possessive", "reflexive", "deictic", "relative")
_FEATURE = (
    "(Person=[123]|Number=(Sing|Plur|Dual)|Gender=(Masc|Fem|Neut|Com)|Definite=(Def|Ind|Cons))"
)
_FEATURES = re.compile(rf"({_FEATURE}(\|{_FEATURE})*)?")

Rule = tuple[Callable[[Any], Any], str]
_WORDS: Rule = (lambda value: isinstance(value, str), "one string of words with spaces between")
_FLAG: Rule = (lambda value: isinstance(value, bool), "true or false")
_AGREEMENT: Rule = (
    lambda value: isinstance(value, str) and _FEATURES.fullmatch(value),
    'Person, Number, Gender or Definite features, as in "Person=3|Number=Sing|Gender=Fem"',
)
_TABLE: Rule = (lambda value: isinstance(value, Mapping), "a mapping")
_GENDERS = ("masculine", "feminine", "neuter", "either")
_CLASSES = {
    "determiners": ("definite", "indefinite", "demonstrative", "quantifying"),
    "titles": _GENDERS,
    "genders": _GENDERS,
}
_AFFIXES = ("prefixes", "suffixes")
_RULES: dict[str, Rule] = {
    "head": (lambda value: value in ("first", "last"), '"first" or "last"'),
    "candidate_labels": (
        lambda value: isinstance(value, list | tuple) and all(isinstance(v, str) for v in value),
        "a list of labels",
    ),
    "pronouns": (lambda value: isinstance(value, list | tuple), "a list of mappings"),
    "ignored_characters": (lambda value: isinstance(value, str), "a string"),
    **dict.fromkeys(
        ("grammatical_gender", "plural_has_gender", "common_gender", "close_appositions"), _FLAG
    ),
    "adjectives_follow": _FLAG,
    **dict.fromkeys(("never_mentions", "homographs", "modal_names"), _WORDS),
    **dict.fromkeys((*_CLASSES, *_AFFIXES), _TABLE),
}
_PRONOUN_RULES = {"features": _AGREEMENT, "polite": _FLAG, **dict.fromkeys(PRONOUN_KINDS, _WORDS)}


def is_known_feature(feature: str) -> bool:
    return bool(re.fullmatch(_FEATURE, feature))


def check_profile(data: Any, source: str) -> None:
    _check(data, _RULES, source)
    for number, pronoun in enumerate(data.get("pronouns", []), 1):
        _check(pronoun, _PRONOUN_RULES, f'{source}, in entry {number} of "pronouns",')
    inner: dict[str, tuple[Collection[str], Rule]] = {
        **{key: (names, _WORDS) for key, names in _CLASSES.items()},
        **{key: (data.get(key, ()), _AGREEMENT) for key in _AFFIXES},
    }
    for key, (names, rule) in inner.items():
        _check(data.get(key, {}), dict.fromkeys(names, rule), f'{source}, in "{key}",')


def _check(data: Any, rules: Mapping[str, Rule], place: str) -> None:
    if not isinstance(data, Mapping):
        raise LatentCorefError(f"{place} is a {type(data).__name__}. Give a mapping.")
    for key, value in data.items():
        if key not in rules:
            raise LatentCorefError(
                f"{place} has the unknown key {key!r}. Choose from {', '.join(rules)}."
            )
        holds, expected = rules[key]
        if not holds(value):
            raise LatentCorefError(f"{place} has {value!r:.60} for {key!r}. Give {expected}.")
