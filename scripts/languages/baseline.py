"""The rules that trained weights must beat: same head, and nearest agreeing pronoun.

The baseline gets the resolver's candidates, profile and speakers. It takes one span for each head.
A name or a definite noun joins the last one with its head word. A third-person pronoun joins the
nearest agreeing mention in its sentence or the three before, and another pronoun the last one
with its person, number and speaker.
"""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.corpora.document import Range
from spacy_latentcoref.features import relations
from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.mentions.candidates import PHRASE, Candidates, find_candidates
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.mentions.spans import head_keys
from spacy_latentcoref.mentions.table import describe
from spacy_latentcoref.syntax.sources import dependency_trees
from spacy_latentcoref.syntax.tokens import Tokens

_SENTENCES = 3


@dataclass(frozen=True)
class Baseline:
    relative_clauses: bool = True  # whether the corpus's mentions include them

    def __call__(self, doc: Doc, lexicon: Lexicon) -> list[list[Range]]:
        profile = values.get_profile(doc.lang_)
        tokens, forest = dependency_trees(doc)
        spans = self._one_per_head(tokens, find_candidates(tokens, forest, profile))
        margins = np.zeros(len(spans), dtype=np.float32)
        table = describe(doc, tokens, spans, margins, profile, lexicon, Hints()).table
        return clusters_by_rule(table)

    def _one_per_head(self, tokens: Tokens, spans: Candidates) -> Candidates:
        clauses = np.flatnonzero(tokens.role == roles.RELATIVE_CLAUSE)[::-1]
        clause_of = np.full(len(tokens), len(tokens))
        clause_of[tokens.head[clauses]] = clauses
        clause = clause_of[spans.head]
        usable = self.relative_clauses | (clause >= spans.end) | (clause < spans.head)
        # A name that is only a part of a compound is a mention in none of the corpora.
        usable &= (tokens.role[spans.head] != roles.COMPOUND) | (spans.kind & PHRASE > 0)
        spans = spans.take(np.flatnonzero(usable))
        # Candidates come longest first.
        return spans.take(np.sort(np.unique(head_keys(tokens, spans), return_index=True)[1]))


def clusters_by_rule(table: np.ndarray) -> list[list[Range]]:
    mentions = list(table.view(np.recarray))
    entity: list[int] = []
    last: dict[tuple, int] = {}
    for j, mention in enumerate(mentions):
        if mention.type != PRONOUN:
            key: tuple = (mention.head_word, mention.coordinated)
            is_new = mention.definiteness in (values.INDEFINITE, values.QUANTIFIED)
            found = None if is_new else last.get(key)
            last[key] = j
        elif mention.person in (1, 2):
            key = (mention.referent,) if mention.referent else ("we", mention.speaker, "")
            found, last[key] = last.get(key), j
        else:
            found = _nearest_agreeing(mentions, j)
        entity.append(j if found is None else entity[found])
    clusters: dict[int, list[Range]] = {}
    for number, mention in zip(entity, mentions, strict=True):
        clusters.setdefault(number, []).append((int(mention.start), int(mention.end)))
    return list(clusters.values())


def _nearest_agreeing(mentions: list[np.record], j: int) -> int | None:
    pronoun = mentions[j]
    if pronoun.pronoun_kind in (0, values.DEICTIC) or pronoun.role == roles.EXPLETIVE:
        return None
    for i in range(j - 1, -1, -1):
        other = mentions[i]
        if pronoun.sentence - other.sentence > _SENTENCES:
            break
        if (
            other.person not in (1, 2)
            and other.end <= pronoun.start
            and relations.agreement(pronoun.number, other.number) != 2
            and relations.gender_agreement(pronoun.gender, other.gender) != 2
        ):
            return i
    return None
