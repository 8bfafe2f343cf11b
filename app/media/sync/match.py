"""Tests one guess at how two recordings line up against their waveforms, and makes it exact."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.media.sync.agreement import Agreement, agreement
from app.media.sync.correlate import MATCH_SCORE, Correlations, correlate, window_times
from app.media.sync.echo import to_direct_path
from app.media.sync.findings import MIN_OVERLAP_SECONDS, Doubt, Fit, Line
from app.media.sync.fit import fit_moving, fit_steady, matching_passages, steady_line
from app.media.sync.listen import WINDOW_SECONDS, Sound

# A result this far from its guess is near the edge of the searched lags, so it is tried again.
_REGUESS_SECONDS = 0.09
_WANDER_SECONDS = 0.03  # Sound travels ten metres in this time.
_WALKING_DRIFT = 0.004
_ANCHOR_WINDOWS = 20
_MIN_SECONDS = 2
_MIN_SHARE = 0.4
AMPLE_SECONDS = 300  # More than a jingle or a song that two takes might both contain.
_LOUD_AGREE = 0.07  # Low, because one microphone may have wind or a voice much nearer to it.
_ONSETS_AGREE = 6.0  # In standard deviations.


@dataclass(frozen=True)
class Match:
    fit: Fit
    times: FloatArray  # The middle of each window of the overlap, in b's time.
    scores: FloatArray  # How well each window matches.
    seconds: float  # How much sound matches.
    agreement: Agreement
    doubt: Doubt | None

    @property
    def line(self) -> Line:
        return self.fit.line


def promising(a: Sound, b: Sound, guess: Line, start: float, end: float) -> bool:
    """Whether anything matches in a short stretch. Much quicker than `match`."""
    first, last = guess.overlap(a.seconds, b.seconds)
    found = correlate(a, b, guess, window_times(max(start, first), min(end, last)))
    return len(found.times) > 1 and bool(matching_passages(found))


def match(a: Sound, b: Sound, guess: Line) -> Match | None:
    """None if the two have no sound in common near the guess."""
    for _ in range(3):
        start, end = guess.overlap(a.seconds, b.seconds)
        if end - start < MIN_OVERLAP_SECONDS:
            return None
        found = correlate(a, b, guess, window_times(start, end))
        if not (passages := matching_passages(found)):
            return None
        result = _assess(a, b, guess, found, steady_line(found, passages))
        # A guess from one short stretch may have drifted out of reach further on.
        if all(abs(result.line.lag(time) - guess.lag(time)) < _REGUESS_SECONDS for time in (start, end)):
            break
        guess = result.line
    return result


def _assess(a: Sound, b: Sound, guess: Line, found: Correlations, steady: Line) -> Match:
    times, peak_scores, peak_lags = found.times, found.peak_scores, found.peak_lags
    on_line = found.along(steady.lag(times))
    on_line *= np.sign(on_line.sum())  # A microphone's polarity may be inverted.
    tracked = _tracked(found)
    stays = on_line[tracked] > 0.4 * peak_scores[tracked]
    clear = b.clear_at(times) & a.clear_at(times + steady.lag(times))

    # Where a microphone moves, or people speak from different places, windows match off the line.
    moves = len(tracked) >= 8 and stays.mean() < 0.8
    anchored = not moves or stays.sum() >= max(_ANCHOR_WINDOWS, 0.3 * len(stays))
    fit = fit_steady(found, steady, on_line) if anchored else fit_moving(times[tracked], peak_lags[tracked])
    off_line = abs(peak_lags - fit.line.lag(times))[tracked] > _WANDER_SECONDS
    jumps = np.count_nonzero(off_line & (on_line[tracked] < 2)) > max(6, 0.03 * len(tracked))
    if moves:
        kept = tracked[~off_line]
        scores = np.zeros(len(times))
        scores[kept] = peak_scores[kept]
        matched = float(len(kept))
        share = matched / max(int(np.count_nonzero(clear | (scores > 0))), 1)
        to_direct = to_direct_path(a, b, found.part(tracked), peak_lags[tracked])
    else:
        peaks = np.abs(found.around(fit.line.lag(times), 2)).max(axis=1)
        scores = np.maximum(on_line, peaks * (on_line > MATCH_SCORE / 2))
        matched = max(_share(on_line) * len(times), int(np.count_nonzero(on_line > MATCH_SCORE)))
        share = _share(on_line[clear | (on_line > 3)])
        to_direct = to_direct_path(a, b, found, fit.line.lag(times))
    fit = replace(fit, line=Line(fit.line.lag_at_start + (to_direct or 0), fit.line.drift))

    seconds, doubt = matched * WINDOW_SECONDS, None
    agreed = agreement(a, b, fit.line, times)
    # A faint hum or quiet music can match in every window, although everything audible differs.
    if np.median(scores) < 2 * MATCH_SCORE and agreed.onsets < _ONSETS_AGREE * agreed.chance:
        at_guess = agreement(a, b, guess, times).onsets
        doubt = Doubt.ECHO if at_guess > _ONSETS_AGREE * agreed.chance else Doubt.UNRELATED
    elif seconds < _MIN_SECONDS or (
        seconds < AMPLE_SECONDS and (share < _MIN_SHARE or agreed.loud < _LOUD_AGREE)
    ):
        doubt = Doubt.PARTLY
    elif jumps:
        doubt = Doubt.JUMPS
    elif to_direct is None:
        doubt = Doubt.ECHO
    return Match(fit, times, scores, seconds, agreed, doubt)


def _tracked(found: Correlations) -> NDArray[np.intp]:
    """The windows whose peak continues a neighbour's at no more than walking pace."""
    windows = np.flatnonzero(found.peak_scores >= MATCH_SCORE)
    kept = np.zeros(len(windows), bool)
    for apart in (1, 2):
        first, second = windows[:-apart], windows[apart:]
        elapsed = np.minimum(found.times[second] - found.times[first], 2 * WINDOW_SECONDS)
        continues = abs(found.peak_lags[second] - found.peak_lags[first]) <= _WALKING_DRIFT * elapsed
        kept[:-apart] |= continues
        kept[apart:] |= continues
    return windows[kept]


def _share(scores: FloatArray) -> float:
    """The fraction of windows that match, even if none stands out alone.

    It is estimated from the scores' mean and mean square, to which chance adds 1.
    """
    capped = scores.clip(-MATCH_SCORE, MATCH_SCORE)
    mean = float(capped.mean()) if len(capped) else 0
    return mean**2 / max(float(np.mean(capped**2)) - 1, mean**2, 1.5 * mean) if mean > 0 else 0
