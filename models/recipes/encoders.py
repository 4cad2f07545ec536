"""Pretrained sentence encoders, frozen, as transformers of texts."""

from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from models.compiled import Array
from models.errors import ModelError
from models.recipes.corpora import read_labelled
from models.recipes.progress import note

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
ABUSE = "unitary/toxic-bert"  # tuned on Wikipedia's talk pages
_TOKENS = 64


class Encoder(TransformerMixin, BaseEstimator):
    """Training texts must come from `corpus`, if one is named: it is encoded once, for all its splits."""

    def __init__(self, name: str, corpus: str | None = None, data: Path | None = None) -> None:
        self.name = name
        self.corpus = corpus
        self.data = data

    def prepare(self) -> Self:
        """Do now what does not depend on the split."""
        _encoder(self.name)
        if self.corpus:
            _corpus_vectors(self.name, self.corpus, self.data)
        return self

    def fit_transform(self, X: Array, y: Array | None = None) -> Array:
        if not self.corpus:
            return self.transform(X)
        vectors = _corpus_vectors(self.name, self.corpus, self.data)
        return np.array([vectors[text] for text in X])

    def transform(self, X: Array) -> Array:
        return embed(X, self.name)


@cache
def _corpus_vectors(name: str, corpus: str, data: Path | None) -> dict[str, Array]:
    texts = np.unique(read_labelled(corpus, data)[0].texts)
    return dict(zip(texts, embed(texts, name), strict=True))


@cache
def _encoder(name: str) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    from models.training.processor import has_bfloat16

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    dtype = torch.bfloat16 if has_bfloat16() else torch.float32
    try:
        return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name, dtype=dtype)
    except OSError as error:
        raise ModelError(f"Hugging Face did not give {name}; go online, or leave best out of --only.") from error


def embed(texts: Array, name: str) -> Array:
    """The frozen encoder's mean state for each text, of length 1."""
    import torch

    tokenise, encoder = _encoder(name)
    encoded = tokenise(list(texts), truncation=True, max_length=_TOKENS)["input_ids"]
    order, vectors = np.argsort([len(tokens) for tokens in encoded], kind="stable"), list[Array]()
    for rows in np.array_split(order, 1 + len(texts) // 32):
        note("Encoding with %s: %d%%", name, 100 * len(vectors) * 32 // len(texts))
        batch = tokenise.pad({"input_ids": [encoded[row] for row in rows]}, return_tensors="pt")
        with torch.inference_mode():
            states = encoder(**batch).last_hidden_state.float() * batch["attention_mask"][..., None]
        vectors.append(torch.nn.functional.normalize(states.sum(dim=1)).numpy())
    return np.concatenate(vectors)[np.argsort(order)]
