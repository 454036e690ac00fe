"""One self-contained HTML page of errors, to filter by class and read in context."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from spacy_latentcoref.corpora.chains import outer_first
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.evaluation.analysis import CLASSES, ErrorAnalysis
from spacy_latentcoref.evaluation.documents import scored_pair
from spacy_latentcoref.evaluation.settings import Settings
from spacy_latentcoref.evaluation.tables import error_tables


def render_page(
    keys: Sequence[Document],
    systems: Mapping[str, tuple[Sequence[Document], ErrorAnalysis]],
    settings: Settings,
) -> str:
    """`systems` maps each name to the system's documents and their analysis."""
    pairs = [
        [scored_pair(key, responses[index], settings) for responses, _ in systems.values()]
        for index, key in enumerate(keys)
    ]
    data = {
        "systems": list(systems),
        "classes": CLASSES,
        "documents": [
            {
                "name": key.label,
                "words": key.words,
                "spaces": "".join(
                    "01"[space or i in key.gaps] for i, space in enumerate(key.spacing())
                ),
                "key": _sorted(pair[0].key),
                "responses": [_sorted(each.response) for each in pair],
            }
            for key, pair in zip(keys, pairs, strict=True)
        ],
        "errors": _errors([analysis for _, analysis in systems.values()]),
    }
    folder = files("spacy_latentcoref.evaluation") / "templates"
    environment = Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.from_string((folder / "errors.html").read_text("utf-8")).render(
        data=data,
        settings=str(settings),
        tables=error_tables({name: analysis.as_dict() for name, (_, analysis) in systems.items()}),
        style=Markup((folder / "errors.css").read_text("utf-8")),
        script=Markup((folder / "errors.js").read_text("utf-8")),
    )


def _sorted(clusters: list[list[Range]]) -> list[list[Range]]:
    return [sorted(cluster, key=outer_first) for cluster in clusters]


def _errors(analyses: Sequence[ErrorAnalysis]) -> list[dict[str, Any]]:
    """Each error once, in text order, with the systems that make it."""
    makers: dict[tuple[Any, str], list[int]] = {}
    for system, analysis in enumerate(analyses):
        sides = {"recall": analysis.recall_errors, "precision": analysis.precision_errors}
        for side, links in sides.items():
            for link in links:
                makers.setdefault((link, side), []).append(system)
    return [
        {**link._asdict(), "side": side, "systems": systems}
        for (link, side), systems in sorted(makers.items())
    ]
