"""What callers give to sync, and what they get back. Importing this does not load SciPy."""

from dataclasses import dataclass
from fractions import Fraction

from app.edit.take import MediaFile, Sync

VERSION: int = 2  # Raise it whenever the same files may get another answer, because answers are cached.


@dataclass(frozen=True)
class Recording:
    """One unbroken recording. Each chapter starts where the one before it ends.

    Recordings with the same `device` share a clock and cannot overlap. "" is an unknown device.
    """

    device: str
    chapters: tuple[MediaFile, ...]
    is_placed: bool = False  # Those that have their places already are not compared with one another.


@dataclass(frozen=True)
class Placement:
    """Where a recording lies on its group's clock: group time = offset + source time * (1 + drift_ppm / 1e6).

    A recording that could not be synced is alone in its group. `doubt` then says why, as a clause that
    follows the file's name.
    """

    group: int
    offset: Fraction
    drift_ppm: float
    sync: Sync
    doubt: str = ""
