"""From a camera's irregular samples to the even steps of a curve."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, runs
from app.base.time import Span, merged
from app.edit.curves import STEP_SECONDS, Fault, Term
from app.edit.take import Camera
from inference.faults import spoiled
from inference.measures import Pictures

_KNOWN_WITHIN_SECONDS = 3


class Steps:
    """One camera's samples, in take time, against `count` steps."""

    def __init__(self, camera: Camera, pictures: Pictures, count: int) -> None:
        self.camera, self.pictures = camera, pictures
        self.middles = (np.arange(count) + 0.5) * STEP_SECONDS
        self._rolling = merged((clip.span for clip in camera.clips), bridging=Fraction(1, 10))
        self.seen: NDArray[np.bool_] = np.zeros(count, bool)  # Rolling, and analysed already.
        for span in self._rolling:
            end = min(float(span.end), pictures.times[-1] + _KNOWN_WITHIN_SECONDS)
            self.seen[math.floor(span.start / STEP_SECONDS) : math.ceil(end / STEP_SECONDS)] = True

    def of(self, values: FloatArray) -> FloatArray:
        """A value for each sample becomes one for each step. It is 0 where nothing was seen."""
        return np.asarray(np.interp(self.middles, self.pictures.times, values) * self.seen)

    def most(self, values: FloatArray) -> FloatArray:
        """The greatest in each step, of values that are not negative."""
        found, steps = np.zeros(len(self.middles)), (self.pictures.times // STEP_SECONDS).astype(int)
        np.maximum.at(found, steps.clip(0, len(found) - 1), values)
        return found

    def embeddings(self) -> FloatArray:
        """Of the sample nearest to each step's middle."""
        rows = np.interp(self.middles, self.pictures.times, np.arange(len(self.pictures.times)))
        return np.asarray(self.pictures.embeddings[np.rint(rows).astype(int)])

    def faults(self) -> tuple[Fault, ...]:
        return self.faults_in(spoiled(self.pictures))

    def faults_in(self, states: Mapping[str, NDArray[np.bool_]]) -> tuple[Fault, ...]:
        """Each spoiled run twice: as far as it may reach, and as far as it was seen."""
        times, faults = self.pictures.times, []
        for state, bad in states.items():
            for first, end in runs(bad):
                at_most = _span(
                    times[first - 1] + 0.04 if first else 0, times[end] if end < len(times) else 1e9
                )
                at_least = _span(times[first], times[end - 1] + 0.04)
                parts = (span.overlap(limit) for span in (at_most, at_least) for limit in self._rolling)
                faults += [Fault(part, state) for part in parts if part]
        return tuple(faults)


def step_count(duration: Fraction) -> int:
    return max(math.ceil(duration / STEP_SECONDS), 1)


def cues(named: Sequence[tuple[str, FloatArray]]) -> tuple[Term, ...]:
    return tuple(
        Term(reason, tuple((np.round(values.astype(float), 3) + 0.0).tolist())) for reason, values in named
    )


def _span(start: float, end: float) -> Span:
    return Span(Fraction(round(start * 1000), 1000), Fraction(round(end * 1000), 1000))
