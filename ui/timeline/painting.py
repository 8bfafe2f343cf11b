"""Drawing the timeline's backdrop: everything that stays the same while the playhead moves."""

import math
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from app.base.arrays import FloatArray
from app.base.time import frame_text
from app.edit.curves import STEP_SECONDS
from app.edit.decisions import Shot, Status
from app.edit.review import locked_edges
from app.edit.take import Camera
from ui.speeds import speed_text
from ui.theme import ON_CAMERA_COLOUR, faded, theme
from ui.thumbnails import Thumbnails
from ui.timeline import rasters
from ui.timeline.lanes import Lanes
from ui.timeline.model import TimelineModel
from ui.timeline.sound_lanes import SoundLanes
from ui.timeline.sound_painting import SoundPainting
from ui.timeline.spans import Spans
from ui.timeline.viewport import Viewport

STATUS_SIGNS = {Status.SUGGESTED: "", Status.ACCEPTED: "✓ ", Status.OVERRIDDEN: "◆ "}
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200)
_TICK_PIXELS = 96
MOST_DRAWN_SINGLY = 160
_MIDDLE_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft


def badges(shot: Shot) -> str:
    return "↻ " * shot.keep.repeat + (f"{speed_text(shot.speed)} · " if shot.speed != 1 else "")


