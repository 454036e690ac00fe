"""Reading the weights of earlier releases."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from spacy_latentcoref.util.storage import Bundle

Arrays = dict[str, np.ndarray]
_ENCODER_FEATURES, _ENSEMBLE = "latentcoref.EncoderFeatures.v1", "latentcoref.EnsembleScorer.v1"
# The revisions that the hub served when configs named none.
_REVISIONS = {"FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}
_RENAMED = {
    "roles": "roles.dense",
    "context": "context.dense",
    "output": "network.output",
}
_N_ROLES = 5


def _current_blocks(blocks: dict[str, Any]) -> dict[str, Any]:
    """With an encoder as a part of its own, and with one wide network for an ensemble."""
    blocks, features, scorer = dict(blocks), blocks["features"], blocks["scorer"]
    if features.get("@misc") == _ENCODER_FEATURES:
        blocks["features"], blocks["encoder"] = features["base"], features["encoder"]
        if features["span_epochs"]:
            epochs = features["span_epochs"]
            blocks["edges"] = {"@misc": "latentcoref.EncoderEdges.v1", "epochs": epochs}
    if blocks.get("encoder", {}).get("@architectures") == "latentcoref.FrozenEncoder.v1":
        revision = _REVISIONS.get(blocks["encoder"]["name"])
        renamed = {"@architectures": "latentcoref.Encoder.v1", "revision": revision}
        blocks["encoder"] = {**blocks["encoder"], **renamed}
    if scorer.get("@architectures") == _ENSEMBLE:
        blocks["scorer"] = {
            key: value * scorer["size"] if key.endswith("_width") else value
            for key, value in scorer["network"].items()
        }
    return blocks


def from_version_1(bundle: Bundle) -> Bundle:
    old, parts = bundle.meta, dict(bundle.parts)
    recipe, arrays = _current_blocks(old["recipe"]), parts["scorer"].arrays
    if old["recipe"]["scorer"].get("@architectures") == _ENSEMBLE:
        arrays = _side_by_side(arrays)
    arrays = {_RENAMED.get(name, name.replace("_", ".")): own for name, own in arrays.items()}
    parts["scorer"] = Bundle({}, {"entity.output": np.zeros(0), **arrays})
    if "features" in parts:
        learnt = parts.pop("features").arrays
        parts["edges"] = Bundle({}, {f"edges.{name}": own for name, own in learnt.items()})
    meta = {
        **old,
        "version": 2,
        "recipe": recipe,
        "features": _features_of_version_1(recipe["features"]),
        # An encoder added a thousand to the version of the features beside it.
        "feature_version": old["feature_version"] - 1000 * ("encoder" in recipe),
    }
    return Bundle(meta, bundle.arrays, parts)


def _features_of_version_1(block: dict[str, Any]) -> dict[str, Any]:
    known = json.loads(Path(__file__).with_name("version_1_features.json").read_bytes())
    sets = {"latentcoref.RichFeatures.v1": "rich" if block.get("lexical") else "neutral"}
    sets |= {f"latentcoref.{name}Features.v1": "soon" for name in ("Soon", "Arabic", "Chinese")}
    sets["latentcoref.PaperFeatures.v1"] = "paper"
    used = {**known.get(sets.get(block["@misc"]), {}), **known["any"]}
    return {kind: list(sizes.items()) for kind, sizes in used.items()}


def _side_by_side(stacked: Arrays) -> Arrays:
    """An ensemble's mean score is that of one network whose members' units never meet."""
    size, mention, _ = stacked["roles"].shape
    wide = {name: np.concatenate(list(own), axis=-1) for name, own in stacked.items()}
    apart = np.eye(size, dtype=np.float32)
    roles = stacked["roles"].reshape(size, mention, _N_ROLES, -1)
    wide["roles"] = np.einsum("kl,kmra->kmrla", apart, roles).reshape(size * mention, -1)
    wide["roles_bias"] = stacked["roles_bias"].reshape(size, _N_ROLES, -1).swapaxes(0, 1).ravel()
    context = np.einsum("kl,kac->kalc", apart, stacked["context"])
    wide["context"] = context.reshape(-1, len(wide["output"]))
    for name in ("output", "entity_output"):
        wide[name] = wide[name].astype(np.float32) / size
    return wide
