"""The layers of a BERT, RoBERTa or XLM-R model as an ONNX graph with int8 weights."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from corefkit.arrays import Array, Floats

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_LARGEST_WEIGHT = 63
"""Seven bits: with eight, the products overflow on processors that lack VNNI."""


def serialized(
    config: Mapping[str, Any], weight: Callable[[str], Floats], layers: Sequence[int]
) -> bytes:
    """A graph from `embedded` [1, pieces, width] to the output of each of these layers."""
    graph = Graph(config, weight)
    outputs = [graph.normalized("embedded", "embeddings.LayerNorm")]
    for number in range(max(layers)):
        outputs.append(graph.layer(outputs[-1], f"encoder.layer.{number}"))
    width = config["hidden_size"]
    inputs = {"embedded": (TensorProto.FLOAT, [width])}
    return graph.serialized(inputs, [outputs[number] for number in layers], width)


def quantized(weights: Floats) -> tuple[Array, Floats]:
    """From [..., outputs, inputs]: the levels [..., inputs, outputs], and each output's scale."""
    scale = np.abs(weights).max(axis=-1).clip(1e-12) / _LARGEST_WEIGHT
    return np.round(weights / scale[..., None]).astype(np.int8).swapaxes(-1, -2), scale


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: Mapping[str, Any], weight: Callable[[str], Floats]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._config, self._weight = config, weight

    def serialized(
        self, inputs: Mapping[str, tuple[int, Sequence[int]]], outputs: Sequence[str], width: int
    ) -> bytes:
        """The model. An input has a type, and the dimensions that follow [1, pieces]."""

        def described(name: str, kind: int, shape: Sequence[int]) -> Any:
            return helper.make_tensor_value_info(name, kind, [1, "pieces", *shape])

        given = [described(name, *form) for name, form in inputs.items()]
        wanted = [described(name, TensorProto.FLOAT, [width]) for name in outputs]
        made = helper.make_graph(self.nodes, "encoder", given, wanted, self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        data: bytes = helper.make_model(
            made, opset_imports=versions, ir_version=8
        ).SerializeToString()
        return data

    def layer(self, x: str, name: str) -> str:
        projected = [self.dense(x, f"{name}.attention.self.{n}") for n in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *projected, domain=RUNTIME, num_heads=heads)
        x = self.node("Add", x, self.dense(attended, f"{name}.attention.output.dense"))
        x = self.normalized(x, f"{name}.attention.output.LayerNorm")
        wide = self.node("Gelu", self.dense(x, f"{name}.intermediate.dense"), domain=RUNTIME)
        x = self.node("Add", x, self.dense_by_row(wide, f"{name}.output.dense"))
        return self.normalized(x, f"{name}.output.LayerNorm")

    def dense(self, x: str, name: str) -> str:
        return self._product(x, name, "", self._weight(f"{name}.bias"))

    def dense_by_row(self, x: str, name: str) -> str:
        """As `dense`, with a scale for each piece.

        A few pieces have huge activations here, which would leave the others only a few levels.
        """
        largest = self.node("Max", self.node("ReduceMax", x, axes=[-1]), np.ones(1, np.float32))
        product = self._product(self.node("Div", x, largest), name)
        return self.node("Add", self.node("Mul", product, largest), self._weight(f"{name}.bias"))

    def normalized(self, x: str, name: str) -> str:
        gain, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        epsilon = self._config["layer_norm_eps"]
        return self.node("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _product(self, x: str, name: str, *more: Any) -> str:
        matrix = quantized(self._weight(f"{name}.weight"))
        return self.node("DynamicQuantizeMatMul", x, *matrix, *more, domain=RUNTIME)

    def _constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name
