"""Fits offset and drift to the peaks of many windows."""

from dataclasses import dataclass

import numpy as np

from app.base.arrays import FloatArray
from app.media.sync.correlate import MATCH_SCORE, PASSAGE_WINDOWS, Correlations, best_line
from app.media.sync.findings import MAX_DRIFT, Fit, Line
from app.media.sync.listen import RATE, WINDOW_SECONDS

_MOST_PASSAGES = 48
_PASSAGE_MATCH_SCORE = 6.5
_MIN_DRIFT_SECONDS = 10
# Sharp peaks reveal drift within this time, which matters if the rest of the overlap is quiet.
_MIN_STEADY_SECONDS = 2
_MOVING_ERROR_SECONDS = 0.0005


@dataclass(frozen=True)
class Passage:
    """A few seconds that match."""

    time: float
    line: Line


def matching_passages(found: Correlations) -> list[Passage]:
    """The passages that match. In a long overlap, only the most promising one in each part is tried."""
    passages = np.array_split(np.arange(len(found.times)), -(-len(found.times) // PASSAGE_WINDOWS))
    promise = np.array([found.peak_scores[passage].clip(0, 2 * MATCH_SCORE).mean() for passage in passages])
    matching = []
    for choices in np.array_split(np.arange(len(passages)), min(len(passages), _MOST_PASSAGES)):
        part = found.part(passages[choices[promise[choices].argmax()]])
        line, score = best_line(part)
        if score >= _PASSAGE_MATCH_SCORE:
            time = np.average(part.times, weights=part.along(line.lag(part.times)) ** 2)
            matching.append(Passage(float(time), line))
    return matching


def steady_line(found: Correlations, passages: list[Passage]) -> Line:
    """The line along which all the windows add up to the most."""

    def total(line: Line) -> float:
        return float(abs(found.along(line.lag(found.times)).sum()))

    lines = [passage.line for passage in passages]
    for index, first in enumerate(passages):
        for second in passages[index + 1 :: max(len(passages) // 8, 1)]:
            drift = (second.line.lag(second.time) - first.line.lag(first.time)) / (second.time - first.time)
            if abs(drift) <= MAX_DRIFT:
                lines.append(Line(first.line.lag(first.time) - drift * first.time, drift))
    if len(found.times) <= 4 * PASSAGE_WINDOWS:
        lines.append(best_line(found)[0])
    best = max(lines, key=total)

    weights = found.along(best.lag(found.times)) ** 2
    middle = float(np.average(found.times, weights=weights))
    half = max(float(np.sqrt(np.average((found.times - middle) ** 2, weights=weights))), WINDOW_SECONDS)
    for step in (1 / RATE, 0.5 / RATE, 0.25 / RATE):
        nearby = [
            Line(best.lag_at_start + (shift - tilt * middle / half) * step, best.drift + tilt * step / half)
            for shift in range(-2, 3)
            for tilt in range(-2, 3)
        ]
        best = max(nearby, key=total)
    return best


def fit_steady(found: Correlations, line: Line, on_line: FloatArray) -> Fit:
    """The fit through the peaks on the line, each interpolated between samples."""
    best = np.flatnonzero(on_line >= min(MATCH_SCORE, float(np.quantile(on_line, 0.8))))
    part = found.part(best)
    near = part.around(line.lag(part.times), 2)
    near *= np.sign(near[:, 2].sum())
    columns = near[:, 1:-1].argmax(axis=1) + 1
    before, peak, after = (near[np.arange(len(best)), columns + side] for side in (-1, 0, 1))
    between = ((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6)).clip(-1, 1)
    samples = np.rint(part.columns(line.lag(part.times))) + columns - 2 + between
    least_span = _MIN_STEADY_SECONDS if np.ptp(found.times) > _MIN_DRIFT_SECONDS else _MIN_DRIFT_SECONDS
    return _fit(part.times, part.first_lags + samples / RATE, least_span, 0.1 / RATE, independent=len(best))


def fit_moving(times: FloatArray, lags: FloatArray) -> Fit:
    """The fit for a microphone that moves.

    Its movement shifts many windows alike, so more add no certainty.
    """
    return _fit(times, lags, _MIN_DRIFT_SECONDS, _MOVING_ERROR_SECONDS, independent=2)


def _fit(times: FloatArray, lags: FloatArray, least_span: float, least_error: float, independent: int) -> Fit:
    """A fit by medians, so that outliers do not count. Drift is 0 unless it clearly exceeds the error."""
    middle, drift = float(times.mean()), 0.0
    span = float(np.sqrt(12) * times.std())
    if span < least_span:
        span = 0
    else:
        half = len(times) // 2
        drift = float(np.median((lags[-half:] - lags[:half]) / (times[-half:] - times[:half])))
    without_drift = lags - drift * (times - middle)
    scatter = 1.5 * float(np.median(abs(without_drift - np.median(without_drift))))
    error = max(scatter / independent**0.5, least_error)
    if abs(drift) * span < 8 * error or abs(drift) > MAX_DRIFT:
        drift, without_drift = 0.0, lags
    return Fit(Line(float(np.median(without_drift)) - drift * middle, drift), middle, span, error)
