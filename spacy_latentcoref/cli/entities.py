"""`latentcoref entities`."""

import json
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli import resolve as resolving
from spacy_latentcoref.cli.messages import EXIT_FAILED, EXIT_INCOMPLETE
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL

TableFormat = Literal["table", "csv", "json", "graphml"]
EntityType = Literal["person", "organisation", "place", "event", "thing"]
_ENDINGS: dict[str, TableFormat] = {
    ".csv": "csv",
    ".json": "json",
    ".txt": "table",
    ".graphml": "graphml",
}


def entities(
    inputs: list[Path] | None = typer.Argument(
        None, help="Files or folders, as for `resolve`. None, or -, is standard input."
    ),
    output: Path | None = typer.Option(
        None,
        "--output",
        "-o",
        help="A .csv, .json, .txt or .graphml file. Default: standard output.",
    ),
    format: TableFormat | None = typer.Option(
        None, "--format", "-f", help="Default: by the output's ending, else 'table'."
    ),
    type: EntityType | None = typer.Option(None, help="Only the entities of this type."),
    top: int | None = typer.Option(None, min=1, help="Only this many, of each document or in all."),
    across: bool = typer.Option(False, "--across", help="Join named entities across documents."),
    index: Path | None = typer.Option(
        None, help="As --across, in this entity index. With no input, list what it has."
    ),
    mentions: Path | None = typer.Option(None, help="A CSV file for the collection's mentions."),
    model: options.Model = DEFAULT_MODEL,
    lang: options.Blank = None,
    pretrained: options.Pretrained = None,
    singletons: resolving.Singletons = None,
    alias: resolving.Alias = None,
    apart: resolving.Apart = None,
    gender: resolving.Gender = None,
    encoding: resolving.Encoding = None,
    text_field: resolving.TextField = "text",
    processes: int = typer.Option(1, "--processes", "-j", min=1, help="Worker processes."),
) -> None:
    """List a text's entities by size or, with --across, the named entities of a whole collection.

    \b
      latentcoref entities novel.txt --type person --top 15
      latentcoref entities notes/ -o entities.csv
      latentcoref entities news/ --across -o nodes.csv --mentions mentions.csv
      latentcoref entities --index entities.db -o graph.graphml
    """
    from spacy_latentcoref.cli.batch import entity_table
    from spacy_latentcoref.cli.batch.job import Job, Pipeline
    from spacy_latentcoref.cli.batch.progress import Progress
    from spacy_latentcoref.cli.batch.run import Effort, results_of
    from spacy_latentcoref.cli.batch.sources import find_sources
    from spacy_latentcoref.cli.batch.targets import protect_inputs, real

    model, pretrained = options.pipeline_for(lang, model, pretrained)
    hints = resolving.hints_of(alias, gender)
    output = None if str(output) == "-" else output
    format = format or (_ENDINGS.get(output.suffix.lower()) if output else "table")
    if format is None:
        message = f"Cannot tell the format from '{output}'. End it in {', '.join(_ENDINGS)}."
        raise typer.BadParameter(message, param_hint="--output")
    across = across or index is not None
    if not across and (mentions or apart or format == "graphml"):
        raise typer.BadParameter("GraphML, --mentions and --apart need --across or --index.")
    if mentions and output and real(mentions) == real(output):
        raise typer.BadParameter("It would overwrite the output.", param_hint="--mentions")
    if index and not inputs and not index.is_file():
        raise InputError("There is no such index. Check the path, or name files to add.", index)
    if not (inputs or index) and sys.stdin.isatty():
        raise typer.BadParameter("Name a file or folder, or pipe a text in. See --help.")
    sources = find_sources(inputs or []) if inputs or not index else []
    protect_inputs(sources, [output or sys.stdout, *filter(None, [mentions])])
    pipeline = Pipeline.describe(model, pretrained, singletons=singletons, **hints)
    job = Job(pipeline, text_field=text_field, encoding=encoding)
    effort, run = Effort(processes), Progress(sources, show=False, printed=False)

    if across:
        from spacy_latentcoref.cli.batch import entity_graph
        from spacy_latentcoref.cli.batch.indexing import Indexer, open_index

        if format == "graphml":
            entity_graph.check_networkx()
        aliases = resolving.index_aliases(alias, apart)
        with open_index(index, aliases, sources, [output, mentions]) as opened:
            job = replace(job, format="", index_aliases=opened.aliases_json())
            with closing(results_of(job, sources, effort, run)) as results:
                Indexer(opened, job, sources).add(results)
            found = [own for own in opened.entities if type in (None, own.type)]
        found.sort(key=lambda own: (-len(entity_graph.documents_of(own)), -len(own.mentions)))
        del found[top or len(found) :]
        rows, columns = list(map(entity_graph.entity_row, found)), entity_graph.COLUMNS
    else:
        rows = []
        for result in results_of(job, sources, effort, run):
            own = entity_table.entity_rows(json.loads(result.data)[job.output_field])
            wanted = [row for row in own if type in (None, row["type"])][:top]
            document = sources[result.source].name_of(result.line)
            rows += [{"document": document, **row} for row in wanted]
        columns = ("document",) * (run.resolved + run.rejected > 1) + entity_table.COLUMNS
    if run.rejected and not run.resolved:
        raise typer.Exit(EXIT_FAILED)
    if mentions:
        places = [row for own in found for row in entity_graph.mention_rows(own)]
        _write(entity_table.as_csv(places, entity_graph.MENTION_COLUMNS), "csv", mentions)
    if format == "graphml":
        _write(entity_graph.as_graphml(found), format, output)
    else:
        _write(getattr(entity_table, f"as_{format}")(rows, columns), format, output)
    if run.rejected:
        raise typer.Exit(EXIT_INCOMPLETE)


def _write(text: str, format: str, output: Path | None) -> None:
    from spacy_latentcoref.cli.batch.targets import writing
    from spacy_latentcoref.output.terminal import neutralise

    if output is None:
        typer.echo(neutralise(text) if sys.stdout.isatty() else text, nl=False)
    else:
        with writing(output) as file:
            # Excel takes a file without the mark for one in the local code page.
            file.write(text.encode("utf-8-sig" if format == "csv" else "utf-8", "backslashreplace"))