class Painting[Model: TimelineModel]:
    """What the footage and the film are both drawn with."""

    def __init__(
        self,
        painter: QPainter,
        model: Model,
        lanes: Lanes,
        view: Viewport,
        thumbnails: Thumbnails,
        sound: SoundLanes,
    ) -> None:
        self._painter, self._model, self._view, self._lanes = painter, model, view, lanes
        self._thumbnails = thumbnails
        self._ratio = painter.device().devicePixelRatioF()
        self._columns = view.columns(self._ratio)
        self._footage_shown = model.in_take_time(self._columns)
        self._sound = SoundPainting(painter, sound, lanes, self._footage_shown)

    def paint(self) -> None:
        painter, lanes = self._painter, self._lanes
        self._names()
        self._sound.names()
        painter.setClipRect(QRectF(lanes.overview.topLeft(), lanes.sound.bottomRight()))
        middle = lanes.pictures, lanes.keeps, *lanes.cameras.values(), lanes.views
        for lane in (lanes.overview, lanes.shots, *middle, *(lanes.sources.values() or [lanes.sound])):
            painter.fillRect(lane, QColor(theme().base))
        self._overview()
        self._ruler()
        self._shots()
        self._lower_lanes()
        self._markers()

    def _lower_lanes(self) -> None:
        raise NotImplementedError

    def _names(self) -> None:
        lanes, painter, project = self._lanes, self._painter, self._model.project
        named: list[tuple[QRectF, str, QColor | None]] = [
            (lanes.shots, "Shots", None),
            (lanes.pictures, "Pictures", None),
            (lanes.keeps, "Search" if len(self._model.arrays.matches) else "Highlights", None),
            (lanes.views, "Cameras", None),
        ]
        for number, (name, lane) in enumerate(lanes.cameras.items(), 1):
            title = f"{number}  {name}" if project.picture_cameras[1:] else name
            named.append((lane, title, self._model.colours[name]))
        for lane, name, colour in named:
            if colour:
                painter.fillRect(QRectF(lane.left() - 5, lane.top(), 3, lane.height()), colour)
            if lane.height() >= 11:
                painter.setPen(QColor(theme().text if colour else theme().dim))
                self._text(
                    QRectF(8, lane.top(), lane.left() - 16, lane.height()), name, Qt.TextElideMode.ElideMiddle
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
        for index in range(max(math.floor(view.start / tick), 0), math.ceil(view.end / tick)):
            x = round(view.x_of(float(index * tick))) + 0.5
            self._painter.drawLine(QLineF(x, lane.top() + 4, x, lane.bottom()))
            text = frame_text(index * tick, rate)
            text = text[: None if tick < 1 else -3]
            if x + 4 + self._painter.fontMetrics().horizontalAdvance(text) <= lane.right():
                self._painter.drawText(QRectF(x + 4, lane.top(), _TICK_PIXELS, 16), _MIDDLE_LEFT, text)
        if view.frame_seconds > 6 * view.seconds_a_pixel:
            frames = range(math.floor(view.start * rate), math.ceil(view.end * rate))
            xs = (round(view.x_of(frame * view.frame_seconds)) + 0.5 for frame in frames)
            self._painter.drawLines([QLineF(x, lane.bottom() - 3, x, lane.bottom()) for x in xs])

    def _shots(self) -> None:
        """Suggested is hollow. Accepted is solid, with a tick. Overridden is hatched, with a diamond."""
        painter, lane, model = self._painter, self._lanes.shots, self._model
        spans = model.shot_spans
        shown = spans.within(self._view.start, self._view.end)
        if len(shown) > MOST_DRAWN_SINGLY:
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
            if not locked and rect.width() > 8:
                self._edge_locks(shot, rect)
            if rect.width() > 18:
                painter.setPen(ON_CAMERA_COLOUR if locked else QColor(theme().text))
                words = rect.intersected(lane).adjusted(8, 0, -4, -3)
                several, is_wide = len(numbers) > 1, words.width() > 44
                title = f"{numbers[shot.camera]}" * several + f" {shot.camera}" * (several and is_wide)
                if is_wide and not several:
                    title = f"{len(shot.frames) * self._view.frame_seconds:.1f} s"
                self._text(words, STATUS_SIGNS[shot.status] + badges(shot) + title)

    def _edge_locks(self, shot: Shot, rect: QRectF) -> None:
        """A solid bracket, on a shot that is otherwise still free."""
        for is_locked, x, inwards in zip(
            locked_edges(shot), (rect.left(), rect.right()), (1, -1), strict=True
        ):
            bars = (rect.top(), 4, rect.height()), (rect.top(), 9, 3), (rect.bottom() - 3, 9, 3)
            for top, width, height in bars if is_locked else ():
                self._painter.fillRect(
                    QRectF(x, top, width * inwards, height).normalized(), QColor(theme().text)
                )

    def _highlights(self) -> None:
        arrays, lane = self._model.arrays, self._lanes.keeps
        self._curve(lane, arrays.highlight, QColor(theme().highlight), 0.3)
        if len(arrays.matches):
            self._curve(lane, arrays.matches, QColor(theme().match), 0.25)

    def _tile_seconds(self, lane: QRectF, seconds_a_pixel: float) -> Fraction:
        """A power of two, so that scrolling and zooming reuse the tiles' pictures."""
        return Fraction(2) ** round(math.log2(max(lane.height(), 30) * 16 / 9 * seconds_a_pixel))

    def _picture(self, place: QRectF, camera: Camera, take_time: Fraction, leeway: Fraction) -> None:
        image = self._thumbnails.at(camera, take_time, leeway)
        if image is not None and not image.isNull():
            part = QRectF(QPointF(), place.size().scaled(image.size(), Qt.AspectRatioMode.KeepAspectRatio))
            part.moveCenter(QRectF(image.rect()).center())
            self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._painter.drawImage(place, image, part)
            self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _take_boundary(self, start: float, end: float, title: str) -> None:
        """A line down the lanes, and a flag with the take's name if there is room before `end`."""
        painter, lanes, x = self._painter, self._lanes, round(self._view.x_of(start))
        if start > 0:
            painter.fillRect(QRectF(x - 1, lanes.shots.top(), 1, lanes.sound.bottom()), QColor(theme().text))
        left, width = max(x, lanes.keeps.left()), painter.fontMetrics().horizontalAdvance(title) + 8
        if left + width < self._view.x_of(end):
            flag = QRectF(left, lanes.keeps.top(), width, 15)
            painter.fillRect(flag, QColor(theme().raised))
            painter.setPen(QColor(theme().text))
            painter.drawText(flag, Qt.AlignmentFlag.AlignCenter, title)

    def _markers(self) -> None:
        painter, lane = self._painter, self._lanes.ruler
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme().match))
        for time, _ in self._model.markers:
            x, y = self._view.x_of(time), lane.bottom()
            painter.drawPolygon([QPointF(x - 5, y - 9), QPointF(x + 5, y - 9), QPointF(x, y + 1)])

    def _curve(self, lane: QRectF, values: FloatArray, colour: QColor, fill: float) -> None:
        if rows := self._rows(lane):
            heights = self._peaks(values, STEP_SECONDS)
            self._painter.drawImage(
                lane, rasters.curve(heights, rows, colour, fill=fill, thickness=1.5 * self._ratio)
            )

    def _peaks(self, values: FloatArray, step_seconds: float) -> FloatArray:
        shown = self._footage_shown
        return rasters.peaks_between(values, step_seconds, shown.starts, shown.ends)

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
