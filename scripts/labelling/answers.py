"""From the answers to sheets to labels: `python -m scripts.labelling.answers FOLDER/N.jsonl...`.

The answers are in `N.answers*`, and the labels go to the subfolder of assets/labels that has
the name of FOLDER.
"""

import sys
import zlib
from pathlib import Path

from scripts.labelling.notation import read_answer
from scripts.labelling.records import FULL, LABELS, PRONOUN, SETS, Faults, Record
from scripts.labelling.sheets import read_answers, read_sheet, write_records

_KEPT = ("document", "genre", "range", "chosen")


def labels_of(text: str, lines: list[str]) -> Record:
    """In the format of the corpus `pronouns`, which numbers only the personal pronouns."""
    passage = {"text": text, "anaphors": [m.span() for m in PRONOUN.finditer(text)], "verbs": []}
    return read_answer(passage, lines, "en").as_clusters()


def _labels_in(name: str, passage: Record, lines: list[str]) -> Record:
    if name != FULL:
        return read_answer(passage, lines, SETS[name]).as_entities(SETS[name])
    clusters = read_answer(passage, lines, "zh").as_clusters()["clusters"]
    return {"clusters": [own for own in clusters if len(own) > 1]}


def convert(sheet: Path, labels: Path = LABELS) -> bool:
    """Writes the passages whose answers have no fault, and tells whether all were such."""
    name = sheet.resolve().parent.name
    if name not in (*SETS, FULL) or not sheet.is_file():
        raise SystemExit(f"{sheet} is no sheet in a folder named {' or '.join([*SETS, FULL])}.")
    passages, answers = dict(enumerate(read_sheet(sheet), 1)), read_answers(sheet)
    faults = [f"#{number}: there is no such passage" for number in answers.keys() - passages]
    records = []
    for number, passage in passages.items():
        if number not in answers or answers[number] == ["SKIP"]:
            continue
        try:
            own = _labels_in(name, passage, answers[number])
        except Faults as error:
            faults += [f"#{number}: {fault}" for fault in error.faults]
        else:
            place = {key: passage[key] for key in _KEPT}
            records.append({**place, "checksum": zlib.crc32(passage["text"].encode()), **own})
    if answers:
        write_records(labels / name / sheet.name, records)
    print(*faults, f"{sheet}: {len(records)} of {len(passages)} passages are labelled.", sep="\n")
    if missing := sorted(passages.keys() - answers):
        print("Not answered:", *missing)
    return not faults


if __name__ == "__main__":
    results = [convert(Path(file).with_suffix(".jsonl")) for file in sys.argv[1:]]
    sys.exit(not all(results))
