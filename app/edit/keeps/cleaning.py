"""Taking the proposed cleanups out of suggested keeps, without leaving a flash or losing a word."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.base.time import Span, merged, touching
from app.edit.decisions import Keep
from app.edit.flashes import FLASH_SECONDS
from app.edit.keeps.frame_pool import Frames
from app.edit.keeps.trims import Trims
from app.edit.moments import Cleanup
from app.edit.project import Project

_KEPT = "Kept, since there is nothing to clean here."


def wanted_cleanups(project: Project) -> list[Cleanup]:
    """Those of the kinds that are turned on, less those that the user brought back."""
    taste, spared = project.reel_taste, [(float(span.start), float(span.end)) for span in project.spared]

    def is_spared(cleanup: Cleanup) -> bool:
        start, end = cleanup.core
        near = spared[bisect_right(spared, start, key=lambda one: one[1]) : bisect_left(spared, (end,))]
        return sum(min(end, last) - max(start, first) for first, last in near) > (end - start) / 2

    found = project.curves.moments.cleanups if taste.clean else None
    return [one for one in found or () if one.kind not in taste.left_in and not is_spared(one)]


@dataclass
class _Gap:
    """A cleanup in timeline frames, or several that have run together."""

    start: int
    end: int
    core: Frames
    room: Frames


class Cleaning:
    def __init__(self, project: Project) -> None:
        self._project, self._fps = project, float(project.timeline.rate)
        self._least = math.ceil(FLASH_SECONDS * project.timeline.rate)
        self._cuts = [round(cut * self._fps) for cut in project.curves.moments.cuts]
        self._gaps: list[_Gap] = []
        gaps = [self._gap(cleanup) for cleanup in wanted_cleanups(project)]
        for gap in sorted(self._clear_of_locks(gaps), key=lambda gap: gap.start) if gaps else ():
            self._add(gap)

    @cached_property
    def removed(self) -> list[Frames]:
        """What would be taken out of a film that kept everything."""
        gaps = (self._gaps_in(self._frames(span)) for span in self._project.usable if self._gaps)
        return [(gap.start, gap.end) for within in gaps for gap in within]

    def applied(self, keeps: Sequence[Keep]) -> list[Keep]:
        """A film of nothing but pauses is kept whole."""
        return [piece for keep in keeps for piece in self._pieces(keep)] or list(keeps)

    def _pieces(self, keep: Keep) -> Iterator[Keep]:
        frames, rate = self._frames(keep.span), self._project.timeline.rate
        if not (gaps := self._gaps_in(frames)):
            yield keep
            return
        edges = [frames[0], *(edge for gap in gaps for edge in (gap.start, gap.end)), frames[1]]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if start < end:
                yield replace(keep.part(Span(start / rate, end / rate)), reason=keep.reason or _KEPT)

    def _gap(self, cleanup: Cleanup) -> _Gap:
        """Its edges are rounded so that they never reach into a word."""
        low, high = (
            math.ceil(cleanup.room[0] * self._fps - 1e-6),
            math.floor(cleanup.room[1] * self._fps + 1e-6),
        )
        start, end = (round(time * self._fps) for time in cleanup.span)
        first, last = math.floor(cleanup.core[0] * self._fps), math.ceil(cleanup.core[1] * self._fps)
        start, end = max(min(start, first), low), min(max(end, last), high)
        return _Gap(start, end, (max(first, start), min(last, end)), (low, high))

    def _clear_of_locks(self, gaps: Iterable[_Gap]) -> Iterator[_Gap]:
        """A cleanup within what the user holds is left in. One that a held edge runs into stops there."""
        project, rate = self._project, self._project.timeline.rate
        once = [keep for keep in project.keeps if keep.has_a_lock and not keep.repeat]
        held = merged([*Trims(project).cores, *(keep.span for keep in once if keep.status.locked)])
        edges = {edge for keep in once for edge in self._frames(keep.span)}
        for gap in gaps:
            room = Span(gap.room[0] / rate, gap.room[1] / rate)
            near = held[touching(held, room)]
            for low, high in map(self._frames, room.without(near)) if near else [gap.room]:
                start, end = max(gap.start, low), min(gap.end, high)
                core = max(gap.core[0], start), min(gap.core[1], end)
                if core[0] < core[1] and (core == gap.core or edges & {low, high}):
                    yield _Gap(start, end, core, (low, high))

    def _add(self, gap: _Gap) -> None:
        """Two with only a moment of silence between them become one."""
        last = self._gaps[-1] if self._gaps else None
        if last and gap.start - last.end < self._least and gap.room[0] <= last.room[1] + 1:
            last.end = max(last.end, gap.end)
            last.core = min(last.core[0], gap.core[0]), max(last.core[1], gap.core[1])
            last.room = last.room[0], max(last.room[1], gap.room[1])
        else:
            self._gaps.append(gap)

    def _gaps_in(self, keep: Frames) -> list[_Gap]:
        """Each moved, or given up, so that whatever is left beside it is long enough to be a shot."""
        first = bisect_right(self._gaps, keep[0], key=lambda gap: gap.end)
        gaps: list[_Gap] = []
        for found in self._gaps[first : bisect_left(self._gaps, keep[1], key=lambda gap: gap.start)]:
            gap = replace(found, start=max(found.start, keep[0]), end=min(found.end, keep[1]))
            if not self._fit_to_shots(gap, keep):
                continue
            if gaps and not self._make_room(gaps[-1], gap):
                if gaps[-1].end - gaps[-1].start >= gap.end - gap.start:
                    continue
                gaps.pop()
            gaps.append(gap)
        return gaps

    def _fit_to_shots(self, gap: _Gap, keep: Frames) -> bool:
        """A sliver between the gap and the keep's edge, or a cut in the footage, goes with it or grows."""
        cuts = self._cuts[bisect_right(self._cuts, keep[0]) : bisect_left(self._cuts, keep[1])]
        edges = [keep[0], *cuts, keep[1]]
        before, after = edges[bisect_right(edges, gap.start) - 1], edges[bisect_left(edges, gap.end)]
        if 0 < gap.start - before < self._least:
            gap.start = before if gap.room[0] <= before else before + self._least
            if gap.start > max(gap.core[0], before):
                return False
        if 0 < after - gap.end < self._least:
            gap.end = after if after <= gap.room[1] else after - self._least
            if gap.end < min(gap.core[1], after):
                return False
        return gap.start < gap.end

    def _make_room(self, earlier: _Gap, later: _Gap) -> bool:
        """Whether a word between the two can be given enough of their silence to be a shot."""
        missing = self._least - (later.start - earlier.end)
        if missing <= 0 or later.start == earlier.end:
            return True
        spare = max(earlier.end - earlier.core[1], 0), max(later.core[0] - later.start, 0)
        is_near_a_cut = bisect_left(self._cuts, earlier.core[1] - self._least) < bisect_right(
            self._cuts, later.core[0] + self._least
        )
        if sum(spare) < missing or is_near_a_cut:
            return False
        back = min(max(missing // 2, missing - spare[1]), spare[0])
        earlier.end, later.start = earlier.end - back, later.start + missing - back
        return True

    def _frames(self, span: Span) -> Frames:
        return round(float(span.start) * self._fps), round(float(span.end) * self._fps)
