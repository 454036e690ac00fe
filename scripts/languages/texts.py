"""Short modern texts, which teach what old plays and novels do not.

They are model-written and model-labelled. texts/README.md has their notation.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from scripts.expand_sample import Clusters, fill, read_brackets
from spacy_latentcoref import keys

FOLDER = Path(__file__).with_name("texts")
COPIES = 8
_SAME_GENDER, _OTHER_GENDER = "ab", "xy"
_PRONOUN = re.compile(r"\[([abxy]) (\w+)\]")


def word_lists(lang: str) -> dict[str, list[str]]:
    return {kind: words.split() for kind, words in srsly.read_yaml(FOLDER / f"{lang}.yml").items()}


def labelled_texts(lang: str) -> list[tuple[str, Clusters]]:
    lists, rng = word_lists(lang), random.Random(lang)
    sources = filter(None, (FOLDER / f"{lang}.txt").read_text("utf-8").splitlines())
    marked = [_filled(s, lists, rng, swap=copy % 2 == 1) for s in sources for copy in range(COPIES)]
    return list(map(read_brackets, marked))


def training_docs(lang: str, parser: Language) -> Iterator[Doc]:
    for doc, clusters in parser.pipe(labelled_texts(lang), as_tuples=True):
        for number, cluster in enumerate(clusters, 1):
            spans = [doc.char_span(*mention, alignment_mode="expand") for mention in cluster]
            doc.spans[f"{keys.CLUSTER_PREFIX}_{number}"] = spans
        yield doc


def _filled(source: str, lists: dict[str, list[str]], rng: random.Random, swap: bool) -> str:
    feminine: dict[str, list[str]] = {}
    for masculine, _, form in (pair.partition("/") for pair in lists["pronouns"]):
        feminine.setdefault(masculine, []).append(form)

    def both_genders(match: re.Match[str]) -> str:
        key, word = match.groups()
        if word.lower() not in feminine:
            return match[0]
        form = rng.choice(feminine[word.lower()])
        return f"[{key} {{{key}:{word}/{form.title() if word.istitle() else form}}}]"

    unused = {kind: rng.sample(words, len(words)) for kind, words in lists.items()}
    slots = {"l": unused["places"].pop(), "o": unused["companies"].pop()}
    for key in _SAME_GENDER + _OTHER_GENDER:
        gender = "feminine" if (key in _OTHER_GENDER) != swap else "masculine"
        given, surname = unused[f"{gender}_names"].pop(), unused["surnames"].pop()
        slots |= {key: given, f"{key}.s": surname, f"{key}.f": f"{given} {surname}"}
        slots[f"{key}.g"] = gender
    return fill(_PRONOUN.sub(both_genders, source), slots)
