"""Build .venv with the package and its extras: `python -m scripts.setup.environment [EXTRA...]`."""

import hashlib
import subprocess
import sys
from pathlib import Path

VENV = Path(".venv")
PYTHON = VENV / "bin" / "python"
CONSTRAINTS = Path("constraints.txt")
_STAMP = VENV / "installed.txt"


def names_in(arguments: list[str]) -> list[str]:
    """Names may be joined by commas or by spaces."""
    return " ".join(arguments).replace(",", " ").split()


def pip_install(python: Path, *requirements: str) -> None:
    # Some of the pinned releases need Python 3.11.
    pins = ["--constraint", str(CONSTRAINTS)] if sys.version_info >= (3, 11) else []
    command = [str(python), "-m", "pip", "install", "--quiet", *pins, *requirements]
    if subprocess.run(command).returncode:
        raise SystemExit(f"Cannot install {' '.join(requirements)}: see pip's message above.")


def _declared_extras() -> list[str]:
    text = Path("pyproject.toml").read_text("utf-8")  # tomllib is not in Python 3.10
    table = text.partition("[project.optional-dependencies]")[2].partition("\n[")[0]
    return [line.partition(" =")[0] for line in table.splitlines() if " = [" in line]


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 10):  # noqa: UP036
        raise SystemExit("This needs Python 3.10 or later. Choose one: make PYTHON=python3.11 ...")
    extras, declared = {"dev", *names_in(arguments)}, _declared_extras()
    if unknown := sorted(extras.difference(declared)):
        raise SystemExit(f"There is no extra {unknown[0]}. Choose from {', '.join(declared)}.")
    # An editable install points at this folder, so a moved checkout needs it again.
    sources = Path("pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(Path.cwd())
    digest = hashlib.sha256(sources).hexdigest()
    if PYTHON.exists() and _STAMP.is_file():
        recorded = _STAMP.read_text().split()
        if recorded[:1] == [digest] and extras.issubset(recorded):
            return
        extras |= set(recorded).intersection(declared)
    has_pip = PYTHON.exists() and (VENV / "bin" / "pip").exists()
    if not has_pip and subprocess.run([sys.executable, "-m", "venv", str(VENV)]).returncode:
        raise SystemExit(f"Cannot create {VENV}. On Debian and Ubuntu, install python3-venv.")
    print(f"Installing the package into {VENV}, with {', '.join(sorted(extras))}.", flush=True)
    pip_install(PYTHON, "--editable", f".[{','.join(sorted(extras))}]")
    _STAMP.write_text("\n".join([digest, *sorted(extras), ""]))


if __name__ == "__main__":
    main(sys.argv[1:])
