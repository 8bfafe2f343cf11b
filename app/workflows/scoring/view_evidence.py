"""What the cues for the choice of camera are given. It is gathered first, so no cue loads a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.base.arrays import FloatArray
from app.edit.project import Word
from app.edit.take import Role
from app.edit.weights import views as weights
from app.workflows.scoring import tripod_measures
from app.workflows.scoring.faults import Mask, blocked, poor_throughout, severe_faults, visible_faults
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.tripods import Subject
from app.workflows.scoring.view_measures import about_the_work, signs_of_work
from inference.arrays import sigmoid
from inference.measures import Pictures
from inference.view_switch.windows import Narration


@dataclass(frozen=True, eq=False)
class CameraEvidence:
    """For a cue that chooses among cameras of one kind. It covers a single take."""

    # `steps.pictures` has each sample's embedding, thumbnail and measures of light, focus and motion.
    # `steps.averaged` turns a value for each sample into a value for each step.
    steps: Steps
    words: Sequence[Word]
    narration: Narration  # Empty unless there are cameras of both kinds, since it needs a model.
    subject: Subject | None = None  # Only for one of several exo cameras.
    others: Sequence[Pictures] = ()  # Those of the take's other cameras.
    frame_share: float = (
        1  # How much of the largest exo camera's frame it fills. An upright one fills little.
    )

    @property
    def is_ego(self) -> bool:
        return self.steps.camera.role is Role.EGO

    @cached_property
    def faults(self) -> dict[str, Mask]:
        """The samples that have each fault. Hands are meant to fill a close-up, so it is never blocked."""
        pictures = self.steps.pictures
        in_the_way = {} if self.is_ego else {"blocked": blocked(pictures)}
        return visible_faults(pictures) | in_the_way | poor_throughout(pictures, self.others)

    @cached_property
    def usable(self) -> Mask:
        """For each step, whether the camera is rolling, with no severe fault and none that lasts the take."""
        pictures = self.steps.pictures
        faulty = np.any(
            [*(severe_faults(pictures) | poor_throughout(pictures, self.others)).values()], axis=0
        )
        return self.steps.seen & (self.steps.resample(faulty.astype(float)) < 0.5)

    @cached_property
    def hand_activity(self) -> FloatArray:
        """For each step, from 0 to 1: how clearly the camera shows hands at work."""
        signs = signs_of_work(self.steps)
        log_odds = np.sum(
            [weight.value * signs[name] for name, weight in weights.WORK_WEIGHTS.items()], axis=0
        )
        return sigmoid(log_odds - weights.WORK_MARGIN) * self.usable

    @cached_property
    def presence(self) -> FloatArray:
        """For each sample, from 0 to 1: whether a person is in view. It needs a `subject`."""
        assert self.subject
        return tripod_measures.presence(self.steps.pictures, self.subject)

    @cached_property
    def subject_size(self) -> FloatArray:
        """For each sample, from 0 to 1."""
        assert self.subject
        return (
            tripod_measures.subject_size(self.steps.pictures, self.subject, self.frame_share) * self.presence
        )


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
