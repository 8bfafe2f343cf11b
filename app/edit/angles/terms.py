"""Each camera's score, faults and absences, added up to any timeline frame."""

from collections.abc import Iterable

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import Span
from app.edit.angles.cut_points import Frames
from app.edit.curves import STEP_SECONDS, Term
from app.edit.project import Project
from app.edit.take import Role
from app.edit.weights import views as weights

_NO_PICTURE = ("covered", "black")  # Only these faults justify a shot below the minimum length.
_STYLE_CUES = ("style_close", "style_wide")
_SHARE_REASON = "You asked for more of this camera than of the others."


class ViewTerms:
    """Running totals, so that a shot's total is the difference of two. The user's share is a term."""

    def __init__(self, project: Project) -> None:
        self.rate = project.timeline.rate
        # A tie goes to the earlier camera, which must not depend on the order in which files were given.
        cameras = sorted(project.picture_cameras, key=lambda camera: camera.name)
        views = [project.curves.views[camera.name] for camera in cameras]
        self.names = [camera.name for camera in cameras]
        self.is_wide = np.array([camera.role is not Role.EGO for camera in cameras])
        self.steps = max(len(view.cues[0].values) for view in views)
        reasons = {_cue_of(term): term.reason for view in views for term in view.cues}
        columns = {cue: column for column, cue in enumerate(reasons)}
        self.reasons = [*reasons.values(), _SHARE_REASON]
        self.is_style = np.isin([*columns, ""], _STYLE_CUES)  # For each term.
        self.applies = np.zeros((len(cameras), len(self.reasons)), bool)  # Which terms each camera has.
        self._terms = np.zeros((self.steps + 1, *self.applies.shape))
        for camera, view in enumerate(views):
            for term in view.cues:
                column = columns[_cue_of(term)]
                self.applies[camera, column] = True
                self._terms[: len(term.values), camera, column] += term.values
        self.applies[:, -1] = True
        shares = project.view_taste.shares
        self._terms[..., -1] = [weights.FULL_SHARE_SCORE * shares.get(name, 0) for name in self.names]
        self._terms = np.nan_to_num(self._terms, posinf=0, neginf=0) * STEP_SECONDS
        self._terms_before = self._terms.cumsum(axis=0) - self._terms

        self.rolling = [self.frames(camera.rolling(self.rate)) for camera in cameras]
        self.faults = [self.frames(fault.span for fault in view.faults) for view in views]
        self.states = [[fault.state for fault in view.faults] for view in views]

    def frames(self, spans: Iterable[Span]) -> Frames:
        """(spans, 2): the timeline frames nearest to their edges."""
        seconds = np.array([(float(span.start), float(span.end)) for span in spans]).reshape(-1, 2)
        return np.asarray(np.floor(seconds * float(self.rate) + 0.5 + 1e-6), np.int64)

    def terms_until(self, frames: Frames) -> FloatArray:
        """(frames, cameras, terms): each term's total up to each frame, in score-seconds."""
        steps = frames / float(self.rate * STEP_SECONDS)
        whole = np.clip(steps.astype(np.int64), 0, self.steps)
        return np.asarray(self._terms_before[whole] + (steps - whole)[:, None, None] * self._terms[whole])

    def fault_cost_until(self, frames: Frames) -> FloatArray:
        """(frames, cameras): the cost of showing each camera's faults up to each frame."""
        costs = []
        for spans, states in zip(self.faults, self.states, strict=True):
            has_picture = np.array([state not in _NO_PICTURE for state in states], bool)
            faulty_seconds = frames_within(frames, spans[has_picture]) / float(self.rate)
            blank_frames = frames_within(frames, spans[~has_picture])
            costs.append(
                weights.FAULT_COST_PER_SECOND * faulty_seconds
                + weights.NO_PICTURE_COST_PER_FRAME * blank_frames
            )
        return np.stack(costs, axis=1)

    def absent_until(self, frames: Frames) -> Frames:
        """(frames, cameras): for how many frames the camera has not been rolling."""
        return np.stack([frames - frames_within(frames, spans) for spans in self.rolling], axis=1)


def _cue_of(term: Term) -> str:
    """Projects of format 1 stored no ids. There, terms with the same reason come from the same cue."""
    return term.cue or term.reason


def frames_within(frames: Frames, spans: Frames) -> Frames:
    """How many frames of the spans lie before each of `frames`. Overlaps count twice."""

    def since(edges: Frames) -> Frames:
        edges = np.sort(edges)
        passed = np.searchsorted(edges, frames)
        return np.asarray(passed * frames - np.append([0], edges.cumsum())[passed])

    return since(spans[:, 0]) - since(spans[:, 1])
