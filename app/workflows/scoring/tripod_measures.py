"""How well a tripod sees the presenter. Each measure is from 0 to 1, for each sample."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from app.base.arrays import FloatArray
from app.edit.weights import views as weights
from app.workflows.scoring.tripods import Subject
from inference.arrays import sigmoid
from inference.measures import Pictures

_BATCH_SAMPLES = 256


def subject_size(exo: Pictures, subject: Subject, frame_share: float) -> FloatArray:
    """By how much of the film's frame moves. It levels off, since a subject can be large enough."""
    area = subject.movement.area * frame_share
    return _unless_camera_moves(exo, area / (area + weights.HALF_SIZE_AREA))


def subject_wholeness(exo: Pictures, subject: Subject) -> FloatArray:
    """Less for a subject at an edge of the picture, or whose head the top edge cuts off."""
    return _unless_camera_moves(exo, subject.movement.inset)


def frontness(exo: Pictures, subject: Subject) -> FloatArray:
    """From 0 for a subject seen from behind, to 1 for one who faces the camera."""
    if not len(subject.looked_at):
        return np.full(len(exo.times), weights.UNKNOWN_VIEW)
    facing = _pooled(exo, subject, subject.facing)
    return sigmoid((facing - weights.SIDE_ON_FACING) / weights.FACING_PER_LOG_ODDS)


def presence(exo: Pictures, subject: Subject) -> FloatArray:
    """Whether a person is in view. Without the model's looks, anything that moves is taken for one."""
    if not len(subject.looked_at):
        return np.full(len(exo.times), float(subject.movement.boxes.any()))
    return np.interp(_pooled(exo, subject, subject.person), weights.PERSON_SCORES, (0, 1))


def _unless_camera_moves(exo: Pictures, values: FloatArray) -> FloatArray:
    """The subject is found by motion, which means nothing while the camera itself moves."""
    doubt = np.interp(exo.measure("camera_motion"), weights.MOVING_TRIPOD_MOTION, (0, 1))
    return np.asarray(values + doubt * (weights.UNKNOWN_VIEW - values))


def _pooled(exo: Pictures, subject: Subject, scores: FloatArray) -> FloatArray:
    """For each sample, the mean score of the looks around it, weighted by how like it their pictures are.

    One look is noisy, and a plain average over time would blur the moment at which the presenter turns.
    """
    count = min(weights.POOLED_LOOKS, len(scores))
    firsts = np.searchsorted(subject.looked_at, np.arange(len(exo.times))) - count // 2
    around = sliding_window_view(np.arange(len(scores)), count)[firsts.clip(0, len(scores) - count)]
    # The room is in every picture, so only the difference from the mean picture is about the presenter.
    changes = exo.embeddings - exo.embeddings.mean(axis=0, dtype=np.float32)
    changes /= np.linalg.norm(changes, axis=1, keepdims=True) + 1e-6
    looked, pooled = changes[subject.looked_at], []
    for first in range(0, len(around), _BATCH_SAMPLES):
        rows = slice(first, first + _BATCH_SAMPLES)
        looks, earliest = around[rows], around[first, 0]
        cosines = np.take_along_axis(
            changes[rows] @ looked[earliest : looks.max() + 1].T, looks - earliest, 1
        )
        apart = exo.times[rows, None] - exo.times[subject.looked_at[looks]]
        shares = np.exp(cosines / weights.LIKE_PICTURE_COSINE) / (1 + (apart / weights.POOLED_SECONDS) ** 2)
        pooled.append(np.average(scores[looks], axis=1, weights=shares))
    return np.concatenate(pooled)
