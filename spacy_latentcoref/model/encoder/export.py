"""Between an encoder that learns in torch and the portable one that weights carry."""

from dataclasses import replace

import numpy as np
import torch

from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.model.encoder.graph import Weights, build_graph, linear_maps
from spacy_latentcoref.model.encoder.projections import Projection, column_scales
from spacy_latentcoref.model.encoder.reader import Arrays, Reader
from spacy_latentcoref.model.encoder.settings import Settings
from spacy_latentcoref.model.encoder.source import Source
from spacy_latentcoref.util.storage import Bundle


def exported(source: Source, settings: Settings, adapters: Arrays) -> Bundle:
    """The pretrained encoder with its adapters added in, and its tokenizer."""
    if source.config.get("hidden_act") != "gelu":
        raise WeightsError(f"Cannot export the encoder {source.place}: its activation is not gelu.")
    reader = Reader(source, replace(settings, window=512), "cpu", int8=False, learning=False)
    config, embeddings = reader.model.config, reader.model.embeddings
    places = embeddings.position_embeddings.weight[reader.first_place :][: reader.size]
    tensors = {
        "words": embeddings.word_embeddings.weight,
        "places": places + embeddings.token_type_embeddings.weight[0],
    }
    modules = {"0.norm": embeddings.LayerNorm}
    for number, layer in enumerate(reader.model.encoder.layer, 1):
        if hasattr(layer.output, "LayerNorm"):
            modules[f"{number}.mix_norm"] = layer.attention.output.LayerNorm
            modules[f"{number}.norm"] = layer.output.LayerNorm
    for name, module in (modules | _projections(reader)).items():
        tensors |= {f"{name}.weight": module.weight, f"{name}.bias": module.bias}
    for number, (mean, spread) in reader.standards.items():
        tensors |= {f"{number}.mean": mean, f"{number}.spread": spread}
    arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
    for name in _projections(reader):
        if f"{name}.down" in adapters:
            change = (adapters[f"{name}.down"] @ adapters[f"{name}.up"]).T
        else:
            change = adapters.get(f"{name}.change", np.zeros(1, np.float32))
        arrays[f"{name}.weight"] = arrays[f"{name}.weight"] + change
    columns, heads = _columns(reader, adapters), config.num_attention_heads
    graph = build_graph(Weights(arrays, columns, heads, config.layer_norm_eps), settings.selection)
    files = {"graph": graph, "tokenizer": source.definition.encode()}
    stored = {name: np.frombuffer(data, np.uint8) for name, data in files.items()}
    return Bundle({"size": reader.size}, stored)


def adapters_of(stored: Bundle, source: Source, settings: Settings) -> Arrays:
    """The full-rank changes that make the pretrained encoder the stored one, to learn on from."""
    pretrained = _projections(Reader(source, settings, "cpu", int8=False, learning=False))
    return {
        f"{name}.change": weight - pretrained[name].weight.numpy()
        for name, weight in linear_maps(stored.arrays["graph"].tobytes()).items()
    }


def _projections(reader: Reader) -> dict[str, Projection]:
    return {own.name: own for own in reader.model.modules() if isinstance(own, Projection)}


def _columns(reader: Reader, adapters: Arrays) -> Arrays:
    """For the feed-forward maps. The inputs of the others have no outliers worth the time."""
    columns = {}

    def note(projection: Projection, inputs: tuple[torch.Tensor]) -> None:
        columns[projection.name] = column_scales(inputs[0].flatten(0, -2)).numpy()

    for name, projection in _projections(reader).items():
        if name.endswith(("expand", "contract")):
            projection.register_forward_pre_hook(note)
    reader.probe(adapters)
    return columns
