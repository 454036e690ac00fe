"""Stands in for a parser, and for a tagger, as far as speech tags need them.

A clause's first free phrase is the subject of its verb. A verb that has none takes the phrase after
it, where the language allows that, and else shares the subject of the verb before.
"""

from collections.abc import Iterator
from itertools import groupby, product

import numpy as np
from spacy.symbols import ADJ, ADP, ADV, DET, NOUN, PRON, PROPN, VERB
from spacy.tokens import Doc

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import POSSESSIVE, PRONOUN_KIND
from spacy_latentcoref.syntax.tokens import ENTITY_BEGIN
from spacy_latentcoref.text.dialogue.people import NOMINAL, may_speak, name_range
from spacy_latentcoref.text.dialogue.text import BREAK, CAPITAL, COMMA, MARK, WORD, Text, Word
from spacy_latentcoref.text.dialogue.turn import Turn

_POS_OF_TYPE = {"name": PROPN, "noun": NOUN, "pronoun": PRON, "dropped": VERB}


def guess_parse(text: Text, doc: Doc) -> None:
    pos, edges = text.tokens.pos.copy(), text.tokens.entity_iob.copy()
    if not text.is_tagged:
        pos = _tags_of_words(text)
        for start, end, kind in _mentions(doc):
            own, edges[start] = pos[start : end + 1], ENTITY_BEGIN
            own[own == 0], own[-1] = PROPN if kind == "name" else ADJ, _POS_OF_TYPE[kind]
    words = text.words[:-1]
    pos[(words & Word.FILLER > 0) & ~np.isin(pos, (PROPN, VERB))] = ADV
    pos[(words & Word.SPEECH > 0) & ((pos == 0) | (not text.has_spaces))] = VERB
    role, head = np.zeros_like(pos), np.arange(text.size)
    text.retag(pos=pos, entity_iob=edges, role=role, head=head)
    root = verb = subject = -1  # `subject` waits for its verb
    is_open = has_subject = False
    for token, marker in _units(text, role, head):
        if text.shape[token] & BREAK or text.word[token] & Word.OPENER:
            verb, is_open = -1, False
            if not text.shape[token] & COMMA:
                root = subject = -1
        elif marker >= 0:
            role[token], head[token] = roles.OBLIQUE, marker
            if marker == token:
                role[token], head[token] = roles.INDIRECT_OBJECT, token if verb < 0 else verb
        elif pos[token] not in NOMINAL:
            # An unknown word may be a subject, so nothing is shared across it.
            if is_open and not pos[token]:
                root = head[verb] = verb
            if subject >= 0 or root < 0 or (verb < 0 and not pos[token]):
                root, has_subject, role[token] = token, subject >= 0, roles.ROOT
            if subject >= 0:
                role[subject], head[subject] = roles.SUBJECT, token
            head[token], verb, subject = root, token, -1
            is_open = text.conventions.inverts and not has_subject and (pos[token] or token == root)
            is_open |= text.conventions.verb_first and bool(text.word[token] & Word.SPEECH)
        elif is_open:
            role[token], head[token], head[verb] = roles.SUBJECT, verb, verb
            root, has_subject, is_open = verb, True, False
        elif verb >= 0:
            role[token], head[token] = roles.OBJECT, verb
        elif subject < 0 or not may_speak(text, subject):
            subject = token
    verbs = np.flatnonzero(words & (Word.SPEECH | Word.TURNING))
    towards = np.flatnonzero(words & Word.TOWARDS)
    if len(verbs):  # "to" belongs to the nearest of them
        middles = (verbs[1:] + verbs[:-1]) / 2
        nearest = verbs[middles.searchsorted(towards)]
        head[towards] = np.where(abs(nearest - towards) < 16, nearest, towards)


