import argparse
import importlib
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from scripts.project.settings import WEIGHTS_ONLY, Settings
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.errors import LatentCorefError

_WEIGHTS = ("weights", "weights-fast", "weights-accurate")
# Each module's steps, which are its functions of the same names.
_MODULES = {
    "fetching": ["fetch", "verify"],
    "workflow": ["convert", "parse", "fit", "evaluate", "package"],
    "multilingual": ["weights-multilingual"],
    "shipped": ["lexicon", "detector", "parse-shipped", "calibrate", "types", *_WEIGHTS],
    "finetuning": ["finetune-litbank"],
    "measuring": ["quotations", "collections", "retrieval", "rules", "benchmark"],
    "languages": ["end-to-end-chinese"],
    "papers": ["experiment"],
}
# The module `languages` has its own version of these.
_BY_LANGUAGE = ("convert", "parse", "fit", "evaluate")
_CONCLUDED = ("fit", "evaluate", "package")
_ENGLISH_ONLY = (
    *("lexicon", "detector", "parse-shipped", "weights-fast", "weights-accurate", "calibrate"),
    *("finetune-litbank", "quotations", "collections", "retrieval", "rules", "types", "benchmark"),
)
STEPS = {step: module for module, steps in _MODULES.items() for step in steps}


def _flag(text: str) -> bool:
    return ("false", "true").index(text.lower()) == 1


_CONVERTERS: dict[Any, tuple[Callable[[str], Any], str]] = {
    str: (str, "text"),
    Path: (lambda text: Path(text).expanduser(), "a path"),
    bool: (_flag, "true or false"),
    int: (int, "a whole number"),
    int | None: (int, "a whole number"),
    float | None: (float, "a number"),
}


_UNSET = dict.fromkeys(["corpus", "cost", "epochs", "model", "name"], "auto") | {"code": "none"}


def _unquoted(argument: str) -> str:
    """On Windows, spaCy splits a command at its quotes but leaves them in."""
    return argument[1:-1] if argument.startswith("'") and argument.endswith("'") else argument


def settings_from(assignments: list[str]) -> Settings:
    """An empty value leaves the default, and so does the word that project.yml has for it."""
    types, values = {field.name: field.type for field in fields(Settings)}, {}
    for name, _, text in (_unquoted(assignment).partition("=") for assignment in assignments):
        if name not in types:
            raise LatentCorefError(f"There is no variable {name}. Choose from {', '.join(types)}.")
        convert, kind = _CONVERTERS[types[name]]
        try:
            if text and text != _UNSET.get(name):
                values[name] = convert(text)
        except ValueError:
            raise LatentCorefError(f"The variable {name} is {text!r}. Give {kind}.") from None
    return Settings(**values)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.project")
    parser.add_argument("step", choices=STEPS)
    parser.add_argument("variables", nargs="*", metavar="VARIABLE=VALUE")
    given = parser.parse_args(arguments)
    try:
        settings = settings_from(given.variables)
        if given.step in _ENGLISH_ONLY and settings.language != "en":
            raise LatentCorefError(f"{given.step} is for English. Leave the variable language out.")
        if settings.language in WEIGHTS_ONLY and given.step != "weights":
            raise LatentCorefError(
                f"Only the command weights takes the language {settings.language}. To train on a "
                "corpus of your own, see docs/new-language.md."
            )
        is_own = settings.is_open_language and given.step in _BY_LANGUAGE
        name = "languages" if is_own else STEPS[given.step]
        module = importlib.import_module(f"scripts.project.{name}")
        getattr(module, given.step.replace("-", "_"))(settings)
        if given.step in _CONCLUDED:
            closing = importlib.import_module("scripts.project.closing")
            tell(getattr(closing, f"after_{given.step}")(settings))
    except LatentCorefError as error:
        tell(f"Error: {error}")
        raise SystemExit(1) from None
    except OSError as error:
        tell(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        raise SystemExit(1) from None


if __name__ == "__main__":
    main()
