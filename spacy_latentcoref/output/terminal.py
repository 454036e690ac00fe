"""Clusters as text for a terminal: `[Mia]1 lost [[her]1 key]2`, with a key below."""

import re

from spacy.tokens import Span

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.output.layout import nest

_COLOURS = (36, 33, 35, 32, 34, 31)
_LONGEST_LABEL = 12
_DROPPED = "∅"
_RESET = "\x1b[0m"
# Control characters but tab and line ends, the marks that reorder a line, and lone surrogates.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)"
)


def neutralise(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def render_terminal(
    text: str, clusters: list[Cluster], mentions: list[Mention], color: bool
) -> str:
    def paint(content: str, cluster: Cluster) -> str:
        code = _COLOURS[(cluster.id - 1) % len(_COLOURS)]
        return f"\x1b[{code}m{content}{_RESET}" if color else content

    pieces: list[str] = []
    inside: list[Cluster] = []
    for kind, content, mention, own_edge, _ in nest(text, mentions):
        if mention is None:
            pieces.append(paint(neutralise(content), inside[-1]) if inside else neutralise(content))
        elif kind == "open":
            inside.append(mention.cluster)
            pieces += [
                paint("[" + _DROPPED * (mention.type == "dropped"), mention.cluster)
            ] * own_edge
        else:
            inside.pop()
            pieces += [paint(f"]{number(mention)}", mention.cluster)] * own_edge
    key = [
        paint(f"{cluster.id}  {neutralise(label(cluster))}", cluster) + f" ({len(cluster)})"
        for cluster in clusters
    ]
    return "\n".join(["".join(pieces).rstrip("\r\n"), "", *key]) if key else "".join(pieces)


def number(mention: Mention) -> str:
    """A plus says that only the end of the word is the mention."""
    return "+" * (mention.type == "attached") + str(mention.cluster.id)


def wording(mention: Mention) -> str:
    marks = {"dropped": f"{_DROPPED} {{}}", "attached": "{}+"}
    return marks.get(mention.type, "{}").format(clipped(mention.span))


def label(cluster: Cluster) -> str:
    """The cluster's name or, if it has none, its first mention."""
    return cluster.name or wording(cluster[0])


def clipped(span: Span) -> str:
    """The start of a span, on one line."""
    return " ".join(span[:_LONGEST_LABEL].text.split()) + " …" * (len(span) > _LONGEST_LABEL)
