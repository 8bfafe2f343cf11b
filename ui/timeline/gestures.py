"""Which edge a press on the timeline grabs, and where a drag snaps to."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from app.base.time import Span, snap
from app.edit.operations import move_cut, trim_keep
from app.edit.project import Project
from app.edit.review import nearest_edge
from ui.timeline.model import TimelineModel

REACH_PIXELS = 6


@dataclass(frozen=True)
class Edge:
    """A cut or the end of a keep."""

    time: Fraction
    name: str  # Of the edit that moves it.
    moved: Callable[[Project, Fraction], Project]


def edge_near(project: Project, time: float, *, keeps_only: bool = False) -> Edge | None:
    """The nearest one. Where two keeps meet, it is the edge of the one on the side of `time`."""
    if keeps_only:
        edges = (edge for keep in project.keeps for edge in (keep.span.start, keep.span.end))
        edge = min(edges, key=lambda edge: abs(edge - time), default=None)
    else:
        edge = nearest_edge(project, Fraction(time))
    if edge is None:
        return None
    after, before = project.shot_at(edge), project.shot_at(edge - 1 / project.timeline.rate)
    if before and after and before.angle is not after.angle and before.keep is after.keep:
        return Edge(edge, "Move cut", lambda project, to: move_cut(project, edge, to=to))
    if after and (not before or time >= edge):
        starting = after.keep
        return Edge(
            edge, "Trim", lambda project, to: trim_keep(project, starting, to=Span(to, starting.span.end))
        )
    assert before is not None
    ending = before.keep
    return Edge(edge, "Trim", lambda project, to: trim_keep(project, ending, to=Span(ending.span.start, to)))


def snapped(model: TimelineModel, time: float, reach_seconds: float, playhead: Fraction | None) -> Fraction:
    """The nearest cut, marker, pause or playhead within reach, or else the nearest frame."""
    marks = [float(marker.time) for marker in model.project.markers]
    marks += [] if playhead is None else [float(playhead)]
    targets = np.concatenate(
        [marks, model.shot_spans.starts, model.shot_spans.ends, model.arrays.pauses, [np.inf]]
    )
    nearest = float(targets[np.abs(targets - time).argmin()])
    return snap(nearest if abs(nearest - time) <= reach_seconds else time, model.project.timeline.rate)
