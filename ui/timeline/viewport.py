"""Which part of the footage or the film is in view."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent

from app.base.arrays import FloatArray

_WIDEST_FRAME_PIXELS = 60


@dataclass
class Viewport:
    """Times are floats here, since they are only drawn."""

    left: float = 0  # The x at which `start` is drawn.
    width: float = 1
    duration: float = 1
    frame_seconds: float = 1 / 30
    start: float = 0
    seconds: float = 1

    @property
    def end(self) -> float:
        return self.start + self.seconds

    @property
    def seconds_a_pixel(self) -> float:
        return self.seconds / self.width

    def x_of(self, time: float) -> float:
        return self.left + (time - self.start) / self.seconds_a_pixel

    def time_at(self, x: float) -> float:
        return self.start + (x - self.left) * self.seconds_a_pixel

    def columns(self, pixel_ratio: float) -> FloatArray:
        """The times at the edges of the device's pixel columns."""
        return np.linspace(self.start, self.end, max(round(self.width * pixel_ratio), 1) + 1)

    def show(self, start: float, seconds: float) -> None:
        fewest = min(self.frame_seconds * self.width / _WIDEST_FRAME_PIXELS, self.duration)
        self.seconds = min(max(seconds, fewest), self.duration)
        self.start = min(max(start, 0), self.duration - self.seconds)

    def fit(self) -> None:
        self.show(0, self.duration)

    def set_duration(self, duration: float) -> None:
        """It keeps its zoom, unless it showed everything."""
        was_fitted, self.duration = self.seconds >= self.duration, duration
        self.show(self.start, duration if was_fitted else self.seconds)

    def zoom(self, factor: float, about: float) -> None:
        share = (about - self.start) / self.seconds if self.start <= about <= self.end else 0.5
        self.show(self.start, self.seconds / factor)
        self.show(about - share * self.seconds, self.seconds)

    def turn_wheel(self, event: QWheelEvent) -> None:
        """It scrolls or, with Ctrl or Alt, zooms."""
        notches = (event.angleDelta().y() or event.angleDelta().x()) / 120
        if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            self.zoom(1.3**notches, self.time_at(event.position().x()))
        else:
            self.show(self.start - notches * self.seconds / 10, self.seconds)

    def reveal(self, time: float) -> bool:
        """Scroll if the time is out of view, and say whether that was needed."""
        if self.start <= time <= self.end:
            return False
        self.show(time - (0.1 if time > self.end else 0.5) * self.seconds, self.seconds)
        return True
