"""The program monitor. When paused, it shows the very frame that will be exported."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QEnterEvent, QImage, QMouseEvent, QPainter, QWheelEvent

from app.base.errors import CutawayError
from app.edit import places
from app.edit.decisions import NORMAL_SPEED
from app.edit.take import Camera
from ui.decoding.pool import DecoderPool
from ui.decoding.readers import Composition
from ui.monitors.composing import Composer
from ui.monitors.framing_gestures import FramingGestures
from ui.monitors.player import Player
from ui.monitors.proxies import Proxies
from ui.monitors.screen import Screen
from ui.monitors.stills import Stills
from ui.session import Session

_SETTLE_MILLISECONDS = 120


class ProgramMonitor(Screen):
    def __init__(self, session: Session, proxies: Proxies, player: Player, decoders: DecoderPool) -> None:
        super().__init__("Program monitor")
        self._session, self._proxies, self._player = session, proxies, player
        # A proxy's picture is shown at once. The source's replaces it when the playhead has come to rest.
        self._quick, self._exact = Stills(decoders, 8), Stills(decoders, 1)
        proxies.changed.connect(self._quick.close_files)
        proxies.changed.connect(self._exact.close_files)
        self._composer: Composer | None = None
        self._asked = self._shown = 0  # Requests are numbered, so that a late answer replaces no newer one.
        self.is_exact = False
        self._gestures = FramingGestures(self, session, player)
        self.setMouseTracking(True)  # What a drag does depends on the shot, so the cursor is set as it moves.
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settled.timeout.connect(partial(self._fetch, from_source=True))
        player.picture_due.connect(self.show_image)
        player.picture_due.connect(self.expect_picture)
        for signal in (
            session.changed,
            session.playhead_moved,
            player.state_changed,
            proxies.changed,
            self.resized,
        ):
            signal.connect(self._refresh)

    def stop(self) -> None:
        self._settled.stop()
        self._quick.close()
        self._exact.close()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._gestures.offer()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gestures.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._gestures.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gestures.release()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._gestures.reset()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._gestures.turn_wheel(event)

    def paint_over(self, painter: QPainter) -> None:
        self._gestures.paint(painter)
        if self._session.is_open and not self.image.isNull() and not self._session.shot:
            self.paint_badge(
                painter, "Not in the cut", Qt.Corner.TopLeftCorner, QColor(0, 0, 0, 190), QColor("white")
            )

    def _refresh(self) -> None:
        self._player.box = self.box
        self._asked += 2  # A proxy's picture takes this number, and the source's the next.
        self.is_exact = False
        self._settled.stop()
        self._quick.forget()
        self._exact.forget()
        if self._player.speed:
            self.expect_picture()
            self._shown = self._asked
        elif self._session.is_open:
            self._fetch(from_source=False)

    def _fetch(self, *, from_source: bool) -> None:
        project, time = self._session.project, self._session.playhead
        shot, offline = self._session.shot, self._proxies.offline
        angle = shot.angle if shot else project.angle_at(time)
        if self._session.shows_film and not shot:
            self._shown = self._asked
            self.show_note("Nothing is kept.")
            return
        if not angle or (note := offline.note_on(project.camera(angle.camera).clip_at(time).media)):
            self._shown = self._asked
            self.show_note(note if angle else "No camera is rolling here.")
            return
        used = {c.name: c if from_source else self._proxies.for_playback(c) for c in project.picture_cameras}
        shown = used if project.finish.dissolve_seconds else [angle.camera]
        is_exact = all(used[name] is project.camera(name) for name in shown)
        if not is_exact:
            self._settled.start()
        if not from_source:
            self.expect_picture()
        (self._exact if from_source else self._quick).fetch(
            partial(self._frame_at_playhead(), self.box, used), partial(self._arrived, self._asked + is_exact)
        )

    def _frame_at_playhead(self) -> Callable[[QSize, dict[str, Camera]], Composition]:
        project, place = self._session.project, self._session.place
        if (place.output_time * project.timeline.rate).denominator != 1:
            # The film skips this frame of the footage, but the user must see it to mark it.
            project = replace(project, keeps=tuple(replace(k, speed=NORMAL_SPEED) for k in project.keeps))
            place = places.in_footage(project, self._session.playhead, like=place)
        if not self._composer or self._composer.project is not project:
            self._composer = Composer(project, self._player.finishing_cache)
        if place.shot:
            return partial(self._composer.playing, place.output_time)
        return partial(self._composer.at, place.take_time)

    def _arrived(self, number: int, result: QImage | CutawayError) -> None:
        if number >= self._shown:
            self._shown, self.is_exact = number, number > self._asked
            self.show_result(result)
