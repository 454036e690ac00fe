"""A document transformer for LangChain, which is imported only with this module."""

from collections.abc import Sequence
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.splitting import Settings, resolve_pieces


class CorefSplitter(BaseDocumentTransformer):
    """Resolves each whole document, and cuts it where your splitter does."""

    def __init__(self, splitter: BaseDocumentTransformer, **settings: Any) -> None:
        if not hasattr(splitter, "transform_documents"):
            raise LatentCorefError(
                f"A {type(splitter).__name__} is no document transformer. Give one such as "
                'RecursiveCharacterTextSplitter, and markup="markdown" or "html" for the headings.'
            )
        self.splitter, self.settings = splitter, Settings(**settings)

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        chunks = []
        for document in documents:
            parts = self.splitter.transform_documents([document], **kwargs)
            pieces = [part.page_content for part in parts]
            found = resolve_pieces(document.page_content, document.metadata, pieces, self.settings)
            for part, (text, added) in zip(parts, found, strict=True):
                if "start_index" in part.metadata:
                    added["start_index"] = added["start_char"]
                chunks.append(Document(text, metadata=part.metadata | added))
        return chunks

    split_documents = transform_documents
