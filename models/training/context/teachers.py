"""Detoxify, and large pretrained models tuned on the corpora. They are too slow to serve, so they only teach."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from models.compiled import Array
from models.context.pieces import WINDOW
from models.corpora.row import Row
from models.training.context.fitting import ATTENTION, Block, Transformer, fit
from models.training.context.labelling import predict
from models.training.context.plan import Schedule
from models.training.context.stack import labels
from models.training.context.targets import Targets
from models.training.stacking import fit_meta

log = logging.getLogger(__name__)

_AT_ONCE = 50_000  # texts to tokenise


class _Detoxify(nn.Module):
    """Gives its six logits, and its last states where our own networks give evidence."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.network = AutoModelForSequenceClassification.from_pretrained(name, attn_implementation=ATTENTION)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        found = self.network(input_ids=ids, output_hidden_states=True)
        return found.logits, found.hidden_states[-1][:, :, 0]


def detoxify_logits(name: str, texts: Sequence[str]) -> Array:
    return predict(_Detoxify(name), _blocks(name, texts))


def second_opinion(name: str, rows: Sequence[Row], logits: Array) -> Array:
    """Each row's chance of being an attack, from Detoxify's logits weighed to fit our policy."""
    plain = np.array([row.attack is not None and not row.doubtful for row in rows])
    attacks, weights = labels(rows)
    columns = {str(number): column for number, column in enumerate(logits.T)}
    fitted = fit_meta({key: column[plain] for key, column in columns.items()}, attacks[plain], weights[plain])
    # Detoxify takes many a mention of an identity for hate. Where annotators saw no hate, that part is struck out.
    hate = expit(logits[:, AutoConfig.from_pretrained(name).label2id["identity_hate"]])
    return fitted.probabilities(columns) * (1 - hate * [row.hate is False for row in rows])


def tuned(name: str, texts: Sequence[str], targets: Targets, schedule: Schedule, seed: int) -> Transformer:
    torch.manual_seed(seed)
    teacher = Transformer(AutoModel.from_pretrained(name, add_pooling_layer=False, attn_implementation=ATTENTION))
    fit(teacher, _blocks(name, texts), targets, schedule, seed)
    return teacher


def tuned_logits(name: str, teacher: Transformer, texts: Sequence[str]) -> Array:
    return predict(teacher, _blocks(name, texts))


def _blocks(name: str, texts: Sequence[str]) -> list[Block]:
    tokeniser = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokeniser.no_padding()
    tokeniser.enable_truncation(WINDOW)
    encoded = [
        np.array(encoding.ids, np.int32)
        for first in range(0, len(texts), _AT_ONCE)
        for encoding in tokeniser.encode_batch_fast(texts[first : first + _AT_ONCE])
    ]
    widths = np.array([len(ids) for ids in encoded])
    groups = (np.flatnonzero(widths == width) for width in np.unique(widths))
    return [Block(rows, np.array([encoded[row] for row in rows])) for rows in groups]
