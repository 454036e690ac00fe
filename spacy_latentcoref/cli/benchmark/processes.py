"""How much faster `latentcoref resolve` is on two processes, by the wall clock."""

import filecmp
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from spacy_latentcoref.cli.batch.pool import ONE_THREAD
from spacy_latentcoref.cli.benchmark.tools import Figures
from spacy_latentcoref.errors import LatentCorefError


def speed_up(model: str, pretrained: str | None, texts: list[str], copies: int) -> Figures:
    """Time the whole command, start-up included, on `copies` copies of the texts."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "texts.jsonl")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts) * copies)
        command = [sys.executable, "-m", "spacy_latentcoref", "resolve", str(source)]
        command += ["--model", model, *(["--pretrained", pretrained] if pretrained else [])]
        outputs = [Path(folder, f"{count}.jsonl") for count in (1, 2)]
        one, two = (
            _seconds([*command, "--output", str(output), "--processes", output.stem])
            for output in outputs
        )
        return {
            "documents": len(texts) * copies,
            "one_process_seconds": one,
            "two_processes_seconds": two,
            "speed_up": one / two,
            "same_output": filecmp.cmp(outputs[0], outputs[1], shallow=False),
        }


def _seconds(command: list[str]) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True)
    if done.returncode:
        raise LatentCorefError(f"`latentcoref resolve` failed:\n{done.stderr}")
    return time.perf_counter() - start
