"""Tunes large pretrained models on the corpora's labels. They are too slow to serve, so they only teach."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from models.compiled import Array
from models.training.context.fitting import Block, Transformer, fit, predict
from models.training.context.plan import Schedule
from models.training.context.targets import Targets

log = logging.getLogger(__name__)

SCHEDULE = Schedule(epochs=2, batch=128, rate=4e-5)
_LONGEST = 160  # pieces
_ABUSIVE = ("threat", "insult", "identity_hate")  # Detoxify's other outputs also fire on swearing with no target
_AT_ONCE = 50_000  # texts to tokenise


def toxicity(name: str, texts: Sequence[str]) -> Array:
    """How abusive each text is to Detoxify, as it was published."""
    network = AutoModelForSequenceClassification.from_pretrained(name)
    columns = [network.config.label2id[label] for label in _ABUSIVE]
    return expit(predict(network, _blocks(name, texts))[:, columns].max(axis=1))


def teach(name: str, texts: Sequence[str], targets: Targets, questions: Sequence[str], seed: int) -> Array:
    """Tune a pretrained model on `texts`, and return its logits for `questions`."""
    log.info("Tuning the teacher %s, and labelling %s posts", name, f"{len(questions):,}")
    torch.manual_seed(seed)
    encoder = AutoModel.from_pretrained(name, add_pooling_layer=False)
    network = Transformer(encoder)
    fit(network, _blocks(name, texts), targets, SCHEDULE, seed)
    return predict(network, _blocks(name, questions))


def _blocks(name: str, texts: Sequence[str]) -> list[Block]:
    tokeniser = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokeniser.no_padding()
    tokeniser.enable_truncation(_LONGEST)
    encoded = [
        np.array(encoding.ids, np.int32)
        for first in range(0, len(texts), _AT_ONCE)
        for encoding in tokeniser.encode_batch_fast(texts[first : first + _AT_ONCE])
    ]
    widths = np.array([len(ids) for ids in encoded])
    groups = (np.flatnonzero(widths == width) for width in np.unique(widths))
    return [Block(rows, np.array([encoded[row] for row in rows])) for rows in groups]
