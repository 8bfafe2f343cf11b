"""Drawing the footage: every camera, with what the film uses of it and what it does not."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor

from ui.reasons import brief_reason
from ui.theme import faded, theme
from ui.timeline import rasters
from ui.timeline.model import FootageModel
from ui.timeline.painting import MOST_DRAWN_SINGLY, STATUS_SIGNS, Painting


class FootagePainting(Painting[FootageModel]):
    def _lower_lanes(self) -> None:
        lanes = self._lanes
        for name in reversed(lanes.cameras):
            self._camera(name)
        self._sound.waveforms()
        below = QRectF(lanes.keeps.bottomLeft(), lanes.sound.bottomRight())
        self._band(below, self._model.unused, faded(theme().window, 0.6))
        self._sound.notes()
        self._keeps()
        repeats = QRectF(QPointF(lanes.keeps.left(), lanes.keeps.bottom() - 3), lanes.keeps.bottomRight())
        self._band(repeats, self._model.repeats, QColor(theme().accent))
        self._cleaned()
        self._drops()
        self._takes()

    def _cleaned(self) -> None:
        """Amber, and with its reason where there is room."""
        lane, model = self._lanes.shots, self._model
        self._band(lane, model.cleaned_spans, faded(theme().highlight, 0.25))
        self._band(lane.adjusted(0, lane.height() - 2, 0, 0), model.cleaned_spans, QColor(theme().highlight))
        shown = model.cleaned_spans.within(self._view.start, self._view.end)
        self._painter.setPen(QColor(theme().text))
        for index in shown if len(shown) <= MOST_DRAWN_SINGLY else ():
            words = self._rect(lane, model.cleaned_spans, index).intersected(lane).adjusted(3, 0, -1, -3)
            if words.width() > 12:
                self._text(words, "↩" + f" {brief_reason(model.cleaned[index])}" * (words.width() > 44))

    def _drops(self) -> None:
        """Red and named, where what merely was not chosen is empty."""
        lane, drops = self._lanes.shots, self._model.drops
        self._band(lane, drops, faded(theme().playhead, 0.2))
        self._band(lane.adjusted(0, lane.height() - 2, 0, 0), drops, QColor(theme().playhead))
        shown = drops.within(self._view.start, self._view.end)
        self._painter.setPen(QColor(theme().text))
        for index in shown if len(shown) <= MOST_DRAWN_SINGLY else ():
            if (
                words := self._rect(lane, drops, index).intersected(lane).adjusted(4, 0, -2, -3)
            ).width() > 10:
                self._text(words, "✕" + " Dropped" * (words.width() > 72))

    def _takes(self) -> None:
        project, takes, lanes = self._model.project, self._model.takes, self._lanes
        numbers, below = list(project.takes), QRectF(lanes.shots.topLeft(), lanes.sound.bottomRight())
        for index in takes.within(self._view.start, self._view.end) if len(numbers) > 1 else ():
            if is_left_out := numbers[index] in project.left_out:
                hatching = QBrush(faded(theme().dim, 0.3), Qt.BrushStyle.DiagCrossPattern)
                self._painter.fillRect(self._rect(below, takes, index), hatching)
            self._take_boundary(
                takes.starts[index], takes.ends[index], f"Take {index + 1}" + ", left out" * is_left_out
            )

    def _keeps(self) -> None:
        painter, lane, model = self._painter, self._lanes.keeps, self._model
        self._band(lane, model.keep_spans, faded(theme().highlight, 0.13))
        self._highlights()
        self._band(lane, model.unused, faded(theme().base, 0.45))
        shown = model.keep_spans.within(self._view.start, self._view.end)
        for index in shown if len(shown) <= MOST_DRAWN_SINGLY else ():
            (place, keep), rect = model.keeps[index], self._rect(lane, model.keep_spans, index)
            for x in (rect.left(), rect.right() - 2):
                painter.fillRect(QRectF(x, rect.top(), 2, rect.height()), QColor(theme().highlight))
            if len(model.keeps) > 1 and rect.width() > 22:
                painter.setPen(QColor(theme().text))
                self._text(
                    QRectF(rect.left() + 5, rect.bottom() - 16, rect.width() - 7, 16),
                    f"{STATUS_SIGNS[keep.status]}{place}",
                )

    def _camera(self, name: str) -> None:
        lane, model, spans = self._lanes.cameras[name], self._model, self._model.shot_spans
        if lane.height() < 4:
            return
        colour, rolling = model.colours[name], model.rolling[name]
        self._filmstrip(name)
        if len(model.colours) > 1:
            self._painter.fillRect(lane, faded(theme().base, 0.6))
            self._curve(lane, model.arrays.views[name], colour, 0.12)
            live = model.shot_colours * (model.shot_colours == colour.rgba())
            self._painter.drawImage(
                QRectF(lane.left(), lane.top(), lane.width(), 3),
                rasters.bands(spans.starts, spans.ends, live, self._columns),
            )
        faults = model.arrays.faults[name]
        for index in faults.within(self._view.start, self._view.end)[:MOST_DRAWN_SINGLY]:
            hatching = QBrush(QColor(theme().playhead), Qt.BrushStyle.BDiagPattern)
            self._painter.fillRect(self._rect(lane, faults, index), hatching)
        self._band(lane, rolling.gaps(model.duration), QColor(theme().window))

    def _filmstrip(self, name: str) -> None:
        lane, view, camera = self._lanes.cameras[name], self._view, self._model.project.camera(name)
        tile = self._tile_seconds(lane, view.seconds_a_pixel)
        width, takes = float(tile) / view.seconds_a_pixel, self._model.takes
        for index in reversed(range(math.floor(view.start / tile), math.ceil(view.end / tile))):
            start, end = index * tile, (index + 1) * tile
            place = QRectF(view.x_of(float(start)), lane.top(), width, lane.height())
            self._picture(place, camera, start, tile / 2)
            # Else the last picture of one take would stand for the first seconds of the next.
            if (under := takes.within(float(start), float(end))) and takes.starts[under[-1]] > start:
                take_start = list(self._model.project.takes.values())[under[-1]].start
                place.setLeft(view.x_of(float(take_start)))
                self._picture(place, camera, take_start, tile / 2)
