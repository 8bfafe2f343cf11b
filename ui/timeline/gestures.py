"""What a press at each point of the timeline would do, and how that is shown before it."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt

from ui.session import Session
from ui.timeline import edges
from ui.timeline.drags import Drag, Mark, MoveEdge, Reorder, Scroll, Scrub
from ui.timeline.lanes import Lanes
from ui.timeline.model import TimelineModel
from ui.timeline.viewport import Viewport

REACH_PIXELS = 6
_HANDLE_PIXELS = 5
_Cursor = Qt.CursorShape


class Grip(NamedTuple):
    drag: Callable[[Session, TimelineModel, float], Drag]
    hint: str = ""
    cursor: Qt.CursorShape = _Cursor.ArrowCursor
    handle: QRectF | None = None  # Lit while the pointer is on it.


MARK = Grip(Mark, "Drag to mark a range.", _Cursor.IBeamCursor)
_SCRUB = Grip(Scrub, "Drag to scrub. Shift-drag marks a range. Ctrl and the wheel zoom.")


def grip_at(session: Session, view: Viewport, lanes: Lanes, point: QPointF) -> Grip:
    if point.y() < lanes.ruler.top():
        return Grip(partial(Scroll, view), "Drag to scroll.")
    if session.editable and lanes.shots.top() <= point.y() <= lanes.keeps.bottom():
        return (_film_grip if session.shows_film else _footage_grip)(session, view, lanes, point) or _SCRUB
    return _SCRUB


def hint_at(session: Session, model: TimelineModel, view: Viewport, lanes: Lanes, point: QPointF) -> str:
    """What is there, for a tooltip."""
    project, time = session.project, Fraction(view.time_at(point.x()))
    for name, lane in lanes.cameras.items():
        if lane.contains(point):
            faults = (fault for fault in project.curves.views[name].faults if time in fault.span)
            usual = f"Double-click to show {name} for this shot." * (len(lanes.cameras) > 1)
            return next((f"{name} is {fault.state} here." for fault in faults), usual)
    if lanes.ruler.contains(point):
        near = (m for at, m in model.markers if abs(at - time) < REACH_PIXELS * view.seconds_a_pixel)
        return next((marker.text or "Marker" for marker in near), _SCRUB.hint)
    if session.shows_film:
        shot = project.shot_playing(time) if 0 <= time < project.output_duration else None
    elif (grip := grip_at(session, view, lanes, point)).handle:
        return grip.hint
    elif not (shot := project.shot_at(time)):
        if project.take_at(time) in project.left_out:
            return "This take is left out."
        for index in model.cleaned_spans.within(float(time), float(time)):
            return f"{model.cleaned[index].reason} Double-click to bring it back."
        return "You dropped this. Right-click to restore it." * any(time in span for span in project.drops)
    return f"{shot.status.title()}. {shot.reason}" if shot else ""


def _footage_grip(session: Session, view: Viewport, lanes: Lanes, point: QPointF) -> Grip | None:
    in_keeps = point.y() > lanes.keeps.top()
    edge = edges.footage_edge(session.project, view.time_at(point.x()), keeps_only=in_keeps)
    if not edge or abs((x := view.x_of(float(edge.time))) - point.x()) > REACH_PIXELS:
        return None
    hint = "Drag to trim. That locks this edge alone." if edge.name == "Trim" else "Drag to move the cut."
    handle = _upright(lanes.keeps if in_keeps else lanes.shots, x - _HANDLE_PIXELS / 2, _HANDLE_PIXELS)
    return Grip(partial(MoveEdge, edge), hint, _Cursor.SplitHCursor, handle)


def _film_grip(session: Session, view: Viewport, lanes: Lanes, point: QPointF) -> Grip | None:
    project, time = session.project, Fraction(view.time_at(point.x()))
    if not project.shots:
        return None
    shot = project.shot_playing(time)
    left, right = (view.x_of(float(end)) for end in (shot.output_start, shot.output_span.end))
    if point.x() > right + REACH_PIXELS:
        return None
    if point.y() >= lanes.keeps.top():
        edge = edges.slipping(shot, min(max(time, shot.output_start), shot.frames[-1] / shot.rate))
        hint = "Drag to slip: other footage, in the same place and for as long."
        return Grip(
            partial(MoveEdge, edge), hint, _Cursor.SizeHorCursor, _upright(lanes.keeps, left, right - left)
        )
    reach = min(REACH_PIXELS + 2, (right - left) / 3)  # A narrow shot keeps a middle to drag it by.
    if left + reach < point.x() < right - reach:
        hint = "Drag to reorder, or an edge to trim. Shift-click selects a run. Right-click for speed."
        return Grip(Reorder, hint, _Cursor.OpenHandCursor)
    at_start = point.x() - left < right - point.x()
    x = left if at_start else right
    if point.y() < lanes.pictures.top() and (edge := edges.film_cut(project, time)).name == "Roll":
        hint = "Drag to roll the cut: one shot gains what the other loses. To trim, drag the picture's edge."
        handle = _upright(lanes.shots, x - _HANDLE_PIXELS, 2 * _HANDLE_PIXELS)
        return Grip(partial(MoveEdge, edge), hint, _Cursor.SplitHCursor, handle)
    edge = edges.shot_edge(project, shot, start=at_start)
    hint = f"Drag to trim this shot's {'start' if at_start else 'end'}. The rest of the film follows."
    handle = _upright(
        lanes.shots.united(lanes.pictures), x if at_start else x - _HANDLE_PIXELS, _HANDLE_PIXELS
    )
    return Grip(partial(MoveEdge, edge), hint, _Cursor.SizeHorCursor, handle)


def _upright(lane: QRectF, left: float, width: float) -> QRectF:
    return QRectF(left, lane.top(), width, lane.height()).intersected(lane.adjusted(-4, 0, 4, 0))
