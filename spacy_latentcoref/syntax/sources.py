"""Trees from a dependency parse, and how weights record the source that they were trained with."""

from typing import Any, ClassVar

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from spacy_latentcoref.errors import LatentCorefError, WeightsError
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.syntax.forest import Forest, TreeSource
from spacy_latentcoref.syntax.heads import with_pos
from spacy_latentcoref.syntax.projection import project
from spacy_latentcoref.syntax.schemes import harmonised
from spacy_latentcoref.syntax.tokens import Tokens


class DependencyTrees:
    config: ClassVar = {"@misc": "latentcoref.DependencyTrees.v1"}

    def __call__(self, doc: Doc) -> tuple[Tokens, Forest]:
        tokens = harmonised(self.completed(Tokens.from_doc(doc)), get_profile(doc.lang_))
        return tokens, project(tokens)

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


class UniversalTrees(DependencyTrees):
    """The dependency projection with universal parts of speech for tags, in the trees and in
    the tokens, so that no later step sees a language's own tags."""

    config: ClassVar = {"@misc": "latentcoref.UniversalTrees.v1"}

    def completed(self, tokens: Tokens) -> Tokens:
        if tokens.dep.any() and not tokens.pos.any():
            raise LatentCorefError(
                "This Doc has no universal parts of speech (token.pos), which the language-neutral "
                "weights need. Enable the pipeline's morphologizer or attribute_ruler."
            )
        return super().completed(tokens.with_columns(tag=tokens.pos))


dependency_trees = DependencyTrees()


def source_from(config: dict[str, Any] | None) -> TreeSource:
    if config is None or config.get("@misc") not in registry.misc:
        raise WeightsError(
            f"These weights were trained with a tree source that is not registered ({config}). "
            "Import the code that registers it, or give it in the component's `trees` setting."
        )
    return registry.resolve({"trees": config})["trees"]
