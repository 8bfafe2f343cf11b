"""Framing a shot with the mouse: dragging the picture, drawing a box on it, and the wheel."""

import time
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPen, QWheelEvent

from app.edit.decisions import Shot
from app.edit.finish import ZOOM_RANGE
from app.edit.output import framing, reframing
from app.edit.output.crop_geometry import Pair
from app.edit.project import Project
from ui.monitors.player import Player
from ui.monitors.screen import Screen
from ui.session import Session

MOVE, ZOOM, RESET = "Move the crop", "Zoom the shot", "Reset the crop"
_MOVE_TIP = "Drag to move this shot's crop. Shift-drag a box, or turn the wheel, to zoom."
_BOX_TIP = "Drag a box, or turn the wheel, to zoom this shot in."
_RESET_TIP = " Double-click for the proposed framing."
_LEAST_BOX_PIXELS = 24  # A shorter drag is a click that slipped.
_ZOOM_A_NOTCH, _ANGLE_A_NOTCH = 1.05, 120
_ONE_TURN_SECONDS = 1.0  # Notches this close together are one step of Undo.


def say_framing(session: Session) -> None:
    reason = framing.framing_reason(session.project, session.shot) if session.shot else ""
    session.said.emit(reason or "This shot is framed as Cutaway proposes.")


class _Drag(NamedTuple):
    start: QPointF
    shot: Shot
    at: Fraction
    draws_box: bool


class FramingGestures:
    def __init__(self, screen: Screen, session: Session, player: Player) -> None:
        self._screen, self._session, self._player = screen, session, player
        self._drag: _Drag | None = None
        self._box: QRectF | None = None
        self._last_notch: tuple[Project, range, float] | None = (
            None  # Its result, its shot's frames and when.
        )

    def offer(self) -> None:
        """Show what a drag would do."""
        cursor, tip = Qt.CursorShape.ArrowCursor, ""
        if shot := self._shot():
            moves = reframing.can_move(self._session.project, shot, self._session.playhead)
            cursor = Qt.CursorShape.OpenHandCursor if moves else Qt.CursorShape.CrossCursor
            tip = (_MOVE_TIP if moves else _BOX_TIP) + _RESET_TIP
        self._screen.setCursor(cursor)
        self._screen.setToolTip(tip)

    def press(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and self._shot():
            self._player.pause()
            if shot := self._shot():  # Pausing may have moved the playhead.
                project, at = self._session.committed, self._session.playhead
                with_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
                draws_box = with_shift or not reframing.can_move(project, shot, at)
                self._drag = _Drag(event.position(), shot, at, draws_box)

    def move(self, event: QMouseEvent) -> None:
        if not (drag := self._drag):
            self.offer()
        elif drag.draws_box:
            self._box = self._box_to(drag.start, event.position())
            self._screen.update()
        else:
            (x, y), (to_x, to_y) = self._in_frame(drag.start), self._in_frame(event.position())
            self._session.try_out(
                partial(reframing.shift_crop, shot=drag.shot, across=x - to_x, down=y - to_y, at=drag.at)
            )

    def release(self) -> None:
        drag, box, self._drag, self._box = self._drag, self._box, None, None
        if drag and box:
            middle, size = self._in_frame(box.center()), box.width() / self._screen.picture_rect.width()
            zoom = partial(reframing.crop_to_box, shot=drag.shot, middle=middle, size=size, at=drag.at)
            if self._session.edit(ZOOM, zoom):
                say_framing(self._session)
        elif drag and not drag.draws_box:
            self._session.commit_preview(MOVE)
        self._screen.update()
        self.offer()

    def reset(self) -> None:
        if shot := self._shot():
            self._session.edit(RESET, partial(reframing.reset_crop, shot=shot))

    def turn_wheel(self, event: QWheelEvent) -> None:
        session, notches = self._session, event.angleDelta().y() / _ANGLE_A_NOTCH
        if self._drag or not notches or self._player.speed or not (shot := self._shot()):
            return
        before, last, now = session.committed, self._last_notch, time.monotonic()
        across, down = (min(max(place, 0), 1) for place in self._in_frame(event.position()))
        zoom = partial(
            reframing.zoom_crop,
            shot=shot,
            by=_ZOOM_A_NOTCH**notches,
            at=session.playhead,
            about=(across, down),
        )
        if last and last[0] is before and last[1] == shot.frames and now - last[2] < _ONE_TURN_SECONDS:
            session.amend(before, zoom(before))
        elif not session.change(ZOOM, zoom, futile="This shot zooms no further."):
            return
        self._last_notch = session.committed, shot.frames, now
        say_framing(session)

    def paint(self, painter: QPainter) -> None:
        if self._box:
            outside = QPainterPath()
            outside.addRect(self._screen.picture_rect)
            outside.addRect(self._box)
            painter.fillPath(outside, QColor(0, 0, 0, 140))
            painter.setPen(QPen(QColor("white"), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self._box)

    def _shot(self) -> Shot | None:
        return self._session.shot if self._session.editable and not self._screen.image.isNull() else None

    def _in_frame(self, point: QPointF) -> Pair:
        frame = self._screen.picture_rect
        return (point.x() - frame.left()) / max(frame.width(), 1), (point.y() - frame.top()) / max(
            frame.height(), 1
        )

    def _box_to(self, start: QPointF, end: QPointF) -> QRectF | None:
        """In the frame's shape and inside it, around what was dragged over."""
        frame, dragged = self._screen.picture_rect, QRectF(start, end).normalized()
        if max(dragged.width(), dragged.height()) < _LEAST_BOX_PIXELS or frame.isEmpty():
            return None
        size = max(dragged.width() / frame.width(), dragged.height() / frame.height(), 1 / ZOOM_RANGE[1])
        box = QRectF(QPointF(), frame.size() * min(size, 1))
        box.moveCenter(dragged.center())
        box.moveLeft(min(max(box.left(), frame.left()), frame.right() - box.width()))
        box.moveTop(min(max(box.top(), frame.top()), frame.bottom() - box.height()))
        return box
