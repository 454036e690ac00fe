"""Writing CoNLL-U, with coreference in CorefUD's `Entity` attribute.

A document from a CoNLL-U file keeps that file's comments, empty nodes and other attributes. While
its clusters are unchanged it also keeps the mentions that a Document cannot hold.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import quote

from spacy_latentcoref.corpora import conllu
from spacy_latentcoref.corpora.alignment import without_whitespace
from spacy_latentcoref.corpora.chains import INCOMPLETE_PLURALS, bracketed_mentions, outer_first
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.hosted import Attached, Hosted
from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.corpora.zeros import mention_of_node, node_for

_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_RESERVED = re.compile(r"[-%|()\[\]=\s]")


@dataclass
class _Row:
    cells: list[str]
    token: int | None = None
    hosted: Hosted | None = None  # what an empty node stands for


def write(documents: Iterable[Document], file: IO[bytes], report: Report, place: str = "") -> None:
    """`place` keeps the entities apart from those of other calls that write to the same file."""
    fields = None  # udapi reads a whole file by its first declaration
    chain_names: set[str] = set()
    sentence_stems: set[str] = set()
    for number, document in enumerate(documents, 1):
        document = without_whitespace(document, report)
        if not document.words:
            report.add("documents without words", document.label)
            continue
        kept = document.verbatim.get("conllu", {})
        kept = kept if kept.get("tokens") == conllu.token_digest(document) else {}
        sentences = list(_sentences(document, kept))
        is_unchanged = kept.get("mentions") == conllu.mention_digest(document)
        fields = fields or (kept["fields"] if is_unchanged else conllu.ENTITY_FIELDS)
        # An eid holds for the whole file, so files that are joined must not share one.
        names = set(kept["chains"]) if is_unchanged and "eid" in fields else set()
        if not is_unchanged or kept["fields"] != fields or not chain_names.isdisjoint(names):
            _place_hosted(document, sentences)
            rows = [row for sentence in sentences for row in sentence]
            others = (row for row in rows if row.token is None and row.hosted is None)
            lost = is_unchanged and sum("Entity=" in row.cells[9] for row in others)
            report.add("other zero mentions of documents from several files", document.label, lost)
            stem, numbers = f"d{place or number}e", range(1, len(document.clusters) + 1)
            while any(f"{stem}{n}" in chain_names for n in numbers):
                stem += "e"
            names = _mark_mentions(document, rows, fields, stem, report)
        chain_names |= names
        first, *later = kept.get("comments") or _new_comments(document, sentence_stems)
        own = [_with_header(document, first, fields), *later]
        lines = []
        for comments, sentence in zip(own, sentences, strict=True):
            lines += [*comments, *("\t".join(row.cells) for row in sentence), ""]
        file.write("".join(f"{line}\n" for line in lines).encode())


def _with_header(document: Document, comments: list[str], fields: str) -> list[str]:
    missing = [layer for layer in ("pos", "heads", "deps") if getattr(document, layer) is None]
    header = {
        "newdoc id": document.name,
        "global.Entity": fields,
        "meta::part": document.part,
        "meta::genre": document.genre,
        "meta::latentcoref": json.dumps(document.meta) if document.meta else None,
        conllu.PLACEHOLDERS: " ".join(missing) or None,
    }
    replaced = (*header, "newdoc")
    return [
        f"# {key} = {' '.join(str(value).splitlines())}"
        for key, value in header.items()
        if value is not None
    ] + [comment for comment in comments if conllu.split_comment(comment)[0] not in replaced]


def _stem(document: Document, taken: set[str]) -> str:
    """Of the sentences' ids, which must differ though documents may share a name."""
    stem = "_".join(document.name.replace("/", "_").split())
    stem += "" if document.part is None else f"-part{document.part}"
    stem += f".{len(taken) + 1}" if stem in taken else ""
    taken.add(stem)
    return stem


def _new_comments(document: Document, stems: set[str]) -> Iterator[list[str]]:
    name = _stem(document, stems)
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
    layers = (document.lemmas, document.pos or ["X"] * len(blank), document.tags, document.morphs)
    enhanced = kept.get("enhanced", blank)
    miscs, others = (kept["misc"], kept["other_rows"]) if kept else _new_miscs(document)
    before: dict[tuple[int, int], list[_Row]] = {}
    for sentence, token, cells in others:
        before.setdefault((sentence, token), []).append(_Row(list(cells)))
    for sentence, (start, end) in enumerate(document.sentences()):
        rows = []
        for i, arc in enumerate(_tree(document, start, end), start):
            cells = [*((layer or blank)[i] for layer in layers), *arc, enhanced[i]]
            rows += before.get((sentence, i), [])
            form = document.words[i]
            rows.append(_Row([str(i - start + 1), form, *map(_cell, cells), miscs[i] or "_"], i))
        yield rows + before.get((sentence, end), [])


def _tree(document: Document, start: int, end: int) -> Iterator[tuple[str, str]]:
    """Each word's HEAD and DEPREL. UD allows one root, so other words without a head go to it."""
    words = range(start, end)
    heads = document.heads[start:end] if document.heads else list(words)
    labels = document.deps[start:end] if document.deps else [""] * len(words)
    tops = [i for i, head in zip(words, heads, strict=True) if head == i or head not in words]
    root = next((i for i in tops if labels[i - start] == "root"), tops[0] if tops else None)
    for i, head, label in zip(words, heads, labels, strict=True):
        if i == root:
            yield "0", "root"
        elif root is not None and (head == i or head not in words):
            yield str(root - start + 1), "dep"
        else:
            yield str(head - start + 1), label or "dep"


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


