"""What steers the choice of keeps, besides the highlight score: the user's settings, and other evidence."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

Stretch = tuple[float, float]  # From and to, in seconds of take time.

_MOST_SECONDS = 10**7


@dataclass(frozen=True)
class ReelTaste:
    query: str = ""
    model: str = ""  # The name of a highlight model that the user taught. Empty for the one that ships.
    tighten: bool = False  # Leave out dead air.


@dataclass(frozen=True)
class Moments:
    matches: tuple[float, ...] = ()  # How well each step fits the query, from 0 to 1.
    looks: tuple[int, ...] = ()  # Each step's cluster. Steps that show much the same view share one.
    changes: tuple[Stretch, ...] = ()  # Somewhere in each, the footage goes from one shot to another.
    dead_air: tuple[Stretch, ...] = ()  # With neither speech nor work. Found only when tightening.
    hilights: tuple[float, ...] = ()  # When a camera's HiLight button was pressed, in take time.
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
