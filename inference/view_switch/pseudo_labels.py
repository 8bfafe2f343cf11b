"""The views of a finished video, with nobody to label them."""

import numpy as np

from inference.arrays import FloatArray, sigmoid
from inference.heads import head_scores
from inference.measures import Pictures
from inference.view_switch.windows import AHEAD_SECONDS, Views


def ego_chance(pictures: Pictures) -> FloatArray:
    """For each picture, from 0 to 1. A close-up counts as ego.

    A head camera that looks across the room looks like a tripod, so it is told by how it moves.
    """
    moving = np.interp(pictures.measure("camera_motion"), (0.005, 0.05), (0, 1))
    return sigmoid(3 * (head_scores("first_person", pictures.embeddings) + 1.3 * moving - 0.85))


def pseudo_labels(pictures: Pictures, cuts: FloatArray) -> Views:
    """Each shot takes the mean of its frames. One too brief to have been sampled joins the shot before it."""
    shots = np.searchsorted(cuts, pictures.times + 1e-3, "right")
    sampled, shot_of_frame = np.unique(shots, return_inverse=True)
    means = np.bincount(shot_of_frame, ego_chance(pictures)) / np.bincount(shot_of_frame)
    is_ego = means > 0.5
    if is_ego.any() and not is_ego.all():
        # A doubtful shot goes to the kind that it is nearer to in this video.
        is_ego = means > (means[is_ego].mean() + means[~is_ego].mean()) / 2
    return Views(np.append([0], cuts)[sampled], is_ego)


def moments_within(starts: FloatArray, ends: FloatArray) -> FloatArray:
    """Windows laid from the start of each shot, so that no switch falls inside one."""
    found = [
        np.arange(start, end - AHEAD_SECONDS / 2, AHEAD_SECONDS)
        for start, end in zip(starts, ends, strict=True)
    ]
    moments = np.concatenate([np.zeros(0), *found])
    return moments[moments > 0]
