"""`latentcoref compare`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from spacy_latentcoref.cli import score as shared
from spacy_latentcoref.cli.loading import DEFAULT_MODEL
from spacy_latentcoref.evaluation.settings import TRIALS, Match, Settings


class Test(str, Enum):
    randomization = "randomization"
    t_test = "t-test"


def compare(
    key: shared.Key,
    first: Annotated[Path, typer.Argument(help="One system's output, such as the baseline's.")],
    second: Annotated[Path, typer.Argument(help="The other system's output.")],
    test: Annotated[
        Test, typer.Option(help="Approximate randomization, or a paired t-test on documents.")
    ] = Test.randomization,
    trials: Annotated[int, typer.Option(min=1, help="Random swaps to try.")] = TRIALS,
    seed: Annotated[int, typer.Option(min=0, help="Fixes the random swaps.")] = 0,
    as_json: shared.AsJson = False,
    keep_singletons: shared.KeepSingletons = False,
    match: shared.Matching = Match.exact,
    mention_type: shared.MentionType = None,
    model: shared.Parser = DEFAULT_MODEL,
    format: shared.Format = None,
    skip_defects: shared.SkipDefects = False,
    encoding: shared.Encoding = None,
    lang: shared.Lang = "en",
) -> None:
    """Test whether two systems' scores differ by more than chance."""
    from spacy_latentcoref.cli import tell
    from spacy_latentcoref.evaluation import significance
    from spacy_latentcoref.evaluation.documents import score_documents
    from spacy_latentcoref.evaluation.files import Reader
    from spacy_latentcoref.evaluation.metrics import METRICS
    from spacy_latentcoref.evaluation.tables import comparison_table

    reader = Reader(format, skip_defects, encoding, lang)
    keys, systems = shared.read_systems(reader, key, [first, second])
    settings = Settings(keep_singletons, match, mention_type, reader.is_corefud(key))
    keys = shared.with_heads(keys, systems.values(), model, settings)
    a, b = (score_documents(keys, responses, settings) for responses in systems.values())
    result = {}
    for metric in (*METRICS, "conll"):
        if test == Test.randomization:
            found = significance.randomization_test(a, b, metric, trials=trials, seed=seed)
        else:
            found = significance.paired_t_test(a, b, metric)
        result[metric] = found.as_dict()
    if test == Test.randomization and len(keys) < significance.FEWEST_DOCUMENTS:
        tell(
            f"Warning: The test swaps whole documents, and with fewer than "
            f"{significance.FEWEST_DOCUMENTS} no difference can be significant."
        )
    what = "F1, approximate randomization" if test == Test.randomization else "Mean F1, t-test"
    title = f"{what}; {shared.describe(keys, settings)}; * p < {significance.LEVEL}"
    shared.show(result, [comparison_table(result, list(systems), title)], as_json)
