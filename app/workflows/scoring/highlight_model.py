"""A highlight model that the user taught: the features that it reads, and its scores."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from app.base.arrays import FloatArray
from app.base.errors import ModelError
from app.base.progress import OnProgress
from app.workflows.analysis.embeddings import SegmentVectors
from app.workflows.scoring import taught_models
from app.workflows.scoring.steps import Steps
from inference.backbones.hub import DINOV2, XCLIP
from inference.highlight.ranker import Ranker, rank
from inference.highlight.segments import segment_features, segment_middles

VERSION = f"1 {DINOV2.revision} {XCLIP.revision}"  # A release that changes it must still read these models.


class Backbone(StrEnum):
    DINOV2 = "dinov2"  # What every analysis has cached already.
    XCLIP = "xclip"


@dataclass(frozen=True)
class HighlightModel:
    name: str
    ranker: Ranker
    weight: float  # How much it counts beside the shipped ranker, from 0 to 1.
    backbone: Backbone

    @staticmethod
    def named(name: str) -> HighlightModel:
        model = taught_models.load("highlights", name, version=VERSION)
        try:
            rank(model.tensors, model.tensors["0.weight"])  # Fails if a layer is missing or misshapen.
            return HighlightModel(name, model.tensors, model.weight, Backbone(model.about["backbone"]))
        except (KeyError, ValueError) as error:
            raise ModelError(
                f'"{name}" is damaged. Teach it again with `cutaway learn highlights`.'
            ) from error

    def save(self) -> None:
        model = taught_models.TaughtModel(self.ranker, self.weight, {"backbone": self.backbone.value})
        taught_models.save("highlights", self.name, model, version=VERSION)

    def scores(self, steps: Steps, on_progress: OnProgress) -> FloatArray:
        """For each of a camera's samples, the score of the two-second segment around it."""
        times = steps.pictures.times
        if self.backbone is Backbone.DINOV2:
            return rank(self.ranker, segment_features(steps.pictures, times + 0.25))
        vectors, middles, scores = SegmentVectors(on_progress), [], []
        for clip in steps.camera.clips:
            scores.append(rank(self.ranker, vectors.of(clip.media)))
            within = np.minimum(segment_middles(float(clip.media.duration)), float(clip.media.duration))
            middles.append(float(clip.offset) + within * float(clip.stretch))
        return np.asarray(np.interp(times, np.concatenate(middles), np.concatenate(scores)))
