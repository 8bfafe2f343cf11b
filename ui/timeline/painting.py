"""Drawing the timeline's backdrop: everything that stays the same while the playhead moves."""

import math
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from app.base.arrays import FloatArray
from app.base.time import frame_text
from app.edit.curves import STEP_SECONDS
from app.edit.decisions import Status
from app.media.audio.levels import LEVELS_A_SECOND
from ui.theme import ON_CAMERA_COLOUR, faded, theme
from ui.thumbnails import Thumbnails
from ui.timeline import rasters
from ui.timeline.lanes import GUTTER, Lanes
from ui.timeline.model import Spans, TimelineModel
from ui.timeline.viewport import Viewport

STATUS_SIGNS = {Status.SUGGESTED: "", Status.ACCEPTED: "✓ ", Status.OVERRIDDEN: "◆ "}
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200)
_TICK_PIXELS = 96
_MOST_DRAWN_SINGLY = 160
_MIDDLE_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft


class Painting:
    def __init__(self, painter: QPainter, model: TimelineModel, view: Viewport, lanes: Lanes) -> None:
        self._painter, self._model, self._view, self._lanes = painter, model, view, lanes
        self._ratio = painter.device().devicePixelRatioF()
        self._columns = view.columns(self._ratio)

    def paint(self, thumbnails: Thumbnails, waveform: FloatArray | None) -> None:
        painter, lanes = self._painter, self._lanes
        self._names()
        painter.setClipRect(QRectF(lanes.overview.topLeft(), lanes.sound.bottomRight()))
        for lane in (lanes.overview, lanes.shots, lanes.keeps, *lanes.cameras.values(), lanes.sound):
            painter.fillRect(lane, QColor(theme().base))
        self._overview()
        self._ruler()
        self._shots()
        for name in reversed(lanes.cameras):
            self._camera(name, thumbnails)
        if waveform is not None and (rows := self._rows(lanes.sound)):
            heights = rasters.peaks(waveform, 1 / LEVELS_A_SECOND, self._columns)
            painter.drawImage(lanes.sound, rasters.waveform(heights, rows, QColor(theme().dim)))
        below = QRectF(QPointF(lanes.keeps.left(), lanes.keeps.bottom()), lanes.sound.bottomRight())
        self._band(below, self._model.dropped, faded(theme().window, 0.6))
        self._keeps()
        self._markers()

    def _names(self) -> None:
        lanes, painter, project = self._lanes, self._painter, self._model.project
        highlights = "Search" if len(self._model.arrays.matches) else "Highlights"
        named: list[tuple[QRectF, str, QColor | None]] = [
            (lanes.shots, "Shots", None),
            (lanes.keeps, highlights, None),
            (lanes.sound, "Sound", None),
        ]
        for number, (name, lane) in enumerate(lanes.cameras.items(), 1):
            named.append(
                (
                    lane,
                    f"{number}  {name}" if project.picture_cameras[1:] else name,
                    self._model.colours[name],
                )
            )
        for lane, name, colour in named:
            if colour:
                painter.fillRect(QRectF(GUTTER - 5, lane.top(), 3, lane.height()), colour)
            if lane.height() >= 11:
                painter.setPen(QColor(theme().text if colour else theme().dim))
                self._text(
                    QRectF(8, lane.top(), GUTTER - 16, lane.height()), name, Qt.TextElideMode.ElideMiddle
                )

    def _overview(self) -> None:
        lane, view, spans = self._lanes.overview, self._view, self._model.shot_spans
        columns = np.linspace(0, view.duration, len(self._columns))
        self._painter.setOpacity(0.7)
        self._painter.drawImage(
            lane, rasters.bands(spans.starts, spans.ends, self._model.shot_colours, columns)
        )
        self._painter.setOpacity(1)
        if view.seconds < view.duration:
            scale = lane.width() / view.duration
            shown = QRectF(
                lane.left() + view.start * scale, lane.top(), max(view.seconds * scale, 3), lane.height()
            )
            self._painter.setPen(QPen(QColor(theme().text), 1))
            self._painter.setBrush(faded(theme().text, 0.35))
            self._painter.drawRect(shown.adjusted(0.5, 0.5, -0.5, -0.5))

    def _ruler(self) -> None:
        lane, view, rate = self._lanes.ruler, self._view, self._model.project.timeline.rate
        choices = [*(frames / rate for frames in (1, 2, 5, 10)), *map(Fraction, _TICK_SECONDS)]
        tick = next((c for c in choices if c >= _TICK_PIXELS * view.seconds_a_pixel), choices[-1])
        self._painter.setPen(QColor(theme().dim))
        for index in range(math.floor(view.start / tick), math.ceil(view.end / tick)):
            x = round(view.x_of(float(index * tick))) + 0.5
            self._painter.drawLine(QLineF(x, lane.top() + 4, x, lane.bottom()))
            text = frame_text(index * tick, rate)
            self._painter.drawText(
                QRectF(x + 4, lane.top(), _TICK_PIXELS, 16), _MIDDLE_LEFT, text[: None if tick < 1 else -3]
            )
        if view.frame_seconds > 6 * view.seconds_a_pixel:
            frames = range(math.floor(view.start * rate), math.ceil(view.end * rate))
            xs = (round(view.x_of(frame * view.frame_seconds)) + 0.5 for frame in frames)
            self._painter.drawLines([QLineF(x, lane.bottom() - 3, x, lane.bottom()) for x in xs])

    def _shots(self) -> None:
        """Suggested is hollow. Accepted is solid, with a tick. Overridden is hatched, with a diamond."""
        painter, lane, model = self._painter, self._lanes.shots, self._model
        spans = model.shot_spans
        shown = spans.within(self._view.start, self._view.end)
        if len(shown) > _MOST_DRAWN_SINGLY:
            locked = model.shot_colours * model.shot_locked
            painter.drawImage(
                lane.adjusted(0, 18, 0, 0),
                rasters.bands(spans.starts, spans.ends, model.shot_colours, self._columns),
            )
            painter.drawImage(lane, rasters.bands(spans.starts, spans.ends, locked, self._columns))
            return
        numbers = {name: number for number, name in enumerate(model.colours, 1)}
        for index in shown:
            shot, rect = model.shots[index], self._rect(lane, spans, index)
            colour, locked = model.colours[shot.camera], shot.status.locked
            painter.fillRect(rect, colour)
            if not locked and rect.width() > 3:
                painter.fillRect(rect.adjusted(1, 1, -1, -3), faded(theme().base, 0.78))
            if shot.status is Status.OVERRIDDEN:
                painter.fillRect(
                    rect.adjusted(0, rect.height() - 6, 0, 0),
                    QBrush(ON_CAMERA_COLOUR, Qt.BrushStyle.BDiagPattern),
                )
            if rect.width() > 18:
                painter.setPen(ON_CAMERA_COLOUR if locked else QColor(theme().text))
                title = (
                    f"{numbers[shot.camera]} {shot.camera}"
                    if len(model.colours) > 1
                    else f"{float(shot.span.duration):.1f} s"
                )
                words = rect.intersected(lane).adjusted(5, 0, -2, -3)
                self._text(
                    words,
                    STATUS_SIGNS[shot.status]
                    + (title if words.width() > 44 else title.split()[0] * (len(numbers) > 1)),
                )

    def _keeps(self) -> None:
        painter, lane, model = self._painter, self._lanes.keeps, self._model
        self._band(lane, model.keep_spans, faded(theme().highlight, 0.13))
        self._curve(lane, model.arrays.highlight, QColor(theme().highlight), 0.3)
        if len(model.arrays.matches):
            self._curve(lane, model.arrays.matches, QColor(theme().match), 0.25)
        self._band(lane, model.dropped, faded(theme().base, 0.45))
        shown = model.keep_spans.within(self._view.start, self._view.end)
        for index in shown if len(shown) <= _MOST_DRAWN_SINGLY else ():
            (place, keep), rect = model.keeps[index], self._rect(lane, model.keep_spans, index)
            for x in (rect.left(), rect.right() - 2):
                painter.fillRect(QRectF(x, rect.top(), 2, rect.height()), QColor(theme().highlight))
            if len(model.keeps) > 1 and rect.width() > 22:
                painter.setPen(QColor(theme().text))
                self._text(
                    QRectF(rect.left() + 5, rect.bottom() - 16, rect.width() - 7, 16),
                    f"{STATUS_SIGNS[keep.status]}{place}",
                )

    def _camera(self, name: str, thumbnails: Thumbnails) -> None:
        lane, model, spans = self._lanes.cameras[name], self._model, self._model.shot_spans
        if lane.height() < 4:
            return
        colour, rolling = model.colours[name], model.rolling[name]
        self._filmstrip(name, thumbnails)
        if len(model.colours) > 1:
            self._painter.fillRect(lane, faded(theme().base, 0.6))
            self._curve(lane, model.arrays.views[name], colour, 0.12)
            live = model.shot_colours * (model.shot_colours == colour.rgba())
            self._painter.drawImage(
                QRectF(lane.left(), lane.top(), lane.width(), 3),
                rasters.bands(spans.starts, spans.ends, live, self._columns),
            )
        faults = model.arrays.faults[name]
        for index in faults.within(self._view.start, self._view.end)[:_MOST_DRAWN_SINGLY]:
            hatching = QBrush(QColor(theme().playhead), Qt.BrushStyle.BDiagPattern)
            self._painter.fillRect(self._rect(lane, faults, index), hatching)
        stopped = Spans(np.append([0], rolling.ends), np.append(rolling.starts, self._view.duration))
        self._band(lane, stopped, QColor(theme().window))

    def _filmstrip(self, name: str, thumbnails: Thumbnails) -> None:
        """Tiles last a power of two of seconds, so that scrolling and zooming reuse their pictures."""
        lane, view, camera = self._lanes.cameras[name], self._view, self._model.project.camera(name)
        wanted_seconds = max(lane.height(), 30) * 16 / 9 * view.seconds_a_pixel
        tile = Fraction(2) ** round(math.log2(wanted_seconds))
        for index in reversed(range(math.floor(view.start / tile), math.ceil(view.end / tile))):
            image = thumbnails.at(camera, index * tile, tile / 2)
            if image is not None and not image.isNull():
                left = view.x_of(float(index * tile))
                place = QRectF(left, lane.top(), float(tile) / view.seconds_a_pixel, lane.height())
                part = QRectF(
                    QPointF(), place.size().scaled(image.size(), Qt.AspectRatioMode.KeepAspectRatio)
                )
                part.moveCenter(QRectF(image.rect()).center())
                self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                self._painter.drawImage(place, image, part)
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _markers(self) -> None:
        painter, lane = self._painter, self._lanes.ruler
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme().match))
        for marker in self._model.project.markers:
            x, y = self._view.x_of(float(marker.time)), lane.bottom()
            painter.drawPolygon([QPointF(x - 5, y - 9), QPointF(x + 5, y - 9), QPointF(x, y + 1)])

    def _curve(self, lane: QRectF, values: FloatArray, colour: QColor, fill: float) -> None:
        if rows := self._rows(lane):
            heights = rasters.peaks(values, STEP_SECONDS, self._columns)
            self._painter.drawImage(
                lane, rasters.curve(heights, rows, colour, fill=fill, thickness=1.5 * self._ratio)
            )

    def _band(self, rect: QRectF, spans: Spans, colour: QColor) -> None:
        real = spans.ends > spans.starts
        if real.any():
            colours = np.full(int(real.sum()), colour.rgba(), np.uint32)
            self._painter.drawImage(
                rect, rasters.bands(spans.starts[real], spans.ends[real], colours, self._columns)
            )

    def _rows(self, lane: QRectF) -> int:
        return round(lane.height() * self._ratio)

    def _rect(self, lane: QRectF, spans: Spans, index: int) -> QRectF:
        left = round(max(self._view.x_of(spans.starts[index]), lane.left() - 4))
        right = round(min(self._view.x_of(spans.ends[index]), lane.right() + 4))
        return QRectF(left, lane.top(), max(right - left - 1, 1), lane.height())

    def _text(self, rect: QRectF, text: str, elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> None:
        self._painter.drawText(
            rect, _MIDDLE_LEFT, self._painter.fontMetrics().elidedText(text, elide, int(rect.width()))
        )
