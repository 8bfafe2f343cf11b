"""Burning captions into the picture: white on a dark band, large enough for a phone."""

from typing import NamedTuple

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import ColorTrc

from app.base.arrays import FloatArray, Image
from app.edit.output.captions import Caption
from app.media.picture.colour import Colour
from app.media.picture.fonts import BUILT_IN, face, fonts_for
from app.media.picture.framed import WIDEST_CAPTION, letter_pixels, printable
from app.media.picture.planes import duplicate, planes

_LINE_HEIGHT, _BASELINE, _PADDING = 1.5, 1.1, 0.35  # In letter sizes.
_WEIGHT = 600
_MARGIN, _PORTRAIT_MARGIN = 0.07, 0.22  # Below the captions. Phone apps put their own buttons low down.
_BAND_OPACITY = 0.65
# The signal level of white graphics in HDR, from ITU-R BT.2408.
_WHITES: dict[int, float] = {ColorTrc.ARIB_STD_B67: 0.75, ColorTrc.SMPTE2084: 0.58}


class _Overlay(NamedTuple):
    """A caption drawn as masks, with its place in the frame."""

    caption: Caption
    top: int
    left: int
    ink: FloatArray  # How much of each pixel the letters cover.
    transparency: FloatArray  # How much of the picture shows through.


class Lettering:
    def __init__(self, frame_size: tuple[int, int], colour: Colour, letters: str) -> None:
        self._width, self._height = frame_size
        self._colour, self._size, self._fonts = colour, letter_pixels(frame_size), fonts_for(letters)
        self._overlay: _Overlay | None = None

    def burned(self, frame: VideoFrame, caption: Caption) -> VideoFrame:
        _, top, left, ink, transparency = self._overlay_for(caption)
        step = 1 << self._colour.bits - 8
        black, span = (0, 256 * step - 1) if self._colour.full_range else (16 * step, 219 * step)
        frame = duplicate(frame)
        for number, plane in enumerate(planes(frame)):
            down, across = self._height // plane.shape[0], self._width // plane.shape[1]
            through = transparency[::down, ::across]
            under = plane[top // down :, left // across :][: through.shape[0], : through.shape[1]]
            rest = 128 * step if number else black
            white = 0 if number else ink * (span * _WHITES.get(self._colour.transfer, 1))
            under[:] = under * through + rest * (1 - through) + white + 0.5
        return frame

    def burned_rgb(self, image: Image, caption: Caption) -> Image:
        _, top, left, ink, transparency = self._overlay_for(caption)
        image = image.copy()
        under = image[top:, left:][: ink.shape[0], : ink.shape[1]]
        under[:] = under * transparency[..., None] + 255 * ink[..., None] + 0.5
        return image

    def _overlay_for(self, caption: Caption) -> _Overlay:
        overlay = self._overlay  # Read once, since two monitors may share this.
        if overlay is None or overlay.caption != caption:
            overlay = self._overlay = self._drawn(caption)
        return overlay

    def _drawn(self, caption: Caption) -> _Overlay:
        lines = [self._line(printable(line)) for line in caption.lines]
        width = max(line.shape[1] for line in lines)
        margins = [
            ((0, 0), ((width - n) // 2, (width - n + 1) // 2)) for n in (line.shape[1] for line in lines)
        ]
        ink = np.vstack([np.pad(line, margin) for line, margin in zip(lines, margins, strict=True)])
        band = np.vstack([np.pad(np.ones_like(line), m) for line, m in zip(lines, margins, strict=True)])
        shrink = min(WIDEST_CAPTION * self._width / width, self._height / 2 / len(ink), 1)
        size = [max(2 * round(side * shrink / 2), 2) for side in (width, len(ink))]
        ink, band = (
            np.asarray(cv2.resize(layer, size, interpolation=cv2.INTER_AREA), np.float32)
            for layer in (ink, band)
        )
        bottom = self._height * (1 - (_PORTRAIT_MARGIN if self._height > self._width else _MARGIN))
        top, left = 2 * max(int(bottom - size[1]) // 2, 0), 2 * ((self._width - size[0]) // 4)
        return _Overlay(caption, top, left, ink, (1 - ink) * (1 - _BAND_OPACITY * band))

    def _line(self, text: str) -> FloatArray:
        """Coverage from 0 to 1. OpenCV shapes the letters and orders right-to-left scripts."""
        runs, size, padding = self._runs(text), self._size, round(_PADDING * self._size)
        width = sum(cv2.getTextSize((0, 0), run, (0, 0), face(font), size, _WEIGHT)[2] for font, run in runs)
        canvas = np.zeros((2 * round(_LINE_HEIGHT * size / 2), 2 * (width // 2 + padding)), np.uint8)
        x = padding
        for font, run in runs:
            (x, _), _ = cv2.putText(
                canvas, run, (x, round(_BASELINE * size)), (255,), face(font), size, _WEIGHT
            )
        return canvas / np.float32(255)

    def _runs(self, text: str) -> list[tuple[str, str]]:
        """The text as the fewest (font, text) runs.

        Every font falls back on the built-in one, so built-in characters can join any run.
        """
        runs = [(BUILT_IN, "")]
        for character in text:
            font, (current, run) = self._fonts.get(character, BUILT_IN), runs[-1]
            if font is None:
                continue
            if BUILT_IN in (font, current) or font == current:
                runs[-1] = (current if font == BUILT_IN else font), run + character
            else:
                runs.append((font, character))
        return [(font, run) for font, run in runs if run]
