"""The one reader of the languages' folders. Adding a language is adding a folder."""

import json
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

_FOLDERS = Path(__file__).parent


def data_of(lang: str, part: str) -> dict[str, Any]:
    """The content of `LANG/PART.json`, or nothing where the language has no such file."""
    path = _FOLDERS / lang / f"{part}.json"
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}


def code_of(lang: str, part: str) -> ModuleType | None:
    """The module `LANG/PART.py`, for what data cannot say."""
    exists = (_FOLDERS / lang / f"{part}.py").is_file()
    return import_module(f"{__package__}.{lang}.{part}") if exists else None
