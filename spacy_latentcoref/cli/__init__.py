"""The `latentcoref` command. Each subcommand is the function of its name in the module of its name.

Those modules import what is heavy inside the function, so that `--help` is quick.
"""

import errno
import functools
import importlib
import sys
import warnings
from collections.abc import Callable
from typing import Any

import typer

from spacy_latentcoref.cli.messages import EXIT_FAILED, tell
from spacy_latentcoref.errors import LatentCorefError

_COMMANDS = (
    "resolve",
    "entities",
    "convert",
    "parse",
    "train",
    "distill",
    "score",
    "evaluate",
    "compare",
    "analyze",
    "benchmark",
    "warm_up",
    "download",
)

app = typer.Typer(
    name="latentcoref",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    tell(f"Warning: {message}")


def _without_tracebacks(command: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return command(*args, **kwargs)
        except LatentCorefError as error:
            tell(f"Error: {error}")
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # As after `| head`; typer ends quietly.
            place = f"{error.filename}: " if error.filename else ""
            tell(f"Error: {place}{error.strerror or error}")
        raise typer.Exit(EXIT_FAILED)

    return run


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"spacy-latentcoref {version('spacy-latentcoref')}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version and exit."
    ),
) -> None:
    """Coreference resolution for spaCy: resolve texts, and train and measure models."""


for _name in _COMMANDS:
    _module = importlib.import_module(f"{__name__}.{_name}")
    app.command(_name.replace("_", "-"))(_without_tracebacks(getattr(_module, _name)))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A console with a narrow code page must not stop a run at the first emoji.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="latentcoref")
