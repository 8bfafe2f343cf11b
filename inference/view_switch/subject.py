"""Where the subject is in a fixed camera's picture: the largest thing that differs from the background."""

import cv2
import numpy as np

from inference.arrays import FloatArray, Image

# Set by hand. Boxes are cached, so a change here needs a new version in app/workflows/scoring/tripods.py.
_BACKGROUND_SAMPLES = 120  # The background is estimated afresh this often, since light and props change.
_NEARBY_SAMPLES = 4  # On each side. Recent motion is the difference from these.
_MOTION_BONUS, _MOTION_CAP = 0.3, 2  # Times the recent motion: added to a pixel's difference, and its limit.
_LEAST_SHARE_OF_PEAK = 0.2
_CROP_MARGIN, _SMALLEST_CROP = 1.25, 0.3  # Times the box's longer side, and times the picture's height.
_LEAST_CHANGE = 6.0  # In grey levels. Noise and compression lie below it.
CROP_PIXELS = 160  # SigLIP2 then costs half as much as at its own size, and does as well.


def subject_boxes(thumbnails: Image) -> FloatArray:
    """(samples, 4): left, top, right and bottom, from 0 to 1. All zero where nothing moves."""
    parts = np.array_split(thumbnails, max(round(len(thumbnails) / _BACKGROUND_SAMPLES), 1))
    return np.array([_box(found) for part in parts for found in _foreground(part.astype(np.float32))])


def subject_crop(image: Image, box: FloatArray) -> Image:
    """A square around the box, with room for a head or hands that kept still."""
    height, width = image.shape[:2]
    left, top, right, bottom = box * (width, height, width, height)
    side = round(
        min(max(_CROP_MARGIN * max(right - left, bottom - top), _SMALLEST_CROP * height), height, width)
    )
    x = min(max(round((left + right - side) / 2), 0), width - side)
    y = min(max(round((top + bottom - side) / 2), 0), height - side)
    square = image[y : y + side, x : x + side]
    return np.asarray(cv2.resize(square, (CROP_PIXELS, CROP_PIXELS), interpolation=cv2.INTER_AREA), np.uint8)


def _foreground(pictures: FloatArray) -> FloatArray:
    """For each pixel, in grey levels: how strongly it belongs to something that moves."""
    difference = pictures - np.median(pictures, axis=0)
    difference -= np.median(difference, axis=(1, 2), keepdims=True)  # Ignores a change of exposure.
    # A person who stands still ends up in the median frame. Requiring recent motion ignores that imprint.
    padded = np.pad(difference, ((_NEARBY_SAMPLES,) * 2, (0, 0), (0, 0)), "reflect")
    motion = np.mean(
        [np.abs(padded[i : i + len(difference)] - difference) for i in range(2 * _NEARBY_SAMPLES + 1)], 0
    )
    return np.asarray(np.minimum(np.abs(difference) + _MOTION_BONUS * motion, _MOTION_CAP * motion))


def _box(foreground: FloatArray) -> FloatArray:
    """Around the connected region that has the most foreground."""
    mask = foreground > max(_LEAST_CHANGE, _LEAST_SHARE_OF_PEAK * float(foreground.max()))
    if not mask.any():
        return np.zeros(4)
    _, blobs = cv2.connectedComponents(cv2.dilate(mask.astype(np.uint8), np.ones((3, 1), np.uint8)))
    rows, columns = np.nonzero(
        mask & (blobs == np.bincount(blobs[mask].astype(np.intp), foreground[mask]).argmax())
    )
    corners = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
    return np.asarray(corners / np.tile(foreground.shape[::-1], 2))
