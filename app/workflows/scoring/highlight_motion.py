"""What moves in a camera's samples: the subject, or the camera itself."""

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.weights import highlights as weights
from app.workflows.analysis.shot_changes import grey_changes
from inference.measures import Pictures


def subject_motion(pictures: Pictures) -> FloatArray:
    """From 0 to 1, on a log scale. The camera's own motion is left out."""
    # Optical flow is measured over one frame, so it misses motion in footage that repeats frames. From a
    # steady camera, a change both before and after the sample shows motion too.
    lasting = _per_sample(grey_changes(pictures).mean(axis=1), np.minimum) * weights.MOTION_PER_GREY_LEVEL
    motion = np.maximum(pictures.measure("subject_motion"), _is_steady(pictures) * lasting)
    full = weights.FULL_ACTION_LOG_MOTION
    return np.asarray(np.minimum(np.log1p(motion / weights.NOISE_MOTION), full) / full)


def camera_swing(pictures: Pictures) -> FloatArray:
    """From 0 to 1: the camera swings fast, and much faster than it does as a rule."""
    motion = pictures.measure("camera_motion")
    limit = max(weights.SWING_MOTION, weights.SWING_TIMES_MEDIAN * float(np.median(motion)))
    # In front of a blank wall, optical flow mistakes a quick subject for the background. Requiring that
    # most of the thumbnail changes tells a real swing from that.
    change = _per_sample(np.median(grey_changes(pictures), axis=1), np.maximum)
    swing = np.clip(motion / limit - weights.SWING_ONSET_SHARE, 0, 1)
    return np.asarray(swing * (change > weights.NOISE_GREY_LEVELS))


def _is_steady(pictures: Pictures) -> NDArray[np.bool_]:
    return pictures.measure("camera_motion") < weights.STEADY_CAMERA_MOTION


def _per_sample(changes: FloatArray, combine: np.ufunc) -> FloatArray:
    """For each sample, from the change before it and the change after it."""
    padded = np.pad(changes, 1, "edge") if len(changes) else np.zeros(2)
    return np.asarray(combine(padded[:-1], padded[1:]))
