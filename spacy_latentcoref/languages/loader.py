"""The one reader of the languages' folders. Adding a language is adding a folder."""

import json
from pathlib import Path
from typing import Any

_FOLDERS = Path(__file__).parent


def data_of(lang: str, part: str) -> dict[str, Any]:
    """The content of `LANG/PART.json`, or nothing where the language has no such file."""
    path = _FOLDERS / lang / f"{part}.json"
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}
