"""What the pace asks of a cut: shots of about one length, and a change of camera where that loses little."""

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.edit.angles.cut_points import Frames
from app.edit.angles.terms import ViewTerms, frames_within
from app.edit.project import Project
from app.edit.weights import views as weights


class Pace:
    def __init__(self, project: Project, terms: ViewTerms) -> None:
        asked = project.view_taste.shot_seconds
        self.seconds = min(max(asked, weights.MIN_SHOT_SECONDS), weights.SLOWEST_PACE_SECONDS)
        self._rate = float(terms.rate)
        self.frames = self.seconds * self._rate
        self._words = np.sort([word.start for word in project.words]) * self._rate
        self._deserted = terms.frames(project.curves.switching.deserted)
        # Whoever asks for quick cuts gets them, also where the cut would be calm.
        self._calm_share = float(np.interp(self.seconds, weights.CALM_FROM_PACE_SECONDS, (0, 1)))

    def length_cost(self, frames: Frames) -> FloatArray:
        return np.asarray((np.log(np.maximum(frames, 1) / self.frames) / weights.SHOT_SPREAD) ** 2 / 2)

    def is_deserted(self, starts: Frames, ends: Frames) -> NDArray[np.bool_]:
        """Whether nobody is in view for most of each stretch."""
        return (
            2 * (frames_within(ends, self._deserted) - frames_within(starts, self._deserted)) > ends - starts
        )

    def calm(self, cuts: Frames) -> FloatArray:
        """From 0 to 1. With nobody to listen to or to look at, only a better picture is a reason to cut."""
        reach = round(weights.SPEECH_REACH_SECONDS * self._rate)
        is_silent = np.searchsorted(self._words, cuts - reach) == np.searchsorted(self._words, cuts + reach)
        return np.asarray(self._calm_share * (is_silent | self.is_deserted(cuts, cuts + 1)))

    def pressure(self, cuts: Frames, totals: FloatArray, likeness: FloatArray) -> FloatArray:
        """(cuts, cameras), from 0 to 1: how much the pace asks to leave each camera at each cut point.

        It asks nothing where every other camera is clearly worse, or shows the same picture. `totals` is
        (cuts, cameras), the score up to each cut, and `likeness` is (cuts, cameras, cameras).
        """
        first = np.searchsorted(cuts, cuts - self.frames / 2)
        last = np.searchsorted(cuts, cuts + self.frames / 2, "right") - 1
        seconds = np.maximum(cuts[last] - cuts[first], 1) / self._rate
        means = (totals[last] - totals[first]) / seconds[:, None]
        leads = means[:, :, None] - means[:, None, :]
        closeness = (weights.CLEAR_LEAD - leads) / (weights.CLEAR_LEAD - weights.NEARLY_AS_GOOD)
        is_option = closeness.clip(0, 1) * (1 - likeness)
        return np.asarray(is_option.max(axis=2) * (1 - self.calm(cuts))[:, None])
