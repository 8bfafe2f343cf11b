"""Finds where recordings may fit each other, to a few hundredths of a second.

The onset curves of all the recordings are concatenated, and short excerpts are correlated with the whole.
Short excerpts keep drift from blurring the peaks. Concatenating makes a card of many files cost no more than
one long file.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from app.base.arrays import FloatArray
from app.base.threads import in_threads
from app.media.sync.findings import MAX_DRIFT, MIN_OVERLAP_SECONDS, Line, Pair
from app.media.sync.listen import STEP_RATE, Sound

_EXCERPT = 1024  # In steps, as are the next three.
_BLOCK = 4096
_STRIDE = _BLOCK - _EXCERPT
_CELL = 16  # Peaks closer than this are one.
EXCERPT_SECONDS = _EXCERPT / STEP_RATE
_MIN_SCORE = 2.5  # In standard deviations.
_HITS_PER_EXCERPT = 24
_HITS_PER_TARGET = 6
_LEADS_PER_PAIR = 16
_ON_LINE_SECONDS = 0.04
_BATCH = 16

_Hit = tuple[float, float, float]  # The time in b, the lag and the score.


@dataclass(frozen=True)
class Lead:
    """A guess at how two recordings line up, which has yet to be checked against their waveforms."""

    pair: Pair
    line: Line
    best_time: float  # In b: the middle of the excerpt that fits best.
    score: float


def search(
    sounds: Mapping[int, Sound], devices: Sequence[Sequence[int]], on_fraction: Callable[[float], None]
) -> list[Lead]:
    """Leads between recordings of different devices, the most promising first."""
    devices = sorted(filter(None, devices), key=lambda device: -sum(sounds[i].seconds for i in device))
    if len(devices) < 2:
        return []
    order = [index for device in devices for index in device]
    joined = _Concatenated([sounds[index].onsets for index in order[: -len(devices[-1])]])
    targets = {b: order.index(device[0]) for device in devices[1:] for b in device}

    def look_for(part: tuple[int, list[int]]) -> list[tuple[Pair, _Hit]]:
        (b, starts), found = part, []
        for start in starts:
            excerpt = sounds[b].onsets[:, start : start + _EXCERPT]
            middle = (start + excerpt.shape[1] / 2) / STEP_RATE
            for target, step, score in joined.find(excerpt, targets[b]):
                found.append(((order[target], b), (middle, (step - start) / STEP_RATE, score)))
        return found

    parts = [(b, starts) for b in targets for starts in _excerpt_starts(sounds[b].onsets.shape[1])]
    hits: dict[Pair, list[_Hit]] = defaultdict(list)
    for done, in_part in enumerate(in_threads(look_for, parts)):
        on_fraction(done / len(parts))
        for pair, hit in in_part:
            hits[pair].append(hit)
    leads = [lead for pair, found in hits.items() for lead in _leads(pair, np.array(found))]
    return sorted(leads, key=lambda lead: -lead.score)


def _excerpt_starts(steps: int) -> list[list[int]]:
    """In batches. The last excerpt ends with the recording."""
    last = max(steps - _EXCERPT, 0)
    starts = [*range(0, last, _EXCERPT), last]
    return [starts[first : first + _BATCH] for first in range(0, len(starts), _BATCH)]


class _Concatenated:
    def __init__(self, curves: list[FloatArray]) -> None:
        self._lengths = np.array([curve.shape[1] for curve in curves])
        self._ends = np.cumsum(self._lengths + _EXCERPT)
        self._starts = self._ends - self._lengths
        joined = np.zeros((len(curves[0]), self._ends[-1] + 2 * _BLOCK), np.float32)
        for start, curve in zip(self._starts, curves, strict=True):
            joined[:, start : start + curve.shape[1]] = curve
        self._spectra = fft.rfft(sliding_window_view(joined, _BLOCK, axis=1)[:, ::_STRIDE])
        self._energy = np.cumsum(np.square(joined).sum(axis=0), dtype=np.float64)
        self._usual_weights = self._weights_for(_EXCERPT)

    def find(self, excerpt: FloatArray, targets: int) -> Iterator[tuple[int, int, float]]:
        """The best fits within the first `targets` curves: which curve, at which step, and how well."""
        end = self._ends[targets - 1]
        blocks = -(-end // _STRIDE)
        spectrum = fft.rfft(excerpt, _BLOCK).conj()
        product = self._spectra[0, :blocks] * spectrum[0]
        for band in range(1, len(spectrum)):
            product += self._spectra[band, :blocks] * spectrum[band]
        scores = fft.irfft(product)[:, :_STRIDE].ravel()
        length = excerpt.shape[1]
        scores *= (self._usual_weights if length == _EXCERPT else self._weights_for(length))[: len(scores)]
        scores[end:] = 0
        spread = np.sqrt(np.square(scores).sum() / max(np.count_nonzero(scores), 1))
        steps = np.flatnonzero(scores > _MIN_SCORE * spread)
        taken: dict[int, list[int]] = defaultdict(list)
        for step in steps[np.argsort(-scores[steps])[: 3 * _HITS_PER_EXCERPT]].tolist():
            target = int(np.searchsorted(self._ends, step, side="right"))
            others = taken[target]
            if len(others) < _HITS_PER_TARGET and all(abs(step - other) > _CELL for other in others):
                others.append(step)
                yield target, step - self._starts[target], float(scores[step] / spread)

    def _weights_for(self, length: int) -> FloatArray:
        """Weights that make short overlaps and quiet stretches comparable with the rest.

        The weight is 0 where the overlap would be too short.
        """
        energy = self._energy[length:] - self._energy[:-length]
        weights, least = np.zeros(len(energy), np.float32), round(MIN_OVERLAP_SECONDS * STEP_RATE)
        for start, end in zip(self._starts, self._ends, strict=True):
            allowed = slice(start - length + least, end - least + 1)
            weights[allowed] = (energy[allowed] + 1) ** -0.5
        return weights


def _leads(pair: Pair, hits: FloatArray) -> Iterator[Lead]:
    """Gather hits along straight lines, starting from the best."""
    for _ in range(_LEADS_PER_PAIR):
        if not len(hits):
            return
        time, lag, score = hits[hits[:, 2].argmax()]
        later, further = hits[:, 0] - time, hits[:, 1] - lag
        near = np.flatnonzero(abs(further) <= MAX_DRIFT * abs(later) + _ON_LINE_SECONDS)
        later, further, weights = later[near], further[near], hits[near, 2] ** 2
        drifts = np.append([0], further[later != 0] / later[later != 0]).clip(-MAX_DRIFT, MAX_DRIFT)
        on_lines = abs(further - drifts[:, None] * later) <= _ON_LINE_SECONDS
        on_line = on_lines[(on_lines @ weights).argmax()]
        later, further, weights = later[on_line], further[on_line], weights[on_line]
        mean_later, mean_further = np.average([later, further], axis=1, weights=weights)
        # The second term holds the drift near 0 when the hits are too close together to show it.
        leverage = weights @ (later - mean_later) ** 2 + weights.mean() * 30**2
        drift = weights @ ((later - mean_later) * (further - mean_further)) / leverage
        line = Line(float(lag + mean_further - drift * (time + mean_later)), float(drift))
        yield Lead(pair, line, float(time), float(score))
        hits = np.delete(hits, near[on_line], axis=0)
