"""Try the wheel as a new user gets it: `python -m scripts.setup.fresh_installs [RESOLUTION...]`.

The tests run with the versions in constraints.txt, which hides both a new release that breaks us
and a lower bound that is too low. So each resolution gets an environment of its own.
"""

import ast
import json
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

RESOLUTIONS = ("highest", "lowest-direct")
ROOT = Path(__file__).resolve().parents[2]
_PIPELINE = "en_core_web_sm"
_TEXT, _RESOLVED = "Mia lost her key. She wept.", "Mia lost Mia's key. Mia wept."
_TO_PARQUET = "import pyarrow.parquet as p; print(p.read_table('out/in.parquet')[-1][0])"


def run(*command: object, cwd: Path) -> str:
    done = subprocess.run(list(map(str, command)), cwd=cwd, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return done.stdout


def uv(*arguments: object) -> None:
    run(sys.executable, "-m", "uv", "--quiet", *arguments, cwd=ROOT)


def checked_example(page: str) -> str:
    """A page's first Python block, in which each value that a comment states is asserted."""
    block = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)[0]
    lines = []
    for node in ast.parse(block).body:
        stated = block.splitlines()[node.end_lineno - 1].partition("  # ")[2]
        code = ast.unparse(node)
        is_value = isinstance(node, ast.Expr) and stated.startswith(("[", "(", '"', "'"))
        lines.append(f"assert (found := {code}) == {stated}, found" if is_value else code)
    if not any(line.startswith("assert") for line in lines):
        raise SystemExit("The example states no result, so there is nothing to check.")
    return "\n".join(lines)


def check(wheel: Path, resolution: str, folder: Path) -> None:
    python, command = folder / "bin" / "python", folder / "bin" / "latentcoref"

    def install(*extra: str) -> None:
        # Only what is named counts as direct, hence pyproject.toml beside the wheel.
        options = ["--python", python, "--resolution", resolution, "--only-binary", ":all:"]
        uv("pip", "install", *options, "--requirements", "pyproject.toml", *extra, wheel)

    def expect(found: str) -> None:
        if found != _RESOLVED:
            raise SystemExit(f"With the {resolution} releases, the command wrote {found!r}.")

    uv("venv", "--python", sys.executable, folder)
    install()
    (packages,) = folder.glob("lib/*/site-packages")
    pipeline = metadata.distribution(_PIPELINE)
    for name in (_PIPELINE, f"{_PIPELINE}-{pipeline.version}.dist-info"):
        shutil.copytree(pipeline.locate_file(name), packages / name)
    run(python, "-I", "-c", checked_example((ROOT / "README.md").read_text("utf-8")), cwd=folder)
    (folder / "in.txt").write_text(_TEXT)
    run(command, "resolve", "in.txt", "--quiet", "--output", "out.jsonl", cwd=folder)
    expect(json.loads((folder / "out.jsonl").read_text())["coref"]["resolved"]["text"])

    install("--extra", "dask")
    run(command, "resolve", "in.txt", *"-q --dask -j 1 -f parquet -o out/".split(), cwd=folder)
    expect(run(python, "-I", "-c", _TO_PARQUET, cwd=folder).strip())
    print(f"The wheel works with the {resolution} releases.", flush=True)


def main(resolutions: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        uv("build", "--out-dir", scratch)
        (wheel,) = Path(scratch).glob("*.whl")
        for resolution in resolutions or RESOLUTIONS:
            check(wheel, resolution, Path(scratch) / resolution)


if __name__ == "__main__":
    main(sys.argv[1:])
