"""`latentcoref compare`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli import scoring
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.evaluation.settings import TRIALS, Match, Settings
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL


def compare(
    key: scoring.Key,
    first: Annotated[Path, typer.Argument(help="One system's output, such as the baseline's.")],
    second: Annotated[Path, typer.Argument(help="The other system's output.")],
    test: Annotated[
        Literal["randomization", "t-test"],
        typer.Option(help="Approximate randomization, or a paired t-test on documents."),
    ] = "randomization",
    trials: Annotated[int, typer.Option(min=1, help="Random swaps to try.")] = TRIALS,
    seed: Annotated[int, typer.Option(min=0, help="Fixes the random swaps.")] = 0,
    as_json: scoring.AsJson = False,
    keep_singletons: scoring.KeepSingletons = False,
    match: scoring.Matching = Match.exact,
    mention_type: scoring.MentionType = None,
    model: scoring.Parser = DEFAULT_MODEL,
    format: options.SourceFormat = None,
    skip_defects: options.SkipDefects = False,
    encoding: options.Encoding = None,
    names: options.Names = None,
    lang: scoring.Lang = "en",
) -> None:
    """Test whether two systems' scores differ by more than chance."""
    from spacy_latentcoref.evaluation import significance
    from spacy_latentcoref.evaluation.documents import score_documents
    from spacy_latentcoref.evaluation.metrics import METRICS
    from spacy_latentcoref.evaluation.tables import comparison_table

    reader = scoring.Reader(format, skip_defects, encoding, lang, names)
    keys, systems = reader.systems(key, [first, second])
    settings = Settings(keep_singletons, match, mention_type, scoring.is_corefud(keys))
    keys = scoring.with_heads(keys, systems.values(), model, settings)
    a, b = (score_documents(keys, responses, settings) for responses in systems.values())
    result = {}
    for metric in (*METRICS, "conll"):
        if test == "randomization":
            found = significance.randomization_test(a, b, metric, trials=trials, seed=seed)
        else:
            found = significance.paired_t_test(a, b, metric)
        result[metric] = found.as_dict()
    if test == "randomization" and len(keys) < significance.FEWEST_DOCUMENTS:
        tell(
            f"Warning: The test swaps whole documents, and with fewer than "
            f"{significance.FEWEST_DOCUMENTS} no difference can be significant."
        )
    what = "F1, approximate randomization" if test == "randomization" else "Mean F1, t-test"
    title = f"{what}; {scoring.describe(keys, settings)}; * p < {significance.LEVEL}"
    scoring.show(result, [comparison_table(result, list(systems), title)], as_json)