def _place_hosted(document: Document, sentences: list[list[_Row]]) -> None:
    """Give each hosted mention an empty node: the file's own, or else a new one."""
    hosted = sorted({m for cluster in document.clusters for m in cluster if isinstance(m, Hosted)})
    has_new = False
    for (start, end), rows in zip(document.sentences(), sentences, strict=True):
        due = hosted[bisect_left(hosted, (start, start)) : bisect_left(hosted, (end, end))]
        words = [row.cells for row in rows if row.token is not None]
        for row in rows:
            if "." in row.cells[0] and (own := mention_of_node(row.cells, words, start)) in due:
                row.hosted = due.pop(due.index(own))
        for mention in due:
            word = str(
                mention[0] - start + isinstance(mention, Attached)
            )  # the one that it follows
            before = [i for i, row in enumerate(rows) if row.cells[0].partition(".")[0] == word]
            name = f"{word}.{len(before) + (word == '0')}"
            node = _Row(node_for(mention, words[mention[0] - start], name), hosted=mention)
            rows.insert(max(before, default=-1) + 1, node)
            has_new = True
    # An empty node hangs in the enhanced graph, so the words need one.
    for row in (row for rows in sentences for row in rows if has_new):
        if row.token is not None and row.cells[8] == "_":
            row.cells[8] = f"{row.cells[6]}:{row.cells[7]}"


def _mark_mentions(
    document: Document, rows: list[_Row], fields: str, stem: str, report: Report
) -> set[str]:
    """Replace the rows' coreference attributes by the document's clusters, and give their names."""
    nodes = [row for row in rows if "-" not in row.cells[0]]
    node_of: dict[Any, int] = {row.hosted or row.token: i for i, row in enumerate(nodes)}
    sentence_end = [end for start, end in document.sentences() for _ in range(start, end)]
    placed: list[tuple[int, int, str, Range]] = [
        (node_of[mention], node_of[mention] + 1, f"{stem}{number}", mention)
        for number, cluster in enumerate(document.clusters, 1)
        for mention in cluster
        if isinstance(mention, Hosted)
    ]
    for index, (start, end) in bracketed_mentions(document, report, may_touch=True):
        if end > sentence_end[start]:  # which CorefUD's scorer refuses
            report.add("mentions that cross a sentence's end", document.label)
        else:
            placed.append(
                (node_of[start], node_of[end - 1] + 1, f"{stem}{index + 1}", (start, end))
            )
    placed.sort(key=outer_first)
    openings, closings, singles = ([""] * len(nodes) for _ in range(3))
    for start, end, chain, _ in reversed(placed):
        closings[end - 1] += f"{chain})" if end - start > 1 else ""
    for start, end, chain, mention in placed:
        head = mention if isinstance(mention, Hosted) else document.head_of(mention)
        values = {"eid": chain, "GRP": chain}
        values["etype"] = values["entity"] = _encoded(document.mention_types.get(mention, ""))
        values["head"] = "" if head is None else str(node_of[head] - start + 1)
        content = "-".join(values.get(name, "") for name in fields.split("-")).rstrip("-") or chain
        if end - start == 1:
            singles[start] += f"({content})"
        else:
            openings[start] += f"({content}"
    starts = {chain: start for start, _, chain, _ in reversed(placed)}
    plurals = _split_antecedents(document, starts, stem, report)
    for row in rows:
        items = [x for x in row.cells[9].split("|") if x != "_" and not x.startswith(_COREFERENCE)]
        row.cells[9] = "|".join(items) or "_"
    for i, row in enumerate(nodes):
        if openings[i] or closings[i] or singles[i]:
            # UD's validator wants a one-word mention after what opens, or else before what closes.
            order = (closings, openings, singles) if openings[i] else (singles, closings)
            items = ["Entity=" + "".join(brackets[i] for brackets in order), row.cells[9]]
            if i in plurals:
                items.append("SplitAnte=" + ",".join(plurals[i]))
            row.cells[9] = "|".join(item for item in items if item != "_")
    return set(starts)


def _split_antecedents(
    document: Document, starts: dict[str, int], stem: str, report: Report
) -> dict[int, list[str]]:
    """The pairs `member<plural`, at the first node of each plural's first mention."""
    pairs: dict[int, list[str]] = {}
    for index, indices in document.member_indices().items():
        plural, *members = chains = [f"{stem}{i + 1}" for i in (index, *indices)]
        if all(chain in starts for chain in chains):
            pairs.setdefault(starts[plural], []).extend(f"{each}<{plural}" for each in members)
        else:
            report.add(INCOMPLETE_PLURALS, document.label)
    return pairs


def _cell(value: str) -> str:
    return " ".join(value.split()) or "_"


def _encoded(value: str) -> str:
    return _RESERVED.sub(lambda match: quote(match[0], safe="").replace("-", "%2D"), value)


def _escaped(whitespace: str) -> str:
    return "".join(conllu.WHITESPACE_ESCAPES.get(c, f"\\u{ord(c):04X}") for c in whitespace)
