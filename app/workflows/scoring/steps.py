"""From a camera's irregular samples to the even steps of a curve."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, runs
from app.base.time import Span, merged
from app.edit.curves import STEP_SECONDS, Fault
from app.edit.take import Camera, Clip
from app.workflows.scoring.faults import severe_faults
from inference.measures import Pictures

_LAST_SAMPLE_COVERS_SECONDS = 3  # Later steps count as not analysed yet.
_BRIDGED_GAP_SECONDS = Fraction(1, 10)  # A camera counts as rolling across a shorter gap between two clips.
_POINTS_A_STEP = 5  # For averaging over time. It is odd, so that one lies in the middle.
_FRAME_SECONDS = 0.04  # About one frame: how long a sample itself is on screen.


class Steps:
    """One camera's samples, in take time, and their conversion to `count` steps from step `first` on."""

    def __init__(self, camera: Camera, pictures: Pictures, count: int, first: int = 0) -> None:
        self.camera, self.pictures, self.first = camera, pictures, first
        self.middles = (first + np.arange(count) + 0.5) * STEP_SECONDS  # Of the steps, in seconds.
        self._rolling = merged((clip.span for clip in camera.clips), bridging=_BRIDGED_GAP_SECONDS)
        self.seen: NDArray[np.bool_] = np.zeros(count, bool)  # Rolling, and analysed already.
        for span in self._rolling:
            end = min(float(span.end), pictures.times[-1] + _LAST_SAMPLE_COVERS_SECONDS)
            edges = math.floor(span.start / STEP_SECONDS), math.ceil(end / STEP_SECONDS)
            self.seen[slice(*(max(edge - first, 0) for edge in edges))] = True

    def by_take(self, takes: Mapping[int, Span]) -> dict[int, Steps]:
        """Its part in each take of which it has samples, on the steps that the take touches."""
        clips: dict[int, list[tuple[Clip, slice]]] = {}
        for clip, rows in self.by_clip():
            clips.setdefault(clip.takes[0], []).append((clip, rows))
        parts = {}
        for number, of_take in clips.items():
            rows, span = slice(of_take[0][1].start, of_take[-1][1].stop), takes[number]
            camera = replace(self.camera, clips=tuple(clip for clip, _ in of_take))
            pictures = Pictures(*(values[rows] for values in vars(self.pictures).values()))
            first = min(math.floor(span.start / STEP_SECONDS), len(self.middles) - 1)
            end = min(max(math.ceil(span.end / STEP_SECONDS), first + 1), len(self.middles))
            parts[number] = Steps(camera, pictures, end - first, first)
        return parts

    def by_clip(self) -> list[tuple[Clip, slice]]:
        """Each clip that has samples, with their rows."""
        clips, times = self.camera.clips, self.pictures.times
        starts = np.searchsorted(times, [float(clip.offset) - 1e-6 for clip in clips[1:]]).tolist()
        edges = pairwise([0, *starts, len(times)])
        return [(clip, slice(*rows)) for clip, rows in zip(clips, edges, strict=True) if rows[0] < rows[1]]

    def resample(self, values: FloatArray) -> FloatArray:
        """A value for each sample becomes one for each step. It is 0 where the camera has no samples."""
        return np.asarray(np.interp(self.middles, self.pictures.times, values) * self.seen)

    def averaged(self, values: FloatArray, spread_seconds: float) -> FloatArray:
        """Like `resample`, with a bell-shaped average around each step.

        It is over time and not over samples, which crowd at keyframes and wherever the picture is busy.
        """
        offsets = (np.arange(_POINTS_A_STEP) - _POINTS_A_STEP // 2) * STEP_SECONDS / _POINTS_A_STEP
        even = np.interp((self.middles[:, None] + offsets).ravel(), self.pictures.times, values)
        spread = spread_seconds * _POINTS_A_STEP / STEP_SECONDS
        blurred = cv2.GaussianBlur(even[None], (0, 1), spread, borderType=cv2.BORDER_REFLECT)[0]
        return np.asarray(blurred[_POINTS_A_STEP // 2 :: _POINTS_A_STEP] * self.seen)

    def maximum(self, values: FloatArray) -> FloatArray:
        """The maximum of the samples in each step. The values must not be negative."""
        found, steps = np.zeros(len(self.middles)), (self.pictures.times // STEP_SECONDS).astype(int)
        np.maximum.at(found, (steps - self.first).clip(0, len(found) - 1), values)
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
