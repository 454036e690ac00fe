"""Writing CoNLL-U, with coreference in CorefUD's `Entity` attribute.

A document from a CoNLL-U file keeps that file's comments, empty nodes and other attributes. While
its clusters are unchanged it also keeps the mentions that a Document cannot hold.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import quote

from spacy_latentcoref.corpora import conllu
from spacy_latentcoref.corpora.alignment import without_whitespace
from spacy_latentcoref.corpora.chains import bracketed_mentions, outer_first
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.report import Report

_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=")
_RESERVED = re.compile(r"[-%|()\[\]=\s]")


@dataclass
class _Row:
    cells: list[str]
    token: int | None = None


def write(documents: Iterable[Document], file: IO[bytes], report: Report) -> None:
    fields = None  # udapi reads a whole file by its first declaration
    chain_names: set[str] = set()
    for number, document in enumerate(documents, 1):
        document = without_whitespace(document, report)
        if not document.words:
            report.add("documents without words", document.label)
            continue
        kept = document.verbatim.get("conllu", {})
        kept = kept if kept.get("tokens") == conllu.token_digest(document) else {}
        sentences = list(_sentences(document, kept))
        rows = [row for sentence in sentences for row in sentence]
        is_unchanged = kept.get("mentions") == conllu.mention_digest(document)
        fields = fields or (kept["fields"] if is_unchanged else conllu.ENTITY_FIELDS)
        # An eid holds for the whole file, so files that are joined must not share one.
        names = set(kept["chains"]) if is_unchanged and "eid" in fields else set()
        if not is_unchanged or kept["fields"] != fields or not chain_names.isdisjoint(names):
            if is_unchanged and any(
                row.token is None and "Entity=" in row.cells[9] for row in rows
            ):
                report.add(
                    "the zero mentions of documents joined from several files", document.label
                )
            names = _mark_mentions(document, rows, fields, number, report)
        chain_names |= names
        lines = []
        for comments, sentence in zip(_comments(document, kept, fields), sentences, strict=True):
            lines += [*comments, *("\t".join(row.cells) for row in sentence), ""]
        file.write("".join(f"{line}\n" for line in lines).encode())


def _comments(document: Document, kept: dict[str, Any], fields: str) -> Iterator[list[str]]:
    header = {
        "newdoc id": document.name,
        "global.Entity": fields,
        "meta::part": document.part,
        "meta::genre": document.genre,
        "meta::latentcoref": json.dumps(document.meta) if document.meta else None,
    }
    for i, comments in enumerate(kept["comments"] if kept else _new_comments(document)):
        if i == 0:
            keys = [conllu.split_comment(comment)[0] for comment in comments]
            pairs = zip(keys, comments, strict=True)
            yield [
                *(
                    f"# {key} = {' '.join(str(value).splitlines())}"
                    for key, value in header.items()
                    if value is not None
                ),
                *(comment for key, comment in pairs if key not in (*header, "newdoc")),
            ]
        else:
            yield comments


def _new_comments(document: Document) -> Iterator[list[str]]:
    name = "_".join(document.name.replace("/", "_").split())
    name += "" if document.part is None else f"-part{document.part}"
    surface = [
        word + " " * space for word, space in zip(document.words, document.spacing(), strict=True)
    ]
    for start, end, form in document.multiwords:
        surface[start:end] = [form + " " * surface[end - 1].endswith(" ")] + [""] * (
            end - start - 1
        )
    for number, (start, end) in enumerate(document.sentences(), 1):
        comments = [f"# sent_id = {name}-{number}"]
        if speaker := _sole_speaker(document, (start, end)):
            comments.append(f"# speaker = {_cell(speaker)}")
        yield [*comments, f"# text = {''.join(surface[start:end]).strip()}"]


def _sole_speaker(document: Document, sentence: Range) -> str:
    speakers = set((document.speakers or [])[slice(*sentence)])
    return speakers.pop() if len(speakers) == 1 else ""


def _sentences(document: Document, kept: dict[str, Any]) -> Iterator[list[_Row]]:
    blank = [""] * len(document.words)
    layers = (document.lemmas, document.pos, document.tags, document.morphs)
    enhanced = kept.get("enhanced", blank)
    miscs, others = (kept["misc"], kept["other_rows"]) if kept else _new_miscs(document)
    before: dict[tuple[int, int], list[_Row]] = {}
    for sentence, token, cells in others:
        before.setdefault((sentence, token), []).append(_Row(list(cells)))
    for sentence, (start, end) in enumerate(document.sentences()):
        rows = []
        for i in range(start, end):
            head = document.heads[i] if document.heads else i
            cells = [
                *((layer or blank)[i] for layer in layers),
                str(head - start + 1 if head != i and start <= head < end else 0),
                (document.deps or blank)[i],
                enhanced[i],
            ]
            rows += before.get((sentence, i), [])
            form = document.words[i]
            rows.append(_Row([str(i - start + 1), form, *map(_cell, cells), miscs[i] or "_"], i))
        yield rows + before.get((sentence, end), [])


def _new_miscs(document: Document) -> tuple[list[str], list[tuple[int, int, list[str]]]]:
    """Each word's last column, and the rows of the multiword tokens."""
    spacing = ["" if space else "SpaceAfter=No" for space in document.spacing()]
    for i, gap in document.gaps.items():
        if i >= 0:
            spacing[i] = f"SpacesAfter={_escaped(gap)}"
    multiwords = {start: (end, form) for start, end, form in document.multiwords}
    miscs, others = [], []
    for sentence, (start, end) in enumerate(document.sentences()):
        has_one_speaker = _sole_speaker(document, (start, end))
        for i in range(start, end):
            if i in multiwords and (last := multiwords[i][0]) <= end:
                cells = [f"{i - start + 1}-{last - start}", _cell(multiwords[i][1]), *"_" * 7]
                others.append((sentence, i, [*cells, spacing[last - 1] or "_"]))
                spacing[i:last] = [""] * (last - i)
            items = [spacing[i]]
            if i == 0 and -1 in document.gaps:
                items.append(f"SpacesBefore={_escaped(document.gaps[-1])}")
            if document.speakers and document.speakers[i] and not has_one_speaker:
                items.append(f"Speaker={_encoded(document.speakers[i])}")
            miscs.append("|".join(filter(None, items)))
    return miscs, others


