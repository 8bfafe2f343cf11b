"""Where the subject is in a fixed camera's picture, found by how it differs from the background."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from inference.arrays import FloatArray, Image
from resources import HEADS

# Set by hand. It is all cached, so a change needs a new version in app/workflows/scoring/tripods.py.
_BACKGROUND_SAMPLES = 120  # The background is estimated afresh this often, since light and props change.
_NEARBY_SAMPLES = 4  # On each side. Recent motion is the difference from these.
_MOTION_BONUS, _MOTION_CAP = 0.3, 2  # Times the recent motion: added to a pixel's difference, and its limit.
# In grey levels: noise and compression lie below the first, and a pixel is surely foreground at the second.
_DOUBTFUL_CHANGE = 4, 16
_LEAST_CHANGE, _LEAST_SHARE_OF_PEAK = 6.0, 0.2  # For a pixel to count towards the box.
# What moves within this share of an edge counts less. A camera is aimed at its subject, and bystanders, lamps
# and traffic are at the edges.
_MARGIN = 0.25
_CROP_MARGIN, _SMALLEST_CROP = 1.25, 0.3  # Times the box's longer side, and times the picture's height.
CROP_PIXELS = 160  # SigLIP2 then costs half as much as at its own size. At 128 it tells a face less well.
PERSON_HEAD = HEADS / "view_person.safetensors"


class Movement(NamedTuple):
    """What moves in each sample. Every value is from 0 to 1, and all are 0 where nothing moves."""

    boxes: FloatArray  # (samples, 4): left, top, right and bottom of the main thing that moves.
    inset: FloatArray  # How far that thing is from the edges. Less if the top edge cuts it off.
    area: (
        FloatArray  # The share of the picture that moves. It has no threshold, so it is steadier than a box.
    )


def find_movement(thumbnails: Image) -> Movement:
    parts = np.array_split(thumbnails, max(round(len(thumbnails) / _BACKGROUND_SAMPLES), 1))
    foreground = np.concatenate([_foreground(part.astype(np.float32)) for part in parts])
    certainty = np.interp(foreground, _DOUBTFUL_CHANGE, (0, 1))
    inset = np.outer(*map(_inset, thumbnails.shape[1:]))
    boxes, insets = np.zeros((len(thumbnails), 4)), np.zeros(len(thumbnails))
    for row, (changed, certain) in enumerate(zip(foreground, certainty, strict=True)):
        if (region := _main_region(changed, certain * inset)).any():
            rows, columns = np.nonzero(region)
            corners = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
            boxes[row] = corners / np.tile(region.shape[::-1], 2)
            # A head that only touches the top is narrow there, and a body that the edge cuts through is wide.
            cut_off = region[0].sum() / region.sum(axis=1).max()
            insets[row] = np.average(inset[region], weights=certain[region]) * (1 - cut_off)
    return Movement(boxes, insets, (certainty * inset).mean(axis=(1, 2)))


def subject_crop(image: Image, box: FloatArray, *, turned: bool) -> Image:
    """A square around the box, with room for a head or hands that kept still. With no box, the middle.

    The model scores a picture and its mirror image differently. So the crop is mirrored, if need be, to have
    its brighter half on the left, or on the right if `turned`. Footage that was saved mirrored then gives the
    same crops, and turning every other one cancels the model's bias for a side.
    """
    height, width = image.shape[:2]
    left, top, right, bottom = (box if box.any() else np.array([0, 0, 1, 1])) * (width, height, width, height)
    side = round(
        min(max(_CROP_MARGIN * max(right - left, bottom - top), _SMALLEST_CROP * height), height, width)
    )
    x = min(max(round((left + right - side) / 2), 0), width - side)
    y = min(max(round((top + bottom - side) / 2), 0), height - side)
    square = image[y : y + side, x : x + side]
    crop = np.asarray(cv2.resize(square, (CROP_PIXELS, CROP_PIXELS), interpolation=cv2.INTER_AREA), np.uint8)
    left_half, right_half = np.split(crop, 2, axis=1)
    return crop if (left_half.mean() > right_half.mean()) != turned else np.ascontiguousarray(crop[:, ::-1])


def person_scores(vectors: FloatArray) -> FloatArray:
    """For SigLIP2's vectors of crops: how much more like a person than a place, in 100ths of a cosine."""
    return np.asarray(vectors.astype(np.float32) @ _person_direction())


@cache
def _person_direction() -> FloatArray:
    return load_file(PERSON_HEAD)["person"]


def _inset(pixels: int) -> FloatArray:
    places = (np.arange(pixels) + 0.5) / pixels
    return np.minimum(np.minimum(places, 1 - places) / _MARGIN, 1)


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


def _main_region(foreground: FloatArray, worth: FloatArray) -> NDArray[np.bool_]:
    """The connected part of the foreground whose pixels are worth most."""
    peak = float((foreground * worth).max())
    mask = foreground > max(_LEAST_CHANGE, _LEAST_SHARE_OF_PEAK * peak)
    if not mask.any():
        return mask
    _, regions = cv2.connectedComponents(cv2.dilate(mask.astype(np.uint8), np.ones((3, 1), np.uint8)))
    totals = np.bincount(regions[mask].astype(np.intp), (foreground * worth)[mask])
    return np.asarray(mask & (regions == totals.argmax()))
