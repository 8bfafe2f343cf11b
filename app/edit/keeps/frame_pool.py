"""The frames that are still free for the reel, each in a tier that says how fit it is to be shown.

A long reel asks thousands of times, about a few seconds each time. So times are frame numbers, since
fractions are slow, and tiers are bytes, since a call to NumPy costs more than a short search does.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.base.arrays import runs
from app.base.time import Span
from app.edit.curves import STEP_SECONDS
from app.edit.project import Project

# A frame's tier. Each fault adds FAULT to it. A reel takes no frame while enough of a lower tier are free.
# EXCLUDED frames were locked or dropped by the user, or lie outside the takes in use.
CLEAN, DEAD_AIR, FAULT, KEPT, EXCLUDED = 0, 1, 2, 254, 255
WORST = KEPT - 1
_IS_WORSE_THAN = [bytes(worst + 1).ljust(256, b"\1") for worst in range(256)]  # Tables for `translate`.

Frames = tuple[int, int]  # The first, and the one after the last.


class FramePool:
    """Every timeline frame of the take, and the keeps that have been taken from them so far."""

    def __init__(self, project: Project, excluded: Iterable[Span], cleaned: Iterable[Frames] = ()) -> None:
        """The `cleaned` frames can be kept like any others, but add nothing to the reel's length."""
        self.rate, self.fps = project.timeline.rate, float(project.timeline.rate)
        self.keeps: list[Frames] = []  # In order, and never touching.
        self.kept_frames = 0
        count = self.frame(project.take_duration)
        self.tier_bytes = bytearray(count + 1)
        self.tiers = np.frombuffer(self.tier_bytes, np.uint8)  # The same memory.
        for start, end in project.curves.moments.dead_air if project.reel_taste.tighten else ():
            self.tiers[self.frame(start) : self.frame(end)] = DEAD_AIR
        faults = np.zeros_like(self.tiers)
        for fault in project.curves.highlight.faults:
            faults[slice(*self.frames(fault.span))] += 1
        self.tiers += np.minimum(faults, WORST // FAULT) * FAULT
        outside = Span(Fraction(0), (count + 1) / self.rate).without(project.usable)
        for span in (*outside, *excluded):
            self.tiers[slice(*self.frames(span))] = EXCLUDED
        self._tiers_before_keeps = self.tiers.copy()
        self._plays = np.ones(count + 1, bool)
        for start, end in cleaned:
            self._plays[start:end] = False
        self._played_before = np.append([0], self._plays.cumsum()).data
        steps = len(project.curves.highlight.cues[0].values)
        self.step_starts = np.minimum(self.frame_array(np.arange(steps + 1) * STEP_SECONDS), count)

    @property
    def free_frames(self) -> int:
        return int(np.count_nonzero(self._plays & (self.tiers < KEPT)))

    def frame(self, seconds: Fraction | float) -> int:
        return max(round(float(seconds) * self.fps), 0)

    def frame_array(self, seconds: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(np.rint(np.asarray(seconds, float) * self.fps).clip(0), np.intp)

    def frames(self, span: Span) -> Frames:
        return self.frame(span.start), self.frame(span.end)

    def span(self, frames: Frames) -> Span:
        numerator, denominator = self.rate.as_integer_ratio()
        return Span(
            Fraction(frames[0] * denominator, numerator), Fraction(frames[1] * denominator, numerator)
        )

    def joined(self, frames: Frames) -> Frames:
        """The keep that these free frames would become, merged with any keeps that they touch."""
        start, end = frames
        if start and self.tier_bytes[start - 1] == KEPT:
            start = self.keeps[bisect_left(self.keeps, frames) - 1][0]
        if self.tier_bytes[end] == KEPT:
            end = self.keeps[bisect_left(self.keeps, frames)][1]
        return start, end

    def keep(self, frames: Frames) -> None:
        self.tiers[slice(*frames)] = KEPT
        self.kept_frames += self._played_before[frames[1]] - self._played_before[frames[0]]
        start, end = self.joined(frames)
        self.keeps[bisect_left(self.keeps, (start, 0)) : bisect_left(self.keeps, (end, 0))] = [(start, end)]

    def move_edge(self, keep: Frames, side: int, to: int) -> None:
        """`side` is 0 for the start and 1 for the end."""
        del self.keeps[bisect_left(self.keeps, keep)]
        self.tiers[slice(*keep)] = self._tiers_before_keeps[slice(*keep)]
        self.kept_frames -= self._played_before[keep[1]] - self._played_before[keep[0]]
        self.keep((keep[0], to) if side else (to, keep[1]))

    def runs(self, worst: int) -> Sequence[Frames]:
        """The stretches with no frame worse than `worst`."""
        return [(start, end) for start, end in runs(self.tiers <= worst).tolist()]


def furthest_edge(tiers: bytearray, edge: int, by: int, worst: int) -> int:
    """Where an edge stops if it moves by up to `by`, and crosses no tier worse than `worst`."""
    if by > 0:
        ahead = tiers[edge : edge + by].translate(_IS_WORSE_THAN[worst])
        return edge + len(ahead.partition(b"\1")[0])
    behind = tiers[max(edge + by, 0) : edge].translate(_IS_WORSE_THAN[worst])
    return edge - len(behind.rpartition(b"\1")[2])
