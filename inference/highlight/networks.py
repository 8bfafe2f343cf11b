"""The paper's two networks (figure 3), and the way from a trained f to a stored ranker."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from inference.arrays import FloatArray
from inference.highlight.ranker import LAYERS, Ranker, rank

_HIDDEN_WIDTHS = 128, 64, 32


class RankerNetwork(nn.Module):
    """f: three hidden layers."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise((inputs, *_HIDDEN_WIDTHS, 1)))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        for index, layer in enumerate(self.layers):
            features = layer(features.relu() if index else features)
        return features[:, 0]


class PairJudge(nn.Module):
    """h: three layers on a pair's two vectors, side by side. It gives the value before the softmax."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        first, second = _HIDDEN_WIDTHS[1:]
        # The first layer is split in its two halves, so that it runs once for a segment and not once a pair.
        self._higher, self._lower = nn.Linear(inputs, first), nn.Linear(inputs, first, bias=False)
        self._rest = nn.Sequential(nn.ReLU(), nn.Linear(first, second), nn.ReLU(), nn.Linear(second, 1))

    def forward(self, features: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
        """`pairs` is (pairs, 2): rows of `features`."""
        higher = self._higher(features).index_select(0, pairs[:, 0])
        judged: torch.Tensor = self._rest(higher + self._lower(features).index_select(0, pairs[:, 1]))
        return judged[:, 0]


@dataclass(frozen=True)
class Projection:
    """The training features' main components, at an overall spread of 1. They keep their relative sizes."""

    mean: FloatArray
    axes: FloatArray  # (features, components)

    @staticmethod
    def fitted(features: FloatArray, most_components: int) -> Projection:
        mean = features.mean(axis=0)
        centred = (features - mean).astype(np.float64)
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        spread = np.sqrt(max(variances[-most_components:].mean(), 1e-9))
        return Projection(mean, (axes[:, -most_components:] / spread).astype(np.float32))

    def __call__(self, features: FloatArray) -> torch.Tensor:
        return torch.from_numpy(((features - self.mean) @ self.axes).astype(np.float32))


def stored(network: RankerNetwork, projection: Projection, usual: FloatArray) -> Ranker:
    """With the projection folded in, and scores scaled to mean 0 and spread 1 on the `usual` features."""
    ranker = {name: tensor.numpy().copy() for name, tensor in network.layers.state_dict().items()}
    ranker["0.weight"] = ranker["0.weight"] @ projection.axes.T
    ranker["0.bias"] = ranker["0.bias"] - ranker["0.weight"] @ projection.mean
    scores, last = rank(ranker, usual), LAYERS - 1
    spread = max(float(scores.std()), 1e-6)
    ranker[f"{last}.weight"] = ranker[f"{last}.weight"] / spread
    ranker[f"{last}.bias"] = (ranker[f"{last}.bias"] - scores.mean()) / spread
    return {name: np.ascontiguousarray(tensor, np.float32) for name, tensor in ranker.items()}
