"""Coreference resolution for spaCy: `nlp.add_pipe("latent_coref")`.

docs/api.md lists the public names. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy_latentcoref.conversation.conversation import Conversation
    from spacy_latentcoref.dialogue.chat import doc_from_turns
    from spacy_latentcoref.documents.long import resolve_long
    from spacy_latentcoref.errors import LatentCorefError, LatentCorefWarning

__all__ = [
    "Conversation",
    "LatentCorefError",
    "LatentCorefWarning",
    "doc_from_turns",
    "resolve_long",
]

# Every spaCy pipeline imports this package, so its names load on first use.
_MODULES = {
    "Conversation": "conversation.conversation",
    "LatentCorefError": "errors",
    "LatentCorefWarning": "errors",
    "doc_from_turns": "dialogue.chat",
    "resolve_long": "documents.long",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
