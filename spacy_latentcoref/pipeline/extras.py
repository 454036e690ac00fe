"""The extras that a saved pipeline needs, which `spacy package` takes from its meta.json."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import srsly
from spacy.util import get_minor_version_range

_DISTRIBUTION = "spacy-latentcoref"
_EXTRA_OF_PART = {"latentcoref.Encoder.v1": "hub", "latentcoref.BeneparTrees.v1": "benepar"}


def declare_extras(folder: Path, name: str, blocks: Iterable[Mapping[str, Any] | None]) -> None:
    """Add what a component's parts need to the meta.json of the pipeline that `folder` is in.

    spaCy writes that file before it saves the components, which may not have loaded their weights
    by then. So it is too early to say this in `nlp.meta`.
    """
    parts = (value for block in blocks for key, value in (block or {}).items() if key[0] == "@")
    extras = sorted({_EXTRA_OF_PART[part] for part in parts if part in _EXTRA_OF_PART})
    path = folder.parent / "meta.json"
    if not extras or folder.name != name or not path.is_file():
        return
    meta = srsly.read_json(path)
    if isinstance(meta, dict) and name in meta.get("components", ()):
        for extra in extras:
            named = f"{_DISTRIBUTION}[{extra}]"
            others = [each for each in meta.get("requirements", ()) if not each.startswith(named)]
            releases = get_minor_version_range(version(_DISTRIBUTION))
            meta["requirements"] = [*others, f"{named}{releases}"]
        srsly.write_json(path, meta)
