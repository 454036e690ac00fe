"""From a corpus's files to gold Docs, and from those to parsed Docs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import spacy

from scripts.project import assets
from scripts.project.corpora import Corpus
from scripts.project.running import latentcoref, update
from scripts.project.settings import PACKAGE, Settings
from spacy_latentcoref.cli.corpus_options import Tally
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, write
from spacy_latentcoref.errors import LatentCorefError


def convert(settings: Settings, corpus: Corpus, split: str) -> Path:
    assets.require(settings.assets, corpus.assets)
    files, output = corpus.files(settings, split), corpus.gold(split)

    def make() -> None:
        report, tally = Report(), Tally()

        def counted() -> Iterator[Document]:
            for document in corpus.read(files, split, report):
                tally.add(len(document.words), document.clusters)
                yield document

        write(counted(), output, report=report)
        for line in (*report.lines(), f"Wrote {output}: {tally}."):
            tell(line)

    readers = [PACKAGE / "corpora", Path(__file__).with_name("corpora.py")]
    update(output, make, [*files, *readers], force=settings.force)
    return output


def parse(settings: Settings, corpus: Corpus, split: str) -> Path:
    """Parse what `convert` wrote."""
    gold, output = corpus.gold(split), corpus.parsed(split)
    require_output(gold, "convert")
    options = ["--model", settings.pipeline, *["--keep-annotations"] * corpus.has_own_trees]
    update(
        output,
        lambda: latentcoref("parse", gold, output, *options),
        [gold, pipeline_files(settings.pipeline)],
        (options, spacy.__version__),
        settings.force,
    )
    return output


def prepare(settings: Settings, parts: Sequence[tuple[Corpus, str]]) -> list[Path]:
    """Convert and parse, after one check that names all that is missing."""
    assets.require(settings.assets, [name for corpus, _ in parts for name in corpus.assets])
    pipeline_files(settings.pipeline)
    for corpus, split in parts:
        convert(settings, corpus, split)
    return [parse(settings, corpus, split) for corpus, split in parts]


def pipeline_files(name: str) -> Path:
    """What stands for a spaCy pipeline in a stamp: its version, or all its files."""
    if name.startswith("blank:"):
        return Path(spacy.about.__file__)
    if spacy.util.is_package(name):
        return spacy.util.get_package_path(name) / "meta.json"
    if not Path(name).is_dir():
        raise LatentCorefError(
            f"The spaCy pipeline {name} is neither installed nor a folder. Run "
            f"`make setup PIPELINES={name}` or `python -m spacy download {name}`."
        )
    return Path(name)


def require_output(path: Path, command: str) -> None:
    if not path.exists():
        raise LatentCorefError(
            f"{path} is not there yet. Run `spacy project run {command}` first, with the same "
            "variables."
        )
