"""Spans as arrays of seconds, which are quick to search and to draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.base.time import Span


@dataclass(frozen=True)
class Spans:
    """To be searched, they must be in order and not overlap."""

    starts: FloatArray
    ends: FloatArray

    @classmethod
    def of(cls, spans: Sequence[Span]) -> Spans:
        starts = [span.start.numerator / span.start.denominator for span in spans]
        return cls(np.array(starts), np.array([span.end.numerator / span.end.denominator for span in spans]))

    def gaps(self, duration: float) -> Spans:
        return Spans(np.append([0], self.ends), np.append(self.starts, duration))

    def within(self, start: float, end: float) -> range:
        return range(int(np.searchsorted(self.ends, start, "right")), int(np.searchsorted(self.starts, end)))

    def touch(self, others: Spans) -> NDArray[np.bool_]:
        """For each of the others, which may be in any order, whether one of these overlaps it."""
        following = np.searchsorted(self.ends, others.starts, "right")
        return np.asarray(np.append(self.starts, np.inf)[following] < others.ends)
