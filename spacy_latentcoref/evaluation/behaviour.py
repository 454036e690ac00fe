"""Behaviour cases: short texts with pairs of ranges that must, and must not, corefer.

The three checks are counted apart, since an empty output passes every `different` pair.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from spacy_latentcoref.corpora.document import Range
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.evaluation.ranges import corefer
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.textfile import read_lines

CHECKS = ("same", "different", "resolved")


@dataclass
class Case:
    line: int
    kind: str
    text: str
    same: list[tuple[Range, Range]]
    different: list[tuple[Range, Range]]
    resolved: str | None = None


def has_cases(path: Path, encoding: str | None = None) -> bool:
    """Whether a file holds behaviour cases rather than a corpus."""
    try:
        record = json.loads(
            next((line for _, line in read_lines(path, encoding) if line.strip()), "")
        )
    except (ValueError, RecursionError):  # which the corpus readers explain
        return False
    return (
        isinstance(record, dict)
        and "clusters" not in record
        and any(map(record.__contains__, CHECKS))
    )


def read_cases(path: Path, encoding: str | None = None) -> list[Case]:
    cases = []
    for number, line in read_lines(path, encoding):
        if line.strip():
            try:
                cases.append(_case(json.loads(line), number))
            except json.JSONDecodeError as error:
                message = f"This is not JSON ({error.msg}). Write one object on each line."
                raise InputError(message, path, number) from error
            except (ValueError, RecursionError) as error:
                raise InputError(str(error), path, number) from error
    return cases


def score_cases(
    cases: Sequence[Case], docs: Iterable[Doc], prefix: str = CLUSTER_PREFIX
) -> dict[str, Any]:
    """Each check's "passed" and "total", overall and under "kinds"; and the "failures".

    `docs` are the cases' texts, resolved.
    """

    def tallies() -> dict[str, Any]:
        return {check: {"passed": 0, "total": 0} for check in CHECKS}

    overall, kinds, failures = tallies(), {case.kind: tallies() for case in cases}, []
    for case, doc in zip(cases, docs, strict=True):
        for check, passed, details in _checks(case, doc, prefix):
            for tally in (overall[check], kinds[case.kind][check]):
                tally["passed"] += passed
                tally["total"] += 1
            if not passed:
                failures.append({"line": case.line, "kind": case.kind, "check": check, **details})
    return {**overall, "kinds": kinds, "failures": failures}


def _checks(case: Case, doc: Doc, prefix: str) -> Iterator[tuple[str, bool, dict[str, Any]]]:
    for check, pairs in (("same", case.same), ("different", case.different)):
        for pair in pairs:
            passed = corefer(doc, *pair, prefix=prefix) == (check == "same")
            yield check, passed, {"ranges": pair, "texts": [case.text[a:b] for a, b in pair]}
    if case.resolved is not None:
        text = doc._.coref.with_prefix(prefix).resolve().text
        yield "resolved", text == case.resolved, {"expected": case.resolved, "found": text}


def _case(record: Any, line: int) -> Case:
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise ValueError('A case is an object with a string under "text".')
    if all(record.get(check) is None for check in CHECKS):
        raise ValueError('The case checks nothing. Give it "same", "different" or "resolved".')
    for name in ("text", "kind", "resolved"):
        value = record.get(name)
        if not isinstance(value, str | None):
            raise ValueError(f'"{name}" must be a string.')
        if value and any("\ud800" <= char <= "\udfff" for char in value):
            raise ValueError(f'"{name}" has half of a surrogate pair. Write the whole character.')
    text = record["text"]
    same, different = (_pairs(record.get(check) or [], check, text) for check in CHECKS[:2])
    return Case(line, record.get("kind") or "other", text, same, different, record.get("resolved"))


def _pairs(value: Any, check: str, text: str) -> list[tuple[Range, Range]]:
    try:
        pairs = [((a, b), (c, d)) for (a, b), (c, d) in value]
    except (TypeError, ValueError):
        message = f'"{check}" must list pairs of ranges, such as [[[0, 3], [9, 12]]].'
        raise ValueError(message) from None
    for start, end in (bounds for pair in pairs for bounds in pair):
        if not (type(start) is int and type(end) is int and 0 <= start < end <= len(text)):
            raise ValueError(
                f'"{check}" has the range {[start, end]}. Give whole numbers with '
                f"0 <= start < end <= {len(text)}, the text's length in characters."
            )
    return pairs
