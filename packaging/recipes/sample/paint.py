"""A small painter's-algorithm renderer. Lengths are metres, z is up, and colours are 8-bit RGB."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Vec = NDArray[np.float64]
Image = NDArray[np.uint8]
Colour = tuple[int, int, int]

WIDTH, HEIGHT = 1280, 720  # Twice the video's size: shrinking it smooths the edges.
NEAR_M = 0.05
UP = np.array([0.0, 0.0, 1.0])
TO_LIGHT = np.array([-0.36, -0.48, 0.8])


def vec(*values: float) -> Vec:
    return np.array(values, dtype=float)


def unit(direction: Vec) -> Vec:
    return direction / float(np.linalg.norm(direction))


def axes(forward: Vec, roll_rad: float = 0.0) -> Vec:
    """Rows that point right, down and forward."""
    right = unit(np.cross(forward, UP))
    right = right * np.cos(roll_rad) + np.cross(unit(forward), right) * np.sin(roll_rad)
    return np.array([right, np.cross(unit(forward), right), unit(forward)])


class Camera:
    def __init__(self, position: Vec, rotation: Vec, field_deg: float) -> None:
        self.position = position
        self.focal_px = WIDTH / 2 / np.tan(np.radians(field_deg) / 2)
        lens = np.array([[self.focal_px, 0, WIDTH / 2], [0, self.focal_px, HEIGHT / 2], [0, 0, 1]])
        self.matrix = lens @ rotation

    def project(self, points: Vec) -> Vec:
        """Homogeneous pixels, whose last coordinate is the depth."""
        return np.asarray((points - self.position) @ self.matrix.T)

    def paint(self, image: Image, layers: list[list[Shape]]) -> Image:
        """Paint the layers in their order, and each from its furthest shape to its nearest."""
        for layer in layers:
            for shape in sorted(layer, key=lambda shape: -np.linalg.norm(shape.anchor - self.position)):
                shape.draw(image, self)
        return image


def fill(image: Image, pixels: Vec, colour: ArrayLike) -> None:
    sixteenths = np.rint(pixels * 16).astype(np.int32)
    cv2.fillConvexPoly(image, sixteenths, np.asarray(colour).tolist(), cv2.LINE_AA, shift=4)


@dataclass
class Face:
    """A convex polygon, seen from its anticlockwise side. A texture's top left is at the first corner."""

    corners: Vec
    anchor: Vec
    colour: Colour = (255, 255, 255)
    texture: Image | None = None

    def draw(self, image: Image, camera: Camera) -> None:
        down, across = self.corners[1] - self.corners[0], self.corners[-1] - self.corners[0]
        normal = unit(np.cross(down, across))
        if normal @ (camera.position - self.corners[0]) <= 0:
            return
        seen, kept = camera.project(self.corners), []
        for a, b in zip(seen, np.roll(seen, -1, axis=0), strict=True):
            if a[2] > NEAR_M:
                kept.append(a)
            if (a[2] > NEAR_M) != (b[2] > NEAR_M):
                kept.append(a + (b - a) * (NEAR_M - a[2]) / (b[2] - a[2]))
        if not kept:
            return
        pixels = np.array([point[:2] / point[2] for point in kept])
        if self.texture is None:
            fill(image, pixels, np.array(self.colour) * (0.84 + 0.2 * normal @ TO_LIGHT))
            return
        mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        fill(mask, pixels, [255])
        x, y, width, height = cv2.boundingRect(mask)
        if width and height:
            rows, columns = self.texture.shape[:2]
            plane = np.column_stack([(seen[-1] - seen[0]) / columns, (seen[1] - seen[0]) / rows, seen[0]])
            plane = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ plane
            warped = cv2.warpPerspective(
                self.texture, plane, (width, height), borderMode=cv2.BORDER_REPLICATE
            )
            area = np.s_[y : y + height, x : x + width]
            cv2.copyTo(warped, mask[area], image[area])


@dataclass
class Limb:
    """A tapered rod with round ends, which is a ball when the ends meet."""

    start: Vec
    end: Vec
    radii: tuple[float, float]
    colour: Colour

    @property
    def anchor(self) -> Vec:
        return (self.start + self.end) / 2

    def draw(self, image: Image, camera: Camera) -> None:
        seen = camera.project(np.array([self.start, self.end]))
        if seen[:, 2].min() < NEAR_M:
            return
        centres, radii = seen[:, :2] / seen[:, 2:], self.radii * (camera.focal_px / seen[:, 2])
        turn = np.linspace(0, 2 * np.pi, 40)
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        # Smaller and brighter copies, each moved towards the light, make it look round.
        for inset in np.linspace(0, 0.4, int(np.clip(radii.max() / 4, 2, 8))):
            rims = centres[:, None] + radii[:, None, None] * (circle * (1 - inset) - inset * vec(0.4, 0.5))
            hull = cv2.convexHull(rims.reshape(-1, 2).astype(np.float32))
            fill(image, np.asarray(hull, float), np.array(self.colour) * (0.84 + 0.25 * np.sqrt(inset)))


Shape = Face | Limb


def ball(centre: Vec, radius: float, colour: Colour) -> Limb:
    return Limb(centre, centre, (radius, radius), colour)


def box(base: Vec, size: Vec, colour: Colour, turn_rad: float = 0.0, taper: float = 1.0) -> list[Shape]:
    """A box that stands on `base`, or a pyramid when its top tapers away."""
    cos, sin = np.cos(turn_rad), np.sin(turn_rad)
    ring = np.array([[-1, 1, 0], [-1, -1, 0], [1, -1, 0], [1, 1, 0]]) * size / 2
    ring = ring @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    low, high = base + ring, base + ring * taper + UP * size[2]
    sides = [np.array([high[i - 1], low[i - 1], low[i], high[i]]) for i in range(4)]
    return [Face(corners, base + UP * size[2] / 2, colour) for corners in [high, low[::-1], *sides]]


def panel(top_left: Vec, down: Vec, across: Vec, texture: Image) -> Face:
    corners = top_left + np.array([0 * down, down, down + across, across])
    return Face(corners, corners.mean(axis=0), texture=texture)
