"""Curves and runs of colour drawn as images, so that the cost depends on the width, not the take's length."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage

from app.base.arrays import FloatArray


def peaks(values: FloatArray, step_seconds: float, columns: FloatArray) -> FloatArray:
    """For columns that follow one another, given by their edges."""
    return peaks_between(values, step_seconds, columns[:-1], columns[1:])


def peaks_between(
    values: FloatArray, step_seconds: float, starts: FloatArray, ends: FloatArray
) -> FloatArray:
    """A value for each column: the greatest in it or, where a step spans columns, an interpolated one."""
    starts, ends, last = starts / step_seconds, ends / step_seconds, len(values) - 1
    middles = np.clip((starts + ends) / 2 - 0.5, 0, last)
    below = middles.astype(int)
    heights = values[below] + (values[np.minimum(below + 1, last)] - values[below]) * (middles - below)
    if len(wide := np.flatnonzero(ends - starts > 1)):
        # `reduceat` also reduces from each end to the next start. In take order that is one pass at most.
        wide = wide[np.argsort(starts[wide], kind="stable")]
        edges = np.clip(np.column_stack([starts[wide], ends[wide]]).astype(int).ravel(), 0, last)
        heights[wide] = np.maximum.reduceat(values[: edges.max() + 1], edges)[::2]
    return np.asarray(heights)


def curve(heights: FloatArray, rows: int, colour: QColor, *, fill: float, thickness: float) -> QImage:
    """`heights` run from 0 to 1. The area under the line has the opacity `fill`."""
    tops = (thickness + (1 - np.clip(heights, 0, 1)) * (rows - 2 * thickness)).astype(np.float32)
    padded = np.pad(tops, 1, "edge")
    reach = np.stack([tops, (tops + padded[:-2]) / 2, (tops + padded[2:]) / 2])  # Halfway to each neighbour.
    high, low = reach.min(axis=0), reach.max(axis=0)
    y = np.arange(rows, dtype=np.float32)[:, None] + np.float32(0.5 + thickness / 2)
    below_top = np.clip(y - high + np.float32(0.5), 0, 1)
    below_line = np.clip(y - low + np.float32(0.5 - thickness), 0, 1)
    return _tinted(below_top - np.float32(1 - fill) * below_line, colour)


def waveform(heights: FloatArray, rows: int, colour: QColor) -> QImage:
    from_middle = np.abs(np.arange(rows, dtype=np.float32) - np.float32((rows - 1) / 2))[:, None]
    return _tinted(np.clip((heights * rows / 2 + 0.6).astype(np.float32) - from_middle, 0, 1), colour)


def bands(starts: FloatArray, ends: FloatArray, colours: NDArray[np.uint32], columns: FloatArray) -> QImage:
    """One row high: each column has the ARGB colour of the span that it falls in, or none."""
    pixels = np.zeros(len(columns) - 1, np.uint32)
    if len(starts):
        index = np.minimum(np.searchsorted(ends, columns[:-1], "right"), len(starts) - 1)
        pixels[:] = np.where((starts[index] < columns[1:]) & (ends[index] > columns[:-1]), colours[index], 0)
    return QImage(pixels.data, len(pixels), 1, QImage.Format.Format_ARGB32).copy()


def tint(where: NDArray[np.bool_], colour: QColor) -> QImage:
    """One row high, with the colour in those columns."""
    return _tinted(where[None].astype(np.float32), colour)


def _tinted(opacity: FloatArray, colour: QColor) -> QImage:
    pixels = _shades(colour.rgba()).take((opacity * 255).astype(np.uint8))
    rows, width = pixels.shape
    return QImage(pixels.data, width, rows, QImage.Format.Format_ARGB32_Premultiplied).copy()


@lru_cache(64)
def _shades(argb: int) -> NDArray[np.uint32]:
    alpha = np.arange(256, dtype=np.uint32) * (argb >> 24) // 255
    red, green, blue = (alpha * (argb >> shift & 255) // 255 << shift for shift in (16, 8, 0))
    return np.asarray(alpha << 24 | red | green | blue, np.uint32)
