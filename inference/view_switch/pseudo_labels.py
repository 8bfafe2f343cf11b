"""Labels each shot of a finished video as ego or exo, so that a style can be taught with no annotation."""

from typing import NamedTuple

import numpy as np

from inference.arrays import FloatArray, sigmoid
from inference.heads import head_scores
from inference.measures import Pictures
from inference.view_switch.windows import AHEAD_SECONDS, Views

# Set by hand. Evidence is in standard deviations of the `first_person` head's score.
_FIXED_TO_MOVING = (0.005, 0.05)  # Camera motion, in picture widths a second.
_MOTION_EVIDENCE = 1.3
_EGO_THRESHOLD = 0.85
_LOG_ODDS_PER_EVIDENCE = 3


class PseudoLabels(NamedTuple):
    views: Views
    moments: FloatArray  # The start times of the windows that can serve as examples.


def ego_probability(pictures: Pictures) -> FloatArray:
    """For each picture, from 0 to 1. A close-up counts as ego.

    A head camera that looks across the room looks like a tripod, so its motion counts too.
    """
    moving = np.interp(pictures.measure("camera_motion"), _FIXED_TO_MOVING, (0, 1))
    evidence = head_scores("first_person", pictures.embeddings) + _MOTION_EVIDENCE * moving
    return sigmoid(_LOG_ODDS_PER_EVIDENCE * (evidence - _EGO_THRESHOLD))


def pseudo_labels(pictures: Pictures, cuts: FloatArray, duration: float) -> PseudoLabels:
    """Each shot takes the mean of its frames. One too brief to have been sampled joins the shot before it.

    A title card or a slide is neither view. It gives no example, and neither does the cut out of it.
    """
    shots = np.searchsorted(cuts, pictures.times + 1e-3, "right")
    sampled, shot_of_frame = np.unique(shots, return_inverse=True)
    ego, card = (
        np.bincount(shot_of_frame, probability) / np.bincount(shot_of_frame)
        for probability in (ego_probability(pictures), sigmoid(head_scores("card", pictures.embeddings)))
    )
    starts, filmed = np.append([0], cuts)[sampled], card <= 0.5
    ends, means = np.append(starts[1:], [duration]), ego[filmed]
    is_ego = means > 0.5
    if is_ego.any() and not is_ego.all():
        # Videos differ, so the threshold moves to halfway between this video's two kinds of shot.
        is_ego = means > (means[is_ego].mean() + means[~is_ego].mean()) / 2
    moments = moments_within(starts[filmed], ends[filmed])
    return PseudoLabels(Views(starts[filmed], is_ego), moments[~np.isin(moments, ends[~filmed])])


def moments_within(starts: FloatArray, ends: FloatArray) -> FloatArray:
    """The start times of windows, laid from the start of each shot, so that no switch falls inside one."""
    found = [
        np.arange(start, end - AHEAD_SECONDS / 2, AHEAD_SECONDS)
        for start, end in zip(starts, ends, strict=True)
    ]
    moments = np.concatenate([np.zeros(0), *found])
    return moments[moments > 0]
