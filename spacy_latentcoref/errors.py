"""The errors that the package raises for bad input. Each names the cause, the place and the fix."""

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


def how_to_install(extra: str) -> str:
    """The package is on no index, so pip needs a checkout or the repository's URL."""
    return (
        f'Run `pip install ".[{extra}]"` in a checkout of spacy-latentcoref, or '
        f'`pip install "spacy-latentcoref[{extra}] @ git+URL"` with its repository\'s URL.'
    )
