"""Which samples show the same thing. A distance is 1 less the cosine of two embeddings."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.arrays import FloatArray

_PROJECTED_SIZE = 128
_MOST_CLUSTERS = _MOST_COMPARED = 1000
_BLOCK_ROWS = 256  # Few enough to stay in the processor's cache.

Rows = NDArray[np.intp]


class Neighbours(NamedTuple):
    """For each sample, of the samples that are similar to it."""

    score_gap: FloatArray  # Their mean score, less its own.
    counts: FloatArray  # About how many there are in all.


class FarthestPoints:
    """Farthest-point sampling: a few samples, chosen so that every other is near to one of them."""

    def __init__(self, embeddings: FloatArray) -> None:
        self._vectors = _projected(embeddings)
        self.distance = np.full(len(embeddings), np.inf, np.float32)  # To the nearest that is chosen.
        self.nearest: Rows = np.zeros(len(embeddings), np.intp)

    def add(self, count: int, *, among: Rows | None = None, until: float = 1e-4) -> list[int]:
        """Each in turn is the farthest from those before it. It stops early once all are within `until`."""
        chosen: list[int] = []
        while len(chosen) < count:
            row = int(self.distance.argmax() if among is None else among[self.distance[among].argmax()])
            if self.distance[row] <= until:
                break
            distance = 1 - self._vectors @ self._vectors[row]
            self.nearest[distance < self.distance] = row
            np.minimum(self.distance, distance, out=self.distance)
            chosen.append(row)
        return chosen


def clusters(embeddings: FloatArray, radius: float) -> Rows:
    """The number of each sample's cluster, from 0."""
    centres = FarthestPoints(embeddings)
    centres.add(_MOST_CLUSTERS, until=radius)
    return np.asarray(np.unique(centres.nearest, return_inverse=True)[1])


def neighbours(scores: FloatArray, embeddings: FloatArray, radius: float) -> Neighbours:
    """Each sample counts by a Gaussian of its distance. Long footage is compared with a random subset."""
    vectors = _projected(embeddings)
    others = np.random.default_rng(0).permutation(len(vectors))[:_MOST_COMPARED]
    drawn, values = vectors[others].T, np.column_stack([scores[others], np.ones(len(others), np.float32)])
    blocks = np.split(vectors, range(_BLOCK_ROWS, len(vectors), _BLOCK_ROWS))
    sums, counts = np.concatenate([np.exp(-np.square((1 - b @ drawn) / radius)) @ values for b in blocks]).T
    # A rare picture may have no neighbour in the subset. Dividing by at least 1 then gives a gap near 0.
    return Neighbours((sums - counts * scores) / np.maximum(counts, 1), counts * len(vectors) / len(others))


def _projected(embeddings: FloatArray) -> FloatArray:
    """A random projection: shorter vectors at nearly the same distances, so that hours compare in seconds."""
    mix = np.random.default_rng(0).standard_normal((embeddings.shape[1], _PROJECTED_SIZE), np.float32)
    vectors = np.asarray(embeddings, np.float32) @ mix
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
