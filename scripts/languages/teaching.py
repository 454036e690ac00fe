"""Passages that nobody has labelled, as `multilingual` reads them.

They tell the detector which phrases corefer, and the scorer what the labels leave open.
"""

from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

from scripts.labelling.corpus import is_held_out
from scripts.labelling.passages import LENGTHS, free_passages
from scripts.labelling.records import LABELS
from scripts.labelling.words import WORDS
from spacy_latentcoref import keys
from spacy_latentcoref.cli import distilling
from spacy_latentcoref.corpora.docbin import read_docs, write_docs
from spacy_latentcoref.corpora.hosted import mentions_of, phrases
from spacy_latentcoref.detector.classifier import Analysis
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.spans import head_keys
from spacy_latentcoref.syntax.sources import dependency_trees

PASSAGES = 128


def prepare(
    lang: str, assets: Path, folder: Path, parser: Language, teacher: str = "multilingual"
) -> None:
    shards = distilling.label(_richest(lang, assets), parser, teacher, folder / "teacher")
    docs = map(with_whole_phrases, read_docs(shards, parser.vocab))
    write_docs(docs, folder / "whole/taught.spacy")


def _richest(lang: str, assets: Path) -> list[str]:
    """Those with the most pronouns for their length. None is labelled, or held out."""
    labels = [file for own in LABELS.glob(f"{lang}*") for file in own.glob("*.jsonl")]
    passages = free_passages(assets, lang, LENGTHS[lang], labels)
    texts = [own["text"] for own in passages if not is_held_out(own)]
    texts.sort(key=lambda text: -len(WORDS[lang].pronoun.findall(text)) / len(text))
    return texts[:PASSAGES]


def with_whole_phrases(doc: Doc) -> Doc:
    """A tagger's phrases stop at their heads. Each becomes the parser's phrase of that head."""
    item = Analysis.of(doc, dependency_trees, None)
    by_head: dict[int, list[tuple[int, int]]] = {}
    heads = head_keys(item.tokens, item.candidates).tolist()
    for head, span in zip(heads, item.candidates.ranges(), strict=True):
        by_head.setdefault(head, []).append(span)
    groups = [own for key, own in doc.spans.items() if key.startswith(keys.CLUSTER_PREFIX)]
    marked = [span for group in groups for span in phrases(mentions_of(group))]
    cut = Candidates.from_ranges(marked, item.tokens, item.forest)
    whole = {
        span: max(by_head.get(head, [span]), key=lambda own: (own[0] == span[0], own[1] - own[0]))
        for span, head in zip(cut.ranges(), head_keys(item.tokens, cut).tolist(), strict=True)
    }
    for group in groups:
        for i, span in enumerate(mentions_of(group)):
            group[i] = Span(doc, *whole.get(span, span))
    return doc
