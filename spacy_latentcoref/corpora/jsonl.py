"""Plain JSONL: a `text`, and `clusters` of half-open ranges of its characters.

Optional keys: `id`, `part`, `genre`, `tokens` and `sentences` (ranges), and `speakers` and
`entities` (ranges with a label), and `split_antecedents` (places in `clusters`). Other keys are
kept in the document's `meta`. In a cluster, `[s, s]` is the dropped subject of the verb at s, and
`[s, e, "attached"]` the pronoun that is attached to a word.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

from spacy_latentcoref.corpora.chains import Chains
from spacy_latentcoref.corpora.corpus_file import CorpusFile, quote
from spacy_latentcoref.corpora.docs import turns
from spacy_latentcoref.corpora.document import Document, LabelledRange, Range
from spacy_latentcoref.corpora.hosted import HOSTED, Dropped, mention_at, type_of
from spacy_latentcoref.corpora.labelled import (
    entities_to_clusters,
    has_entities,
    hosted_type,
    label_ranges,
)
from spacy_latentcoref.corpora.links import mean_probability, set_links
from spacy_latentcoref.corpora.offsets import (
    TokenFinder,
    between_words,
    composed,
    pieces,
    settle,
    tokenize,
)
from spacy_latentcoref.corpora.records import Record, fits, labels_or_predictions, write_record
from spacy_latentcoref.corpora.report import Report

_RANGES = [(int, int)], "[[0, 3], [4, 8]]"
_LABELLED_RANGES = [(int, int, str)], '[[0, 3, "label"]]'
_LAYERS = {
    "tokens": _RANGES,
    "sentences": _RANGES,
    "speakers": _LABELLED_RANGES,
    "entities": _LABELLED_RANGES,
}
_PLURALS = [(int, [int])], "[[2, [0, 1]]], a plural's place in the clusters with its members'"
_CLUSTERS = "[[[0, 3], [9, 12]]], a list of clusters of start and end characters, or []"


def read(source: CorpusFile) -> Iterator[Document]:
    records = labels_or_predictions(source, _has_labels, _has_predictions)
    for count, (record, is_predicted) in enumerate(records, 1):
        values = record.values
        predicted = values.pop("coref")["clusters"] if _has_predictions(values) else None
        if is_predicted:
            values |= {"clusters": predicted, "split_antecedents": None}
            values["entities"] = None if has_entities(values) else values.get("entities")
        yield _document(record, f"{source.path.stem}-{count}", is_predicted)


def _has_labels(values: dict[str, Any]) -> bool:
    return values.get("clusters") is not None or has_entities(values)


def _has_predictions(values: dict[str, Any]) -> bool:
    """`latentcoref resolve` adds its output to the keys of its input."""
    return isinstance(values.get("coref"), dict) and "clusters" in values["coref"]


def write(documents: Iterable[Document], file: IO[bytes], report: Report) -> None:
    for document in documents:
        values = _values(document)
        write_record(values | {k: v for k, v in document.meta.items() if k not in values}, file)


def _values(document: Document) -> dict[str, Any]:
    offsets = document.offsets()

    def characters(ranges: Iterable[Range | LabelledRange]) -> list[list]:
        return [[offsets[start][0], offsets[end - 1][1], *label] for start, end, *label in ranges]

    def mention(tokens: Range) -> list:
        (start, end), own = characters([tokens])[0], type_of(tokens)
        return [start, start] if own == Dropped.type else [start, end, own] if own else [start, end]

    values = {
        "id": document.name,
        "part": document.part,
        "genre": document.genre,
        "text": document.text,
        "clusters": [list(map(mention, cluster)) for cluster in document.clusters],
        "split_antecedents": list(document.member_indices().items()) or None,
        "tokens": offsets,
        "sentences": characters(document.sentences()) if document.sentence_starts else None,
        "speakers": characters(turns(document.speakers)) if document.speakers else None,
        "entities": None if document.entities is None else characters(document.entities),
    }
    return {key: value for key, value in values.items() if value is not None}


def _document(record: Record, default_name: str, is_predicted: bool) -> Document:
    source, line = record.source, record.line
    written = record.take("text", str, '"Mia lost her key."', required=True)
    name = record.take("id", str | int, '"name"')
    path = record.values.get("path") if name is None else None
    name = default_name if name is None else composed(str(name))
    lang = _language(record)
    # Such labels are found by their letters, and take in the tokens that they touch.
    is_loose = record.values.get("clusters") is None and has_entities(record.values)
    if is_loose:
        listed = clusters = entities_to_clusters(record)
        source = replace(source, tokenizer=source.tokenizer or lang)
    else:
        listed = record.take("clusters", list, _CLUSTERS, required=True)
        clusters = [_mentions(cluster, record) for cluster in listed]
    layers = {key: record.take(key, *form) for key, form in _LAYERS.items()}
    ranges = [item for items in (*clusters, *layers.values()) for item in items or ()]
    labels = list(label_ranges(record.values))
    edges = [edge for item in (*ranges, *labels) for edge in item[:2]]
    text, moved = settle(written, edges, lambda text: _misfits(text, ranges))

    def place(item: list) -> Range:
        if item[0] in moved and item[1] in moved:
            return moved[item[0]], moved[item[1]]
        return item[0], item[1]

    for item in labels:
        item[:] = place(item)
    # A mention may end inside one of these tokens, as "her" does in "[her](x.md)". The resolver
    # had tokens of its own, but a person's mention that ends inside a word is a slip.
    phrases = (item for cluster in clusters for item in cluster if len(item) == 2)
    cuts = [] if is_loose else sorted({at for item in phrases for at in place(item)})
    if not is_predicted:
        cuts = list(between_words(text, cuts)) if layers["tokens"] is None else []
    if layers["tokens"] is None:
        document = tokenize(name, text, source, line, cuts)
    else:
        tokens = [piece for item in layers["tokens"] for piece in pieces(*place(item), cuts)]
        document = _given_tokens(name, text, tokens, record)
    document.part, document.genre = record.take_part(), record.take("genre", str, '"a"')
    finder, chains = TokenFinder(document), Chains(source)
    for plural, members in record.take("split_antecedents", *_PLURALS) or _plurals(listed):
        for member in members:
            chains.add_member(plural, member, line)
    document.meta = record.values
    if isinstance(path, str):  # of the text file that `latentcoref resolve` read
        document.verbatim["path"] = path

    def find(start: int, end: int, kind: str | None = None) -> Range | None:
        kind = hosted_type(finder, start, end, lang, kind)
        last = end + (start == end and bool(kind))
        if (kind or is_loose) and (tokens := finder.covering(start, last)):
            return mention_at(*tokens, kind)
        return finder.require(start, end, source, line)

    links: dict[Range, Range] = {}
    for number, cluster in enumerate(clusters):
        mentions = [find(*place(item), *item[2:]) for item in cluster]
        for mention in filter(None, mentions):
            if is_loose and mention in chains:
                source.lose("labels on the tokens of another", line)
            else:
                chains.add(number, mention, line)
        links.update(_links(listed[number], mentions))
    document.clusters, document.members = chains.clusters(), chains.members()
    objects = (item for cluster in listed for item in _items(cluster) if isinstance(item, dict))
    document.confidence = mean_probability(item.get("probability") for item in objects)
    if links:
        set_links(document, links)

    def found(key: str, kind: str) -> Iterator[Any]:
        for item in layers[key]:
            if tokens := finder.require(*place(item), source, line, kind):
                yield (*tokens, *map(composed, item[2:]))

    if layers["sentences"]:
        document.sentence_starts = sorted({0, *(a for a, _ in found("sentences", "sentence"))})
    if layers["entities"] is not None:
        document.entities = list(found("entities", "name"))
    if layers["speakers"]:
        document.speakers = [""] * len(document.words)
        for start, end, speaker in found("speakers", "turn"):
            document.speakers[start:end] = [speaker] * (end - start)
    return document


def _language(record: Record) -> str:
    tokenizer, named = record.source.tokenizer, record.values.get("lang")
    if code := re.match("[a-z]+", named.strip().lower() if isinstance(named, str) else ""):
        return code[0]  # of "pt-BR" too
    return getattr(getattr(tokenizer, "vocab", None), "lang", None) or str(tokenizer or "en")


def _items(cluster: Any) -> Any:
    return cluster.get("mentions") if isinstance(cluster, dict) else cluster


def _plurals(clusters: list) -> Iterator[tuple[int, list[int]]]:
    """`latentcoref resolve` gives a plural's members by their ids."""
    objects = {i: cluster for i, cluster in enumerate(clusters) if isinstance(cluster, dict)}
    places = {str(cluster.get("id")): i for i, cluster in objects.items()}
    for i, cluster in objects.items():
        if isinstance(members := cluster.get("members"), list):
            yield i, [places.get(str(member), -1) for member in members]


