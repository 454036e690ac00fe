"""Coreference resolution for spaCy: `nlp.add_pipe("latent_coref")`.

docs/api.md lists the public names. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy_latentcoref.errors import LatentCorefError, LatentCorefWarning
    from spacy_latentcoref.pipeline.conversation.conversation import Conversation
    from spacy_latentcoref.pipeline.index.index import EntityIndex
    from spacy_latentcoref.text.dialogue.chat import doc_from_turns
    from spacy_latentcoref.text.documents.long import resolve_long

__all__ = [
    "Conversation",
    "EntityIndex",
    "LatentCorefError",
    "LatentCorefWarning",
    "doc_from_turns",
    "resolve_long",
]

# Every spaCy pipeline imports this package, so its names load on first use.
_MODULES = {
    "Conversation": "pipeline.conversation.conversation",
    "EntityIndex": "pipeline.index.index",
    "LatentCorefError": "errors",
    "LatentCorefWarning": "errors",
    "doc_from_turns": "text.dialogue.chat",
    "resolve_long": "text.documents.long",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
