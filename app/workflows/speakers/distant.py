"""Telling voices apart by microphones that each hear everyone, such as the cameras' own.

Each seat in a room has its own pattern of levels across the microphones, which clustering finds.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, runs
from app.edit.weights import speakers as weights
from app.workflows.mixing.microphone import Mask, Microphone, bridged, highest, to_steps
from app.workflows.mixing.wearers import Voices

type Labels = NDArray[np.intp]

_LEAST_WINDOWS = 4  # In a row, for a voice to count.
_ROUNDS = 8
_SCATTER_PER_DEVIATION = 1.48  # A normal distribution's standard deviation over its median absolute one.


def distant_voices(microphones: Sequence[Microphone]) -> Voices:
    """When each of two or more people speaks, by the microphone that favours them most. Or nobody."""
    microphones = [one for one in microphones if one.rolling.mean() > 0.5 and one.speech.any()]
    if len(microphones) < 2:
        return {}
    speech, width = np.any([one.speech for one in microphones], axis=0), to_steps(weights.WINDOW_SECONDS)
    windows, levels = _window_levels(microphones, speech, width)
    is_whole = ~np.isnan(levels).any(axis=1)
    if is_whole.sum() < 2 * _LEAST_WINDOWS or len(centres := _seats(_centred(levels[is_whole]))) < 2:
        return {}
    while len(centres) > 1:
        labels = _smoothed(_distances(levels, centres), centres)
        longest = [np.diff(runs(labels == seat)).max(initial=0) for seat in range(len(centres))]
        if min(longest) >= _LEAST_WINDOWS:
            break
        centres = np.delete(centres, np.argmin(longest), axis=0)
    if len(centres) < 2 or not _changes_abruptly(windows, levels, centres, labels):
        return {}
    steps = np.arange(len(speech))
    nearest = np.rint(np.interp(steps, (windows + 0.5) * width, np.arange(len(windows)))).astype(int)
    heard = bridged(highest(speech, 0.06, 0.06), 0.3)
    seats = _timed(labels[nearest], centres, np.transpose([one.level for one in microphones]), speech)
    favour, voices = centres - centres.mean(axis=0), {}
    for _ in centres:
        seat, column = np.unravel_index(favour.argmax(), favour.shape)
        voices[microphones[column]] = heard & (seats == seat)
        favour[seat], favour[:, column] = -np.inf, -np.inf
    return voices


def _window_levels(microphones: Sequence[Microphone], speech: Mask, width: int) -> tuple[Labels, FloatArray]:
    """The windows that hold speech, and (windows, microphones) of its level in dB, or NaN."""
    starts = np.arange(0, len(speech), width)
    powers = [np.add.reduceat(np.where(speech, 10 ** (one.level / 10), 0), starts) for one in microphones]
    windows = np.flatnonzero(np.add.reduceat(speech.astype(int), starts) >= width / 5)
    levels = 10 * np.log10(np.transpose(powers)[windows])
    is_compared = (~np.isnan(levels)).sum(axis=1) > 1
    return windows[is_compared], levels[is_compared]


def _centred(levels: FloatArray) -> FloatArray:
    """Without the loudness of the voice itself. A microphone that is not rolling counts as 0."""
    return np.asarray(np.nan_to_num(levels - np.nanmean(levels, axis=-1, keepdims=True)))


def _distances(levels: FloatArray, centres: FloatArray) -> FloatArray:
    """(windows, centres), squared."""
    return np.asarray(np.square(_centred(levels[:, None] - centres)).sum(axis=2))


def _seats(patterns: FloatArray) -> FloatArray:
    """(seats, microphones), by k-means. It starts with a seat at each microphone, and drops the doubtful."""
    centres = np.array([patterns[level >= np.quantile(level, 0.95)].mean(axis=0) for level in patterns.T])
    while len(centres) > 1:
        for _ in range(_ROUNDS):
            labels = _distances(patterns, centres).argmin(axis=1)
            members = [patterns[labels == seat] for seat in np.unique(labels)]
            centres = np.array([np.median(rows, axis=0) for rows in members])
        widest = float(np.linalg.norm(centres[:, None] - centres, axis=2).max())
        pairs = combinations(range(len(members)), 2)
        clarity = {(a, b): _clarity(members[a], members[b], widest) for a, b in pairs}
        if not clarity or clarity[worst := min(clarity, key=clarity.__getitem__)] >= 1:
            break
        centres = np.delete(centres, min(worst, key=lambda seat: len(members[seat])), axis=0)
    return centres


def _clarity(one: FloatArray, other: FloatArray, widest: float) -> float:
    """At least 1 if the two groups of windows are two people."""
    apart = np.median(one, axis=0) - np.median(other, axis=0)
    length = float(np.linalg.norm(apart)) + 1e-9
    deviations = np.concatenate([(rows - np.median(rows, axis=0)) @ apart / length for rows in (one, other)])
    scatter = _SCATTER_PER_DEVIATION * float(np.median(np.abs(deviations))) + 1e-9
    return min(
        float(np.ptp(apart)) / weights.LEAST_SEPARATION_DB,
        length / scatter / weights.LEAST_SEPARATION_SCATTERS,
        length / (weights.LEAST_SHARE_OF_WIDEST * widest + 1e-9),
    )


def _smoothed(distances: FloatArray, centres: FloatArray) -> Labels:
    """Each window's seat, by a Viterbi search in which a change of voice has a cost."""
    unit = min(np.square(_centred(one - other)).sum() for one, other in combinations(centres, 2))
    totals = np.minimum((distances - distances.min(axis=1, keepdims=True)) / unit, 1)
    for earlier, row in pairwise(totals):
        row += np.minimum(earlier - earlier.min(), weights.VOICE_CHANGE_COST)
    labels = totals.argmin(axis=1)
    for at in range(len(labels) - 2, -1, -1):
        if totals[at, labels[at + 1]] < totals[at, labels[at]] + weights.VOICE_CHANGE_COST:
            labels[at] = labels[at + 1]
    return np.asarray(labels)


