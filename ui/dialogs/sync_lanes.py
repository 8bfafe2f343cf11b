"""Each camera's waveform on one clock, to be dragged into place."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from app.base.arrays import FloatArray
from app.base.time import ZERO, clock_text, merged, snap
from app.edit.take import Camera, Sync
from app.media.audio.levels import LEVELS_A_SECOND
from ui.decoding.background import BackgroundDecoder
from ui.decoding.pool import DecoderPool
from ui.decoding.waveforms import camera_waveform
from ui.theme import faded, theme
from ui.timeline import rasters
from ui.timeline.viewport import Viewport
from ui.widgets import configured

_GUTTER, _RULER = 130, 24


class SyncLanes(QWidget):
    changed = Signal()

    def __init__(self, cameras: Sequence[Camera], rate: Fraction, decoders: DecoderPool) -> None:
        super().__init__()
        configured(self, accessibleName="Cameras on one clock", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.cameras, self._rate = list(cameras), rate
        self.selected, self.playhead = 0, ZERO
        self._marks: dict[int, Fraction] = {}  # From each camera's own start.
        self._waves: dict[int, FloatArray] = {}
        self._held_at: float | None = None
        # There is room for any camera to come wholly before or after the others.
        longest = float(max(camera.clips[-1].span.end - camera.clips[0].offset for camera in cameras))
        self._lead = longest - min(0, *(float(camera.clips[0].offset) for camera in cameras))
        end = float(max(camera.clips[-1].span.end for camera in cameras))
        self.view = Viewport(_GUTTER, 800, self._lead + end + longest, float(1 / rate))
        # A recorder may have run all day, so the view starts on the pictures.
        pictures = merged(clip.span for c in [c for c in cameras if c.picture] or cameras for clip in c.clips)
        start, length = float(pictures[0].start), float(pictures[-1].end - pictures[0].start)
        self.view.show(self._lead + start - length * 0.15, length * 1.3)
        self.setMinimumHeight(_RULER + min(22 * len(cameras), 300))
        self._decoder = BackgroundDecoder(decoders, "waveforms")
        self._fetch_waveform(0)

    def stop(self) -> None:
        self._decoder.close()

    def x_of(self, take_time: Fraction) -> float:
        return self.view.x_of(float(take_time) + self._lead)

    def lane(self, index: int) -> QRectF:
        height = (self.height() - _RULER) // len(self.cameras)
        return QRectF(_GUTTER, _RULER + index * height, self.view.width, height - 2)

    def step(self, frames: int) -> None:
        self._seek(self.playhead + frames / self._rate)

    def nudge(self, frames: int) -> None:
        self._move(frames / self._rate)

    def select_next(self, by: int) -> None:
        self.selected = (self.selected + by) % len(self.cameras)
        self._announce()

    def mark(self) -> None:
        """Mark the playhead in the selected camera, and move that camera so its mark meets the first mark."""
        self._marks[self.selected] = self.playhead - self.cameras[self.selected].clips[0].offset
        first = next(iter(self._marks))
        moment = self.cameras[first].clips[0].offset + self._marks[first]
        self._move(moment - self.playhead)
        self._seek(moment)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.width = max(self.width() - _GUTTER, 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position, self._held_at = event.position(), None
        if position.y() >= _RULER:
            self.selected = min(
                int((position.y() - _RULER) / (self.lane(0).height() + 2)), len(self.cameras) - 1
            )
            self._held_at = position.x()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if self._held_at is None:
            self._seek(snap(self.view.time_at(x) - self._lead, self._rate))
        else:
            self._move(Fraction(round((x - self._held_at) * self.view.seconds_a_pixel * 10**4), 10**4))
            self._held_at = x

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.view.turn_wheel(event)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(QRectF(_GUTTER, 0, self.view.width, _RULER - 2), QColor(theme().raised))
            painter.setPen(QColor(theme().text))
            painter.drawText(
                QRectF(0, 0, _GUTTER, _RULER), Qt.AlignmentFlag.AlignVCenter, clock_text(self.playhead)
            )
            for index, camera in enumerate(self.cameras):
                name = painter.fontMetrics().elidedText(
                    camera.name, Qt.TextElideMode.ElideMiddle, _GUTTER - 10
                )
                painter.setPen(QColor(theme().accent if index == self.selected else theme().text))
                painter.drawText(
                    self.lane(index).translated(-_GUTTER, 0), Qt.AlignmentFlag.AlignVCenter, name
                )
            painter.setClipRect(QRectF(_GUTTER, 0, self.view.width, self.height()))
            for index in range(len(self.cameras)):
                self._paint_lane(painter, index)
            painter.fillRect(
                QRectF(self.x_of(self.playhead) - 1, 0, 2, self.height()), QColor(theme().playhead)
            )

    def _paint_lane(self, painter: QPainter, index: int) -> None:
        camera, lane, ratio = self.cameras[index], self.lane(index), self.devicePixelRatioF()
        colour = QColor(theme().accent if index == self.selected else theme().dim)
        painter.fillRect(lane, QColor(theme().base))
        for clip in camera.clips:
            left, right = max(self.x_of(clip.span.start), 0), min(self.x_of(clip.span.end), self.width())
            painter.fillRect(
                QRectF(left, lane.top(), max(right - left, 0), lane.height()), faded(colour, 0.22)
            )
        if index in self._waves and lane.height() > 2:
            columns = self.view.columns(ratio) - self._lead - float(camera.clips[0].offset)
            heights = rasters.peaks(self._waves[index], 1 / LEVELS_A_SECOND, columns) * (columns[1:] > 0)
            painter.drawImage(lane, rasters.waveform(heights, round(lane.height() * ratio), colour))
        if index in self._marks:
            x = self.x_of(camera.clips[0].offset + self._marks[index])
            painter.fillRect(QRectF(x - 3, lane.top(), 6, lane.height()), QColor(theme().highlight))

    def _fetch_waveform(self, index: int) -> None:
        def arrived(wave: FloatArray) -> None:
            self._waves[index] = wave
            self.update()
            self._fetch_waveform(index + 1)

        if index < len(self.cameras):
            work = partial(camera_waveform, self.cameras[index])
            self._decoder.ask(work, arrived, lambda _: self._fetch_waveform(index + 1))

    def _move(self, by: Fraction) -> None:
        if by:
            camera = self.cameras[self.selected].moved(by)
            clips = tuple(replace(clip, sync=Sync.GIVEN) for clip in camera.clips)
            self.cameras[self.selected] = replace(camera, clips=clips)
        self._announce()

    def _seek(self, take_time: Fraction) -> None:
        self.playhead = take_time
        self.view.reveal(float(take_time) + self._lead)
        self._announce()

    def _announce(self) -> None:
        self.update()
        self.changed.emit()
