"""Results as tables for people. A terminal and the error page show the same ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spacy_latentcoref.evaluation.analysis import CLASSES
from spacy_latentcoref.evaluation.metrics import CONLL_METRICS, METRICS

_SIDES = ("pro", "anti", "average", "difference")


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        # Names come from the user's files, and must not steer the terminal or break a row.
        lines = [[_printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        aligned = (
            "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip()
            for line in lines
        )
        return "\n".join([_printable(self.title), *aligned])


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.2f}"


def _measures(result: Mapping[str, float]) -> list[str]:
    return [percent(result[name]) for name in ("recall", "precision", "f1")]


def score_tables(result: Mapping[str, Any], title: str) -> list[Table]:
    """From what `Scores.as_dict` gives, with "genres" and "winobias" if added."""
    rows = [[label, *_measures(result[metric])] for metric, label in METRICS.items()]
    rows.append(["CoNLL", "", "", percent(result["conll"])])
    tables = [Table(title, ["Metric", "Recall", "Precision", "F1"], rows)]
    if "genres" in result:
        metrics = ("mentions", *CONLL_METRICS, "lea")
        rows = [
            [
                genre,
                str(part["documents"]),
                *(percent(part[metric]["f1"]) for metric in metrics),
                percent(part["conll"]),
            ]
            for genre, part in result["genres"].items()
        ]
        header = ["Genre", "Documents", *(METRICS[metric] for metric in metrics), "CoNLL"]
        tables.append(Table("F1 by genre", header, rows))
    if "winobias" in result:
        rows = [
            [f"{name}, {label}", *(percent(part.get(side, {}).get(measure)) for side in _SIDES)]
            for name, part in result["winobias"].items()
            for measure, label in (("conll", "CoNLL F1"), ("accuracy", "accuracy"))
        ]
        header = ["Sentences", "Pro-stereotyped", "Anti-stereotyped", "Average", "Difference"]
        tables.append(Table("WinoBias", header, rows))
    return tables


def comparison_table(result: Mapping[str, Any], names: Sequence[str], title: str) -> Table:
    """From each metric's `Comparison.as_dict()`."""
    rows = [
        [
            METRICS.get(metric, "CoNLL"),
            percent(found["first"]),
            percent(found["second"]),
            f"{100 * found['difference']:+.2f}",
            f"{found['p']:.4f}" if found["p"] >= 0.0001 else "<0.0001",
            "*" * found["significant"],
        ]
        for metric, found in result.items()
    ]
    return Table(title, ["Metric", *names, "Difference", "p", ""], rows)


def gap_table(result: Mapping[str, Any]) -> Table:
    rows = [
        [name.capitalize(), str(result[name]["examples"]), *_measures(result[name])]
        for name in ("overall", "masculine", "feminine")
    ]
    ratio = "-" if result["ratio"] is None else f"{result['ratio']:.3f}"
    rows.append(["Feminine / masculine", "", "", "", ratio])
    return Table("GAP", ["Pronouns", "Examples", "Recall", "Precision", "F1"], rows)


def behaviour_table(result: Mapping[str, Any]) -> Table:
    checks = ("same", "different", "resolved")
    rows = [
        [kind, *("{passed}/{total}".format(**part[c]) if part[c]["total"] else "-" for c in checks)]
        for kind, part in (*result["kinds"].items(), ("All kinds", result))
    ]
    return Table("Checks passed", ["Kind", *(check.capitalize() for check in checks)], rows)


def failure_lines(result: Mapping[str, Any]) -> str:
    lines = []
    for failure in result["failures"]:
        if failure["check"] == "resolved":
            fault = "expected {expected!r}, found {found!r}".format(**failure)
        else:
            pair = zip(failure["texts"], failure["ranges"], strict=True)
            fault = " and ".join(f"{text!r} {list(bounds)}" for text, bounds in pair)
            fault += " are not joined" if failure["check"] == "same" else " are joined"
        lines.append(_printable(f"Line {failure['line']}, {failure['kind']}: {fault}"))
    return "\n".join(lines)


def error_tables(systems: Mapping[str, Mapping[str, Any]]) -> list[Table]:
    """The paper's Tables 2 to 4, from each system's name and `ErrorAnalysis.as_dict()`."""
    bound = next(iter(systems.values()))["recall"]
    overview, recall, precision = (
        [],
        [["Upper bound", *(str(bound[c]["max"]) for c in CLASSES)]],
        [],
    )
    for name, result in systems.items():
        overview.append([name])
        for side in result["overview"].values():
            share = f"{side['errors'] / side['max']:.0%}" if side["max"] else "-"
            overview[-1] += [str(side["errors"]), str(side["max"]), share]
        recall.append([name, *(str(result["recall"][c]["errors"]) for c in CLASSES)])
        precision.append(
            [name, *("{errors} / {correct}".format(**result["precision"][c]) for c in CLASSES)]
        )
    header = ["Recall errors", "Max", "% of max", "Precision errors", "Max", "% of max"]
    return [
        Table("Overview of errors", ["System", *header], overview),
        Table("Recall errors", ["System", *CLASSES], recall),
        Table("Precision errors / correct links", ["System", *CLASSES], precision),
    ]


def rewriting_tables(result: Mapping[str, Any], title: str = "Resolved text") -> Iterator[object]:
    """From what `rewriting_scores` gives, with "wrong" and "descriptions" if added."""
    parts = [("All", result), *result["genres"].items(), *result["pronouns"].items()]
    rows = [
        [name, percent(part["precision"]), percent(part["recall"]), f"{part['replaced']:,}"]
        for name, part in parts
    ]
    parted_by = "Genre or pronoun" if result["pronouns"] else "Genre"
    yield Table(title, [parted_by, "Precision", "Recall", "Replaced"], rows)
    if (wrong := result.get("wrong")) is not None:
        yield "\n".join([f"Wrong replacements: {len(wrong):,}", *map(_wrong_line, wrong)])
    if "descriptions" in result:
        yield from rewriting_tables(result["descriptions"], "Resolved descriptions")


def _wrong_line(own: Mapping[str, Any]) -> str:
    text = (
        f"{own['document']}: …{own['before']}[{own['pronoun']} → {own['written']}, "
        f"{own['confidence']:.2f}; labelled {own['referent']}]{own['after']}…"
    )
    return _printable(" ".join(text.split()))
