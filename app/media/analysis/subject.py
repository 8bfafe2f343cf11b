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
_SUBJECT_RADIUS = 0.12  # Of the longer side: about half a person, or a pair of hands and their work.
_CERTAIN_CHANGE = (
    0.05  # The change that gives full certainty, in grey levels averaged over the whole picture.
)
_GRID_PIXELS = 12
_LEAST_SHIFT_PIXELS = 0.5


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
            across, down, certainty = (round(value, 3) for value in found)
            yield Sighting(second, across, down, certainty)


def locate(before: Image, after: Image) -> tuple[float, float, float]:
    """The subject's horizontal position, its vertical position and the certainty, each from 0 to 1."""
    change = _subject_change(before, after)
    if not change.any():
        return 0.5, 0.5, 0.0
    height, width = change.shape
    radius = _SUBJECT_RADIUS * max(height, width)
    # Take the place with the most change. The centroid of all change could be the gap between two people.
    x, y = cv2.minMaxLoc(cv2.GaussianBlur(change, (0, 0), radius / 2, borderType=cv2.BORDER_CONSTANT))[3]
    rows, columns = np.indices(change.shape)
    near = change * (np.hypot(columns - x, rows - y) < 1.5 * radius)
    total = max(float(near.sum()), 1e-6)
    certainty = min(total / change.size / _CERTAIN_CHANGE, 1) * total / float(change.sum())
    across, down = (float((near * (index + 0.5)).sum()) / total for index in (columns, rows))
    return across / width, down / height, min(certainty, 1)


def _subject_change(before: Image, after: Image) -> FloatArray:
    """How much each pixel changed, beyond what the camera's motion and noise explain."""
    height, width = before.shape
    motion = _camera_motion(before, after)
    stabilised = cv2.warpAffine(
        after.astype(np.float32),
        motion,
        (width, height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(np.nan,),
    )
    # Compare each pixel with the range of its neighbours, so that an edge misaligned by a pixel does not
    # count.
    window = np.ones((3, 3), np.uint8)
    stabilised = stabilised - np.nanmedian(stabilised - before)  # Exposure may have changed.
    beyond = np.maximum(stabilised - cv2.dilate(before, window), cv2.erode(before, window) - stabilised)
    return np.asarray(np.clip(np.nan_to_num(beyond) - _NOISE_LEVELS, 0, 32), np.float32)


def _camera_motion(before: Image, after: Image) -> FloatArray:
    """An affine matrix.

    It is fitted to a grid of points, since detected corners could all lie on the subject.
    """
    no_motion = np.eye(2, 3)
    height, width = before.shape
    grid = np.mgrid[_GRID_PIXELS // 2 : width : _GRID_PIXELS, _GRID_PIXELS // 2 : height : _GRID_PIXELS]
    points = np.ascontiguousarray(grid.reshape(2, -1).T, np.float32)
    if not len(points):
        return no_motion
    moved, status, _ = cv2.calcOpticalFlowPyrLK(before, after, points, points.copy())
    tracked = np.asarray(status, bool).ravel()
    shifted = tracked & (np.linalg.norm(moved - points, axis=1) > _LEAST_SHIFT_PIXELS)
    if shifted.sum() < max(len(points) / 2, 4):
        return no_motion
    motion, _ = cv2.estimateAffine2D(points[tracked], moved[tracked], ransacReprojThreshold=1.0)
    return no_motion if motion is None else np.asarray(motion)
