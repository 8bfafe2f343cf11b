"""Making any decoded frame upright, square-pixelled, and of the size and colours asked for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from typing import cast

import numpy as np
from av.video.frame import VideoFrame

from app.base.arrays import Image
from app.edit.output.crop_geometry import kept_shares
from app.edit.output.framing import fitted
from app.media.picture.colour import SDR, Colour, colour_of, table_between
from app.media.picture.filters import FilterChain, Step, layout_of

_MATRIX_NAMES = {1: "bt709", 4: "fcc", 6: "bt601", 7: "smpte240m", 9: "bt2020"}


class Fit(Enum):
    INSIDE = auto()  # All of the picture, with black bars.
    FILL = auto()  # No bars, with the picture's edges cut off.
    OWN_SHAPE = auto()  # All of the picture and no bars, so possibly smaller one way.


@dataclass(frozen=True)
class Target:
    width: int
    height: int
    fit: Fit = Fit.INSIDE
    rgb: bool = False  # Otherwise as `colour` says, for an encoder.
    centre: tuple[float, float] = (0.5, 0.5)  # Of what a crop keeps: across and down, from 0 to 1.
    colour: Colour = SDR
    zoom: float = 1.0
    trim: float = 1.0  # The share of each side that is left, before the zoom, once a lens's border is gone.

    @property
    def crops(self) -> bool:
        return self.fit is Fit.FILL or self.zoom > self.trim


def upright_size(frame: VideoFrame, pixel_aspect: Fraction) -> tuple[int, int]:
    size = round(frame.width * pixel_aspect), frame.height
    return size[::-1] if _is_on_its_side(frame) else size


def to_image(frame: VideoFrame) -> Image:
    return cast(Image, np.ascontiguousarray(frame.to_ndarray()))


class Conformer:
    """Conforms the frames of one stream."""

    def __init__(self, target: Target, pixel_aspect: Callable[[VideoFrame], Fraction]) -> None:
        self.target, self._pixel_aspect = target, pixel_aspect
        self._chains: dict[object, FilterChain] = {}

    def aim(self, target: Target) -> None:
        """Change the target. The filters are rebuilt unless only the crop's centre has moved."""
        if replace(target, centre=self.target.centre) != self.target:
            self._chains.clear()
        self.target = target

    def __call__(self, frame: VideoFrame) -> VideoFrame:
        kind = layout_of(frame), frame.interlaced_frame
        if kind not in self._chains:
            self._chains[kind] = FilterChain(frame, self._steps(frame))
        if self.target.crops:
            self._chains[kind].adjust(0, _crop_corner(frame, self.target.centre))
        (conformed,) = self._chains[kind].run(frame)
        return conformed

    def _steps(self, frame: VideoFrame) -> list[Step]:
        target, source, wanted = self.target, colour_of(frame), self.target.colour
        box, size = (target.width, target.height), upright_size(frame, self._pixel_aspect(frame))
        shares = _kept_shares(target, size)
        kept = size[0] * shares[0], size[1] * shares[1]
        width, height = box if target.fit is Fit.FILL else fitted(kept, box)
        across, down = (height, width) if _is_on_its_side(frame) else (width, height)
        scale = {
            "w": str(across),
            "h": str(down),
            "flags": "area" if target.rgb and across * 2 * target.zoom < frame.width else "bicubic",
            "in_color_matrix": _MATRIX_NAMES[source.matrix],
        }
        encoded = {
            "out_color_matrix": _MATRIX_NAMES[wanted.matrix],
            "out_range": "pc" if wanted.full_range else "tv",
        }
        encoded = {} if target.rgb else encoded
        steps = [_crop(frame, shares)] if target.crops else []
        # The lookup table converts primaries and transfer. Reset those tags, or the scaler would refuse some
        # values and convert others itself.
        steps.append(_tags(SDR))
        # Analysis has no neighbouring frames to deinterlace with, so it keeps one field.
        if frame.interlaced_frame:
            steps.append(("field", {"type": "top"}))
        if table := table_between(source, wanted):
            steps += [("scale", scale), ("format", {"pix_fmts": "gbrp10le"}), ("lut3d", {"file": str(table)})]
            steps.append(("scale", encoded))
        else:
            steps.append(("scale", scale | encoded))
        steps += [
            ("format", {"pix_fmts": "rgb24" if target.rgb else wanted.pixel_format}),
            *_rotation_steps(frame),
        ]
        if target.fit is Fit.INSIDE and (width, height) != box:
            steps.append(("pad", {"w": str(target.width), "h": str(target.height), "x": "-1", "y": "-1"}))
        return [*steps, _tags(wanted), ("setsar", {"sar": "1"})]


def is_stored_upright(frame: VideoFrame) -> bool:
    return not _rotation_steps(frame)


def _tags(colour: Colour) -> Step:
    return "setparams", {"color_primaries": f"{colour.primaries:d}", "color_trc": f"{colour.transfer:d}"}


def _kept_shares(target: Target, size: tuple[int, int]) -> tuple[float, float]:
    """Of the upright picture's width and height."""
    fills, box = target.fit is Fit.FILL, (target.width, target.height)
    # On whole pixels, so that a picture of nearly the frame's shape loses no sliver.
    width, height = fitted(box, size) if fills else box
    return kept_shares(size[0] / size[1], width / height, fills=fills, zoom=target.zoom, trim=target.trim)


def _crop(frame: VideoFrame, shares: tuple[float, float]) -> Step:
    """The crop comes before scaling, so that no time is spent scaling what is cut off."""
    across, down = shares[::-1] if _is_on_its_side(frame) else shares
    width, height = max(round(frame.width * across), 1), max(round(frame.height * down), 1)
    return "crop", {"w": str(width), "h": str(height), "exact": "1"}


def _crop_corner(frame: VideoFrame, centre: tuple[float, float]) -> dict[str, str]:
    """In the picture as it is stored. The filter keeps the crop within the picture."""
    a, b, c, d = _display_matrix(frame)
    sideways = _is_on_its_side(frame)
    signs = (c, b) if sideways else (a, d)
    unflipped = [1 - place if sign < 0 else place for place, sign in zip(centre, signs, strict=True)]
    x, y = unflipped[::-1] if sideways else unflipped
    return {"x": f"{x:.5f}*iw-ow/2", "y": f"{y:.5f}*ih-oh/2"}


def _display_matrix(frame: VideoFrame) -> tuple[int, int, int, int]:
    """a, b, c, d, which show the stored pixel (x, y) at (a·x + c·y, b·x + d·y)."""
    data = frame.side_data.get("DISPLAYMATRIX")
    if data is None:
        return 1, 0, 0, 1
    a, b, _, c, d = np.frombuffer(bytes(data), np.int32)[:5].tolist()
    return a, b, c, d


def _is_on_its_side(frame: VideoFrame) -> bool:
    a, b, _, _ = _display_matrix(frame)
    return abs(b) > abs(a)


def _rotation_steps(frame: VideoFrame) -> list[Step]:
    a, b, c, d = _display_matrix(frame)
    sideways = _is_on_its_side(frame)
    across, down = (c, b) if sideways else (a, d)
    steps: list[tuple[bool, Step]] = [
        (sideways, ("transpose", {"dir": "cclock_flip"})),
        (across < 0, ("hflip", {})),
        (down < 0, ("vflip", {})),
    ]
    return [step for needed, step in steps if needed]
