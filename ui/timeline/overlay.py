"""Drawing what moves over the timeline's backdrop: marks, the playhead, and what the mouse is doing."""

from fractions import Fraction

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.base.time import Span, clock_text
from ui.session import Session
from ui.theme import faded, theme
from ui.timeline.drags import Reorder
from ui.timeline.lanes import Lanes
from ui.timeline.viewport import Viewport


class Overlay:
    def __init__(self, painter: QPainter, view: Viewport, lanes: Lanes) -> None:
        self._painter, self._view, self._lanes = painter, view, lanes
        self._top, self._bottom = lanes.ruler.top(), lanes.hint.top()
        painter.setClipRect(QRectF(lanes.ruler.left() - 6, 0, lanes.ruler.width() + 16, lanes.hint.bottom()))

    def marks(self, session: Session) -> None:
        if marked := session.marked_film if session.shows_film else session.marked:
            self._painter.fillRect(self._across(marked, self._top, self._bottom), faded(theme().accent, 0.22))
        self._painter.setPen(QPen(QColor(theme().accent), 2))
        for x in (self._x(mark) for mark in session.shown_marks if mark is not None):
            self._painter.drawLine(QLineF(x, self._top, x, self._bottom))
        if marked and not session.shows_film and session.editable:
            text = f"Insert puts this at {clock_text(session.film_playhead)} in the film"
            self.label(
                text, QPointF(self._x(marked.end) + 6, self._bottom - 22), theme().raised, theme().text
            )

    def playhead(self, time: Fraction) -> None:
        self._pointer(self._x(time), self._top, 2, theme().playhead)

    def handle(self, rect: QRectF) -> None:
        self._painter.fillRect(rect, faded(theme().accent, 0.9 if rect.width() <= 10 else 0.18))

    def reorder(self, drag: Reorder) -> None:
        painter, top, bottom = self._painter, self._lanes.shots.top(), self._lanes.pictures.bottom()
        painter.fillRect(self._across(drag.lifted, top, self._bottom), faded(theme().window, 0.7))
        painter.setPen(QPen(QColor(theme().text), 1, Qt.PenStyle.DashLine))
        painter.setBrush(faded(theme().text, 0.2))
        painter.drawRect(self._across(drag.carried, top, bottom))
        if drag.drop_at is not None:
            x = self._x(drag.drop_at)
            painter.fillRect(QRectF(x - 4, top, 8, self._bottom - top), QColor(theme().base))
            self._pointer(x, top - 10, 4, theme().accent)

    def hint(self, text: str) -> None:
        lane = self._lanes.hint
        self._painter.setPen(QColor(theme().dim))
        text = self._painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(lane.width()))
        self._painter.drawText(lane, Qt.AlignmentFlag.AlignVCenter, text)

    def label(self, text: str, at: QPointF, fill: str, ink: str) -> None:
        width, lane = self._painter.fontMetrics().horizontalAdvance(text) + 12, self._lanes.ruler
        rect = QRectF(max(min(at.x(), lane.right() - width), lane.left()), at.y(), width, 18)
        self._painter.fillRect(rect, QColor(fill))
        self._painter.setPen(QColor(ink))
        self._painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)

    def _pointer(self, x: float, top: float, width: int, colour: str) -> None:
        painter, half = self._painter, 5 + width / 2
        painter.fillRect(QRectF(x - width / 2, top, width, self._bottom - top), QColor(colour))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawPolygon([QPointF(x - half, top), QPointF(x + half, top), QPointF(x, top + half + 2)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _across(self, span: Span, top: float, bottom: float) -> QRectF:
        return QRectF(QPointF(self._x(span.start), top), QPointF(self._x(span.end), bottom))

    def _x(self, time: Fraction) -> int:
        return round(min(max(self._view.x_of(float(time)), -20), self._lanes.ruler.right() + 30))
