"""Reading CoNLL-2012, and the column layouts that other corpora derive from it.

Every layout has coreference in its last column. The others are, by the number of columns:

    12 or more  document part number word tag parse lemma frameset sense speaker entity ...
    11          document part number word tag parse lemma number gender entity    (GerDraCor)
    5 to 10     document part number word tag parse, as far as they go
    2 to 4      ... word
    Democrat    the ten columns of CoNLL-U, speaker paragraph entity entity
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from spacy_latentcoref.corpora import trees
from spacy_latentcoref.corpora.chains import (
    DISCONTINUOUS,
    Chains,
    OpenBrackets,
    digest,
    split_brackets,
)
from spacy_latentcoref.corpora.corpus_file import CorpusFile, is_number, quote
from spacy_latentcoref.corpora.dependencies import DependencyTable, Row
from spacy_latentcoref.corpora.document import Document

BEGIN = re.compile(r"#\s*begin\s+document\b", re.IGNORECASE)
_END = re.compile(r"#\s*end\s+document\b", re.IGNORECASE)
_PART = re.compile(r"part\s*([0-9]{1,9})$")
_PIECE = re.compile(r"[0-9]+[A-Za-z]+")  # CRAFT: 1a is a piece of the mention a of chain 1
_ONTONOTES_GENRE = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)[/_]")
_BLANKS = ("-", "_", "")
_ENTITY_DEFECT = "sentences with malformed named entities"
_NUMBERS = {"sg": "Number=Sing", "pl": "Number=Plur"}
_GENDERS = {"masc": "Gender=Masc", "fem": "Gender=Fem", "neut": "Gender=Neut"}
_TRANSCRIPT_MARKS = {"/.": ".", "/?": "?", "/-": "-"}
_NO_ARABIC_LEMMA = ("clitics", "DEFAULT", "TBupdate", "nogloss", "None", "")


def read(source: CorpusFile) -> Iterator[Document]:
    if not _is_whole_ontonotes(source):
        yield from _documents(source)
        return
    for name, group in groupby(_documents(source), lambda document: document.name):
        parts = list(group)
        if genre_of(name) and not any(part.clusters for part in parts):
            source.lose("OntoNotes documents that were not annotated for coreference", None)
        else:
            yield from parts


def _is_whole_ontonotes(source: CorpusFile) -> bool:
    """The CoNLL-formatted OntoNotes 5.0 release also has the documents without coreference, and
    only their empty column shows it. The shared task's files, all annotated, end in v4_gold_conll.
    """
    return source.path.suffix == ".gold_conll" and "conll-2012-test" not in source.path.parts


def _documents(source: CorpusFile) -> Iterator[Document]:
    count = 0
    for header, lines in _blocks(source):
        sentences = _without_strays(lines, source, is_document=bool(header))
        if not (header or sentences):
            continue
        count += 1
        name, part = parse_header(header)
        name = name or (source.path.stem if count == 1 else f"{source.path.stem}-{count}")
        defects = source.defects
        if sentences and _is_democrat(sentences[0][0][1]):
            document, words = _read_democrat(name, sentences, source)
        else:
            document, words = _read_columns(name, sentences, source)
        document.part = part
        document.genre = genre_of(name)
        document.verbatim["header"] = header
        if source.defects == defects:
            document.verbatim["conll"] = _kept_columns(document, sentences, words)
        document.clusters = _read_clusters(words, source)
        yield document


def column_digest(document: Document) -> str:
    """Of all that the columns before the last one say."""
    layers = ("name", "part", "words", "tags", "lemmas", "speakers", "entities", "constituents")
    return digest(document.sentences(), *(getattr(document, layer) for layer in layers))


def _kept_columns(document: Document, sentences: list[list[Row]], words: list[Row]) -> dict:
    token_of_line = {line: token for token, (line, _) in enumerate(words)}
    multiwords = [
        (token_of_line[line + 1], "\t".join(cells))
        for rows in sentences
        for line, cells in rows
        if line not in token_of_line and line + 1 in token_of_line
    ]
    rows = ["\t".join(cells[:-1]) for _, cells in words]
    blank = "_" if any(cells[-1] == "_" for _, cells in words) else "-"
    return {
        "columns": column_digest(document),
        "rows": rows,
        "multiwords": multiwords,
        "blank": blank,
    }


def parse_header(header: str) -> tuple[str, int | None]:
    """The name and the part in `#begin document (name); part 000`."""
    name = BEGIN.sub("", header, count=1).strip()
    part = _PART.search(name)
    if part and name[: part.start()].rstrip().endswith((";", ")")):
        name = name[: part.start()]
    else:
        part = None
    name = name.rstrip("; \t")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return name, int(part[1]) if part else None


def genre_of(name: str) -> str | None:
    """OntoNotes names begin with the genre."""
    match = _ONTONOTES_GENRE.match(name)
    return match[1] if match else None


def _blocks(source: CorpusFile) -> Iterator[tuple[str, list[list[Row]]]]:
    """Each document's first line and sentences. A new document, or the file's end, ends one too."""
    header: str | None = None
    sentences: list[list[Row]] = [[]]
    tokens, name = 0, ""
    for number, raw in source.lines():
        line = raw.strip(" \t")
        if line.startswith("#") and ((begins := BEGIN.match(line)) or _END.match(line)):
            if header is not None:
                yield header, [rows for rows in sentences if rows]
            header, sentences, tokens = raw if begins else None, [[]], 0
            name = parse_header(line)[0] if begins else ""
        elif not line:
            if sentences[-1]:
                sentences.append([])
        elif not line.startswith("#") or _is_row(line):
            header = header or ""
            if " " in name and line.startswith(f"{name} "):  # as INCEpTION writes it
                line = "_".join(name.split()) + line[len(name) :]
            sentences[-1].append((number, _cells(line)))
            tokens += 1
            source.check_size(tokens, number)
    if header is not None:
        yield header, [rows for rows in sentences if rows]


def _is_row(line: str) -> bool:
    """Whether a line that starts with # is a token of a document whose name does."""
    cells = _cells(line)
    return len(cells) > 4 and _is_numbered(cells)


