"""The moments at which the camera may change, and how little a cut would be noticed at each."""

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.curves import STEP_SECONDS
from app.edit.project import Project

_PAUSE_SECONDS = 0.16  # Between two words. A shorter gap is part of the phrase.
_NEAR_SECONDS = 1.0
# In the unit of a score: one is a perfect camera for a second.
_PAUSE_BONUS, _SENTENCE_BONUS, _PHRASE_COST = 0.6, 0.3, 1.0

Frames = NDArray[np.int64]


def cut_points(project: Project, steps: int) -> tuple[Frames, FloatArray]:
    """Timeline frames in rising order, about one a step, and the bonus for a cut on each."""
    grid = np.arange(steps + 1.0) * STEP_SECONDS
    pauses = np.array(project.curves.pauses)
    if project.words:
        times, bonus = _around_words(project, grid, pauses)
    else:
        times, bonus = np.concatenate([grid, pauses]), np.repeat([0, _PAUSE_BONUS], [len(grid), len(pauses)])
    # The search costs time for each point, so a step keeps only its best. Of equals, the latest.
    cells = np.floor(times / STEP_SECONDS + 0.5)
    order = np.lexsort((times, bonus, cells))
    best = order[np.diff(cells[order], append=np.inf) > 0]
    return np.rint(times[best] * float(project.timeline.rate)).astype(np.int64), bonus[best]


def _around_words(project: Project, grid: FloatArray, pauses: FloatArray) -> tuple[FloatArray, FloatArray]:
    starts = np.sort([word.start for word in project.words])
    ends = np.maximum.accumulate([word.end for word in project.words])
    stops = np.array([word.ends_sentence for word in project.words])[:-1]
    gaps = starts[1:] - ends[:-1]
    # A little before the next word, so that the new picture is there when it is spoken.
    between = starts[1:] - np.minimum(gaps / 2, 0.25)
    breathes = (gaps >= _PAUSE_SECONDS) | stops

    spoken = np.searchsorted(starts, grid + _PAUSE_SECONDS / 2)
    silent = grid[(spoken == 0) | (ends[spoken - 1] + _PAUSE_SECONDS / 2 < grid)]
    # A quiet moment inside a word is a stop consonant, or a caption's guess at the word's time.
    latest = np.maximum(np.searchsorted(starts, pauses) - 1, 0)
    in_word = (starts[latest] < pauses) & (pauses < ends[latest])
    quiet = np.concatenate([between[breathes], silent, pauses])
    bonus = np.concatenate(
        [
            _PAUSE_BONUS + _SENTENCE_BONUS * stops[breathes],
            np.full(len(silent), _PAUSE_BONUS),
            0.5 * _PAUSE_BONUS * ~in_word,
        ]
    )

    others = np.concatenate([between[~breathes], grid])
    ordered = np.sort(quiet)
    far = np.searchsorted(ordered, others - _NEAR_SECONDS) == np.searchsorted(ordered, others + _NEAR_SECONDS)
    cost = np.repeat([_PHRASE_COST, 3 * _PHRASE_COST], [len(others) - len(grid), len(grid)])
    return np.concatenate([quiet, others[far]]), np.concatenate([bonus, -cost[far]])
