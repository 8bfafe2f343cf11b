"""Places recordings on a common clock, by their sound and their timecode."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from app.base.progress import OnProgress
from app.edit.take import MediaFile, Sync
from app.media.audio.levels import OnLevels
lazy from app.media.sync.place import placed  # SciPy is slow to import.

VERSION: int = 2  # Raise it whenever the same files may get another answer, because answers are cached.


@dataclass(frozen=True)
class Recording:
    """One unbroken recording. Each chapter starts where the one before it ends.

    Recordings with the same `device` share a clock and cannot overlap. "" is an unknown device.
    """

    device: str
    chapters: tuple[MediaFile, ...]


@dataclass(frozen=True)
class Placement:
    """group time = offset + source time * (1 + drift_ppm / 10**6).

    A recording that nothing places is alone in its group, and `doubt` says why, as a clause after its name.
    """

    group: int
    offset: Fraction
    drift_ppm: float
    sync: Sync
    doubt: str = ""


def line_up(
    recordings: Sequence[Recording], on_progress: OnProgress, on_levels: OnLevels = lambda *_: None
) -> list[Placement]:
    """One placement for each recording, in order. Each group's first recording is its reference.

    `on_levels` gets the levels of each track that had to be decoded, on any thread.
    """
    return placed(recordings, on_progress, on_levels)
