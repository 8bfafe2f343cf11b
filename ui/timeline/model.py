"""A project as the arrays that the timeline draws from."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.base.time import merged
from app.edit.cleanups import cleaned_out
from app.edit.curves import Curves
from app.edit.decisions import Shot, Status
from app.edit.moments import Cleanup
from app.edit.places import markers_in_film
from app.edit.project import Marker, Project
from ui.theme import camera_colours
from ui.timeline.spans import Spans

_EDGE_LEEWAY_SECONDS = 0.3  # An edge is moved to a frame, and away from a flash.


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
    """What the footage and the film share. Times are on the timeline's own clock, unless named otherwise."""

    duration: float
    shot_spans: Spans
    markers: list[tuple[float, Marker]]

    def __init__(self, project: Project, previous: TimelineModel | None) -> None:
        self.project = project
        same_curves = previous is not None and previous.arrays.curves is project.curves
        self.arrays: CurveArrays = (
            previous.arrays if previous and same_curves else CurveArrays(project.curves)
        )
        self.colours = camera_colours(project)
        self.shots = self._shots_in_order()
        self.take_spans = Spans.of([shot.span for shot in self.shots])
        argb = {name: colour.rgba() for name, colour in self.colours.items()}
        self.shot_colours: NDArray[np.uint32] = np.array(
            [argb[s.angle.camera] for s in self.shots], np.uint32
        )
        self.shot_locked = np.array([shot.status is not Status.SUGGESTED for shot in self.shots], bool)

    @cached_property
    def take_targets(self) -> FloatArray:
        """The take times that an edge snaps to: cuts, markers and pauses."""
        markers = [float(marker.time) for marker in self.project.markers]
        return np.concatenate([markers, self.take_spans.starts, self.take_spans.ends, self.arrays.pauses])

    @cached_property
    def targets(self) -> FloatArray:
        """What a mark snaps to."""
        return self.take_targets

    @cached_property
    def cleaned(self) -> list[Cleanup]:
        return cleaned_out(self.project)

    @cached_property
    def cleaned_spans(self) -> Spans:
        """In take time. Neighbours may overlap a little, which does not disturb their order."""
        starts, ends = np.reshape([cleanup.span for cleanup in self.cleaned], (-1, 2)).T
        return Spans(np.maximum.accumulate(starts), np.maximum.accumulate(ends))

    def in_take_time(self, columns: FloatArray) -> Spans:
        """The footage that each column shows."""
        return Spans(columns[:-1], columns[1:])

    def _shots_in_order(self) -> Sequence[Shot]:
        return self.project.shots_in_take_order


class FootageModel(TimelineModel):
    def __init__(self, project: Project, previous: TimelineModel | None) -> None:
        super().__init__(project, previous)
        self.duration, self.shot_spans = float(project.take_duration), self.take_spans
        self.markers = [(float(marker.time), marker) for marker in project.markers]
        self.rolling = {c.name: Spans.of(c.rolling(project.timeline.rate)) for c in project.picture_cameras}
        once = {shot.keep_index: shot.keep for shot in self.shots}
        self.keeps = [(index + 1, keep) for index, keep in once.items()]  # With their places in the film.
        self.keep_spans = Spans.of([keep.span for keep in once.values()])
        self.unused = self.keep_spans.gaps(self.duration)
        self.drops = Spans.of(project.drops)
        self.repeats = Spans.of(merged(keep.span for keep in project.keeps if keep.repeat))
        self.takes = Spans.of(list(project.takes.values()))


class FilmModel(TimelineModel):
    def __init__(self, project: Project, previous: TimelineModel | None) -> None:
        super().__init__(project, previous)
        cuts = np.array([0, *(shot.frames.stop for shot in self.shots)]) / float(project.timeline.rate)
        self.duration, self.shot_spans = float(cuts[-1]), Spans(cuts[:-1], cuts[1:])
        self.markers = [(float(time), marker) for time, marker in markers_in_film(project)]
        self._speeds = (self.take_spans.ends - self.take_spans.starts) / np.diff(cuts)
        take_starts = Spans.of(list(project.takes.values())).starts
        self.shot_takes = np.searchsorted(take_starts, self.take_spans.starts, "right") - 1  # In clock order.

    @cached_property
    def targets(self) -> FloatArray:
        return np.concatenate([[0], [time for time, _ in self.markers], self.shot_spans.ends])

    @cached_property
    def cleaned_joins(self) -> Spans:
        """The cuts that cleaning made: those after a shot that ends where one of its drops begins."""
        ends = self.take_spans.ends
        joins = self.shot_spans.ends[self.cleaned_spans.touch(Spans(ends, ends + _EDGE_LEEWAY_SECONDS))]
        return Spans(joins, joins)

    def in_take_time(self, columns: FloatArray) -> Spans:
        """A column that holds a cut shows the shot that it starts in."""
        if not self.shots:
            return Spans(*np.zeros((2, len(columns) - 1)))
        index = np.minimum(np.searchsorted(self.shot_spans.ends, columns[:-1], "right"), len(self.shots) - 1)
        first, last, speeds = self.take_spans.starts[index], self.take_spans.ends[index], self._speeds[index]
        starts = np.minimum(first + (columns[:-1] - self.shot_spans.starts[index]) * speeds, last)
        return Spans(starts, np.minimum(starts + np.diff(columns) * speeds, last))

    def _shots_in_order(self) -> Sequence[Shot]:
        return self.project.shots


def _scaled(values: FloatArray, among: FloatArray) -> FloatArray:
    low, high = np.quantile(among, [0.01, 0.998])
    return np.asarray(np.clip((values - low) / max(high - low, 1e-3), 0, 1))
