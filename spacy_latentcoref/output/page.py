"""Clusters as HTML that needs no network."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.output.layout import in_blocks, nest
from spacy_latentcoref.output.quotations import Quotation
from spacy_latentcoref.output.terminal import clipped, label, number, wording

# Steps of the golden angle keep the hues of neighbouring clusters far apart.
_HUE_STEP = 137.5
# A link below this is more often wrong than right.
_WEAK = 0.5
# Browsers lay out only the blocks in view, and take minutes over a book in one.
_BLOCK = 3000
# The entities that the key shows unfiltered, and the links that it lists for each.
_LISTED = 100
UNTITLED = "Coreference"


def render_figure(
    text: str,
    clusters: list[Cluster],
    mentions: list[Mention],
    quotations: list[Quotation],
    lang: str,
) -> str:
    """A fragment that carries its own style and script, so any number can share a page."""
    speakers = {q.span.start_char: q.speaker for q in quotations if q.speaker}
    return _template("figure.html").render(
        pieces=in_blocks(nest(text, mentions, speakers), _BLOCK),
        clusters=sorted(clusters, key=len, reverse=True),
        speakers=speakers,
        depths=_depths([mention for mention in mentions if mention.type != "dropped"]),
        types={mention.type for mention in mentions},
        spoken=Counter(quotation.speaker for quotation in quotations),
        has_weak_links=any(map(_is_weak, mentions)),
        numbers={mention: i for i, mention in enumerate(mentions)},
        lang=lang,
    )


def render_page(figures: Iterable[tuple[str, str]], title: str = UNTITLED) -> str:
    """A whole page from pairs of a heading, which may be empty, and a `render_figure` result."""
    return _template("page.html").render(figures=figures, title=title, is_titled=title != UNTITLED)


def _depths(mentions: list[Mention]) -> Counter[Mention]:
    """How deep, up to 2, others nest in each mention. CSS's `:has` would take minutes on a book."""
    depths, around = Counter[Mention](), list[Mention]()
    for mention in mentions:
        while around and around[-1].span.end < mention.span.end:
            around.pop()
        for depth, outer in enumerate(reversed(around[-2:]), 1):
            depths[outer] = max(depths[outer], depth)
        around.append(mention)
    return depths


def _is_weak(mention: Mention) -> bool:
    return mention.probability is not None and mention.probability < _WEAK


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def _percent(probability: float) -> str:
    """Never rounds up to certainty."""
    return ">99%" if 0.99 < probability < 1 else f"{probability:.0%}"


def _describe(mention: Mention) -> str:
    parts = [f"{mention.cluster.id}: {label(mention.cluster)}"]
    if mention.antecedent is not None:
        confidence = "" if mention.probability is None else f" ({_percent(mention.probability)})"
        parts.append(f"refers back to “{wording(mention.antecedent)}”{confidence}")
    parts += [
        f"or “{clipped(other.span)}” ({_percent(other.probability)})"
        for other in mention.alternatives
    ]
    return "\n".join(parts)


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("spacy_latentcoref.output"), autoescape=True, undefined=StrictUndefined
    )
    helpers: dict[str, Any] = {
        "label": label,
        "wording": wording,
        "number": number,
        "percent": _percent,
        "counted": _counted,
        "is_weak": _is_weak,
        "weak": _WEAK,
        "listed": _LISTED,
        "describe": _describe,
        "hue": lambda cluster: round((70 + cluster.id * _HUE_STEP) % 360),
    }
    return environment.get_template(name, globals=helpers)
