"""`latentcoref convert`: a corpus from one format to another."""

import heapq
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import CLUSTER_PREFIX

if TYPE_CHECKING:
    from spacy_latentcoref.corpora.document import Document


def convert(
    inputs: options.Inputs,
    output: Annotated[
        Path,
        typer.Argument(help="A .conll, .conllu, .jsonl, .jsonlines or .spacy file; or see --to."),
    ],
    source_format: options.SourceFormat = None,
    target_format: Annotated[
        str | None,
        typer.Option(
            "--to",
            help="The output's format, if its name does not say: conll, conllu, jsonl, jsonlines, "
            "docbin, labelstudio (tasks to import), or brat or inception (a new folder).",
        ),
    ] = None,
    skip_defects: options.SkipDefects = False,
    encoding: options.Encoding = None,
    lang: Annotated[
        str | None, typer.Option(help="The language whose tokenizer splits raw text. Default: en.")
    ] = None,
    prefix: Annotated[
        str, typer.Option(help="The prefix of the clusters' keys in a DocBin that is read.")
    ] = CLUSTER_PREFIX,
    trees: options.Trees = None,
    names: options.Names = None,
    predictions: Annotated[
        bool,
        typer.Option("--predictions", help="Read predictions, also where labels are beside them."),
    ] = False,
    least_sure: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Of the output of resolve, keep the N documents whose links have the lowest mean "
            "probability, in that order.",
        ),
    ] = None,
) -> None:
    """Convert a coreference corpus to another format, and say what that format cannot hold."""
    from spacy_latentcoref.corpora import formats, label_studio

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
        predictions=predictions,
    )
    if least_sure:
        documents = iter(_least_sure(documents, least_sure))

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
    if target == "labelstudio":
        config = label_studio.config_path(output)
        tell(f"In Label Studio, import it into a project whose labelling config is {config}.")


def _least_sure(documents: Iterable["Document"], count: int) -> list["Document"]:
    """A document without links comes last: there is nothing in it to be unsure of."""
    chosen = heapq.nsmallest(
        count, documents, key=lambda each: math.inf if each.confidence is None else each.confidence
    )
    if chosen[0].confidence is None:
        raise LatentCorefError(
            "--least-sure needs the probabilities of links, and the input has none. Give the "
            ".jsonl or .spacy output of `latentcoref resolve`."
        )
    return chosen