def _is_numbered(cells: list[str]) -> bool:
    """OntoNotes 5.0 has the part -1 in the rows of many documents."""
    return len(cells) > 2 and (is_number(cells[1]) or cells[1] == "-1") and is_number(cells[2])


def _without_strays(
    sentences: list[list[Row]], source: CorpusFile, *, is_document: bool
) -> list[list[Row]]:
    """A stray line has nothing of a word's row. A damaged row stays, to stop the reading."""
    rows = [cells for sentence in sentences for _, cells in sentence]
    if not rows:
        return sentences

    def has_coreference(cells: list[str]) -> bool:
        return cells[-1] in _BLANKS or bool(split_brackets(cells[-1]))

    widths = Counter(min(len(cells), 5) for cells in rows)
    width = max(widths, key=lambda width: (widths[width], width))
    ((name, _),) = Counter(cells[0] for cells in rows if len(cells) >= width).most_common(1)
    has_words = any(len(cells) > 1 for cells in rows) and (
        is_document or any(_is_numbered(cells) or has_coreference(cells) for cells in rows)
    )

    def is_row(cells: list[str]) -> bool:
        if not has_words:
            return False
        if cells[0] == name or cells[0][:1].isdigit() or _is_numbered(cells):
            return True
        # With few columns, any line that has about as many may be a word.
        return width - 1 <= len(cells) <= width < 5 or (len(cells) > 1 and has_coreference(cells))

    kept: list[list[Row]] = []
    for sentence in sentences:
        kept.append([])
        for line, cells in sentence:
            if is_row(cells):
                kept[-1].append((line, cells))
            else:
                message = f"{quote(' '.join(cells))} is neither a word's row nor a # comment."
                source.defect("stray lines", message, line)
    return [sentence for sentence in kept if sentence]


def _cells(line: str) -> list[str]:
    """Where tabs separate the columns, a word may have spaces in it."""
    cells = line.split("\t")
    if " " in line:
        cells = [cell.strip(" ") for cell in cells]
    if len(cells) == 1 and "\xa0" * 2 in line:  # columns copied from a web page
        return line.split()
    is_padded = len(cells) > 4 and "" in cells[:3]
    if is_padded or " " in cells[0] or " " in cells[-1]:
        return re.split(r"[ \t]+", line)
    return cells


def _is_democrat(cells: list[str]) -> bool:
    return (
        len(cells) >= 11
        and all(map(is_number, cells[0].split("-")))
        and (cells[6] == "_" or is_number(cells[6]))
        and not (is_number(cells[1]) and cells[2] == "0")
        and (cells[3].isupper() or "-" in cells[0])
    )


def _read_democrat(
    name: str, sentences: list[list[Row]], source: CorpusFile
) -> tuple[Document, list[Row]]:
    table, entities = DependencyTable(source), []
    width = len(sentences[0][0][1])
    words: list[Row] = []
    for rows in sentences:
        for line, cells in rows:
            if len(cells) != width:
                raise _wrong_width(source, cells, width, line)
        table.add_sentence(rows)
        rows = [row for row in rows if is_number(row[1][0])]
        if width >= 14:
            entities += trees.read_bits(rows, 12, len(words), source, _ENTITY_DEFECT)
        words += rows
    document = table.document(name)
    document.entities = entities or None
    document.speakers = _column(words, 10) if width >= 12 else None
    return document, words


