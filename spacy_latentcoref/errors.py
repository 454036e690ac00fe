"""The errors that the package raises for bad input. Each names the cause, the place and the fix."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class LatentCorefError(ValueError):
    """Something that the user can mend. The command line prints it without a traceback."""


class WeightsError(LatentCorefError):
    """Weights are missing, damaged, or do not fit this release or pipeline."""


class InputError(LatentCorefError):
    """A fault at a known place in a file."""

    def __init__(self, message: str, path: str | PathLike[str], line: int | None = None) -> None:
        super().__init__(message, str(path), line)
        self.message, self.path, self.line = message, str(path), line

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.message}"


class LatentCorefWarning(UserWarning):
    """The result is usable, but not all that was asked for."""


def warn(message: str) -> None:
    warnings.warn(message, LatentCorefWarning, stacklevel=3)


def check_format(what: str, found: int, known: int, error: type = LatentCorefError) -> None:
    if found > known:
        raise error(
            f"{what} has format {found}, and this release reads up to format {known}. "
            "Upgrade spacy-latentcoref."
        )


def library_failure(error: Exception, *libraries: str) -> LatentCorefError:
    from importlib.metadata import distributions

    found = [f"{name} {own.version}" for name in libraries for own in distributions(name=name)]
    return LatentCorefError(
        f"The library {' or '.join(found or libraries)} failed ({error!r}). The weights are not at "
        "fault. Upgrade spacy-latentcoref, or install another release of that library."
    )


@contextmanager
def blaming(*libraries: str) -> Iterator[None]:
    """Surrounds work on data that was checked, so that what fails there is one of these."""
    try:
        yield
    except (LatentCorefError, MemoryError):
        raise
    except Exception as error:
        raise library_failure(error, *libraries) from error


def how_to_install(extra: str) -> str:
    """The package is on no index, so pip needs a checkout or the repository's URL."""
    return (
        f'Run `pip install ".[{extra}]"` in a checkout of spacy-latentcoref, or '
        f'`pip install "spacy-latentcoref[{extra}] @ git+URL"` with its repository\'s URL.'
    )
