"""Cutting a resolved document into chunks for a search index."""

from typing import Any

from spacy.tokens import Doc

from spacy_latentcoref.output.edits import Chunk
from spacy_latentcoref.output.mapped import view_of


def cut_chunks(doc: Doc, unit: str, size: int | None, **options: Any) -> list[Chunk]:
    return view_of(doc).chunks(unit, size=size, **options)
