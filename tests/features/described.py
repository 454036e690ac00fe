"""Mention records of all candidates, which need no trained weights."""

from functools import cache

import numpy as np

from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.candidates import Candidates, find_candidates
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.table import describe
from spacy_latentcoref.syntax.projection import project
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.weights.finder import lexicon_for

_lexicon = cache(lexicon_for)


def described(doc, ranges=None, hints=None):
    tokens, profile = Tokens.from_doc(doc), get_profile("en")
    if ranges is None:
        spans = find_candidates(tokens, project(tokens), profile)
    else:
        spans = Candidates.from_ranges(ranges, tokens, project(tokens))
    margins = np.ones(len(spans), np.float32)
    return describe(doc, tokens, spans, margins, profile, _lexicon("en"), hints or Hints())


def texts(mentions):
    return [mentions.doc[start:end].text for start, end in mentions.spans.ranges()]
