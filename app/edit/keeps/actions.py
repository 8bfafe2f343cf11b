"""The take's actions, best first, with new views before repeats.

An action is a run of steps around a peak of the highlight score, with its run-up and its landing.
"""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.curves import Curves
from app.edit.keeps.frame_pool import KEPT, FramePool, Frames, furthest_edge
from app.edit.weights import highlights as weights

_LARGEST_SCORE = 1e3
_TIER_COST = 10 * _LARGEST_SCORE  # So that no score makes up for a worse tier.
_OFF_CENTRE_COST = 1e-3  # For each step. It only breaks ties.


@dataclass(frozen=True)
class Action:
    """In steps. The end is excluded."""

    first: int
    end: int
    peak: int
    tier: int


class Actions:
    def __init__(self, curves: Curves, pool: FramePool) -> None:
        self._pool, self._starts = pool, pool.step_starts.tolist()
        scores = np.nan_to_num(curves.highlight.total()).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        count = len(scores)
        tiers = np.maximum.reduceat(pool.tiers, pool.step_starts)[:-1]
        tiers[np.diff(pool.step_starts) == 0] = KEPT
        self._tiers = bytearray(tiers)
        self.scores: list[float] = scores.tolist()
        in_best_tier = scores[tiers == tiers.min()]
        self.median = float(np.median(in_best_tier))
        best = float(np.quantile(in_best_tier, weights.BEST_QUANTILE))
        self._range = max(best - self.median, weights.LEAST_RANGE)
        self._good = self.median + weights.GOOD_SHARE * self._range
        self._clusters = curves.moments.looks if len(curves.moments.looks) == count else (0,) * count
        self._cluster_steps = _steps_by_cluster(np.array(self._clusters))
        self._times_shown: dict[int, int] = {}  # By cluster.
        change_frames = np.reshape(curves.moments.changes, (-1, 2)).mean(axis=1) * pool.fps
        step_middles = (pool.step_starts[:-1] + pool.step_starts[1:]) / 2
        self._shot_starts: list[int] = [0, *np.searchsorted(step_middles, change_frames).tolist(), count]
        self._peak_scores = _peak_scores(scores, np.array(self._shot_starts))
        self._priority = np.where(tiers < KEPT, self._peak_scores - _TIER_COST * tiers, -np.inf)
        lead = np.maximum(self._peak_scores - self._good, 0)
        # What each step loses when its view is shown for the first time, the second, and so on.
        self._repeat_costs = [
            (1 - weights.REPEAT_LEAD_SHARE) * (lead * weights.REPEAT_LEAD_SHARE**times)
            + weights.REPEAT_COST_SHARE * self._range
            for times in range(weights.MOST_REPEAT_COSTS)
        ]

    def frames(self, action: Action) -> Frames:
        return self._starts[action.first], self._starts[action.end]

    def step_at(self, frame: int) -> int:
        return min(bisect_right(self._starts, frame), len(self.scores)) - 1

    def best(self, most_steps: int) -> Action | None:
        """The best free action. If that is too long: a shorter one nearly as good, or else its best part."""
        peak = int(self._priority.argmax())
        if self._priority[peak] == -np.inf:
            return None
        action = other = self._around(peak)
        if action.end - action.first > most_steps:
            priority = self._priority.copy()
            enough = priority[peak] - weights.NEARLY_AS_GOOD_SHARE * self._range
            for _ in range(weights.MOST_ALTERNATIVES):
                priority[other.first : other.end] = -np.inf
                if priority[peak := int(priority.argmax())] < enough:
                    break
                if (other := self._around(peak)).end - other.first <= most_steps:
                    return other
        return self._best_part(action, most_steps)

    def marked(self, frame: int, most_steps: int) -> Action | None:
        """The action at a mark, if that is still free."""
        if self._pool.tiers[frame] >= KEPT:
            return None
        # At the very edge of the footage, a mark's own step is only partly free, so try its neighbours.
        near = [s for s in (self.step_at(frame) + by for by in (0, -1, 1)) if 0 <= s < len(self.scores)]
        if (step := next((s for s in near if self._tiers[s] < KEPT), None)) is None:
            return None
        action, (low, high) = self._around(step, marked=True), self._limits(step)
        first = min(action.first, max(step - weights.BEFORE_MARK_STEPS, low))
        end = max(action.end, min(step + weights.AFTER_MARK_STEPS + 1, high))
        return self._best_part(Action(first, end, step, action.tier), most_steps)

    def retire(self, action: Action, kept: Frames | None) -> None:
        """Never offer this action again, and put its repeats lower.

        `kept` is its frames once its edges were placed, or None if it was left out.
        """
        self._priority[action.peak] = -np.inf
        if kept is None:
            return
        self.exclude(kept)
        for cluster in set(self._clusters[action.first : action.end]):
            if (times := self._times_shown.get(cluster, 0)) < weights.MOST_REPEAT_COSTS:
                self._times_shown[cluster], steps = times + 1, self._cluster_steps[cluster]
                self._priority[steps] -= self._repeat_costs[times][steps]

    def exclude(self, frames: Frames) -> None:
        """No later action takes a step that these frames touch."""
        first, end = self.step_at(frames[0]), self.step_at(frames[1] - 1) + 1
        self._tiers[first:end], self._priority[first:end] = [KEPT] * (end - first), -np.inf

    def _limits(self, step: int) -> tuple[int, int]:
        """How far an action at this step could extend: within its shot, over steps of no worse a tier."""
        shot, tiers = bisect_right(self._shot_starts, step), self._tiers
        longest = weights.LONGEST_ACTION_STEPS
        return (
            max(furthest_edge(tiers, step, -longest, tiers[step]), self._shot_starts[shot - 1]),
            min(furthest_edge(tiers, step, longest + 1, tiers[step]), self._shot_starts[shot]),
        )

    def _around(self, peak: int, *, marked: bool = False) -> Action:
        scores, (low, high), tier = self.scores, self._limits(peak), self._tiers[peak]
        top = float(self._peak_scores[peak])
        height = max(top - self.median, weights.LEAST_PEAK_SHARE * self._range)
        least = top - weights.ACTION_FALL_SHARE * height
        if marked:  # A mark may lie in dull footage, where the action would otherwise never end.
            least = max(least, self._good)
        # Whoever filmed or cut a shot this brief has chosen its edges already.
        if high - low <= weights.LONGEST_ACTION_STEPS and sum(scores[low:high]) >= least * (high - low):
            return Action(low, high, peak, tier)
        first, end, ahead = peak, peak + 1, weights.LOOKAHEAD_STEPS
        while end - first < weights.LONGEST_ACTION_STEPS - weights.RUN_UP_STEPS - weights.LANDING_STEPS:
            # Looking ahead keeps a moment's lull from ending the action.
            before = max(scores[max(first - ahead, low) : first], default=-np.inf)
            after = max(scores[end : min(end + ahead, high)], default=-np.inf)
            if max(before, after) < least:
                break
            first, end = (first - 1, end) if before > after else (first, end + 1)
        first, end = first - weights.RUN_UP_STEPS, end + weights.LANDING_STEPS
        return Action(
            low if first - low <= weights.LEFTOVER_STEPS else first,
            high if high - end <= weights.LEFTOVER_STEPS else end,
            peak,
            tier,
        )

    def _best_part(self, action: Action, steps: int) -> Action:
        if action.end - action.first <= steps:
            return action
        firsts = range(max(action.first, action.peak - steps + 1), min(action.peak, action.end - steps) + 1)
        middle = action.peak - steps / 2
        first = max(
            firsts, key=lambda at: sum(self.scores[at : at + steps]) - _OFF_CENTRE_COST * abs(at - middle)
        )
        return Action(first, first + steps, action.peak, action.tier)


