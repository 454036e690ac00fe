"""Label Studio: predictions go out as tasks to import, and annotations come back in its export."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy_latentcoref.corpora import standoff
from spacy_latentcoref.corpora.corpus_file import CorpusFile, quote
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.links import without_links
from spacy_latentcoref.corpora.offsets import between_words, composed, tokenize
from spacy_latentcoref.corpora.records import Record, read_records, write_record
from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.util.storage import atomic_write

CONFIG = f"""\
<View>
  <Relations>
    <Relation value="{standoff.COREFERENCE}"/>
    <Relation value="{standoff.SPLIT_ANTECEDENT}"/>
  </Relations>
  <Labels name="label" toName="text">
    <Label value="{standoff.MENTION}"/>
  </Labels>
  <Text name="text" value="$text"/>
</View>
"""


def config_path(tasks: Path) -> Path:
    return tasks.with_name(f"{tasks.stem}.config.xml")


def is_task(values: dict[str, Any]) -> bool:
    """Whether a JSON object is from Label Studio, in its full export or in JSON-MIN."""
    is_full = isinstance(values.get("data"), dict) and "text" not in values
    return "clusters" not in values and (is_full or "annotation_id" in values)


def write(documents: Iterable[Document], path: Path, report: Report) -> None:
    with atomic_write(path) as file:
        file.write(b"[\n")
        for number, document in enumerate(documents):
            file.write(b"," * bool(number))
            write_record(_task(document, report), file)
        file.write(b"]\n")
    with atomic_write(config_path(path)) as file:
        file.write(CONFIG.encode())


def _task(document: Document, report: Report) -> dict[str, Any]:
    text, spans, relations = standoff.markup_of(document, report)
    regions = [
        {
            "id": name,
            "type": "labels",
            "from_name": "label",
            "to_name": "text",
            "value": {"start": a, "end": b, "text": text[a:b], "labels": [standoff.MENTION]},
        }
        for name, (a, b) in spans.items()
    ]
    arrows = [
        {"type": "relation", "from_id": a, "to_id": b, "direction": "right", "labels": [kind]}
        for kind, (a, b), _ in relations
    ]
    prediction: dict[str, Any] = {"model_version": "latentcoref", "result": regions + arrows}
    if document.confidence is not None:
        prediction["score"] = round(document.confidence, 4)
    data = {
        "text": text,
        "name": document.verbatim.get("path", document.name),
        "part": document.part,
        "genre": document.genre,
        "meta": without_links(document.meta) or None,
    }
    return {"data": {k: v for k, v in data.items() if v is not None}, "predictions": [prediction]}


def read(source: CorpusFile) -> Iterator[Document]:
    for count, task in enumerate(read_records(source), 1):
        if "data" not in task.values:
            raise task.source.error(
                'This is not a task with its "data". Export the project from Label Studio as JSON: '
                "JSON-MIN does not keep which mentions are linked.",
                task.line,
            )
        if (results := _annotation(task)) is not None:
            number = task.values.get("id", count)
            yield _document(task, results, f"{source.path.stem}-{number}")


def _annotation(task: Record) -> list[dict[str, Any]] | None:
    """The ground truth, or else the latest annotation. Predictions that no one has checked would
    teach a model its own mistakes."""
    listed = task.take("annotations", [dict], '[{"result": []}]') or []
    done = [annotation for annotation in listed if not annotation.get("was_cancelled")]
    if not done:
        remedy = "A task counts once it is submitted in Label Studio."
        task.source.lose("tasks without an annotation", task.line, remedy)
        return None
    done.sort(key=lambda each: (bool(each.get("ground_truth")), str(each.get("updated_at") or "")))
    for _ in done[:-1]:
        task.source.lose("annotations beside a task's ground truth or latest one", task.line)
    return _inner(task, done[-1]).take("result", [dict], '[{"type": "labels"}]', required=True)


def _document(task: Record, results: list[dict[str, Any]], default_name: str) -> Document:
    source, line = task.source, task.line
    data = _inner(task, task.take("data", dict, '{"text": "Mia left."}', required=True))
    written = data.take("text", str, '"Mia left."', required=True)
    regions, relations = _results(task, results)
    text, moved = standoff.settled(written, regions)
    name = composed(str(data.take("name", str | int, '"name"') or default_name))
    document = tokenize(name, text, source, line, between_words(text, moved.values()))
    document.part, document.genre = data.take_part(), data.take("genre", str, '"news"')
    meta = data.values.pop("meta") if isinstance(data.values.get("meta"), dict) else {}
    document.meta = data.values | meta
    standoff.set_clusters(document, regions, moved, relations, source)
    return document


def _results(
    task: Record, results: list[dict[str, Any]]
) -> tuple[dict[str, standoff.Mark], list[standoff.Relation]]:
    """The regions by their ids, and the relations."""
    regions, relations = {}, []
    for number, values in enumerate(results):
        result = _inner(task, values)
        kind = result.take("type", str, '"labels"', required=True)
        if kind == "labels":
            value = _inner(task, result.take("value", dict, '{"start": 0}', required=True))
            start, end = (value.take(edge, int, "0", required=True) for edge in ("start", "end"))
            labels = value.take("labels", [str], '["Mention"]') or [""]
            region = str(result.values.get("id", f"result {number}"))
            words = value.take("text", str, '"Mia"') or ""
            regions[region] = standoff.Mark([(start, end)], words, labels[0], task.line)
        elif kind == "relation":
            names = [result.take(key, str, '"T1"', required=True) for key in ("from_id", "to_id")]
            names = names[::-1] if values.get("direction") == "left" else names
            # A new arrow has no label until one is chosen.
            for label in result.take("labels", [str], '["Coreference"]') or [standoff.COREFERENCE]:
                relations.append(standoff.Relation(label, names, task.line))
        else:
            task.source.lose(f"results of the type {quote(kind)}", task.line)
    return regions, relations


def _inner(task: Record, values: dict[str, Any]) -> Record:
    return Record(dict(values), task.source, task.line)
