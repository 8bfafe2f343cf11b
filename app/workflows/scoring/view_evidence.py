"""What the cues for the choice of camera are given. It is gathered first, so no cue loads a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.base.arrays import FloatArray
from app.edit.project import Word
from app.edit.take import Role
from app.edit.weights import views as weights
from app.workflows.scoring.faults import Mask, severe_faults
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.tripods import Subject
from app.workflows.scoring.view_measures import about_the_work, hands_visible, steadiness, subject_size
from inference.view_switch.windows import Narration


@dataclass(frozen=True, eq=False)
class CameraEvidence:
    """For a cue that chooses among cameras of one kind."""

    # `steps.pictures` has each sample's embedding, thumbnail and measures of light, focus and motion.
    # `steps.resample` turns a value for each sample into a value for each step.
    steps: Steps
    words: Sequence[Word]
    narration: Narration  # Empty unless there are cameras of both kinds, since it needs a model.
    subject: Subject | None = None  # Only for one of several exo cameras.

    @property
    def is_ego(self) -> bool:
        return self.steps.camera.role is Role.EGO

    @cached_property
    def usable(self) -> Mask:
        """For each sample, whether it has no severe fault."""
        return np.asarray(~np.any(list(severe_faults(self.steps.pictures).values()), axis=0))

    @cached_property
    def hand_activity(self) -> FloatArray:
        """For each step, from 0 to 1: how clearly the camera shows hands at work."""
        pictures, least = self.steps.pictures, weights.UNSTEADY_HANDS_SHARE
        steady = least + (1 - least) * steadiness(pictures)
        return self.steps.resample(hands_visible(pictures) * steady * self.usable)

    @cached_property
    def subject_size(self) -> FloatArray | None:
        """For each sample, from 0 to 1."""
        return subject_size(self.steps.pictures, self.subject.boxes) * self.usable if self.subject else None


@dataclass(frozen=True, eq=False)
class TakeEvidence:
    """For a cue that chooses between ego and exo. There is at least one camera of each kind."""

    egos: Sequence[CameraEvidence]
    exos: Sequence[CameraEvidence]
    words: Sequence[Word]
    narration: Narration  # The words as sentences, each with its embedding.
    # For each step, from -1 for exo to 1 for ego, times the style's weight. None if no style counts.
    style_preference: FloatArray | None = None

    @property
    def times(self) -> FloatArray:
        """The middle of each step, in seconds."""
        return self.egos[0].steps.middles

    @cached_property
    def hand_activity(self) -> FloatArray:
        """For each step, from 0 to 1, by the ego camera that shows the hands best."""
        return np.asarray(np.max([camera.hand_activity for camera in self.egos], axis=0))

    @cached_property
    def topic(self) -> FloatArray:
        """For each step: 1 while the narration is about the work, -1 while it is talk, and 0 in silence."""
        return about_the_work(self.narration, self.times)

    @cached_property
    def style_share(self) -> FloatArray:
        """For each step, from 0 to 1: how much of the choice the style takes over from the other cues."""
        if self.style_preference is None:
            return np.zeros(len(self.times))
        strength = np.abs(self.style_preference)
        votes = weights.STYLE_VOTES * strength
        return np.asarray(votes / (votes + 1 - strength))
