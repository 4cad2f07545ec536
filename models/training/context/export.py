"""Writes the students as ONNX files."""

import copy
import logging
import tempfile
import warnings
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from models.context.pieces import WIDTH_STEP
from models.training.context.fitting import Transformer

# The quantiser gives this advice for every graph, and nobody who trains a bundle can act on it.
logging.getLogger().addFilter(lambda record: "pre-processing" not in str(record.msg))


def export(network: nn.Module, path: Path, quantised: list[str]) -> None:
    """Operators named in `quantised` keep their weights in eight bits."""
    axes = {0: "windows", 1: "pieces"}
    network = copy.deepcopy(network).cpu().eval()
    if isinstance(network, Transformer):
        network.encoder.set_attn_implementation("eager")  # it exports to a leaner graph
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch, "exact.onnx")
        torch.onnx.export(
            network,
            (torch.zeros((2, 2 * WIDTH_STEP), dtype=torch.int32),),
            exact,
            input_names=["ids"],
            output_names=["logits", "evidence"],
            dynamic_axes={"ids": axes, "logits": {0: "windows"}, "evidence": axes},
            opset_version=17,
            dynamo=False,
        )
        # Without the reduced range, sums overflow on processors that lack VNNI.
        quantize_dynamic(exact, path, quantised, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
