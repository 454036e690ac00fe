"""Training of the language-neutral weights."""

from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config

from scripts.languages import corpora
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.detector.detector import detect_in
from spacy_latentcoref.detector.gold import is_gold
from spacy_latentcoref.mentions.spans import Rivals, SpanChooser
from spacy_latentcoref.model.coref import CorefModel

CONFIG = Path(__file__).resolve().parents[2] / "configs" / "languages" / "xx.cfg"


def train(root: Path, config: Path = CONFIG) -> Language:
    """The Docs are read into a Vocab of the language xx, so all get the general profile."""
    docs = corpora.load(root, "xx", "train")
    paths = {
        "paths.train": str(corpora.parsed(root, "xx", "train").parent),
        "paths.dev": str(corpora.parsed(root, "xx", "dev")),
    }

    def report(epoch: int, loss: float, score: float | None) -> None:
        tell(f"Epoch {epoch}: loss {loss:,.0f}, CoNLL F1 on dev {100 * (score or 0):.2f}")

    nlp = loop.train(load_config(config, overrides=paths), report=report)
    model = nlp.get_pipe(loop.NAME).resolver  # type: ignore[attr-defined]
    model.chooser = wordless_chooser(model, docs)
    return nlp


def wordless_chooser(model: CorefModel, docs: list[Doc]) -> SpanChooser:
    """The choice of spans, trained again without those of its features that hold a word."""
    examples = []
    for doc in docs:
        tokens, forest = model.parts.trees(doc)
        spans, margins = detect_in(doc, tokens, forest, model.parts.detector)
        masked = tokens.with_columns(lower=tokens.lower * tokens.is_punct)
        rivals, blind = (Rivals.of(side, spans, margins) for side in (tokens, masked))
        if rivals and blind:
            rivals.ids = np.where(rivals.ids == blind.ids, rivals.ids, 0)
            examples.append((rivals, is_gold(doc, spans)))
    chooser = SpanChooser.fit(examples)
    chooser.weights[0] = 0
    return chooser
