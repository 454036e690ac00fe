"""From a pretrained encoder and its adapters to the 8-bit one that ONNX Runtime runs, and back."""

from collections.abc import Mapping

import numpy as np

from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.model.encoder import probe
from spacy_latentcoref.model.encoder.files import WORDS, EncoderFiles
from spacy_latentcoref.model.encoder.graph import Weights, build_graph, linear_maps, rounded
from spacy_latentcoref.model.encoder.settings import PROJECTIONS, Settings
from spacy_latentcoref.util.storage import Bundle

Arrays = Mapping[str, np.ndarray]
_NORMS = {"mix_norm": "attention.output.LayerNorm", "norm": "output.LayerNorm"}
_WORD_PEAK = 127
# A multilingual vocabulary in floats would take most of a gigabyte.
_WORDS_AT_ONCE = 1 << 13


def exported(files: EncoderFiles, settings: Settings, adapters: Arrays, in_blocks: bool) -> Bundle:
    """The pretrained encoder with its adapters added in, and its tokenizer."""
    config, selection = files.config, settings.selection
    if config.get("hidden_act") != "gelu":
        raise WeightsError(f"Cannot export the encoder {files.place}: its activation is not gelu.")
    arrays = _pretrained(files, selection.depth)
    weights = Weights(
        arrays, {}, config["num_attention_heads"], config["layer_norm_eps"], in_blocks
    )
    ids = files.subwords.marked(probe.PROBE)
    embedded = np.concatenate([files.tensor(WORDS, slice(own, own + 1)) for own in ids])
    states = probe.run(weights, embedded, selection.depth)
    for n in selection.layers:
        found = probe.standard(states[f"{n}.states"], arrays[f"{n}.norm.weight"])
        arrays[f"{n}.mean"], arrays[f"{n}.spread"] = found
    for name, value in adapters.items():
        own, _, kind = name.rpartition(".")
        if kind != "up":
            arrays[f"{own}.weight"] += (
                (value @ adapters[f"{own}.up"]).T if kind == "down" else value
            )
    if not in_blocks:
        # The inputs of the other maps have no outliers worth the time.
        seen = probe.run(weights, embedded, selection.depth)
        wide = (name for name in seen if name.endswith(("expand", "contract")))
        weights.columns = {name: probe.column_scales(seen[name]) for name in wide}
    starts = range(0, config["vocab_size"], _WORDS_AT_ONCE)
    ends = [*starts[1:], config["vocab_size"]]
    blocks = (rounded(files.tensor(WORDS, rows), _WORD_PEAK) for rows in map(slice, starts, ends))
    stored = dict(
        zip(("words", "units"), map(np.concatenate, zip(*blocks, strict=True)), strict=True)
    )
    stored["graph"] = np.frombuffer(build_graph(weights, selection), np.uint8)
    stored["tokenizer"] = np.frombuffer(files.definition.encode(), np.uint8)
    return Bundle({"size": len(arrays["places"])}, stored)


def adapters_of(stored: Bundle, files: EncoderFiles, settings: Settings) -> dict[str, np.ndarray]:
    """The full-rank changes that make the pretrained encoder the stored one, to learn on from."""
    pretrained = _pretrained(files, settings.selection.depth)
    return {
        f"{name}.change": weight - pretrained[f"{name}.weight"]
        for name, weight in linear_maps(stored.arrays["graph"].tobytes()).items()
    }


def _pretrained(files: EncoderFiles, depth: int) -> dict[str, np.ndarray]:
    """All but the words, by the names that `Weights` has."""
    places = files.tensor("embeddings.position_embeddings.weight")[-files.n_places :]
    arrays = {"places": places + files.tensor("embeddings.token_type_embeddings.weight")[0]}
    paths = {"0.norm": "embeddings.LayerNorm"}
    for n in range(depth):
        own = PROJECTIONS | _NORMS
        paths |= {f"{n + 1}.{role}": f"encoder.layer.{n}.{path}" for role, path in own.items()}
    for name, path in paths.items():
        arrays |= {f"{name}.{kind}": files.tensor(f"{path}.{kind}") for kind in ("weight", "bias")}
    return arrays
