"""Reading CoNLL-U, with coreference in CorefUD's `Entity` attribute."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from spacy_latentcoref.corpora.chains import (
    DISCONTINUOUS,
    Chains,
    OpenBrackets,
    digest,
    split_brackets,
)
from spacy_latentcoref.corpora.corpus_file import CorpusFile, is_number, quote
from spacy_latentcoref.corpora.dependencies import EMPTY_NODE, DependencyTable, Row
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.hosted import type_of
from spacy_latentcoref.corpora.zeros import mention_of_node
from spacy_latentcoref.util.jsontext import TOO_DEEP, is_too_deep

ENTITY_FIELDS = "eid-etype-head-other"
WHITESPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
# A comment that lists the layers which were filled in only because UD requires them.
PLACEHOLDERS = "meta::placeholders"
_NEWDOC = re.compile(r"#\s*newdoc\b")
_PIECE = re.compile(r"\[([0-9]+)/[0-9]+\]$")  # of a discontinuous mention
# Old releases of GUM declare no fields, and have the type before the chain's number.
_TYPE_FIRST = re.compile(r"[A-Za-z_]+-([0-9]+)(-.*)?")
_TYPE_FIRST_FIELDS = "entity-GRP"
_TYPES = "person place organization animal plant object substance time abstract event".split()
_SPLIT_PAIR = re.compile(r"([^<]+)<([^<]+)")
_ESCAPE = re.compile(r"\\[strn]|\\u[0-9a-fA-F]{4}")


def read(source: CorpusFile) -> Iterator[Document]:
    reader: _Reader | None = None
    count, fields = 0, ENTITY_FIELDS
    for comments, rows in _blocks(source):
        if reader is None or any(_NEWDOC.match(comment) for _, comment in comments):
            if reader is not None:
                fields = reader.fields  # a file may declare them once
                yield reader.finish()
            count += 1
            stem = source.path.stem
            reader = _Reader(source, stem if count == 1 else f"{stem}-{count}", fields)
        reader.add(comments, rows)
    if reader is not None:
        yield reader.finish()


def split_comment(comment: str) -> tuple[str, str]:
    key, _, value = comment[1:].partition("=")
    return " ".join(key.split()), value.strip()


def attributes(misc: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in misc.split("|"))
    return {key: value for key, _, value in pairs}


def token_digest(document: Document) -> str:
    """Of all that the comments, the multiword tokens and the spacing attributes say."""
    spacing = document.spacing(), sorted(document.gaps.items()), document.multiwords
    return digest(document.words, document.sentences(), document.speakers, spacing)


def mention_digest(document: Document) -> str:
    return digest(
        sorted(map(sorted, document.clusters)),
        sorted(document.mention_heads.items()),
        sorted(document.mention_types.items()),
        *sorted(document.members.items()),
        *sorted(repr(m) for cluster in document.clusters for m in cluster if type_of(m)),
    )


def _blocks(source: CorpusFile) -> Iterator[tuple[list[tuple[int, str]], list[Row]]]:
    """Each sentence's comments and rows. A document without words has comments alone."""
    comments: list[tuple[int, str]] = []
    rows: list[Row] = []
    has_newdoc = False
    for number, raw in source.lines():
        line = raw.strip(" \t")
        is_newdoc = bool(_NEWDOC.match(line))
        ends_sentence = not line or (line[0] == "#" and split_comment(line)[0] == "sent_id")
        if (rows and (ends_sentence or is_newdoc)) or (is_newdoc and has_newdoc):
            yield comments, rows
            comments, rows, has_newdoc = [], [], False
        has_newdoc |= is_newdoc
        if line.startswith("#"):
            comments.append((number, line))
        elif line and "\t" not in line and not line[0].isdigit() and len(line.split()) < 9:
            message = f"{quote(line)} is neither a word's row of 10 columns nor a # comment."
            source.defect("stray lines", message, number)
        elif line:
            rows.append((number, _cells(line, source, number)))
        source.check_size(len(rows) + len(comments), number)
    if rows or has_newdoc:
        yield comments, rows


def _cells(line: str, source: CorpusFile, number: int) -> list[str]:
    cells = line.split("\t")
    if len(cells) == 10:
        return [cell.strip(" ") for cell in cells] if " " in line else cells
    # Spaces instead of tabs. Of the columns after the word, only the last may have spaces inside.
    spaced = re.split(r"[ \t]+", line, maxsplit=9)
    if len(spaced) == 10 and "\t" not in spaced[9] and (spaced[6] == "_" or is_number(spaced[6])):
        return spaced
    raise source.error(
        f"CoNLL-U has 10 columns separated by tabs, and this line has {len(cells)}: "
        f"{quote(line)}. Write _ in an empty column, and # before a comment.",
        number,
    )


