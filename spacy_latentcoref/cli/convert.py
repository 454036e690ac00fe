"""`latentcoref convert`: a corpus from one format to another."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.keys import CLUSTER_PREFIX

if TYPE_CHECKING:
    from spacy_latentcoref.corpora.document import Document


def convert(
    inputs: options.Inputs,
    output: Annotated[
        Path, typer.Argument(help="A .conll, .conllu, .jsonl, .jsonlines or .spacy file.")
    ],
    source_format: options.SourceFormat = None,
    target_format: Annotated[
        str | None,
        typer.Option(
            "--to",
            help="The output's format, if its name does not say: conll, conllu, jsonl, jsonlines "
            "or docbin.",
        ),
    ] = None,
    skip_defects: options.SkipDefects = False,
    encoding: options.Encoding = None,
    lang: Annotated[
        str, typer.Option(help="The language whose tokenizer splits the text of jsonl and brat.")
    ] = "en",
    prefix: Annotated[
        str, typer.Option(help="The prefix of the clusters' keys in a DocBin that is read.")
    ] = CLUSTER_PREFIX,
    trees: options.Trees = None,
    names: options.Names = None,
) -> None:
    """Convert a coreference corpus to another format, and say what that format cannot hold."""
    from spacy_latentcoref.corpora import formats

    target = formats.output_format(output, target_format)
    report, tally = formats.Report(), options.Tally()
    lost: dict[str, None] = {}
    documents = options.read_inputs(
        inputs,
        names,
        format=source_format,
        skip_defects=skip_defects,
        report=report,
        encoding=encoding,
        tokenizer=lang,
        prefix=prefix,
        trees=trees,
    )

    def counted() -> Iterator["Document"]:
        for document in documents:
            tally.add(len(document.words), document.clusters)
            lost.update(dict.fromkeys(formats.lost_layers(document, target)))
            yield document

    formats.write(counted(), output, target, report=report)
    for line in report.lines():
        tell(line)
    if lost:
        tell(f"Left out what {target} has no place for: {', '.join(lost)}")
    tell(f"Read {tally}. Wrote {output}.")
