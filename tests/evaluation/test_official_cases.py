"""The command's JSON against the values that the two official scorers gave."""

import json

import pytest


@pytest.mark.parametrize(
    ("name", "fewest", "tolerance"),
    [("conll-scorer-cases", 38, 2e-6), ("corefud-scorer-cases", 63, 1e-4)],
)
def test_every_case_agrees(corpus, cli, name, fewest, tolerance):
    folder = corpus(name)
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) >= fewest
    for response, case in cases.items():
        options = ["--keep-singletons", "--match", case.pop("match", "exact")]
        result = cli.json("score", folder / case.pop("key"), folder / response, *options)
        for metric, expected in case.items():
            found = {measure: result[metric][measure] for measure in expected}
            assert found == pytest.approx(expected, abs=tolerance), (response, metric)
