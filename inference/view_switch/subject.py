"""Where the subject is in a fixed camera's picture: the largest thing that is not the empty scene."""

import cv2
import numpy as np

from inference.arrays import FloatArray, Image

_SCENE_SAMPLES = 120  # The empty scene is learned afresh this often, since light and props change.
_NEARBY_SAMPLES = 4
_LEAST_CHANGE = 6.0  # In grey levels. Noise and compression lie below it.
CROP_PIXELS = 160  # SigLIP2 then costs half as much as at its own size, and does as well.


def subject_boxes(thumbnails: Image) -> FloatArray:
    """(samples, 4): left, top, right and bottom, from 0 to 1. All zero where nothing stirs."""
    parts = np.array_split(thumbnails, max(round(len(thumbnails) / _SCENE_SAMPLES), 1))
    return np.array([_box(found) for part in parts for found in _presence(part.astype(np.float32))])


def subject_crop(image: Image, box: FloatArray) -> Image:
    """A square around the box, with room for a head or hands that kept still."""
    height, width = image.shape[:2]
    left, top, right, bottom = box * (width, height, width, height)
    side = round(min(max(1.25 * max(right - left, bottom - top), 0.3 * height), height, width))
    x = min(max(round((left + right - side) / 2), 0), width - side)
    y = min(max(round((top + bottom - side) / 2), 0), height - side)
    square = image[y : y + side, x : x + side]
    return np.asarray(cv2.resize(square, (CROP_PIXELS, CROP_PIXELS), interpolation=cv2.INTER_AREA), np.uint8)


def _presence(pictures: FloatArray) -> FloatArray:
    apart = pictures - np.median(pictures, axis=0)
    apart -= np.median(apart, axis=(1, 2), keepdims=True)  # A change of exposure is no subject.
    # Someone who mostly stays put becomes part of the scene, and leaves a ghost. But a ghost does not stir.
    padded = np.pad(apart, ((_NEARBY_SAMPLES,) * 2, (0, 0), (0, 0)), "reflect")
    stirring = np.mean(
        [np.abs(padded[i : i + len(apart)] - apart) for i in range(2 * _NEARBY_SAMPLES + 1)], 0
    )
    return np.asarray(np.minimum(np.abs(apart) + 0.3 * stirring, 2 * stirring))


def _box(presence: FloatArray) -> FloatArray:
    lit = presence > max(_LEAST_CHANGE, 0.2 * float(presence.max()))
    if not lit.any():
        return np.zeros(4)
    _, blobs = cv2.connectedComponents(cv2.dilate(lit.astype(np.uint8), np.ones((3, 1), np.uint8)))
    rows, columns = np.nonzero(
        lit & (blobs == np.bincount(blobs[lit].astype(np.intp), presence[lit]).argmax())
    )
    corners = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
    return np.asarray(corners / np.tile(presence.shape[::-1], 2))
