"""The cost of adding a document to an entity index in a file, early and late in a collection."""

import gc
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_latentcoref.cli.benchmark.chat import made_up_word
from spacy_latentcoref.cli.benchmark.speed import warm_pipeline
from spacy_latentcoref.cli.benchmark.tools import Figures, Stopwatch

if TYPE_CHECKING:
    from spacy_latentcoref.pipeline.index.records import Description, Sighting

EARLY = 100
_TIMED = 30


def adding_costs(model: str, pretrained: str | None, texts: Sequence[str], late: int) -> Figures:
    """The mean CPU time of the same documents from each place on. The two indexes take turns."""
    from spacy_latentcoref.pipeline.index.index import EntityIndex
    from spacy_latentcoref.pipeline.index.keys import Listed
    from spacy_latentcoref.pipeline.index.sightings import describe

    nlp = warm_pipeline(model, pretrained)
    listed, watch = Listed([], nlp.lang or ""), Stopwatch()
    docs = []
    for text in texts[:late]:
        docs.append(nlp(text))
        watch(f"resolving {len(docs) - 1}")
    timed = [i % len(docs) for i in range(_TIMED)]
    described = [describe(doc, listed) for doc in docs]
    with (
        tempfile.TemporaryDirectory() as folder,
        EntityIndex(Path(folder, "early.db")) as small,
        EntityIndex(Path(folder, "late.db")) as large,
    ):
        indexes = {"early": (small, EARLY), "late": (large, late)}
        for index, place in indexes.values():
            for i in range(1, place):
                # Filling need not wait for the disk, until its last document.
                index.store.execute(f"PRAGMA synchronous = {'OFF' if i < place - 1 else 'FULL'}")
                index.add_description(_varied(described[i % len(docs)], i), str(i))
        gc.collect()
        gc.freeze()  # One pass over the pipeline's objects would outweigh all that is timed.
        for step, i in enumerate(timed):
            for name in sorted(indexes, reverse=step % 2 == 0):
                index, place = indexes[name]
                watch("other")
                description = describe(docs[i], listed)
                watch(name)
                description = _varied(description, place + step)
                watch("other")
                index.add_description(description, str(place + step))
                watch(name)
        megabytes = Path(folder, "late.db").stat().st_size / 1e6
    first, last = watch.seconds["early"] / _TIMED, watch.seconds["late"] / _TIMED
    resolving = sum(watch.seconds[f"resolving {i}"] for i in timed) / _TIMED
    return {
        "places": [EARLY, late],
        "early_cpu_seconds": first,
        "late_cpu_seconds": last,
        "ratio": last / first,
        "resolving_cpu_seconds": resolving,
        "share_of_resolving": last / resolving,
        "file_megabytes": megabytes,
    }


def _varied(description: "Description", number: int) -> "Description":
    """Half of the full names are new in each copy. The others, and all surnames, come again."""
    from spacy_latentcoref.pipeline.index.keys import FULL

    def is_new(own: "Sighting") -> bool:
        return zlib.crc32(next(iter(own.keys)).encode()) % 2 == 1 and FULL in own.keys.values()

    word = made_up_word(number)
    new = {
        key: word.lower() + key
        for own in filter(is_new, description.sightings)
        for key, strength in own.keys.items()
        if strength == FULL
    }
    sightings = [
        own._replace(
            names=[word + name for name in own.names] if is_new(own) else own.names,
            keys={new.get(key, key): strength for key, strength in own.keys.items()},
            clues={new.get(clue, clue): weight for clue, weight in own.clues.items()},
        )
        for own in description.sightings
    ]
    return description._replace(sightings=sightings)
