"""The one training loop, and the export to ONNX."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import nn

from models.compiled import Array
from models.recipes.neural.sequences import batches, trimmed
from models.recipes.progress import note

_BATCHES_A_POOL = 16  # posts are grouped by length within a pool; a larger one would make batches too alike
_AS_IN_KERAS = {"RMSprop": {"alpha": 0.9}}

torch.set_num_threads(1)  # batches this small gain nothing from more, and on a busy machine they crawl


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


def train(
    network: nn.Module, X: Array, codes: Array, optimiser: str, rate: float, batch: int, epochs: int
) -> nn.Module:
    """Minimise cross-entropy with the named optimiser of torch's."""
    steppers = _optimisers(network, optimiser, rate)
    network.train()
    for epoch in range(1, epochs + 1):
        pools = np.array_split(torch.randperm(len(X)).numpy(), 1 + len(X) // (batch * _BATCHES_A_POOL))
        steps = [rows for pool in pools for rows in batches(X, pool, batch)]
        total = 0.0
        for done, step in enumerate(torch.randperm(len(steps)).tolist(), 1):
            logits = network(torch.from_numpy(trimmed(X[steps[step]])))
            loss = nn.functional.cross_entropy(logits, torch.from_numpy(codes[steps[step]]))
            network.zero_grad()
            loss.backward()
            for stepper in steppers:
                stepper.step()
            total += loss.item()
            note("Epoch %d of %d, batch %d of %d: loss %.3f", epoch, epochs, done, len(steps), total / done)
    return network.eval()


def _optimisers(network: nn.Module, name: str, rate: float) -> list[torch.optim.Optimizer]:
    """An embedding table gets Adam on the rows that a batch used: updating all of it would cost more than the rest."""
    tables = [module.weight for module in network.modules() if isinstance(module, nn.Embedding)]
    others = [weights for weights in network.parameters() if not any(weights is table for table in tables)]
    named = getattr(torch.optim, name)(others, rate, eps=1e-7, **_AS_IN_KERAS.get(name, {}))
    return [named, *(torch.optim.SparseAdam([table], rate) for table in tables)]


def export(network: nn.Module, example: Array) -> bytes:
    """A graph from "posts" to each class's probability, for any number of posts of any length."""
    graph = io.BytesIO()
    free = {0: "post", 1: "step"} if example.ndim == 3 else {0: "post"}
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but needs no onnxscript
        torch.onnx.export(
            nn.Sequential(network, nn.Softmax(dim=1)).eval(),
            (torch.from_numpy(example),),
            graph,  # type: ignore[arg-type]
            dynamo=False,
            input_names=["posts"],
            output_names=["chances"],
            dynamic_axes={"posts": free, "chances": {0: "post"}},
        )
    return graph.getvalue()
