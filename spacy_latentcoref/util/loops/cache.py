"""Machine code on disk, with one folder for each loop, kind of arguments and kind of machine.

A folder appears whole, never changes, and is read only if its checksum is right. So reading needs
no right to write, and no accident to the files can do worse than cause another compilation.
"""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

VARIABLE = "LATENTCOREF_CODE_CACHE"
BESIDE_PACKAGE = Path(__file__).parents[2] / "__pycache__" / "loops"
_CHECKSUM = "checksum"
_PATIENCE = 30  # seconds, for another process that is compiling the same loop


def roots() -> list[Path]:
    """All are read, and the first that is writable is written."""
    if chosen := os.environ.get(VARIABLE):
        return [Path(chosen)]
    if numbas := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(numbas, "latentcoref"), BESIDE_PACKAGE]
    return [user_cache_path("latentcoref", appauthor=False), BESIDE_PACKAGE]


def may_hold(name: str) -> bool:
    """A quick look, before numba is imported to learn the kind of machine."""
    return any(os.path.isdir(root / name) for root in roots())


def find(name: str, machine: str) -> Iterator[Path]:
    for root in roots():
        entry = root / name / machine
        with suppress(OSError):
            if (entry / _CHECKSUM).read_bytes() == _checksum(entry):
                yield entry


@contextmanager
def drafting(name: str) -> Iterator[Path | None]:
    """An empty folder to `publish`, or None if none can be made. Processes take turns, so that
    workers who start together compile each loop once."""
    from filelock import FileLock

    with ExitStack() as stack:
        for root in roots():
            draft = root / name / f"draft-{uuid.uuid4().hex[:8]}"
            try:
                draft.mkdir(parents=True)
            except OSError:
                continue
            stack.callback(shutil.rmtree, draft, ignore_errors=True)
            with suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(root / name / "lock", _PATIENCE))
            yield draft
            return
        yield None


def publish(draft: Path, machine: str) -> Path | None:
    entry = draft.with_name(machine)
    with suppress(OSError):
        if any(draft.iterdir()):
            (draft / _CHECKSUM).write_bytes(_checksum(draft))
            shutil.rmtree(entry, ignore_errors=True)
            return draft.rename(entry)
    return None


def copy(entries: list[Path], root: Path) -> list[Path]:
    copies = [root / entry.relative_to(entry.parents[1]) for entry in entries]
    for entry, target in zip(entries, copies, strict=True):
        if entry != target:
            shutil.rmtree(target, ignore_errors=True)
            target.mkdir(parents=True, exist_ok=True)
            # Without their permissions: a user's own cache may be private.
            for file in entry.iterdir():
                shutil.copyfile(file, target / file.name)
    return copies


def _checksum(folder: Path) -> bytes:
    files = sorted(file for file in folder.iterdir() if file.name != _CHECKSUM)
    contents = b"".join(os.fsencode(file.name) + file.read_bytes() for file in files)
    return hashlib.sha256(contents).hexdigest().encode()
