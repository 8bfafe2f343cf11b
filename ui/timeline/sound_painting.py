"""Drawing the sound: each source's waveform, when it is open, and what the mix has to say of it."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from app.base.arrays import FloatArray, runs
from app.media.audio.levels import LEVELS_A_SECOND
from ui.theme import faded, theme
from ui.timeline import rasters
from ui.timeline.lanes import Lanes
from ui.timeline.sound_lanes import PLAIN, SoundLanes
from ui.timeline.source_model import SourceModel
from ui.timeline.spans import Spans

_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_LEAST_NOTE_PIXELS = 48


class SoundPainting:
    def __init__(self, painter: QPainter, sound: SoundLanes, lanes: Lanes, columns: Spans) -> None:
        """`columns` holds the footage that each of the device's pixel columns shows."""
        self._painter, self._sound, self._lanes, self._columns = painter, sound, lanes, columns
        self._ratio = painter.device().devicePixelRatioF()

    def names(self) -> None:
        painter, lanes, sound = self._painter, self._lanes, self._sound
        if lane := lanes.sources.get(sound.selected or PLAIN):
            painter.fillRect(QRectF(lane.left() - 5, lane.top(), 3, lane.height()), QColor(theme().accent))
        painter.setPen(QColor(theme().dim))
        if not sound.shown and lanes.sound.height() >= 11:
            self._beside(lanes.sound, "Sound" + "  ▸" * bool(sound.spares))
        if lanes.spares.height():
            title, names = sound.spares_text
            self._beside(lanes.spares, title)
            self._text(lanes.spares.adjusted(2, 0, 0, 0), names)

    def waveforms(self) -> None:
        if not self._sound.shown:
            self._waveform(self._lanes.sound, self._heights(PLAIN), QColor(theme().dim))
        for number, one in self._sound.shown.items():
            self._source(self._lanes.sources[number], one)

    def notes(self) -> None:
        for number, one in self._sound.shown.items():
            for colour, text, spans in one.notes:
                self._note(self._lanes.sources[number], spans, text, QColor(getattr(theme(), colour)))

    def _source(self, lane: QRectF, one: SourceModel) -> None:
        is_open = one.open.touch(self._columns)
        self._tint(lane, is_open, faded(theme().accent, 0.16))
        if (heights := self._heights(one.source.number)) is not None:
            # A height of -1 draws nothing, where 0 would draw a line.
            self._waveform(lane, np.where(is_open, -1, heights), faded(theme().dim, 0.45))
            self._waveform(lane, np.where(is_open, heights, -1), QColor(theme().accent))

    def _note(self, lane: QRectF, spans: Spans, text: str, colour: QColor) -> None:
        painter, where = self._painter, spans.touch(self._columns)
        self._tint(lane, where, faded(colour, 0.2))
        self._tint(lane.adjusted(0, lane.height() - 2, 0, 0), where, colour)
        for start, end in runs(where) / self._ratio:
            if end - start > _LEAST_NOTE_PIXELS:
                width = min(end - start, painter.fontMetrics().horizontalAdvance(text) + 10)
                flag = QRectF(lane.left() + start, lane.top(), width, min(lane.height() - 2, 15))
                painter.fillRect(flag, faded(theme().base, 0.8))
                painter.setPen(colour)
                self._text(flag.adjusted(4, 0, 0, 0), text)

    def _heights(self, number: int) -> FloatArray | None:
        if (heights := self._sound.waveforms.heights.get(number)) is None:
            return None
        return rasters.peaks_between(heights, 1 / LEVELS_A_SECOND, self._columns.starts, self._columns.ends)

    def _waveform(self, lane: QRectF, heights: FloatArray | None, colour: QColor) -> None:
        if heights is not None and (rows := round(lane.height() * self._ratio)):
            self._painter.drawImage(lane, rasters.waveform(heights, rows, colour))

    def _tint(self, rect: QRectF, where: NDArray[np.bool_], colour: QColor) -> None:
        self._painter.drawImage(rect, rasters.tint(where, colour))

    def _beside(self, lane: QRectF, text: str) -> None:
        self._text(QRectF(8, lane.top(), lane.left() - 16, lane.height()), text)

    def _text(self, rect: QRectF, text: str) -> None:
        elided = self._painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(rect.width()))
        self._painter.drawText(rect, _MIDDLE, elided)
