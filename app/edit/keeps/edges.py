"""Where a keep may start and end: on a shot's own cut, in a pause, between words, and never on a sliver."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from app.edit.keeps.room import KEPT, Frames, Room, reach
from app.edit.keeps.speech import Speech
from app.edit.project import Project

SLIVER_SECONDS = 1
_REACH_SECONDS = 2.5  # How far an edge goes in one move.

# Beside the costs that the sound gives an edge.
JOINS_KEEP = -2.0  # A jump over a second or two looks like a fault.
ON_CUT = -1.25
IN_NEXT_SHOT = 5.0


class Edges:
    def __init__(self, project: Project, room: Room) -> None:
        self._room, self._cuts = room, room.frame_array(project.curves.moments.cuts).tolist()
        self._speech = Speech(project, room)
        changes = room.frame_array(project.curves.moments.changes).reshape(-1, 2)
        self._befores, self._afters = changes.T.tolist()
        self._sliver, self._reach = room.frame(SLIVER_SECONDS), room.frame(_REACH_SECONDS)

    def settled(self, frames: Frames, core: Frames, grade: int) -> Frames:
        """Each edge at the best place near it. `core` stays inside."""
        for side, outwards in enumerate((-1, 1)):
            edge = frames[side]
            places = self._places(frames, side, edge - outwards * self._reach, outwards * self._reach, grade)
            ranked = [
                # Outwards is the lesser harm: the action stays whole.
                (cost + max(outwards * (at - edge), 1.3 * outwards * (edge - at)) / self._room.per_second, at)
                for at, cost in places.items()
                if outwards * (at - core[side]) >= 0
            ]
            if (at := self._first_clean(frames, side, ranked, mending=True)) is not None:
                frames = (frames[0], at) if side else (at, frames[1])
        return frames

    def moved(
        self, keep: Frames, side: int, by: int, core: Frames, most_cost: float, grade: int
    ) -> int | None:
        """A place for an edge that comes nearer to making the keep `by` frames longer, or shorter."""
        outwards, edge = 2 * side - 1, keep[side]
        aim = edge + outwards * min(max(by, -self._reach), self._reach)
        inner, outer = edge - outwards * self._reach * (by < 0), outwards * self._reach * (by > 0)
        ranked = [
            (left, at)
            for at, cost in self._places(keep, side, inner, outer, grade, aim).items()
            if (left := abs(by - outwards * (at - edge))) < abs(by)
            and cost <= most_cost
            and outwards * (at - core[side]) >= 0
        ]
        return self._first_clean(keep, side, ranked, mending=False)

    def is_clean(self, keep: Frames) -> bool:
        return all(self._sliver_at(keep[side], keep[1 - side], side) is None for side in (0, 1))

    def is_cut(self, frame: int) -> bool:
        return (frame, frame) in self._known_cuts(frame, frame)

    def is_on_cut(self, keep: Frames, side: int) -> bool:
        edge = keep[side]
        at_wall = reach(self._room.grade_bytes, edge, 2 * side - 1, KEPT) == edge
        return at_wall or any(cut[1 - side] == edge for cut in self._known_cuts(edge, edge))

    def _places(
        self, keep: Frames, side: int, inner: int, outer_by: int, grade: int, aim: int | None = None
    ) -> dict[int, float]:
        """Places with their costs, from the frame `inner` to `outer_by` beyond the edge."""
        room, outwards, edge = self._room, 2 * side - 1, keep[side]
        outer = reach(room.grade_bytes, edge, outer_by, grade)
        low, high = (inner, outer) if inner < outer else (outer, inner)
        places = self._speech.places(low, high, edge if aim is None else aim, self._reach)
        if outer != edge + outer_by:
            beyond = outer - 1 + side
            joins = beyond >= 0 and room.grade_bytes[beyond] == KEPT
            places[outer] = JOINS_KEEP if joins else ON_CUT + self._speech.word_cost(outer)
        cuts = [cut[1 - side] for cut in self._known_cuts(low - self._sliver, high + self._sliver)]
        if not cuts:
            return places
        for cut in cuts:
            if low <= cut <= high and places.get(cut) != JOINS_KEEP:
                places[cut] = ON_CUT + self._speech.word_cost(cut)
        # The keep's own shot ends at the first cut that is not well inside it.
        own_end = min(
            (outwards * cut for cut in cuts if outwards * (cut - edge) > -self._reach), default=math.inf
        )
        return {at: cost + IN_NEXT_SHOT * (outwards * at > own_end) for at, cost in places.items()}

    def _first_clean(
        self, keep: Frames, side: int, ranked: Sequence[tuple[float, int]], *, mending: bool
    ) -> int | None:
        """The best place that leaves no sliver. When mending, a sliver is cut off where it starts."""
        for _, at in sorted(ranked):
            cut = self._sliver_at(at, keep[1 - side], side)
            if cut is None:
                return at
            if mending and not self._speech.word_cost(cut):
                return cut
        return None

    def _sliver_at(self, edge: int, other_edge: int, side: int) -> int | None:
        """Where the last shot starts, going outwards, if the edge leaves only a sliver of it."""
        outwards = 2 * side - 1
        depth = min(self._sliver, abs(edge - other_edge) // 2)
        low, high = (edge - depth, edge) if side else (edge, edge + depth)
        cuts = self._known_cuts(low, high)
        if not any(cut[1 - side] == edge for cut in cuts):
            cuts += [(cut, cut) for cut in self._exact_cuts(low, high)]
        if any(cut[1 - side] == edge for cut in cuts):
            return None
        inside = [cut[1 - side] for cut in cuts if outwards * (edge - cut[side]) < depth]
        inside = [at for at in inside if outwards * (edge - at) > 0 and outwards * (at - other_edge) > 0]
        return min(inside, key=lambda at: abs(edge - at), default=None)

    def _known_cuts(self, low: int, high: int) -> list[Frames]:
        """For each change that touches these frames: how far one shot surely lasts, and the next's start."""
        cuts = list[Frames]()
        for index in range(bisect_left(self._afters, low - 1), bisect_right(self._befores, high + 1)):
            before, after = self._befores[index], self._afters[index]
            exact = self._exact_cuts(before + 1, after) if before < after else []
            cuts += [(cut, cut) for cut in exact] or [(before, after)]
        return cuts

    def _exact_cuts(self, low: int, high: int) -> list[int]:
        return list(self._cuts[bisect_left(self._cuts, low) : bisect_right(self._cuts, high)])
