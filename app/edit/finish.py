"""The export's settings: preset, codec, loudness, clean-up, music, dissolves, captions and crops."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from app.base.time import Span
from app.edit.take import MediaFile

LOUDNESS_RANGE_LUFS = -36.0, -8.0
MUSIC_RANGE_DB = -30.0, 12.0
LONGEST_DISSOLVE_SECONDS = 5.0
PUBLISHING_LUFS = -14.0


class Preset(StrEnum):
    SOURCE = "source"
    YOUTUBE = "youtube"
    YOUTUBE_4K = "youtube-4k"
    VERTICAL = "vertical"
    SQUARE = "square"
    PRORES = "prores"

    @property
    def publishes(self) -> bool:
        return self not in (Preset.SOURCE, Preset.PRORES)

    @property
    def crops(self) -> bool:
        return self in (Preset.VERTICAL, Preset.SQUARE)


class Codec(StrEnum):
    AUTO = "auto"
    H264 = "h264"
    HEVC = "hevc"


@dataclass(frozen=True)
class Music:
    media: MediaFile
    matching_gain_db: float = 0.0  # What makes it as loud as the cut's own sound.
    level_db: float = -3.0  # The user's choice, on top of that.

    def __post_init__(self) -> None:
        if not self.media.tracks or self.media.tracks[0].span.duration <= 0:
            raise ValueError("the music has no sound")
        _check("the music's gain", self.matching_gain_db, -80, 80)
        _check("the music's level", self.level_db, *MUSIC_RANGE_DB)

    @property
    def gain_db(self) -> float:
        return self.matching_gain_db + self.level_db


class Sighting(NamedTuple):
    """Where the subject is in the upright picture, from 0 at the top left to 1."""

    second: int  # Of source time. It was seen in the middle of that second.
    across: float
    down: float
    certainty: float  # 0 where nothing moves.


@dataclass(frozen=True)
class Subject:
    """Where one file's subject has been found so far."""

    identity: str
    aspect: float  # The upright picture's width over its height.
    sightings: tuple[Sighting, ...]  # In order.

    def __post_init__(self) -> None:
        _check("a picture's shape", self.aspect, 1e-4, 1e4)
        for value in (value for sighting in self.sightings for value in sighting[1:]):
            _check("a subject's place", value, 0, 1)


@dataclass(frozen=True)
class CropShift:
    """A move of the crop by hand, in widths and heights of the camera's picture."""

    camera: str
    span: Span  # In take time.
    across: float
    down: float

    def __post_init__(self) -> None:
        for value in (self.across, self.down):
            _check("a crop's shift", value, -1, 1)


@dataclass(frozen=True)
class Finish:
    preset: Preset = Preset.SOURCE
    codec: Codec = Codec.AUTO  # ProRes takes no notice of it.
    loudness_lufs: float | None = None  # None leaves it to the preset.
    denoise: bool = False
    music: Music | None = None
    dissolve_seconds: float = 0.0
    burn_captions: bool = False
    always_encode: bool = False
    flat: bool = False  # FCPXML as plain clips, with no multicam clip.
    subjects: tuple[Subject, ...] = ()
    shifts: tuple[CropShift, ...] = ()

    def __post_init__(self) -> None:
        _check("the dissolve", self.dissolve_seconds, 0, LONGEST_DISSOLVE_SECONDS)
        if self.loudness_lufs is not None:
            _check("the loudness", self.loudness_lufs, *LOUDNESS_RANGE_LUFS)

    @property
    def target_lufs(self) -> float | None:
        """None leaves the sound's level untouched."""
        if self.loudness_lufs is None and self.preset.publishes:
            return PUBLISHING_LUFS
        return self.loudness_lufs


def _check(what: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise ValueError(f"{what} must be from {least:g} to {most:g}, and is {value:g}")
