"""What the sound makes an edge cost at each frame, worked out for the whole take at once."""

from bisect import bisect_left, bisect_right

import numpy as np

from app.edit.keeps.room import Room
from app.edit.project import Project

# What an edge costs in each kind of place, as the seconds that it would move to avoid it.
IN_PAUSE = 0.0
BETWEEN_WORDS = 1.0
IN_SOUND = 2.5
IN_WORD = 10.0

_HELD_SECONDS = 0.2  # A gap between words this long is a pause too.
_BREATH_SECONDS = 0.25  # Left beside a word, where the gap allows.
_SLACK_FRAMES = 0.51  # The frame nearest to either end of a word is not in it.


class Speech:
    def __init__(self, project: Project, room: Room) -> None:
        starts = np.array([word.start for word in project.words], float)
        ends = np.array([word.end for word in project.words], float)
        word_firsts = np.ceil(starts * room.per_second + _SLACK_FRAMES).astype(int)
        # Before the first word, the index is -1.
        word_ends = np.append(np.ceil(ends * room.per_second - _SLACK_FRAMES).astype(int), [0])

        gaps = np.append(starts, np.inf) - np.append(-np.inf, ends)  # Before each word, and after the last.
        margins = np.minimum(_BREATH_SECONDS, gaps / 2)
        gap_costs = np.where(gaps >= _HELD_SECONDS, IN_PAUSE, BETWEEN_WORDS)
        pauses = project.curves.pauses
        frames = room.frame_array(np.concatenate([ends + margins[1:], starts - margins[:-1], pauses]))
        costs = np.concatenate([gap_costs[1:], gap_costs[:-1], np.full(len(pauses), IN_PAUSE)])
        costs += IN_WORD * (frames < word_ends[np.searchsorted(word_firsts, frames, "right") - 1])
        order = np.argsort(frames, kind="stable")  # On one frame, a pause that was heard has the last word.
        # A memoryview gives plain numbers, which are far quicker one at a time.
        self._frames, self._costs = frames[order].data, costs[order].data
        self._word_firsts, self._word_ends = word_firsts.data, word_ends.data

    def places(self, low: int, high: int, aim: int, earshot: int) -> dict[int, float]:
        """The pauses from `low` to `high` with their costs, and `aim`.

        With no pause within `earshot` of them, the sound is even, and `aim` is as good as a pause.
        """
        frames = self._frames
        first, end = bisect_left(frames, low), bisect_right(frames, high)
        places: dict[int, float] = dict(zip(frames[first:end], self._costs[first:end], strict=True))
        if low <= aim <= high and aim not in places:
            is_uneven = places or bisect_left(frames, low - earshot) < bisect_right(frames, high + earshot)
            places[aim] = (IN_SOUND if is_uneven else IN_PAUSE) + self.word_cost(aim)
        return places

    def word_cost(self, frame: int) -> float:
        return IN_WORD * (frame < self._word_ends[bisect_right(self._word_firsts, frame) - 1])
