"""The moments at which the camera may change, and how little a cut would be noticed at each."""

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.curves import STEP_SECONDS
from app.edit.project import Project
from app.edit.weights import views as weights

Frames = NDArray[np.int64]


def cut_points(project: Project, steps: int) -> tuple[Frames, FloatArray]:
    """Timeline frames in rising order, about one a step, and the bonus for a cut on each."""
    grid = np.arange(steps + 1.0) * STEP_SECONDS
    pauses = np.array(project.curves.pauses)
    if project.words:
        times, bonus = _around_words(project, grid, pauses)
    else:
        times = np.concatenate([grid, pauses])
        bonus = np.repeat([0, weights.PAUSE_BONUS], [len(grid), len(pauses)])
    # Each point slows the search, so only the best in each step is kept, and the latest if they tie.
    cells = np.floor(times / STEP_SECONDS + 0.5)
    order = np.lexsort((times, bonus, cells))
    best = order[np.diff(cells[order], append=np.inf) > 0]
    return np.rint(times[best] * float(project.timeline.rate)).astype(np.int64), bonus[best]


def _around_words(project: Project, grid: FloatArray, pauses: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Times and bonuses: every pause, and points inside speech wherever no pause is near."""
    starts = np.sort([word.start for word in project.words])
    ends = np.maximum.accumulate([word.end for word in project.words])
    ends_sentence = np.array([word.ends_sentence for word in project.words])[:-1]
    gaps = starts[1:] - ends[:-1]
    between = starts[1:] - np.minimum(gaps / 2, weights.CUT_BEFORE_WORD_SECONDS)
    is_pause = (gaps >= weights.PAUSE_SECONDS) | ends_sentence

    margin = weights.PAUSE_SECONDS / 2
    words_begun = np.searchsorted(starts, grid + margin)
    silent = grid[(words_begun == 0) | (ends[words_begun - 1] + margin < grid)]
    # A dip in the sound inside a word earns no bonus. It is either a stop consonant, or a real pause
    # where the word's time was only estimated from a caption.
    latest = np.maximum(np.searchsorted(starts, pauses) - 1, 0)
    in_word = (starts[latest] < pauses) & (pauses < ends[latest])
    quiet = np.concatenate([between[is_pause], silent, pauses])
    bonus = np.concatenate(
        [
            weights.PAUSE_BONUS + weights.SENTENCE_END_BONUS * ends_sentence[is_pause],
            np.full(len(silent), weights.PAUSE_BONUS),
            weights.QUIET_SOUND_BONUS * ~in_word,
        ]
    )

    in_speech = np.concatenate([between[~is_pause], grid])
    ordered, reach = np.sort(quiet), weights.PAUSE_REACH_SECONDS
    far = np.searchsorted(ordered, in_speech - reach) == np.searchsorted(ordered, in_speech + reach)
    cost = np.repeat(
        [weights.MID_PHRASE_COST, weights.MID_WORD_COST], [len(in_speech) - len(grid), len(grid)]
    )
    return np.concatenate([quiet, in_speech[far]]), np.concatenate([bonus, -cost[far]])