class _Opening(NamedTuple):
    node: int
    token: int
    values: dict[str, str]
    cells: list[str]


class _Reader:
    """One document. Its nodes are its words and its empty nodes; only words are tokens."""

    def __init__(self, source: CorpusFile, name: str, fields: str) -> None:
        self.source, self.fields = source, fields
        self.defects_before = source.defects
        self.header = Document(name, [])
        self.table = DependencyTable(source)
        self.chains = Chains(source)
        self.brackets: OpenBrackets[_Opening] = OpenBrackets(source)
        self.token_of_node: list[int | None] = []
        self.speakers: list[str] = []
        self.has_text = False
        self.comments: list[list[str]] = []
        self.other_rows: list[tuple[int, int, list[str]]] = []  # its sentence, the words before it
        self.chain_names: set[str] = set()
        self.declares_fields = self.has_undeclared_types = False
        self.placeholders: list[str] = []

    def add(self, comments: list[tuple[int, str]], rows: list[Row]) -> None:
        speaker = ""
        for line, comment in comments:
            key, value = split_comment(comment)
            speaker = value if key == "speaker" else speaker
            self._read_comment(key, value, line)
        self.comments.append([comment for _, comment in comments])
        if not rows:
            return
        rows = self.table.add_sentence(rows)
        self.source.check_size(len(self.table.rows), rows[-1][0])
        for line, cells in rows:
            misc = attributes(cells[9])
            token = len(self.speakers)
            if is_number(cells[0]):
                self.token_of_node.append(token)
                self.speakers.append(unquote(misc["Speaker"]) if "Speaker" in misc else speaker)
            else:
                self.other_rows.append((len(self.comments) - 1, token, cells))
                if EMPTY_NODE.fullmatch(cells[0]):
                    self.token_of_node.append(None)
                elif "Entity" in misc:
                    message = "Entity is on a multiword token. It belongs on the words."
                    self.source.defect("mentions on multiword tokens", message, line)
                    continue
            if "Entity" in misc:
                self._read_brackets(misc["Entity"], token, (line, cells))
            if pairs := misc.get("SplitAnte") or misc.get("Split"):  # the name in old GUM
                self._read_members(pairs, line)

    def finish(self) -> Document:
        self.brackets.finish()
        header, rows = self.header, self.table.rows
        document = self.table.document(header.name)
        document.part, document.genre, document.meta = header.part, header.genre, header.meta
        document.mention_heads, document.mention_types = header.mention_heads, header.mention_types
        document.clusters, document.members = self.chains.clusters(), self.chains.members()
        document.speakers = self.speakers if any(self.speakers) else None
        self._read_spacing(document)
        self._drop_placeholders(document)
        is_sound = self.source.defects == self.defects_before and not self.has_undeclared_types
        document.verbatim["conllu"] = {
            "tokens": token_digest(document),
            "mentions": mention_digest(document) if is_sound else None,
            "fields": self.fields,
            "chains": sorted(self.chain_names),
            "comments": self.comments,
            "enhanced": [cells[8] for cells in rows],
            "misc": [cells[9] for cells in rows],
            "other_rows": self.other_rows,
        }
        return document

    def _read_comment(self, key: str, value: str, line: int) -> None:
        if key == "newdoc id" and value:
            self.header.name = value
        elif key == "global.Entity":
            self.fields, self.declares_fields = value, True
        elif key == PLACEHOLDERS:
            self.placeholders = value.split()
        elif key == "text":
            self.has_text = True
        elif key == "meta::genre":
            self.header.genre = value or None
        elif key == "meta::part" and is_number(value) and len(value) < 10:
            self.header.part = int(value)
        elif key == "meta::latentcoref":
            try:
                self.header.meta = {**json.loads(value)}
            except (ValueError, TypeError, RecursionError) as error:
                message = "meta::latentcoref is not a JSON object. Mend or remove the comment."
                raise self.source.error(message, line) from error
            if is_too_deep(self.header.meta):
                raise self.source.error(TOO_DEEP, line)

    def _read_brackets(self, cell: str, token: int, row: Row) -> None:
        line, brackets = row[0], split_brackets(cell)
        if brackets is None:
            message = f"Entity={quote(cell)} is not a row of brackets such as (e1-person-1)e2)."
            self.source.defect("malformed coreference brackets", message, line)
            return
        for opens, content, closes in brackets:
            values = dict(zip(self._names(content, line), content.split("-"), strict=False))
            # A closing bracket has the chain alone, or in old GUM the type too.
            chain = values.get("eid") or values.get("GRP") or content.split("-")[0]
            if opens:
                self.chains.declare(chain)
                self.chain_names.add(chain)
                opening = _Opening(len(self.token_of_node) - 1, token, values, row[1])
                self.brackets.open(chain, opening, line)
            if closes and (closed := self.brackets.close(chain, line)):
                self._add_mention(chain, closed, line)

    def _names(self, content: str, line: int) -> list[str]:
        """The names of a bracket's fields, of which one must be the chain's."""
        if not self.declares_fields and _TYPE_FIRST.fullmatch(content):
            self.has_undeclared_types |= not self.fields.startswith(_TYPE_FIRST_FIELDS)
            return _TYPE_FIRST_FIELDS.split("-")
        names = self.fields.split("-")
        is_type = not self.declares_fields and content.lower() in _TYPES
        if is_type or not {"eid", "GRP"}.intersection(names):
            raise self.source.error(
                f"The bracket {quote(content)} does not say which chain it is in. If it does, "
                f"name that field eid in a comment such as # global.Entity = {ENTITY_FIELDS}.",
                line,
            )
        return names

    def _read_members(self, pairs: str, line: int) -> None:
        for pair in pairs.split(","):
            if match := _SPLIT_PAIR.fullmatch(pair):
                member, plural = (
                    typed[1] if (typed := _TYPE_FIRST.fullmatch(name)) else name
                    for name in match.groups()
                )
                self.chains.add_member(plural, member, line)
            else:
                self.source.lose("split antecedents that are not of the form e1<e3", line)

    def _drop_placeholders(self, document: Document) -> None:
        """A parser may have replaced them since, and left the comment."""
        if "pos" in self.placeholders and set(document.pos or ()) == {"X"}:
            document.pos = None
        if "deps" in self.placeholders and set(document.deps or ()) <= {"root", "dep"}:
            document.deps = None
            if "heads" in self.placeholders:
                document.heads = None

    def _add_mention(self, chain: str, opening: _Opening, line: int) -> None:
        mention = (opening.token, len(self.speakers))
        if piece := _PIECE.search(chain):
            if piece[1] == "1":
                self.source.lose(DISCONTINUOUS, line)
        elif mention[0] == mention[1]:
            first = self.table.sentence_starts[-1]
            if hosted := mention_of_node(opening.cells, self.table.rows[first:], first):
                self._keep(chain, hosted, opening, line)
            else:
                self.source.lose("zero mentions that are no subjects", line)
        elif self._keep(chain, mention, opening, line):
            head = self._head(mention, opening, line)
            if head is not None:
                self.header.mention_heads[mention] = head

    def _keep(self, chain: str, mention: Range, opening: _Opening, line: int) -> bool:
        is_kept = self.chains.add(chain, mention, line)
        if is_kept and (kind := opening.values.get("etype") or opening.values.get("entity")):
            self.header.mention_types[mention] = unquote(kind)
        return is_kept

    def _head(self, mention: Range, opening: _Opening, line: int) -> int | None:
        """CorefUD numbers the head among the mention's nodes. GUM lists a minimal span's words."""
        nodes = self.token_of_node
        if head := opening.values.get("head"):
            if is_number(head) and 0 < int(head) <= len(nodes) - opening.node:
                return nodes[opening.node + int(head) - 1]
            message = f"The head {quote(head)} is not a position in the mention that ends here."
            self.source.defect("mention heads outside their mention", message, line)
            return None
        start, end = mention
        numbers = filter(is_number, opening.values.get("minspan", "").split(","))
        tokens = [start + int(n) - 1 for n in numbers if 0 < int(n) <= end - start]
        heads = self.table.heads
        tops = [i for i in tokens if heads[i] == i or not start <= heads[i] < end]
        return next(iter(tops or tokens), None)

    def _read_spacing(self, document: Document) -> None:
        miscs = [cells[9] for cells in self.table.rows]
        whole = {token: cells[9] for _, token, cells in self.other_rows if "-" in cells[0]}
        for start, end, form in document.multiwords:
            if "".join(document.words[start:end]) == form:
                miscs[start : end - 1] = ["SpaceAfter=No"] * (end - 1 - start)
            miscs[end - 1] += f"|{whole[start]}"
        spaces = [True] * len(miscs)
        for i, misc in enumerate(miscs):
            if "Space" in misc:
                values = attributes(misc)
                spaces[i] = values.get("SpaceAfter") != "No"
                after = _whitespace(values.get("SpacesAfter", ""))
                if after not in ("", " "):
                    document.gaps[i], spaces[i] = after, True
                if i == 0 and (before := _whitespace(values.get("SpacesBefore", ""))):
                    document.gaps[-1] = before
        if self.has_text or not all(spaces) or document.gaps:
            document.spaces = spaces


def _whitespace(escaped: str) -> str:
    plain = {escape: character for character, escape in WHITESPACE_ESCAPES.items()}
    text = _ESCAPE.sub(lambda match: plain.get(match[0]) or chr(int(match[0][2:], 16)), escaped)
    return text if text.isspace() else ""
