"""What the plugin costs before its first result, and what it costs those who do not use it."""

import errno
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from spacy_latentcoref.cli.benchmark.tools import (
    WARM_UP,
    Figures,
    peak_megabytes,
    resident_megabytes,
)
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.pipeline.loading import RESOLVER, load_pipeline, load_spacy, resolver_name

# A script, because any function of ours would have imported the package before the clock starts.
_UNUSED = """
import json, sys, time
from importlib.metadata import distribution
import spacy
points = [p for p in distribution("spacy-latentcoref").entry_points if p.group.startswith("spacy")]
before, start = set(sys.modules), time.process_time()
for point in points:
    point.load()
seconds = time.process_time() - start
modules = sorted(set(sys.modules) - before)
spacy.load(sys.argv[1])(sys.argv[2])
print(json.dumps({
    "cpu_seconds": seconds,
    "share_of_first_result": seconds / time.process_time(),
    "modules_imported": len(modules),
    "other_packages_imported": sorted(
        {name.split(".")[0] for name in modules} - {"spacy_latentcoref", *sys.stdlib_module_names}
    ),
}))
"""


def warm_up(model: str, pretrained: str | None) -> Figures:
    from spacy_latentcoref.pipeline import warming

    return {"entries": warming.warm_up(load_pipeline(model, pretrained))}


def first_result(
    model: str, pretrained: str | None, cache: Path, read_only: bool = False, text: str = WARM_UP
) -> Figures:
    """Load the pipeline and use it; then add the resolver and use it again, with this cache."""
    os.environ.update(LATENTCOREF_CODE_CACHE=str(cache), LATENTCOREF_COMPILE="auto")
    start, cpu_at_start = time.perf_counter(), time.process_time()
    nlp = load_spacy(model)
    if resolver_name(nlp):
        raise LatentCorefError(
            f"'{model}' has the resolver already, so what that adds cannot be told apart. Give "
            "--model a pipeline without it, and --pretrained its weights."
        )
    doc = nlp(text)
    if read_only:
        sys.addaudithook(_refuse_writing)
    loaded, cpu, memory = time.perf_counter(), time.process_time(), resident_megabytes()
    nlp.add_pipe(RESOLVER, config={"pretrained": pretrained} if pretrained else {})(doc)
    from spacy_latentcoref.util.jit import usage

    return {
        "tokens": len(doc),
        "pipeline_seconds": loaded - start,
        "pipeline_cpu_seconds": cpu - cpu_at_start,
        "pipeline_megabytes": memory,
        "added_seconds": time.perf_counter() - loaded,
        "added_cpu_seconds": time.process_time() - cpu,
        "added_megabytes": peak_megabytes() - memory,
        "loops_loaded": usage.loaded,
        "loops_compiled": usage.compiled,
        "plain_cpu_seconds": usage.plain_seconds,
    }


def _refuse_writing(event: str, args: tuple[Any, ...]) -> None:
    """As a read-only file system would. Permissions would not hold back root."""
    opens_to_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
    if (opens_to_write and args[0] != os.devnull) or event in ("os.mkdir", "os.rename"):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), args[0])


def unused(model: str) -> Figures:
    """spaCy imports every plugin's entry points when it builds any pipeline: time that."""
    output = subprocess.check_output(
        [sys.executable, "-c", _UNUSED, model, data_of("en", "samples")["sentence"]]
    )
    return json.loads(output.splitlines()[-1])
