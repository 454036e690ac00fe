"""Resolved Docs from a notation, so that these tests depend on no model."""

import re

import spacy
from spacy.tokens import Doc, Span

from spacy_latentcoref import EntityIndex

_LABELS = {"p": "person", "o": "organisation", "l": "place", "t": "object", "x": ""}
_MARK = re.compile(r"\[([poltx])(\d*) ([^\]]+)\]")
BLANK = {lang: spacy.blank(lang).vocab for lang in ("en", "de", "es", "zh", "ru")}


def marked(text, lang="en"):
    """ "[p1 Ida Lund] said [p1 she] left [o Acme] ." has a person twice, and an organisation."""
    words, clusters, position = [], {}, 0
    for match in _MARK.finditer(text):
        words += text[position : match.start()].split()
        start, position = len(words), match.end()
        words += match[3].split()
        key = match[1] + (match[2] or f"at{start}")
        clusters.setdefault(key, []).append((start, len(words), _LABELS[match[1]]))
    doc = Doc(BLANK[lang], words + text[position:].split())
    for number, mentions in enumerate(clusters.values(), 1):
        doc.spans[f"coref_clusters_{number}"] = [Span(doc, *own) for own in mentions]
        if not doc.text.isascii() and doc.text.lower() == doc.text:  # no capitals show its names
            doc.spans[f"coref_clusters_{number}"].attrs["types"] = ["name"] * len(mentions)
    return doc


def indexed(*texts, lang="en", path=None, **settings):
    """The documents are named "0", "1" and so on."""
    index = EntityIndex(path, **settings)
    for number, text in enumerate(texts):
        index.add(marked(text, lang), str(number))
    return index


def id_at(index, document, start=0):
    """Of the entity with a mention that starts there."""
    place = str(document), start
    (id,) = [own.id for own in index.entities if place in {m[:2] for m in own.mentions}]
    return id


def pattern(index):
    """Which documents open with the same entity, as in "aab"."""
    ids = [id_at(index, name) for name in index.documents]
    return "".join("abcdefghij"[list(dict.fromkeys(ids)).index(own)] for own in ids)
