"""Exact time: seconds as fractions, half-open spans, and frame rates."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

ZERO = Fraction(0)
STANDARD_RATES = tuple(
    Fraction(rate) for rate in ("24000/1001", "24", "25", "30000/1001", "30", "48", "50", "60000/1001", "60")
)
SLOW_RATE = 22  # Footage with a lower frame rate has its frames repeated on a timeline.
_COMMONEST_FIRST = tuple(
    Fraction(rate) for rate in ("30", "25", "24", "30000/1001", "24000/1001", "60", "50", "48", "60000/1001")
)


@dataclass(frozen=True, order=True, slots=True)
class Span:
    """From `start` up to, but not including, `end`."""

    start: Fraction
    end: Fraction

    @property
    def duration(self) -> Fraction:
        return self.end - self.start

    def __contains__(self, time: Fraction) -> bool:
        return self.start <= time < self.end

    def covers(self, other: Span) -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlap(self, other: Span) -> Span | None:
        start, end = max(self.start, other.start), min(self.end, other.end)
        return Span(start, end) if start < end else None

    def union(self, other: Span) -> Span:
        """From the earlier start to the later end, with any gap between the two."""
        return Span(min(self.start, other.start), max(self.end, other.end))

    def without(self, holes: Iterable[Span]) -> list[Span]:
        """What is left of this span, in order, once the holes are cut out."""
        pieces, start = [], self.start
        for hole in sorted(filter(self.overlap, holes)):
            if start < hole.start:
                pieces.append(Span(start, hole.start))
            start = max(start, hole.end)
        return [*pieces, Span(start, self.end)] if start < self.end else pieces

    def moved(self, by: Fraction) -> Span:
        return Span(self.start + by, self.end + by)

    def snapped(self, rate: Fraction) -> Span:
        return Span(snap(self.start, rate), snap(self.end, rate))


def merged(spans: Iterable[Span], *, bridging: Fraction = ZERO) -> list[Span]:
    """The union of the spans, in order. Gaps no longer than `bridging` are closed."""
    union: list[Span] = []
    # Floats compare many times as fast as fractions, which then only break ties.
    for span in sorted(spans, key=lambda span: (float(span.start), span.start)):
        if union and span.start <= (union[-1].end + bridging if bridging else union[-1].end):
            union[-1] = Span(union[-1].start, max(union[-1].end, span.end))
        elif span.start < span.end:
            union.append(span)
    return union


def touching(union: list[Span], span: Span) -> slice:
    """Which spans overlap `span` or meet it. They must be in order, and not overlap each other."""
    first = bisect_left(union, span.start, key=lambda other: other.end)
    return slice(first, bisect_right(union, span.end, lo=first, key=lambda other: other.start))


def claim(union: list[Span], span: Span) -> list[Span]:
    """Add `span` to the union, and give the parts of it that were not there before."""
    near = touching(union, span)
    fresh, union[near] = span.without(union[near]), merged([*union[near], span])
    return fresh


def total_duration(spans: Iterable[Span]) -> Fraction:
    return sum((span.duration for span in spans), ZERO)


def nearest_frame(time: Fraction | float, rate: Fraction) -> int:
    # Not round(), which sends halves to the even side and would make equal spans unequal.
    return math.floor(Fraction(time) * rate + Fraction(1, 2))


def snap(time: Fraction | float, rate: Fraction) -> Fraction:
    return nearest_frame(time, rate) / rate


def standard_rate(rate: Fraction) -> Fraction:
    """The nearest standard rate. A fast one is halved and a slow one multiplied, so frames divide evenly."""
    if rate < SLOW_RATE:
        multiples = (
            standard
            for tolerance in (Fraction(1, 2000), Fraction(1, 100))  # The first tells 15 from 14.985.
            for standard in _COMMONEST_FIRST
            if rate > 0 and abs(round(standard / rate) * rate - standard) <= standard * tolerance
        )
        return next(multiples, _COMMONEST_FIRST[0])
    while rate > 95:
        rate /= 2
    return min(STANDARD_RATES, key=lambda standard: abs(standard - rate))


def clock_text(seconds: Fraction | float) -> str:
    """Such as 0:04.2 or 1:02:03.0."""
    minutes, tenths = divmod(abs(round(seconds * 10)), 600)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if round(seconds * 10) < 0 else ""
    return sign + (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{tenths / 10:04.1f}"


def frame_text(time: Fraction, rate: Fraction) -> str:
    """Such as 00:01:04:12. The seconds are real ones, so at 29.97 fps it never drifts from the ruler."""
    seconds = math.floor(time)
    frames = nearest_frame(time, rate) - math.ceil(seconds * rate)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{max(frames, 0):02}"
