"""The baseline's score and a resolver's, on one language's parsed split."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from scripts.languages import corpora
from scripts.languages.baseline import Baseline
from spacy_latentcoref import factories  # noqa: F401  (registers the parts)
from spacy_latentcoref.corpora.docs import from_doc
from spacy_latentcoref.corpora.document import Range
from spacy_latentcoref.evaluation.documents import score_documents
from spacy_latentcoref.evaluation.settings import Match, Settings
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.annotations import predictions_of
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.weights import finder as weights


def evaluate(lang: str, root: Path, pretrained: str | None, split: str) -> dict[str, float]:
    """CoNLL F1 without singletons: by exact span, or by head for a language that has no weights."""
    is_unseen = lang not in corpora.SHIPPED
    path = weights.find(pretrained or ("xx" if is_unseen else None), lang)
    model = CorefModel.from_bundle(weights.read(path), str(path))
    docs = corpora.load(root, lang, split)
    keys = [from_doc(doc) for doc in docs]
    settings = Settings(match=Match.head if is_unseen else Match.exact)
    # Heads come from one parse for both sides: AnCora's own need not be the parser's.
    keys = [replace(key, mention_heads={}) for key in keys]

    def conll(found: Iterable[list[list[Range]]]) -> float:
        responses = [replace(key, clusters=own) for key, own in zip(keys, found, strict=True)]
        return round(100 * score_documents(keys, responses, settings).as_dict()["conll"], 1)

    mentions = [model.find_mentions(doc, Hints()) for doc in docs]
    predictions = (
        predictions_of(m.table, model.link(m), model.calibration, model.reliability, 0, False)
        for m in mentions
    )
    baseline = Baseline(relative_clauses=lang != "nl")
    return {
        "baseline": conll(baseline(doc, model.lexicon) for doc in docs),
        "weights": conll([cluster.ranges for cluster in own] for own in predictions),
    }
