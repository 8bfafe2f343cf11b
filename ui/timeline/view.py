"""The timeline widget: it shows the session's footage or its film, and turns the mouse into intent."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from ui.decoding.pool import DecoderPool
from ui.session import WAIT, Session
from ui.theme import theme
from ui.thumbnails import Thumbnails
from ui.timeline.drags import Drag, Reorder, Scroll
from ui.timeline.film_painting import FilmPainting
from ui.timeline.footage_painting import FootagePainting
from ui.timeline.gestures import MARK, REACH_PIXELS, Grip, grip_at, hint_at
from ui.timeline.lanes import GUTTER, RIGHT_MARGIN, Lanes, gutter
from ui.timeline.menu import context_menu
from ui.timeline.mixer import Mixer
from ui.timeline.model import FilmModel, FootageModel, TimelineModel
from ui.timeline.overlay import Overlay
from ui.timeline.sound_lanes import SoundLanes
from ui.timeline.viewport import Viewport
from ui.widgets import configured, tooltip

_CLICK_PIXELS = 2  # A hand moves this far in a click.
_ROOM_AFTER_FILM = 1.04  # So that its last shot can be dragged longer.
_FILM_HINT = "Drag a shot to reorder it, its edge to trim, a cut to roll, or its highlights to slip."


class TimelineView(QWidget):
    camera_chosen = Signal(int)
    cleanup_chosen = Signal(object)

    def __init__(self, session: Session, sound: Mixer, thumbnails: Thumbnails, decoders: DecoderPool) -> None:
        super().__init__()
        configured(
            self, accessibleName="Timeline", focusPolicy=Qt.FocusPolicy.StrongFocus, mouseTracking=True
        )
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumHeight(150)
        self._session, self._thumbnails = session, thumbnails
        self.snapping = True
        self.menu_actions: Mapping[str, QAction] = {}
        self._footage_view, self._film_view = Viewport(left=GUTTER), Viewport(left=GUTTER)
        self._model: TimelineModel | None = None
        self._backdrop: QPixmap | None = None  # Everything but the overlay.
        self._drawn_playhead = QRect()
        self._hovered: Grip | None = None
        self._drag: Drag | None = None
        self._pressed_x: float | None = None  # None once the press has become a drag.
        self._pointer = QPointF()
        self._scrolling = QTimer(self, interval=40)
        self._scrolling.timeout.connect(self._scroll_under_drag)
        self.sound = SoundLanes(self, session, sound, decoders, self.redraw)
        sound.changed.connect(self._follow_project)
        session.changed.connect(self._follow_project)
        session.view_changed.connect(self._follow_project)
        session.replaced.connect(self._film_view.fit)
        session.playhead_moved.connect(self._follow_playhead)
        session.marks_changed.connect(self.update)
        thumbnails.arrived.connect(self.redraw)

    @property
    def view(self) -> Viewport:
        return self._film_view if self._session.shows_film else self._footage_view

    @property
    def lanes(self) -> Lanes:
        return Lanes.laid_out(
            self._session.project,
            self.width(),
            self.height(),
            film=self._session.shows_film,
            sources=self.sound.shown,
            has_spares=bool(self.sound.spares),
        )

    def stop(self) -> None:
        self._scrolling.stop()
        self.sound.waveforms.close()

    def retry_waveform(self) -> None:
        """If fetching it failed, since a missing file may be back."""
        if len(self.sound.waveforms.heights) < max(len(self.sound.shown), 1) and self._session.is_open:
            self.sound.waveforms.forget()
            self.sound.follow_project()

    def redraw(self) -> None:
        self._backdrop = None
        self.update()

    def zoom(self, factor: float) -> None:
        self.view.zoom(factor, float(self._session.shown_playhead))
        self.redraw()

    def fit(self) -> None:
        self.view.fit()
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_lanes()
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._backdrop is None or self._backdrop.devicePixelRatio() != self.devicePixelRatioF():
            self._backdrop = QPixmap(self.size() * self.devicePixelRatioF())
            self._backdrop.setDevicePixelRatio(self.devicePixelRatioF())
            self._backdrop.fill(QColor(theme().window))
            with QPainter(self._backdrop) as painter:
                painter.setFont(self.font())
                parts = self._drawn_view, self._thumbnails, self.sound
                if isinstance(self._model, FilmModel):
                    FilmPainting(painter, self._model, self.lanes, *parts).paint()
                elif isinstance(self._model, FootageModel):
                    FootagePainting(painter, self._model, self.lanes, *parts).paint()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            if self._model:
                self._paint_overlay(Overlay(painter, self._drawn_view, self.lanes))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, point = self._session, event.position()
        if not self._model or self._drag or self.sound.press(self.lanes, point) or self._is_in_gutter(point):
            return
        time = self.view.time_at(point.x())
        if event.button() is Qt.MouseButton.LeftButton:
            self._drag = self._grip_for(event).drag(session, self._model, time)
            self._pressed_x, self._pointer = point.x(), point
            self._drag.press()
            if isinstance(self._drag, Scroll):
                self.redraw()
        elif not session.shows_film:
            session.seek(time)  # The menu acts on the shot there.
        else:
            if not ((marked := session.marked_film) and marked.start <= time < marked.end):
                session.set_film_marks(None, None)
            session.seek_film(time)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if not self._drag:
            self._hover(
                self._grip_for(event) if self._model and not self._is_in_gutter(self._pointer) else None
            )
        elif self._pressed_x is None or abs(self._pointer.x() - self._pressed_x) > _CLICK_PIXELS:
            self._pressed_x = None
            self._move_drag(self._drag)
            if self._drag.scrolls and not self._scrolling.isActive():
                self._scrolling.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (drag := self._drag) and event.button() is Qt.MouseButton.LeftButton:
            self._end_drag(drag.finish if self._pressed_x is None else drag.click)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for index, lane in enumerate(self.lanes.cameras.values() if self._model else ()):
            if lane.contains(event.position()):
                self.camera_chosen.emit(index)
                return
        if isinstance(self._model, FootageModel) and self.lanes.shots.contains(event.position()):
            time = self.view.time_at(event.position().x())
            for index in self._model.cleaned_spans.within(time, time):
                self.cleanup_chosen.emit(self._model.cleaned[index])
                return
        self.mousePressEvent(event)  # A drag may begin straight after a click.

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._drag:  # The release may never come.
            self._end_drag(self._drag.cancel)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.menu_actions and not self._drag:
            lanes = self.lanes
            on_sound = lanes.sound.top() <= event.pos().y() < lanes.hint.top()
            context_menu(self, self._session, self.menu_actions, on_sound=on_sound).popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._drag and event.key() == Qt.Key.Key_Escape:
            self._end_drag(self._drag.cancel)
        elif self._session.busy and event.text():  # The key of a command that has to wait.
            self._session.said.emit(WAIT)
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.view.turn_wheel(event)
        self._hover(None)
        self.redraw()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._model:
            hint = self._hint(self._model, QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), hint and tooltip(hint), self)
            return True
        if event.type() is QEvent.Type.ShortcutOverride and self._drag and self._drag.edits:
            event.accept()  # A command would change the project from under the drag.
            return True
        return super().event(event)

    @property
    def _drawn_view(self) -> Viewport:
        return replace(self.view, start=self.view.start + (self._drag.shift if self._drag else 0))

    def _is_in_gutter(self, point: QPointF) -> bool:
        return point.x() < self.view.left - REACH_PIXELS

    def _hint(self, model: TimelineModel, point: QPointF) -> str:
        column = np.full(2, self.view.time_at(point.x()))
        take_time = float(model.in_take_time(column).starts[0])
        of_sound = self.sound.hint(self.lanes, point, take_time)
        return of_sound or hint_at(self._session, model, self.view, self.lanes, point)

    def _place_lanes(self) -> None:
        for view in (self._footage_view, self._film_view):
            view.left = gutter(self.sound.shown)
            view.width = max(self.width() - view.left - RIGHT_MARGIN, 1)
        if self._model:
            self.sound.place(self.lanes)

    def _grip_for(self, event: QMouseEvent) -> Grip:
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            return MARK
        return grip_at(self._session, self.view, self.lanes, event.position())

    def _hover(self, grip: Grip | None) -> None:
        if (grip and grip[1:]) != (self._hovered and self._hovered[1:]):
            self._hovered = grip
            self.setCursor(grip.cursor if grip else Qt.CursorShape.ArrowCursor)
            self.update()

    def _move_drag(self, drag: Drag) -> None:
        view, start = self.view, self.view.start
        drag.move(view.time_at(self._pointer.x()), REACH_PIXELS * view.seconds_a_pixel * self.snapping)
        if isinstance(drag, Reorder):
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.update() if view.start == start else self.redraw()

    def _scroll_under_drag(self) -> None:
        """Faster on the right, where a window that fills the screen leaves only a few pixels to push into."""
        view, x, start = self.view, self._pointer.x(), self.view.start
        beyond = min(x - view.left, 0) + max(x - view.left - view.width, 0) * 4
        view.show(start + min(max(beyond, -60), 60) * view.seconds_a_pixel, view.seconds)
        if self._drag and view.start != start:
            self._move_drag(self._drag)
            self.redraw()

    def _end_drag(self, end: Callable[[], None]) -> None:
        self._drag = None
        self._scrolling.stop()
        end()
        self._follow_project()

    def _follow_project(self) -> None:
        session, kind = self._session, FilmModel if self._session.shows_film else FootageModel
        if not session.is_open:
            self._model = None
        elif not isinstance(self._model, kind) or self._model.project is not session.project:
            self._model = kind(session.project, self._model)
            self.view.frame_seconds = float(1 / session.project.timeline.rate)
        if self._model:
            self.sound.follow_project()
            rows = len(session.project.picture_cameras) + len(self.sound.shown)
            self.setMinimumHeight(min(120 + 20 * rows, 280 if self.sound.shown else 260))
            self._place_lanes()
        if not self._drag:  # The scale must not change under the pointer.
            self._hover(None)
            if self._model and session.shows_film:
                self.view.set_duration(max(self._model.duration, 1) * _ROOM_AFTER_FILM)
            elif self._model and self.view.duration != self._model.duration:
                self.view.duration = self._model.duration
                self.view.fit()
        self.redraw()

    def _follow_playhead(self) -> None:
        session = self._session
        if not self._drag and self.view.reveal(float(session.shown_playhead)):
            self.redraw()
        elif session.shown_marks != (None, None):
            self.update()
        else:
            self.update(self._drawn_playhead)
            self.update(self._playhead_rect())

    def _playhead_rect(self) -> QRect:
        return QRect(round(self.view.x_of(float(self._session.shown_playhead))) - 7, 0, 15, self.height())

    def _paint_overlay(self, overlay: Overlay) -> None:
        drag = self._drag if self._pressed_x is None else None
        if self._hovered and self._hovered.handle and not drag:
            overlay.handle(self._hovered.handle)
        overlay.marks(self._session)
        overlay.playhead(self._session.shown_playhead)
        self._drawn_playhead = self._playhead_rect()
        if isinstance(drag, Reorder):
            overlay.reorder(drag)
        if drag and drag.readout:
            at = QPointF(self._pointer.x() + 14, self.lanes.ruler.top())
            overlay.label(f"{drag.readout} · Esc cancels", at, theme().accent, theme().on_accent)
        if self._session.shows_film:
            overlay.hint(self._hovered.hint if self._hovered else _FILM_HINT)
