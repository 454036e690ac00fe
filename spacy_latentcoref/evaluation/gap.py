"""GAP's F1 (Webster et al., 2018): each pronoun is judged against each of its two names."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.patterns import word_pattern
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.evaluation.metrics import ratios
from spacy_latentcoref.evaluation.pairing import check_same_names
from spacy_latentcoref.evaluation.ranges import corefer
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.util.storage import atomic_write
from spacy_latentcoref.util.textfile import read_lines

# Whether the pronoun refers to name A, and to name B.
Answer = tuple[bool, bool]

_GENDERS = ("masculine", "feminine")
_TRUTH = r'[\s,;]+"?(true|false|1|0)"?'
# As in GAP's own scorer, further columns are ignored.
_ANSWER = re.compile(rf'"?([^\t,;]+?)"?{_TRUTH}{_TRUTH}([\t,;].*)?', re.IGNORECASE)
_HEADER = re.compile(r"\W*id\W+a.coref\W+b.coref.*", re.IGNORECASE)


def is_gap(documents: Sequence[Document]) -> bool:
    return all("gap" in document.meta for document in documents)


def answer(example: Document, doc: Doc, prefix: str = CLUSTER_PREFIX) -> Answer:
    """`doc` is the example's text, resolved."""
    if doc.text != example.text:
        raise LatentCorefError(
            f"The pipeline changed the text of {example.label}, so GAP's offsets do not fit it. "
            "Use a tokenizer that keeps the text as it is."
        )
    ranges = example.meta["gap"]
    a, b = (corefer(doc, ranges["pronoun"], ranges[name], prefix=prefix) for name in "ab")
    return a, b


def score_gap(examples: Sequence[Document], answers: Sequence[Answer]) -> dict[str, Any]:
    """Scores "overall" and by gender, and the "ratio" of the feminine F1 to the masculine."""
    facts = [example.meta["gap"] for example in examples]
    gold = np.array([(fact["a_coref"], fact["b_coref"]) for fact in facts], dtype=bool)
    given = np.array(answers, dtype=bool)
    pronouns = [e.text[slice(*e.meta["gap"]["pronoun"])].lower() for e in examples]
    groups = {"overall": np.ones(len(examples), dtype=bool)}
    for gender in _GENDERS:
        groups[gender] = np.array(
            [bool(word_pattern("en", gender).fullmatch(p)) for p in pronouns], bool
        )
    result: dict[str, Any] = {}
    for name, chosen in groups.items():
        right = (gold & given)[chosen].sum()
        counts = np.array([right, gold[chosen].sum(), right, given[chosen].sum()])
        recall, precision, f1 = map(float, ratios(counts))
        result[name] = {"examples": int(chosen.sum()), "recall": recall}
        result[name] |= {"precision": precision, "f1": f1}
    masculine, feminine = result["masculine"], result["feminine"]
    comparable = masculine["f1"] and feminine["examples"]
    return {**result, "ratio": feminine["f1"] / masculine["f1"] if comparable else None}


def write_answers(examples: Sequence[Document], answers: Iterable[Answer], path: Path) -> None:
    """The file that GAP's own scorer reads."""
    with atomic_write(path) as file:
        for example, (a, b) in zip(examples, answers, strict=True):
            file.write(f"{example.name}\t{str(a).upper()}\t{str(b).upper()}\n".encode())


def read_answers(
    path: Path, examples: Sequence[Document], encoding: str | None = None
) -> list[Answer]:
    """The answers in the order of `examples`."""
    answers: dict[str, Answer] = {}
    for number, line in read_lines(path, encoding):
        line = line.strip(" \t,;")
        if not line or (not answers and _HEADER.fullmatch(line)):
            continue
        match = _ANSWER.fullmatch(line)
        if not match:
            raise InputError(
                "A line of GAP answers has three columns: the ID, and TRUE or FALSE for each of "
                "A and B. `latentcoref evaluate --output` writes such a file.",
                path,
                number,
            )
        if match[1] in answers:
            raise InputError(f"{match[1]} is answered twice. Remove one line.", path, number)
        answers[match[1]] = (match[2].lower() in ("true", "1"), match[3].lower() in ("true", "1"))
    names = dict.fromkeys(example.name for example in examples)
    check_same_names(
        (name for name in names if name not in answers),
        (name for name in answers if name not in names),
        path,
    )
    return [answers[example.name] for example in examples]