def _units(text: Text, role: np.ndarray, head: np.ndarray) -> Iterator[tuple[int, int]]:
    """The breaks, verbs, unknown words and heads of phrases, each with its preposition or -1."""
    pos, word, marker = text.pos, text.word, -1

    def kind(i: int) -> int:
        is_inside = pos[i] in (*NOMINAL, ADJ) or word[i] & Word.POSSESSIVE
        return -1 if is_inside and not word[i] & Word.TOWARDS else i

    for token, group in groupby(range(text.size), kind):
        if token < 0:
            for run in _phrases(text, list(group)):
                own = _head(text, run)
                role[run], head[run] = roles.COMPOUND, own
                role[own] = roles.OTHER
                if pos[own] in NOMINAL and not word[own] & Word.POSSESSIVE:
                    yield own, own if text.has_preposition(run[0]) else marker
                marker = -1
        elif pos[token] == ADP or word[token] & Word.TOWARDS:
            marker = token
        elif text.shape[token] & BREAK or pos[token] == VERB or word[token] & Word.OPENER:
            marker = -1
            yield token, -1
        elif not pos[token] and text.shape[token] & WORD and not text.has_preposition(token):
            yield token, -1


def _phrases(text: Text, run: list[int]) -> Iterator[list[int]]:
    """Adjacent nouns are one phrase, unless a new name or a preposition parts them."""
    start = 0
    for i, token in enumerate(run[1:], 1):
        is_other = text.pos[token - 1] == PROPN and text.tokens.entity_iob[token] == ENTITY_BEGIN
        if is_other or text.has_preposition(token):
            yield run[start:i]
            start = i
    yield run[start:]


def _head(text: Text, run: list[int]) -> int:
    pos = text.pos
    if len(run) > 1 and text.pronoun_feature(run[0], PRONOUN_KIND) == POSSESSIVE:
        run = run[1:]  # "her brother"
    if not text.profile.head_last:
        return name_range(text, next((i for i in run if pos[i] != ADJ), run[0]), run[-1] + 1)[-1]
    owners = [i for i in run if text.word[i] & Word.POSSESSIVE]
    own = run[run.index(owners[-1]) + 1 :] if owners else run
    # In Chinese, "Wang yesterday" is such a run.
    last = max(own or run[-1:], key=lambda i: (pos[i] != ADJ, may_speak(text, i), i))
    while last < run[-1] and pos[last + 1] == pos[last]:
        last += 1
    return last


def _tags_of_words(text: Text) -> np.ndarray:
    """From the lists and from capitals; 0 for other words."""
    tokens, shapes, words = text.tokens, text.shapes, text.words[:-1]
    before, second = (np.roll(shapes, n)[:-1] for n in (1, 2))
    closes = (before & MARK > 0) & (second & COMMA > 0) & (np.roll(tokens.space_after, 1) > 0)
    capitals = tokens.orth[(shapes[:-1] & CAPITAL > 0) & (closes | (before & (WORD | COMMA) > 0))]
    capitals = np.setdiff1d(capitals, tokens.orth[np.isin(tokens.lower, tokens.orth)])
    is_homograph = text.profile.homograph(tokens.lower) > 0
    return np.select(
        [
            words & Word.TOWARDS > 0,
            (text.profile.determiner(tokens.lower) > 0) | (words & Word.ARTICLE > 0),
            (text.persons > 0) & ~is_homograph,
            words & Word.PERSON_NOUN > 0,
            np.isin(tokens.orth, capitals),
        ],
        [ADP, DET, PRON, NOUN, PROPN],
    )


def _mentions(doc: Doc) -> Iterator[tuple[int, int, str]]:
    """The start, head and type of those that a resolver has left on the Doc."""
    for group in doc.spans.values():
        columns = (group.attrs.get(name, ()) for name in ("heads", "types"))
        for span, offset, kind in zip(group, *columns, strict=False):  # type: ignore[call-overload]
            if kind in _POS_OF_TYPE and 0 <= offset < len(span):
                yield span.start, span.start + offset, kind


def forget_unknown_words(text: Text, doc: Doc, quotations: list[Turn]) -> None:
    """Without tags, only a mention or a whole noun can stand for a person."""
    heads = {head for _, head, _ in _mentions(doc)}
    for turn, party in product(quotations, ("speaker_token", "addressee_token")):
        token = getattr(turn, party)
        if not (token in heads or (text.has_spaces and text.pos[token] in NOMINAL)):
            setattr(turn, party, -1)
