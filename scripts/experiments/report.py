"""What an experiment gives: tables for people, and the same figures as JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_latentcoref.evaluation.tables import Table, percent
from spacy_latentcoref.util.storage import atomic_write

FORMAT = 1


@dataclass
class Report:
    tables: list[Table]
    figures: dict[str, Any]

    def publish(self, name: str, folder: Path, setting: Mapping[str, Any]) -> None:
        for table in self.tables:
            print(table, end="\n\n")
        stored = {"format": FORMAT, "experiment": name, **setting, **self.figures}
        with atomic_write(folder / f"{name}.json") as file:
            file.write(json.dumps(stored, indent=2, ensure_ascii=False).encode() + b"\n")


def measures(result: Mapping[str, float]) -> list[str]:
    return [percent(result[name]) for name in ("recall", "precision", "f1")]
