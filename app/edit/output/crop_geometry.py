"""How much of a camera's picture a crop holds, and where in it the crop can go."""

import math
from dataclasses import dataclass
from functools import cached_property

from app.edit.finish import Lens

type Pair = tuple[float, float]  # Across and down, in widths and heights of the upright picture.

MIDDLE = 0.5, 0.5
_ROOM_TO_PAN = 0.92  # A crop whose corners touched the lens's circle could not move at all.


def kept_shares(aspect: float, frame_aspect: float, *, fills: bool, zoom: float, trim: float) -> Pair:
    """The share of the picture's width and height that is in the frame.

    A picture that does not fill the frame grows into its bars as it is zoomed.
    """
    limit, most = min if fills else max, min(trim / min(zoom, 1), 1)
    across, down = limit(frame_aspect / aspect, 1), limit(aspect / frame_aspect, 1)
    return min(across * trim / zoom, most), min(down * trim / zoom, most)


@dataclass(frozen=True)
class Geometry:
    """One file's picture in one film's frame."""

    aspect: float  # Of the upright picture.
    pixels: int  # In the whole picture.
    frame_size: tuple[int, int]
    fills: bool
    follows: bool  # The film's shape makes every crop follow the subject.
    lens: Lens | None

    @cached_property
    def trim(self) -> float:
        """How much the crop shrinks to leave out the lens's border."""
        if not self.lens:
            return 1.0
        across, down = self._shares(1, 1)
        radius = self.lens.radius * (_ROOM_TO_PAN if self.follows else 1)
        return round(min(2 * radius / math.hypot(across * self.aspect, down), 1), 4)

    @cached_property
    def sharpest_zoom(self) -> float:
        """Where one pixel of the source is one of the film. Under 1 if the picture is enlarged already."""
        across, down = self.shares(1)
        height = math.sqrt(self.pixels / self.aspect)
        ratio = max(across * height * self.aspect / self.frame_size[0], down * height / self.frame_size[1])
        return math.floor(ratio * 100 + 1e-6) / 100

    @property
    def middle(self) -> Pair:
        return (self.lens.across, self.lens.down) if self.lens else MIDDLE

    def shares(self, zoom: float) -> Pair:
        return self._shares(zoom, self.trim)

    def frame_extent(self, zoom: float) -> Pair:
        """Like `shares`, but with any bars."""
        across, down = self.shares(zoom)
        wider_by = self._frame_aspect / (self.aspect * across / down)
        return across * max(wider_by, 1), down / min(wider_by, 1)

    def within_picture(self, centre: Pair, zoom: float) -> Pair:
        across, down = (
            min(max(place, share / 2), 1 - share / 2)
            for place, share in zip(centre, self.shares(zoom), strict=True)
        )
        return across, down

    def within_lens(self, centre: Pair, zoom: float) -> Pair:
        """The nearest centre that shows no border. A move across comes before a move up or down."""
        if not (lens := self.lens):
            return centre

        def limited(offset: float, half_side: float, other_reach: float) -> float:
            most = max(math.sqrt(max(lens.radius**2 - other_reach**2, 0)) - half_side, 0)
            return min(max(offset, -most), most)

        across, down = self.shares(zoom)
        half_width, half_height = across * self.aspect / 2, down / 2
        right = limited((centre[0] - lens.across) * self.aspect, half_width, half_height)
        lower = limited(centre[1] - lens.down, half_height, half_width + abs(right))
        return lens.across + right / self.aspect, lens.down + lower

    @property
    def _frame_aspect(self) -> float:
        return self.frame_size[0] / self.frame_size[1]

    def _shares(self, zoom: float, trim: float) -> Pair:
        return kept_shares(self.aspect, self._frame_aspect, fills=self.fills, zoom=zoom, trim=trim)
