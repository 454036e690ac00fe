"""How often a query's sentence is not among the first five of all the documents' sentences.

    python -m scripts.retrieval.measure ASSETS [--part tune|report|xquad] [--no-dense]

`--folder` keeps the resolved documents and the embeddings. Empty it after a change of weights.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from scripts.retrieval import search
from scripts.retrieval.draw import checksum, dev_documents
from spacy_latentcoref import LatentCorefError, resolve_long
from spacy_latentcoref.output.mapped import view_of

QUERIES = Path(__file__).resolve().parents[2] / "assets" / "queries"
_TOP = 5
# A control: BM25 favours short texts, and any context makes their lengths more alike.
_FILLER = " ".join(["zzzzzz"] * 11)


class Source(NamedTuple):
    text: str
    title: str


class Query(NamedTuple):
    text: str
    document: str
    place: int  # of a character of the answer


Collection = tuple[dict[str, Source], list[Query]]


def written(assets: Path, part: str) -> Collection:
    """The pool has the documents of both parts, so that they are equally hard."""
    documents, sources, queries = dev_documents(assets), {}, []
    for file in sorted(QUERIES.glob("*.jsonl")):
        for record in srsly.read_jsonl(file):
            name, (start, end) = record["document"], record["range"]
            text = documents[name]["text"] if name in documents else ""
            if checksum(text[start:end]) != record["checksum"]:
                raise LatentCorefError(f"{assets} lacks the text of {name} that {file} is about.")
            sources[name] = Source(text, _title(documents[name]))
            if file.stem == part:
                queries.append(Query(record["query"], name, (start + end) // 2))
    return sources, queries


def _title(document: dict[str, str]) -> str:
    """The corpus's own, a Wikipedia page's, or a first line that is no sentence."""
    page = re.search(r"curid=\d+ \((.*)\) via", document["source"])
    line = re.match(r"(.{,200}\w)\n\n", document["text"])
    return document.get("title") or next((own[1] for own in (page, line) if own), "")


def xquad(assets: Path) -> Collection:
    """An article's paragraphs are one document."""
    sources, queries = {}, []
    for number, article in enumerate(srsly.read_json(assets / "xquad/xquad.en.json")["data"]):
        name, text = f"xquad-{number}", ""
        for paragraph in article["paragraphs"]:
            for own in paragraph["qas"]:
                place = len(text) + own["answers"][0]["answer_start"]
                queries.append(Query(own["question"], name, place))
            text += paragraph["context"] + "\n\n"
        sources[name] = Source(text, article["title"].replace("_", " "))
    return sources, queries


@cache
def _pipeline() -> Language:
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref")
    return nlp


def resolved(text: str, file: Path) -> Doc:
    if not file.exists():
        DocBin(docs=[resolve_long(_pipeline(), text)]).to_disk(file)
    return next(DocBin().from_disk(file).get_docs(_pipeline().vocab))


def versions(doc: Doc, title: str) -> Iterator[tuple[range, dict[str, tuple[str, str]]]]:
    """Each sentence's characters, and what is indexed for it: a context and a text."""
    view = view_of(doc)
    for sentence in doc.sents:
        chunk, titled = view.chunk(sentence), view.chunk(sentence, title=title)
        indexed = {
            "Raw sentences": ("", sentence.text),
            "Raw sentences with filler": (_FILLER, sentence.text),
            "Chunks": ("", chunk.text),
            "Chunks with context": (chunk.context, chunk.text),
            "Raw sentences with the title": (title, sentence.text),
            "Chunks with the title and context": (titled.context, titled.text),
        }
        yield range(sentence.start_char, sentence[-1].idx + len(sentence[-1].text_with_ws)), indexed


def misses(scores: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """A tie counts against the answer."""
    return (scores >= scores[np.arange(len(answers)), answers][:, None]).sum(1) > _TOP


def main(
    assets: Path, part: str = "report", dense: bool = True, folder: Path = Path("corpus/retrieval")
) -> None:
    for name in ["xquad"] if part == "xquad" else ["open-text", "pronouns", "work"]:
        if not (assets / name).is_dir():
            raise LatentCorefError(f"The corpus {name} is missing. Unpack it in {assets}.")
    sources, queries = xquad(assets) if part == "xquad" else written(assets, part)
    if not queries:
        raise LatentCorefError(f"There is no part {part!r}. Give tune, report or xquad.")
    folder.mkdir(parents=True, exist_ok=True)
    pool, places = [], defaultdict(list)
    for name, source in sources.items():
        for place, indexed in versions(
            resolved(source.text, folder / f"{name}.spacy"), source.title
        ):
            places[name].append((place, len(pool)))
            pool.append(indexed)
    answers = [next(i for own, i in places[q.document] if q.place in own) for q in queries]
    whole = list(range(len(pool)))
    engines = {
        "BM25": (search.bm25, whole),
        "BM25, stemmed": (partial(search.bm25, terms=search.stems), whole),
    }
    if dense:  # It is slow, so it searches only the documents that this part asks about.
        asked = sorted(i for name in {q.document for q in queries} for _, i in places[name])
        engines["MiniLM"] = partial(search.dense, store=folder / "embeddings"), asked
    print(f"{len(queries)} queries")
    heads = (f"{name}, {len(rows)} sentences" for name, (_, rows) in engines.items())
    print("Misses", *heads, "Characters of context", sep=" | ")
    for version in pool[0]:
        cells = []
        for score, rows in engines.values():
            if "filler" in version and rows is not whole:
                continue
            scores = score([q.text for q in queries], [" ".join(pool[i][version]) for i in rows])
            missed = misses(scores, np.searchsorted(rows, answers))
            cells.append(f"{missed.sum()} ({missed.mean():.1%})")
        length = np.mean([len(own[version][0]) for own in pool])
        print(version, *cells, f"{length:.0f}", sep=" | ", flush=True)


if __name__ == "__main__":
    typer.run(main)
