"""Between a corpus's Document and spaCy's Doc."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from spacy_latentcoref import keys
from spacy_latentcoref.corpora.chains import outermost, whole_plurals
from spacy_latentcoref.corpora.document import Document, Entity, LabelledRange, Range
from spacy_latentcoref.corpora.hosted import mentions_of, phrases, type_of
from spacy_latentcoref.corpora.links import mean_probability
from spacy_latentcoref.errors import LatentCorefError, check_format
from spacy_latentcoref.languages.context import Context
from spacy_latentcoref.util.jsontext import TOO_DEEP, is_too_deep

# The version of `doc.user_data[keys.DOCUMENT]`.
FORMAT = 1
_TOKEN_LAYERS = {"lemmas": "LEMMA", "tags": "TAG", "pos": "POS", "morphs": "MORPH", "deps": "DEP"}
_FEATURES = re.compile(r"[^=|]+=[^=|]+(\|[^=|]+=[^=|]+)*")


def to_doc(
    document: Document, vocab: Vocab, *, annotations: bool, prefix: str = keys.CLUSTER_PREFIX
) -> Doc:
    """A Doc with the document's tokens, speakers, clusters and trees.

    With `annotations` it also has the corpus's sentences, tags, lemmas, morphology, dependencies
    and named entities. A mention's type is its span's label.
    """
    layers = _layers(document) if annotations else {}
    doc = Doc(vocab, words=document.words, spaces=document.spacing(), **layers)
    if annotations and document.entities is not None:
        doc.set_ents(_spans(doc, outermost(document.entities)))
    add_gold(doc, document, prefix)
    if annotations:
        doc.user_data[keys.DOCUMENT]["extra"] = _extra(document, doc)
    return doc


def add_gold(doc: Doc, document: Document, prefix: str = keys.CLUSTER_PREFIX) -> None:
    """Put a document's clusters, speakers, trees and name on a Doc that has the same tokens."""
    for key in _cluster_keys(doc, prefix):
        del doc.spans[key]
    clusters = sorted(sorted(cluster) for cluster in document.clusters if cluster)
    members = replace(document, clusters=clusters).member_indices()
    for number, cluster in enumerate(clusters, 1):
        typed = [(*mention, document.mention_types.get(mention, "")) for mention in cluster]
        attrs: dict[str, Any] = {}
        if all(mention in document.mention_heads for mention in phrases(cluster)):
            attrs["heads"] = [document.mention_heads.get(m, m[0]) - m[0] for m in cluster]
        if any(map(type_of, cluster)):
            attrs["types"] = list(map(type_of, cluster))
        if number - 1 in members:
            attrs["members"] = [index + 1 for index in members[number - 1]]
        key = f"{prefix}_{number}"
        doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=_spans(doc, typed))
    if document.speakers is not None:
        doc.spans[keys.SPEAKERS] = _spans(doc, turns(document.speakers))
    if document.constituents is not None:
        doc.spans[keys.CONSTITUENTS] = _spans(doc, document.constituents)
    doc.user_data[keys.DOCUMENT] = {
        "format": FORMAT,
        "name": document.name,
        "part": document.part,
        "genre": document.genre,
        "meta": _packed(document.meta),
        "header": document.verbatim.get("header"),
    }


def from_doc(doc: Doc, prefix: str = keys.CLUSTER_PREFIX, name: str = "document") -> Document:
    """Everything on a Doc that a Document holds. `name` is for a Doc that has none."""
    stored = doc.user_data.get(keys.DOCUMENT) or {}
    name = stored.get("name") or name
    check_format(f"The document {name}", stored.get("format", FORMAT), FORMAT)
    if is_too_deep(stored.get("meta") or ()):
        raise LatentCorefError(f"The meta of {name}: {TOO_DEEP}")
    document = Document(
        name,
        [token.text for token in doc],
        clusters_of(doc, prefix, hosted=True),
        part=stored.get("part"),
        genre=stored.get("genre"),
        spaces=[bool(token.whitespace_) for token in doc],
        meta=_unpacked(stored.get("meta") or {}),
    )
    _read_layers(doc, document)
    groups = [doc.spans[key] for key in _cluster_keys(doc, prefix)]
    document.members = _members(doc, prefix)
    document.confidence = mean_probability(
        value for group in groups for value in group.attrs.get("probabilities") or ()
    )
    for group in groups:
        heads = group.attrs.get("heads") or ()
        for i, (span, mention) in enumerate(zip(group, mentions_of(group), strict=True)):
            if span.label_:
                document.mention_types[mention] = span.label_
            head = heads[i] if len(heads) == len(group) and not type_of(mention) else None
            if head is not None and 0 <= head < len(span):
                document.mention_heads[mention] = span.start + head
    if keys.SPEAKERS in doc.spans:
        document.speakers = [""] * len(doc)
        for span in doc.spans[keys.SPEAKERS]:
            document.speakers[span.start : span.end] = [span.label_] * len(span)
    if keys.CONSTITUENTS in doc.spans:
        document.constituents = _ranges(doc.spans[keys.CONSTITUENTS])
    if stored.get("extra"):
        _read_extra(json.loads(stored["extra"]), document)
    if stored.get("header"):
        document.verbatim["header"] = stored["header"]
    return document


