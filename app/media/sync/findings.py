"""The records that the stages of sync pass to one another."""

from dataclasses import dataclass
from enum import StrEnum
from typing import overload

from app.base.arrays import FloatArray

MAX_DRIFT = 1.1e-3  # Wide enough for sound that was pulled down from 30 to 29.97 frames a second.
MIN_OVERLAP_SECONDS = 3.0

Pair = tuple[int, int]  # Two recordings, a and b, by their indices.


class Doubt(StrEnum):
    """Why a recording could not be synced.

    Where several reasons apply, the user gets the first listed here.
    """

    CONTRADICTED = "fits the others in ways that contradict each other"
    JUMPS = "has sound that does not keep in step with the others"
    REPEATS = "has sound that repeats, so it fits in several places"
    ECHO = "has too much echo to be placed exactly"
    OTHER_SOUND = "has timecode that fits the others, but different sound"
    PARTLY = "shares too little of its sound with the others"
    NO_SOUND = "has no sound"
    SILENT = "has a silent sound track"
    SHORT = "is too short to be placed by its sound"
    UNRELATED = "shares no sound with the others"


@dataclass(frozen=True)
class Line:
    """a's time = b's time + lag, where the lag grows steadily along b."""

    lag_at_start: float
    drift: float = 0.0

    @overload
    def lag(self, b_time: float) -> float: ...
    @overload
    def lag(self, b_time: FloatArray) -> FloatArray: ...
    def lag(self, b_time: float | FloatArray) -> float | FloatArray:
        return self.lag_at_start + self.drift * b_time

    def overlap(self, a_seconds: float, b_seconds: float) -> tuple[float, float]:
        """The start and end, in b's time, of the stretch where both roll."""
        stretch = 1 + self.drift
        return max(0, -self.lag_at_start / stretch), min(b_seconds, (a_seconds - self.lag_at_start) / stretch)


@dataclass(frozen=True)
class Fit:
    """A line, and where in b's time it was measured."""

    line: Line
    middle: float
    span_seconds: float  # 0 where there was too little to measure drift.
    error_seconds: float


@dataclass(frozen=True)
class Link:
    """Evidence that places recording b relative to recording a."""

    pair: Pair
    fit: Fit
    strength: float  # Seconds of matching sound. 0 for a link that relies on timecode.
