"""The options that commands share, and the reading of a corpus by them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_latentcoref.errors import InputError
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL

if TYPE_CHECKING:
    from spacy_latentcoref.corpora.document import Document

Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Corpus files, or folders of them.")
]
SourceFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        help="The input's format, if it is not to be detected: conll, conllu, jsonl, jsonlines, "
        "docbin, brat, labelstudio, gap or trees.",
    ),
]
SkipDefects = Annotated[
    bool,
    typer.Option(
        "--skip-defects", help="Leave out and count faulty annotation instead of stopping."
    ),
]
Encoding = Annotated[
    str | None, typer.Option(help="The input's encoding, if it is not UTF-8, UTF-16 or UTF-32.")
]
Trees = Annotated[
    Path | None,
    typer.Option(help="Bracketed trees to attach: a file, or a folder with one for each document."),
]
Names = Annotated[
    Path | None, typer.Option(help="Keep only the documents that this file names, one to a line.")
]
Model = Annotated[
    str, typer.Option("--model", "-m", help="The spaCy pipeline: a name, a folder, or blank:LANG.")
]
Pretrained = Annotated[str | None, typer.Option(help="The resolver's weights: a name or a folder.")]
Blank = Annotated[
    str | None,
    typer.Option(
        "--lang", help="A language's code, to use the multilingual weights and no --model."
    ),
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace a pipeline that is in the output folder.")
]


def pipeline_for(lang: str | None, model: str, pretrained: str | None) -> tuple[str, str | None]:
    """The pipeline and the weights. The default pipeline stays for its own language."""
    if lang and model != DEFAULT_MODEL:
        raise typer.BadParameter("A pipeline has its own language. Give --model or --lang.")
    if not lang or DEFAULT_MODEL.startswith(f"{lang}_"):
        return model, pretrained
    return f"blank:{lang}", pretrained or "multilingual"


def read_inputs(inputs: list[Path], names: Path | None, **options: Any) -> Iterator["Document"]:
    """The documents of all inputs. There must be some, so that no output is replaced by nothing."""
    from spacy_latentcoref.corpora.formats import Report, read

    report = options.get("report") or Report()

    def documents() -> Iterator["Document"]:
        count = 0
        for path in inputs:
            before = count, report.counts.total()
            for document in read(path, **options):
                count += 1
                yield document
            if (count, report.counts.total()) == before:
                raise InputError("There is no document in it. Check the path.", path)
        if not count:
            raise InputError(f"There is no document in it to use. {report}", inputs[0])

    return documents() if names is None else _named(documents(), names)


def _named(documents: Iterable["Document"], path: Path) -> Iterator["Document"]:
    from spacy_latentcoref.corpora.offsets import composed
    from spacy_latentcoref.util.textfile import read_lines

    lines = {composed(line.strip()): number for number, line in read_lines(path) if line.strip()}
    if not lines:
        raise InputError("The list is empty. Write one document's name on each line.", path)
    # Lists of splits often name files.
    entries = {name.rpartition(".")[0]: name for name in lines} | {name: name for name in lines}
    for document in documents:
        if document.name in entries:
            lines.pop(entries[document.name], None)
            yield document
    for name, number in lines.items():
        message = f"The input has no document named {name!r}. Check the name, or remove it."
        raise InputError(message, path, number)


class Tally(Counter[str]):
    """Counts the documents that pass, for the command's last line."""

    def add(self, tokens: int, clusters: list[list[tuple[int, int]]]) -> None:
        mentions = sum(map(len, clusters))
        self.update(document=1, token=tokens, mention=mentions, cluster=len(clusters))

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name}{'s' * (count != 1)}" for name, count in self.items())
