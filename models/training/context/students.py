"""The two served networks, and the vocabulary that they share."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from models.compiled import Array
from models.context.pieces import SPECIAL, UNKNOWN, WINDOW, Cut, Vocabulary, Windows, frames
from models.corpora.row import Row
from models.text.folder import Folder
from models.training.context.fitting import ATTENTION, UNMARKED, Block, Head, Transformer

GATE_EMBEDDING, GATE_STATE = 128, 96
_COMMON_WORD, _COMMON_EMOJI = 1.2e-4, 1e-5  # uses a text that earn a piece of its own


class Gate(nn.Module):
    """A two-way LSTM. For its cost it follows negation, and who is spoken of, better than a convolution."""

    def __init__(self, reader: Transformer) -> None:
        super().__init__()
        table = reader.encoder.get_input_embeddings().weight.detach().cpu()  # type: ignore[operator]
        table = table - table.mean(0)
        reduced = table @ torch.linalg.svd(table, full_matrices=False).Vh[:GATE_EMBEDDING].T
        self.embedding = nn.Embedding.from_pretrained(0.5 * reduced / reduced.std(), freeze=False)
        self.dropout = nn.Dropout(0.1)
        self.lstm = nn.LSTM(reduced.shape[1], GATE_STATE, bidirectional=True)
        self.head = Head(2 * GATE_STATE, 192)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast("cuda", enabled=False):  # small slopes vanish in cuDNN's half precision
            logits, evidence = self.head(self.lstm(self.dropout(self.embedding(ids.T)))[0], along=0)
        return logits, evidence.T


def pretrained_reader(name: str, folded: Sequence[str]) -> tuple[Transformer, Vocabulary]:
    """The pretrained model, with a piece added for each emoji and common word of `folded` that it would cut up."""
    known = AutoTokenizer.from_pretrained(name).get_vocab()
    kept = [piece for piece in sorted(known, key=known.__getitem__) if piece.isascii() and not piece[1:].endswith("]")]
    old = Vocabulary([*SPECIAL, *kept])
    uses = Counter(word for text in folded for word in text.split())
    added = {
        word: parts
        for word, count in uses.most_common()
        if count > len(folded) * (_COMMON_EMOJI if len(word) == 1 else _COMMON_WORD) and (parts := _parts(word, old))
    }
    encoder = AutoModel.from_pretrained(name, add_pooling_layer=False, attn_implementation=ATTENTION)
    table = encoder.get_input_embeddings().weight.detach()[[known[piece] for piece in old.pieces]]
    table = torch.cat([table, *(table[parts].mean(0, keepdim=True) for parts in added.values())])
    encoder.set_input_embeddings(nn.Embedding.from_pretrained(table, freeze=False))
    return Transformer(encoder), Vocabulary([*old.pieces, *added])


def blank_reader(name: str, vocabulary: Vocabulary) -> Transformer:
    """A network of the pretrained model's shape, for a bundle's weights."""
    config = AutoConfig.from_pretrained(name, vocab_size=len(vocabulary.pieces))
    return Transformer(AutoModel.from_config(config, add_pooling_layer=False, attn_implementation=ATTENTION))


def _parts(word: str, vocabulary: Vocabulary) -> list[int]:
    """The pieces from which a new one takes its first meaning: for an emoji, those of its name."""
    if len(word) == 1 and not word.isascii():
        return [piece for part in unicodedata.name(word, "").lower().split() for piece in vocabulary[part]]
    pieces = list(vocabulary[word.lstrip("@") or word])
    return pieces if len(vocabulary[word]) > 1 and UNKNOWN not in pieces else []


def student_blocks(cut: Cut, rows: Sequence[Row], folder: Folder) -> list[Block]:
    """The first window of each text. `rows` are the first of the texts, and some have their evidence marked.

    The rest are copies. One that outgrows its window is dropped, as the attack in it might be cut off.
    """
    numbers, sizes = np.arange(len(cut.texts) - 1), np.diff(cut.texts)
    first = Windows(numbers, cut.texts[:-1], sizes.clip(max=WINDOW)).pick((numbers < len(rows)) | (sizes <= WINDOW))
    both = zip(frames(cut.ids, first), frames(_marks(cut, rows, folder), first, UNMARKED, UNMARKED), strict=True)
    return [Block(first.owners[places], ids, marks) for (places, ids), (_, marks) in both]


def _marks(cut: Cut, rows: Sequence[Row], folder: Folder) -> Array:
    marks = np.full(len(cut.ids), UNMARKED, np.int8)
    for number, row in enumerate(rows):
        if row.spans and (ranges := folder.ranges(row.text)):
            marked = np.array([any(low < end and start < high for low, high in row.spans) for start, end in ranges])
            pieces = slice(*cut.texts[number : number + 2])
            marks[pieces] = marked[cut.tokens[pieces] - cut.tokens[pieces.start]]
    return marks
