"""What the packaged models, and a pipeline that a release saved, give on fixed parsed Docs.

A change that is meant to alter results pins them again (`python -m tests.pipeline.test_pinned`),
and its commit says why. The Docs and the saved pipeline are never replaced.
"""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from tests.pipeline.plain import alone, output
from tests.training import small

PINNED = Path(__file__).parent / "pinned"
# Each model with the language of its Docs.
MODELS = {"en_fast": "en", "de": "de", "nl": "nl", "nb": "nb", "xx": "nl", "fine-tuned": "en"}
WITH_ENCODERS = ("en", "en_accurate")


def pipeline(name):
    if name == "fine-tuned":
        return spacy.load(PINNED / name)
    return alone(MODELS.get(name, "en"), pretrained=name)


def links(nlp):
    """For each Doc, each linked mention's antecedent and the probability of that link."""
    found = []
    for doc in nlp.pipe(DocBin().from_disk(PINNED / f"{nlp.lang}.spacy").get_docs(nlp.vocab)):
        found.append({})
        for ranges, attrs in output(doc).values():
            names = [f"{start}:{end}" for start, end in ranges]
            for own in zip(names, attrs["antecedents"], attrs["probabilities"], strict=True):
                if own[1] >= 0:
                    found[-1][f"{own[0]} {names[own[1]]}"] = own[2]
    return found


def pinned(name):
    return json.loads((PINNED / f"{name}.json").read_text())


@pytest.mark.parametrize("name", MODELS)
def test_the_links_are_the_pinned_ones(name):
    assert sum(map(len, pinned(name))) > 50
    assert links(pipeline(name)) == [pytest.approx(own, abs=0.002) for own in pinned(name)]


@pytest.mark.parametrize("name", WITH_ENCODERS)
def test_a_model_with_an_encoder_keeps_nearly_all_its_links(name):
    """Its arithmetic depends on the processor, so close decisions may fall the other way."""
    if name == "en_accurate":
        pytest.importorskip("onnx", reason="needs the extra [hub]")
    pairs = list(zip(links(pipeline(name)), pinned(name), strict=True))
    same = sum(len(found.keys() & expected.keys()) for found, expected in pairs)
    assert same >= 0.95 * sum(max(map(len, pair)) for pair in pairs)


def test_the_saved_pipeline_can_be_fine_tuned_further(parser, tmp_path):
    nlp, losses = pipeline("fine-tuned"), []
    examples = [Example(doc, doc) for doc in small.gold(parser, "dev")]
    for _ in range(8):
        losses.append(nlp.get_pipe("latent_coref").update(examples)["latent_coref"])
    assert losses[-1] < losses[0]
    nlp.to_disk(tmp_path)
    assert links(spacy.load(tmp_path)) == links(nlp) != pinned("fine-tuned")


if __name__ == "__main__":
    for model in [*MODELS, *WITH_ENCODERS]:
        lines = ",\n".join(map(json.dumps, links(pipeline(model))))
        (PINNED / f"{model}.json").write_text(f"[{lines}]\n")
