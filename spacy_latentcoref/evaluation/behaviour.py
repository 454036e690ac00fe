"""Behaviour cases: short texts with pairs of ranges that must, and must not, corefer.

The three checks are counted apart, since an empty output passes every `different` pair.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from spacy_latentcoref.corpora.corpus_file import CorpusFile
from spacy_latentcoref.corpora.document import Range
from spacy_latentcoref.corpora.offsets import composed
from spacy_latentcoref.corpora.records import Record, read_records
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.evaluation.ranges import corefer
from spacy_latentcoref.keys import CLUSTER_PREFIX

CHECKS = ("same", "different", "resolved")
_PAIRS = [((int, int), (int, int))], "[[[0, 3], [9, 12]]], pairs of ranges"
_WORD = re.compile(r"[\w\u0300-\u036f]+")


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
        first = next(read_records(CorpusFile(path, encoding=encoding)))
    except (InputError, StopIteration):  # which the corpus readers explain
        return False
    checks = first.values.keys() & CHECKS
    # The resolver's own output has "resolved" beside its "clusters", and is a corpus.
    return bool(checks - {"resolved"} if "clusters" in first.values else checks)


def read_cases(path: Path, encoding: str | None = None) -> list[Case]:
    return [_case(record) for record in read_records(CorpusFile(path, encoding=encoding))]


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


def _case(record: Record) -> Case:
    text = record.take("text", str, '"Mia lost her key."', required=True)
    if all(record.values.get(check) is None for check in CHECKS):
        message = 'The case checks nothing. Give it "same", "different" or "resolved".'
        raise record.source.error(message, record.line)
    same, different = (
        [(tuple(a), tuple(b)) for a, b in record.take(check, *_PAIRS) or ()] for check in CHECKS[:2]
    )
    resolved = record.take("resolved", str, '"Mia lost Mia\'s key."')
    ranges = [bounds for pair in same + different for bounds in pair]
    # Saving can decompose accents and leave the offsets. A text decomposed on purpose stays so.
    if _on_word_edges(composed(text), ranges) > _on_word_edges(text, ranges):
        text, resolved = composed(text), resolved and composed(resolved)
    for start, end in ranges:
        if not 0 <= start < end <= len(text):
            raise record.source.error(
                f"The range {[start, end]} is not in the text. Give 0 <= start < end <= "
                f"{len(text)}, the text's length in characters.",
                record.line,
            )
    kind = record.take("kind", str, '"possessive"') or "other"
    return Case(record.line or record.source.item or 1, kind, text, same, different, resolved)


def _on_word_edges(text: str, ranges: Sequence[Range]) -> int:
    words = list(_WORD.finditer(text))
    starts, ends = {word.start() for word in words}, {word.end() for word in words}
    return sum((start in starts) + (end in ends) for start, end in ranges)
