import pytest

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.cli import training as loop
from tests.training import small


def trained(corpus, variant="default", epochs=3, **options):
    config = small.config(variant, corpus, **{"training.max_epochs": epochs})
    config["initialize"]["components"]["latent_coref"]["detector"] = small.ALL_NP
    return loop.train(config, **options).get_pipe("latent_coref").to_bytes()


def test_a_run_that_is_stopped_goes_on_to_the_same_weights(parser, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_latentcoref.model.training.checkpoint._SECONDS_BETWEEN", -1)
    monkeypatch.setattr("spacy_latentcoref.model.training.corpus.BATCH_TOKENS", 300)
    corpus, file, epochs = small.corpus(parser), tmp_path / "run.npz", []

    def stopping(batches, epoch):
        for number, batch in enumerate(batches):
            if (epoch, number) == (2, 2):
                raise KeyboardInterrupt
            yield batch

    with pytest.raises(KeyboardInterrupt):
        trained(corpus, checkpoint=file, progress=stopping)
    resumed = trained(corpus, checkpoint=file, report=lambda epoch, *_: epochs.append(epoch))
    assert epochs == [2, 3]
    assert resumed == trained(corpus) == trained(corpus, checkpoint=file)


def test_the_checkpoint_of_another_run_is_refused_and_kept(parser, tmp_path):
    file = tmp_path / "run.npz"
    trained(small.corpus(parser), epochs=2, checkpoint=file)
    before = file.read_bytes()
    for corpus, epochs in ((small.corpus(parser, "dev"), 9), (small.corpus(parser), 1)):
        with pytest.raises(LatentCorefError, match="is of a run with other settings"):
            trained(corpus, epochs=epochs, checkpoint=file)
    with pytest.raises(LatentCorefError, match="Only the network"):
        trained(small.corpus(parser), "ranking_latent", checkpoint=file)
    assert file.read_bytes() == before