def _steps_by_cluster(clusters: NDArray[np.intp]) -> dict[int, NDArray[np.intp]]:
    steps = np.argsort(clusters)
    bounds = [*np.flatnonzero(np.diff(clusters[steps], prepend=-1)).tolist(), len(steps)]
    return {int(clusters[steps[first]]): steps[first:end] for first, end in pairwise(bounds)}


def _peak_scores(scores: FloatArray, shot_starts: NDArray[np.intp]) -> FloatArray:
    """How good an action at each step would be. A dull shot gets no credit for being next to a good one."""
    width, spill = weights.PEAK_STEPS, weights.SPILL_STEPS
    peaks = np.convolve(np.pad(scores, width // 2, "edge"), np.ones(width) / width, "valid")
    lengths = np.diff(shot_starts)
    margins = np.minimum(spill, (lengths - 1) // 2)
    first, last = shot_starts[:-1] + margins, shot_starts[1:] - 1 - margins
    inside = np.arange(len(scores)).clip(np.repeat(first, lengths), np.repeat(last, lengths))
    # A local maximum at a shot's edge keeps its score. Smoothing from the next shot can only make a slope.
    is_local_maximum = scores == sliding_window_view(np.pad(scores, spill, "edge"), 2 * spill + 1).max(axis=1)
    return np.where(is_local_maximum, peaks, np.minimum(peaks, peaks[inside]))
