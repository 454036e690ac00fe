"""What `score`, `evaluate`, `compare` and `analyze` have in common."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_latentcoref.cli.corpus_options import read_inputs
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.evaluation.settings import Match, Settings
from spacy_latentcoref.pipeline.loading import load_spacy

if TYPE_CHECKING:
    from spacy.language import Language

    from spacy_latentcoref.corpora.document import Document

Key = Annotated[Path, typer.Argument(help="The gold annotation: a corpus file or folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
KeepSingletons = Annotated[
    bool, typer.Option("--keep-singletons", help="Also score entities of one mention.")
]
Matching = Annotated[Match, typer.Option(help="Whether mentions match by their span or head.")]
MentionType = Annotated[
    str | None, typer.Option(help="Score only the key's entities of this type, such as person.")
]
PerGenre = Annotated[bool, typer.Option("--per-genre", help="Also score each genre apart.")]
Lang = Annotated[str, typer.Option(help="The language of the text, as spaCy's code.")]
Parser = Annotated[
    str, typer.Option(help="The spaCy pipeline that finds heads, where no file has a parse.")
]


@dataclass(frozen=True)
class Reader:
    """`format` and `trees` are about the key. A response's format is detected."""

    format: str | None
    skip_defects: bool
    encoding: str | None
    tokenizer: Any
    names: Path | None
    trees: Path | None = None

    def key(self, *paths: Path) -> list["Document"]:
        return self._read(paths, self.names, format=self.format, trees=self.trees)

    def response(self, path: Path, keys: Sequence["Document"], key: Path) -> list["Document"]:
        from spacy_latentcoref.evaluation.pairing import in_key_order

        documents = self._read([path], None, predictions=True)
        if self.names:
            # A response may be to the whole corpus. One without names is paired by order.
            listed = {document.name for document in keys}
            documents = [each for each in documents if each.name in listed] or documents
        return in_key_order(keys, documents, key, path)

    def systems(
        self, key: Path, paths: Sequence[Path]
    ) -> tuple[list["Document"], dict[str, list["Document"]]]:
        """The key, and each response under the shortest name that tells it from the others."""
        from spacy_latentcoref.evaluation.gap import is_gap

        keys = self.key(key)
        if is_gap(keys):
            raise InputError("GAP marks no whole entities. Use `latentcoref score` on it.", key)
        namings = (
            [path.stem for path in paths],
            [path.name for path in paths],
            [str(path) for path in paths],
            [f"{path.stem} ({number})" for number, path in enumerate(paths, 1)],
        )
        names = next(names for names in namings if all(names) and len(set(names)) == len(paths))
        return keys, {n: self.response(p, keys, key) for n, p in zip(names, paths, strict=True)}

    def _read(self, paths: Sequence[Path], names: Path | None, **options: Any) -> list["Document"]:
        from spacy_latentcoref.corpora.report import Report
        from spacy_latentcoref.evaluation.documents import repeats

        report = Report()
        options |= {"skip_defects": self.skip_defects, "encoding": self.encoding}
        tokenizer = None if self.tokenizer == "en" else self.tokenizer  # A record may name its own.
        options |= {"tokenizer": tokenizer, "keep_repeated": True, "report": report}
        documents = list(read_inputs(list(paths), names, **options))
        notes = report.lines()
        if first := next(filter(repeats, documents), None):
            count = sum(map(repeats, documents))
            notes.append(f"Mentions with the span of another: {count:,} (first in {first.label})")
        for note in notes:
            tell(f"Warning: {', '.join(map(str, paths))}: {note}")
        return documents


def is_corefud(keys: Sequence["Document"]) -> bool:
    return all("conllu" in key.verbatim for key in keys)


def with_heads(
    keys: Sequence["Document"],
    systems: Iterable[Sequence["Document"]],
    model: str,
    settings: Settings | None = None,
) -> list["Document"]:
    """The keys, each with a parse if `settings` need one. Without settings, all get one."""
    from spacy_latentcoref.evaluation.documents import check_mention_type, needs_parse
    from spacy_latentcoref.evaluation.parses import with_parse

    @cache
    def get_parser() -> "Language":
        tell(f"The files have no parse, so heads come from {model}. --model chooses another.")
        return load_spacy(model)

    if settings:
        check_mention_type(keys, settings)
    return [
        with_parse(key, responses, get_parser)
        if settings is None or any(needs_parse(key, response, settings) for response in responses)
        else key
        for key, *responses in zip(keys, *systems, strict=True)
    ]


def show_scores(
    keys: Sequence["Document"],
    responses: Sequence["Document"],
    settings: Settings,
    per_genre: bool,
    as_json: bool,
    rewriting: dict[str, Any] | None = None,
) -> None:
    from spacy_latentcoref.evaluation import documents, tables, winobias

    scores = documents.score_documents(keys, responses, settings)
    if not scores.counts[..., 1].any():
        tell(f"Warning: The key has no entity to score ({settings}), so every score is 0.")
    result = scores.as_dict()
    if per_genre:
        result["genres"] = documents.by_genre(keys, scores)
    if winobias.is_winobias(keys):
        result["winobias"] = winobias.score_winobias(keys, responses, scores, settings)
    shown: list[object] = [*tables.score_tables(result, describe(keys, settings))]
    if rewriting:
        result["rewriting"] = rewriting
        shown += tables.rewriting_tables(rewriting)
    show(result, shown, as_json)


def describe(keys: Sequence["Document"], settings: Settings) -> str:
    return f"{len(keys):,} document{'s' * (len(keys) != 1)}; {settings}"


def show(result: dict[str, Any], tables: Iterable[object], as_json: bool) -> None:
    typer.echo(json.dumps(result) if as_json else "\n\n".join(map(str, tables)))


def refuse_cluster_options(test_set: str, settings: Settings, per_genre: bool) -> None:
    if per_genre or settings != Settings():
        raise LatentCorefError(
            f"{test_set} is scored by ranges of characters. Leave out --keep-singletons, --match, "
            "--mention-type and --per-genre."
        )


def refuse_overwriting(output: Path | None, inputs: Iterable[Path]) -> None:
    if output is not None and output.exists():
        if output.is_dir():
            raise InputError("This is a folder. Give --output the name of a file.", output)
        if any(
            path.exists() and path.resolve() in (output.resolve(), *output.resolve().parents)
            for path in inputs
        ):
            raise InputError("This is part of the input. Give --output another name.", output)
