"""What steers the choice of keeps, besides the highlight score: the user's settings, and other evidence."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, pairwise

import numpy as np

Stretch = tuple[float, float]  # From and to, in seconds of take time.

_MOST_SECONDS = 10**7


class Blemish(StrEnum):
    """The kinds of thing that cleaning takes out."""

    FILLER = "fillers"
    FLUFF = "fluffs"  # A false start, a line that is said again, or a remark about one.
    PAUSE = "pauses"


@dataclass(frozen=True)
class Cleanup:
    """A drop that cleaning proposes. Its edges may move between `core` and `room`."""

    kind: Blemish
    reason: str
    span: Stretch  # What leaves a natural gap between the words on each side.
    core: Stretch  # What must go: the unwanted sound, or the middle of a pause.
    room: Stretch  # What may go: all up to the sounds on each side.

    def __post_init__(self) -> None:
        times = [0, self.room[0], self.span[0], *self.core, self.span[1], self.room[1], _MOST_SECONDS]
        if not all(a <= b for a, b in pairwise(times)):
            raise ValueError("a cleanup's core must lie within its span, and that within its room")

    @classmethod
    def rounded(cls, kind: Blemish, reason: str, *stretches: Stretch) -> Cleanup:
        return cls(kind, reason, *((max(round(a, 3), 0.0), round(b, 3)) for a, b in stretches))


@dataclass(frozen=True)
class ReelTaste:
    query: str = ""
    model: str = ""  # The name of a highlight model that the user taught. Empty for the one that ships.
    tighten: bool = False  # Leave out dead air.
    clean: bool = False  # Leave out fillers, fluffs and long pauses...
    left_in: tuple[Blemish, ...] = ()  # ...except for these kinds.


@dataclass(frozen=True)
class Moments:
    matches: tuple[float, ...] = ()  # How well each step fits the query, from 0 to 1.
    looks: tuple[int, ...] = ()  # Each step's cluster. Steps that show much the same view share one.
    changes: tuple[Stretch, ...] = ()  # Somewhere in each, the footage goes from one shot to another.
    dead_air: tuple[Stretch, ...] = ()  # With neither speech nor work. Found only when tightening.
    hilights: tuple[float, ...] = ()  # When a camera's HiLight button was pressed, in take time.
    cleanups: tuple[Cleanup, ...] | None = None  # Of every kind. None until the speech has been recognised.
    # These two are gathered only for a take of one camera, in take time.
    cuts: tuple[float, ...] = ()  # The first timeline frame of each shot that the footage already has.
    # Where an export can start to copy. Empty if it can start anywhere, or can never copy.
    keyframes: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        ordered = [
            list(chain(*self.changes)),
            list(chain(*self.dead_air)),
            self.hilights,
            self.cuts,
            self.keyframes,
        ]
        if any((np.diff([0, *times, _MOST_SECONDS]) >= 0).mean() < 1 for times in ordered):
            raise ValueError("times must be in order, and within the take")
        if not all(0 <= match <= 1 for match in self.matches):
            raise ValueError("matches must lie between 0 and 1")
        if not all(0 <= look < _MOST_SECONDS for look in self.looks):
            raise ValueError("looks must be counted from 0")