def _read_columns(
    name: str, sentences: list[list[Row]], source: CorpusFile
) -> tuple[Document, list[Row]]:
    rows = [row for sentence in sentences for row in sentence]
    # The columns after the twelfth differ by sentence.
    widths = [min(len(cells), 12) for _, cells in rows]
    width = max(set(widths), key=lambda width: (widths.count(width), width), default=12)
    width += width + 1 in widths and _lacks_coreference(rows, width)
    word_column = 3 if width >= 5 else max(width - 2, 0)
    for line, cells in rows:
        if len(cells) == width - 1 and _lacks_coreference([(line, cells)], width - 1):
            cells.append("-")
        if min(len(cells), 12) != width or width < 2:
            raise _wrong_width(source, cells, max(width, 2), line)
        if width >= 5 and not _is_numbered(cells):
            raise source.error(
                f"The second and third columns have {quote(cells[1])} and {quote(cells[2])}. In "
                "CoNLL-2012 they are the part's number and the word's number.",
                line,
            )
        if not cells[word_column]:
            source.defect("empty words (read as _)", "The word is empty.", line)
            cells[word_column] = "_"

    written = [cells[word_column] for _, cells in rows]
    document = Document(name, [_TRANSCRIPT_MARKS.get(w) or trees.unescape(w) for w in written])
    starts, phrases, entities = [], [], []
    offset = 0
    for sentence in sentences:
        starts.append(offset)
        if width >= 7:
            phrases += trees.read_bits(sentence, 5, offset, source)
        if width >= 11:
            entities += trees.read_bits(sentence, width - 2, offset, source, _ENTITY_DEFECT)
        offset += len(sentence)
    document.sentence_starts = starts
    document.constituents = [(a, b, trees.category(label)) for a, b, label in phrases] or None
    document.entities = entities or None
    document.tags = _column(rows, 4) if width >= 6 else None
    document.lemmas = _column(rows, 6) if width >= 11 else None
    document.speakers = _column(rows, 9) if width == 12 else None
    if width == 11:
        features = ((_GENDERS.get(cells[8]), _NUMBERS.get(cells[7])) for _, cells in rows)
        morphs = ["|".join(filter(None, pair)) for pair in features]
        document.morphs = morphs if any(morphs) else None
    if sum(word.count("#") == 3 for word in written) * 2 > len(written):
        _unpack_arabic(document)
    return document, rows


def _lacks_coreference(rows: list[Row], width: int) -> bool:
    """Whether rows of this width end in the column before an empty coreference column."""
    ends = [cells[-1] for _, cells in rows if len(cells) == width]
    if width < 5:  # it is the word
        return not all(end in _BLANKS or split_brackets(end) for end in ends)
    return all(end in _BLANKS or "*" in end or re.fullmatch(r"\(\D+\)", end) for end in ends)


def _wrong_width(source: CorpusFile, cells: list[str], width: int, line: int) -> Exception:
    return source.error(
        f"This line has {len(cells)} column(s) where {width} are due: {quote(' '.join(cells))}. "
        "Write - in an empty column, and separate columns by tabs if a word has a space.",
        line,
    )


def _column(rows: list[Row], column: int) -> list[str] | None:
    values = ["" if cells[column] in _BLANKS else cells[column] for _, cells in rows]
    return values if any(values) else None


def _read_clusters(rows: list[Row], source: CorpusFile) -> list[list[tuple[int, int]]]:
    chains = Chains(source)
    brackets: OpenBrackets[int] = OpenBrackets(source)
    discontinuous: dict[str, int] = {}
    for token, (line, cells) in enumerate(rows):
        cell = cells[-1]
        if cell in _BLANKS or cell == "*":
            continue
        parts = split_brackets(cell)
        if parts is None:
            message = f"The last column has {quote(cell)}, not - or brackets such as (1|(2)."
            source.defect("malformed coreference brackets", message, line)
            continue
        # As in the reference scorer: one-word mentions, then openings, then closings.
        for opens, chain, closes in sorted(parts, key=lambda part: (not part[0], not part[2])):
            if opens:
                chains.declare(chain)
                brackets.open(chain, token, line)
            if closes and (start := brackets.close(chain, line)) is not None:
                if _PIECE.fullmatch(chain):
                    discontinuous.setdefault(chain, line)
                else:
                    chains.add(chain, (start, token + 1), line)
    brackets.finish()
    for line in discontinuous.values():
        source.lose(DISCONTINUOUS, line)
    return chains.clusters()


def _unpack_arabic(document: Document) -> None:
    """OntoNotes packs `word#lemma#transliteration#vocalised transliteration` into the column.

    A hyphen marks the side on which a clitic joins its host.
    """
    lemmas = document.lemmas or [""] * len(document.words)
    joined = set()
    for i, packed in enumerate(document.words):
        parts = packed.split("#")
        if len(parts) != 4 or not parts[0]:
            continue
        word, lemma = parts[:2]
        if lemma not in _NO_ARABIC_LEMMA:
            lemmas[i] = lemma
        elif lemmas[i] in _NO_ARABIC_LEMMA:
            lemmas[i] = ""
        if word.strip("-"):
            joined |= {i - 1} if word.startswith("-") else set()
            joined |= {i} if word.endswith("-") else set()
        document.words[i] = word.strip("-") or word
    document.lemmas = lemmas if any(lemmas) else None
    document.spaces = [space and i not in joined for i, space in enumerate(document.spacing())]