def _mentions(cluster: Any, record: Record) -> list[list]:
    """Pairs of offsets, or the objects that `latentcoref resolve` writes."""
    mentions = _items(cluster)
    if isinstance(mentions, list):
        mentions = [
            [item.get(f"{key}_char", item.get(key)) for key in ("start", "end")]
            + [own for own in HOSTED if own == item.get("type")]
            if isinstance(item, dict)
            else item
            for item in mentions
        ]
    if not isinstance(mentions, list) or not all(map(_is_mention, mentions)):
        message = f'"clusters" has {quote(cluster)}. It takes the form {_CLUSTERS}.'
        raise record.source.error(message, record.line)
    return mentions


def _is_mention(item: Any) -> bool:
    return fits(item, (int, int)) or (fits(item, (int, int, str)) and item[2] in HOSTED)


def _links(cluster: Any, mentions: list[Range | None]) -> Iterator[tuple[Range, Range]]:
    """`latentcoref resolve` gives each mention's antecedent as an index into its cluster."""
    for item, mention in zip(_items(cluster), mentions, strict=True):
        index = item.get("antecedent") if isinstance(item, dict) else None
        if not isinstance(index, int) or not 0 <= index < len(mentions):
            continue
        if mention and (antecedent := mentions[index]):
            yield mention, antecedent


def _misfits(text: str, ranges: list[list]) -> int:
    """How many ranges leave the text, cut a word or an accent, or have a space at an edge."""

    def cuts(at: int) -> bool:
        pair = text[at - 1 : at + 1] if at else ""
        return len(pair) == 2 and (pair.isalnum() or len(composed(pair)) == 1)

    return sum(
        not 0 <= start < end <= len(text)
        or text[start].isspace()
        or text[end - 1].isspace()
        or cuts(start)
        or cuts(end)
        for start, end, *_ in ranges
    )


def _given_tokens(name: str, text: str, tokens: list[Range], record: Record) -> Document:
    record.source.check_size(len(tokens), record.line)
    previous = 0
    for start, end in [*tokens, (len(text), len(text) + 1)]:
        if not previous <= start < end or text[previous:start].strip():
            raise record.source.error(
                f'"tokens" do not cover the text in order, after character {previous}. Mend them, '
                "or leave the key out to have the text tokenised.",
                record.line,
            )
        previous = end
    return Document.from_ranges(name, text, tokens)
