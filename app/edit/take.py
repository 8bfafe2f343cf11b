"""The footage: files, the cameras that they belong to, and their places on the project's one clock.

Source time is 0 at a file's first visible frame, or at its first sample if its sound starts well before
that or it has no picture.
Take time is that clock. It is 0 at the earliest picture, and the takes lie end to end on it.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from app.base.time import ZERO, Span, merged


class Role(StrEnum):
    EGO = "ego"  # A head or close-up camera.
    EXO = "exo"  # A camera that looks at the presenter.


class Sync(StrEnum):
    """How a clip got its place."""

    REFERENCE = "reference"
    SOUND = "sound"
    TIMECODE = "timecode"
    GIVEN = "given"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Border:
    """Stored pixels around a picture that its file says are not to be shown."""

    top: int = 0
    bottom: int = 0
    left: int = 0
    right: int = 0

    def inside(self, width: int, height: int) -> tuple[int, int]:
        return width - self.left - self.right, height - self.top - self.bottom

    def fits(self, width: int, height: int) -> bool:
        return min(self.top, self.bottom, self.left, self.right) >= 0 and min(self.inside(width, height)) > 0


NO_BORDER = Border()


@dataclass(frozen=True)
class Picture:
    """Its size and rate are those of most of the recording, where they vary."""

    stream: int
    width: int  # In square pixels, without the border and before any rotation.
    height: int
    rate: Fraction
    border: Border = NO_BORDER
    usual_at: Fraction = ZERO  # The source time of a frame of that size.
    # In source time. Set only if the sound starts earlier or ends later, and the end frames are then held.
    span: Span | None = None


@dataclass(frozen=True)
class Jump:
    """Where a stream's timestamps jump, and how to put them back on one steady clock."""

    stream: int
    position: int  # In bytes, of the first packet after the jump.
    timestamp: Fraction  # On the steady clock.
    shift: Fraction  # Added to each timestamp from here up to the stream's next jump.


@dataclass(frozen=True)
class SoundTrack:
    stream: int
    channels: int
    sample_rate: int
    span: Span  # In source time.


@dataclass(frozen=True)
class MediaFile:
    path: Path
    identity: str  # A hash of its size and 16 blocks, which survives renaming and copying.
    origin: Fraction  # The container's timestamp at source time 0.
    duration: Fraction
    picture: Picture | None
    tracks: tuple[SoundTrack, ...] = ()
    timecode: Fraction | None = None  # Seconds after midnight at source time 0.
    recorded_at: float | None = None  # POSIX seconds, by the device's own clock.
    device: str = ""  # Make, model and serial number, as far as the file tells.
    cut_short: bool = False  # The file ends before its header says that it does.
    digest: str = ""  # A hash of every byte. Empty until the file has been cut, and in a project of 0.1.0.
    drop_frame: bool = False  # Its timecode skips numbers, to keep up with the clock.
    jumps: tuple[Jump, ...] = ()
    omissions: tuple[str, ...] = ()  # What it holds that is not used. Each completes "The file ...".

    def track_or_last(self, track: int) -> int:
        """A sound track is chosen for a whole camera, but some of its files may have fewer tracks."""
        return min(track, len(self.tracks) - 1)

    @property
    def reading(self) -> tuple[object, ...]:
        """How the file is read, as part of the key for what is made from it.

        A project keeps the reading that it was cut with, so two projects may read one file differently.
        """
        picture = self.picture and (self.picture.stream, self.picture.border, self.picture.usual_at)
        return self.identity, self.origin, self.duration, picture, len(self.tracks), self.jumps


@dataclass(frozen=True)
class Clip:
    """A file placed on the take's clock."""

    media: MediaFile
    offset: Fraction = ZERO
    drift_ppm: float = 0.0
    sync: Sync = Sync.GIVEN
    # The numbers of the takes that it is part of: one, unless it is a recorder's and ran on between takes.
    # A number never changes, so it says nothing of the order.
    takes: tuple[int, ...] = (0,)

    @cached_property
    def stretch(self) -> Fraction:
        """Seconds of take time in a second of source time."""
        return 1 + Fraction(round(self.drift_ppm * 10**3), 10**9)

    @cached_property
    def span(self) -> Span:
        return Span(self.offset, self.to_take_time(self.media.duration))

    def to_take_time(self, source_time: Fraction) -> Fraction:
        return self.offset + source_time * self.stretch

    def to_source_time(self, take_time: Fraction) -> Fraction:
        return (take_time - self.offset) / self.stretch


