"""The paper's two networks (figure 3), and the conversion of a trained f into a stored ranker."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from inference.arrays import FloatArray
from inference.highlight.ranker import LAYERS, Ranker, rank

_HIDDEN_WIDTHS = 128, 64, 32


class RankerNetwork(nn.Module):
    """The paper's f, which scores a segment: three hidden layers."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise((inputs, *_HIDDEN_WIDTHS, 1)))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        for index, layer in enumerate(self.layers):
            features = layer(features.relu() if index else features)
        return features[:, 0]


class ValidityNetwork(nn.Module):
    """The paper's h, which says how valid a pair is, before the softmax: three layers on its two vectors."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        first, second = _HIDDEN_WIDTHS[1:]
        # The first layer is split in its two halves, so that it runs once for a segment and not once a pair.
        self._higher, self._lower = nn.Linear(inputs, first), nn.Linear(inputs, first, bias=False)
        self._rest = nn.Sequential(nn.ReLU(), nn.Linear(first, second), nn.ReLU(), nn.Linear(second, 1))

    def forward(self, features: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
        """`pairs` is (pairs, 2): rows of `features`."""
        higher = self._higher(features).index_select(0, pairs[:, 0])
        validity: torch.Tensor = self._rest(higher + self._lower(features).index_select(0, pairs[:, 1]))
        return validity[:, 0]


@dataclass(frozen=True)
class Projection:
    """PCA, scaled to a mean variance of 1. It does not whiten: components keep their relative sizes."""

    mean: FloatArray
    axes: FloatArray  # (features, components)

    @staticmethod
    def fitted(features: FloatArray, most_components: int) -> Projection:
        mean = features.mean(axis=0)
        centred = (features - mean).astype(np.float64)
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        deviation = np.sqrt(max(variances[-most_components:].mean(), 1e-9))
        return Projection(mean, (axes[:, -most_components:] / deviation).astype(np.float32))

    def __call__(self, features: FloatArray) -> torch.Tensor:
        return torch.from_numpy(((features - self.mean) @ self.axes).astype(np.float32))


def as_ranker(network: RankerNetwork, projection: Projection, reference: FloatArray) -> Ranker:
    """With the projection folded in, and scores standardised on the `reference` features."""
    ranker = {name: tensor.numpy().copy() for name, tensor in network.layers.state_dict().items()}
    ranker["0.weight"] = ranker["0.weight"] @ projection.axes.T
    ranker["0.bias"] = ranker["0.bias"] - ranker["0.weight"] @ projection.mean
    scores, last = rank(ranker, reference), LAYERS - 1
    deviation = max(float(scores.std()), 1e-6)
    ranker[f"{last}.weight"] = ranker[f"{last}.weight"] / deviation
    ranker[f"{last}.bias"] = (ranker[f"{last}.bias"] - scores.mean()) / deviation
    return {name: np.ascontiguousarray(tensor, np.float32) for name, tensor in ranker.items()}
