"""`latentcoref entities`."""

import json
import sys
from pathlib import Path
from typing import Literal

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli import resolve as resolving
from spacy_latentcoref.cli.messages import EXIT_FAILED, EXIT_INCOMPLETE, tell
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL

TableFormat = Literal["table", "csv", "json"]
EntityType = Literal["person", "organisation", "place", "event", "thing"]
_ENDINGS: dict[str, TableFormat] = {".csv": "csv", ".json": "json", ".txt": "table"}
_BATCH_SIZE = 128


def entities(
    inputs: list[Path] | None = typer.Argument(
        None, help="Files or folders, as for `resolve`. None, or -, is standard input."
    ),
    output: Path | None = typer.Option(
        None, "--output", "-o", help="A .csv, .json or .txt file. Default: standard output."
    ),
    format: TableFormat | None = typer.Option(
        None, "--format", "-f", help="Default: by the output's ending, else 'table'."
    ),
    type: EntityType | None = typer.Option(None, help="Only the entities of this type."),
    top: int | None = typer.Option(None, min=1, help="Only this many of each document."),
    model: options.Model = DEFAULT_MODEL,
    lang: options.Blank = None,
    pretrained: options.Pretrained = None,
    singletons: bool | None = typer.Option(
        None, "--singletons/--no-singletons", help="Also list entities that are mentioned once."
    ),
    alias: list[str] = typer.Option(
        [], metavar="NAME=NAME", help="Names of one entity, which gets the first. Repeatable."
    ),
    gender: list[str] = typer.Option([], metavar="NAME=GENDER", help="As Kim=feminine."),
    encoding: str | None = typer.Option(None, help="Such as cp1252. UTF-8, 16 and 32 need none."),
    text_field: str = typer.Option("text", help="The field or column that has the text."),
) -> None:
    """List a text's entities by size: name, type, gender, mentions, quotations and aliases.

    \b
      latentcoref entities novel.txt --type person --top 15
      latentcoref entities notes/ -o entities.csv
    """
    from spacy_latentcoref.cli.batch import entity_table
    from spacy_latentcoref.cli.batch.job import Job, Pipeline
    from spacy_latentcoref.cli.batch.reading import read_records
    from spacy_latentcoref.cli.batch.records import Rejected, in_chunks
    from spacy_latentcoref.cli.batch.sources import find_sources
    from spacy_latentcoref.cli.batch.targets import protect_inputs, writing
    from spacy_latentcoref.cli.batch.worker import resolve_chunk
    from spacy_latentcoref.output.terminal import neutralise

    model, pretrained = options.pipeline_for(lang, model, pretrained)
    hints = resolving.hints_of(alias, gender)
    resolving.check_encoding(encoding)
    output = None if str(output) == "-" else output
    format = format or (_ENDINGS.get(output.suffix.lower()) if output else "table")
    if format is None:
        message = f"Cannot tell the format from '{output}'. End it in .csv, .json or .txt."
        raise typer.BadParameter(message, param_hint="--output")
    if not inputs and sys.stdin.isatty():
        raise typer.BadParameter("Name a file or folder, or pipe a text in. See --help.")
    sources = find_sources(inputs or [])
    protect_inputs(sources, [output or sys.stdout])
    pipeline = Pipeline.describe(model, pretrained, singletons=singletons, **hints)
    job = Job(pipeline, text_field=text_field, encoding=encoding)

    rows, documents, rejected = [], 0, 0
    for source in sources:
        for chunk in in_chunks(read_records(job, source), _BATCH_SIZE):
            for outcome in resolve_chunk(job, chunk):
                if isinstance(outcome, Rejected):
                    tell(f"Set aside {outcome}")
                    rejected += 1
                    continue
                found = entity_table.entity_rows(json.loads(outcome.data)[job.output_field])
                wanted = [row for row in found if type in (None, row["type"])][:top]
                rows += [{"document": source.name_of(outcome.line), **row} for row in wanted]
                documents += 1
    if rejected and not documents:
        raise typer.Exit(EXIT_FAILED)

    columns = ("document",) * (documents + rejected > 1) + entity_table.COLUMNS
    text = getattr(entity_table, f"as_{format}")(rows, columns)
    if output is None:
        typer.echo(neutralise(text) if sys.stdout.isatty() else text, nl=False)
    else:
        with writing(output) as file:
            # Excel takes a file without the mark for one in the local code page.
            file.write(text.encode("utf-8-sig" if format == "csv" else "utf-8", "backslashreplace"))
    if rejected:
        raise typer.Exit(EXIT_INCOMPLETE)
