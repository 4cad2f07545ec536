"""Stores the fast heads in a bundle, and names their outputs for the meta-model."""

from collections.abc import Sequence
from io import BytesIO
from zipfile import BadZipFile

import numpy as np

from models.bundle import Bundle
from models.compiled import Array
from models.fast.features import PAIR_BITS, PIECE_BITS
from models.fast.heads import BULLYING, CATEGORY, COLUMNS, EMOTION, PAIRED, PUBLIC, URGENT, Heads, Reading, Weights
from models.meta import Opinions, logistic
from models.text.folder import Folder, blocks
from models.text.neighbours import Neighbours
from models.text.repair import RESERVED
from models.text.spelling import LONGEST_WORD
from models.verdict import CATEGORIES, EMOTIONS

FILES = WORDS, NEIGHBOURS, WEIGHTS = "words.txt", "neighbours.npz", "fast.npz"
PUBLIC_HATE = "public hate"  # an input to the meta-models
_LAYOUT = [
    ((1 << PIECE_BITS, COLUMNS), np.int8),
    ((1 << PAIR_BITS, PAIRED), np.int8),
    ((COLUMNS,), np.float32),
    ((PAIRED,), np.float32),
    ((COLUMNS,), np.float32),
]


def head_files(heads: Heads) -> dict[str, bytes]:
    words = "\n".join(heads.folder.words).encode()
    return {WORDS: words, NEIGHBOURS: _packed(heads.folder.neighbours), WEIGHTS: _packed(heads.weights)}


def _packed(arrays: Neighbours | Weights) -> bytes:
    np.savez_compressed(content := BytesIO(), **arrays._asdict())
    return content.getvalue()


def load_heads(bundle: Bundle) -> Heads:
    try:
        words = bundle.read(WORDS).decode().split("\n")
        neighbours = Neighbours(**np.load(BytesIO(bundle.read(NEIGHBOURS)), allow_pickle=False))
        weights = Weights(**np.load(BytesIO(bundle.read(WEIGHTS)), allow_pickle=False))
    except (ValueError, TypeError, BadZipFile) as error:
        raise bundle.damaged(str(error)) from error
    # Compiled loops do not check their indexes, so nothing of another shape may reach them.
    if [(array.shape, array.dtype) for array in weights] != _LAYOUT:
        raise bundle.damaged(f"{WEIGHTS} has the wrong shapes")
    if tuple(words[: len(RESERVED)]) != RESERVED or max(map(len, words)) > LONGEST_WORD:
        raise bundle.damaged(f"{WORDS} is not a word list")
    if not neighbours.fits(len(words)):
        raise bundle.damaged(f"{NEIGHBOURS} has the wrong shapes")
    return Heads(Folder(words, neighbours), weights)


def fast_opinions(reading: Reading) -> Opinions:
    return Opinions(meta_inputs(reading), {"fast": np.ones(len(reading.windows), bool)})


def read_opinions(heads: Heads, texts: Sequence[str]) -> Opinions:
    """`fast_opinions` for any number of texts."""
    return Opinions.join([fast_opinions(heads.read(block)) for block in blocks(texts)])


def public_insult(logits: Array) -> tuple[Array, Array]:
    """The chance of an insult to a public figure that is no threat, and the part of that chance which is hate."""
    chance = logistic(logits[PUBLIC]) * logistic(-logits[URGENT])
    no_identity = _shares(logits[CATEGORY])[CATEGORIES.index("other")]
    return chance, chance * np.maximum(1 - 2 * no_identity, 0)  # the category is seldom certain


def meta_inputs(reading: Reading) -> dict[str, Array]:
    """The heads' outputs for each post's worst window, so that harmless text around an attack changes none."""
    public, hate = public_insult(reading.worst)
    return {
        "bullying": reading.worst[BULLYING],
        "urgent": reading.worst[URGENT],
        "public": public,
        PUBLIC_HATE: hate,
        **dict(zip(EMOTIONS[:-1], _shares(reading.worst[EMOTION]), strict=False)),  # neutral is what the others leave
    }


def _shares(logits: Array) -> Array:
    """A softmax whose rounding does not depend on the size of the batch."""
    odds = np.exp(logits.clip(-30, 30), order="C")
    return np.asarray(odds / sum(odds))
