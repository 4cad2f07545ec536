"""Runs the context models with ONNX Runtime, on one thread."""

import numpy as np
import onnxruntime

from models.compiled import Array
from models.context.pieces import WINDOW, Cut, Windows, frames
from models.fast.heads import COLUMNS

PIECES, GATE, READER = "pieces.txt", "gate.onnx", "reader.onnx"


def one_thread(model: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # the fused operator is slower than its two parts
    )


class Network:
    """Reads `at_once` windows in a call: one, if it has eight-bit products, or neighbours would sway it."""

    def __init__(self, model: bytes, at_once: int) -> None:
        self._session = one_thread(model)
        self._at_once = at_once

    def read(self, cut: Cut, spans: Windows) -> tuple[Array, Array]:
        """Each window's logits, and a logit of evidence for each of its pieces."""
        logits = np.empty((len(spans.starts), COLUMNS), np.float32)
        evidence = np.empty((len(spans.starts), WINDOW), np.float32)
        for rows, ids in frames(cut.ids, spans):
            for first in range(0, len(rows), self._at_once):
                part = slice(first, first + self._at_once)
                logits[rows[part]], by_piece = self._session.run(None, {"ids": ids[part]})
                evidence[rows[part], : ids.shape[1] - 1] = by_piece[:, 1:]
        return logits, evidence
