"""Finding the subject: the main thing that moves in a picture, once the camera's own motion is taken out."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from fractions import Fraction

import cv2
import numpy as np

from app.base.arrays import FloatArray, Image
from app.edit.finish import Sighting
from app.edit.take import MediaFile
from app.media.picture.conform import Fit, Target, to_image
from app.media.picture.frames import FrameReader

_SMALL = Target(256, 256, Fit.OWN_SHAPE, rgb=True)
_APART_SECONDS = Fraction(1, 5)
_NOISE_LEVELS = 8
_REACH = 0.12  # Of the longer side: about half a person, or a pair of hands and their work.
_SURE_CHANGE = 0.05  # Grey levels, averaged over the whole picture.
_GRID_PIXELS = 12
_STILL_PIXELS = 0.5


def sightings(media: MediaFile, seconds: Sequence[int]) -> Iterator[Sighting]:
    with closing(FrameReader(media)) as reader:
        for second in seconds:
            start = second + (1 - _APART_SECONDS) / 2
            before, after = (
                np.asarray(
                    cv2.cvtColor(to_image(reader.frame_at(time, _SMALL)), cv2.COLOR_RGB2GRAY), np.uint8
                )
                for time in (start, start + _APART_SECONDS)
            )
            found = locate(before, after) if before.shape == after.shape else (0.5, 0.5, 0.0)
            yield Sighting(second, *(round(value, 3) for value in found))


def locate(before: Image, after: Image) -> tuple[float, float, float]:
    """Across, down and certainty, each from 0 to 1."""
    change = _own_change(before, after)
    if not change.any():
        return 0.5, 0.5, 0.0
    height, width = change.shape
    reach = _REACH * max(height, width)
    # The busiest place, and not the mean of all: that may be the gap between two people.
    x, y = cv2.minMaxLoc(cv2.GaussianBlur(change, (0, 0), reach / 2, borderType=cv2.BORDER_CONSTANT))[3]
    rows, columns = np.indices(change.shape)
    near = change * (np.hypot(columns - x, rows - y) < 1.5 * reach)
    total = max(float(near.sum()), 1e-6)
    certainty = min(total / change.size / _SURE_CHANGE, 1) * total / float(change.sum())
    across, down = (float((near * (index + 0.5)).sum()) / total for index in (columns, rows))
    return across / width, down / height, min(certainty, 1)


def _own_change(before: Image, after: Image) -> FloatArray:
    height, width = before.shape
    motion = _camera_motion(before, after)
    steadied = cv2.warpAffine(
        after.astype(np.float32),
        motion,
        (width, height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(np.nan,),
    )
    # Against the range of each pixel's neighbours, so that an edge which is a pixel out does not count.
    window = np.ones((3, 3), np.uint8)
    steadied = steadied - np.nanmedian(steadied - before)  # Exposure may have changed.
    beyond = np.maximum(steadied - cv2.dilate(before, window), cv2.erode(before, window) - steadied)
    return np.asarray(np.clip(np.nan_to_num(beyond) - _NOISE_LEVELS, 0, 32), np.float32)


def _camera_motion(before: Image, after: Image) -> FloatArray:
    """An affine matrix. Points on a grid vote, so that a small subject full of corners cannot carry it."""
    still = np.eye(2, 3)
    height, width = before.shape
    grid = np.mgrid[_GRID_PIXELS // 2 : width : _GRID_PIXELS, _GRID_PIXELS // 2 : height : _GRID_PIXELS]
    points = np.ascontiguousarray(grid.reshape(2, -1).T, np.float32)
    if not len(points):
        return still
    moved, status, _ = cv2.calcOpticalFlowPyrLK(before, after, points, points.copy())
    tracked = np.asarray(status, bool).ravel()
    shifted = tracked & (np.linalg.norm(moved - points, axis=1) > _STILL_PIXELS)
    if shifted.sum() < max(len(points) / 2, 4):
        return still
    motion, _ = cv2.estimateAffine2D(points[tracked], moved[tracked], ransacReprojThreshold=1.0)
    return still if motion is None else np.asarray(motion)
