"""Feature sets and searches for antecedents, by the names that a config selects."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry

from spacy_latentcoref.util.arguments import check_flag, check_whole

# Arrays of these sizes are made at once, so a slip of the finger would exhaust the memory.
_MOST_ANTECEDENTS, _MOST_MAIN = 1_000_000, 100
_MOST_PAPER_BITS, _MOST_RICH_BITS = 28, 22


@registry.misc("latentcoref.AllPairs.v1")
def all_pairs() -> Callable:
    from spacy_latentcoref.features.antecedents import AllPairs

    return AllPairs()


@registry.misc("latentcoref.BoundedAntecedents.v1")
def bounded_antecedents(
    pronoun_window: int = 40, window: int = 18, indexed: int = 5, main: int = 0
) -> Callable:
    from spacy_latentcoref.features.antecedents import Bounded

    settings = {"pronoun_window": pronoun_window, "window": window, "indexed": indexed}
    check_whole("BoundedAntecedents", 0, _MOST_ANTECEDENTS, **settings)
    check_whole("BoundedAntecedents", 0, _MOST_MAIN, main=main)
    return Bounded(pronoun_window, window, indexed, main)


@registry.misc("latentcoref.PaperFeatures.v1")
def paper_features(bits: int = 22) -> Any:
    from spacy_latentcoref.features.paper import PaperFeatures

    check_whole("PaperFeatures", 1, _MOST_PAPER_BITS, bits=bits)
    return PaperFeatures(bits)


@registry.misc("latentcoref.SoonFeatures.v1")
def soon_features() -> Any:
    from spacy_latentcoref.features.soon import BASELINE, SoonFeatures

    return SoonFeatures(BASELINE)


@registry.misc("latentcoref.ArabicFeatures.v1")
def arabic_features() -> Any:
    from spacy_latentcoref.features.soon import ARABIC, SoonFeatures

    return SoonFeatures(ARABIC)


@registry.misc("latentcoref.ChineseFeatures.v1")
def chinese_features() -> Any:
    from spacy_latentcoref.features.soon import CHINESE, SoonFeatures

    return SoonFeatures(CHINESE)


@registry.misc("latentcoref.RichFeatures.v1")
def rich_features(lexical: bool = True, bits: int = 13) -> Any:
    from spacy_latentcoref.features.rich import RichFeatures

    check_whole("RichFeatures", 1, _MOST_RICH_BITS, bits=bits)
    check_flag("RichFeatures", lexical=lexical)
    return RichFeatures(lexical, bits)


@registry.misc("latentcoref.InflectedFeatures.v1")
def inflected_features(bits: int = 12) -> Any:
    from spacy_latentcoref.features.inflected import InflectedFeatures

    check_whole("InflectedFeatures", 1, _MOST_RICH_BITS, bits=bits)
    return InflectedFeatures(bits)
