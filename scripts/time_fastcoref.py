"""Time fastcoref's FCoref on one core, over untrained weights of its own size.

    pip install torch fastcoref "transformers<5"
    python scripts/time_fastcoref.py CORPUS [RUNS]

The corpus is a .spacy file or a folder of .txt files, which `latentcoref benchmark --corpus` takes
too. Run this in an environment of its own. It needs nothing of this project.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import spacy
import torch
from fastcoref import FCoref
from fastcoref.coref_models.modeling_fcoref import FCorefModel
from spacy.tokens import DocBin
from transformers import AutoConfig, AutoTokenizer

# FCoref's encoder is DistilRoBERTa, which is this one with six layers.
_ENCODER, _LAYERS = "FacebookAI/roberta-base", 6
_HEAD = {
    "max_segment_len": 512,
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
}


def untrained(nlp: spacy.Language) -> FCoref:
    config = AutoConfig.from_pretrained(_ENCODER, num_hidden_layers=_LAYERS)
    config.coref_head = _HEAD
    with tempfile.TemporaryDirectory() as folder:
        FCorefModel(config).save_pretrained(folder)
        AutoTokenizer.from_pretrained(_ENCODER).save_pretrained(folder)
        return FCoref(folder, "cpu", nlp, enable_progress_bar=False)


def read_texts(path: Path, nlp: spacy.Language) -> list[str]:
    if path.is_file() and path.suffix == ".spacy":
        return [doc.text for doc in DocBin().from_disk(path).get_docs(nlp.vocab)]
    return [file.read_text("utf-8") for file in sorted(path.glob("*.txt"))]


def main(corpus: str, runs: str = "3") -> None:
    nlp = spacy.blank("en")
    if not (texts := read_texts(Path(corpus), nlp)):
        sys.exit(f"{corpus} has no text. Give a .spacy file, or a folder of .txt files.")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model, seconds = untrained(nlp), []
    model.predict(texts[0])
    for _ in range(int(runs)):
        start = time.process_time()
        model.predict(texts)
        seconds.append(time.process_time() - start)
    tokens, median = [t for doc in nlp.pipe(texts) for t in doc], statistics.median(seconds)
    words = sum(not (token.is_punct or token.is_space) for token in tokens)
    print(f"{sum(model.model.num_parameters()) / 1e6:.1f} million parameters")
    print(f"{median:.1f} s of CPU (runs: {min(seconds):.1f} to {max(seconds):.1f})")
    print(f"{len(tokens):,} tokens, {words / median:,.0f} words a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
