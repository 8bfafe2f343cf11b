"""The cost of cutting the sound at each frame: least in a pause, and most inside a word."""

from bisect import bisect_left, bisect_right

import numpy as np

from app.edit.keeps.frame_pool import FramePool
from app.edit.project import Project
from app.edit.weights import highlights as weights

_SLACK_FRAMES = 0.51  # The frame nearest to either end of a word is not in it.


class SoundCosts:
    """Worked out for the whole take at once, since a long reel has thousands of edges."""

    def __init__(self, project: Project, pool: FramePool) -> None:
        starts = np.array([word.start for word in project.words], float)
        ends = np.array([word.end for word in project.words], float)
        word_firsts = np.ceil(starts * pool.fps + _SLACK_FRAMES).astype(int)
        # A frame before the first word looks up index -1, where the appended 0 says that it is in no word.
        word_ends = np.append(np.ceil(ends * pool.fps - _SLACK_FRAMES).astype(int), [0])

        gaps = np.append(starts, np.inf) - np.append(-np.inf, ends)  # Before each word, and after the last.
        handles = np.minimum(weights.WORD_HANDLE_SECONDS, gaps / 2)
        gap_costs = np.where(
            gaps >= weights.WORD_PAUSE_SECONDS, weights.IN_PAUSE_COST, weights.BETWEEN_WORDS_COST
        )
        pauses = project.curves.pauses
        frames = pool.frame_array(np.concatenate([ends + handles[1:], starts - handles[:-1], pauses]))
        costs = np.concatenate([gap_costs[1:], gap_costs[:-1], np.full(len(pauses), weights.IN_PAUSE_COST)])
        is_in_word = frames < word_ends[np.searchsorted(word_firsts, frames, "right") - 1]
        costs += weights.IN_WORD_COST * is_in_word
        # Where a measured pause and a gap between words share a frame, the pause comes last, and so counts.
        order = np.argsort(frames, kind="stable")
        # A memoryview gives plain numbers, which are far quicker one at a time.
        self._frames, self._costs = frames[order].data, costs[order].data
        self._word_firsts, self._word_ends = word_firsts.data, word_ends.data

    def candidates(self, low: int, high: int, aim: int, margin: int) -> dict[int, float]:
        """The frames from `low` to `high` that an edge could go to, with their costs: the pauses, and `aim`.

        With no pause within `margin` of that range, the sound is even, and `aim` is as good as a pause.
        """
        frames = self._frames
        first, end = bisect_left(frames, low), bisect_right(frames, high)
        found: dict[int, float] = dict(zip(frames[first:end], self._costs[first:end], strict=True))
        if low <= aim <= high and aim not in found:
            is_uneven = found or bisect_left(frames, low - margin) < bisect_right(frames, high + margin)
            found[aim] = (weights.IN_SOUND_COST if is_uneven else weights.IN_PAUSE_COST) + self.word_cost(aim)
        return found

    def word_cost(self, frame: int) -> float:
        return weights.IN_WORD_COST * (frame < self._word_ends[bisect_right(self._word_firsts, frame) - 1])
