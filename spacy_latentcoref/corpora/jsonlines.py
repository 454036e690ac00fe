"""The jsonlines of e2e-coref (Lee et al. 2017): tokens by sentence, and inclusive ranges.

fastcoref's records are the same with one list of `tokens` in place of the `sentences`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import IO, Any

from spacy_latentcoref.corpora.chains import Chains, outer_first
from spacy_latentcoref.corpora.conll import genre_of
from spacy_latentcoref.corpora.corpus_file import CorpusFile
from spacy_latentcoref.corpora.document import Document, LabelledRange
from spacy_latentcoref.corpora.offsets import composed
from spacy_latentcoref.corpora.records import Record, fits, labels_or_predictions, write_record
from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.corpora.trees import unescape

_NAME_AND_PART = re.compile(r"(.+)_([0-9]{1,3})")
_RANGE_LAYERS = {"constituents": "constituents", "ner": "entities"}
_CLUSTERS = [[(int, int)]], "[[[0, 1], [4, 4]]], a list of clusters of first and last tokens"


def read(source: CorpusFile) -> Iterator[Document]:
    # e2e-coref writes its output beside the clusters of its input.
    records = labels_or_predictions(
        source,
        lambda values: bool(values.get("clusters")),  # Its unlabelled input has [].
        lambda values: values.get("predicted_clusters") is not None,
    )
    for count, (record, is_predicted) in enumerate(records, 1):
        predicted = record.take("predicted_clusters", *_CLUSTERS)
        if is_predicted:
            record.values["clusters"] = predicted
        yield _document(record, f"{source.path.stem}-{count}")


def write(documents: Iterable[Document], file: IO[bytes], report: Report) -> None:
    for document in documents:
        sentences = [slice(*sentence) for sentence in document.sentences()]
        speakers = [speaker or "-" for speaker in document.speakers or [""] * len(document.words)]
        key = document.verbatim.get("doc_key", "")
        if _split_key(key) != (document.name, document.part):
            key = f"{document.name}_{document.part or 0}"
        values: dict[str, Any] = {
            "doc_key": key,
            "sentences": [document.words[sentence] for sentence in sentences],
            "speakers": [speakers[sentence] for sentence in sentences],
            "clusters": [[[a, b - 1] for a, b in cluster] for cluster in document.clusters],
        }
        for name, layer in _RANGE_LAYERS.items():
            if (ranges := getattr(document, layer)) is not None:
                values[name] = [[start, end - 1, label] for start, end, label in ranges]
        if _split_key(key) != (document.name, document.part):
            values |= {"name": document.name, "part": document.part}
        if document.genre != genre_of(document.name):
            values["genre"] = document.genre
        write_record(values | {k: v for k, v in document.meta.items() if k not in values}, file)


def _split_key(key: str) -> tuple[str, int | None]:
    match = _NAME_AND_PART.fullmatch(key)
    return (match[1], int(match[2])) if match else (key, None)


def _document(record: Record, default_name: str) -> Document:
    source, line = record.source, record.line
    if "subtoken_map" in record.values:
        raise source.error(
            "These tokens are an encoder's subwords, as subtoken_map shows. Convert the CoNLL file "
            "that they were made from.",
            line,
        )
    key = record.take("doc_key", str | int, '"name_0"')
    key = "" if key is None else composed(str(key))
    name, part = _split_key(key) if key else (default_name, None)
    if "part" in record.values:
        name, part = record.take("name", str, '"name"') or name, record.take_part()
    is_flat = record.values.get("sentences") is None and "tokens" in record.values
    if is_flat:
        sentences = [record.take("tokens", [str], '["Hi", "."]', required=True)]
    else:
        sentences = record.take("sentences", [[str]], '[["Hi", "."], ["Bye"]]', required=True)
    words = [unescape(composed(word)) for sentence in sentences for word in sentence]
    source.check_size(len(words), line)
    if not all(words):
        raise source.error(f"Token {words.index('')} is empty. Write _ if it is unknown.", line)
    document = Document(name, words, part=part, verbatim={"doc_key": key})
    document.genre = record.take("genre", str, '"news"') or genre_of(name)
    if not is_flat:
        document.sentence_starts = sorted({0, *accumulate(map(len, sentences))} - {len(words)})
    elif (flat := record.values.get("speakers")) and fits(flat, [str]):
        record.values["speakers"] = [flat]
    if turns := record.take("speakers", [[str]], '[["Ann", "Ann"], ["Bo"]]'):
        turns = [[speaker for turn in turns for speaker in turn]] if is_flat else turns
        if list(map(len, turns)) == list(map(len, sentences)):
            speakers = [
                "" if s in ("-", "_") else composed(s.strip()) for turn in turns for s in turn
            ]
            document.speakers = speakers if any(speakers) else None
        else:
            message = '"speakers" does not have one entry for each token.'
            source.defect("speaker lists of the wrong length", message, line)

    def is_inside(first: int, last: int) -> bool:
        if 0 <= first <= last < len(words):
            return True
        message = f"[{first}, {last}] is not a first and a last of the {len(words)} tokens."
        source.defect("ranges outside their document", message, line)
        return False

    chains = Chains(source)
    for number, cluster in enumerate(record.take("clusters", *_CLUSTERS, required=True)):
        for first, last in cluster:
            if is_inside(first, last):
                chains.add(number, (first, last + 1), line)
    document.clusters = chains.clusters()
    for key, layer in _RANGE_LAYERS.items():
        if triples := record.take(key, [(int, int, str)], '[[0, 1, "LABEL"]]'):
            ranges: list[LabelledRange] = [(a, b + 1, x) for a, b, x in triples if is_inside(a, b)]
            setattr(document, layer, sorted(ranges, key=outer_first))
    document.meta = record.values
    return document
