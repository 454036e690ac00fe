"""Scores of spaCy's `Example`s, whose two Docs may be tokenised differently."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

from spacy.training import Example

from spacy_latentcoref.corpora.alignment import Alignment
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.evaluation.metrics import CONLL_METRICS, METRICS, Scores
from spacy_latentcoref.keys import CLUSTER_PREFIX

# `spacy evaluate` prints only scores that it knows by name. One is the table of this span key.
_SPANS_KEY = "sc"


def score_examples(
    examples: Iterable[Example],
    *,
    prefix: str = CLUSTER_PREFIX,
    keep_singletons: bool = False,
    **_: Any,
) -> dict[str, Any]:
    """`coref_conll_f`, and `coref_muc_p`, `_r` and `_f` and so on for every metric.

    As in spaCy's own scorers, all are None where no reference is annotated.
    """
    scores = Scores(keep_singletons)
    annotated = has_span_categories = False
    for example in examples:
        # Converted corpora use the default prefix, whatever the component writes under.
        key = clusters_of(example.reference, prefix, hosted=True)
        key = key or clusters_of(example.reference, hosted=True)
        annotated = annotated or bool(key)
        has_span_categories |= _SPANS_KEY in example.predicted.spans
        alignment = Alignment(
            [t.text for t in example.predicted], [t.text for t in example.reference]
        )
        response = clusters_of(example.predicted, prefix, hosted=True)
        scores.add(key, [filter(None, map(alignment.mention, c)) for c in response])
    result = scores.as_dict()
    flat = {"coref_conll_f": result["conll"]}
    for metric in METRICS:
        flat |= {f"coref_{metric}_{name[0]}": value for name, value in result[metric].items()}
    if not annotated:
        return dict.fromkeys(flat)
    rows = {
        f"coref {name}": {k: flat[f"coref_{name}_{k}"] for k in "prf"} for name in CONLL_METRICS
    }
    rows["coref conll"] = {k: fmean(row[k] for row in rows.values()) for k in "prf"}
    keys = [prefix] if has_span_categories else [prefix, _SPANS_KEY]
    return flat | {f"spans_{key}_per_type": rows for key in keys}
