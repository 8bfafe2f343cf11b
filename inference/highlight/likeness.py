"""Which samples show the same thing: shots, repeats, and long stretches of one view."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inference.arrays import FloatArray
from inference.measures import Pictures

# Distances are 1 less the cosine of two embeddings. One view over time stays under about 0.2, a camera
# that swings about reaches 0.5 in a second, and unrelated scenes lie beyond 0.6.
_SAME_LOOK, _OTHER_SCENE = 0.3, 0.75
_UNCHANGED_GREY_LEVELS = 5  # Two samples this alike have no cut between them that PySceneDetect would find.
_EDITED_SHOT_SAMPLES = 15  # Footage whose shots are shorter than this, on average, has been edited.
_SKETCH_SIZE = 128
_MOST_LOOKS = _MOST_COMPARED = 1000
_BLOCK_ROWS = 256  # Few enough to stay in the processor's cache.

Rows = NDArray[np.intp]


class Likes(NamedTuple):
    """For each sample."""

    steadied: FloatArray  # Its score, halfway to those of its like. One picture's score is noisy.
    seconds: FloatArray  # For about how long in all the camera shows that view.


class Changes(NamedTuple):
    """For each sample but the last."""

    plain: NDArray[np.bool_]  # The next is plainly of another shot.
    possible: NDArray[np.bool_]  # The frames up to the next are worth decoding to find a cut.


class Cover:
    """A few samples that stand for all, chosen so that none is far from the nearest of them."""

    def __init__(self, embeddings: FloatArray) -> None:
        self._sketches = _sketches(embeddings)
        self.distance = np.full(len(embeddings), np.inf, np.float32)  # To the nearest that is chosen.
        self.nearest: Rows = np.zeros(len(embeddings), np.intp)

    def add(self, count: int, *, among: Rows | None = None, until: float = 1e-4) -> list[int]:
        """Each in turn is the farthest from those before it. It stops early once all are within `until`."""
        chosen: list[int] = []
        while len(chosen) < count:
            row = int(self.distance.argmax() if among is None else among[self.distance[among].argmax()])
            if self.distance[row] <= until:
                break
            distance = 1 - self._sketches @ self._sketches[row]
            self.nearest[distance < self.distance] = row
            np.minimum(self.distance, distance, out=self.distance)
            chosen.append(row)
        return chosen


def look_numbers(embeddings: FloatArray) -> Rows:
    """Samples that show much the same get one number."""
    cover = Cover(embeddings)
    cover.add(_MOST_LOOKS, until=_SAME_LOOK)
    return np.asarray(np.unique(cover.nearest, return_inverse=True)[1])


def among_their_like(scores: FloatArray, embeddings: FloatArray) -> Likes:
    sketches = _sketches(embeddings)
    others = np.random.default_rng(0).permutation(len(sketches))[:_MOST_COMPARED]
    # Against a fair draw of the samples, a block of rows at a time.
    drawn, values = sketches[others].T, np.column_stack([scores[others], np.ones(len(others), np.float32)])
    blocks = np.split(sketches, range(_BLOCK_ROWS, len(sketches), _BLOCK_ROWS))
    sums, counts = np.concatenate(
        [np.exp(-np.square((1 - b @ drawn) / _SAME_LOOK)) @ values for b in blocks]
    ).T
    # In long footage a rare picture may have no like among those compared.
    steadied = scores + (sums - counts * scores) / np.maximum(counts, 1) / 2
    return Likes(steadied, counts * len(sketches) / len(others))


def shot_changes(pictures: Pictures) -> Changes:
    grey, vectors = grey_changes(pictures).mean(axis=1), np.asarray(pictures.embeddings, np.float32)
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)
    distance, two_on = (
        1 - np.einsum("ij,ij->i", vectors[by:], vectors[:-by]) / (lengths[by:] * lengths[:-by])
        for by in (1, 2)
    )
    usual, differs = _usual_nearby(distance), grey > _UNCHANGED_GREY_LEVELS
    plain = differs & (distance > np.minimum(0.25 + 1.5 * usual, _OTHER_SCENE))
    # Where the same view is back at the next sample, something only passed through it.
    passing = two_on < _SAME_LOOK / 2
    plain[:-1] &= ~passing
    plain[1:] &= ~passing
    # A hand-held camera changes its view as much as many a cut, so only edited footage is suspected of it.
    is_edited = plain.sum() * _EDITED_SHOT_SAMPLES > len(distance)
    far = np.minimum(0.12 + 1.4 * usual, _SAME_LOOK if is_edited else 2 * _SAME_LOOK)
    return Changes(plain, differs & ((distance > far) | (grey > 1.8 * _usual_nearby(grey) + 3)))


def grey_changes(pictures: Pictures) -> NDArray[np.uint8]:
    """(samples - 1, cells): how much each cell of the thumbnail differs in the next sample."""
    cells = pictures.thumbnails.reshape(len(pictures.times), -1)
    return np.asarray(np.maximum(cells[1:], cells[:-1]) - np.minimum(cells[1:], cells[:-1]))


def _usual_nearby(values: FloatArray) -> FloatArray:
    """The median of the two values on each side."""
    if not len(values):
        return values
    return np.asarray(np.median(sliding_window_view(np.pad(values, 2), 5)[:, [0, 1, 3, 4]], axis=1))


def _sketches(embeddings: FloatArray) -> FloatArray:
    """Shorter vectors at nearly the same distances, so that hours of footage compare in seconds."""
    mix = np.random.default_rng(0).standard_normal((embeddings.shape[1], _SKETCH_SIZE), np.float32)
    sketches = np.asarray(embeddings, np.float32) @ mix
    return np.asarray(sketches / np.maximum(np.linalg.norm(sketches, axis=1, keepdims=True), 1e-9))
