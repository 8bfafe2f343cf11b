"""The simple model that the network starts from: a logistic regression on rhythm, narration and hands.

It can be learned from a handful of videos, which the transformer cannot. NumPy only.
"""

import numpy as np

from inference.arrays import FloatArray
from inference.learning.logistic import fit_logistic
from inference.view_switch.scoring import log_losses, sure_gain
from inference.view_switch.windows import Windows

# Styles store a weight for each, in this order. To add one, append it and raise the format of styles.
# Any further weights are for the wording: one for each number in the next sentence's vector.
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
_WORDING_FREEDOMS = (2, 4, 8)  # How many times further than the others the wording's weights may move.
_FOLDS = 4
_LEAST_SWITCHES_FOR_WORDING = 12  # With fewer shots, a gain's standard error is itself a matter of luck.


def simple_log_odds(weight: FloatArray, moments: Windows) -> FloatArray:
    """Of ego."""
    return np.asarray(_inputs(moments, len(weight)) @ weight)


def fit_simple(examples: Windows, start: FloatArray) -> FloatArray:
    """The fewer the examples, the nearer the weights stay to `start`.

    The wording's hundreds of weights could fit any edit, so they are added only if they help on examples
    that they were not fitted to. A `start` that has them keeps them.
    """
    is_too_few = examples.switches.sum() < (_FOLDS if has_wording(start) else _LEAST_SWITCHES_FOR_WORDING)
    if is_too_few or not len(examples.sentences):
        return _fit(examples, start)
    worded = start if has_wording(start) else _with_wording(start, examples.sentences.shape[1])
    losses = {freedom: _cross_validated(examples, worded, freedom) for freedom in _WORDING_FREEDOMS}
    best = min(losses, key=lambda freedom: losses[freedom].sum())
    if not has_wording(start):
        # The windows of one shot stand or fall together, so they count as one example.
        gains = np.bincount(np.cumsum(examples.switches), _cross_validated(examples, start) - losses[best])
        if sure_gain(gains) <= 0:
            return _fit(examples, start)
    return _fit(examples, worded, best)


def has_wording(weight: FloatArray) -> bool:
    return len(weight) > len(SIMPLE_INPUTS)


def _with_wording(weight: FloatArray, features: int) -> FloatArray:
    """The topic's weight starts again from 0, since it is another editor's rule about words.

    The wording would cancel it only for sentences like those taught, and it would come back for all others.
    """
    worded = np.pad(weight, (0, features))
    worded[SIMPLE_INPUTS.index("topic")] = 0
    return worded


def _fit(examples: Windows, start: FloatArray, freedom: float = 1) -> FloatArray:
    # Scaling an input up loosens the ridge's hold on its weight.
    scales = np.where(np.arange(len(start)) < len(SIMPLE_INPUTS), 1, freedom).astype(np.float32)
    inputs = _inputs(examples, len(start)) * scales
    scaled = fit_logistic(
        inputs, examples.is_ego, ridge=_RIDGE, importance=examples.importance, prior=start / scales
    )
    return np.asarray(scales * scaled)


def _cross_validated(examples: Windows, start: FloatArray, freedom: float = 1) -> FloatArray:
    """Each row's loss when the stretch of rows that it lies in is left out of the fit."""
    rows = np.arange(len(examples))
    log_odds = [
        simple_log_odds(_fit(examples.rows(np.delete(rows, fold)), start, freedom), examples.rows(fold))
        for fold in np.array_split(rows, _FOLDS)
    ]
    return log_losses(np.concatenate(log_odds), examples)


def _inputs(moments: Windows, count: int) -> FloatArray:
    ones, on_screen = np.ones(len(moments)), np.where(moments.was_ego, 1, -1)
    time_in_view, switch_rate = moments.rhythm.T
    for_ego = [ones, moments.topic, moments.hands_if_topic_unclear, time_in_view]
    for_holding = [ones, time_in_view, switch_rate, moments.sentence_start]
    wording: FloatArray = np.zeros((len(moments), count - len(SIMPLE_INPUTS)))
    if wording.size and len(moments.sentences):
        wording = moments.sentences[moments.sources[:, -1]] * moments.present[:, -1:]
    return np.column_stack([*for_ego, *(on_screen * column for column in for_holding), wording])
