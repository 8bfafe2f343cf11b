"""Which frames a reel may still take, and how gladly.

A long reel asks here thousands of times, about a few seconds each time. So times are frame numbers, since
fractions are slow, and grades are bytes, since a call to numpy costs more than a short search does.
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

# A frame's grade. Each fault adds to it. Nothing of one grade is kept while there is enough of a lower one.
CLEAN, DEAD_AIR, FAULT, KEPT, BARRED = 0, 1, 2, 254, 255
WORST = KEPT - 1
_IS_WORSE_THAN = [bytes(worst + 1).ljust(256, b"\1") for worst in range(256)]  # Tables for `translate`.

Frames = tuple[int, int]  # The first, and the one after the last.


class Room:
    def __init__(self, project: Project, barred: Iterable[Span]) -> None:
        self.rate, self.per_second = project.timeline.rate, float(project.timeline.rate)
        self.keeps: list[Frames] = []  # In order, and never touching.
        self.kept_frames = 0
        count = self.frame(project.take_duration)
        self.grade_bytes = bytearray(count + 1)
        self.grades = np.frombuffer(self.grade_bytes, np.uint8)  # The same memory.
        for start, end in project.curves.moments.dead_air if project.reel_taste.tighten else ():
            self.grades[self.frame(start) : self.frame(end)] = DEAD_AIR
        faults = np.zeros_like(self.grades)
        for fault in project.curves.highlight.faults:
            faults[slice(*self.frames(fault.span))] += 1
        self.grades += np.minimum(faults, WORST // FAULT) * FAULT
        outside = Span(Fraction(0), (count + 1) / self.rate).without(project.footage)
        for span in (*outside, *barred):
            self.grades[slice(*self.frames(span))] = BARRED
        self._untouched = self.grades.copy()
        steps = len(project.curves.highlight.cues[0].values)
        self.step_starts = np.minimum(self.frame_array(np.arange(steps + 1) * STEP_SECONDS), count)

    def frame(self, seconds: Fraction | float) -> int:
        return max(round(float(seconds) * self.per_second), 0)

    def frame_array(self, seconds: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(np.rint(np.asarray(seconds, float) * self.per_second).clip(0), np.intp)

    def frames(self, span: Span) -> Frames:
        return self.frame(span.start), self.frame(span.end)

    def span(self, frames: Frames) -> Span:
        count, seconds = self.rate.as_integer_ratio()
        return Span(Fraction(frames[0] * seconds, count), Fraction(frames[1] * seconds, count))

    def joined(self, frames: Frames) -> Frames:
        """Free frames, together with the keeps that they touch."""
        start, end = frames
        if start and self.grade_bytes[start - 1] == KEPT:
            start = self.keeps[bisect_left(self.keeps, frames) - 1][0]
        if self.grade_bytes[end] == KEPT:
            end = self.keeps[bisect_left(self.keeps, frames)][1]
        return start, end

    def keep(self, frames: Frames) -> None:
        self.grades[slice(*frames)] = KEPT
        self.kept_frames += frames[1] - frames[0]
        start, end = self.joined(frames)
        self.keeps[bisect_left(self.keeps, (start, 0)) : bisect_left(self.keeps, (end, 0))] = [(start, end)]

    def move_edge(self, keep: Frames, side: int, to: int) -> None:
        """`side` is 0 for the start and 1 for the end."""
        del self.keeps[bisect_left(self.keeps, keep)]
        self.grades[slice(*keep)] = self._untouched[slice(*keep)]
        self.kept_frames -= keep[1] - keep[0]
        self.keep((keep[0], to) if side else (to, keep[1]))

    def runs(self, worst: int) -> Sequence[Frames]:
        """The stretches with no frame worse than `worst`."""
        return [(start, end) for start, end in runs(self.grades <= worst).tolist()]


def reach(grades: bytearray, edge: int, by: int, worst: int) -> int:
    """How far an edge gets, going outwards by up to `by` over no grade worse than `worst`."""
    if by > 0:
        ahead = grades[edge : edge + by].translate(_IS_WORSE_THAN[worst])
        return edge + len(ahead.partition(b"\1")[0])
    behind = grades[max(edge + by, 0) : edge].translate(_IS_WORSE_THAN[worst])
    return edge - len(behind.rpartition(b"\1")[2])
