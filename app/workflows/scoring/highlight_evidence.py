"""All that a highlight cue may know about a take."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.curves import Fault, Score, Term
from app.edit.project import Word
from app.edit.weights import highlights as weights
from app.workflows.scoring.highlight_motion import subject_motion
from app.workflows.scoring.highlight_sound import bursts
from app.workflows.scoring.steps import Steps
from inference.arrays import sigmoid, smoothed
from inference.highlight.similarity import Neighbours, neighbours
from inference.measures import Pictures


@dataclass(frozen=True)
class CameraScores:
    """One camera. Its arrays have a value for each of its samples."""

    steps: Steps  # The camera, and the way from its samples to steps.
    ranker_scores: FloatArray  # By the ranker that ships.
    taught_scores: FloatArray | None = None  # By the highlight model that the user chose, if it has a say.

    @property
    def pictures(self) -> Pictures:
        """The samples: their times, embeddings, thumbnails, and measures such as sharpness."""
        return self.steps.pictures

    @cached_property
    def has_subject(self) -> FloatArray:
        """From 0 to 1. Without one, neither motion nor sound means anything: a pocket has plenty of both."""
        return sigmoid(weights.SUBJECT_SLOPE * (self.ranker_scores - weights.NO_SUBJECT_SCORE))

    @cached_property
    def action(self) -> FloatArray:
        """From 0 to 1: how much the subject moves, where there is one."""
        return subject_motion(self.pictures) * self.has_subject

    @cached_property
    def similar(self) -> Neighbours:
        """What the samples of the same view score, and how many there are."""
        return neighbours(self.ranker_scores, self.pictures.embeddings, weights.SAME_VIEW_DISTANCE)

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        """Less those that the ranker excuses.

        Blur and dimness are judged against the camera's best, unfairly to fast action or a softer file.
        """

        def is_real(fault: Fault) -> bool:
            rows = np.searchsorted(
                self.pictures.times, [float(fault.span.start) - 0.01, float(fault.span.end)]
            )
            scores = self.ranker_scores[slice(*rows)]
            is_excused = len(scores) and np.median(scores) >= weights.EXCUSED_FAULT_SCORE
            return fault.state == "black" or not is_excused

        return tuple(filter(is_real, self.steps.faults()))


@dataclass(frozen=True, kw_only=True)
class HighlightEvidence:
    """Times are seconds of take time. What several cues need is a cached property, and is worked out once."""

    cameras: tuple[CameraScores, ...]
    # The sound that the cut uses, in dB, as (steps, levels in a step). Power leaves out rumble below 200 Hz.
    power_db: FloatArray
    peak_db: FloatArray
    words: tuple[
        Word, ...
    ] = ()  # Empty unless the take has a transcript, is tightened or has several cameras.
    hilights: tuple[float, ...] = ()  # When a camera's HiLight button was pressed.
    matches: FloatArray | None = None  # How well each step fits the query, from 0 to 1, if there is one.
    taught_weight: float = 0.0  # How much the cameras' `taught_scores` count, from 0 to 1.

    @property
    def step_count(self) -> int:
        return len(self.power_db)

    @cached_property
    def bursts(self) -> FloatArray:
        """For each step, from 0 to 1: how far the sound rises above its background."""
        return bursts(self.power_db, self.peak_db)

    @cached_property
    def has_subject(self) -> FloatArray:
        """For each step, from 0 to 1."""
        return self.mean(lambda camera: camera.steps.resample(camera.has_subject))

    def mean(self, per_step: Callable[[CameraScores], FloatArray]) -> FloatArray:
        """For each step, the mean over the cameras. One with a fault counts only if all of them have one."""
        values = np.array([per_step(camera) for camera in self.cameras])
        return np.asarray((values * self._counted).sum(axis=0) / np.maximum(self._counted.sum(axis=0), 1))

    def centred(self, per_sample: Callable[[CameraScores], FloatArray]) -> FloatArray:
        """From a value for each camera's samples, a smoothed value for each step, with a mean of about 0.

        Each camera is centred on its own mean, or the score would jump wherever one starts or stops.
        """

        def per_step(camera: CameraScores) -> FloatArray:
            values = per_sample(camera)
            return camera.steps.resample(values - values.mean())

        return smoothed(self.mean(per_step))

    @cached_property
    def _counted(self) -> NDArray[np.bool_]:
        """(cameras, steps)"""
        seen = np.array([camera.steps.seen for camera in self.cameras])
        flat = (Term("", (0.0,) * self.step_count),)
        usable = seen & np.array([Score(flat, camera.faults).fault_counts() == 0 for camera in self.cameras])
        return np.where(usable.any(axis=0), usable, seen)
