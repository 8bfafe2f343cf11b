"""Tells the direct sound from reflections that are as loud or louder.

Each pair of a path to microphone a and a path to microphone b gives a correlation peak. Relative to the peak
of the two direct paths, a's echoes lie at greater lags and b's at smaller ones. A recording's autocorrelation
shows the delays of its own echoes. So the direct peak is the one that has those delays on the correct sides.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d

from app.base.arrays import FloatArray
from app.media.sync.correlate import MATCH_SCORE, Correlations, correlate
from app.media.sync.findings import Line
from app.media.sync.listen import RATE, Sound

_ECHO_SAMPLES = round(0.125 * RATE)
_PEAK_WIDTH = round(0.002 * RATE)
_SAME_PATH_SAMPLES = round(
    0.008 * RATE
)  # Half a frame at 60 frames a second. Closer paths need not be told apart.
_MOST_WINDOWS = 256
_LEAST_PEAK_SHARE = 0.3  # Of the highest peak.
_RIVAL_SHARE = 0.6  # Of the best merit.
_BEYOND_CHANCE = 0.15  # A coefficient of about four standard deviations.


def to_direct_path(a: Sound, b: Sound, found: Correlations, lags: FloatArray) -> float | None:
    """What to add to the windows' `lags` to get the direct sound's lags. None if that is ambiguous."""
    best = np.argsort(-abs(found.along(lags)))[:_MOST_WINDOWS]
    part, lags = found.part(best), lags[best]
    paths = _total(part.around(lags, 2 * _ECHO_SAMPLES))
    # Pool neighbouring samples, so that a peak between two samples is as high as one on a sample.
    heights = np.sqrt(np.convolve(paths**2, [0.7, 1, 0.7], "same"))
    least = max(_LEAST_PEAK_SHARE * heights.max(), MATCH_SCORE)
    peaks = np.flatnonzero((heights > least) & (heights == maximum_filter1d(heights, 7)))
    if np.all(abs(peaks - 2 * _ECHO_SAMPLES) <= _SAME_PATH_SAMPLES):
        return 0.0

    # The difference leaves out what the source itself repeats, such as its pitch.
    echoes = _own_echoes(a, part.times + lags) - _own_echoes(b, part.times)
    echoes[:_PEAK_WIDTH] = 0
    pattern = np.concatenate([-echoes[:0:-1], echoes]) / (np.linalg.norm(echoes) + 1e-9)
    explained = np.correlate(paths, pattern, "same")
    fits = np.convolve(explained * paths, np.ones(5), "same")
    # Where the echoes tell nothing, height decides.
    merits = (fits + 0.4 * heights**2)[peaks]
    direct = peaks[merits.argmax()]
    far = abs(peaks - direct) > _SAME_PATH_SAMPLES
    # A hard reflection can win by its height alone, so give up if the echoes fit a distant peak nearly as
    # well.
    echo_fit = np.array([_share_explained(paths, explained, peak) for peak in peaks.tolist()])
    if np.any(merits[far] > _RIVAL_SHARE * merits.max()) or np.any(
        echo_fit[far] > max(_RIVAL_SHARE * echo_fit[merits.argmax()], _BEYOND_CHANCE)
    ):
        return None
    return float(direct - 2 * _ECHO_SAMPLES) / RATE if abs(direct - 2 * _ECHO_SAMPLES) > 3 else 0.0


def _share_explained(paths: FloatArray, explained: FloatArray, peak: int) -> float:
    """The correlation coefficient of what lies around a peak with the echoes, whatever the peak's height."""
    apart = abs(np.arange(len(paths)) - peak)
    tip = np.argmax(abs(paths) * (apart <= 2))
    around = paths[(apart > _PEAK_WIDTH) & (apart <= _ECHO_SAMPLES)]
    return float(explained[tip] * np.sign(paths[tip]) / (np.linalg.norm(around) + 1e-9))


def _own_echoes(sound: Sound, times: FloatArray) -> FloatArray:
    """The sound's autocorrelation at each delay, in samples."""
    return _total(correlate(sound, sound, Line(0), times).around(np.zeros(len(times)), _ECHO_SAMPLES))[
        _ECHO_SAMPLES:
    ]


def _total(rows: FloatArray) -> FloatArray:
    return np.asarray(rows.sum(axis=0) / np.sqrt(len(rows)))
