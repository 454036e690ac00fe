"""Copies of parsed training Docs in which men are women and women are men.

Only Docs that call someone by a role, such as "the surgeon", and by "he" or "she" are copied: they
are where a model learns which roles go with which pronoun.
"""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import typer
from spacy.strings import hash_string
from spacy.tokens import Doc, Span, Token

from scripts.project.settings import SAMPLE
from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docbin import read_docs, write_docs
from spacy_latentcoref.languages import lexicon as codes
from spacy_latentcoref.weights.finder import lexicon_for

_PAIRS = """
he:she himself:herself mr.:ms. mr.:mrs. mr:ms mr:mrs mr.:miss sir:madam lord:lady gentleman:lady
gentlemen:ladies man:woman men:women boy:girl boys:girls guy:gal male:female father:mother
fathers:mothers dad:mom dad:mum daddy:mommy papa:mama son:daughter sons:daughters brother:sister
brothers:sisters husband:wife husbands:wives uncle:aunt nephew:niece grandfather:grandmother
grandpa:grandma grandson:granddaughter stepfather:stepmother boyfriend:girlfriend groom:bride
widower:widow king:queen prince:princess emperor:empress duke:duchess monk:nun god:goddess
actor:actress waiter:waitress landlord:landlady chairman:chairwoman spokesman:spokeswoman
businessman:businesswoman congressman:congresswoman policeman:policewoman salesman:saleswoman
"""
_OTHER: dict[str, str] = {}
for _pair in reversed(_PAIRS.split()):
    _his, _hers = _pair.split(":")
    _OTHER |= {_his: _hers, _hers: _his}
_SEXED = {"he", "him", "his", "she", "her", "hers"}
_KEPT = ["TAG", "POS", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]


class Swapper:
    def __init__(self) -> None:
        names: Any = srsly.read_yaml(SAMPLE / "names.yml")
        self.lexicon, self.random = lexicon_for("en"), random.Random(0)
        self.opposite = {
            codes.MASCULINE: names["feminine"].split(),
            codes.FEMININE: names["masculine"].split(),
        }

    def copies(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        return (self.swapped(doc) for doc in docs if any(map(_has_role, doc.spans.values())))

    def swapped(self, doc: Doc) -> Doc:
        names = self._given_names(doc)
        words = [names.get(t.text) or _other_word(t) or t.text for t in doc]
        copy = Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc])
        copy.from_array(_KEPT, doc.to_array(_KEPT))
        for old, new in zip(doc, copy, strict=True):
            is_same = old.text == new.text
            new.lemma_ = old.lemma_ if is_same else new.text if old.text in names else new.lower_
            turned = str(old.morph).replace("Masc", "#").replace("Fem", "Masc").replace("#", "Fem")
            new.set_morph(str(old.morph) if is_same else turned)
        for key, group in doc.spans.items():
            copy.spans[key] = [Span(copy, own.start, own.end, own.label) for own in group]
        about = doc.user_data[keys.DOCUMENT]
        copy.user_data[keys.DOCUMENT] = {**about, "meta": _moved(about["meta"], doc, copy)}
        return copy

    def _given_names(self, doc: Doc) -> dict[str, str]:
        """A name that is also someone's surname stays."""
        people = [own for own in doc.ents if own.label_ == "PERSON"]
        surnames = {own[-1].text for own in people if len(own) > 1}
        names = {}
        for name in sorted({own[0].text for own in people} - surnames):
            [row] = self.lexicon.rows(np.array([hash_string(name.lower())], np.uint64))
            others = self.opposite.get(self.lexicon.gender[row, codes.FIRST_WORD])
            if others and name.lower() not in _OTHER:
                names[name] = self.random.choice([n for n in others if n not in doc.text])
        return names


def _has_role(cluster: Iterable[Span]) -> bool:
    heads = [mention.root for mention in cluster]
    return any(head.lower_ in _SEXED for head in heads) and any(
        head.tag_ == "NN" and head.lower_ not in _OTHER for head in heads
    )


def _other_word(token: Token) -> str | None:
    owns = token.dep_ == "poss"
    pronouns = {"him": "her", "hers": "his", "her": "his" if owns else "him"}
    pronouns["his"] = "her" if owns else "hers"
    word = pronouns.get(token.lower_) or (token.pos_ != "VERB" and _OTHER.get(token.lower_))
    if not word:
        return None
    return word.upper() if token.is_upper else word.capitalize() if token.is_title else word


def _moved(meta: Any, doc: Doc, copy: Doc) -> Any:
    """The labels of pronouns count characters, so they move with their words."""
    if isinstance(meta, dict):
        return {key: _moved(value, doc, copy) for key, value in meta.items()}
    if not isinstance(meta, list | tuple):
        return meta
    if meta and isinstance(meta[0], int):
        old = doc.char_span(*meta, alignment_mode="expand")
        return [copy[old.start].idx, copy[old.start : old.end].end_char]
    return [_moved(value, doc, copy) for value in meta]


def main(output: Path, parsed: list[Path]) -> None:
    vocab = spacy.blank("en").vocab
    docs = (doc for path in parsed for doc in read_docs(path, vocab))
    write_docs(Swapper().copies(docs), output)


if __name__ == "__main__":
    typer.run(main)
