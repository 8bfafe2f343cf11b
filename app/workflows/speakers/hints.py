"""What hints that a camera shows a speaker: its microphone favours their voice, or it moves as they speak.

Each hint is in units of what chance gives. `solos` is (speakers, steps): where each speaks, and nobody else.
"""

from collections.abc import Sequence

import numpy as np

from app.base.arrays import FloatArray
from app.edit.weights import speakers as weights
from app.media.audio.levels import LEVELS_A_SECOND
from app.workflows.mixing.microphone import Mask, Microphone, bridged, highest, to_steps
from inference.measures import Pictures

_LEAST_SPEECH_SECONDS = 0.5
_GESTURE_SECONDS = 0.5  # Movement goes with the speech that lies within this of it.


def by_sound(solos: Mask, microphones: Sequence[Microphone]) -> FloatArray:
    """(speakers, microphones), for one microphone of each camera. The voices and the gains cancel."""
    hints = np.zeros((len(solos), len(microphones)))
    if len(microphones) < 2:
        return hints
    syllables = solos & np.any([one.speech for one in microphones], axis=0)
    usual = np.full(hints.shape, np.nan)
    held = np.array([one.held for one in microphones])
    reference = held[np.argmax([one.rolling.sum() for one in microphones])]
    for row, voice in zip(usual, syllables, strict=True):
        for column, lead in enumerate(held[:, voice] - reference[voice]):
            if len(known := lead[~np.isnan(lead)]) >= to_steps(_LEAST_SPEECH_SECONDS):
                row[column] = np.median(known)
    rows = np.flatnonzero((~np.isnan(usual)).sum(axis=1) > 1)
    columns = np.flatnonzero(~np.isnan(usual[rows]).any(axis=0))
    if len(rows) > 1 and len(columns) > 1:
        levels = usual[np.ix_(rows, columns)]
        levels -= levels.mean(axis=1, keepdims=True)
        over_others = (levels - levels.mean(axis=0)) * len(rows) / (len(rows) - 1)
        hints[np.ix_(rows, columns)] = over_others / weights.SOUND_HINT_DB
    return _limited(hints, weights.MOST_SOUND_HINT)


def by_movement(solos: Mask, pictures: Pictures, take_start: float) -> FloatArray:
    """For each speaker: the t statistic of the movement while they speak, against while others do."""
    steps = ((pictures.times - take_start) * LEVELS_A_SECOND).astype(int)
    inside, hints = (steps >= 0) & (steps < solos.shape[1]), np.zeros(len(solos))
    if inside.sum() < 2 * weights.LEAST_SAMPLES:
        return hints
    # A face that fills the frame is taken for the background, so its movement counts as the camera's.
    flow = pictures.measure("subject_motion") + pictures.measure("camera_motion")
    movement = _movement(flow[inside], pictures.thumbnails[inside].astype(np.float32))
    near = np.array([highest(bridged(one, 1), _GESTURE_SECONDS / 2, _GESTURE_SECONDS / 2) for one in solos])
    speaking = near[:, steps[inside]]
    is_solo = speaking.sum(axis=0) == 1
    for who, own in enumerate(speaking[:, is_solo]):
        if min(own.sum(), (~own).sum()) >= weights.LEAST_SAMPLES:
            hints[who] = _t_statistic(movement[is_solo], own)
    return _limited(hints, weights.MOST_MOVEMENT_HINT)


def _movement(flow: FloatArray, thumbnails: FloatArray) -> FloatArray:
    """For each sample. The flow sees lips and hands at that instant, and thumbnails a shift of pose."""
    changes = np.abs(np.diff(thumbnails, axis=0)).mean(axis=(1, 2))
    around = np.minimum(np.r_[changes[0], changes], np.r_[changes, changes[-1]])
    return weights.FLOW_VOTES * _ranks(flow) + _ranks(around)


def _ranks(values: FloatArray) -> FloatArray:
    """From 0 to 1, so that one sweep of an arm counts for no more than any other lively moment."""
    ordered = np.sort(values)
    return np.asarray(
        (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / (2 * len(values))
    )


def _t_statistic(values: FloatArray, group: Mask) -> float:
    inside, outside = values[group].mean(), values[~group].mean()
    rest = values - np.where(group, inside, outside)
    variance = rest @ rest / (len(rest) - 2) + 1e-3
    # Movement comes in bouts, so neighbouring samples are not independent.
    alike = np.clip(rest[1:] @ rest[:-1] / (len(rest) * variance), 0, 0.9)
    error = variance * (1 + alike) / (1 - alike) * (1 / group.sum() + 1 / (~group).sum())
    return float((inside - outside) / np.sqrt(error))


def _limited(hints: FloatArray, most: float) -> FloatArray:
    """Softly, so that the larger of two large hints stays the larger."""
    return np.asarray(hints / np.sqrt(1 + np.square(hints / most)))
