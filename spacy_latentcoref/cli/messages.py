"""What a command says beside its result."""

import typer

# 2 is typer's, for a wrong option, and so is 130, for Ctrl-C.
EXIT_FAILED = 1
EXIT_INCOMPLETE = 3


def tell(message: str) -> None:
    """Write to standard error. A message may quote a file, which must not steer the terminal."""
    shown = (c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in message)
    typer.echo("".join(shown), err=True)
