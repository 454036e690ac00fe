"""Nouns' meanings from WordNet 3.0's database files, and the natural gender of persons."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy_latentcoref.errors import InputError
from spacy_latentcoref.languages import lexicon

# A synset's class is that of the nearest of these above it.
_ANCHORS = {
    lexicon.PERSON: "person.n.01 spiritual_being.n.01 imaginary_being.n.01 homo.n.02 operator.n.02",
    lexicon.ANIMAL: "animal.n.01",
    lexicon.GROUP: "social_group.n.01 people.n.01",
    lexicon.LOCATION: "location.n.01 body_of_water.n.01 geological_formation.n.01 land.n.04",
    lexicon.TIME: "time_period.n.01 time_unit.n.01 point.n.06 time.n.05 time_interval.n.01",
    lexicon.NUMERIC: "measure.n.02 proportion.n.01 sum.n.01",
    lexicon.EVENT: "event.n.01 process.n.06",
    lexicon.OBJECT: "physical_entity.n.01",
    lexicon.ABSTRACT: "entity.n.01",
}
_NATURAL_GENDERS = {"m": lexicon.MASCULINE, "f": lexicon.FEMININE}


@dataclass
class Synset:
    id: int  # from 1, in file order; byte offsets differ between distributions
    supersense: int
    hypernym: str | None


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        for row in rows(folder / "data.noun"):
            pointers = row[5 + 2 * int(row[3], 16) : row.index("|")]
            above = (pointers[i + 1] for i in range(0, len(pointers), 4) if pointers[i][0] == "@")
            self.synsets[row[0]] = Synset(len(self.synsets) + 1, int(row[1]), next(above, None))
        self.senses = {row[0]: row[-int(row[2]) :] for row in rows(folder / "index.noun")}
        self.irregular = {row[0]: row[1] for row in rows(folder / "noun.exc")}
        self.frequency: Counter[str] = Counter()
        for key, _, count in rows(folder / "cntlist.rev"):
            if "%1" in key:
                self.frequency[key.partition("%")[0]] += int(count)
        self.anchors = {
            self.find(name): kind for kind, names in _ANCHORS.items() for name in names.split()
        }

    def find(self, name: str) -> str | None:
        """The synset with a name such as "person.n.01"."""
        lemma, _, sense = name.rpartition(".n.")
        senses = self.senses.get(lemma, [])
        return senses[int(sense) - 1] if sense.isdecimal() and int(sense) <= len(senses) else None

    def lemmas(self) -> dict[str, str]:
        """The lemma of every noun and plural. "men" is "man", but "physics" is not "physic"."""
        lemmas = {lemma: lemma for lemma in self.senses}
        plurals = [(form, lemma) for lemma in self.senses for form in _plurals(lemma)]
        for form, lemma in [*self.irregular.items(), *plurals]:
            if lemma in self.senses and (
                form not in lemmas or self.frequency[lemma] > self.frequency[lemmas[form]]
            ):
                lemmas[form] = lemma
        return lemmas

    def semantic_class(self, offset: str | None) -> int:
        while offset is not None:
            if offset in self.anchors:
                return self.anchors[offset]
            offset = self.synsets[offset].hypernym
        return lexicon.UNKNOWN

    def describe(self, lemma: str) -> dict[str, int]:
        """The lexicon's values for the lemma's first sense."""
        offset = self.senses[lemma][0]
        synset = self.synsets[offset]
        return {
            "semantic_class": self.semantic_class(offset),
            "supersense": synset.supersense,
            "synset": synset.id,
            "hypernym": self.synsets[synset.hypernym].id if synset.hypernym else 0,
        }

    def natural_genders(self, path: Path) -> dict[str, int]:
        """The gender that gendered-words gives to each lemma's first sense as a person."""
        by_synset: dict[str | None, int] = {}
        by_sense: dict[tuple[str, str | None], int] = {}
        for entry in json.loads(_read(path)):
            gender = _NATURAL_GENDERS.get(entry["gender"], lexicon.EITHER)
            offset = self.find(entry.get("wordnet_senseno") or "")
            by_sense[entry["word"].lower(), offset] = gender
            by_synset.setdefault(offset, gender)
        genders = {}
        for lemma, senses in self.senses.items():
            # It lists one word of most synsets, and a few words without any.
            found = [by_sense.get((lemma, offset), by_synset.get(offset)) for offset in senses]
            if first := by_sense.get((lemma, None)) or next(filter(None, found), None):
                genders[lemma] = first
        return genders


def _plurals(lemma: str) -> list[str]:
    if len(lemma) < 3:  # "is" and "was" are no plurals
        return []
    if lemma.endswith(("s", "x", "z", "sh")):
        return [lemma + "es"]
    if lemma.endswith(("o", "ch")):
        return [lemma + "es", lemma + "s"]
    if lemma.endswith("man"):
        return [lemma[:-2] + "en", lemma + "s"]
    if lemma.endswith("y") and lemma[-2] not in "aeiou":
        return [lemma[:-1] + "ies"]
    return [lemma + "s"]


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{error.strerror}. Run `spacy project assets`.", path) from error


def rows(path: Path) -> Iterator[list[str]]:
    # The lines of the licence start with a space.
    return (line.split() for line in _read(path).splitlines() if line[:1].strip())
