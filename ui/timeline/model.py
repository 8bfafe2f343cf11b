"""A project as the arrays that the timeline draws from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.base.time import Span, merged
from app.edit.curves import Curves
from app.edit.decisions import Status
from app.edit.project import Project
from ui.theme import camera_colours


@dataclass(frozen=True)
class Spans:
    """In take order, and not overlapping."""

    starts: FloatArray
    ends: FloatArray

    @classmethod
    def of(cls, spans: Sequence[Span]) -> Spans:
        starts = [span.start.numerator / span.start.denominator for span in spans]
        return cls(np.array(starts), np.array([span.end.numerator / span.end.denominator for span in spans]))

    def within(self, start: float, end: float) -> range:
        return range(int(np.searchsorted(self.ends, start, "right")), int(np.searchsorted(self.starts, end)))


class CurveArrays:
    """The project's curves, each scaled to run from 0 to 1."""

    def __init__(self, curves: Curves) -> None:
        self.curves = curves
        highlight = curves.highlight.total()
        self.highlight = _scaled(highlight, highlight) * (curves.highlight.fault_counts() == 0)
        totals = {name: score.total() for name, score in curves.views.items()}
        everyone = np.concatenate(list(totals.values()))
        self.views = {name: _scaled(total, everyone) for name, total in totals.items()}
        self.faults = {
            name: Spans.of(merged(fault.span for fault in score.faults))
            for name, score in curves.views.items()
        }
        self.matches = np.array(curves.moments.matches)
        self.pauses = np.array(curves.pauses)


class TimelineModel:
    def __init__(self, project: Project, previous: TimelineModel | None) -> None:
        self.project = project
        same_curves = previous is not None and previous.arrays.curves is project.curves
        self.arrays: CurveArrays = (
            previous.arrays if previous and same_curves else CurveArrays(project.curves)
        )
        self.colours = camera_colours(project)
        self.rolling = {c.name: Spans.of(c.rolling(project.timeline.rate)) for c in project.picture_cameras}
        self.shots = project.shots_in_take_order
        self.shot_spans = Spans.of([shot.span for shot in self.shots])
        argb = {name: colour.rgba() for name, colour in self.colours.items()}
        self.shot_colours: NDArray[np.uint32] = np.array(
            [argb[s.angle.camera] for s in self.shots], np.uint32
        )
        self.shot_locked = np.array([shot.status is not Status.SUGGESTED for shot in self.shots], bool)
        self.keeps = sorted(enumerate(project.keeps, 1), key=lambda numbered: numbered[1].span.start)
        self.keep_spans = Spans.of([keep.span for _, keep in self.keeps])
        self.dropped = Spans(
            np.append([0], self.keep_spans.ends),
            np.append(self.keep_spans.starts, float(project.take_duration)),
        )


def _scaled(values: FloatArray, among: FloatArray) -> FloatArray:
    low, high = np.quantile(among, [0.01, 0.998])
    return np.asarray(np.clip((values - low) / max(high - low, 1e-3), 0, 1))
