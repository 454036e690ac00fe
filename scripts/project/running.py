"""Running a step, unless its output is up to date.

spaCy's own project.lock remembers one run for each command, so it would parse again whenever a
variable went back to an earlier corpus. Here each output has its own stamp beside it.
"""

import hashlib
import json
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from spacy_latentcoref.cli import app
from spacy_latentcoref.cli.messages import tell


def latentcoref(*arguments: object) -> None:
    """Show a command and run it in this process, which has already paid for importing spaCy."""
    words = [str(argument) for argument in arguments]
    tell(f"$ latentcoref {shlex.join(words)}")
    if status := app(words, prog_name="latentcoref", standalone_mode=False):
        raise SystemExit(status)


def json_of(*arguments: object) -> dict:
    with redirect_stdout(StringIO()) as output:
        latentcoref(*arguments, "--json")
    return json.loads(output.getvalue())


def script(name: str, *arguments: object) -> None:
    """Run one of scripts/ in a process of its own, whose time and memory it may measure."""
    words = ["-m", f"scripts.{name}", *map(str, arguments)]
    tell(f"$ python {shlex.join(words)}")
    if status := subprocess.run([sys.executable, *words]).returncode:
        raise SystemExit(status)


def update(
    output: Path,
    make: Callable[[], object],
    inputs: Iterable[Path],
    settings: object = None,
    force: bool = False,
    stamp: Path | None = None,
) -> None:
    """Call `make`, unless `output` is as these inputs and settings last made it."""
    stamp = stamp or output.with_name(f".{output.name}.stamp")
    made_from = {"inputs": _digest(inputs), "settings": repr(settings)}

    def state() -> bytes:
        return json.dumps(made_from | {"output": _digest([output])}).encode()

    if not force and output.exists() and stamp.is_file() and stamp.read_bytes() == state():
        tell(f"{output} is up to date.")
        return
    make()
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.write_bytes(state())


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_file():
            yield path
        for file in sorted(path.rglob("*")):
            parts = file.relative_to(path).parts
            if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
                yield file


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in files_in(paths):
        digest.update(hashlib.sha256(file.read_bytes()).digest() + bytes(Path(file.name)))
    return digest.hexdigest()
