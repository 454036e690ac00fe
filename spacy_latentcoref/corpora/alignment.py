"""Two tokenisations of one text, and a document's annotation moved between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from spacy_latentcoref.corpora.chains import INCOMPLETE_PLURALS, whole_plurals
from spacy_latentcoref.corpora.document import STRING_LAYERS, Document, LabelledRange, Range
from spacy_latentcoref.corpora.hosted import Attached, mention_at, type_of
from spacy_latentcoref.corpora.links import get_links, set_links
from spacy_latentcoref.corpora.report import Report, reporting
from spacy_latentcoref.errors import LatentCorefError


class Alignment:
    """From ranges of the `source` words to ranges of the `target` words. Whitespace is ignored."""

    def __init__(self, source: Sequence[str], target: Sequence[str]) -> None:
        source, target = (["".join(word.split()) for word in words] for words in (source, target))
        texts = ["".join(source), "".join(target)]
        if texts[0] != texts[1]:
            differences = (i for i, (a, b) in enumerate(zip(*texts, strict=False)) if a != b)
            at = next(differences, min(map(len, texts)))
            first, second = (text[max(at - 15, 0) : at + 15] for text in texts)
            raise LatentCorefError(
                f"Two tokenisations cannot be aligned, since their texts differ: {first!r} "
                f"against {second!r}. Use a tokenizer that leaves the text as it is."
            )
        self._source = [0, *accumulate(map(len, source))]
        self._target = [0, *accumulate(map(len, target))]

    def covering(self, start: int, end: int) -> Range | None:
        """The fewest target words that contain the range; None for mere whitespace."""
        first, last = self._source[start], self._source[end]
        if first == last:
            return None
        return bisect_right(self._target, first) - 1, bisect_left(self._target, last)

    def mention(self, mention: Range) -> Range | None:
        """`covering`, after which a hosted mention still has its type and one token."""
        found = self.covering(*mention)
        return found and mention_at(*found, type_of(mention))

    def exact(self, start: int, end: int) -> Range | None:
        """The target words with the same characters; None if an edge falls inside a word."""
        found = self.covering(start, end)
        edges = self._source[start], self._source[end]
        return (
            found if found and (self._target[found[0]], self._target[found[1]]) == edges else None
        )


def align(document: Document, words: Sequence[str], report: Report | None = None) -> Document:
    """The document's clusters, speakers, entities and trees over other tokens of the same text.

    What starts or ends inside one of `words` is left out and counted.
    """
    forward = Alignment(document.words, words)
    aligned = Document(
        document.name, list(words), part=document.part, genre=document.genre, meta=document.meta
    )
    with reporting(report) as report:
        _move_mentions(document, aligned, forward, report)
        for layer, kind in (("entities", "named entities"), ("constituents", "phrases")):
            if (ranges := getattr(document, layer)) is not None:
                moved = _move_ranges(ranges, forward)
                report.add(f"{kind} off the new tokens", document.label, len(ranges) - len(moved))
                setattr(aligned, layer, moved)
    if document.speakers is not None:
        backward, speaker = Alignment(words, document.words), ""
        aligned.speakers = []
        for i in range(len(words)):
            if origin := backward.covering(i, i + 1):  # whitespace continues a turn
                speaker = document.speakers[origin[0]]
            aligned.speakers.append(speaker)
    return aligned


def without_whitespace(document: Document, report: Report) -> Document:
    """For formats that have a token to a line: whitespace becomes `gaps`."""
    if all(word and word == " ".join(word.split()) for word in document.words):
        return document
    kept = [i for i, word in enumerate(document.words) if word.strip()]
    text, offsets = document.text, document.offsets()
    ranges = []
    for i in kept:
        word, (start, end) = document.words[i], offsets[i]
        ranges.append((end - len(word.lstrip()), start + len(word.rstrip())))
    spaced = Document.from_ranges(document.name, text, ranges)
    # Any character that some reader takes for the end of a cell or a line.
    words = [" ".join(word.replace("\t", "\n").splitlines()) for word in spaced.words]
    changed = sum(a != b for a, b in zip(words, spaced.words, strict=True))
    report.add("tabs and newlines inside words", document.label, changed)
    if words == document.words:
        return document
    result = replace(align(document, words, report), spaces=spaced.spaces, gaps=spaced.gaps)
    result.verbatim = document.verbatim
    result.multiwords = _move_ranges(document.multiwords, Alignment(document.words, words))
    for layer in STRING_LAYERS:
        if (values := getattr(document, layer)) is not None:
            setattr(result, layer, [values[i] for i in kept])
    if document.sentence_starts is not None:
        starts = {bisect_left(kept, start) for start in document.sentence_starts}
        result.sentence_starts = sorted(starts - {len(kept)})
    if (heads := document.heads) is not None:
        position = {old: new for new, old in enumerate(kept)}
        result.heads = []
        for new, old in enumerate(kept):
            head = heads[old]
            while head not in position and heads[head] != head:
                head = heads[head]
            result.heads.append(position.get(head, new))
    return result


def _move_mentions(old: Document, new: Document, alignment: Alignment, report: Report) -> None:
    origins: dict[Range, Range] = {}
    clusters: dict[int, list[Range]] = {}
    clitics = {(i, i + 1) for start, end, _ in old.multiwords for i in range(start + 1, end)}
    for index, cluster in enumerate(old.clusters):
        moved = clusters[index] = []
        for mention in cluster:
            found = alignment.mention(mention) if type_of(mention) else alignment.exact(*mention)
            if found is None and mention in clitics:
                found = alignment.mention(Attached(mention))
            # Two mentions become one where they differ only by whitespace.
            if found is None or origins.setdefault(found, mention) != mention:
                report.add("mentions off the new tokens", old.label)
                continue
            moved.append(found)
            if mention in old.mention_types:
                new.mention_types[found] = old.mention_types[mention]
            head = None if type_of(found) else old.mention_heads.get(mention)
            if head is not None and (covering := alignment.covering(head, head + 1)):
                new.mention_heads[found] = covering[1] - 1
        if moved:
            new.clusters.append(moved)
    plurals = old.member_indices()
    new.members, new.confidence = whole_plurals(plurals, clusters), old.confidence
    report.add(INCOMPLETE_PLURALS, old.label, len(plurals) - len(new.members))
    if links := get_links(old):
        to = {mention: found for found, mention in origins.items()}
        set_links(new, {to[a]: to[b] for a, b in links.items() if a in to and b in to})


def _move_ranges(ranges: list[LabelledRange], alignment: Alignment) -> list[LabelledRange]:
    moved = ((alignment.exact(start, end), label) for start, end, label in ranges)
    return [(*found, label) for found, label in moved if found]
