"""Loading the pipeline that a command's options describe."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_latentcoref.errors import LatentCorefError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_core_web_sm"
RESOLVER = "latent_coref"


def load_spacy(model: str | Path) -> "Language":
    """Load an installed spaCy pipeline by name, or a saved one by folder, as it is."""
    import spacy

    name = str(model)
    if not (name.startswith("blank:") or spacy.util.is_package(name) or Path(name).exists()):
        installed = ", ".join(sorted(spacy.util.get_installed_models())) or "none"
        fix = f"Run `python -m spacy download {name}`" if name.isidentifier() else "Check the path"
        raise LatentCorefError(
            f"The spaCy pipeline '{name}' is neither installed nor a folder. "
            f"{fix}, or choose another with --model (installed: {installed})."
        )
    try:
        return spacy.load(name)
    except LatentCorefError:
        raise
    except (OSError, ValueError, ImportError, AttributeError, KeyError) as error:
        fix = "Give --model an installed pipeline, or a folder that `nlp.to_disk` wrote."
        if name.startswith("blank:"):
            fix = "Give the code of one of spaCy's languages, or xx for any other."
        raise LatentCorefError(
            f"Cannot load '{name}' as a spaCy pipeline: {str(error).strip()}\n{fix}"
        ) from error


def resolver_name(nlp: "Language") -> str | None:
    """The name under which the pipeline runs the resolver, if it does."""
    names = (name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == RESOLVER)
    return next(names, None)


def load_pipeline(
    model: str | Path, pretrained: str | Path | None = None, **settings: Any
) -> "Language":
    """Load a spaCy pipeline, and add the resolver unless it has one.

    `settings` are the resolver's. They replace those that the pipeline was saved with, and one
    that is None is left as it is.
    """
    config = {key: value for key, value in settings.items() if value is not None}
    nlp = load_spacy(model)
    if pretrained is not None:
        config["pretrained"] = str(pretrained)
    name = resolver_name(nlp)
    if name is None:
        nlp.add_pipe(RESOLVER, config=config)
    elif config:
        old: Any = nlp.get_pipe(name)
        saved = {key: value for key, value in nlp.get_pipe_config(name).items() if key != "factory"}
        new: Any = nlp.replace_pipe(name, RESOLVER, config=saved | config)
        if pretrained is None:
            new.from_bytes(old.to_bytes())  # the weights that were saved with the pipeline
    return nlp
