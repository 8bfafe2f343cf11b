"""Whether a camera's pictures show something being done, however small or dark it is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, runs
from app.edit.curves import STEP_SECONDS
from app.edit.project import Word
from app.edit.take import Role
from app.edit.weights import highlights as weights
from app.workflows.analysis.shot_changes import grey_changes
from app.workflows.scoring.steps import Steps
from inference.heads import head_scores

Mask = NDArray[np.bool_]


class Work:
    """An interval runs from one of the camera's samples to the next."""

    def __init__(self, steps: Steps, words: Sequence[Word]) -> None:
        pictures, is_ego = steps.pictures, steps.camera.role is Role.EGO
        self._steps, self._times = steps, pictures.times
        self._is_steady = pictures.measure("camera_motion") < weights.STEADY_CAMERA_MOTION
        hands = head_scores("hands", pictures.embeddings) > weights.WORK_HANDS_SCORE
        # A moving camera's picture always changes, so it must see hands or motion.
        least_motion = weights.EGO_WORK_MOTION if is_ego else weights.WORK_MOTION
        self._seen_moving = hands | (pictures.measure("subject_motion") > least_motion)
        cells = pictures.thumbnails.reshape(len(self._times), -1).astype(np.int16)
        changes = grey_changes(pictures).astype(np.float32)
        on_screen = _changes_on_a_screen(cells, changes)
        talking = np.diff(np.searchsorted([word.start for word in words], self._times)) > 1
        self._is_close = _either_end(hands | is_ego) | on_screen
        self._changes = on_screen | _changes_locally(
            cells, changes, talking & ~self._is_close, self._is_close
        )

    def in_steps(self) -> Mask:
        beside_change = _either_end(np.pad(self._changes, 1))
        at_samples = np.where(self._is_steady, beside_change, self._seen_moving)
        working = self._steps.resample(at_samples.astype(float)) > weights.WORK_SHARE_OF_STEP
        for first, end in runs(~working):
            working[first:end] = (end - first) * STEP_SECONDS <= weights.LONGEST_LULL_SECONDS
        return working

    def during(self, start: float, end: float, *, only_close: bool) -> list[tuple[float, float]]:
        """The intervals of work that lie mostly between these times.

        `only_close` counts hands and screens, and not someone who merely shifts in a chair.
        """
        first, last = np.searchsorted(self._times, [start, end]).tolist()
        found = []
        for index in range(max(first - 1, 0), min(last, len(self._changes))):
            pair = slice(index, index + 2)
            low, high = self._times[pair].tolist()
            works = self._changes[index] if self._is_steady[pair].all() else self._seen_moving[pair].any()
            is_within = min(high, end) - max(low, start) >= weights.WORK_SHARE_IN_PAUSE * (high - low)
            if works and is_within and (self._is_close[index] or not only_close):
                found.append((low, high))
        return found


def _changes_locally(cells: NDArray[np.int16], changes: FloatArray, talking: Mask, is_close: Mask) -> Mask:
    """Fine work changes only a few cells. Subtracting the median cell ignores a change in the light."""
    light = np.quantile(cells[1:], 0.95, axis=1) / weights.WELL_LIT_GREY_LEVEL
    least = np.maximum(weights.WORK_GREY_LEVELS * np.minimum(light, 1), weights.DARK_WORK_GREY_LEVELS)[
        :, None
    ]
    if talking.any():  # Someone who falls silent still stirs a little, but far less than when they talk.
        usual = weights.SHARE_OF_TALKING_CHANGE * np.median(changes[talking], axis=0)
        least = np.maximum(least, usual * ~is_close[:, None])
    local = changes - np.median(changes, axis=1, keepdims=True)
    return np.asarray((local > least).sum(axis=1) >= weights.WORK_CELLS)


def _changes_on_a_screen(cells: NDArray[np.int16], changes: FloatArray) -> Mask:
    """A typed letter is tiny, but a screen has no noise to hide it.

    The cell must differ from several earlier samples, which a blinking cursor does not.
    """
    lasting = changes >= weights.SCREEN_GREY_LEVELS
    lasting[: weights.SCREEN_SAMPLES - 1] = False
    for back in range(2, weights.SCREEN_SAMPLES + 1):
        lasting[back - 1 :] &= np.abs(cells[back:] - cells[:-back]) >= weights.SCREEN_GREY_LEVELS
    return np.asarray(((changes == 0).mean(axis=1) >= weights.SCREEN_STILL_SHARE) & lasting.any(axis=1))


def _either_end(mask: Mask) -> Mask:
    return mask[:-1] | mask[1:]
