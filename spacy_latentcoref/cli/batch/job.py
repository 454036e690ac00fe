"""Everything that decides a run's output, as plain data that can be sent to a worker."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from spacy_latentcoref.cli.batch.sources import InputFile


@dataclass(frozen=True)
class Pipeline:
    """The arguments of `load_pipeline`, and the state of what they name."""

    model: str
    pretrained: str | None
    settings: dict[str, Any]
    release: str
    revision: str

    @classmethod
    def describe(cls, model: str, pretrained: str | None = None, **settings: Any) -> "Pipeline":
        model, revision = _locate(model)
        if pretrained is not None:
            pretrained, weights = _locate(pretrained)
            revision += weights
        return cls(model, pretrained, settings, installed_release(), revision)


@dataclass(frozen=True)
class Job:
    pipeline: Pipeline
    format: str = "jsonl"  # or "", where only the index is wanted
    text_field: str = "text"
    output_field: str = "coref"
    encoding: str | None = None
    rewriting: dict[str, Any] = field(default_factory=dict)  # for `doc._.coref.resolve`
    to_terminal: bool = False
    color: bool = False
    markup: str | None = None  # "markdown", "html" or "none"; None where a file's ending decides
    chunks: str | None = None  # "sentence" or "paragraph", to be written in place of documents
    chunk_size: int | None = None
    index_aliases: str | None = None  # as JSON; None unless documents are described for an index

    @property
    def added_fields(self) -> list[str]:
        """The fields that the output adds to a record's own."""
        names = [self.output_field, f"{self.output_field}_resolved"]
        added = {"jsonl": names[:1], "json": names[:1], "csv": names[1:], "tsv": names[1:]}
        return [] if self.chunks else (added | {"parquet": names}).get(self.format, [])

    def on_threads(self, threads: int) -> "Job":
        """With the same output."""
        settings = self.pipeline.settings | ({"threads": threads} if threads > 1 else {})
        return replace(self, pipeline=replace(self.pipeline, settings=settings))

    def markup_of(self, source: InputFile) -> str | None:
        return None if self.markup == "none" else self.markup or source.markup


def fingerprint(job: Job, *more: object) -> str:
    return _digest([asdict(job), more])


def installed_release() -> str:
    return version("spacy-latentcoref")


def _locate(name: str) -> tuple[str, str]:
    """A name that means the same from any folder, and a value that changes with the weights."""
    try:
        if name.isidentifier():
            return name, version(name)
    except PackageNotFoundError:
        pass
    if not os.path.exists(name):
        return name, ""
    path = Path(name).absolute()
    files = sorted(file for file in (path, *path.rglob("*")) if file.is_file())
    return str(path), _digest([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
