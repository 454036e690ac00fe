"""A profile from a tagged corpus, as in Uryupina and Moschitti (2013, sections 3.2 and 5.1).

It gives raw or coarsely tagged text what the training data's richer tags say.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from spacy.symbols import NOUN, PROPN
from spacy.tokens import Doc

from spacy_latentcoref import keys
from spacy_latentcoref.detector.induction import induce_pronouns
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages.checks import is_known_feature
from spacy_latentcoref.syntax.heads import with_pos
from spacy_latentcoref.syntax.tokens import Tokens

_LONGEST_AFFIX = 3
# An affix implies a feature if so many different nouns have the affix, and this share the feature.
_LEAST_NOUNS, _LEAST_SHARE = 20, 0.9
_GENDERS = {"Gender=Masc": "masculine", "Gender=Fem": "feminine", "Gender=Neut": "neuter"}
_LEAST_USES = 3


def induce_profile(docs: Iterable[Doc]) -> dict[str, Any]:
    """The pronouns, the nouns' affixes and genders, and the side of a noun phrase's head."""
    corpus, head_first = [], 0
    nouns: dict[str, Counter[str]] = defaultdict(Counter)
    for doc in docs:
        tokens = Tokens.from_doc(doc)
        tokens = with_pos(tokens, tokens.tag)
        corpus.append(tokens)
        head_first += _head_first_votes(doc, tokens)
        for word in np.flatnonzero(tokens.pos == NOUN).tolist():
            features = filter(is_known_feature, tokens.text(tokens.morph[word]).split("|"))
            nouns[tokens.text(tokens.lower[word])].update(["", *features])
    if not nouns:
        raise LatentCorefError(
            "The corpus has no word tagged as a noun. Keep its tags with `latentcoref parse "
            "--keep-annotations`, or give it universal parts of speech."
        )
    usual = {noun: _usual(counts, 0.5) for noun, counts in nouns.items()}
    frequent = sorted(noun for noun in nouns if nouns[noun][""] >= _LEAST_USES and " " not in noun)
    return {
        "head": "first" if head_first > 0 else "last",
        "pronouns": induce_pronouns(corpus),
        "prefixes": _affixes(usual, at_end=False),
        "suffixes": _affixes(usual, at_end=True),
        "genders": {
            name: " ".join(noun for noun in frequent if feature in usual[noun])
            for feature, name in _GENDERS.items()
        },
    }


def _usual(counts: Counter[str], share: float) -> list[str]:
    """The features that more than a share have; the empty one counts all."""
    return sorted(name for name, count in counts.items() if name and count > share * counts[""])


def _affixes(nouns: Mapping[str, list[str]], *, at_end: bool) -> dict[str, str]:
    """Each affix with the features that no shorter one implies."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for noun, features in nouns.items():
        for size in range(1, min(_LONGEST_AFFIX, len(noun) - 2) + 1):
            counts[noun[-size:] if at_end else noun[:size]].update(["", *features])
    everywhere = _usual(Counter(f for own in nouns.values() for f in ["", *own]), _LEAST_SHARE)
    implied, table = {"": set(everywhere)}, {}
    for affix in sorted(counts, key=lambda affix: (len(affix), affix)):
        known = implied[affix[1:] if at_end else affix[:-1]]
        own = _usual(counts[affix], _LEAST_SHARE) if counts[affix][""] >= _LEAST_NOUNS else []
        implied[affix] = known | set(own)
        if new := [feature for feature in own if feature not in known]:
            table[affix] = "|".join(new)
    return table


def _head_first_votes(doc: Doc, tokens: Tokens) -> int:
    """Noun phrases with a noun at the start only, less those with one at the end only."""
    is_noun = ((tokens.pos == NOUN) | (tokens.pos == PROPN)).astype(np.int64)
    if phrases := [span for span in doc.spans.get(keys.CONSTITUENTS, ()) if span.label_ == "NP"]:
        return sum(int(is_noun[span.start] - is_noun[span.end - 1]) for span in phrases)
    side = np.arange(len(tokens)) - tokens.head
    return int((side * is_noun[tokens.head] * (np.abs(side) == 1) * (1 - tokens.is_punct)).sum())
