"""The timeline widget: it shows the session, and turns the mouse into intent."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from app.base.arrays import FloatArray
from app.base.time import snap
from app.edit.project import Project
from ui.decoding.background import BackgroundDecoder
from ui.decoding.pool import DecoderPool
from ui.decoding.waveforms import take_waveform
from ui.session import WAIT, Session
from ui.theme import faded, theme
from ui.thumbnails import Thumbnails
from ui.timeline.gestures import REACH_PIXELS, Edge, edge_near, snapped
from ui.timeline.lanes import GUTTER, RIGHT_MARGIN, Lanes
from ui.timeline.model import TimelineModel
from ui.timeline.painting import Painting
from ui.timeline.viewport import Viewport
from ui.widgets import configured, tooltip


class TimelineView(QWidget):
    camera_chosen = Signal(int)

    def __init__(self, session: Session, thumbnails: Thumbnails, decoders: DecoderPool) -> None:
        super().__init__()
        configured(
            self, accessibleName="Timeline", focusPolicy=Qt.FocusPolicy.StrongFocus, mouseTracking=True
        )
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumHeight(150)
        self._session, self._thumbnails = session, thumbnails
        self.view, self.snapping = Viewport(left=GUTTER), True
        self._model: TimelineModel | None = None
        self._backdrop: QPixmap | None = None  # Everything but the playhead and the marks.
        self._drawn_playhead = QRect()
        self._drag: Callable[[float], object] | None = None
        self._held_edge: Edge | None = None
        self._decoder = BackgroundDecoder(decoders, "waveform")
        self._waveform: FloatArray | None = None
        self._waveform_key: object = None  # The sound sources and clips that the waveform is of.
        session.changed.connect(self._follow_project)
        session.playhead_moved.connect(self._follow_playhead)
        session.marks_changed.connect(self.update)
        thumbnails.arrived.connect(self.redraw)

    @property
    def lanes(self) -> Lanes:
        return Lanes.laid_out(self._session.project, self.width(), self.height())

    def stop(self) -> None:
        self._decoder.close()

    def retry_waveform(self) -> None:
        """Fetch the waveform again if that failed, since a missing file may be back."""
        if self._waveform is None and self._session.is_open:
            self._waveform_key = None
            self._fetch_waveform(self._session.project)

    def redraw(self) -> None:
        self._backdrop = None
        self.update()

    def zoom(self, factor: float) -> None:
        self.view.zoom(factor, float(self._session.playhead))
        self.redraw()

    def fit(self) -> None:
        self.view.fit()
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.width = max(self.width() - GUTTER - RIGHT_MARGIN, 1)
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._backdrop is None or self._backdrop.devicePixelRatio() != self.devicePixelRatioF():
            self._backdrop = QPixmap(self.size() * self.devicePixelRatioF())
            self._backdrop.setDevicePixelRatio(self.devicePixelRatioF())
            self._backdrop.fill(QColor(theme().window))
            if self._model:
                with QPainter(self._backdrop) as painter:
                    painter.setFont(self.font())
                    Painting(painter, self._model, self.view, self.lanes).paint(
                        self._thumbnails, self._waveform
                    )
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            if self._model:
                self._paint_marks_and_playhead(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if not self._model or position.x() < GUTTER - REACH_PIXELS:
            return
        if position.y() < self.lanes.ruler.top():
            self._drag = self._scroll_to
        elif event.button() is not Qt.MouseButton.LeftButton:
            self._session.seek(self.view.time_at(position.x()))  # The menu acts on the shot there.
            return
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._drag = partial(self._mark, self._snapped(self._model, position.x()))
        elif edge := self._edge_at(position):
            self._held_edge, self._drag = edge, partial(self._move_edge, self._model, edge, position.x())
            return
        else:
            self._drag = lambda x: self._session.seek(self.view.time_at(x))
        self._drag(position.x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag(event.position().x())
        else:
            on_edge = self._model and self._edge_at(event.position())
            self.setCursor(Qt.CursorShape.SplitHCursor if on_edge else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        edge, self._drag, self._held_edge = self._held_edge, None, None
        if edge and self._session.project is self._session.committed:
            self._session.seek(edge.time)
        elif edge:
            self._session.commit_preview(edge.name)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for index, lane in enumerate(self.lanes.cameras.values() if self._model else ()):
            if lane.contains(event.position()):
                self.camera_chosen.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._session.busy and event.text():  # The key of a command that has to wait.
            self._session.said.emit(WAIT)
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.view.turn_wheel(event)
        self.redraw()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._model:
            hint = self._hint(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), hint and tooltip(hint), self)
            return True
        return super().event(event)

    def _hint(self, position: QPointF) -> str:
        project, lanes, time = self._session.project, self.lanes, Fraction(self.view.time_at(position.x()))
        for name, lane in lanes.cameras.items():
            if lane.contains(position):
                faults = (fault for fault in project.curves.views[name].faults if time in fault.span)
                usual = f"Double-click to show {name} for this shot." * (len(lanes.cameras) > 1)
                return next((f"{name} is {fault.state} here." for fault in faults), usual)
        if lanes.ruler.contains(position):
            near = (
                m for m in project.markers if abs(m.time - time) < REACH_PIXELS * self.view.seconds_a_pixel
            )
            return next(
                (marker.text or "Marker" for marker in near),
                "Shift-drag to mark a range. Ctrl and the wheel zoom.",
            )
        shot = project.shot_at(time)
        return f"{shot.status.title()}. {shot.reason}" if shot else ""

    def _edge_at(self, position: QPointF) -> Edge | None:
        lanes, time = self.lanes, self.view.time_at(position.x())
        if not self._session.editable or not lanes.shots.top() <= position.y() <= lanes.keeps.bottom():
            return None
        edge = edge_near(self._session.project, time, keeps_only=position.y() > lanes.keeps.top())
        return edge if edge and abs(self.view.x_of(float(edge.time)) - position.x()) <= REACH_PIXELS else None

    def _move_edge(self, model: TimelineModel, edge: Edge, pressed_x: float, x: float) -> None:
        if abs(x - pressed_x) > 2 or self._session.project is not model.project:
            self._session.preview(edge.moved(model.project, self._snapped(model, x)))

    def _mark(self, anchor: Fraction, x: float) -> None:
        assert self._model is not None
        self._session.set_marks(*sorted((anchor, self._snapped(self._model, x))))

    def _scroll_to(self, x: float) -> None:
        middle = (x - GUTTER) / self.view.width * self.view.duration
        self.view.show(middle - self.view.seconds / 2, self.view.seconds)
        self.redraw()

    def _snapped(self, model: TimelineModel, x: float) -> Fraction:
        time = min(max(self.view.time_at(x), 0), self.view.duration)
        if not self.snapping:
            return snap(time, model.project.timeline.rate)
        return snapped(model, time, REACH_PIXELS * self.view.seconds_a_pixel, self._session.playhead)

    def _follow_project(self) -> None:
        if not self._session.is_open:
            self._model = None
        elif self._model is None or self._model.project is not self._session.project:
            project = self._session.project
            self._model = TimelineModel(project, self._model)
            self.view.frame_seconds = float(1 / project.timeline.rate)
            if self.view.duration != float(project.take_duration):
                self.view.duration = float(project.take_duration)
                self.view.fit()
            self.setMinimumHeight(min(120 + 20 * len(project.picture_cameras), 260))
            self._fetch_waveform(project)
        self.redraw()

    def _fetch_waveform(self, project: Project) -> None:
        if not self._session.savable and not project.curves.pauses:
            # A draft whose sound is still being analysed. Decoding it here too would slow the analysis.
            self._waveform_key = self._waveform = None
        elif (key := (project.sound, [camera.clips for camera in project.cameras])) != self._waveform_key:
            self._waveform_key, self._waveform = key, None
            self._decoder.ask(partial(take_waveform, project), partial(self._show_waveform, key))

    def _show_waveform(self, key: object, waveform: FloatArray) -> None:
        if key == self._waveform_key:
            self._waveform = waveform
            self.redraw()

    def _follow_playhead(self) -> None:
        if self.view.reveal(float(self._session.playhead)):
            self.redraw()
        elif self._session.mark_in is not None or self._session.mark_out is not None:
            self.update()
        else:
            self.update(self._drawn_playhead)
            self.update(self._playhead_rect())

    def _playhead_rect(self) -> QRect:
        return QRect(round(self.view.x_of(float(self._session.playhead))) - 7, 0, 15, self.height())

    def _paint_marks_and_playhead(self, painter: QPainter) -> None:
        session, top = self._session, self.lanes.ruler.top()
        painter.setClipRect(QRectF(GUTTER - 6, 0, self.width(), self.height()))

        def x_of(time: Fraction) -> float:
            return round(min(max(self.view.x_of(float(time)), -20), self.width() + 20))

        if marked := session.marked:
            corners = QPointF(x_of(marked.start), top), QPointF(x_of(marked.end), self.height())
            painter.fillRect(QRectF(*corners), faded(theme().accent, 0.22))
        painter.setPen(QPen(QColor(theme().accent), 2))
        for mark in (mark for mark in (session.mark_in, session.mark_out) if mark is not None):
            painter.drawLine(QLineF(x_of(mark), top, x_of(mark), self.height()))
        x = x_of(session.playhead)
        painter.fillRect(QRectF(x - 1, top, 2, self.height()), QColor(theme().playhead))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme().playhead))
        painter.drawPolygon([QPointF(x - 6, top), QPointF(x + 6, top), QPointF(x, top + 8)])
        self._drawn_playhead = self._playhead_rect()
