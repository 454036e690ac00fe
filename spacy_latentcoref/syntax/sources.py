"""The default tree source, and how weights record the source that they were trained with."""

from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from spacy_latentcoref.errors import LatentCorefError, WeightsError
from spacy_latentcoref.syntax.forest import Forest, TreeSource
from spacy_latentcoref.syntax.heads import with_pos
from spacy_latentcoref.syntax.projection import dependency_trees, harmonised_trees
from spacy_latentcoref.syntax.tokens import Tokens


class DependencyTrees:
    @property
    def config(self) -> dict[str, Any]:
        return {"@misc": "latentcoref.DependencyTrees.v1"}

    def __call__(self, doc: Doc) -> tuple[Tokens, Forest]:
        return harmonised_trees(self.completed(Tokens.from_doc(doc)), doc.lang_)

    def completed(self, tokens: Tokens) -> Tokens:
        if not np.count_nonzero(tokens.dep) and not tokens.is_space.all():
            raise LatentCorefError(
                "This Doc has no dependency parse, from which mentions are found. Put the "
                "component after a parser, and do not disable that parser; or choose benepar or a "
                "corpus's trees with the `trees` setting. Without a parser, use "
                'nlp.add_pipe("latent_coref", config={"pretrained": "multilingual"}).'
            )
        if not np.count_nonzero(tokens.pos) and not tokens.is_space.all():
            if not tokens.tag.any():
                raise LatentCorefError(
                    "This Doc has no parts of speech, which tell nouns and pronouns from other "
                    "words. Put the component after a tagger or morphologizer, and do not disable "
                    "it."
                )
            return with_pos(tokens, tokens.tag)
        return tokens


def config_of(trees: TreeSource) -> dict[str, Any] | None:
    """The config block that builds `trees`; None for a source with no `config` attribute."""
    return getattr(DependencyTrees() if trees is dependency_trees else trees, "config", None)


def source_from(config: dict[str, Any] | None) -> TreeSource:
    if config is None or config.get("@misc") not in registry.misc:
        raise WeightsError(
            f"These weights were trained with a tree source that is not registered ({config}). "
            "Import the code that registers it, or give it in the component's `trees` setting."
        )
    return registry.resolve({"trees": config})["trees"]
