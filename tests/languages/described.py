"""Docs of any language with a parse that is written out, and what the package reads from them."""

import numpy as np
from spacy.tokens import Doc

from scripts.languages.corpora import vocab_of
from spacy_latentcoref.detector.detector import AllNP, detect_in
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.table import describe
from spacy_latentcoref.syntax.sources import dependency_trees


def written(lang, text, spaced=True):
    """From `word/POS/head/label`, with morphology as a fifth field."""
    fields = [[*token.split("/"), ""][:5] for token in text.split()]
    words, pos, heads, deps, morphs = map(list, zip(*fields, strict=True))
    layers = {"pos": pos, "heads": list(map(int, heads)), "deps": deps, "morphs": morphs}
    return Doc(vocab_of(lang), words=words, spaces=[spaced] * len(words), **layers)


def records(doc, trees=dependency_trees):
    """The records of all candidates."""
    tokens, forest = trees(doc)
    spans, margins = detect_in(doc, tokens, forest, AllNP())
    profile = get_profile(doc.lang_)
    table = describe(doc, tokens, spans, margins, profile, Lexicon.empty(), Hints()).table
    return table.view(np.recarray)


def by_text(doc, trees=dependency_trees):
    return {doc[record.start : record.end].text: record for record in records(doc, trees)}


def chains(doc):
    return [[mention.text for mention in cluster] for cluster in doc._.coref.clusters]
