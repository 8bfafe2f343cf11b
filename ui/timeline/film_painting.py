"""Drawing the film: only what is kept, in the order and at the speed that it plays."""

import math
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from app.base.time import clock_text
from ui.theme import faded, theme
from ui.timeline.model import FilmModel
from ui.timeline.painting import MOST_DRAWN_SINGLY, Painting
from ui.timeline.spans import Spans

_MOST_WITH_OWN_PICTURES = 60  # Narrower shots than that share tiles.


class FilmPainting(Painting[FilmModel]):
    def _names(self) -> None:
        super()._names()
        self._painter.setPen(QColor(theme().text))
        ruler = self._lanes.ruler
        self._text(
            QRectF(8, ruler.top(), ruler.left() - 10, ruler.height()),
            f"Film {clock_text(self._model.duration)}",
        )

    def _lower_lanes(self) -> None:
        painter, lanes, model = self._painter, self._lanes, self._model
        below = QRectF(lanes.shots.topLeft(), lanes.sound.bottomRight())
        if not model.shots:
            painter.setPen(QColor(theme().dim))
            text = "Nothing is kept. Mark a range of the footage, and keep or insert it."
            painter.drawText(lanes.pictures, Qt.AlignmentFlag.AlignCenter, text)
            return
        shown = model.shot_spans.within(self._view.start, self._view.end)
        if len(shown) > _MOST_WITH_OWN_PICTURES:
            self._shared_pictures()
        else:
            for index in reversed(shown):
                self._pictures_of(index)
        self._highlights()
        for name, colour in model.colours.items() if lanes.views.height() else ():
            self._curve(lanes.views, model.arrays.views[name], colour, 0)
        self._sound.waveforms()
        self._sound.notes()
        self._cleaned()
        for index in shown if len(shown) <= MOST_DRAWN_SINGLY else ():
            x = round(self._view.x_of(model.shot_spans.ends[index]))
            painter.fillRect(QRectF(x - 1, lanes.pictures.top(), 1, below.height()), faded(theme().dim, 0.6))
        self._band(
            below, Spans(np.array([-np.inf, model.duration]), np.array([0, np.inf])), QColor(theme().window)
        )
        self._takes(shown)

    def _cleaned(self) -> None:
        """A notch on each cut that cleaning made."""
        joins, reach = self._model.cleaned_joins, 2 * self._view.seconds_a_pixel
        notches, lane = Spans(joins.starts - reach, joins.ends + reach), self._lanes.shots
        self._band(lane.adjusted(0, 0, 0, 7 - lane.height()), notches, QColor(theme().highlight))

    def _pictures_of(self, index: int) -> None:
        """The tiles are fixed to the footage, so a trim or a move reuses their pictures."""
        painter, lane, model, view = self._painter, self._lanes.pictures, self._model, self._view
        shot, rect = model.shots[index], self._rect(lane, model.shot_spans, index)
        camera, seconds_a_pixel = model.project.camera(shot.camera), view.seconds_a_pixel * float(shot.speed)
        tile, left = self._tile_seconds(lane, seconds_a_pixel), view.x_of(model.shot_spans.starts[index])
        start = model.take_spans.starts[index]
        first, last = (start + (x - left) * seconds_a_pixel for x in (max(rect.left(), left), rect.right()))
        painter.save()
        painter.setClipRect(rect.adjusted(0, 0, -1, 0), Qt.ClipOperation.IntersectClip)
        for number in reversed(range(math.floor(first / tile), math.ceil(last / tile))):
            x = left + (float(number * tile) - start) / seconds_a_pixel
            place = QRectF(x, lane.top(), float(tile) / seconds_a_pixel, lane.height())
            # A tile that starts before the shot must not show footage that the film leaves out.
            time = max(number * tile, Fraction(math.ceil(start * 4), 4))
            if time < shot.span.end:
                self._picture(place, camera, time, min(tile / 2, _power_of_two_within(shot.span.end - time)))
            else:
                self._picture(place, camera, shot.span.start, Fraction(0))
        painter.restore()

    def _shared_pictures(self) -> None:
        lane, view, project = self._lanes.pictures, self._view, self._model.project
        tile = self._tile_seconds(lane, view.seconds_a_pixel)
        end = min(view.end, self._model.duration)
        for number in reversed(range(max(math.floor(view.start / tile), 0), math.ceil(end / tile))):
            shot = project.shot_playing(number * tile)
            place = QRectF(
                view.x_of(float(number * tile)), lane.top(), float(tile) / view.seconds_a_pixel, lane.height()
            )
            self._picture(place, project.camera(shot.camera), shot.span.start, shot.span.duration)

    def _takes(self, shown: range) -> None:
        model = self._model
        if len(model.project.takes) > 1 and shown:
            takes = model.shot_takes[shown.start : shown.stop]
            firsts = [shown.start, *(shown.start + 1 + np.flatnonzero(np.diff(takes)))]
            runs = zip(firsts, [*firsts[1:], shown.stop], strict=True)
            for first, end in runs if len(firsts) <= MOST_DRAWN_SINGLY else ():
                spans = model.shot_spans
                self._take_boundary(
                    spans.starts[first], spans.ends[end - 1], f"Take {model.shot_takes[first] + 1}"
                )


def _power_of_two_within(seconds: Fraction) -> Fraction:
    return Fraction(2) ** math.floor(math.log2(seconds))