def _timed(seats: Labels, centres: FloatArray, levels: FloatArray, speech: Mask) -> Labels:
    """A window is too coarse to time a change of seat, so it moves to where the steps around it fit best."""
    moved, reach = seats.copy(), to_steps(2 * weights.WINDOW_SECONDS)
    for at in (np.flatnonzero(np.diff(seats)) + 1).tolist():
        near = np.arange(max(at - reach, 0), min(at + reach, len(seats)))
        near = near[speech[near]]
        before, after = _distances(levels[near], centres[seats[at - 1 : at + 1]]).T
        count = int(np.r_[0, np.sign(before - after).cumsum()].argmin())  # Of those steps, the first voice's.
        if 0 < count < len(near):
            middle = (near[count - 1] + near[count] + 1) // 2
            moved[at:middle], moved[middle:at] = seats[at - 1], seats[at]
    return moved


def _changes_abruptly(windows: Labels, levels: FloatArray, centres: FloatArray, labels: Labels) -> bool:
    """Whether most changes of seat are too quick to be one person's walking."""
    are_abrupt = []
    for at in (np.flatnonzero(np.diff(labels)) + 1).tolist():
        move = _centred(centres[labels[at]] - centres[labels[at - 1]])
        before, after = (
            _centred(rows - centres[labels[at]]).mean(axis=0)
            for rows in (levels[max(at - 2, 0) : at], levels[at : at + 2])
        )
        is_prompt = (
            windows[at] - windows[at - 1]
        ) * weights.WINDOW_SECONDS < weights.LONGEST_HANDOVER_SECONDS
        are_abrupt.append(is_prompt and (after - before) @ move > weights.ABRUPT_SHARE * (move @ move))
    return bool(np.mean(are_abrupt) >= 0.5)
