"""Chooses between several ways in which two recordings match, as when music loops behind a speaker."""

import numpy as np

from app.base.arrays import FloatArray
from app.media.sync.agreement import agreement
from app.media.sync.correlate import MATCH_SCORE, correlate, window_times
from app.media.sync.findings import MIN_OVERLAP_SECONDS, Doubt, Line
from app.media.sync.listen import RATE, WINDOW_SECONDS, Sound
from app.media.sync.match import AMPLE_SECONDS, Match

_JUMP_WINDOWS = 10
_NEARLY_SAME = 0.6
_BRIEF_SECONDS = 10
_LOUD_AGREE = 0.25
_FOREGROUND_LEVEL = 0.1
_MOST_WINDOWS = 240
_REACH = round(0.012 * RATE)
_CHANCE = 3.5  # What `_peak_heights` gives for unrelated sound.
_UNIQUE = 5.0  # In standard deviations.


def choose(a: Sound, b: Sound, matches: list[Match]) -> Match | Doubt:
    """The best match, if it beats the others by shared sound that does not repeat. Otherwise the doubt."""
    whole = [found for found in matches if found.doubt not in (Doubt.PARTLY, Doubt.UNRELATED)]
    best = max(whole or matches, key=lambda found: found.scores.mean() * len(found.scores) ** 0.25)
    rivals = [found for found in matches if found is not best]
    if any(_takes_over(rival, best) for rival in rivals):
        return Doubt.JUMPS
    if whole and rivals and not _beats(a, b, best, rivals):
        return Doubt.REPEATS
    return best.doubt or best


def is_ruled_out(a: Sound, b: Sound, best: Match, guess: Line, time: float) -> bool:
    """Whether a guess from around `time` is only a recurring phrase, and not worth checking in full.

    It is not a break in a recording if the best match also holds at that time. It is not a loop if the sound
    agrees far less along the guess than along the best match.
    """
    if best.doubt or best.seconds < AMPLE_SECONDS or not _is_foreground(best):
        return False
    there = best.scores[abs(best.times - time) < _BRIEF_SECONDS]
    times = window_times(*guess.overlap(a.seconds, b.seconds))
    if not len(there) or np.median(there) < MATCH_SCORE or not len(times):
        return False
    return agreement(a, b, guess, times).onsets < best.agreement.onsets / 4


def _is_foreground(found: Match) -> bool:
    return found.agreement.loud >= _LOUD_AGREE and found.agreement.level >= _FOREGROUND_LEVEL


def _takes_over(rival: Match, best: Match) -> bool:
    """Whether the rival matches through a stretch where the best does not, so a recording has a break."""
    rival_times = rival.times[rival.scores >= MATCH_SCORE]
    inside = rival_times[(rival_times >= best.times[0]) & (rival_times <= best.times[-1])]
    if len(inside) < _JUMP_WINDOWS:
        return False
    best_scores = best.scores[
        (best.times >= inside[len(inside) // 10]) & (best.times <= inside[-1 - len(inside) // 10])
    ]
    return bool(best_scores.mean() < 1)


def _beats(a: Sound, b: Sound, best: Match, rivals: list[Match]) -> bool:
    # A tune over a looping beat is also unique for a while before it repeats. So the sound that decides must
    # be the loudest in both recordings, and not their background.
    if not _is_foreground(best):
        return False
    # Where stock phrases or jingles recur, one of them may happen to end a recording and start the other.
    recurring = [rival.seconds for rival in rivals if rival.doubt is not Doubt.UNRELATED]
    if best.seconds < _BRIEF_SECONDS and best.seconds < 2 * max(recurring, default=0):
        return False
    middle = float(best.times.mean())
    periods = [abs(rival.line.lag(middle) - best.line.lag(middle)) for rival in rivals]
    uniqueness: dict[float, float] = {}
    for rival, period in zip(rivals, periods, strict=True):
        if _spans_period(best, period):
            same = next((known for known in uniqueness if abs(period - known) < 0.002), period)
            if same not in uniqueness:
                uniqueness[same] = _uniqueness(a, b, best, same)
            if uniqueness[same] < _UNIQUE and not _is_much_worse(rival, best):
                return False

    # The remaining rivals lie further away than the best match is long, so the test of uniqueness cannot be
    # run for them. Each must fail in some other way.
    proven = [period for period in uniqueness if uniqueness[period] >= _UNIQUE]
    hardest = min(proven, key=uniqueness.__getitem__, default=None)
    for rival in (
        rival for rival, period in zip(rivals, periods, strict=True) if not _spans_period(best, period)
    ):
        faint = (
            rival.doubt in (Doubt.PARTLY, Doubt.UNRELATED) and rival.scores.mean() < best.scores.mean() / 3
        )
        if faint or _is_much_worse(rival, best):
            continue
        if hardest is None or rival.scores.mean() > 0.9 * best.scores.mean():
            return False
        if _spans_period(rival, hardest) and _uniqueness(a, b, rival, hardest) > _UNIQUE:
            return False
    return True


def _is_much_worse(rival: Match, best: Match) -> bool:
    """Whether nearly all onsets agree at the best match's lag, and far fewer at the rival's."""
    return best.agreement.onsets > _NEARLY_SAME and rival.agreement.onsets < 0.6 * best.agreement.onsets


def _spans_period(found: Match, period: float) -> bool:
    """Whether the match is long enough to contain two moments that are `period` apart."""
    return len(found.times) * WINDOW_SECONDS - period >= MIN_OVERLAP_SECONDS


def _uniqueness(a: Sound, b: Sound, found: Match, period: float) -> float:
    """The evidence, in standard deviations, that the match holds sound which does not repeat after `period`.

    Take two moments a period apart in each recording, and compare them straight and crosswise. If only a
    loop is shared, both products of scores are the same, however much other sound covers any of the four.
    """
    first = window_times(found.times[0], found.times[-1] - period)
    if len(first) > _MOST_WINDOWS:
        # Half are spread evenly, and half are where the match is strongest, in case little is unique.
        strongest = np.argsort(-np.interp(first, found.times, found.scores))[: _MOST_WINDOWS // 2]
        spread = np.linspace(0, len(first) - 1, _MOST_WINDOWS // 2).astype(int)
        first = first[np.union1d(strongest, spread)]
    second = first + period / (1 + found.line.drift)
    straight = [_peak_heights(a, b, found.line, 0, times) for times in (first, second)]
    crosswise = [
        _peak_heights(a, b, found.line, period, first),
        _peak_heights(a, b, found.line, -period, second),
    ]
    size = np.maximum(np.mean(straight + crosswise, axis=0), 0) + _CHANCE
    gains = (np.prod(straight, axis=0) - np.prod(crosswise, axis=0)) / size
    # Only chance makes a gain negative, so the negative gains give the size of the noise.
    return float(gains.sum() / np.sqrt(2 * np.sum(gains.clip(max=0) ** 2) + len(gains)))


def _peak_heights(a: Sound, b: Sound, line: Line, further: float, times: FloatArray) -> FloatArray:
    """The height above chance of each window's peak, wherever near the line it is."""
    moved = Line(line.lag_at_start + further, line.drift)
    energy = correlate(a, b, moved, times).around(moved.lag(times), _REACH) ** 2
    return np.asarray(np.sqrt((energy[:, :-2] + energy[:, 1:-1] + energy[:, 2:]).max(axis=1)) - _CHANCE)
