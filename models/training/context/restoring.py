"""Reads a served network's weights back into torch, so that training can go on from a bundle."""

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import nn

from models.compiled import Array

_GATE_ORDER = [0, 2, 3, 1]  # ONNX keeps an LSTM's gates as input, output, forget, cell; torch puts the output last


def restore(network: nn.Module, exported: bytes) -> None:
    """A layer whose size differs from the exported one keeps its own weights."""
    found = _weights(onnx.load_from_string(exported).graph)
    with torch.no_grad():
        for name, weight in network.named_parameters():
            if name in found and found[name].shape == weight.shape:
                weight.copy_(torch.tensor(found[name]))


def _weights(graph: onnx.GraphProto) -> dict[str, Array]:
    """By torch's names. The exporter renames the weights that it rearranges, but their nodes keep the layer's path."""
    found = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in found if name.endswith("_quantized")]:
        steps = found[f"{name}_quantized"].astype(np.float32) - found[f"{name}_zero_point"]
        found[name] = found[f"{name}_quantized"] = steps * found[f"{name}_scale"]
    for node in graph.node:
        layer = ".".join(node.name.split("/")[1:-1]).replace("post.post.", "post.")
        if node.op_type.startswith("MatMul") and node.input[1] in found:
            found[f"{layer}.weight"] = found[node.input[1]].T
        elif node.op_type == "LSTM":
            inputs, states, biases = (found[name] for name in node.input[1:4])
            parts = zip(
                ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), (inputs, states, *np.hsplit(biases, 2)), strict=True
            )
            for kind, both_ways in parts:
                for way, stacked in zip(("l0", "l0_reverse"), both_ways, strict=True):
                    gates = np.split(stacked, len(_GATE_ORDER))
                    found[f"{layer}.{kind}_{way}"] = np.concatenate([gates[number] for number in _GATE_ORDER])
    return found
