"""Between which samples the footage goes from one shot to another. It decodes nothing."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.weights import highlights as weights
from inference.measures import Pictures


class ShotChanges(NamedTuple):
    """For each sample but the last."""

    certain: NDArray[np.bool_]  # The next sample is of another shot.
    possible: NDArray[np.bool_]  # The frames up to the next sample are worth decoding to find a cut.


def shot_changes(pictures: Pictures) -> ShotChanges:
    grey, vectors = grey_changes(pictures).mean(axis=1), np.asarray(pictures.embeddings, np.float32)
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)
    to_next, to_next_but_one = (
        1 - np.einsum("ij,ij->i", vectors[by:], vectors[:-by]) / (lengths[by:] * lengths[:-by])
        for by in (1, 2)
    )
    nearby, differs = _median_nearby(to_next), grey > weights.NO_CUT_GREY_LEVELS
    cut_beyond = weights.CUT_DISTANCE + weights.CUT_TIMES_NEARBY * nearby
    certain = differs & (to_next > np.minimum(cut_beyond, weights.OTHER_SCENE_DISTANCE))
    # Where the same view is back at the next sample, something only passed through it.
    passing = to_next_but_one < weights.PASSING_DISTANCE
    certain[:-1] &= ~passing
    certain[1:] &= ~passing

    # A hand-held camera often changes its view as much as a cut does. So footage must show that it has been
    # edited before a moderate change is suspected.
    is_edited = certain.sum() * weights.EDITED_SHOT_SAMPLES > len(to_next)
    always_beyond = weights.EDITED_SUSPECT_DISTANCE if is_edited else weights.UNEDITED_SUSPECT_DISTANCE
    suspect_beyond = np.minimum(
        weights.SUSPECT_DISTANCE + weights.SUSPECT_TIMES_NEARBY * nearby, always_beyond
    )
    grey_beyond = weights.SUSPECT_GREY_LEVELS + weights.SUSPECT_GREY_TIMES_NEARBY * _median_nearby(grey)
    return ShotChanges(certain, differs & ((to_next > suspect_beyond) | (grey > grey_beyond)))


def grey_changes(pictures: Pictures) -> NDArray[np.uint8]:
    """(samples - 1, cells): how much each cell of the thumbnail differs in the next sample."""
    cells = pictures.thumbnails.reshape(len(pictures.times), -1)
    return np.asarray(np.maximum(cells[1:], cells[:-1]) - np.minimum(cells[1:], cells[:-1]))


def _median_nearby(values: FloatArray) -> FloatArray:
    """The median of the two values on each side."""
    if not len(values):
        return values
    return np.asarray(np.median(sliding_window_view(np.pad(values, 2), 5)[:, [0, 1, 3, 4]], axis=1))
