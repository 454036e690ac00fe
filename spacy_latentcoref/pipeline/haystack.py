"""A component for Haystack, which is imported only with this module."""

from dataclasses import replace
from typing import Any

from haystack import Document, component, default_from_dict, default_to_dict
from haystack.core.serialization import component_to_dict
from haystack.utils import deserialize_component_inplace

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.splitting import Settings, resolve_pieces


@component
class CorefSplitter:
    """Resolves each whole document, and cuts it where your splitter does."""

    def __init__(self, splitter: Any, **settings: Any) -> None:
        self.splitter, self.settings = splitter, Settings(**settings)

    def warm_up(self) -> None:
        if hasattr(self.splitter, "warm_up"):
            self.splitter.warm_up()

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        chunks = []
        for document in documents:
            parts = self.splitter.run(documents=[document])["documents"]
            pieces = [part.content or "" for part in parts]
            found = resolve_pieces(document.content or "", document.meta, pieces, self.settings)
            for part, (text, added) in zip(parts, found, strict=True):
                chunks.append(replace(part, content=text, meta=part.meta | added))
        return {"documents": chunks}

    def to_dict(self) -> dict[str, Any]:
        if not isinstance(self.settings.nlp, str):
            raise LatentCorefError(
                "Haystack cannot save a loaded spaCy pipeline. Give `nlp` as a name or a folder."
            )
        splitter = component_to_dict(self.splitter, "splitter")
        return default_to_dict(self, splitter=splitter, **vars(self.settings))

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "CorefSplitter":
        deserialize_component_inplace(data["init_parameters"], key="splitter")
        return default_from_dict(cls, data)
