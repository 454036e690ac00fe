"""`latentcoref analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli import scoring
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.evaluation.settings import Settings
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL


def analyze(
    key: scoring.Key,
    responses: Annotated[list[Path], typer.Argument(help="The output of one or more systems.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Where to write the page of errors.")
    ] = Path("errors.html"),
    as_json: scoring.AsJson = False,
    mention_type: scoring.MentionType = None,
    model: scoring.Parser = DEFAULT_MODEL,
    format: options.SourceFormat = None,
    skip_defects: options.SkipDefects = False,
    encoding: options.Encoding = None,
    names: options.Names = None,
    lang: scoring.Lang = "en",
) -> None:
    """Count recall and precision errors by class, and write a page that shows each."""
    from spacy_latentcoref.evaluation.documents import check_mention_type
    from spacy_latentcoref.evaluation.kinds import analyze_documents
    from spacy_latentcoref.evaluation.page import render_page
    from spacy_latentcoref.evaluation.tables import error_tables
    from spacy_latentcoref.util.storage import atomic_write

    scoring.refuse_overwriting(output, [key, *responses])
    settings = Settings(mention_type=mention_type)
    reader = scoring.Reader(format, skip_defects, encoding, lang, names)
    keys, systems = reader.systems(key, responses)
    check_mention_type(keys, settings)
    keys = scoring.with_heads(keys, systems.values(), model)
    analysed = {
        name: (documents, analyze_documents(keys, documents, settings, lang))
        for name, documents in systems.items()
    }
    for name, (_, analysis) in analysed.items():
        if analysis.assumed_links:
            tell(
                f"Warning: {name} does not record {analysis.assumed_links:,} of its links, so each "
                "is taken to go to the closest earlier mention. `latentcoref evaluate --output` "
                "records them in every format but CoNLL-2012."
            )
    result = {name: analysis.as_dict() for name, (_, analysis) in analysed.items()}
    with atomic_write(output) as file:
        file.write(render_page(keys, analysed, settings).encode(errors="replace"))
    scoring.show(result, error_tables(result), as_json)
    tell(f"Wrote {output}")
