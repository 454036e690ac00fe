"""A BERT-like encoder as an ONNX graph in 8 bits, which reads one window.

Its inputs are the vectors of the window's `words`, and the `rows` of attention that are wanted.
Its outputs are the standardised `states.N`, (subwords, width), and the `attention.N`, (heads, rows,
subwords).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from spacy_latentcoref.model.encoder.encoding import Selection

# Processors without VNNI add pairs of products in 16 bits, which weights of 8 bits would overflow.
_WEIGHT_PEAK = 63
_BLOCK, _BLOCK_PEAK = 128, 127
_RUNTIME = "com.microsoft"


@dataclass
class Weights:
    """In floats. A linear map or norm `N.role` has `N.role.weight` and `N.role.bias`."""

    arrays: Mapping[str, np.ndarray]
    # Some linear maps' inputs are divided by these, so that no one dimension takes all the range.
    columns: dict[str, np.ndarray]
    heads: int
    epsilon: float
    # Each block of a row is rounded on its own. That is a sixth slower, and several times as exact
    # for a deep encoder, whose outliers no scaling of columns tames.
    in_blocks: bool = False


def build_graph(weights: Weights, selection: Selection) -> bytes:
    graph, outputs = _Graph(weights), []
    states = graph.embedded()
    for layer in range(1, selection.depth + 1):
        query, key = (graph.dense(f"{layer}.{role}", states) for role in ("query", "key"))
        if any(own == layer for own, _ in selection.heads):
            outputs.append(graph.attention(f"attention.{layer}", query, key))
        if layer < selection.depth or layer in selection.layers:
            states = graph.rest_of_layer(layer, states, query, key)
        if layer in selection.layers:
            outputs.append(graph.standardised(layer, states))
    info = helper.make_tensor_value_info
    whole = helper.make_graph(
        graph.nodes,
        "encoder",
        [
            info("words", TensorProto.FLOAT, ["n_words", graph.width]),
            info("rows", TensorProto.INT64, ["n_rows"]),
        ],
        [info(name, TensorProto.FLOAT, None) for name in outputs],
        list(graph.constants.values()),
    )
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole, opset_imports=operators, ir_version=8).SerializeToString()


def linear_maps(graph: bytes) -> dict[str, np.ndarray]:
    """The weights that `build_graph` was given, but for rounding: (outputs, inputs) by `N.role`."""
    stored = onnx.load_from_string(graph).graph.initializer
    own = {tensor.name: numpy_helper.to_array(tensor) for tensor in stored}
    names = [name.removesuffix(".whole") for name in own if name.endswith(".whole")]
    return {
        n: (own[f"{n}.whole"] * own[f"{n}.units"]).T * own.get(f"{n}.columns", 1) for n in names
    }


def rounded(matrix: np.ndarray, peak: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and each row's unit."""
    units = (np.abs(matrix).max(axis=1).clip(min=1e-8) / peak).astype(np.float32)
    return np.round(matrix / units[:, None]).astype(np.int8), units


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights, self.arrays = weights, weights.arrays
        self.width = self.arrays["places"].shape[1]
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}

    def embedded(self) -> str:
        count = self.node("Shape", "words", end=1)
        places = self.node("Slice", self.given("places"), self.ints(0), count)
        return self.norm("0.norm", self.node("Unsqueeze", "words", self.ints(0)), places)

    def rest_of_layer(self, layer: int, states: str, query: str, key: str) -> str:
        value, heads = self.dense(f"{layer}.value", states), self.weights.heads
        mixed = self.node("MultiHeadAttention", query, key, value, domain=_RUNTIME, num_heads=heads)
        states = self.norm(f"{layer}.mix_norm", self.dense(f"{layer}.mix", mixed), states)
        wide = self.node("Gelu", self.dense(f"{layer}.expand", states), domain=_RUNTIME)
        return self.norm(f"{layer}.norm", self.dense(f"{layer}.contract", wide), states)

    def attention(self, name: str, query: str, key: str) -> str:
        size = self.width // self.weights.heads
        split = self.ints(-1, self.weights.heads, size)
        query = self.node("Gather", self.node("Reshape", query, split), "rows")
        query = self.node("Mul", query, self.constant("scale", np.float32(size**-0.5)))
        query = self.node("Transpose", query, perm=[1, 0, 2])
        key = self.node("Transpose", self.node("Reshape", key, split), perm=[1, 0, 2])
        scores = self.node("FusedMatMul", query, key, domain=_RUNTIME, transB=1)
        return self.node("Softmax", scores, output=name)

    def standardised(self, layer: int, states: str) -> str:
        flat = self.node("Squeeze", states, self.ints(0))
        centred = self.node("Sub", flat, self.given(f"{layer}.mean"))
        return self.node("Div", centred, self.given(f"{layer}.spread"), output=f"states.{layer}")

    def dense(self, name: str, inputs: str) -> str:
        n_outputs, n_inputs = self.arrays[f"{name}.weight"].shape
        if self.weights.in_blocks and n_inputs % _BLOCK == 0:
            whole, units = rounded(self.arrays[f"{name}.weight"].reshape(-1, _BLOCK), _BLOCK_PEAK)
            unsigned = (whole.view(np.uint8) ^ 0x80).reshape(n_outputs, -1, _BLOCK)
            given = self.constant(f"{name}.blocks", unsigned), self.constant(f"{name}.units", units)
            sizes = {"K": n_inputs, "N": n_outputs, "bits": 8, "block_size": _BLOCK}
            operands = inputs, *given, "", "", self.given(f"{name}.bias")
            return self.node("MatMulNBits", *operands, domain=_RUNTIME, accuracy_level=4, **sizes)
        columns = self.weights.columns.get(name, np.ones(1, np.float32))
        if name in self.weights.columns:
            inputs = self.node("Mul", inputs, self.constant(f"{name}.columns", 1 / columns))
        whole, units = rounded(self.arrays[f"{name}.weight"] * columns, _WEIGHT_PEAK)
        return self.node(
            "DynamicQuantizeMatMul",
            inputs,
            self.constant(f"{name}.whole", whole.T),
            self.constant(f"{name}.units", units),
            "",
            self.given(f"{name}.bias"),
            domain=_RUNTIME,
        )

    def norm(self, name: str, inputs: str, residual: str) -> str:
        gain, bias = self.given(f"{name}.weight"), self.given(f"{name}.bias")
        summed = self.node("Add", inputs, residual)
        return self.node("LayerNormalization", summed, gain, bias, epsilon=self.weights.epsilon)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = attributes.pop("output", None) or f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def given(self, name: str) -> str:
        return self.constant(name, self.arrays[name])

    def ints(self, *values: int) -> str:
        return self.constant(str(values), np.array(values, np.int64))

    def constant(self, name: str, value: Any) -> str:
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name
