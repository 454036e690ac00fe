"""Rebuilding the packaged weights `multilingual`."""

from spacy.util import load_config

from scripts import ship_weights
from scripts.multilingual import calibration, corpora
from scripts.multilingual.parsing import PIPELINES
from scripts.project import prepare
from scripts.project.running import update
from scripts.project.settings import CONFIGS, CORPORA, TRAINING, Settings
from spacy_latentcoref.cli import training
from spacy_latentcoref.errors import LatentCorefError

_NAME = "multilingual"
# No command fetches these.
_ASSETS = (_NAME, "ancora3", "work", "pronouns", "ud-arabic-pud")


def weights_multilingual(settings: Settings) -> None:
    """A run that was stopped passes over what is parsed, and goes on from its checkpoint."""
    if missing := [name for name in _ASSETS if not (settings.assets / name).is_dir()]:
        raise LatentCorefError(
            f"{settings.assets} has no {', '.join(missing)}. Put these corpora there: "
            "docs/multilingual.md says what they are."
        )
    for name in PIPELINES.values():
        prepare.pipeline_files(name)
    corpora.main(settings.assets, CORPORA / _NAME)
    config, output = CONFIGS / f"{_NAME}.cfg", TRAINING / _NAME
    checkpoint = output.with_suffix(".npz")

    def fit() -> None:
        training.train(load_config(config), checkpoint=checkpoint).to_disk(output)
        # Calibrated as it will run: frozen, and in 8 bits.
        calibration.main(settings.assets, str(output))
        checkpoint.unlink()

    update(output, fit, [config, CORPORA / _NAME], force=settings.force)
    ship_weights.main(output, _NAME)
