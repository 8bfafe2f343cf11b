"""Dividing speech into phrases, and packing those into Whisper's windows.

Whisper is given only speech, since it invents words for anything else.
"""

from collections.abc import Sequence, Sized

import numpy as np
lazy from scipy import ndimage

from inference.speech.voice import TICKS_A_SECOND, Mask, Voice

WINDOW_TICKS = 30 * TICKS_A_SECOND  # The most that Whisper hears at once.

_CLEARLY_SPEECH, _SURELY_SPEECH, _PERHAPS_SPEECH = 0.9, 0.5, 0.25
_LEAST_CLEAR_TICKS, _LEAST_SURE_TICKS = 10, 5
_JOINED_GAP_TICKS = 10
_MARGIN_TICKS = 15  # The detector is late for a soft first consonant.
_LONGEST_PHRASE_TICKS = 12 * TICKS_A_SECOND


def phrases(voice: Voice) -> list[range]:
    """The ticks of each stretch of speech between two pauses, with a margin. They never overlap."""
    cores: list[list[int]] = []
    for start, end in _runs(voice.speech > _PERHAPS_SPEECH):
        if cores and start - cores[-1][1] < _JOINED_GAP_TICKS:
            cores[-1][1] = end
        else:
            cores.append([start, end])
    cores = [
        core for core in cores if (voice.speech[slice(*core)] > _SURELY_SPEECH).sum() >= _LEAST_SURE_TICKS
    ]
    loudness = ndimage.uniform_filter1d(voice.level_db, 5)
    edges = [[max(start - _MARGIN_TICKS, 0), min(end + _MARGIN_TICKS, len(loudness))] for start, end in cores]
    for index in range(1, len(cores)):
        if edges[index][0] < edges[index - 1][1]:
            low, high = cores[index - 1][1], cores[index][0]
            edges[index][0] = edges[index - 1][1] = low + int(loudness[low:high].argmin())
    found = []
    for start, end in edges:
        while end - start > _LONGEST_PHRASE_TICKS:
            low = start + _LONGEST_PHRASE_TICKS // 3
            high = min(start + _LONGEST_PHRASE_TICKS, end - _LONGEST_PHRASE_TICKS // 6)
            found.append(range(start, start := low + int(loudness[low:high].argmin())))
        found.append(range(start, end))
    return found


def is_clear(voice: Voice, phrase: range) -> bool:
    """Whether the detector has no doubt of it. A shout in a crowd, or a squeak, passes only briefly."""
    return int((voice.speech[phrase] > _CLEARLY_SPEECH).sum()) >= _LEAST_CLEAR_TICKS


def packed[Phrase: Sized](spoken: Sequence[Phrase]) -> list[list[Phrase]]:
    """The phrases of each window."""
    windows: list[list[Phrase]] = []
    for phrase in spoken:
        if not windows or sum(map(len, windows[-1])) + len(phrase) > WINDOW_TICKS:
            windows.append([])
        windows[-1].append(phrase)
    return windows


def _runs(mask: Mask) -> list[list[int]]:
    edges: list[list[int]] = (
        np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()
    )
    return edges
