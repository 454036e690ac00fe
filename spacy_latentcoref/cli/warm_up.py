"""`latentcoref warm-up`."""

import os

import typer

from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL, load_pipeline


def warm_up(
    model: str = typer.Option(DEFAULT_MODEL, "--model", "-m", help="The pipeline to prepare."),
    pretrained: str | None = typer.Option(None, help="Other weights, by name or folder."),
) -> None:
    """Compile the inner loops now, so that no text waits for that later.

    Run it while building an image. The code is stored in the installed package, where every user
    finds it even if it is read-only, or in the folder that LATENTCOREF_CODE_CACHE names.
    """
    from spacy_latentcoref.pipeline import warming
    from spacy_latentcoref.util.loops import cache

    nlp = load_pipeline(model, pretrained)
    tell("Compiling the loops that are not in the cache yet.")
    entries = warming.warm_up(nlp)
    stored = list(filter(None, entries))
    if len(stored) < len(entries):
        raise LatentCorefError(
            f"The compiled loops cannot be stored in {' or '.join(map(str, cache.roots()))}. "
            f"Free some disk space, or set {cache.VARIABLE} to a folder that can be written."
        )
    if not os.environ.get(cache.VARIABLE):
        try:
            stored = cache.copy(stored, cache.BESIDE_PACKAGE)
        except OSError as error:
            tell(
                f"Warning: {cache.BESIDE_PACKAGE} cannot be written ({error.strerror}), so other "
                f"users will not find the code. Run this as the package's owner, or set "
                f"{cache.VARIABLE}."
            )
    folders = " and ".join(sorted({str(entry.parents[1]) for entry in stored}))
    typer.echo(f"{len(stored)} compiled loops are in {folders}.")