def clusters_of(
    doc: Doc, prefix: str = keys.CLUSTER_PREFIX, *, hosted: bool = False
) -> list[list[Range]]:
    """The token ranges in `doc.spans[f"{prefix}_N"]`, in the order of N.

    hosted: also give dropped subjects and attached pronouns, as `Hosted` ranges.
    """
    clusters = (mentions_of(doc.spans[key]) for key in _cluster_keys(doc, prefix))
    return list(filter(None, clusters if hosted else map(phrases, clusters)))


def _members(doc: Doc, prefix: str) -> dict[Entity, list[Entity]]:
    """`Document.members`, from the numbers N in each plural's `attrs["members"]`."""
    groups = {int(key.rpartition("_")[2]): doc.spans[key] for key in _cluster_keys(doc, prefix)}
    return whole_plurals(
        {n: group.attrs["members"] for n, group in groups.items() if group.attrs.get("members")},
        {n: mentions_of(group) for n, group in groups.items()},
    )


def turns(speakers: list[str]) -> list[LabelledRange]:
    """The runs of tokens that have one speaker."""
    runs, start = [], 0
    for speaker, tokens in groupby(speakers):
        end = start + len(list(tokens))
        if speaker:
            runs.append((start, end, speaker))
        start = end
    return runs


def _cluster_keys(doc: Doc, prefix: str) -> list[str]:
    pattern = re.compile(rf"{re.escape(prefix)}_[0-9]+")
    return sorted(filter(pattern.fullmatch, doc.spans), key=lambda key: (len(key), key))


def _layers(document: Document) -> dict[str, Any]:
    layers: dict[str, Any] = {"lemmas": document.lemmas, "tags": document.tags}
    if document.pos is not None:
        layers["pos"] = [tag if tag in UNIVERSAL_TAGS else "X" for tag in document.pos]
    if document.morphs is not None:
        layers["morphs"] = [
            morph if _FEATURES.fullmatch(morph) else "" for morph in document.morphs
        ]
    if document.heads is not None:
        # spaCy takes sentences from the heads, and knows a root by the label ROOT.
        labels = document.deps or [""] * len(document.words)
        layers["heads"] = document.heads
        layers["deps"] = [
            "ROOT" if head == i else label or "dep"
            for i, (head, label) in enumerate(zip(document.heads, labels, strict=True))
        ]
    elif document.sentence_starts is not None:
        starts = {0, *document.sentence_starts}
        layers["sent_starts"] = [i in starts for i in range(len(document.words))]
    return layers


def _read_layers(doc: Doc, document: Document) -> None:
    if not len(doc):  # which claims to have every annotation
        return
    strings = doc.vocab.strings
    for layer, attribute in _TOKEN_LAYERS.items():
        if doc.has_annotation(attribute):
            values = [strings[key] for key in doc.to_array(attribute).tolist()]
            if layer == "morphs":
                values = ["" if value == "_" else value for value in values]
            elif layer == "deps":
                values = ["root" if value == "ROOT" else value for value in values]
            setattr(document, layer, values if any(values) else None)
    if document.deps is not None:
        document.heads = [token.head.i for token in doc]
    if doc.has_annotation("SENT_START"):
        document.sentence_starts = Context(doc).sentence_starts
    if doc.has_annotation("ENT_IOB"):
        document.entities = _ranges(doc.ents)


def _extra(document: Document, doc: Doc) -> str:
    """What a Doc has no place for. One string costs nothing when a Doc is copied."""
    extra = {
        "length": len(doc),
        "multiwords": document.multiwords,
        "gaps": list(document.gaps.items()),
        "heads": [[*mention, head] for mention, head in document.mention_heads.items()],
        "verbatim": document.verbatim,
    }
    return json.dumps(extra)


def _read_extra(extra: dict[str, Any], document: Document) -> None:
    if extra["length"] != len(document.words):  # retokenised since
        return
    document.multiwords = [(start, end, form) for start, end, form in extra["multiwords"]]
    document.gaps = dict(extra["gaps"])
    document.verbatim = extra["verbatim"]
    mentions = {mention for cluster in document.clusters for mention in cluster}
    for start, end, head in extra["heads"]:
        if (start, end) in mentions:
            document.mention_heads.setdefault((start, end), head)


def _spans(doc: Doc, ranges: Iterable[LabelledRange]) -> list[Span]:
    return [Span(doc, start, end, label=label) for start, end, label in ranges]


def _ranges(spans: Iterable[Span]) -> list[LabelledRange]:
    return [(span.start, span.end, span.label_) for span in spans]


def _packed(meta: dict[str, Any]) -> dict[str, Any] | str:
    """A copy, or its JSON if it may have an integer that is too large for a DocBin."""
    text = json.dumps(meta)
    return text if re.search("[0-9]{19}", text) else json.loads(text)


def _unpacked(meta: dict[str, Any] | str) -> dict[str, Any]:
    """A copy, with lists where a DocBin gives tuples."""
    return json.loads(meta if isinstance(meta, str) else json.dumps(meta))
