"""`latentcoref distill`: adapt a model to unlabelled texts, by what a larger one reads in them."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli import resolve as resolving
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL, load_spacy


def distill(
    texts: Annotated[Path, typer.Argument(help="A folder of texts, or a file, as for `resolve`.")],
    output: Annotated[Path, typer.Argument(help="The folder for the adapted pipeline.")],
    model: options.Model = DEFAULT_MODEL,
    pretrained: Annotated[str, typer.Option(help="The weights that learn.")] = "en",
    teacher: Annotated[str, typer.Option(help="The weights that label.")] = "en_accurate",
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the texts.")] = 2,
    text_field: resolving.TextField = "text",
    encoding: resolving.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Adapt the default model to your own texts, without labels. Run it again to resume."""
    from spacy_latentcoref.cli import distilling
    from spacy_latentcoref.cli.saving import check_output, save_pipeline
    from spacy_latentcoref.cli.training import assemble

    check_output(output, overwrite)
    parser, work = load_spacy(model), output.absolute().with_name(f".{output.absolute().name}.work")
    language = parser.lang or "xx"
    stages = distilling.stages(pretrained, language, epochs)
    passages = distilling.read_passages(texts, text_field, encoding, language)
    corpus = distilling.label(passages, parser, teacher, work)
    save_pipeline(assemble(parser, distilling.learn(stages, corpus, work)), output, pretrained)
    shutil.rmtree(work)
