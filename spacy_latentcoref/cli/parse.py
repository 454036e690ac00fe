"""`latentcoref parse`: run a spaCy pipeline over a corpus once, and keep the result on disk."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL, load_spacy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


def parse(
    inputs: options.Inputs,
    output: Annotated[
        Path,
        typer.Argument(help="A .spacy file, or a folder for shards, which needs constant memory."),
    ],
    model: options.Model = DEFAULT_MODEL,
    retokenize: Annotated[
        bool,
        typer.Option("--retokenize", help="Start from the raw text, and align the gold clusters."),
    ] = False,
    keep_annotations: Annotated[
        bool,
        typer.Option(
            "--keep-annotations",
            help="Keep the corpus's sentences, tags, parses and entities; add only what it lacks.",
        ),
    ] = False,
    source_format: options.SourceFormat = None,
    skip_defects: options.SkipDefects = False,
    encoding: options.Encoding = None,
    trees: options.Trees = None,
    names: options.Names = None,
) -> None:
    """Parse a corpus for training or evaluation, keeping its tokens, speakers and gold clusters."""
    if retokenize and keep_annotations:
        raise LatentCorefError(
            "--keep-annotations needs the corpus's tokens, which --retokenize replaces. Choose one."
        )
    mode = "retokenize" if retokenize else "keep_annotations" if keep_annotations else "tokens"
    reading = {"format": source_format, "skip_defects": skip_defects, "encoding": encoding}
    tally = write_parsed(inputs, output, load_spacy(model), mode, names, trees=trees, **reading)
    tell(f"Wrote {output}: {tally}.")


def write_parsed(
    inputs: list[Path], output: Path, nlp: "Language", mode: Any, names: Path | None, **reading: Any
) -> options.Tally:
    from tqdm import tqdm

    from spacy_latentcoref.corpora.docbin import write_docs
    from spacy_latentcoref.corpora.docs import clusters_of
    from spacy_latentcoref.corpora.parsing import parse_documents
    from spacy_latentcoref.corpora.report import Report

    report, tally = Report(), options.Tally()
    documents = options.read_inputs(
        inputs, names, report=report, tokenizer=nlp.tokenizer, **reading
    )

    def counted() -> Iterator["Doc"]:
        with tqdm(unit=" tokens", unit_scale=True, delay=2, leave=False, disable=None) as progress:
            for doc in parse_documents(documents, nlp, mode, report):
                tally.add(len(doc), clusters_of(doc))
                progress.update(len(doc))
                yield doc

    write_docs(counted(), output)
    for line in report.lines():
        tell(line)
    return tally
