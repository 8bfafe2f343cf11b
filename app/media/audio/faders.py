"""Moving the mix's gains smoothly, and holding its peaks under full scale."""

import numpy as np
lazy from scipy.ndimage import minimum_filter1d, uniform_filter1d  # Slow to import, and seldom needed.

from app.base.arrays import FloatArray
from app.edit.mix_gains import Gains

FADE_SECONDS = 0.08
LIMITER_REACH_SAMPLES = 960
_CEILING = 0.95  # It leaves room for a lossy codec's overshoot.


def smoothed(gains: Gains, seconds: FloatArray) -> FloatArray:
    """(seconds, 1). Each fade is centred on its step, so a change of source leaves no dip."""
    first, last = np.searchsorted(
        gains.starts, [seconds[0] - FADE_SECONDS / 2, seconds[-1] + FADE_SECONDS / 2]
    )
    first = max(first, 1)
    fader = np.full(len(seconds), gains.values[first - 1])
    for step in range(first, last):
        low, high = np.searchsorted(seconds, gains.starts[step] + np.array([-0.5, 0.5]) * FADE_SECONDS)
        done = (seconds[low:high] - gains.starts[step]) / FADE_SECONDS + 0.5
        change = gains.values[step] - gains.values[step - 1]
        fader[low:high] += change * done * done * (3 - 2 * done)
        fader[high:] += change
    return fader.astype(np.float32)[:, None]


def limited(sound: FloatArray) -> FloatArray:
    """Turned down around each peak that would clip, and without `LIMITER_REACH_SAMPLES` at either end.

    It keeps no state, so playing from any point gives the samples that the export holds.
    """
    if max(sound.max(), -sound.min()) > _CEILING:
        allowed = _CEILING / np.maximum(np.abs(sound).max(axis=1), _CEILING)
        width = LIMITER_REACH_SAMPLES + 1
        sound = sound * uniform_filter1d(minimum_filter1d(allowed, width), width)[:, None]
    return sound[LIMITER_REACH_SAMPLES:-LIMITER_REACH_SAMPLES]
