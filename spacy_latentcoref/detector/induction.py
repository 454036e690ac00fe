"""Pronoun lists from training data, so that a new language needs no rules (section 3.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from spacy.symbols import PRON

from spacy_latentcoref.languages.checks import is_known_feature
from spacy_latentcoref.syntax.tokens import Tokens

_AGREEMENT = ("Person", "Number", "Gender")


def induce_pronouns(corpus: Iterable[Tokens]) -> list[dict[str, str]]:
    """The forms that are mostly tagged as pronouns, as a language profile lists them.

    A form gets each value of person, number and gender that most of its uses have.
    """
    uses: Counter[int] = Counter()
    forms: dict[int, str] = {}
    features: dict[int, Counter[str]] = defaultdict(Counter)
    as_pronoun: Counter[int] = Counter()
    for tokens in corpus:
        uses.update(tokens.lower.tolist())
        tagged = tokens.pos == PRON
        for form, morph in zip(tokens.lower[tagged], tokens.morph[tagged], strict=True):
            forms[form] = tokens.text(form)
            as_pronoun[form] += 1
            features[form].update(tokens.text(morph).split("|"))
    pronouns = []
    for form in sorted(forms, key=forms.__getitem__):
        if 2 * as_pronoun[form] > uses[form] and forms[form].split() == [forms[form]]:
            usual = sorted(name for name, n in features[form].items() if 2 * n > as_pronoun[form])
            known = filter(is_known_feature, usual)
            agreement = "|".join(name for name in known if name.startswith(_AGREEMENT))
            pronouns.append({"features": agreement, _kind(usual): forms[form]})
    return pronouns


def _kind(features: list[str]) -> str:
    kinds = {"Poss=Yes": "possessive", "Reflex=Yes": "reflexive", "PronType=Dem": "deictic"}
    return next((kind for name, kind in kinds.items() if name in features), "personal")
