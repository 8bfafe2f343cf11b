"""Light, focus and motion, measured on small pictures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from inference.arrays import FloatArray, Image

MEASURES_VERSION = 1  # Raise it when what is measured or kept changes.
THUMBNAIL_SIZE = 32, 18
_GRID_PIXELS = 6
_BLACK_LEVEL, _WHITE_LEVEL = 12, 246
_TEXTURED_GRADIENT = 12.0


class Measures(NamedTuple):
    brightness: float  # Of the brightest twentieth, from 0 to 1.
    contrast: float  # The spread of grey levels, from 0 to 1.
    sharpness: float  # Fine detail over coarse, so that it does not follow the light.
    blown: float  # The share of the picture that is pure white.
    camera_motion: float  # In picture widths a second.
    subject_motion: float  # The same, once the camera's own is taken out.


@dataclass(frozen=True)
class Pictures:
    """What analysis keeps of a camera's footage: a row for each picture sampled."""

    times: FloatArray
    embeddings: FloatArray
    measures: FloatArray
    thumbnails: Image  # Grey.

    def measure(self, name: str) -> FloatArray:
        return self.measures[:, Measures._fields.index(name)]


def measure(image: Image, next_image: Image, interval_seconds: float) -> Measures:
    grey = _grey(image)
    counts = np.bincount(grey.ravel(), minlength=256) / grey.size
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1.0)
    coarse = np.abs(soft - cv2.GaussianBlur(soft, (0, 0), 3.0)).mean()
    camera, subject = _motion(grey, _grey(next_image)) if interval_seconds else (0.0, 0.0)
    per_second = 1 / (max(grey.shape) * (interval_seconds or 1))
    return Measures(
        brightness=int(np.searchsorted(counts.cumsum(), 0.95)) / 255,
        contrast=float(cv2.meanStdDev(soft)[1][0, 0]) / 255,
        sharpness=float(np.abs(grey - soft).mean() / (coarse + 0.2)),
        blown=float(counts[_WHITE_LEVEL:].sum()),
        camera_motion=camera * per_second,
        subject_motion=subject * per_second,
    )


def describe(
    times: FloatArray,
    images: Sequence[Image],
    measures: FloatArray,
    embed: Callable[[Sequence[Image]], FloatArray],
) -> Pictures:
    return Pictures(
        times, embed(images).astype(np.float16), measures, np.stack(list(map(_thumbnail, images)))
    )


def _thumbnail(image: Image) -> Image:
    return np.asarray(cv2.resize(_grey(image), THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA), np.uint8)


def _grey(image: Image) -> Image:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)


def _motion(before: Image, after: Image) -> tuple[float, float]:
    """In pixels: how far the background moved, and how far the rest moved against it."""
    if min(before.shape) < 32:  # Too thin for the flow's patches.
        return 0.0, 0.0
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    finder.setFinestScale(1)
    grid = (slice(_GRID_PIXELS // 2, None, _GRID_PIXELS),) * 2
    flow = finder.calc(before, after, np.zeros((*before.shape, 2), np.float32))[grid]
    # Blank walls show no motion, and a fisheye's black border never moves, so both are left out.
    window = np.ones((5, 5), np.uint8)
    darkest = cv2.erode(before, window)[grid]
    textured = (cv2.dilate(before, window)[grid] - darkest > _TEXTURED_GRADIENT) & (darkest > _BLACK_LEVEL)
    if textured.sum() < 12:
        return 0.0, 0.0
    moved = flow[textured]
    places = np.column_stack([*np.nonzero(textured), np.ones(len(moved))])
    background = np.broadcast_to(np.median(moved, axis=0), moved.shape)
    for _ in range(2):
        against = np.linalg.norm(moved - background, axis=1)
        agree = against <= np.quantile(against, 0.6)
        background = places @ np.linalg.lstsq(places[agree], moved[agree])[0]
    against = np.linalg.norm(moved - background, axis=1)
    return float(np.median(np.linalg.norm(background, axis=1))), float(against.sum() / textured.size)
