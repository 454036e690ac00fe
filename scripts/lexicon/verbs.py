"""The English nouns that are also verbs: `python -m scripts.lexicon.verbs WORDNET OUTPUT`."""

import json
from pathlib import Path

import typer

from scripts.lexicon.wordnet import rows

# WordNet's frames "Something ----s" and "Somebody ----s".
_THING_ACTS, _PERSON_ACTS = 1, 2


def nouns_that_are_verbs(folder: Path) -> dict[str, list[str]]:
    """Those that can stand without an object, and the others that a corpus has as verbs."""
    frames = {}
    for row in rows(folder / "data.verb"):
        listed = row[: row.index("|")]
        pointers = 4 + 2 * int(row[3], 16)
        frames[row[0]] = set(map(int, listed[pointers + 4 * int(row[pointers]) + 3 :: 3]))
    nouns = {row[0] for row in rows(folder / "index.noun") if row[0].isalpha()}
    verbs: dict[str, list[str]] = {"intransitive": [], "transitive": []}
    for row in rows(folder / "index.verb"):
        senses, attested = row[-int(row[2]) :], int(row[-int(row[2]) - 1])
        usual = [frames[sense] for sense in senses[: max(attested, 2)]]
        stands_alone = _THING_ACTS in usual[0] or any(_PERSON_ACTS in own for own in usual)
        if row[0] in nouns and (stands_alone or attested):
            verbs["intransitive" if stands_alone else "transitive"].append(row[0])
    return verbs


def main(wordnet: Path, output: Path) -> None:
    lists = {name: " ".join(words) for name, words in nouns_that_are_verbs(wordnet).items()}
    source = "WordNet 3.0, Princeton University; its licence is in weights/en/WORDNET.md"
    output.write_text(json.dumps({"source": source} | lists, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    typer.run(main)
