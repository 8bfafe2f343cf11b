"""Compares two waveforms window by window, near a guess at how they line up."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from app.base.arrays import FloatArray
from app.base.threads import in_threads
from app.media.sync.findings import MAX_DRIFT, Line
from app.media.sync.listen import RATE, WINDOW, WINDOW_SECONDS, Sound

MATCH_SCORE = 5.0  # A window with at least this score is a match even without its neighbours.
SEARCH_SAMPLES = 1024  # Samples searched on each side of the guess.
PASSAGE_WINDOWS = 16  # Windows that are summed to lift a faint peak out of the noise.
_SIZE = WINDOW + 2 * SEARCH_SAMPLES
_LOUDNESS_SAMPLES = 16  # The number of samples over which loudness is treated as constant.
_BATCH = 64


@dataclass(frozen=True)
class Correlations:
    times: FloatArray  # (windows,): each one's middle, in b's time.
    first_lags: FloatArray  # (windows,): the lag of each one's first column, in seconds.
    scores: FloatArray  # (windows, lags), in standard deviations of what unrelated sound gives.
    peak_scores: FloatArray  # (windows,), of either sign's peak.
    peak_lags: FloatArray

    def columns(self, lags: FloatArray) -> FloatArray:
        return (lags - self.first_lags) * RATE

    def along(self, lags: FloatArray) -> FloatArray:
        """Each window's score at its lag, between samples too. `lags` is (..., windows)."""
        columns = self.columns(lags).clip(0, 2 * SEARCH_SAMPLES - 1.001)
        left, rows = columns.astype(int), np.arange(len(self.times))
        share = columns - left
        return np.asarray(self.scores[rows, left] * (1 - share) + self.scores[rows, left + 1] * share)

    def around(self, lags: FloatArray, reach: int) -> FloatArray:
        """(windows, 2 * reach + 1): the scores at whole samples on each side of each window's lag."""
        middles = np.rint(self.columns(lags)).astype(int)
        return _slices(self.scores, middles - reach, 2 * reach + 1)

    def part(self, windows: slice | NDArray[np.integer]) -> Correlations:
        return Correlations(*(values[windows] for values in vars(self).values()))


def window_times(start: float, end: float) -> FloatArray:
    """The middles of the windows from `start` to `end`."""
    return (np.arange(round(start / WINDOW_SECONDS), round(end / WINDOW_SECONDS)) + 0.5) * WINDOW_SECONDS


def correlate(a: Sound, b: Sound, guess: Line, times: FloatArray) -> Correlations:
    """The windows of b whose middles are at `times`."""
    b_starts = np.rint(times * RATE).astype(int) - WINDOW // 2
    shifts = np.rint(guess.lag(times) * RATE).astype(int) - SEARCH_SAMPLES
    scores = np.empty((len(times), 2 * SEARCH_SAMPLES), np.float32)
    peaks = np.empty(len(times), int)

    def fill(batch: slice) -> None:
        of_a = _windows(a.attacks, b_starts[batch] + shifts[batch], _SIZE)
        of_b = _windows(b.attacks, b_starts[batch], WINDOW)
        # Any two clicks correlate. Dividing by the correlation of the loudness curves leaves only the
        # similarity of the waveforms.
        chance = _by_lag(_cross_spectra(_loudness(of_a), _loudness(of_b))).clip(0)
        chance = np.sqrt(chance + 0.05 * chance.mean(axis=1, keepdims=True) + 1)
        # Cap each frequency's magnitude, or a sustained note would swamp the broadband sounds that give a
        # sharp peak.
        spectra = _cross_spectra(of_a, of_b)
        magnitudes = np.abs(spectra)
        ceiling = 4 * magnitudes.mean(axis=1, keepdims=True) + 1e-6
        rows = _by_lag(spectra * (ceiling / np.maximum(magnitudes, ceiling))) / chance.repeat(
            _LOUDNESS_SAMPLES, axis=1
        )
        # Two voices at one pitch correlate at every period, which raises the whole row. So scale by the row's
        # spread.
        heights = np.abs(rows)
        spread = heights.mean(axis=1, keepdims=True) * math.sqrt(math.pi / 2)
        scores[batch], peaks[batch] = (
            rows / np.maximum(spread, 0.6 * _LOUDNESS_SAMPLES**-0.5),
            heights.argmax(axis=1),
        )

    batches = [slice(first, first + _BATCH) for first in range(0, len(times), _BATCH)]
    list((in_threads if len(batches) > 4 else map)(fill, batches))
    peak_scores = np.abs(scores[np.arange(len(times)), peaks])
    return Correlations(times, shifts / RATE, scores, peak_scores, (shifts + peaks) / RATE)


def best_line(part: Correlations) -> tuple[Line, float]:
    """The straight line along which a few windows add up to the most, and that sum in standard deviations."""
    middle = part.times.mean()
    from_middle = part.times - middle
    steps = int(MAX_DRIFT * from_middle[-1] * RATE / 1.5)
    drifts = np.linspace(-MAX_DRIFT, MAX_DRIFT, 2 * steps + 3)
    lag = part.first_lags.mean()
    shifts = np.rint(part.columns(lag + drifts[:, None] * from_middle)).astype(int)
    margin = int(abs(shifts).max())
    shifted = sliding_window_view(np.pad(part.scores, ((0, 0), (margin, margin))), 2 * SEARCH_SAMPLES, axis=1)
    sums = np.zeros((len(drifts), 2 * SEARCH_SAMPLES), np.float32)
    for window, rows in enumerate(shifted):
        sums += rows[shifts[:, window] + margin]
    row, column = np.unravel_index(np.abs(sums).argmax(), sums.shape)
    line = Line(float(lag + column / RATE - drifts[row] * middle), float(drifts[row]))
    return line, float(abs(sums[row, column]) / np.sqrt(len(part.times)))


def _cross_spectra(long: FloatArray, short: FloatArray) -> NDArray[np.complexfloating]:
    return np.asarray(fft.rfft(long) * fft.rfft(short, long.shape[1]).conj())


def _by_lag(spectra: NDArray[np.complexfloating]) -> FloatArray:
    """The lags at which the short window lies wholly inside the long one."""
    rows = fft.irfft(spectra)
    return np.asarray(rows[:, : rows.shape[1] * 2 * SEARCH_SAMPLES // _SIZE])


def _loudness(windows: FloatArray) -> FloatArray:
    blocks = windows.reshape(len(windows), -1, _LOUDNESS_SAMPLES)
    return np.asarray(np.einsum("wgs,wgs->wg", blocks, blocks))


def _windows(samples: NDArray[np.int8], starts: NDArray[np.integer], length: int) -> FloatArray:
    low, high = int(starts.min()), int(starts.max()) + length
    if low < 0 or high > len(samples):
        inside = samples[max(low, 0) : max(high, 0)]
        samples, starts = np.zeros(high - low, np.int8), starts - low
        samples[max(-low, 0) :][: len(inside)] = inside
    return np.asarray(sliding_window_view(samples, length)[starts], np.float32)


def _slices(rows: FloatArray, starts: NDArray[np.integer], length: int) -> FloatArray:
    columns = starts[:, None] + np.arange(length)
    inside = (columns >= 0) & (columns < rows.shape[1])
    return np.asarray(np.take_along_axis(rows, columns * inside, axis=1) * inside)