def _mark_mentions(
    document: Document, rows: list[_Row], fields: str, number: int, report: Report
) -> set[str]:
    """Replace the rows' coreference attributes by the document's clusters, and give their names."""
    nodes = [row.token for row in rows if "-" not in row.cells[0]]
    node_of = {token: node for node, token in enumerate(nodes)}
    sentence_end = [end for start, end in document.sentences() for _ in range(start, end)]
    names = fields.split("-")
    mentions = []
    for index, (start, end) in bracketed_mentions(document, report, may_touch=True):
        if end > sentence_end[start]:  # which CorefUD's scorer refuses
            report.add("mentions that cross a sentence's end", document.label)
        else:
            mentions.append((f"d{number}e{index + 1}", (start, end)))
    mentions.sort(key=lambda pair: outer_first(pair[1]))
    brackets = [""] * len(document.words)
    for chain, (start, end) in reversed(mentions):
        brackets[end - 1] += f"{chain})" if end - start > 1 else ""
    for chain, (start, end) in mentions:
        head = document.head_of((start, end))
        values = {"eid": chain, "GRP": chain}
        values["etype"] = _encoded(document.mention_types.get((start, end), ""))
        values["head"] = "" if head is None else str(node_of[head] - node_of[start] + 1)
        content = "-".join(values.get(name, "") for name in names).rstrip("-") or chain
        brackets[start] += f"({content})" if end - start == 1 else f"({content}"
    for row in rows:
        items = [i for i in row.cells[9].split("|") if i != "_" and not i.startswith(_COREFERENCE)]
        if row.token is not None and brackets[row.token]:
            items.insert(0, f"Entity={brackets[row.token]}")
        row.cells[9] = "|".join(items) or "_"
    return {chain for chain, _ in mentions}


def _cell(value: str) -> str:
    return " ".join(value.split()) or "_"


def _encoded(value: str) -> str:
    return _RESERVED.sub(lambda match: quote(match[0], safe="").replace("-", "%2D"), value)


def _escaped(whitespace: str) -> str:
    return "".join(conllu.WHITESPACE_ESCAPES.get(c, f"\\u{ord(c):04X}") for c in whitespace)
