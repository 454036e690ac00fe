"""Labelled records as Docs for the tagger, with a pipeline's parse for what labels leave out."""

import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span

from scripts.labelling.records import Record
from spacy_latentcoref import keys
from spacy_latentcoref.corpora import formats
from spacy_latentcoref.corpora.docs import to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.hosted import Dropped
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.languages.profile import get_profile

PIPELINES = {
    "en": "en_core_web_sm",
    "zh": "zh_core_web_sm",
    "es": "es_core_news_md",
    "fr": "fr_core_news_md",
    "de": "de_core_news_md",
}
# Users' Chinese comes in words or in single characters. One text in so many is read in words.
_IN_WORDS = 3


@cache
def pipeline(lang: str) -> Language:
    if lang not in PIPELINES:
        return spacy.blank(lang)
    return spacy.load(PIPELINES[lang], exclude=["lemmatizer"])


def documents_of(records: Iterable[Record], nlp: Language) -> list[Document]:
    with TemporaryDirectory() as folder:
        srsly.write_jsonl(path := Path(folder) / "records.jsonl", records)
        options = {"skip_defects": True, "report": formats.Report(), "tokenizer": nlp.tokenizer}
        return list(formats.read(path, **options)) if path.stat().st_size else []


def parsed(records: list[Record], lang: str) -> Iterator[Doc]:
    nlp = pipeline(lang)
    if lang == "zh":
        is_in_words = [zlib.crc32(own["text"].encode()) % _IN_WORDS == 0 for own in records]
        rest = [own for own, flag in zip(records, is_in_words, strict=True) if not flag]
        records = [own for own, flag in zip(records, is_in_words, strict=True) if flag]
        characters = spacy.blank(lang)
        for document in documents_of(rest, characters):
            doc = to_doc(document, characters.vocab, annotations=False)
            yield _on_characters(_with_pronouns(nlp(doc.text)), doc)
    for doc in parse_documents(documents_of(records, nlp), nlp):
        yield _with_pronouns(doc) if lang == "zh" else _with_subjects_to_write(doc)


def _with_pronouns(doc: Doc) -> Doc:
    """The Chinese pipeline has no morphology, so the profile gives the pronouns theirs."""
    pronouns = get_profile(doc.lang_).data["pronouns"]
    features = {
        word: own["features"] for own in pronouns for word in own.get("personal", "").split()
    }
    for token in doc:
        if token.pos_ == "PRON" and token.text in features:
            token.set_morph("|".join(filter(None, [features[token.text], "PronType=Prs"])))
    return doc


def _on_characters(words: Doc, doc: Doc) -> Doc:
    """A word's last character stands for it, and the others depend on that one."""
    spans = [doc.char_span(w.idx, w.idx + len(w), alignment_mode="expand") for w in words]
    for word, span in zip(words, spans, strict=True):
        for token in span or ():
            token.pos_, token.dep_ = word.pos_, word.dep_ if token == span[-1] else "compound"
            token.set_morph(str(word.morph))
    heads = doc.to_array(["HEAD"]).astype("int64")
    for word, span in zip(words, spans, strict=True):
        for token in span or ():
            head = spans[word.head.i] if token == span[-1] and spans[word.head.i] else span
            heads[token.i] = head[-1].i - token.i
    doc.from_array(["HEAD", "DEP"], _stacked(heads, doc))
    found = (doc.char_span(own.start_char, own.end_char, own.label_) for own in words.ents)
    doc.set_ents([own for own in found if own is not None])
    return doc


def _stacked(heads: np.ndarray, doc: Doc) -> np.ndarray:
    return np.column_stack([heads.astype("uint64"), doc.to_array("DEP")])


def _with_subjects_to_write(doc: Doc) -> Doc:
    """Without the dropped subjects of the first and second person, and those of a verb that is
    coordinated with another. No name is written for either, and the corpora disagree on them."""
    for key, group in list(doc.spans.items()):
        types = group.attrs.get("types")
        if types and key.startswith(keys.CLUSTER_PREFIX):
            kept = [
                own != Dropped.type or _is_third_and_first(s)
                for s, own in zip(group, types, strict=True)
            ]
            doc.spans[key] = [span for span, flag in zip(group, kept, strict=True) if flag]
            doc.spans[key].attrs["types"] = [t for t, flag in zip(types, kept, strict=True) if flag]
    return doc


def _is_third_and_first(host: Span) -> bool:
    verb = host[0].head if host[0].dep_ in ("aux", "cop") else host[0]
    return host[0].morph.get("Person", []) in ([], ["3"]) and verb.dep_ != "conj"


def written_words(treebank: Path, lang: str) -> Iterator[Doc]:
    """A treebank that cuts the clitics off, with each word whole again and tagged as its stem."""
    vocab = spacy.blank(lang).vocab
    for document in formats.read(treebank, skip_defects=True, report=formats.Report()):
        doc, start = to_doc(document, vocab, annotations=True), 0
        with doc.retokenize() as retokenizer:
            for token in doc:
                is_last = token.i + 1 == len(doc) or token.whitespace_ or token.is_punct
                if is_last or token.nbor().is_punct:
                    word, start = doc[start : token.i + 1], token.i + 1
                    pieces = [own for own in word if own.pos_ != "CCONJ"] or list(word)
                    if len(pieces) > 1 and pieces[-1].pos_ == "PRON":
                        pieces.pop()
                    stem = max(pieces, key=len)
                    if len(word) > 1:
                        retokenizer.merge(word, {"POS": stem.pos, "MORPH": str(stem.morph)})
        yield doc
