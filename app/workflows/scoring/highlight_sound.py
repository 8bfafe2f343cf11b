"""Bursts of sound, and where there is any sound above the noise. Levels are in dB."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.weights import highlights as weights
from inference.arrays import sigmoid


def bursts(power_db: FloatArray, peak_db: FloatArray) -> FloatArray:
    """From 0 to 1 for each step: shouts, cheers and impacts that rise above the background.

    Both arrays are (steps, levels in a step). `power_db` leaves out rumble below 200 Hz and `peak_db` does
    not, so a gust of wind shows as a gap between the two.
    """
    loudness = np.quantile(power_db, weights.STEP_LOUDNESS_QUANTILE, axis=1)
    if not (audible := loudness > weights.AUDIBLE_DB).any():
        return np.zeros(len(loudness))
    # The nearby median keeps an engine that runs for a minute from counting as a burst. The median of all
    # audible steps keeps ordinary sound from counting as one beside a silent file.
    within = weights.BACKGROUND_WITHIN_STEPS
    nearby = np.median(sliding_window_view(np.pad(loudness, within, "reflect"), 2 * within + 1), axis=1)
    background = np.maximum(np.median(loudness[audible]), nearby)[:, None]
    not_wind = sigmoid((weights.RUMBLE_DB - (peak_db - power_db)) / weights.RUMBLE_SOFTNESS_DB)
    above = np.maximum(power_db - background - weights.BURST_MARGIN_DB, 0) * not_wind
    flat = power_db.ravel()
    rise = (flat - np.pad(flat, (weights.ONSET_LEVELS, 0), "edge")[: len(flat)]).reshape(power_db.shape)
    onsets = np.minimum(np.maximum(rise - weights.ONSET_MARGIN_DB, 0), above).max(axis=1)
    burst_db = np.quantile(above, weights.BURST_QUANTILE, axis=1) + weights.ONSET_SHARE * onsets
    return np.asarray(np.tanh(burst_db / weights.BURST_SCALE_DB))


def has_sound(power_db: FloatArray, *, below_loud_db: float) -> NDArray[np.bool_]:
    """For each level, whether it is well above the noise floor, and within so much of the loud moments."""
    audible = power_db[power_db > weights.AUDIBLE_DB]
    if not audible.size:
        return np.zeros(power_db.shape, bool)
    floor, loud = (
        np.quantile(power_db, weights.NOISE_FLOOR_QUANTILE),
        np.quantile(audible, weights.LOUD_QUANTILE),
    )
    return np.asarray(power_db > max(floor + weights.ABOVE_NOISE_FLOOR_DB, loud - below_loud_db))
