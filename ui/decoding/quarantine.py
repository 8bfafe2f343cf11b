"""The places in the footage that crashed or hung a decoder, and are not tried again for a while."""

import time
from pathlib import Path
from typing import NamedTuple
lazy from fractions import Fraction

from app.base.errors import MediaError
lazy from app.edit.take import Camera

QUARANTINE_SECONDS = 180
_NEAR_SECONDS = 5
_MOST_PLACES_IN_A_FILE = 3  # With this many, the whole file is refused.


class Place(NamedTuple):
    path: Path
    source_seconds: float

    @classmethod
    def of(cls, camera: Camera, take_time: Fraction) -> Place:
        clip = camera.clip_at(take_time)
        return cls(clip.media.path, float(clip.to_source_time(take_time)))


class _Failure(NamedTuple):
    place: Place
    when: float
    message: str


class Quarantine:
    def __init__(self) -> None:
        self._failures: list[_Failure] = []

    def add(self, place: Place, message: str) -> None:
        self._failures.append(_Failure(place, time.monotonic(), message))

    def clear(self) -> None:
        self._failures.clear()

    def check(self, place: Place) -> None:
        """Raises the earlier error again if a decoder failed near this place a short while ago."""
        since = time.monotonic() - QUARANTINE_SECONDS
        recent = [one for one in self._failures if one.place.path == place.path and one.when > since]
        for failure in recent:
            is_near = abs(failure.place.source_seconds - place.source_seconds) < _NEAR_SECONDS
            if is_near or len(recent) >= _MOST_PLACES_IN_A_FILE:
                raise MediaError(failure.message)
