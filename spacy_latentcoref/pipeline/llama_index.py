"""A transformation for LlamaIndex, which is imported only with this module."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from llama_index.core.bridge.pydantic import Field, SerializeAsAny
from llama_index.core.node_parser import NodeParser
from llama_index.core.schema import BaseNode, TransformComponent

from spacy_latentcoref.pipeline.splitting import Settings, resolve_pieces


class CorefSplitter(TransformComponent):
    """Resolves each whole document, and cuts it where your node parser does."""

    splitter: SerializeAsAny[NodeParser]
    settings: Any = Field(exclude=True)
    cache_key: str  # LlamaIndex keeps results under a transformation's fields.

    def __init__(self, splitter: NodeParser, **settings: Any) -> None:
        own = Settings(**settings)
        key = repr(own) if isinstance(own.nlp, str) else uuid4().hex
        super().__init__(splitter=splitter, settings=own, cache_key=key)  # type: ignore[call-arg]

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        chunks = []
        for node in nodes:
            parts: list[Any] = self.splitter([node], **kwargs)
            pieces = [part.get_content() for part in parts]
            found = resolve_pieces(node.get_content(), node.metadata, pieces, self.settings)
            for part, (text, added) in zip(parts, found, strict=True):
                part.set_content(text)
                part.start_char_idx, part.end_char_idx = added["start_char"], added["end_char"]
                # Many of its stores take no lists. The context is embedded, as metadata is.
                part.metadata = part.metadata | added | {"entities": "; ".join(added["entities"])}
                hidden = [key for key in added if key != "context" or self.settings.prepend_context]
                part.excluded_embed_metadata_keys = [*part.excluded_embed_metadata_keys, *hidden]
                part.excluded_llm_metadata_keys = [*part.excluded_llm_metadata_keys, *hidden]
            chunks += parts
        return chunks
