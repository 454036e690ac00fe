"""The entity-mention structure, by the name that a config selects."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry

from spacy_latentcoref.util.arguments import check_whole

_WIDEST = 10_000


@registry.misc("latentcoref.EntityMention.v1")
def entity_mention(cost: Callable | None = None, width: int = 6, recurring: int = 4) -> Any:
    from spacy_latentcoref.entities.structure import EntityMention
    from spacy_latentcoref.structures.structure import latent_ranking

    check_whole("EntityMention", 1, _WIDEST, width=width)
    check_whole("EntityMention", 0, 1 << 30, recurring=recurring)
    return EntityMention(**vars(latent_ranking(cost=cost)), width=width, recurring=recurring)
