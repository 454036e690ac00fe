import pytest
from spacy.util import registry

from spacy_latentcoref import LatentCorefError, factories  # noqa: F401


@pytest.mark.parametrize(
    ("function", "argument", "good", "bad"),
    [
        ("BoundedAntecedents", "window", [0, 500], [-1, 2.5, "9", None, 10**12]),
        ("BoundedAntecedents", "pronoun_window", [0], [-1]),
        ("BoundedAntecedents", "indexed", [0], [-1, True]),
        ("PaperFeatures", "bits", [1, 24], [0, 64, 22.0]),
        ("RichFeatures", "bits", [1, 16], [-1, 40]),
        ("RichFeatures", "lexical", [False], ["false", None]),
        ("InflectedFeatures", "bits", [1, 16], [-1, 40]),
        ("NetworkScorer", "mention_width", [1], [0, 10**9]),
        ("NetworkScorer", "arc_width", [1], [0]),
        ("NetworkScorer", "context_width", [1], [0]),
        ("NetworkScorer", "dropout", [0, 0.9], [1, -0.1, float("nan")]),
        ("NetworkScorer", "feature_dropout", [0], [1.0]),
        ("NetworkScorer", "learn_rate", [1], [-1, float("inf"), "0.1"]),
        ("NetworkScorer", "weight_decay", [0], [-1]),
        ("PairCost", "weight", [0, 0.5], [-1, "100"]),
        ("EntityMention", "width", [1], [0, 1.5]),
    ],
)
def test_an_argument_out_of_range_is_named(function, argument, good, bad):
    table = registry.architectures if function.endswith("Scorer") else registry.misc
    make = table.get(f"latentcoref.{function}.v1")
    for value in good:
        make(**{argument: value})
    for value in bad:
        with pytest.raises(LatentCorefError, match=rf"{function}\.v1 has {argument} = .*Give"):
            make(**{argument: value})
