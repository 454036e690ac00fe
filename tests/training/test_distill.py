"""Learning from a teacher's beliefs about unlabelled text."""

from dataclasses import replace

import numpy as np
import pytest
import spacy
from typer.testing import CliRunner

from spacy_latentcoref import keys
from spacy_latentcoref.cli import app, distilling
from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.evaluation.metrics import Scores
from spacy_latentcoref.model import recipe
from spacy_latentcoref.model.scorers.descent import add_gradients
from spacy_latentcoref.model.scorers.instance import Labelling
from spacy_latentcoref.model.training.teaching import teach
from spacy_latentcoref.model.training.trainer import Trainer
from spacy_latentcoref.structures.arcs import RIGHT
from tests.training import small


@pytest.fixture
def student(parser, tmp_path):
    config = small.config("default", small.corpus(parser), **{"training.max_epochs": 1})
    config["initialize"]["components"]["latent_coref"]["detector"] = small.ALL_NP
    small.loop.train(config).get_pipe("latent_coref").to_disk(tmp_path / "student")
    return tmp_path / "student"


@pytest.fixture
def texts(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for number, record in enumerate(small.records("dev")):
        (folder / f"{number}.txt").write_text(record["text"], encoding="utf-8")
    return folder


def distill(*arguments, code=0):
    result = CliRunner().invoke(app, ["distill", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def component(pretrained):
    return spacy.blank("en").add_pipe("latent_coref", config={"pretrained": str(pretrained)})


def instance_of(parser, text):
    doc, model = parser(text), component("en_fast").resolver
    teach(model, [doc])
    trainer = Trainer(model, keys.CLUSTER_PREFIX)
    return trainer, next(trainer.instances(doc))


def test_a_teachers_doubt_is_kept(parser):
    _, instance = instance_of(parser, "Mia met Anna. She smiled.")
    arcs = instance.inputs.arcs
    beliefs = {
        int(arcs.antecedent[(arcs.anaphor == 2) & (labels == RIGHT)][0]): shares[2]
        for labels, shares in instance.labellings[:2]
    }
    assert set(beliefs) == {0, 1}
    assert 0.9 < sum(beliefs.values()) <= 1.001


def test_the_loss_is_the_weighted_sum_of_the_labellings(parser):
    trainer, instance = instance_of(parser, "Mia met Anna. She smiled at her.")
    scorer = trainer.learner.optimizer.model

    def loss(*labellings):
        for layer in scorer.walk():
            layer.attrs["random"] = np.random.default_rng(0)
        own = replace(instance, labels=first, labellings=labellings)
        return add_gradients(scorer, trainer.model.parts.structure, own)

    (first, _), (second, _), _ = instance.labellings
    ones = np.ones(len(instance.mentions), np.float32)
    mixed = loss(Labelling(first, 0.7 * ones), Labelling(second, 0.3 * ones))
    assert mixed == pytest.approx(0.7 * loss() + 0.3 * loss(Labelling(second, ones)), rel=1e-4)


def test_a_student_comes_closer_to_its_teacher(parser, student, texts, tmp_path):
    distill(
        texts, tmp_path / "out", "--teacher", "en_fast", "--pretrained", student, "--epochs", 12
    )
    docs = [component("en_fast")(parser(own["text"])) for own in small.records("dev")[:30]]

    def agreement(pretrained):
        scores, own = Scores(), component(pretrained)
        for doc in docs:
            scores.add(clusters_of(doc), clusters_of(own(doc.copy())))
        return scores.as_dict()["conll"]

    assert agreement(tmp_path / "out") > agreement(student) + 0.1
    assert not list(tmp_path.glob(".*"))


def test_labelling_resumes_and_notices_changed_texts(parser, tmp_path, monkeypatch):
    taught = []
    monkeypatch.setattr(distilling, "_SHARD_PASSAGES", 2)
    monkeypatch.setattr(distilling, "teach", lambda m, docs: taught.extend(docs) or teach(m, docs))
    passages = ["Mia lost her key.", "Go!", "The firm fired its staff.", "They left."]
    distilling.label(passages, parser, "en_fast", tmp_path)
    passages[3] = "He left."
    corpus = distilling.label(passages, parser, "en_fast", tmp_path)
    assert len(taught) == 6
    assert [doc.text for doc in read_docs(corpus, parser.vocab)] == passages


def test_markup_is_not_learnt_from_and_nothing_else_is_lost(tmp_path):
    prose = "Mia lost her key. " * 300
    (tmp_path / "a.md").write_text(f"```\nit = 1\n```\n\n{prose.replace('her', '*her*')}")
    passages = distilling.read_passages(tmp_path, "text", None, "en")
    assert max(map(len, passages)) <= distilling.PASSAGE_LENGTH
    assert "".join(passages).split() == prose.split()


def test_a_bad_file_stops_it_before_any_work(texts, tmp_path):
    (texts / "z.jsonl").write_text('{"text": "Fine."}\n{"body": "Not."}\n')
    assert "z.jsonl, line 2" in distill(texts, tmp_path / "out", "--pretrained", "en_fast", code=1)
    assert not list(tmp_path.glob(".*"))


def test_the_default_models_encoder_learns_too(parser, tmp_path):
    for module in ("torch", "transformers", "onnx"):
        pytest.importorskip(module, reason="needs the extra [accurate]")
    (tmp_path / "a.txt").write_text("The tenant signed the lease. She must return it by May.")
    arguments = ["distill", f"{tmp_path}/a.txt", f"{tmp_path}/out", "--teacher", "en_fast"]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    if "Cannot get" in result.output:
        pytest.skip("needs the default model's pretrained encoder from the Hugging Face hub")
    assert result.exit_code == 0, result.output
    nlp = spacy.load(tmp_path / "out")
    new, old = (own.resolver for own in (nlp.get_pipe("latent_coref"), component("en")))
    assert recipe.complete(new.recipe) == recipe.complete(old.recipe)
    assert new.reliability == old.reliability
    learnt, packaged = (own.parts.portable_encoder.in_8_bits({}) for own in (new, old))
    assert learnt.to_bytes() != packaged.to_bytes()
    assert nlp("Mia lost her key.")._.coref.resolve().text == "Mia lost Mia's key."
