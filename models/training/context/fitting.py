"""The one training loop, for teachers and students, on a GPU if there is one."""

import ctypes
import logging
import platform
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import PreTrainedModel
from transformers.utils import logging as transformers_logging

from models.compiled import Array
from models.fast.heads import BULLYING, COLUMNS
from models.training.context.plan import Schedule
from models.training.context.targets import CHOICES, YES_OR_NO, Targets
from models.training.processor import has_bfloat16

log = logging.getLogger(__name__)

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_HAS_BFLOAT16 = DEVICE.type == "cuda" or has_bfloat16()
UNMARKED = -1  # a piece of which nobody said whether it is evidence
# Fused attention is the faster on a GPU. On a processor its backward pass takes a third of each step.
ATTENTION = "sdpa" if DEVICE.type == "cuda" else "eager"
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from malloc.h

transformers_logging.set_verbosity_error()  # it reports each pretrained layer that we have no use for
transformers_logging.disable_progress_bar()
torch.backends.cuda.enable_cudnn_sdp(False)  # it plans afresh for every shape of batch, and there are hundreds
if platform.libc_ver()[0] == "glibc":  # else it hands each step's tensors back to the kernel, and faults them in again
    ctypes.CDLL(None).mallopt(_M_MMAP_MAX, 0)
    ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


class Block(NamedTuple):
    """Texts of one width, which therefore need no attention mask."""

    rows: Array
    ids: Array
    marks: Array | None = None  # like `ids`: 1 for evidence, 0 for none, or UNMARKED


class Head(nn.Module):
    """Turns a state for each piece into the post's logits, and a logit of evidence for each piece."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.post = nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, COLUMNS))
        self.piece = nn.Linear(width, 1)

    def forward(self, states: Tensor, along: int = 1) -> tuple[Tensor, Tensor]:
        # A mean would let harmless text around an attack dilute it.
        return self.post(states.amax(along)), self.piece(states).squeeze(2)


class Transformer(nn.Module):
    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.encoder, self.head = encoder, Head(encoder.config.hidden_size, 256)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        return self.head(self.encoder(input_ids=ids).last_hidden_state)

    def freeze(self, layers: int) -> None:
        for name in ("embeddings", *(f"encoder.layer.{number}" for number in range(layers))):
            self.encoder.get_submodule(name).requires_grad_(False)


def fit(network: nn.Module, blocks: Sequence[Block], targets: Targets, schedule: Schedule, seed: int) -> None:
    chance = np.random.default_rng(seed)
    batches = [batch for _ in range(schedule.epochs) for batch in _epoch(blocks, schedule.batch, chance)]
    chances, weights = _placed(targets.chances), _placed(targets.weights)
    placed = [[None if part is None else _placed(part) for part in block] for block in blocks]
    order = _placed(np.concatenate([picked for _, picked in batches])).split([len(picked) for _, picked in batches])

    network.to(DEVICE).train(schedule.dropout)
    if isinstance(network, Transformer) and schedule.frozen:
        network.freeze(schedule.frozen)
    optimiser = torch.optim.AdamW(network.parameters(), schedule.rate, weight_decay=0.01, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * len(batches)), 1 - step / len(batches))
    )
    started, total = time.monotonic(), torch.zeros((), device=DEVICE)
    between_reports = max(len(batches) // 20, 1)
    for step, ((block, _), picked) in enumerate(zip(batches, order, strict=True), 1):
        rows, ids, marks = placed[block]
        assert rows is not None and ids is not None
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=_HAS_BFLOAT16):
            logits, evidence = network(ids[picked].long())
        wanted, trust = chances[rows[picked]], weights[rows[picked]]
        loss = _post_loss(logits.float(), wanted, trust)
        # Cross-entropy hardly tells one in 100 from one in 1,000, and the ranking needs that too.
        loss = loss + 0.03 * (logits[:, BULLYING].float() - wanted[:, BULLYING].logit(5e-4)).square().sum()
        if marks is not None:
            loss = loss + _evidence_loss(evidence.float(), wanted[:, BULLYING], marks[picked])
        (loss / schedule.batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        rates.step()
        optimiser.zero_grad()
        total += loss.detach() / schedule.batch / between_reports
        if step % between_reports == 0:
            log.info("step %d of %d: loss %.4f, %.0f s", step, len(batches), total.item(), time.monotonic() - started)
            total.zero_()
    network.eval()


def _epoch(blocks: Sequence[Block], size: int, chance: np.random.Generator) -> list[tuple[int, Array]]:
    batches = []
    for number, block in enumerate(blocks):
        picked = chance.permutation(len(block.rows))
        batches += [(number, part) for part in np.array_split(picked, -(-len(picked) // size))]
    return [batches[number] for number in chance.permutation(len(batches))]


def _post_loss(logits: Tensor, chances: Tensor, weights: Tensor) -> Tensor:
    losses = binary_cross_entropy_with_logits(logits, chances, weights, reduction="none")
    loss = torch.stack([losses[:, column] for column in YES_OR_NO]).sum()
    for columns, _ in CHOICES.values():
        loss = loss - (weights[:, columns] * chances[:, columns] * logits[:, columns].log_softmax(1)).sum()
    return loss


def _evidence_loss(evidence: Tensor, attack: Tensor, marks: Tensor) -> Tensor:
    # Few posts have their evidence marked. Of the others we know that an attack has some, and a harmless post none.
    somewhere = binary_cross_entropy_with_logits(evidence[:, 1:].amax(1), attack, reduction="sum")
    marked = binary_cross_entropy_with_logits(evidence, marks.float(), (marks != UNMARKED).float(), reduction="sum")
    return 0.1 * somewhere + 0.5 * marked


def _placed(array: Array) -> Tensor:
    return torch.from_numpy(array).to(DEVICE)
