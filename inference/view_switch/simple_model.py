"""The simple model that the network starts from: a logistic regression on rhythm, narration and hands.

Its few weights can be learned from a handful of videos, which the transformer's cannot. NumPy only.
"""

import numpy as np

from inference.arrays import FloatArray
from inference.learning.logistic import fit_logistic
from inference.view_switch.windows import Windows

# Styles store a weight for each, in this order. To add one, append it and raise the format of styles.
SIMPLE_INPUTS = (
    # For or against ego, whatever is on screen.
    "bias",
    "topic",
    "hands",
    "time in view",
    # For or against holding the view that is on screen.
    "hold",
    "hold, by time in view",
    "hold, by switch rate",
    "hold, at a sentence's start",
)
_RIDGE = 8.0


def simple_log_odds(weight: FloatArray, moments: Windows) -> FloatArray:
    """Of ego."""
    return np.asarray(_inputs(moments) @ weight)


def fit_simple(examples: Windows, start: FloatArray) -> FloatArray:
    """The fewer the examples, the nearer the weights stay to `start`."""
    return fit_logistic(
        _inputs(examples), examples.is_ego, ridge=_RIDGE, importance=examples.importance, prior=start
    )


def _inputs(moments: Windows) -> FloatArray:
    ones, on_screen = np.ones(len(moments)), np.where(moments.was_ego, 1, -1)
    time_in_view, switch_rate = moments.rhythm.T
    for_ego = [ones, moments.topic, moments.hands_if_topic_unclear, time_in_view]
    for_holding = [ones, time_in_view, switch_rate, moments.sentence_start]
    return np.column_stack([*for_ego, *(on_screen * column for column in for_holding)])
