"""The layers of the network. Those over arcs take and give their gradients as `Rows`."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from spacy_latentcoref.features.base import Features
from spacy_latentcoref.model.scorers import kernels
from spacy_latentcoref.model.scorers.instance import Rows
from spacy_latentcoref.model.scorers.parameters import gradient, parameter
from spacy_latentcoref.structures.arcs import DUMMY, Arcs


def affine(
    x: np.ndarray, weights: np.ndarray, bias: np.ndarray | int, is_train: bool
) -> np.ndarray:
    """BLAS is quicker, but in prediction a row must not depend on threads or on other rows."""
    if is_train:
        return x @ weights + bias
    out = np.empty((len(x), weights.shape[1]), dtype=np.float32)
    out[:] = bias
    if len(weights):
        kernels.add_product(x, weights, out)
    return out


def dropout_mask(layer: Model, shape: tuple[int, ...], rate: float) -> np.ndarray:
    kept = layer.attrs["random"].random(shape, dtype=np.float32) >= rate
    return kept * np.float32(1 / (1 - rate))


def dense(name: str, relu: bool) -> Model[np.ndarray, np.ndarray]:
    return Model(name, _dense, attrs={"relu": relu})


def _dense(layer: Model, x: np.ndarray, is_train: bool) -> tuple[np.ndarray, Callable]:
    weights, relu = parameter(layer, "dense"), layer.attrs["relu"]
    out = affine(x, weights, parameter(layer, "bias"), is_train)
    if relu:
        np.maximum(out, 0, out=out)

    def backprop(d_out: Rows) -> Rows:
        rows, d = d_out
        d = d * (out[rows] > 0) if relu else d
        gradient(layer, "dense")[:] += x[rows].T @ d
        gradient(layer, "bias")[:] += d.sum(axis=0)
        return Rows(rows, d @ weights.T)

    return out, backprop


def mention_layer(
    dropout: float, feature_dropout: float, name: str = "mention"
) -> Model[Features, np.ndarray]:
    """relu(the features' rows + the vectors' projection). The gradient is the vectors'."""
    attrs = {"dropout": dropout, "feature_dropout": feature_dropout}
    return Model(name, _mention, attrs={**attrs, "random": np.random.default_rng(0)})


def _mention(layer: Model, inputs: Features, is_train: bool) -> tuple[np.ndarray, Callable]:
    ids, vectors, weights = inputs.ids, inputs.vectors, parameter(layer, "dense")
    table, rate = parameter(layer, "table"), layer.attrs["dropout"]
    if is_train:
        share = np.float32(1 - layer.attrs["feature_dropout"])
        ids = np.where(
            dropout_mask(layer, ids.shape, layer.attrs["feature_dropout"]) > 0, ids, np.int32(-1)
        )
        kept = dropout_mask(layer, vectors.shape, rate)
        vectors, table = vectors * kept, table / share
    out = affine(vectors, weights, parameter(layer, "bias"), is_train)
    kernels.add_rows(ids, table, out)
    np.maximum(out, 0, out=out)
    if is_train:
        gate = (out > 0) * dropout_mask(layer, out.shape, rate)
        out *= gate

    def backprop(d_out: np.ndarray) -> np.ndarray:
        d = d_out * gate
        gradient(layer, "dense")[:] += vectors.T @ d
        gradient(layer, "bias")[:] += d.sum(axis=0)
        kernels.scatter_rows(ids, d / share, gradient(layer, "table"))
        return (d @ weights.T) * kept

    return out, backprop


def arc_layer() -> Model[tuple[np.ndarray, Arcs, Features], np.ndarray]:
    """relu(anaphor + antecedent + query * key + the arc's features), from the mentions' roles.

    The gradients are those of the roles and of the arcs' vectors.
    """
    return Model("arc", _arc)


def _arc(
    layer: Model, inputs: tuple[np.ndarray, Arcs, Features], is_train: bool
) -> tuple[np.ndarray, Callable]:
    (roles, arcs, features), weights = inputs, parameter(layer, "dense")
    out, table = affine(features.vectors, weights, 0, is_train), parameter(layer, "table")
    kernels.combine(roles, arcs.anaphor, arcs.antecedent, features.ids, table, out)

    def backprop(d_out: Rows) -> tuple[np.ndarray, Rows]:
        rows, d = d_out.rows, d_out.values * (out[d_out.rows] > 0)
        d_roles = np.zeros_like(roles)
        kernels.combine_backward(roles, arcs.anaphor[rows], arcs.antecedent[rows], d, d_roles)
        linking = arcs.antecedent[rows] != DUMMY
        rows, d = rows[linking], d[linking]
        kernels.scatter_rows(features.ids[rows], d, gradient(layer, "table"))
        gradient(layer, "dense")[:] += features.vectors[rows].T @ d
        return d_roles, Rows(rows, d @ weights.T)

    return out, backprop
