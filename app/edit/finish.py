"""The export's settings: preset, codec, loudness, clean-up, music, dissolves, captions and crops."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from app.base.time import Span
from app.edit.take import MediaFile

LOUDNESS_RANGE_LUFS = -36.0, -8.0
MUSIC_RANGE_DB = -30.0, 12.0
LONGEST_DISSOLVE_SECONDS = 5.0
PUBLISHING_LUFS = -14.0
ZOOM_RANGE = 0.25, 4.0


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


class Person(NamedTuple):
    """A box around a person, or around hands alone. Places are as in `Sighting`."""

    left: float
    top: float
    right: float
    bottom: float
    head: float  # How far across the top of the person is.
    confidence: float


class Sighting(NamedTuple):
    """Where the main thing that moves is in the upright picture, from 0 at the top left to 1."""

    second: int  # Of source time. It was seen in the middle of that second.
    across: float
    down: float
    certainty: float  # 0 where nothing moves.
    people: tuple[Person, ...] | None = None  # None if they were not looked for.


class Lens(NamedTuple):
    """The circle that a fisheye lens lights. Outside it the picture is black."""

    across: float
    down: float
    radius: float  # In heights of the upright picture.


@dataclass(frozen=True)
class Subject:
    """Where one file's subject has been found so far."""

    identity: str
    aspect: float  # The upright picture's width over its height.
    sightings: tuple[Sighting, ...]  # In order.
    lens: Lens | None = None

    def __post_init__(self) -> None:
        _check("a picture's shape", self.aspect, 1e-4, 1e4)
        for sighting in self.sightings:
            for value in chain(sighting[1:4], *sighting.people or ()):
                _check("a subject's place", value, 0, 1)
        if self.lens:
            _check("a lens's radius", self.lens.radius, 0.01, 1e4)
            for value in self.lens[:2]:
                _check("a lens's centre", value, 0, 1)


@dataclass(frozen=True)
class CropShift:
    """A framing that the user set. The crop is moved in widths and heights of the camera's picture."""

    camera: str
    span: Span  # In take time.
    across: float
    down: float
    zoom: float = 1.0  # Under 1, it brings a lens's border back.
    is_fixed: bool = False  # The move is from the picture's middle, and the crop does not follow the subject.

    def __post_init__(self) -> None:
        _check("a shot's zoom", self.zoom, *ZOOM_RANGE)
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
    # Crops follow people, and leave out a lens's border. Without it they follow movement, as in format 1.
    frames_people: bool = False
    punch_in: bool = True  # Only with `frames_people`.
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
