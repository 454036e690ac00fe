"""spaCy's DocBin files, alone or as a folder of shards."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_latentcoref.corpora.chains import Chains
from spacy_latentcoref.corpora.corpus_file import CorpusFile
from spacy_latentcoref.corpora.docs import from_doc, to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.folders import staging
from spacy_latentcoref.corpora.links import links_of_doc, set_links
from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.util.storage import atomic_write

SHARD_TOKENS = 100_000


def read_docs(path: str | PathLike[str], vocab: Vocab) -> Iterator[Doc]:
    """The Docs of a file, or of a folder's files in the order of their names."""
    path = Path(path)
    for shard in sorted(path.rglob("*.spacy")) if path.is_dir() else [path]:
        try:
            yield from DocBin(store_user_data=True).from_bytes(shard.read_bytes()).get_docs(vocab)
        except OSError as error:
            message = f"Cannot read the file: {error.strerror}. Check the path."
            raise InputError(message, shard) from error
        except Exception as error:  # zlib, msgpack, NumPy and spaCy each raise their own
            raise _damaged(shard) from error


def write_docs(docs: Iterable[Doc], path: str | PathLike[str]) -> None:
    """Write a .spacy file, or else a folder of shards, which needs constant memory.

    Earlier output is replaced only once all Docs are there.
    """
    path = Path(path)
    if path.suffix.lower() == ".spacy" and not path.is_dir():
        with atomic_write(path) as file:
            file.write(DocBin(store_user_data=True, docs=docs).to_bytes())
        return
    if path.is_file():
        message = "This is a file. Give a name that ends in .spacy, or a folder for shards."
        raise InputError(message, path)
    # Without their ending, readers of the folder do not take them for shards yet.
    with staging(path, ".spacy") as staged:
        for number, shard in enumerate(_shards(docs)):
            (staged / f"shard-{number:05}").write_bytes(shard.to_bytes())
        for stale in path.glob(f"shard-{'[0-9]' * 5}.spacy"):
            stale.unlink()


def _shards(docs: Iterable[Doc]) -> Iterator[DocBin]:
    shard, tokens = DocBin(store_user_data=True), 0
    for doc in docs:
        if tokens >= SHARD_TOKENS:
            yield shard
            shard, tokens = DocBin(store_user_data=True), 0
        shard.add(doc)
        tokens += len(doc)
    yield shard


def read(source: CorpusFile) -> Iterator[Document]:
    for count, doc in enumerate(read_docs(source.path, Vocab()), 1):
        source.check_size(len(doc), None)
        try:
            document = from_doc(doc, source.prefix, f"{source.path.stem}-{count}")
        except LatentCorefError as error:
            raise source.error(str(error)) from error
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise _damaged(source.path) from error
        chains = Chains(source, f" of {document.label}")
        for number, cluster in enumerate(document.clusters, 1):
            for mention in cluster:
                if mention[0] < mention[1]:
                    chains.add(number, mention, None)
                else:
                    message = f"Cluster {number} of {document.label} has a span without tokens."
                    source.defect("empty mentions", message, None)
        document.clusters = chains.clusters()
        if source.predictions and (links := links_of_doc(doc, source.prefix)):
            set_links(document, links)
        yield document


def write(documents: Iterable[Document], file: IO[bytes], report: Report) -> None:
    vocab, docs = Vocab(), DocBin(store_user_data=True)
    for document in documents:
        doc = to_doc(document, vocab, annotations=True)
        nested = len(document.entities or ()) - len(doc.ents)
        report.add("named entities inside others", document.label, nested)
        docs.add(doc)
    file.write(docs.to_bytes())


def _damaged(path: Path) -> InputError:
    return InputError(
        "This is not a whole DocBin. Write it again, or name its format with --from.", path
    )
