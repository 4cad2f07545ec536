import numpy as np
import pytest

from models.recipes.neural.classifier import SequenceClassifier
from models.recipes.neural.sequences import padded

torch = pytest.importorskip("torch")
LAYERS = [("bilstm",), ("convolution", "bilstm"), ("convolution",), ("convolution", "lstm"), ("lstm", "convolution")]


def sequences(lengths):
    random = np.random.default_rng(0)
    return padded([(random.integers(2, 20, length), random.uniform(0.2, 1, length)) for length in lengths])


@pytest.mark.parametrize("layers", LAYERS)
def test_onnx_graph_on_a_padded_batch_agrees_with_torch_on_each_post(layers, monkeypatch):
    posts, networks, train = sequences([1, 2, 3, 8, 9, 30]), [], SequenceClassifier.train
    monkeypatch.setattr(SequenceClassifier, "train", lambda *args: networks.append(train(*args)) or networks[0])
    classifier = SequenceClassifier(layers, 8, 8, "Adam", 2, 3, 0).fit(posts, np.arange(6) % 3)
    unpadded = [torch.from_numpy(post[None, post[:, 0] > 0]) for post in posts]
    expected = torch.cat([networks[0](post) for post in unpadded]).softmax(1).detach().numpy()
    assert classifier.predict_proba(posts) == pytest.approx(expected, abs=1e-6)


def test_same_seed_gives_the_same_network():
    def graph(seed):
        return SequenceClassifier(("lstm",), 4, 4, "NAdam", 2, 1, seed).fit(sequences([3] * 6), np.arange(6) % 2).graph_

    assert graph(1) == graph(1) != graph(2)
