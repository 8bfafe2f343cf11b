"""Training f on noisy pairs, as section 3.2 of Less is More (Xiong et al., CVPR 2019) describes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from inference.arrays import FloatArray
from inference.highlight.networks import Projection, RankerNetwork, ValidityNetwork, as_ranker
from inference.highlight.ranker import Ranker
from inference.learning.loop import train

# From the paper.
GROUP_SIZE = 8  # n: one pair in 8 is expected to be valid.
BATCH_PAIRS = 2048
EPOCHS = 30
_LEARNING_RATE, _MOMENTUM, _WEIGHT_DECAY = 0.005, 0.9, 0.00005
# Set by hand, since a user's library is far smaller than the paper's.
_LEAST_BATCHES = 10  # In an epoch. A hundred clips would otherwise give one, and 30 steps in all.
_COMPONENTS = 64

Rows = NDArray[np.intp]


class Weighting(StrEnum):
    PLAIN = "plain"  # Equation 1: every pair is valid. The paper's Ranking-D.
    EM = "em"  # The pairs that f now fits best are valid. The paper's Ranking-EM.
    LATENT = "latent"  # Equation 3: h says which are.


@dataclass(frozen=True)
class RankedSegments:
    """Segments that should outrank others: those of short videos and of long, or kept and dropped."""

    higher: FloatArray
    lower: FloatArray
    weighting: Weighting


@dataclass(frozen=True)
class Trained:
    ranker: Ranker
    validity: Callable[[FloatArray, FloatArray], FloatArray]  # h, on rows of higher and lower segments.


def fit(
    sets: Sequence[RankedSegments],
    *,
    seed: int = 0,
    checkpoint: Path | None = None,
    on_fraction: Callable[[float], None] = lambda _: None,
) -> Trained:
    sides = [side for ranked in sets for side in (ranked.higher, ranked.lower)]
    segments = np.concatenate(sides)
    rows = np.split(np.arange(len(segments)), np.cumsum([len(side) for side in sides])[:-1])
    projection = Projection.fitted(segments, _COMPONENTS)
    features = projection(segments)
    torch.manual_seed(seed)
    f, h = RankerNetwork(features.shape[1]), ValidityNetwork(features.shape[1])
    batches = max(math.ceil(max(map(len, sides)) / BATCH_PAIRS), _LEAST_BATCHES)

    def losses(random: np.random.Generator) -> Iterator[torch.Tensor]:
        epoch = []
        for ranked, higher, lower in zip(sets, rows[::2], rows[1::2], strict=True):
            pairs = torch.from_numpy(sampled_pairs(higher, lower, batches * BATCH_PAIRS, random))
            chosen = _best_fitted(f, features, pairs) if ranked.weighting is Weighting.EM else None
            epoch.append((ranked.weighting, pairs, chosen))
        for start in range(0, batches * BATCH_PAIRS, BATCH_PAIRS):
            batch, total = slice(start, start + BATCH_PAIRS), torch.zeros(())
            for weighting, pairs, chosen in epoch:
                # A small library repeats its segments within a batch, and each need be scored only once.
                used, paired = np.unique(pairs[batch].numpy(), return_inverse=True)
                inputs, places = features[torch.from_numpy(used)], torch.from_numpy(paired.reshape(-1, 2))
                hinge = hinges(f(inputs), places)
                if weighting is Weighting.LATENT:
                    total = total + latent_loss(hinge, h(inputs, places))
                else:
                    total = total + (hinge if chosen is None else GROUP_SIZE * hinge * chosen[batch]).mean()
            yield total

    both = torch.nn.ModuleList([f, h])
    optimiser = torch.optim.SGD(both.parameters(), _LEARNING_RATE, _MOMENTUM, weight_decay=_WEIGHT_DECAY)
    train(both, optimiser, losses, epochs=EPOCHS, seed=seed, checkpoint=checkpoint, on_fraction=on_fraction)

    @torch.no_grad()
    def validity(higher: FloatArray, lower: FloatArray) -> FloatArray:
        places = torch.arange(2 * len(higher)).view(2, -1).T
        return np.asarray(h(projection(np.concatenate([higher, lower])), places).numpy())

    return Trained(as_ranker(f, projection, segments), validity)


def sampled_pairs(higher: Rows, lower: Rows, count: int, random: np.random.Generator) -> Rows:
    """(count, 2), in random order. Every row is used as often as any other of its side, to within one."""
    return np.column_stack(
        [random.permutation(np.resize(random.permutation(side), count)) for side in (higher, lower)]
    )


def hinges(scores: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
    return (1 - scores[pairs[:, 0]] + scores[pairs[:, 1]]).relu()


def latent_loss(hinge: torch.Tensor, validity: torch.Tensor) -> torch.Tensor:
    """Equation 3, as a mean over the groups."""
    return (validity.view(-1, GROUP_SIZE).softmax(dim=1) * hinge.view(-1, GROUP_SIZE)).sum(dim=1).mean()


@torch.no_grad()
def _best_fitted(f: RankerNetwork, features: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
    """The E step, once an epoch: equation 2's best binary weights for f as it stands."""
    scores = f(features)
    best = (scores[pairs[:, 0]] - scores[pairs[:, 1]]).topk(len(pairs) // GROUP_SIZE).indices
    return torch.zeros(len(pairs)).index_fill(0, best, 1)
