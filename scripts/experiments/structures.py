"""Martschat and Strube (2015): the four variants compared, and the choice of λ."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scripts.experiments.corpus import Corpus
from scripts.experiments.mentions import Described, described, detect, one_span_a_head
from scripts.experiments.report import Report, measures
from scripts.experiments.resolvers import Variant, errors, resolve, score
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.evaluation.metrics import CONLL_METRICS, METRICS, Scores
from spacy_latentcoref.evaluation.significance import randomization_test
from spacy_latentcoref.evaluation.tables import Table, error_tables, percent

PAIR, CLOSEST, LATENT, TREES = "pair", "ranking_closest", "ranking_latent", "trees"
NAMES = {
    PAIR: "Mention Pair",
    CLOSEST: "Ranking: Closest",
    LATENT: "Ranking: Latent",
    TREES: "Antecedent Trees",
}
# The paper's marks, for a significant improvement of the first variant over the second.
MARKS = {"*": (CLOSEST, PAIR), "†": (LATENT, CLOSEST), "◊": (LATENT, TREES)}
_LEGEND = ", ".join(f"{mark} better than {NAMES[worse]}" for mark, (_, worse) in MARKS.items())


def compare_variants(
    corpus: Corpus, weight: float, epochs: int, *, train_on_dev: bool, exhaustive: bool
) -> Report:
    """With `train_on_dev`, test is scored by models that learnt from dev too (section 5.4).

    With `exhaustive`, as in the paper, no detector filters the mentions and all pairs are searched.
    """
    variants = {name: Variant.named(name, epochs).with_lambda(weight) for name in NAMES}
    if exhaustive:
        variants = {
            name: variant.with_block("detector", "AllNP").with_block("antecedents", "AllPairs")
            for name, variant in variants.items()
        }
    runs = [corpus]
    if train_on_dev and "test" in corpus.held_out:
        both = corpus.train + corpus.held_out["dev"]
        runs = [corpus.only("dev"), replace(corpus.only("test"), train=both)]
    scores: dict[str, dict[str, Scores]] = {split: {} for split in corpus.held_out}
    analyses = {}
    for run in runs:
        mentions = _mentions(run, variants[LATENT])
        for name, label in NAMES.items():
            tell(f"Training {label} on {len(run.train)} documents.")
            model = variants[name].train(mentions, run)
            for split, documents in mentions.held_out.items():
                resolved = list(resolve(model, documents))
                scores[split][name] = score(resolved)
                if split == "dev":
                    analyses[label] = errors(resolved, corpus.lang).as_dict()

    figures: dict[str, Any] = {"lambda": weight, "epochs": epochs}
    figures |= {"train_on_dev": train_on_dev, "exhaustive": exhaustive}
    tables = []
    for split, own in scores.items():
        figures[split] = with_significance(own)
        tables.append(score_table(split, figures[split]))
    for number, table in enumerate(error_tables(analyses), 2):
        tables.append(replace(table, title=f"Table 2015.{number}, dev: {table.title}"))
    return Report(tables, {**figures, "errors": analyses})


def with_significance(scores: dict[str, Scores]) -> dict[str, Any]:
    """As in the paper, the average is not tested."""
    tests = {
        mark: {
            metric: randomization_test(scores[worse], scores[better], metric).as_dict()
            for metric in CONLL_METRICS
        }
        for mark, (better, worse) in MARKS.items()
    }
    return {"scores": {name: own.as_dict() for name, own in scores.items()}, "tests": tests}


def score_table(split: str, result: dict[str, Any]) -> Table:
    rows = []
    for name, scores in result["scores"].items():
        row = [NAMES[name]]
        for metric in CONLL_METRICS:
            marks = "".join(
                mark
                for mark, tests in result["tests"].items()
                if MARKS[mark][0] == name
                and tests[metric]["significant"]
                and tests[metric]["difference"] > 0
            )
            recall, precision, f1 = measures(scores[metric])
            row += [recall, precision, f"{f1}{marks:2}"]
        rows.append([*row, percent(scores["conll"])])
    header = [cell for m in CONLL_METRICS for cell in (f"{METRICS[m]} R", "P", "F1  ")]
    title = f"Table 2015.1, {split}: Scores ({_LEGEND}; p < 0.05)"
    return Table(title, ["Model", *header, "Average"], rows)


def check_lambda(corpus: Corpus, weights: Sequence[float], epochs: int) -> Report:
    """The paper chose λ with closest antecedents; latent ones are shown beside them."""
    mentions, results, rows = _mentions(corpus, Variant.named(LATENT)), [], []
    for weight in weights:
        tell(f"Training with λ = {weight:g}.")
        result, row = {}, [f"{weight:g}"]
        for name in (CLOSEST, LATENT):
            variant = Variant.named(name, epochs).with_lambda(weight)
            result[name] = scores = variant.scores(mentions, corpus)["dev"].as_dict()
            row += [*measures(scores["muc"])[:2], percent(scores["conll"])]
        results.append({"lambda": weight, **result})
        rows.append(row)
    header = [cell for name in (CLOSEST, LATENT) for cell in ("MUC R", "MUC P", NAMES[name])]
    table = Table("CoNLL F1 on dev by λ", ["λ", *header], rows)
    return Report([table], {"epochs": epochs, "dev": results})


def _mentions(corpus: Corpus, variant: Variant) -> Described:
    """The same for every variant, so that they differ in their structure alone."""
    detector = variant.parts().detector
    return described(one_span_a_head(detect(corpus, detector)), corpus.lang)
