"""LitBank fold 0 with its entity types, which the CoNLL files lack, for scores on one type.

python -m scripts.type_litbank assets litbank-test.spacy
latentcoref evaluate litbank-test.spacy --mention-type person
"""

from itertools import accumulate
from pathlib import Path

import typer

from spacy_latentcoref.corpora import formats
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.util.textfile import read_lines

_TYPES = {
    "PER": "person",
    "FAC": "facility",
    "GPE": "gpe",
    "LOC": "location",
    "ORG": "organization",
    "VEH": "vehicle",
}
_FIX = "Check the corpus with `spacy project run verify`."


def typed(litbank: Path, name: str) -> Document:
    conll = litbank / "coref/conll" / f"{name}.conll"
    documents = list(formats.read(conll))
    if len(documents) != 1:
        raise InputError(f"The file has {len(documents)} documents, not one. {_FIX}", conll)
    (document,) = documents
    sentences = read_lines(litbank / "coref/tsv" / f"{name}.txt")
    starts = [0, *accumulate(len(line.split()) for _, line in sentences if line.strip())]
    path = litbank / "coref/tsv" / f"{name}.ann"
    for number, line in read_lines(path):
        fields = line.split("\t")
        if fields[0] != "MENTION":
            continue
        try:
            first_sentence, first, last_sentence, last = map(int, fields[2:6])
            start, end = starts[first_sentence] + first, starts[last_sentence] + last + 1
            words, kind = fields[6].split(), _TYPES[fields[7]]
        except (ValueError, LookupError):
            words, start, end = None, 0, 0
        if words != document.words[start:end]:
            raise InputError(f"The mention does not fit the CoNLL file. {_FIX}", path, number)
        document.mention_types[start, end] = kind
    untyped = {m for cluster in document.clusters for m in cluster} - set(document.mention_types)
    if untyped:
        raise InputError(f"It lacks {len(untyped)} mention(s) of the CoNLL file. {_FIX}", path)
    return document


def main(
    assets: Path = typer.Argument(help="Holds litbank and litbank-splits."),
    output: Path = typer.Argument(help="A .spacy or .conllu file."),
    split: str = typer.Option("test", help="train, dev or test of fold 0."),
) -> None:
    listing = assets / "litbank-splits/data/litbank_tenfold_splits/0" / f"{split}.ids"
    try:
        names = [line.strip().removesuffix(".tsv") for _, line in read_lines(listing)]
        if not any(names):
            raise InputError(f"The list is empty. {_FIX}", listing)
        formats.write((typed(assets / "litbank", name) for name in names if name), output)
    except LatentCorefError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    typer.run(main)
