"""Where a keep may start and end: on one of the footage's own cuts, in a pause, or between words.

`side` is 0 for a keep's start and 1 for its end. "Outwards" is the direction that makes the keep longer.
A sliver is so little of a neighbouring shot, at a keep's edge, that it would only flash by.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from app.edit.keeps.frame_pool import KEPT, FramePool, Frames, furthest_edge
from app.edit.keeps.sound_costs import SoundCosts
from app.edit.project import Project
from app.edit.weights import highlights as weights


class Edges:
    def __init__(self, project: Project, pool: FramePool) -> None:
        self._pool, self._cuts = pool, pool.frame_array(project.curves.moments.cuts).tolist()
        self._sound = SoundCosts(project, pool)
        changes = pool.frame_array(project.curves.moments.changes).reshape(-1, 2)
        self._befores, self._afters = changes.T.tolist()  # The frames between which each shot changes.
        self._sliver = pool.frame(weights.SLIVER_SECONDS)
        self._longest_move = pool.frame(weights.LONGEST_MOVE_SECONDS)

    def snapped(self, frames: Frames, core: Frames, tier: int) -> Frames:
        """Each edge at the cheapest place near it. `core` stays inside, and no worse `tier` is added."""
        most, inward_cost, fps = self._longest_move, weights.INWARD_COST_PER_SECOND, self._pool.fps
        for side, outwards in enumerate((-1, 1)):
            edge = frames[side]
            costs = self._candidates(frames, side, edge - outwards * most, outwards * most, tier)
            ranked = [
                (cost + max(outwards * (at - edge), inward_cost * outwards * (edge - at)) / fps, at)
                for at, cost in costs.items()
                if outwards * (at - core[side]) >= 0
            ]
            if (at := self._best_without_sliver(frames, side, ranked, trim_sliver=True)) is not None:
                frames = (frames[0], at) if side else (at, frames[1])
        return frames

    def moved(
        self, keep: Frames, side: int, by: int, core: Frames, most_cost: float, tier: int
    ) -> int | None:
        """A place for an edge that comes nearer to making the keep `by` frames longer, or shorter."""
        outwards, edge, most = 2 * side - 1, keep[side], self._longest_move
        aim = edge + outwards * min(max(by, -most), most)
        inner, outer = edge - outwards * most * (by < 0), outwards * most * (by > 0)
        ranked = [
            (still_off, at)
            for at, cost in self._candidates(keep, side, inner, outer, tier, aim).items()
            if (still_off := abs(by - outwards * (at - edge))) < abs(by)
            and cost <= most_cost
            and outwards * (at - core[side]) >= 0
        ]
        return self._best_without_sliver(keep, side, ranked, trim_sliver=False)

    def has_no_sliver(self, keep: Frames) -> bool:
        return all(self._sliver_at(keep[side], keep[1 - side], side) is None for side in (0, 1))

    def is_cut(self, frame: int) -> bool:
        return (frame, frame) in self._shot_changes(frame, frame)

    def is_on_cut(self, keep: Frames, side: int) -> bool:
        """Also true where the edge meets the end of the footage, a locked keep or a drop."""
        edge = keep[side]
        at_boundary = furthest_edge(self._pool.tier_bytes, edge, 2 * side - 1, KEPT) == edge
        return at_boundary or any(cut[1 - side] == edge for cut in self._shot_changes(edge, edge))

    def _candidates(
        self, keep: Frames, side: int, inner: int, outer_by: int, tier: int, aim: int | None = None
    ) -> dict[int, float]:
        """The frames that the edge could go to, with their costs, from `inner` to `outer_by` beyond it."""
        pool, outwards, edge = self._pool, 2 * side - 1, keep[side]
        outer = furthest_edge(pool.tier_bytes, edge, outer_by, tier)
        low, high = (inner, outer) if inner < outer else (outer, inner)
        costs = self._sound.candidates(low, high, edge if aim is None else aim, self._longest_move)
        joins = False
        if outer != edge + outer_by:  # Stopped by another keep, or by worse or excluded frames.
            beyond = outer - 1 + side
            joins = beyond >= 0 and pool.tier_bytes[beyond] == KEPT
            costs[outer] = (
                weights.JOINING_KEEPS_COST if joins else weights.ON_CUT_COST + self._sound.word_cost(outer)
            )
        cuts = [cut[1 - side] for cut in self._shot_changes(low - self._sliver, high + self._sliver)]
        if not cuts:
            return costs
        for cut in cuts:
            if low <= cut <= high and not (joins and cut == outer):
                costs[cut] = weights.ON_CUT_COST + self._sound.word_cost(cut)
        # The keep's own shot ends at the first cut that is not well inside it.
        own_end = min(
            (outwards * cut for cut in cuts if outwards * (cut - edge) > -self._longest_move),
            default=math.inf,
        )
        return {
            at: cost + weights.IN_NEXT_SHOT_COST * (outwards * at > own_end) for at, cost in costs.items()
        }

    def _best_without_sliver(
        self, keep: Frames, side: int, ranked: Sequence[tuple[float, int]], *, trim_sliver: bool
    ) -> int | None:
        """The cheapest place that leaves no sliver. With `trim_sliver`, a sliver is cut off instead."""
        for _, at in sorted(ranked):
            cut = self._sliver_at(at, keep[1 - side], side)
            if cut is None:
                return at
            if trim_sliver and not self._sound.word_cost(cut):
                return cut
        return None

    def _sliver_at(self, edge: int, other_edge: int, side: int) -> int | None:
        """Where the last shot starts, going outwards, if the edge leaves only a sliver of it."""
        outwards = 2 * side - 1
        depth = min(self._sliver, abs(edge - other_edge) // 2)
        low, high = (edge - depth, edge) if side else (edge, edge + depth)
        cuts = self._shot_changes(low, high)
        if not any(cut[1 - side] == edge for cut in cuts):
            cuts += [(cut, cut) for cut in self._exact_cuts(low, high)]
        if any(cut[1 - side] == edge for cut in cuts):
            return None
        inside = [cut[1 - side] for cut in cuts if outwards * (edge - cut[side]) < depth]
        inside = [at for at in inside if outwards * (edge - at) > 0 and outwards * (at - other_edge) > 0]
        return min(inside, key=lambda at: abs(edge - at), default=None)

    def _shot_changes(self, low: int, high: int) -> list[Frames]:
        """Each change of shot that touches these frames, as the earliest and latest frame that it may be at.

        The two are equal where decoding has found the cut.
        """
        cuts = list[Frames]()
        for index in range(bisect_left(self._afters, low - 1), bisect_right(self._befores, high + 1)):
            before, after = self._befores[index], self._afters[index]
            exact = self._exact_cuts(before + 1, after) if before < after else []
            cuts += [(cut, cut) for cut in exact] or [(before, after)]
        return cuts

    def _exact_cuts(self, low: int, high: int) -> list[int]:
        return list(self._cuts[bisect_left(self._cuts, low) : bisect_right(self._cuts, high)])
