"""Which files are one recording that the camera split."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from app.base.time import ZERO
from app.edit.take import MediaFile
from app.media.reading.probe import continues
from app.workflows.importing import names

_DJI_PARTS = re.compile(r"DJI_(?P<number>\d{4})_(?P<chapter>\d{3})", re.IGNORECASE)
_DJI = re.compile(r"DJI_(?:\d{14}_)?(\d{4})(?:_[A-Z])?", re.IGNORECASE)
_AVCHD = re.compile(r"(\d{5})\.M2?TS", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Recording:
    """One unbroken recording."""

    chapters: tuple[MediaFile, ...]

    @property
    def first(self) -> MediaFile:
        return self.chapters[0]

    @property
    def path(self) -> Path:
        return self.first.path

    @cached_property
    def duration(self) -> Fraction:
        return sum((media.duration for media in self.chapters), ZERO)

    @cached_property
    def recorded_at(self) -> float | None:
        return _recorded_at(self.first)


def join_chapters(files: Sequence[MediaFile]) -> list[Recording]:
    """Recordings, in the order in which their files were first given."""
    runs: list[list[MediaFile]] = []
    for media in sorted(
        files, key=lambda m: (names.card_folder(m.path), names.loop(m.path), names.recording_order(m.path))
    ):
        if runs and _is_next_chapter(runs[-1][-1], media):
            runs[-1].append(media)
        else:
            runs.append([media])
    given = {media.path: index for index, media in enumerate(files)}
    return [Recording(tuple(run)) for run in sorted(runs, key=lambda run: min(given[m.path] for m in run))]


def _recorded_at(media: MediaFile) -> float | None:
    return media.recorded_at or names.named_time(media.path)


def _is_next_chapter(earlier: MediaFile, later: MediaFile) -> bool:
    if names.card_folder(earlier.path) != names.card_folder(later.path) or earlier.cut_short:
        return False
    if not earlier.picture or not later.picture or earlier.picture.height != later.picture.height:
        return False
    if loop := names.loop(earlier.path):
        return loop == names.loop(later.path) and names.counter(earlier.path) + 1 == names.counter(later.path)
    for scheme in (names.GOPRO, _DJI_PARTS):
        if (one := scheme.fullmatch(earlier.path.stem)) and (two := scheme.fullmatch(later.path.stem)):
            return one["number"] == two["number"] and int(one["chapter"] or 0) + 1 == int(two["chapter"] or 0)
    if (one := _AVCHD.fullmatch(earlier.path.name)) and (two := _AVCHD.fullmatch(later.path.name)):
        return int(one[1]) + 1 == int(two[1]) and continues(earlier, later)
    if (one := _DJI.fullmatch(earlier.path.stem)) and (two := _DJI.fullmatch(later.path.stem)):
        # DJI numbers chapters like separate recordings, so only the time shows that one continues another.
        start, next_start = _recorded_at(earlier), _recorded_at(later)
        if start is None or next_start is None:
            return False
        return int(one[1]) + 1 == int(two[1]) and abs(next_start - start - float(earlier.duration)) <= 1
    return False
