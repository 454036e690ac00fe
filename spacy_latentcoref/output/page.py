"""Clusters as HTML that needs no network."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from spacy_latentcoref.output.clusters import Cluster, Mention
from spacy_latentcoref.output.layout import nest
from spacy_latentcoref.output.terminal import clipped, label

# Steps of the golden angle keep the hues of neighbouring clusters far apart.
_HUE_STEP = 137.5


def render_figure(text: str, clusters: list[Cluster], mentions: list[Mention], lang: str) -> str:
    """A fragment that carries its own style and script, so any number can share a page."""
    return _template("figure.html").render(
        pieces=nest(text, mentions),
        clusters=clusters,
        numbers={mention: i for i, mention in enumerate(mentions)},
        lang=lang,
    )


def render_page(figures: Iterable[tuple[str, str]], title: str = "Coreference") -> str:
    """A whole page from pairs of a heading, which may be empty, and a `render_figure` result."""
    return _template("page.html").render(figures=figures, title=title)


def _percent(probability: float) -> str:
    """Never rounds up to certainty."""
    return ">99%" if 0.99 < probability < 1 else f"{probability:.0%}"


def _describe(mention: Mention) -> str:
    parts = [f"{mention.cluster.id}: {label(mention.cluster)}"]
    if mention.antecedent is not None:
        confidence = "" if mention.probability is None else f" ({_percent(mention.probability)})"
        parts.append(f"refers back to “{clipped(mention.antecedent.span)}”{confidence}")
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
        "clipped": clipped,
        "percent": _percent,
        "describe": _describe,
        "hue": lambda cluster: round((70 + cluster.id * _HUE_STEP) % 360),
    }
    return environment.get_template(name, globals=helpers)
