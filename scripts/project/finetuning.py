"""What a few labelled documents gain: LitBank fold 0, from trained weights and from nothing."""

import json
from itertools import islice
from pathlib import Path

from spacy.vocab import Vocab

from scripts.project import assets, prepare
from scripts.project.corpora import LITBANK
from scripts.project.running import json_of, update
from scripts.project.settings import METRICS, TRAINING, Settings
from scripts.project.workflow import train_pipeline
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.corpora.docbin import read_docs, write_docs
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.tables import Table
from spacy_latentcoref.weights import finder as weights


def finetune_litbank(settings: Settings) -> None:
    """No run sees dev, so each learns from just as many documents as its row says."""
    sizes = _sizes(settings)
    start = weights.find(settings.pretrained, "en")
    train, held_out = prepare.prepare(settings, [(LITBANK, "train"), (LITBANK, settings.split)])
    options = ["--seed", settings.seed, *(["--epochs", settings.epochs] if settings.epochs else [])]
    starts = {"nothing": [], settings.pretrained: ["--pretrained", settings.pretrained]}

    def scored(origin: str, size: int, *model: object) -> dict:
        command = ("evaluate", held_out, "--given", "parsed", *model)
        return {
            "start": origin,
            "documents": size,
            "no_singletons": json_of(*command),
            "singletons": json_of(*command, "--keep-singletons"),
        }

    untrained = ("--model", settings.pipeline, "--pretrained", settings.pretrained)
    runs = [scored(settings.pretrained, 0, *untrained)]
    for size in sizes:
        corpus = _first_documents(train, size)
        for origin, pretrained in starts.items():
            output = TRAINING / f"litbank-{size}-{'finetuned' if pretrained else 'from-nothing'}"
            train_pipeline(settings, corpus, output, [*options, *pretrained], [start])
            runs.append(scored(origin, size, "--model", output))
    _publish(runs, settings.split)


def _sizes(settings: Settings) -> list[int]:
    assets.require(settings.assets, LITBANK.assets)
    most, words = len(LITBANK.files(settings, "train")), settings.documents.split(",")
    if not all(word.strip().isdecimal() and 1 <= int(word) <= most for word in words):
        raise LatentCorefError(
            f"The variable documents is {settings.documents!r}. Give numbers from 1 to {most}, "
            "joined by commas."
        )
    return list(map(int, words))


def _first_documents(train: Path, size: int) -> Path:
    """The fold lists its documents in a shuffled order."""
    output = LITBANK.parsed(f"train-{size}")
    update(output, lambda: write_docs(islice(read_docs(train, Vocab()), size), output), [train])
    return output


def _publish(runs: list[dict], split: str) -> None:
    rows = [
        [run["start"], str(run["documents"])]
        + [f"{100 * run[scheme]['conll']:.1f}" for scheme in ("no_singletons", "singletons")]
        for run in runs
    ]
    header = ["Start", "Documents", "No singletons", "Singletons kept"]
    print(Table(f"CoNLL F1 on LitBank fold 0, {split}", header, rows))
    output = METRICS / "litbank" / f"finetuning-{split}.json"
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps({"format": 1, "runs": runs}, indent=2) + "\n")
    tell(f"Wrote {output}.")
