"""Recognised words, and fitting their edges to the sound."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inference.speech.voice import Mask

_GAP_IN_A_WORD_TICKS, _SQUEEZED_TICKS = 7, 2
_MOST_LATE_TICKS, _MOST_EARLY_TICKS = 8, 15  # How far out Whisper's start of a word may be, and its end.


class Said(NamedTuple):
    """A word, in ticks from the start of the sound."""

    text: str
    start: int
    end: int
    peak: int  # Where Whisper's attention for it peaks. This is surer than its edges.
    log_probability: float
    hesitation: float  # How likely Whisper thought an "um" or an "uh" in its place.
    language: str


def fitted(words: Sequence[Said], sounding: Mask) -> list[Said]:
    """Without the silence that Whisper's alignment includes, and with the ends of words that it misses."""
    trimmed = [_trimmed(word, sounding) for word in words if 0 <= word.peak < len(sounding)]
    found: list[Said] = []
    for word, following in pairwise([*trimmed, None]):
        assert word
        word = _unsqueezed(word, following.start if following else word.end, sounding)
        earliest = max(word.start - _MOST_LATE_TICKS, found[-1].end if found else 0)
        latest = min(word.end + _MOST_EARLY_TICKS, following.start if following else len(sounding))
        before, after = sounding[earliest : word.start][::-1], sounding[word.end : latest]
        start, end = word.start - int(before.cumprod().sum()), word.end + int(after.cumprod().sum())
        found.append(word._replace(start=start, end=end))
    return found


def _unsqueezed(word: Said, next_start: int, sounding: Mask) -> Said:
    """In a repeated line, Whisper may leave a word no time at the end of the phrase before its own."""
    if word.end - word.start > _SQUEEZED_TICKS:
        return word
    edges = np.flatnonzero(np.diff(sounding[word.end : next_start], prepend=False, append=False))
    for start, end in (edges.reshape(-1, 2) + word.end).tolist():
        if start > word.end and end - start > _GAP_IN_A_WORD_TICKS:
            return word._replace(start=start, end=end, peak=(start + end) // 2)
    return word


def _trimmed(word: Said, sounding: Mask) -> Said:
    """To the burst of sound that is nearest to its peak."""
    ticks = np.arange(max(word.start, 0), min(max(word.end, word.peak + 1), len(sounding)))
    audible = ticks[sounding[ticks]] if sounding[ticks].any() else ticks[:1]
    bursts = np.split(audible, np.flatnonzero(np.diff(audible) > _GAP_IN_A_WORD_TICKS) + 1)
    burst = min(bursts, key=lambda burst: np.abs(burst - word.peak).min())
    return word._replace(
        start=int(burst[0]), end=int(burst[-1]) + 1, peak=int(burst[np.abs(burst - word.peak).argmin()])
    )
