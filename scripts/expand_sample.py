"""Expand the bracketed texts of assets/sample into train, dev and test JSONL files.

assets/sample/README.md describes the notation.
"""

import argparse
import json
import random
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

SAMPLE = Path(__file__).resolve().parents[1] / "assets" / "sample"
HELD_OUT_SHARE = 0.08
CURLY_SHARE = 0.3
SAME_GENDER, OTHER_GENDER, UNKNOWN_GENDER = "abc", "xyz", "uv"
COMPANIES, INSTITUTIONS, PLACES = "op", "ij", "lmn"
FEMININE = {"he": "she", "him": "her", "his": "her", "himself": "herself"}

SHORTHAND = re.compile(r"\[([a-z])(\.[a-z])?('s)?\]")
PRONOUN = re.compile(r"\[([abcxyzuv]) ([Hh](?:e|im|is|imself))\]")
SLOT = re.compile(r"\{([a-z](?:\.[a-z])?)\}")
GENDERED = re.compile(r"\{([abcxyzuv]):([^{}/]+)/([^{}/]+)\}")
DOUBLE_STOP = re.compile(r"\b((?:Inc|Corp|Ltd)\.\]*)\.")
BRACKET = re.compile(r"(\[[a-z0-9] |\])")

Clusters = list[list[list[int]]]


def draw_slots(names: dict[str, list[str]], rng: random.Random, swap: bool) -> dict[str, str]:
    """A value for every slot. `a.g` is the gender of person `a`."""
    unused = {kind: rng.sample(words, len(words)) for kind, words in names.items()}
    slots: dict[str, str] = {}
    for key in SAME_GENDER + OTHER_GENDER + UNKNOWN_GENDER:
        feminine = rng.random() < 0.5 if key in UNKNOWN_GENDER else (key in OTHER_GENDER) != swap
        gender = "feminine" if feminine else "masculine"
        given = unused["ambiguous" if key in UNKNOWN_GENDER else gender].pop()
        surname = unused["surnames"].pop()
        title = rng.choice(["Ms.", "Mrs.", "Ms", "Miss"] if feminine else ["Mr.", "Mr"])
        slots |= {key: given, f"{key}.s": surname, f"{key}.f": f"{given} {surname}"}
        slots |= {f"{key}.t": f"{title} {surname}", f"{key}.g": gender}
    for key in COMPANIES:
        brand = unused["brands"].pop()
        slots |= {key: brand, f"{key}.f": f"{brand} {unused['company_endings'].pop()}"}
    for key in INSTITUTIONS:
        parts = ("institution_scopes", "institution_fields", "institution_kinds")
        name = " ".join(unused[part].pop() for part in parts)
        slots |= {key: "".join(filter(str.isupper, name)), f"{key}.f": name}
    return slots | {key: unused["places"].pop() for key in PLACES}


def fill(source: str, slots: dict[str, str]) -> str:
    """The source with its slots filled and its brackets still in place."""

    def both_genders(match: re.Match[str]) -> str:
        key, word = match.groups()
        feminine = FEMININE[word.lower()]
        return f"[{key} {{{key}:{word}/{feminine.title() if word.istitle() else feminine}}}]"

    def value(name: str) -> str:
        if name not in slots:
            raise ValueError(f"unknown slot {{{name}}}")
        return slots[name]

    text = PRONOUN.sub(both_genders, SHORTHAND.sub(r"[\1 {\1\2}\3]", source))
    text = GENDERED.sub(lambda m: m[3] if slots[f"{m[1]}.g"] == "feminine" else m[2], text)
    text = SLOT.sub(lambda m: value(m[1]), text).replace("\\n", "\n")
    text = DOUBLE_STOP.sub(r"\1", text)
    return text[1:].lower() if text.startswith("~") else text


def read_brackets(marked: str) -> tuple[str, Clusters]:
    """The plain text and its clusters of character offsets, in text order."""
    text = ""
    opened: list[tuple[str, int]] = []
    chains: dict[str, list[list[int]]] = {}
    for piece in BRACKET.split(marked):
        if piece == "]":
            if not opened:
                raise ValueError("a ] closes no mention")
            key, start = opened.pop()
            chains.setdefault(key, []).append([start, len(text)])
        elif BRACKET.fullmatch(piece):
            opened.append((piece[1], len(text)))
        elif set(piece) & set("[{}"):
            raise ValueError(f"malformed bracket or slot in {piece!r}")
        else:
            text += piece
    if opened:
        raise ValueError(f"a mention of chain {opened[-1][0]} is never closed")
    for key, mentions in chains.items():
        if len(mentions) < 2:
            raise ValueError(f"chain {key} has only one mention")
    return text, sorted(sorted(mentions) for mentions in chains.values())


def curl_quotes(text: str) -> str:
    """Typographic quotes in place of straight ones; offsets do not move."""
    return re.sub(r'(?<![^\s(])"', "“", text).replace('"', "”").replace("'", "’")


def read_sources(folder: Path) -> dict[str, str]:
    """Each source text under its place, such as `plurals-12` for line 12 of plurals.txt."""
    return {
        f"{path.stem}-{number}": unicodedata.normalize("NFC", line.strip())
        for path in sorted(folder.glob("*.txt"))
        for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1)
        if line.strip()
    }


def expand(
    place: str, source: str, names: dict[str, list[str]], copies: int
) -> Iterator[dict[str, Any]]:
    """The copies of one source text; each has the genders of the one before it swapped."""
    rng = random.Random(source)
    first = rng.randrange(2)
    for copy in range(copies):
        slots = draw_slots(names, rng, swap=(first + copy) % 2 == 1)
        try:
            text, clusters = read_brackets(fill(source, slots))
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        if rng.random() < CURLY_SHARE:
            text = curl_quotes(text)
        yield {"id": f"{place}-{copy}", "text": text, "genre": "sample", "clusters": clusters}


def build(folder: Path, copies: int) -> dict[str, list[dict[str, Any]]]:
    """The records of each split. All copies of a source text fall in one split."""
    lists = srsly.read_yaml(folder / "names.yml")
    names = {kind: words.split() for kind, words in lists.items()}
    sources = read_sources(folder)
    # A rank drawn from the text itself keeps almost all texts in their split when others are added.
    ranked = sorted(sources, key=lambda place: random.Random(f"split {sources[place]}").random())
    held_out = round(HELD_OUT_SHARE * len(ranked))
    splits = {
        "train": ranked[2 * held_out :],
        "dev": ranked[held_out : 2 * held_out],
        "test": ranked[:held_out],
    }
    return {
        split: [record for at in places for record in expand(at, sources[at], names, copies)]
        for split, places in splits.items()
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="folder for the three files")
    parser.add_argument("copies", type=int, nargs="?", default=4, help="per text (default 4)")
    options = parser.parse_args(arguments)
    if options.copies < 1:
        parser.error("copies must be at least 1")
    try:
        splits = build(SAMPLE, options.copies)
        options.output.mkdir(parents=True, exist_ok=True)
        for split, records in splits.items():
            lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
            (options.output / f"{split}.jsonl").write_text(lines, "utf-8", newline="\n")
            print(f"{split}: {len(records)} texts")
    except (OSError, ValueError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
