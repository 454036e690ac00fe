"""How many replacements stay the same when OntoGUM's text is laid out in other ways.

python -m scripts.evaluate_layout ASSETS [--split dev] [--pretrained NAME]
"""

import re
import textwrap
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.language import Language

from scripts.project.corpora import ONTOGUM
from scripts.project.settings import Settings
from spacy_latentcoref import resolve_long


def raw_text(conllu: Path) -> str:
    """The document's paragraphs, with a blank line between them."""
    paragraphs = re.split(r"^# newpar$", conllu.read_text("utf-8"), flags=re.M)
    texts = (" ".join(re.findall(r"^# text = (.*)", each, re.M)) for each in paragraphs)
    return "\n\n".join(filter(None, texts))


def wrapped(text: str, width: int) -> str:
    fill = partial(textwrap.fill, width=width, break_long_words=False)
    return "\n\n".join(map(fill, text.split("\n\n")))


LAYOUTS: dict[str, Callable[[str], str]] = {
    "wrapped at 40": partial(wrapped, width=40),
    "wrapped at 72": partial(wrapped, width=72),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "double spaces": lambda text: text.replace(" ", "  "),
}


def replacements(nlp: Language, text: str) -> set[tuple[int, str]]:
    """Each edit's text, and its place among the characters that are no white space."""
    place = np.cumsum([not character.isspace() for character in text])
    edits = resolve_long(nlp, text)._.coref.resolve().edits
    return {(int(place[edit.start]), edit.replacement) for edit in edits}


def main(assets: Path, split: str = "dev", pretrained: str = "en") -> None:
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref", config={"pretrained": pretrained})
    same, either = Counter[str](), Counter[str]()
    for file in ONTOGUM.files(Settings(assets=assets), split):
        text = raw_text(file)
        expected = replacements(nlp, text)
        for name, lay_out in LAYOUTS.items():
            found = replacements(nlp, lay_out(text))
            same[name] += len(found & expected)
            either[name] += len({place for place, _ in found | expected})
    for name in LAYOUTS:
        print(f"{name}: {same[name]} of {either[name]} the same, {same[name] / either[name]:.1%}")


if __name__ == "__main__":
    typer.run(main)
