"""The two halves of distillation: a teacher labels passages, and a student learns from them."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import load_config, minibatch
from thinc.api import Config
from tqdm import tqdm

from spacy_latentcoref.cli import training
from spacy_latentcoref.cli.batch.job import Job, Pipeline
from spacy_latentcoref.cli.batch.reading import read_records
from spacy_latentcoref.cli.batch.records import Rejected
from spacy_latentcoref.cli.batch.sources import find_sources
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.cli.train import DEFAULT_CONFIG, with_progress
from spacy_latentcoref.corpora.docbin import write_docs
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.model.encoder.files import check_extra
from spacy_latentcoref.model.training.teaching import teach
from spacy_latentcoref.text.documents.long import cut, tokenize, whole_text_components
from spacy_latentcoref.text.documents.reading import for_pipeline, read_prose

# About as many characters as an encoder reads at once.
PASSAGE_LENGTH = 2_000
# A shard is the most work that an interruption loses.
_SHARD_PASSAGES = 128
_ENCODER_LEARN_RATE = 0.00003


def read_passages(texts: Path, field: str, encoding: str | None, language: str) -> list[str]:
    """All are read first, so that a bad file does not show after hours of labelling."""
    job, passages = Job(Pipeline.describe(""), text_field=field, encoding=encoding), list[str]()
    for source in find_sources([texts]):
        for record in read_records(job, source):
            if isinstance(record, Rejected):
                raise LatentCorefError(f"{record} Mend it, or take it out.")
            prose = for_pipeline(read_prose(record.text, source.markup, language)).text
            passages += filter(str.strip, cut(prose, PASSAGE_LENGTH))
    if not passages:
        raise InputError("There is no text here to learn from. Name other files.", texts)
    return passages


def label(passages: Sequence[str], parser: Language, teacher: str, folder: Path) -> Path:
    """A parsed corpus in `folder`. Shards are named by what made them, and are not made twice."""
    corpus, component = folder / "train", _component(teacher, parser.lang or "xx")
    made_by = _digest(component.to_bytes(), json.dumps(parser.meta, default=str).encode())
    shards = {
        corpus / f"{n:05}-{_digest(made_by.encode(), ascii(own).encode())}.spacy": own
        for n, own in enumerate(minibatch(passages, _SHARD_PASSAGES))
    }
    for stale in set(corpus.glob("*.spacy")) - set(shards):
        stale.unlink()
    missing = [path for path in shards if not path.exists()]
    tell(f"Labelling {sum(len(shards[path]) for path in missing):,} of {len(passages):,} passages.")
    for path in tqdm(missing, unit=" shards", leave=False, disable=None):
        tokenized = (tokenize(parser, text) for text in shards[path])
        docs = list(parser.pipe(tokenized, batch_size=16, disable=whole_text_components(parser)))
        teach(component.resolver, docs)
        write_docs(docs, path)
    return corpus


def stages(pretrained: str, language: str, epochs: int) -> list[Config]:
    """A portable encoder learns in torch, and is then exported for one more pass."""
    model = _component(pretrained, language).resolver
    first, last = (load_config(DEFAULT_CONFIG, {"nlp.lang": language}) for _ in range(2))
    first["components"][training.NAME]["pretrained"] = pretrained
    first["training"]["max_epochs"], last["training"]["max_epochs"] = epochs, 1
    if not (portable := model.parts.portable_encoder):
        return [first]
    check_extra("accurate")
    block = dict(model.recipe["encoder"])
    _parts(last)["encoder"] = dict(block)
    del block["window"], block["overlap"]
    _parts(first)["encoder"] = block | {
        "@architectures": "latentcoref.Encoder.v1",
        "int8": False,
        "adapted_layers": list(range(1, portable.settings.selection.depth + 1)),
        "rank": 0,
        "learn": True,
        "learn_rate": _ENCODER_LEARN_RATE,
    }
    return [first, last]


def learn(configs: Iterable[Config], corpus: Path, folder: Path) -> Language:
    """Each stage goes on from the one before, and has a checkpoint."""
    earlier, shards = None, [path.name.encode() for path in sorted(corpus.glob("*.spacy"))]
    run = _digest(*shards)
    for number, config in enumerate(configs, 1):
        run = _digest(run.encode(), config.to_str(interpolate=False).encode())
        config["paths"]["train"] = str(corpus)
        if earlier is not None:
            config["components"][training.NAME]["pretrained"] = str(earlier)
        tell(f"Training, stage {number}.")
        nlp = training.train(config, checkpoint=folder / f"{run}.npz", progress=with_progress)
        nlp.get_pipe(training.NAME).to_disk(earlier := folder / run)  # type: ignore[attr-defined]
    return nlp


def _component(pretrained: str, language: str) -> Any:
    return spacy.blank(language).add_pipe(training.NAME, config={"pretrained": pretrained})


def _parts(config: Config) -> dict[str, Any]:
    return config["initialize"]["components"][training.NAME]


def _digest(*parts: bytes) -> str:
    return hashlib.blake2b(b"\0".join(parts), digest_size=8).hexdigest()
