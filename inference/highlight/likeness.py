"""Which samples show the same thing: shots, repeats, and long stretches of one view."""

from collections.abc import Iterator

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

Rows = NDArray[np.intp]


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


def steadied(scores: FloatArray, embeddings: FloatArray) -> FloatArray:
    """Each score, halfway to those of the samples that look like it. One picture's score is noisy."""
    others, blocks = _likenesses(embeddings)
    alike = [(block @ scores[others], block.sum(axis=1)) for block in blocks]
    sums, counts = (np.concatenate(column) for column in zip(*alike, strict=True))
    # In long footage a rare picture may have no like among those compared.
    return np.asarray(scores + (sums - counts * scores) / np.maximum(counts, 1) / 2)


def seconds_alike(embeddings: FloatArray) -> FloatArray:
    """For each sample, for about how long in all the camera shows that view."""
    _, blocks = _likenesses(embeddings)
    return np.asarray(np.concatenate([block.mean(axis=1) for block in blocks]) * len(embeddings))


def shot_changes(pictures: Pictures) -> NDArray[np.bool_]:
    """For each sample but the last, whether the next one is plainly of another shot."""
    distance = _distances_to_next(pictures)
    stands_out = distance > np.minimum(0.25 + 1.5 * _usual_nearby(distance), _OTHER_SCENE)
    changes = stands_out & (grey_changes(pictures).mean(axis=1) > _UNCHANGED_GREY_LEVELS)
    # Where the same view is back at the next sample, something only passed through it.
    passing = changes[:-1] & changes[1:] & (_distances_to_next(pictures, 2) < _SAME_LOOK / 2)
    changes[:-1] &= ~passing
    changes[1:] &= ~passing
    return np.asarray(changes)


def possible_cuts(pictures: Pictures) -> NDArray[np.bool_]:
    """For each sample but the last, whether the frames up to the next are worth decoding to find a cut."""
    grey, distance = grey_changes(pictures).mean(axis=1), _distances_to_next(pictures)
    # A hand-held camera changes its view as much as many a cut, so only edited footage is suspected of it.
    is_edited = shot_changes(pictures).sum() * _EDITED_SHOT_SAMPLES > len(distance)
    far = np.minimum(0.12 + 1.4 * _usual_nearby(distance), _SAME_LOOK if is_edited else 2 * _SAME_LOOK)
    unusual = (distance > far) | (grey > 1.8 * _usual_nearby(grey) + 3)
    return np.asarray(unusual & (grey > _UNCHANGED_GREY_LEVELS))


def grey_changes(pictures: Pictures) -> NDArray[np.uint8]:
    """(samples - 1, cells): how much each cell of the thumbnail differs in the next sample."""
    cells = pictures.thumbnails.reshape(len(pictures.times), -1)
    return np.asarray(np.maximum(cells[1:], cells[:-1]) - np.minimum(cells[1:], cells[:-1]))


def _likenesses(embeddings: FloatArray) -> tuple[Rows, Iterator[FloatArray]]:
    """A fair draw of the samples and, a block of rows at a time, how like them each sample is, up to 1."""
    sketches = _sketches(embeddings)
    others = np.random.default_rng(0).permutation(len(sketches))[:_MOST_COMPARED]
    blocks = np.split(sketches, range(4096, len(sketches), 4096))
    return others, (np.exp(-np.square((1 - block @ sketches[others].T) / _SAME_LOOK)) for block in blocks)


def _distances_to_next(pictures: Pictures, later: int = 1) -> FloatArray:
    units = _units(pictures.embeddings)
    return np.asarray(1 - np.einsum("ij,ij->i", units[later:], units[:-later]))


def _usual_nearby(values: FloatArray) -> FloatArray:
    """The median of the two values on each side."""
    if not len(values):
        return values
    return np.asarray(np.median(sliding_window_view(np.pad(values, 2), 5)[:, [0, 1, 3, 4]], axis=1))


def _sketches(embeddings: FloatArray) -> FloatArray:
    """Shorter vectors at nearly the same distances, so that hours of footage compare in seconds."""
    mix = np.random.default_rng(0).standard_normal((embeddings.shape[1], _SKETCH_SIZE), np.float32)
    return _units(embeddings.astype(np.float32) @ mix)


def _units(vectors: FloatArray) -> FloatArray:
    vectors = vectors.astype(np.float32)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
