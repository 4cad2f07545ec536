"""Runs a trained network over many posts."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from torch import nn

from models.compiled import Array
from models.context.networks import one_thread
from models.training.context.export import export
from models.training.context.fitting import DEVICE, Block

_PIECES_AT_ONCE = 100_000 if DEVICE.type == "cuda" else 400


def predict(network: nn.Module, blocks: Sequence[Block]) -> Array:
    """The first output of the network, in the order of the blocks' rows."""
    batches = [
        ids for block in blocks for ids in torch.from_numpy(block.ids).split(_PIECES_AT_ONCE // block.ids.shape[1])
    ]
    outputs = (_on_gpu if DEVICE.type == "cuda" else _in_eight_bits)(network, batches)
    return np.concatenate(outputs)[np.concatenate([block.rows for block in blocks]).argsort()]


@torch.inference_mode()
def _on_gpu(network: nn.Module, batches: Sequence[torch.Tensor]) -> list[Array]:
    network.to(DEVICE, torch.float16).eval()
    return [network(ids.to(DEVICE))[0].float().cpu().numpy() for ids in batches]


def _in_eight_bits(network: nn.Module, batches: Sequence[torch.Tensor]) -> list[Array]:
    """On a processor, ONNX Runtime takes half of torch's time."""
    with tempfile.TemporaryDirectory() as scratch:
        export(network, path := Path(scratch, "network.onnx"), quantised=["MatMul"])
        session = one_thread(path.read_bytes())
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        return list(pool.map(lambda ids: session.run(["logits"], {"ids": ids.numpy()})[0], batches))
