"""The layers of every network. Padding is masked, so a post's output does not depend on its batch."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from models.compiled import Array
from models.recipes.neural.sequences import PADDING, TERM, UNKNOWN, WEIGHT

DROPOUT = 0.3


def _steps(states: Tensor) -> Tensor:
    return torch.arange(states.size(1))[None, :]


def _masked(states: Tensor, lengths: Tensor) -> Tensor:
    return states * (_steps(states) < lengths)[..., None]


def _at(states: Tensor, steps: Tensor) -> Tensor:
    return states.gather(1, steps[..., None].expand(-1, -1, states.size(2)))


class Convolution(nn.Module):
    """Windows of three with ReLU, then max pooling over pairs."""

    def __init__(self, inputs: int, filters: int) -> None:
        super().__init__()
        self.convolution, self.outputs = nn.Conv1d(inputs, filters, 3, padding=1), filters

    def forward(self, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        found = _masked(self.convolution(_masked(states, lengths).transpose(1, 2)).relu().transpose(1, 2), lengths)
        pooled = nn.functional.max_pool1d(nn.functional.pad(found.transpose(1, 2), (0, 1)), 2)
        return pooled.transpose(1, 2), (lengths + 1) // 2

    def summary(self, states: Tensor, lengths: Tensor) -> Tensor:
        return states.amax(dim=1)


class Recurrence(nn.Module):
    """An LSTM, and if `both_ways` another that reads each post from its own last word."""

    def __init__(self, inputs: int, units: int, both_ways: bool) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, units, batch_first=True)
        self.backward = nn.LSTM(inputs, units, batch_first=True) if both_ways else None
        self.outputs = units * (1 + both_ways)

    def forward(self, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        read = [self.onward(states)[0]]
        if self.backward:  # its states stay in reading order, so that both directions end at the same step
            read.append(self.backward(_at(states, (lengths - 1 - _steps(states)).clamp(min=0)))[0])
        return torch.cat(read, dim=2), lengths

    def summary(self, states: Tensor, lengths: Tensor) -> Tensor:
        return _at(states, lengths - 1)[:, 0]


class SequenceNetwork(nn.Module):
    def __init__(self, terms: int, embedding: int, layers: Sequence[str], width: int, classes: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(terms, embedding, sparse=True)
        nn.init.uniform_(self.embedding.weight, -0.05, 0.05)
        stacked: list[Convolution | Recurrence] = []
        for kind in layers:
            inputs = stacked[-1].outputs if stacked else embedding
            stacked.append(
                Convolution(inputs, width) if kind == "convolution" else Recurrence(inputs, width, kind == "bilstm")
            )
        self.layers, self.summary = nn.ModuleList(stacked), stacked[-1].summary
        self.dropout, self.output = nn.Dropout(DROPOUT), nn.Linear(stacked[-1].outputs, classes)

    def forward(self, posts: Tensor) -> Tensor:
        terms = posts[..., TERM].long()
        terms = terms.masked_fill(terms >= self.embedding.num_embeddings, UNKNOWN)
        lengths = (terms != PADDING).sum(dim=1, keepdim=True).clamp(min=1)
        states = self.dropout(self.embedding(terms) * posts[..., WEIGHT, None])
        for layer in self.layers:
            states, lengths = layer(states, lengths)
        return self.output(self.dropout(self.summary(states, lengths)))


def belief_network(layers: Sequence[tuple[Array, Array]], classes: int) -> nn.Module:
    """Sigmoid layers that start from these pretrained weights and biases, under a new output layer."""
    network = nn.Sequential()
    for weights, biases in layers:
        linear = nn.Linear(*weights.shape)
        linear.load_state_dict({"weight": torch.from_numpy(weights.T), "bias": torch.from_numpy(biases)})
        network.extend([linear, nn.Sigmoid()])
    return network.append(nn.Linear(len(layers[-1][1]), classes))
