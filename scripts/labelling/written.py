"""The texts in assets/written, as records: `python -m scripts.labelling.written FILE...` checks.

A file's folder gives its language and the format of its records.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scripts.labelling.records import (
    SETS,
    Entity,
    Faults,
    Labels,
    Range,
    Record,
    in_context,
    listed,
)
from scripts.labelling.words import LETTER, WORDS

WRITTEN = Path(__file__).resolve().parents[2] / "assets" / "written"
_PIECE = re.compile(
    r"\\(?P<literal>[][])|(?P<close>\])"
    r"|\[(?:(?P<key>\d+(?:\+\d+)*|empty|event|unsure|outside)(?P<sign>[*~∅]?) )?"
    r"|(?P<plain>[^][\\]+|\\)"
)


class _Mark(NamedTuple):
    key: str
    sign: str
    span: Range


def read_written(path: Path) -> Iterator[Record]:
    folder = path.resolve().parent.name
    texts = re.split(r"^===\n", path.read_text("utf-8-sig"), flags=re.M)
    records, faults = [], []
    for number, marked in enumerate(filter(str.strip, texts), 1):
        name = f"{folder}-{path.stem}-{number}" if folder in SETS else f"{path.stem}-{number}"
        try:
            labelled = _record(marked.strip(), folder)
        except Faults as error:
            faults += [f"{path}, text {number}: {fault}" for fault in error.faults]
        else:
            records.append({"id": name, "document": name, "genre": path.stem, **labelled})
    if faults:
        raise Faults(faults)
    yield from records


def _record(marked: str, folder: str) -> Record:
    lang = SETS.get(folder, "en")
    text, marks, faults = _parsed(marked)
    faults += _faults(text, marks, lang)
    # Its noun may have been forgotten, so a chain of one anaphor is not taken for `outside`.
    lone = list(_lone_anaphors(text, marks, lang))
    if folder in SETS:
        faults += [f"a chain has only this anaphor: {in_context(text, m.span)}" for m in lone]
    if faults:
        raise Faults(faults)
    labels = _labels(text, [mark for mark in marks if mark not in lone], lang)
    if lang != "en":
        return {"lang": lang, "text": text, **labels.as_entities(lang)}
    record = {"text": text, **labels.as_clusters()}
    if folder in SETS:
        kept = (entity for entity in labels.entities if entity.is_kept)
        record["telling"] = listed(span for entity in kept for span in entity.telling)
    return record


def _parsed(marked: str) -> tuple[str, list[_Mark], list[str]]:
    text, opened, marks, faults = "", list[tuple[re.Match[str], int]](), [], []
    for piece in _PIECE.finditer(marked):
        if plain := piece["plain"] or piece["literal"]:
            text += plain
        elif not piece["close"]:
            opened.append((piece, len(text)))
            if not piece["key"]:
                place = in_context(marked, piece.span())
                faults.append(rf"a bracket is malformed (literal ones are \[ and \]): {place}")
        elif opened:
            first, start = opened.pop()
            if first["key"]:
                marks.append(_Mark(first["key"], first["sign"], (start, len(text))))
        else:
            faults.append(f"a ] closes no mention: {in_context(marked, piece.span())}")
    unclosed = (first.span() for first, _ in opened if first["key"])
    faults += [f"a mention is never closed: {in_context(marked, span)}" for span in unclosed]
    return text, marks, faults


def _faults(text: str, marks: list[_Mark], lang: str) -> Iterator[str]:
    keys = {mark.key for mark in marks}
    # A pronoun may be the start of a longer one, as in "lui-même".
    starts = {span[0] for _, _, span in marks if WORDS[lang].pronoun.fullmatch(text, *span)}
    spans = {mark.span for mark in marks}
    for match in WORDS[lang].certain.finditer(text):
        if match.span() not in spans and (lang != "fr" or match.start() not in starts):
            yield f"a pronoun has no label: {in_context(text, match.span())}"
    for mark in marks:
        if unknown := set(mark.key.split("+")) - keys:
            yield f"the chain {min(unknown)} of {mark.key} has no mention"
        if fault := _fault_of(text, mark, lang):
            yield f"{fault}: {in_context(text, mark.span)}"


def _lone_anaphors(text: str, marks: list[_Mark], lang: str) -> Iterator[_Mark]:
    counts = Counter(key for mark in marks for key in mark.key.split("+"))
    for mark in marks:
        if mark.key.isdigit() and counts[mark.key] == 1 and _is_anaphor(text, mark, lang):
            yield mark


def _is_anaphor(text: str, mark: _Mark, lang: str) -> bool:
    return mark.sign in ("~", "∅") or bool(WORDS[lang].pronoun.fullmatch(text[slice(*mark.span)]))


def _fault_of(text: str, mark: _Mark, lang: str) -> str | None:
    key, sign, (start, end) = mark
    words = text[start:end]
    if not words or words != words.strip():
        return "a mention is empty, or has a space at its edge"
    if sign == "*" and (not key.isdigit() or WORDS[lang].pronoun.fullmatch(words)):
        return "only a noun phrase of a chain takes a star"
    if sign == "~" and lang not in ("ar", "es"):
        return "only Arabic and Spanish have attached pronouns"
    if sign == "∅" and lang not in ("zh", "ar", "es"):
        return "only Chinese, Arabic and Spanish have dropped subjects"
    if sign == "~" and lang == "ar" and not WORDS[lang].host.fullmatch(words):
        return "~ needs one word that ends in a third-person pronoun"
    if sign in ("~", "∅") and lang != "zh":
        is_cut = re.search(LETTER, text[max(start - 1, 0) : start] + text[end : end + 1])
        if is_cut or len(words.split()) > 1:
            return f"{sign} needs one whole word"
    return None


def _labels(text: str, marks: list[_Mark], lang: str) -> Labels:
    labels = Labels()
    chains, groups = defaultdict[str, Entity](Entity), defaultdict[str, list[Range]](list)
    for mark in marks:
        key, sign, span = mark
        if key in ("empty", "event", "unsure"):
            getattr(labels, key).append(span)
            continue
        if "+" in key:
            groups[key].append(span)
            continue
        entity, own = chains[key if key.isdigit() else f"{span}{sign}"], text[slice(*span)]
        if sign == "∅":
            entity.dropped.append(span)
        elif key == "outside" or _is_anaphor(text, mark, lang):
            entity.pronouns.append(span)
        elif not WORDS[lang].speaker.fullmatch(own):
            entity.names.append(span)
            entity.telling += [span] * (sign == "*")
    labels.entities = list(chains.values())
    for key, spans in groups.items():
        members = [min(m.span for m in marks if m.key == member) for member in key.split("+")]
        labels.split.append((spans, members))
    return labels


def main(files: list[Path]) -> None:
    failed = False
    for file in files:
        try:
            records = list(read_written(file))
        except Faults as error:
            print(error)
            failed = True
            continue
        whole = " ".join(record["text"] for record in records)
        lang = SETS.get(file.resolve().parent.name, "en")
        size = f"{len(whole)} characters" if lang == "zh" else f"{len(whole.split())} words"
        pronouns = len(WORDS[lang].certain.findall(whole))
        print(f"{file}: {len(records)} texts, {size}, {pronouns} unambiguous third-person pronouns")
    sys.exit(failed)


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])])
