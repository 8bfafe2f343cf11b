"""The take's actions, best first: each with its run-up and its landing, and fresh ones before repeats."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.curves import Curves
from app.edit.keeps.room import KEPT, Frames, Room, reach

# All in steps.
_LONGEST = 20
_RUN_UP, _LANDING = 1, 1
_LEFTOVER = 2  # No more than this is left of a shot, before or after its action.
_BLUR = 2  # How far a shot's score spreads into its neighbours' as it is smoothed.
_AROUND_MARK = 3, 2  # People press after they have seen something.

_ACTION_DEPTH = 0.6  # An action lasts until its score has fallen this share of the way to the usual.
# As shares of the way from the take's usual score to its best.
_GOOD = 0.35  # Repeats of the best sink towards this, and so never below what is dull.
_REPEAT_COST = 0.04
_NEARLY_AS_GOOD = 0.1
_REPEAT_KEEPS = 0.2  # Of a repeat's lead over what is merely good.
_MOST_REPEATS = 2
_MOST_ALTERNATIVES = 8
_GRADE_COST = 1e4


@dataclass(frozen=True)
class Action:
    first: int
    end: int
    peak: int
    grade: int


class Actions:
    def __init__(self, curves: Curves, room: Room) -> None:
        self._room, self._starts = room, room.step_starts.tolist()
        values = np.nan_to_num(curves.highlight.total()).clip(-1e3, 1e3)
        count = len(values)
        grades = np.maximum.reduceat(room.grades, room.step_starts)[:-1]
        grades[np.diff(room.step_starts) == 0] = KEPT
        self._grades = bytearray(grades)
        self.values: list[float] = values.tolist()
        best_grade = values[grades == grades.min()]
        self.usual = float(np.median(best_grade))
        self._range = max(float(np.quantile(best_grade, 0.99)) - self.usual, 0.1)
        self._looks = curves.moments.looks if len(curves.moments.looks) == count else (0,) * count
        self._alike = _steps_by_look(np.array(self._looks))
        self._shown: dict[int, int] = {}
        middles = np.reshape(curves.moments.changes, (-1, 2)).mean(axis=1) * room.per_second
        halves = (room.step_starts[:-1] + room.step_starts[1:]) / 2
        self._shot_starts: list[int] = [0, *np.searchsorted(halves, middles).tolist(), count]
        self._fresh = _peaks(values, np.array(self._shot_starts))
        self._worth = np.where(grades < KEPT, self._fresh - _GRADE_COST * grades, -np.inf)
        lead = np.maximum(self._fresh - (self.usual + _GOOD * self._range), 0)
        self._repeat_costs = [
            (1 - _REPEAT_KEEPS) * (lead * _REPEAT_KEEPS**times) + _REPEAT_COST * self._range
            for times in range(_MOST_REPEATS)
        ]

    def frames(self, action: Action) -> Frames:
        return self._starts[action.first], self._starts[action.end]

    def step_at(self, frame: int) -> int:
        return min(bisect_right(self._starts, frame), len(self.values)) - 1

    def best(self, most_steps: int) -> Action | None:
        """The best that is left. If it is too long, one nearly as good that is not, or else its best part."""
        peak = int(self._worth.argmax())
        if self._worth[peak] == -np.inf:
            return None
        action = other = self._around(peak)
        if action.end - action.first > most_steps:
            worth, enough = self._worth.copy(), self._worth[peak] - _NEARLY_AS_GOOD * self._range
            for _ in range(_MOST_ALTERNATIVES):
                worth[other.first : other.end] = -np.inf
                if worth[peak := int(worth.argmax())] < enough:
                    break
                if (other := self._around(peak)).end - other.first <= most_steps:
                    return other
        return self._best_part(action, most_steps)

    def marked(self, frame: int, most_steps: int) -> Action | None:
        """The action at a mark, if that is still free."""
        if self._room.grades[frame] >= KEPT:
            return None
        # A mark in the part of a step at the very edge of the footage.
        near = [s for s in (self.step_at(frame) + by for by in (0, -1, 1)) if 0 <= s < len(self.values)]
        if (step := next((s for s in near if self._grades[s] < KEPT), None)) is None:
            return None
        action, (low, high) = self._around(step, marked=True), self._limits(step)
        first = min(action.first, max(step - _AROUND_MARK[0], low))
        end = max(action.end, min(step + _AROUND_MARK[1] + 1, high))
        return self._best_part(Action(first, end, step, action.grade), most_steps)

    def used(self, action: Action, kept: Frames | None) -> None:
        """The action is done with. `kept` is what its edges made of it, if it was kept at all."""
        self._worth[action.peak] = -np.inf
        if kept is None:
            return
        self.kept(kept)
        for look in set(self._looks[action.first : action.end]):
            if (times := self._shown.get(look, 0)) < _MOST_REPEATS:
                self._shown[look], alike = times + 1, self._alike[look]
                self._worth[alike] -= self._repeat_costs[times][alike]

    def kept(self, frames: Frames) -> None:
        """No later action takes a step that these frames touch."""
        first, end = self.step_at(frames[0]), self.step_at(frames[1] - 1) + 1
        self._grades[first:end], self._worth[first:end] = [KEPT] * (end - first), -np.inf

    def _limits(self, step: int) -> tuple[int, int]:
        """As far as an action at this step could reach: within its shot, over steps no worse than it."""
        shot, grades = bisect_right(self._shot_starts, step), self._grades
        return (
            max(reach(grades, step, -_LONGEST, grades[step]), self._shot_starts[shot - 1]),
            min(reach(grades, step, _LONGEST + 1, grades[step]), self._shot_starts[shot]),
        )

    def _around(self, peak: int, *, marked: bool = False) -> Action:
        values, (low, high), grade = self.values, self._limits(peak), self._grades[peak]
        top = float(self._fresh[peak])
        least = top - _ACTION_DEPTH * max(top - self.usual, 0.3 * self._range)
        if marked:  # Where the score is low, nothing shows how far the action goes.
            least = max(least, self.usual + _GOOD * self._range)
        # Whoever filmed or cut a shot this brief has chosen its edges already.
        if high - low <= _LONGEST and sum(values[low:high]) >= least * (high - low):
            return Action(low, high, peak, grade)
        first, end = peak, peak + 1
        while end - first < _LONGEST - _RUN_UP - _LANDING:
            # Two steps are looked at, so that a moment's lull does not end the action.
            before = max(values[max(first - 2, low) : first], default=-np.inf)
            after = max(values[end : min(end + 2, high)], default=-np.inf)
            if max(before, after) < least:
                break
            first, end = (first - 1, end) if before > after else (first, end + 1)
        first, end = first - _RUN_UP, end + _LANDING
        return Action(
            low if first - low <= _LEFTOVER else first, high if high - end <= _LEFTOVER else end, peak, grade
        )

    def _best_part(self, action: Action, steps: int) -> Action:
        if action.end - action.first <= steps:
            return action
        firsts = range(max(action.first, action.peak - steps + 1), min(action.peak, action.end - steps) + 1)
        middle = action.peak - steps / 2
        first = max(firsts, key=lambda at: sum(self.values[at : at + steps]) - 1e-3 * abs(at - middle))
        return Action(first, first + steps, action.peak, action.grade)


def _steps_by_look(looks: NDArray[np.intp]) -> dict[int, NDArray[np.intp]]:
    steps = np.argsort(looks)
    bounds = [*np.flatnonzero(np.diff(looks[steps], prepend=-1)).tolist(), len(steps)]
    return {int(looks[steps[first]]): steps[first:end] for first, end in pairwise(bounds)}


def _peaks(values: FloatArray, shot_starts: NDArray[np.intp]) -> FloatArray:
    """How good an action at each step would be. A dull shot gets no credit for being next to a good one."""
    peaks = np.convolve(np.pad(values, 1, "edge"), np.ones(3) / 3, "valid")
    lengths = np.diff(shot_starts)
    margins = np.minimum(_BLUR, (lengths - 1) // 2)
    first, last = shot_starts[:-1] + margins, shot_starts[1:] - 1 - margins
    inside = np.arange(len(values)).clip(np.repeat(first, lengths), np.repeat(last, lengths))
    # A summit at a shot's very edge is its own: what spills over from the next shot only falls away.
    is_summit = values == sliding_window_view(np.pad(values, _BLUR, "edge"), 2 * _BLUR + 1).max(axis=1)
    return np.where(is_summit, peaks, np.minimum(peaks, peaks[inside]))
