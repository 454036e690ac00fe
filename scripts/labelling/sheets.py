"""A sheet's two files: N.txt for the labeller, and N.jsonl for the check of the answers."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from scripts.labelling.records import Record

_OWN_NUMBER = re.compile(r"\[(\d+)\]")


def numbered(passage: Record) -> str:
    """The text's own [1] becomes ［1］, so that it is not taken for an anaphor's number."""
    text = _OWN_NUMBER.sub(r"［\1］", passage["text"])
    for number, (_, end) in reversed(list(enumerate(passage["anaphors"], 1))):
        text = f"{text[:end]}[{number}]{text[end:]}"
    return re.sub(r"\n\s*\n", "\n", text)


def write_sheet(path: Path, passages: list[Record]) -> None:
    """The labeller's file comes last, so the sheet is whole once that is there."""
    write_records(path, passages)
    pages = (f"#{number}\n{numbered(own)}\n" for number, own in enumerate(passages, 1))
    path.with_suffix(".txt").write_text("\n".join(pages), "utf-8")


def write_records(path: Path, records: Iterable[Record]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    path.write_text("".join(lines), "utf-8")


def read_sheet(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def read_answers(path: Path) -> dict[int, list[str]]:
    """The lines for each passage's number. A later answer replaces an earlier one."""
    answers = {}
    for file in sorted(path.parent.glob(f"{path.stem}.answers*")):
        pieces = re.split(r"^\s*#(\d+)[ \t]*$", file.read_text("utf-8-sig"), flags=re.M)
        for number, answer in zip(pieces[1::2], pieces[2::2], strict=True):
            answers[int(number)] = [line.strip() for line in answer.splitlines() if line.strip()]
    return answers
