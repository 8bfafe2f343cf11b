"""Finding the circle that a fisheye lens lights, where the rest of the picture is black."""

from contextlib import closing

import numpy as np
lazy import cv2

from app.base.arrays import FloatArray
from app.edit.finish import Lens
from app.edit.take import MediaFile
from app.media.picture.conform import Fit, Target, to_image
from app.media.picture.frames import FrameReader

_SMALL = Target(192, 192, Fit.OWN_SHAPE, rgb=True)
_SAMPLES = 7
# In levels of the brightest primary.
_BLACKEST_CORNER = 28
_LIT = 10  # Above the corners.
_GLARE = 0.12  # A bright scene spills into the border: up to this share of its level, or of the area.
# Lengths are in the picture's shorter side.
_CORNER = 0.04
_LEAST_RADIUS = 0.45  # A lens's circle fills the sensor. A smaller one is a lit thing in a dark room.
_MOST_OFF_CENTRE = 0.08
_MOST_UNROUND = 0.012
_EDGE_WIDTH = 0.06  # Within this a border gives way to the picture. A vignette takes several times as far.
_LEAST_BRIGHTNESS_AT_EDGE = 0.35  # Against the picture as a whole.


def find_lens(media: MediaFile) -> Lens | None:
    """Most files have a lit corner, which costs one keyframe to see."""
    with closing(FrameReader(media)) as reader:

        def brightness(sample: int) -> FloatArray:
            time = reader.keyframe_at(media.duration * (2 * sample + 1) / (2 * _SAMPLES))
            return np.asarray(to_image(reader.frame_at(time, _SMALL, until=time)).max(axis=2), np.float32)

        middle = brightness(_SAMPLES // 2)
        if max(_corners(middle)) > _BLACKEST_CORNER:
            return None
        pictures = [one for one in map(brightness, range(_SAMPLES)) if one.shape == middle.shape]
    # A border is black in every frame, and what the lens sees is lit in some.
    return lens_in(np.percentile(pictures, 80, axis=0))


def lens_in(brightness: FloatArray) -> Lens | None:
    (height, width), side = brightness.shape, min(brightness.shape)
    corners = _corners(brightness)
    level = brightness - np.median(corners)
    is_lit = level > max(_LIT, _GLARE * float(np.percentile(level, 75)))
    # Opening removes a clock or a logo that the camera wrote on the border.
    lit = cv2.morphologyEx(is_lit.astype(np.uint8), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    if max(corners) > _BLACKEST_CORNER or not (circle := _outline_circle(np.asarray(lit))):
        return None
    x, y, radius = circle
    if radius < _LEAST_RADIUS * side or np.hypot(x - width / 2, y - height / 2) > _MOST_OFF_CENTRE * side:
        return None
    rows, columns = np.indices(brightness.shape) + 0.5
    depth = (radius - np.hypot(columns - x, rows - y)) / side  # How far inside the circle each pixel is.
    if (depth[:: height - 1, :: width - 1] > -_CORNER).any() or lit[depth < -0.02].mean() > _GLARE:
        return None

    def ring(inside_by: float) -> float:
        return float(np.median(level[abs(depth - inside_by) < 1 / side]))

    full = ring(_EDGE_WIDTH)
    if full < max(2 * _LIT, _LEAST_BRIGHTNESS_AT_EDGE * np.percentile(level[depth > 0], 75)):
        return None
    dim = next(one for one in np.linspace(0, _EDGE_WIDTH, 13) if ring(one) >= 0.6 * full)
    usable = radius - dim * side - 1.5  # In pixels. The edge is blurred over one or two.
    return Lens(round(x / width, 3), round(y / height, 3), round(float(usable) / height, 3))


def _corners(brightness: FloatArray) -> list[float]:
    size = max(round(_CORNER * min(brightness.shape)), 1)
    ends = slice(size), slice(-size, None)
    return [float(np.percentile(brightness[rows, columns], 30)) for rows in ends for columns in ends]


def _outline_circle(lit: np.ndarray) -> tuple[float, float, float] | None:
    """The centre and the radius, in pixels, if what is lit has a round outline."""
    if not lit.any():
        return None
    # Something dark at the edge of the view makes a dent in the outline, which the hull bridges.
    outline = np.zeros(lit.shape, np.uint8)
    cv2.polylines(outline, [cv2.convexHull(cv2.findNonZero(lit))], True, (1,))
    points = np.argwhere(outline[2:-2, 2:-2])[:, ::-1] + 2.5  # Without the picture's own edges.
    if len(points) < min(lit.shape) / 2:
        return None
    near = points
    for _ in range(3):  # Least squares, each time without the points that fitted worst.
        terms = np.column_stack([2 * near, np.ones(len(near))])
        *centre, rest = np.linalg.lstsq(terms, (near**2).sum(axis=1))[0].tolist()
        radius = float(np.sqrt(max(rest + np.dot(centre, centre), 0)))
        errors = abs(np.linalg.norm(points - centre, axis=1) - radius)
        near = points[errors <= np.percentile(errors, 75)]
    return (
        (centre[0], centre[1], radius) if np.percentile(errors, 75) < _MOST_UNROUND * min(lit.shape) else None
    )
