"""What the main steps end with: where the result is, and what to do next."""

import json

from scripts.project import corpora, workflow
from scripts.project.settings import NEUTRAL, Settings

_TOY = (
    "The sample is toy data: a score on it says nothing about real text. For a real corpus, run "
    "`spacy project run fetch` and then `spacy project run train`."
)
_RAW_TEXT = {"components.latent_coref.trees": {"@misc": "latentcoref.DependencyTrees.v1"}}


def after_fit(settings: Settings) -> str:
    pipeline = workflow.trained(settings).as_posix()
    return (
        f"\nThe pipeline is in {pipeline}. {_loading(settings, pipeline)}\n"
        f"Score it with `spacy project run evaluate .` and the same variables.{_caveat(settings)}"
    )


def after_evaluate(settings: Settings) -> str:
    advice = "Build a wheel of it with `spacy project run package .` and the same variables."
    return f"\n{advice}{_caveat(settings)}"


def after_package(settings: Settings) -> str:
    (wheel,) = workflow.packaged(settings).glob("dist/*.whl")
    return f"\nInstall the pipeline with\n    pip install {wheel}"


def _loading(settings: Settings, pipeline: str) -> str:
    if settings.language == NEUTRAL:
        return (
            "It has no parser, so add it to a pipeline that has one:\n"
            f'    nlp.add_pipe("latent_coref", config={json.dumps({"pretrained": pipeline})})'
        )
    has_trees = not settings.is_open_language and corpora.chosen(settings).has_own_trees
    config = f", config={json.dumps(_RAW_TEXT)}" if has_trees else ""
    code = f", after importing {settings.code}," if settings.code else ""
    return f"Load it{code} with\n    nlp = spacy.load({json.dumps(pipeline)}{config})"


def _caveat(settings: Settings) -> str:
    return f"\n{_TOY}" if settings.corpus == "sample" else ""
