"""The order in which keeps play: that of the takes and the footage, except where the user moved one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.time import ZERO
from app.edit.decisions import FilmEdge, Keep
from app.edit.project import Project

Place = tuple[float, float]  # A take's place in the film, and then a take time.


def takes_as_played(project: Project) -> list[int]:
    return list(project.take_order or project.takes)


class RunningOrder:
    def __init__(self, project: Project) -> None:
        self._project, self._frame = project, 1 / project.timeline.rate
        self._half_frame = float(self._frame) / 2
        self._ranks = {number: rank for rank, number in enumerate(takes_as_played(project))}

    def place(self, keep: Keep) -> Place:
        """The key by which a film's keeps are in rising order."""
        return self._place_of(keep.span.start) if keep.follows is None else self._place_after(keep.follows)

    def _place_after(self, follows: Fraction | FilmEdge) -> Place:
        if isinstance(follows, FilmEdge):
            return (-math.inf if follows is FilmEdge.START else math.inf), 0
        rank, time = self._place_of(follows)
        return rank, time + self._half_frame

    def _place_of(self, take_time: Fraction) -> Place:
        take = self._project.take_at(take_time) if len(self._ranks) > 1 else next(iter(self._ranks))
        return self._ranks[take], float(take_time)

    def inserted(self, new: Iterable[Keep], *, into: Sequence[Keep]) -> tuple[Keep, ...]:
        """The old keeps keep their order."""
        waiting = sorted(new, key=self.place)[::-1]
        order = []
        for old in into:
            while waiting and self.place(waiting[-1]) < self.place(old):
                order.append(waiting.pop())
            order.append(old)
        return (*order, *reversed(waiting))

    def placed(self, moved: Iterable[Keep], *, into: Sequence[Keep], at: int) -> tuple[Keep, ...]:
        """The moved keeps go before `into[at]`, and remember the place, so that proposals go around them."""
        follows = self._between(into[at - 1] if at else None, into[at] if at < len(into) else None)
        return (*into[:at], *(replace(keep, follows=follows) for keep in moved), *into[at:])

    def as_given(self, keeps: Sequence[Keep]) -> tuple[Keep, ...]:
        """For an order that was made elsewhere. A locked keep that is out of turn remembers its place."""
        limits = [(math.inf, math.inf)] * (len(keeps) + 1)  # The place of the next unlocked keep.
        for index in reversed(range(len(keeps))):
            limits[index] = limits[index + 1] if keeps[index].status.locked else self.place(keeps[index])
        order: list[Keep] = []
        for keep, limit in zip(keeps, limits, strict=False):
            is_early = bool(order) and self.place(keep) < self.place(order[-1])
            if keep.status.locked and (is_early or self.place(keep) > limit or keep.repeat):
                keep = replace(keep, follows=self._after(order[-1]) if order else FilmEdge.START)
            order.append(keep)
        return tuple(order)

    def restored(self, keeps: Sequence[Keep]) -> tuple[Keep, ...]:
        """After an edit that moved edges. A keep whose neighbour has grown past its place is placed again."""
        order = list(keeps)
        for index, keep in enumerate(keeps):
            if keep.follows is None:
                continue
            after = self._after(order[index - 1]) if index else FilmEdge.START
            following = next((keeps[i] for i in range(index, len(keeps)) if keeps[i].follows is None), None)
            place = self.place(keep)
            is_early = place < self._place_after(after)
            if is_early or (following and place > self.place(following)):
                order[index] = replace(keep, follows=after)
        return tuple(order)

    def _between(self, before: Keep | None, after: Keep | None) -> Fraction | FilmEdge:
        if before is None or after is None:
            return FilmEdge.END if before else FilmEdge.START
        if after.follows is not None and before.follows is None:
            return after.follows
        take_at = self._project.take_at
        if before.follows is None and take_at(before.span.start) == take_at(after.span.start):
            # The middle of the gap, so that a proposal can lengthen either neighbour without crossing it.
            gap = max(after.span.start - before.span.end, ZERO) / self._frame
            return before.span.end + (gap // 2 - 1) * self._frame
        return self._after(before)

    def _after(self, keep: Keep) -> Fraction | FilmEdge:
        return keep.span.end - self._frame if keep.follows is None else keep.follows
