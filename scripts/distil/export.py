"""Write the trained student into the package, as an ONNX graph with int8 weights."""

import numpy as np
import torch
from onnx import TensorProto

from corefkit.arrays import Floats
from corefkit_neural.encoder.graph import RUNTIME, Graph, quantized
from corefkit_neural.encoder.minilm import GRAPH, TOKENIZER, WIDTH
from scripts.distil import student
from scripts.distil.teaching import CHECKPOINT

_GATES = [0, 3, 1, 2]
"""ONNX has the gates as input, output, forget and content; PyTorch has the output last."""


def export() -> None:
    saved, pretrained = torch.load(CHECKPOINT), student.Student()
    weights = {k: v.detach().numpy() for k, v in (saved["bert"] | saved["student"]).items()}
    config = {"num_attention_heads": student.HEADS, "layer_norm_eps": student.EPSILON}
    graph = Graph(config, weights.__getitem__)
    node = graph.node

    levels = node(
        "Cast", node("Gather", pretrained.word_levels.numpy(), "ids"), to=TensorProto.FLOAT
    )
    x = node("Mul", levels, node("Gather", pretrained.word_scales.numpy(), "ids"))
    x = node("Add", x, node("Gather", weights["positions"], "places"))
    x = node("Add", x, node("Gather", weights["shapes"], "shapes"))
    x = graph.normalized(x, "embeddings.LayerNorm")
    for number in range(student.LAYERS):
        x = graph.layer(x, f"encoder.layer.{number}")

    def both_ways(name: str) -> Floats:
        ways = np.stack([weights[f"lstms.{way}.{name}_l0"] for way in range(2)])
        return ways.reshape(2, 4, student.RECURRENT, -1)[:, _GATES].reshape(ways.shape)

    (given, given_scale), (own, own_scale) = (quantized(both_ways(f"weight_{n}h")) for n in "ih")
    biases, zero = np.hstack([both_ways("bias_ih"), both_ways("bias_hh")]), 0 * own[:, 0]
    states = node(
        "DynamicQuantizeLSTM",
        *(node("Transpose", x, perm=[1, 0, 2]), given, own, biases),
        *("", "", "", ""),  # no lengths, first states or peepholes
        *(given_scale, zero, own_scale, zero),
        domain=RUNTIME,
        direction="bidirectional",
        hidden_size=student.RECURRENT,
    )
    states = node("Reshape", states, np.array([1, -1, 2 * student.RECURRENT]))
    result = node("Add", x, graph.dense(states, "joined"))
    inputs = dict.fromkeys(("ids", "places", "shapes"), (TensorProto.INT64, ()))
    GRAPH.write_bytes(graph.serialized(inputs, [result], WIDTH))
    student.tokenizer().save(str(TOKENIZER), pretty=False)
