"""What the plugin costs before its first result, and what it costs those who do not use it."""

import json
import subprocess
import sys
import time

from spacy_latentcoref.benchmark.tools import WARM_UP, Figures, peak_megabytes, resident_megabytes
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.loading import RESOLVER, load_spacy, resolver_name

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
spacy.load(sys.argv[1])("Mia lost her key.")
print(json.dumps({
    "cpu_seconds": seconds,
    "share_of_first_result": seconds / time.process_time(),
    "modules_imported": len(modules),
    "other_packages_imported": sorted(
        {name.split(".")[0] for name in modules} - {"spacy_latentcoref", *sys.stdlib_module_names}
    ),
}))
"""


def first_result(model: str, pretrained: str | None) -> Figures:
    """Load the pipeline and use it; then add the resolver and use it again."""
    start = time.perf_counter()
    nlp = load_spacy(model)
    if resolver_name(nlp):
        raise LatentCorefError(
            f"'{model}' has the resolver already, so what that adds cannot be told apart. Give "
            "--model a pipeline without it, and --pretrained its weights."
        )
    nlp(WARM_UP)
    loaded, cpu, memory = time.perf_counter(), time.process_time(), resident_megabytes()
    nlp.add_pipe(RESOLVER, config={"pretrained": pretrained} if pretrained else {})
    nlp(WARM_UP)
    return {
        "pipeline_seconds": loaded - start,
        "pipeline_megabytes": memory,
        "added_seconds": time.perf_counter() - loaded,
        "added_cpu_seconds": time.process_time() - cpu,
        "added_megabytes": peak_megabytes() - memory,
    }


def unused(model: str) -> Figures:
    """spaCy imports every plugin's entry points when it builds any pipeline: time that."""
    output = subprocess.check_output([sys.executable, "-c", _UNUSED, model])
    return json.loads(output.splitlines()[-1])
