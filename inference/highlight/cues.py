"""What the picture says of a moment, in about standard deviations of the ranker's score."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inference.arrays import FloatArray, sigmoid
from inference.heads import head_scores
from inference.highlight.likeness import grey_changes
from inference.measures import Pictures

_STILL_MOTION = 0.003  # In picture widths a second: what noise alone measures.
_STEADY_CAMERA, _SWUNG_CAMERA = 0.02, 0.6
_MOTION_A_GREY_LEVEL = 0.0015
_NOTHING_TO_SEE = -1.8  # The ranker's score halfway from ordinary pictures to pockets and the ground.
_WAIT_SECONDS, _LONG_WAIT_SECONDS = 10, 70
_ALONE_STEPS = 8
_NOISE_GREY_LEVELS, _WORK_GREY_LEVELS = 1, 14
_WORK_MOTION, _BRISK_WORK_MOTION = 0.004, 0.03


def has_subject(looks: FloatArray) -> FloatArray:
    """From 0 to 1. Without one, neither motion nor noise means anything: a pocket has plenty of both."""
    return sigmoid(3 * (looks - _NOTHING_TO_SEE))


def action(pictures: Pictures) -> FloatArray:
    """Motion of the subject, and not of the camera. It is 0 when nothing moves, and 3 at the most."""
    # Flow is measured over one frame, which footage with repeated frames shows as stillness.
    lasting = _beside(grey_changes(pictures).mean(axis=1), np.minimum) * _MOTION_A_GREY_LEVEL
    steady = pictures.measure("camera_motion") < _STEADY_CAMERA
    motion = np.maximum(pictures.measure("subject_motion"), steady * lasting)
    return np.asarray(np.minimum(np.log1p(motion / _STILL_MOTION), 3))


def fumbling(pictures: Pictures) -> FloatArray:
    """From 0 to 1: the camera swings fast, and much faster than it does as a rule."""
    motion = pictures.measure("camera_motion")
    limit = max(_SWUNG_CAMERA, 3 * float(np.median(motion)))
    # Before a blank wall the flow takes a quick subject for the background. A swing changes most cells.
    has_moved = _beside(np.median(grey_changes(pictures), axis=1), np.maximum) > _NOISE_GREY_LEVELS
    return np.asarray(np.clip(2 * motion / limit - 1, 0, 2) / 2 * has_moved)


def waiting(seconds_alike: FloatArray) -> FloatArray:
    """From 0, for a view that is seen for a moment, to 1 for one that lasts a minute or more."""
    seconds = np.minimum(seconds_alike, _LONG_WAIT_SECONDS)
    return np.asarray(np.log1p(seconds / _WAIT_SECONDS) / np.log1p(_LONG_WAIT_SECONDS / _WAIT_SECONDS))


def sudden(values: FloatArray) -> FloatArray:
    """How far each step stands above all others nearby, its two neighbours aside. Smoothing would bury it."""
    around = sliding_window_view(np.pad(values, _ALONE_STEPS), 2 * _ALONE_STEPS + 1)
    others = np.abs(np.arange(-_ALONE_STEPS, _ALONE_STEPS + 1)) > 1
    return np.asarray(np.maximum(values - around.max(axis=1, where=others, initial=0), 0))


def shows_work(pictures: Pictures, *, is_worn: bool) -> NDArray[np.bool_]:
    """Whether something is being done. A head camera is never still, so there the hands must show."""
    changes = np.sort(grey_changes(pictures), axis=1).astype(np.float32)
    # A few cells are enough, for fine work. What changes everywhere is the light.
    local = _beside(changes[:, -3] - changes[:, changes.shape[1] // 2], np.maximum)
    motion = pictures.measure("subject_motion")
    hands = head_scores("hands", pictures.embeddings) > 0
    moving = hands | (motion > (_BRISK_WORK_MOTION if is_worn else _WORK_MOTION))
    return np.where(pictures.measure("camera_motion") < _STEADY_CAMERA, local > _WORK_GREY_LEVELS, moving)


def _beside(changes: FloatArray, combine: np.ufunc) -> FloatArray:
    """For each sample, from the change before it and the change after it."""
    padded = np.pad(changes, 1, "edge") if len(changes) else np.zeros(2)
    return np.asarray(combine(padded[:-1], padded[1:]))