@dataclass(frozen=True)
class Camera:
    """One device's clips, in order. A sound recorder is a camera with no picture and no role."""

    name: str
    clips: tuple[Clip, ...]
    role: Role | None = None

    @property
    def picture(self) -> Picture | None:
        return self.clips[0].media.picture

    @property
    def sync(self) -> Sync:
        """How the camera was placed: unsure if any of its clips is."""
        return Sync.UNSURE if any(clip.sync is Sync.UNSURE for clip in self.clips) else self.clips[0].sync

    @property
    def placement(self) -> str:
        """Where and how it was placed, in the user's words."""
        if self.sync is Sync.UNSURE:
            return "unsure where it starts"
        first = self.clips[0]
        how = {Sync.REFERENCE: "the reference", Sync.GIVEN: "as given"}.get(self.sync, f"by {self.sync}")
        if self.sync is Sync.GIVEN and not self.track_count:
            how = "with no sound to check by"
        drift = f", drift {first.drift_ppm:+.0f} ppm" * (abs(first.drift_ppm) >= 0.5)
        return f"starts at {float(first.offset):z.3f} s, {how}{drift}"

    @property
    def track_count(self) -> int:
        return max(len(clip.media.tracks) for clip in self.clips)

    def rolling(self, rate: Fraction) -> list[Span]:
        """When the camera records, on the frames of a timeline at `rate`."""
        if rate not in self._rolling:
            spans = merged((clip.span for clip in self.clips), bridging=1 / rate)
            self._rolling[rate] = merged(span.snapped(rate) for span in spans)
        return list(self._rolling[rate])

    @cached_property
    def _rolling(self) -> dict[Fraction, list[Span]]:
        """Every edit asks, and a card may hold hundreds of clips."""
        return {}

    @cached_property
    def take_extents(self) -> dict[int, Span]:
        """From its first to its last moment in each take."""
        extents: dict[int, Span] = {}
        for clip in self.clips:
            for number in clip.takes:
                extents[number] = clip.span.union(extents.get(number, clip.span))
        return extents

    def clip_at(self, take_time: Fraction) -> Clip:
        """The clip that holds the frame nearest to `take_time`."""
        index = bisect_right(self.clips, take_time, key=lambda clip: clip.offset)

        def distance(clip: Clip) -> Fraction:
            last_frame = clip.span.end - (1 / clip.media.picture.rate if clip.media.picture else 0)
            return max(clip.offset - take_time, take_time - last_frame, ZERO)

        return min(self.clips[max(index - 1, 0) : index + 1], key=distance)

    def moved(self, by: Fraction) -> Camera:
        return replace(self, clips=tuple(replace(clip, offset=clip.offset + by) for clip in self.clips))


def take_spans(cameras: Sequence[Camera], rate: Fraction | None = None) -> dict[int, Span]:
    """When each take has a picture, by its number, in the order of the clock. With a rate, on its frames."""
    spans: dict[int, Span] = {}
    for camera in (camera for camera in cameras if camera.picture):
        for number, extent in camera.take_extents.items():
            spans[number] = extent.union(spans.get(number, extent))
    return {n: spans[n].snapped(rate) if rate else spans[n] for n in sorted(spans, key=lambda n: spans[n])}


def take_start(cameras: Sequence[Camera]) -> Fraction:
    """When the earliest camera starts. A recorder counts only where there is no picture at all."""
    return min(camera.clips[0].offset for camera in [c for c in cameras if c.picture] or cameras)


def from_zero(cameras: Sequence[Camera]) -> tuple[Camera, ...]:
    start = take_start(cameras)
    return tuple(camera.moved(-start) for camera in cameras)
