"""`latentcoref download`."""

import typer

from spacy_latentcoref.errors import LatentCorefError


def download(
    name: str = typer.Argument(help="Weights, such as multilingual or en_accurate, or a folder."),
) -> None:
    """Fetch the pretrained encoder of some weights, and build it, so that no text waits for that.

    Run it while building an image, or before going offline. The build is kept in your cache
    folder, or in the one that LATENTCOREF_CACHE names. It is all that the weights then need.
    """
    from spacy_latentcoref import factories  # noqa: F401  (registers the parts)
    from spacy_latentcoref.model.coref import CorefModel
    from spacy_latentcoref.model.encoder import built
    from spacy_latentcoref.model.encoder.cache import CACHE_VARIABLE
    from spacy_latentcoref.model.encoder.layer import adapters_of
    from spacy_latentcoref.weights import finder as weights

    path = weights.find(name, "xx")
    parts = CorefModel.from_bundle(weights.read(path), str(path)).parts
    if parts.encoder is None or parts.portable_encoder:
        return typer.echo(f"The weights {name} need no download.")
    encoder, adapters = parts.encoder.attrs["encoder"], adapters_of(parts.encoder)
    encoder.in_8_bits(adapters)
    folder = built.folder_for(encoder.settings, adapters)
    if not built.is_kept(folder):
        raise LatentCorefError(
            f"The encoder cannot be stored in {folder}. Free some disk space, or set "
            f"{CACHE_VARIABLE} to a folder that can be written."
        )
    typer.echo(f"The encoder of {name} is in {folder}.")
