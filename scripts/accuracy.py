"""The figures of docs/results.md that `latentcoref evaluate` does not give.

    python -m scripts.accuracy calibration corpus/ontogum/test
    python -m scripts.accuracy left-out corpus/ontogum/train
    python -m scripts.accuracy ablations corpus/ontogum/dev corpus/ontogum/train

The corpora are those that `spacy project run parse` and `parse-shipped` write.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import typer
from spacy.tokens import Doc
from spacy.util import load_config

from scripts.project.corpora import NON_COMMERCIAL_GENRES, ONTOGUM_COMMERCIAL
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.evaluation.metrics import Scores
from spacy_latentcoref.keys import CLUSTER_PREFIX, DOCUMENT
from spacy_latentcoref.model import recipe
from spacy_latentcoref.model.training.corpus import Corpus
from spacy_latentcoref.model.training.tuning import Development

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)
_BINS = 10
_THRESHOLDS = (0.0, 0.5, 0.7, 0.9)
_RANKING = {"@misc": "latentcoref.RankingLatent.v1", "cost": recipe.DEFAULT["structure"]["cost"]}
# What each row changes in the resolver's blocks, and which extra corpora it leaves out.
_ABLATIONS: dict[str, tuple[dict[str, Any], list[str]]] = {
    "latent ranking in place of entities": ({"structure": _RANKING}, []),
    "no words or vectors": ({"features": {**recipe.DEFAULT["features"], "lexical": False}}, []),
    "no GAP or sample texts": ({}, ["gap", "sample"]),
}


def _component(pretrained: str | None) -> Any:
    return spacy.blank("en").add_pipe("latent_coref", config={"pretrained": pretrained})


def _docs(path: Path) -> list[Doc]:
    return list(Corpus(path, {}).docs(spacy.blank("en").vocab))


def _left_out(path: Path) -> list[Doc]:
    return [doc for doc in _docs(path) if doc.user_data[DOCUMENT]["genre"] in NON_COMMERCIAL_GENRES]


def _conll(resolver: Any, docs: Iterable[Doc]) -> str:
    return f"{100 * Development(resolver, docs, CLUSTER_PREFIX).conll():.1f}"


def judged_links(predict: Callable, docs: Iterable[Doc]) -> tuple[np.ndarray, np.ndarray]:
    """Each link's probability, and whether it joins two exact mentions of one gold entity."""
    probabilities, right = [], []
    for doc in docs:
        gold = {span: n for n, cluster in enumerate(clusters_of(doc)) for span in cluster}
        for entity in predict([doc])[0]:
            numbers = [gold.get(span) for span in entity.ranges]
            probabilities += entity.attrs["probabilities"][1:]
            right += [
                own is not None and own == numbers[antecedent]
                for own, antecedent in zip(
                    numbers[1:], entity.attrs["antecedents"][1:], strict=True
                )
            ]
    return np.array(probabilities), np.array(right)


def calibration_error(probabilities: np.ndarray, right: np.ndarray) -> float:
    """The expected calibration error, over bins of equal width."""
    bins = np.minimum(probabilities * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - right)).sum() / len(right))


@app.command()
def calibration(corpus: Path, pretrained: str | None = None) -> None:
    """The calibration of the links, and what each threshold trades."""
    docs, component = _docs(corpus), _component(pretrained)
    probabilities, right = judged_links(component.predict, docs)
    error = calibration_error(probabilities, right)
    print(f"{len(right)} links, expected calibration error {error:.3f}")
    for component.threshold in _THRESHOLDS:
        scores = Scores()
        for doc in docs:
            scores.add(clusters_of(doc), [entity.ranges for entity in component.predict([doc])[0]])
        result = scores.as_dict()
        muc = ", ".join(f"MUC {name} {value:.1%}" for name, value in result["muc"].items())
        print(f"threshold {component.threshold}: {muc}, CoNLL {result['conll']:.1%}")


@app.command()
def left_out(train: Path, pretrained: str | None = None) -> None:
    """The CoNLL score on the training documents of the genres that the weights never saw."""
    docs, resolver = _left_out(train), _component(pretrained).resolver
    for genre in sorted(NON_COMMERCIAL_GENRES):
        own = [doc for doc in docs if doc.user_data[DOCUMENT]["genre"] == genre]
        print(f"{genre}, {len(own)} documents: {_conll(resolver, own)}")
    print(f"all {len(docs)}: {_conll(resolver, docs)}")


@app.command()
def ablations(dev: Path, train: Path) -> None:
    """Train en_fast again without one part at a time. No row has a tuned bias."""
    sets = _docs(dev), _left_out(train)

    def report(name: str, resolver: Any) -> None:
        resolver.dummy_bias = 0.0
        scores = [_conll(resolver, docs) for docs in sets]
        print(f"{name}: dev {scores[0]}, left-out genres {scores[1]}", flush=True)

    packaged = _component("en_fast").resolver
    report("packaged", packaged)
    packaged.parts.structure = replace(packaged.parts.structure, recurring=0)
    report("no rule for recurring names", packaged)
    for name, (blocks, dropped) in _ABLATIONS.items():
        config = load_config("configs/shipped.cfg")
        config["paths"]["train"] = str(ONTOGUM_COMMERCIAL.parsed("train"))
        config["initialize"]["components"][loop.NAME] |= blocks
        for corpus in dropped:
            del config["corpora"]["train"]["extra"][corpus]
        report(name, loop.train(config).get_pipe(loop.NAME).resolver)


if __name__ == "__main__":
    app()
