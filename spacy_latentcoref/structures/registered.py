"""The structures and their parts, by the names that a config selects."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry

from spacy_latentcoref.util.arguments import check_number


def _register_part(name: str, function: str) -> None:
    def make() -> Callable:
        from spacy_latentcoref.structures import parts

        return getattr(parts, function)

    registry.misc.register(f"latentcoref.{name}.v1", func=make)


_register_part("OneAntecedentEach", "one_antecedent_each")
_register_part("ResampledPairs", "resampled_pairs")
_register_part("EachDecision", "each_decision")
_register_part("WholeDocument", "whole_document")
_register_part("AnyAntecedent", "any_antecedent")
_register_part("ClosestAntecedent", "closest_antecedent")
_register_part("BestFirst", "best_first")
_register_part("ClosestFirst", "closest_first")


@registry.misc("latentcoref.PairCost.v1")
def pair_cost(weight: float = 100.0, false_new: float = 2.0) -> Callable:
    from spacy_latentcoref.structures.parts import PairCost

    check_number("PairCost", weight=weight, false_new=false_new)
    return PairCost(weight, false_new)


@registry.misc("latentcoref.Structure.v1")
def structure(
    search_space: Callable | None = None,
    substructures: Callable | None = None,
    constraint: Callable | None = None,
    cost: Callable | None = None,
    clustering: Callable | None = None,
) -> Any:
    """Any combination of parts. Those left out are as in ranking with latent antecedents."""
    from spacy_latentcoref.structures.structure import latent_ranking

    return latent_ranking(search_space, substructures, constraint, cost, clustering)


@registry.misc("latentcoref.MentionPair.v1")
def mention_pair(clustering: Callable | None = None) -> Any:
    from spacy_latentcoref.structures.parts import resampled_pairs

    return structure(search_space=resampled_pairs, cost=pair_cost(0), clustering=clustering)


@registry.misc("latentcoref.RankingClosest.v1")
def ranking_closest(cost: Callable | None = None) -> Any:
    from spacy_latentcoref.structures.parts import closest_antecedent

    return structure(constraint=closest_antecedent, cost=cost)


@registry.misc("latentcoref.RankingLatent.v1")
def ranking_latent(cost: Callable | None = None) -> Any:
    return structure(cost=cost)


@registry.misc("latentcoref.AntecedentTree.v1")
def antecedent_tree(cost: Callable | None = None) -> Any:
    from spacy_latentcoref.structures.parts import whole_document

    return structure(substructures=whole_document, cost=cost)
