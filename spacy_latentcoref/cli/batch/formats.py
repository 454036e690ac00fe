"""The output formats. A worker renders each Doc to bytes, and the results are joined into a file.

spaCy is imported only where it is needed: a process that hands all work to others does without.
"""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

from spacy_latentcoref import keys
from spacy_latentcoref.cli.batch.fields import json_of, parse_as_written, parse_fields
from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.records import Record, Result
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.cli.batch.table_output import write_table
from spacy_latentcoref.errors import LatentCorefError

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from spacy_latentcoref.output.view import CorefView

# JSON allows these in a string, but some readers end a line at them, and terminals obey them.
_ESCAPED_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

Results = Iterable[Result]
Sources = Sequence[InputFile]


def render(job: Job, record: Record, doc: "Doc") -> bytes:
    return (_render_chunks if job.chunks else FORMATS[job.format].render)(job, record, doc)


def write_results(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    # The terminal's own format has spelled out the text's escape sequences, and added colours.
    shown: Any = _Neutralised(file) if job.to_terminal and job.format != "terminal" else file
    FORMATS[job.format].join(job, results, shown, sources)


@dataclass
class _Neutralised:
    """A terminal, to which whole characters are written and which must obey none of them."""

    file: IO[bytes]

    def write(self, data: bytes) -> None:
        from spacy_latentcoref.output.terminal import neutralise

        self.file.write(neutralise(data.decode()).encode())


def _view(doc: "Doc") -> "CorefView":
    from spacy_latentcoref.output.mapped import view_of

    return view_of(doc)


def _render_json(job: Job, record: Record, doc: "Doc") -> bytes:
    view = _view(doc)
    result = view.to_json()
    del result["text"]
    result["resolved"] = view.resolve(**job.rewriting).to_json()
    return _with_field(job, record, job.output_field, result)


def _render_cell(job: Job, record: Record, doc: "Doc") -> bytes:
    return _with_field(job, record, job.added_fields[0], _render_text(job, record, doc).decode())


def _with_field(job: Job, record: Record, name: str, value: object) -> bytes:
    fields = record.fields or _dumps(_fields_of_text(job, record))
    # The record's own JSON is kept as written: parsing it would round its numbers.
    comma = ", " if fields != "{}" else ""
    return json_line(f"{fields[:-1]}{comma}{_dumps(name)}: {_dumps(value)}}}")


def _render_chunks(job: Job, record: Record, doc: "Doc") -> bytes:
    metadata = parse_as_written(record.fields or "{}")
    metadata.pop(job.text_field, None)
    title = own if isinstance(own := metadata.get("title"), str) and own else None
    chunks = _view(doc).chunks(str(job.chunks), size=job.chunk_size, title=title, **job.rewriting)
    document = record.source.name_of(record.line)
    return b"".join(
        json_line(
            json_of({"document": document, "chunk": i, **chunk.to_json(), "metadata": metadata})
        )
        for i, chunk in enumerate(chunks)
    )


def json_line(written: str) -> bytes:
    return _ESCAPED_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", written).encode() + b"\n"


def _fields_of_text(job: Job, record: Record) -> dict[str, Any]:
    place: dict[str, Any] = {"path": record.source.name_of(None), "line": record.line}
    place = {k: v for k, v in place.items() if v is not None and k not in job.added_fields}
    return place | {job.text_field: record.text}


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _render_text(job: Job, record: Record, doc: "Doc") -> bytes:
    return _view(doc).resolve(**job.rewriting).text.encode()


def _render_terminal(job: Job, record: Record, doc: "Doc") -> bytes:
    return _view(doc).to_terminal(color=job.color).rstrip("\r\n").encode() + b"\n"


def _render_html(job: Job, record: Record, doc: "Doc") -> bytes:
    return _view(doc).to_html(page=False).encode()


def _render_columns(job: Job, record: Record, doc: "Doc") -> bytes:
    from spacy_latentcoref.corpora import conll_writer, conllu_writer
    from spacy_latentcoref.corpora.chains import without_hosted
    from spacy_latentcoref.corpora.docs import from_doc
    from spacy_latentcoref.corpora.report import reporting
    from spacy_latentcoref.corpora.sentences import with_sentences
    from spacy_latentcoref.entities.record.clusters import find_prefix

    document = from_doc(doc, find_prefix(doc), record.source.name_of(record.line))
    document, buffer = with_sentences(document), io.BytesIO()
    with reporting(None) as report:  # It warns of whatever the format cannot hold.
        if job.format == "conllu":
            place = ".".join(str(n) for n in (record.source.index + 1, record.line) if n)
            conllu_writer.write([document], buffer, report, place)
        else:
            conll_writer.write([without_hosted(document, report)], buffer, report)
    return buffer.getvalue()


def _render_docbin(job: Job, record: Record, doc: "Doc") -> bytes:
    import srsly
    from spacy.tokens import DocBin

    from spacy_latentcoref.corpora.docs import FORMAT

    meta = parse_fields(record.fields or "{}")
    meta.pop(job.text_field, None)
    name = record.source.name_of(record.line)
    doc.user_data[keys.DOCUMENT] = {"format": FORMAT, "name": name, "meta": meta}
    for field, value in meta.items():
        try:
            srsly.msgpack_dumps({field: value})
        except ValueError as error:  # half of a surrogate pair
            raise LatentCorefError(
                f"A .spacy file cannot hold the field {field!a} ({error}). Mend it, or write JSONL."
            ) from error
    return DocBin(store_user_data=True, docs=[doc]).to_bytes()


def _concatenate(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    for result in results:
        file.write(result.data)


def _join_conll(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    from spacy_latentcoref.corpora.conll_writer import numbered_on

    for data in numbered_on(result.data for result in results):
        file.write(data)


def _join_array(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    file.write(b"[")
    for i, line in enumerate(line for result in results for line in result.data.splitlines()):
        file.write((b",\n" if i else b"\n") + line)
    file.write(b"\n]\n")


def _with_sources(results: Results, sources: Sources) -> Iterator[tuple[Result, InputFile, str]]:
    """Each result, its source, and its heading, which is empty if it is the only document."""
    for result in results:
        source = sources[result.source - sources[0].index]
        is_alone = len(sources) == 1 and result.line is None
        yield result, source, "" if is_alone else source.name_of(result.line)


def _join_text(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    previous, last_line = None, 0
    for result, source, heading in _with_sources(results, sources):
        if source.kind == "lines" and result.line:
            # A line that was set aside leaves an empty one, so the others keep their numbers.
            file.write(b"\n" * (result.line - 1 - (last_line if source is previous else 0)))
            last_line = result.line
        elif previous:
            file.write(b"\n")
        elif job.encoding and job.markup_of(source) == "html":
            file.write("\ufeff".encode())  # Browsers trust it over the page's own <meta charset>.
        previous = source
        file.write(result.data)
        if (heading or job.to_terminal) and not result.data.endswith(b"\n"):
            file.write(b"\n")


def _join_terminal(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    from spacy_latentcoref.output.terminal import neutralise

    for i, (result, _, heading) in enumerate(_with_sources(results, sources)):
        if heading:
            file.write(b"\n" * bool(i) + f"==> {neutralise(heading)} <==\n".encode())
        file.write(result.data)


def _join_html(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    from spacy_latentcoref.output.page import render_page

    figures = ((name, result.data.decode()) for result, _, name in _with_sources(results, sources))
    title = sources[0].name_of(None) if len(sources) == 1 else "Coreference"
    file.write(render_page(figures, title).encode())


def _join_docbin(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    from spacy.tokens import DocBin

    docs = DocBin(store_user_data=True)
    for result in results:
        docs.merge(DocBin(store_user_data=True).from_bytes(result.data))
    file.write(docs.to_bytes())


def _join_parquet(job: Job, results: Results, file: IO[bytes], sources: Sources) -> None:
    from spacy_latentcoref.cli.batch.parquet import write_rows

    (source,) = sources
    write_rows(job, results, file, source)


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    render: Callable[[Job, Record, "Doc"], bytes]
    join: Callable[[Job, Results, IO[bytes], Sources], None] = _concatenate
    is_binary: bool = False


FORMATS = {
    "jsonl": Format((".jsonl", ".ndjson"), _render_json),
    "json": Format((".json",), _render_json, _join_array),
    "csv": Format((".csv",), _render_cell, write_table),
    "tsv": Format((".tsv",), _render_cell, write_table),
    "text": Format((".txt", ".text", ".md", ".markdown"), _render_text, _join_text),
    "terminal": Format((".txt",), _render_terminal, _join_terminal),
    "html": Format((".html", ".htm"), _render_html, _join_html),
    "conll": Format((".conll",), _render_columns, _join_conll),
    "conllu": Format((".conllu",), _render_columns),
    "docbin": Format((".spacy",), _render_docbin, _join_docbin, is_binary=True),
    "parquet": Format((".parquet",), _render_json, _join_parquet, is_binary=True),
}
