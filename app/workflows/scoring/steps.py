"""From a camera's irregular samples to the even steps of a curve."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, runs
from app.base.time import Span, merged
from app.edit.curves import STEP_SECONDS, Fault
from app.edit.take import Camera
from app.workflows.scoring.faults import severe_faults
from inference.measures import Pictures

_LAST_SAMPLE_COVERS_SECONDS = 3  # Later steps count as not analysed yet.
_BRIDGED_GAP_SECONDS = Fraction(1, 10)  # A camera counts as rolling across a shorter gap between two clips.
_FRAME_SECONDS = 0.04  # About one frame: how long a sample itself is on screen.


class Steps:
    """One camera's samples, in take time, and their conversion to `count` steps."""

    def __init__(self, camera: Camera, pictures: Pictures, count: int) -> None:
        self.camera, self.pictures = camera, pictures
        self.middles = (np.arange(count) + 0.5) * STEP_SECONDS  # Of the steps, in seconds.
        self._rolling = merged((clip.span for clip in camera.clips), bridging=_BRIDGED_GAP_SECONDS)
        self.seen: NDArray[np.bool_] = np.zeros(count, bool)  # Rolling, and analysed already.
        for span in self._rolling:
            end = min(float(span.end), pictures.times[-1] + _LAST_SAMPLE_COVERS_SECONDS)
            self.seen[math.floor(span.start / STEP_SECONDS) : math.ceil(end / STEP_SECONDS)] = True

    def resample(self, values: FloatArray) -> FloatArray:
        """A value for each sample becomes one for each step. It is 0 where the camera has no samples."""
        return np.asarray(np.interp(self.middles, self.pictures.times, values) * self.seen)

    def maximum(self, values: FloatArray) -> FloatArray:
        """The maximum of the samples in each step. The values must not be negative."""
        found, steps = np.zeros(len(self.middles)), (self.pictures.times // STEP_SECONDS).astype(int)
        np.maximum.at(found, steps.clip(0, len(found) - 1), values)
        return found

    def embeddings(self) -> FloatArray:
        """Of the sample nearest to each step's middle."""
        return np.asarray(self.pictures.embeddings[nearest_samples(self.pictures, self.middles)])

    def faults(self) -> tuple[Fault, ...]:
        return self.faults_in(severe_faults(self.pictures))

    def faults_in(self, states: Mapping[str, NDArray[np.bool_]]) -> tuple[Fault, ...]:
        """Two faults for each run of faulty samples, since its true edges lie somewhere between samples.

        One reaches to the good samples on each side, and one only from the first faulty sample to the last.
        Overlapping faults add up, so the part that is certain counts double.
        """
        times, faults = self.pictures.times, []
        for state, bad in states.items():
            for first, end in runs(bad):
                earliest = times[first - 1] + _FRAME_SECONDS if first else 0
                at_most = _span(earliest, times[end] if end < len(times) else 1e9)
                at_least = _span(times[first], times[end - 1] + _FRAME_SECONDS)
                parts = (span.overlap(limit) for span in (at_most, at_least) for limit in self._rolling)
                faults += [Fault(part, state) for part in parts if part]
        return tuple(faults)


def nearest_samples(pictures: Pictures, seconds: FloatArray) -> NDArray[np.intp]:
    """The row of the sample that is nearest to each time."""
    return np.rint(np.interp(seconds, pictures.times, np.arange(len(pictures.times)))).astype(np.intp)


def step_count(duration: Fraction) -> int:
    return max(math.ceil(duration / STEP_SECONDS), 1)


def _span(start: float, end: float) -> Span:
    return Span(Fraction(round(start * 1000), 1000), Fraction(round(end * 1000), 1000))
