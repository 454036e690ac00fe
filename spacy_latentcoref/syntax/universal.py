"""Trees for the language-neutral model."""

from typing import Any

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.syntax.sources import DependencyTrees
from spacy_latentcoref.syntax.tokens import Tokens


class UniversalTrees(DependencyTrees):
    """The dependency projection with universal parts of speech for tags, in the trees and in
    the tokens, so that no later step sees a language's own tags."""

    @property
    def config(self) -> dict[str, Any]:
        return {"@misc": "latentcoref.UniversalTrees.v1"}

    def completed(self, tokens: Tokens) -> Tokens:
        if tokens.dep.any() and not tokens.pos.any():
            raise LatentCorefError(
                "This Doc has no universal parts of speech (token.pos), which the language-neutral "
                "weights need. Enable the pipeline's morphologizer or attribute_ruler."
            )
        return super().completed(tokens.with_columns(tag=tokens.pos))
