"""A project: one take, and the two layers of decisions on its clock."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from app.base.time import ZERO, Span, merged
from app.edit.curves import Curves
from app.edit.finish import Finish
from app.edit.moments import ReelTaste
from app.edit.switching import ViewTaste
from app.edit.take import Camera, MediaFile

_STOPS = tuple(".?!…。？！؟।")


class Status(StrEnum):
    SUGGESTED = "suggested"
    ACCEPTED = "accepted"
    OVERRIDDEN = "overridden"

    @property
    def locked(self) -> bool:
        """Proposing again never moves a locked decision."""
        return self is not Status.SUGGESTED


@dataclass(frozen=True)
class Angle:
    """A decision to show one camera for a span of take time."""

    span: Span
    camera: str
    reason: str = ""
    status: Status = Status.SUGGESTED
    runner_up: str | None = None  # The next best camera.
    confidence: float = 1.0  # From 0, a toss-up with the runner-up, to 1.


@dataclass(frozen=True)
class Keep:
    """A decision to include a span of take time in the cut."""

    span: Span
    reason: str = ""
    status: Status = Status.SUGGESTED


class Shot(NamedTuple):
    """The overlap of an angle and a keep: one camera, played without a break."""

    span: Span  # In take time.
    output_start: Fraction
    angle: Angle
    keep: Keep
    status: Status

    @property
    def reason(self) -> str:
        return " ".join(filter(None, (self.keep.reason, self.angle.reason))) or "The whole take is kept."

    @property
    def camera(self) -> str:
        return self.angle.camera

    @property
    def output_span(self) -> Span:
        return Span(self.output_start, self.output_start + self.span.duration)


@dataclass(frozen=True)
class Timeline:
    rate: Fraction
    width: int
    height: int
    fill: bool = False  # Crop other shapes to fill the frame, instead of fitting them inside it.


@dataclass(frozen=True)
class SoundSource:
    camera: str
    track: int = 0
    gain_db: float = 0.0


@dataclass(frozen=True)
class Word:
    start: float  # In seconds of take time.
    end: float
    text: str  # With its punctuation, and with a space before it where its language has one.

    @property
    def ends_sentence(self) -> bool:
        return self.text.rstrip(" \"'”’»)").endswith(_STOPS)


@dataclass(frozen=True)
class Marker:
    time: Fraction
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Project:
    """Every span starts and ends on a timeline frame."""

    timeline: Timeline
    cameras: tuple[Camera, ...]
    sound: tuple[SoundSource, ...] = ()  # The master, then those that fill in where it is not rolling.
    length: Fraction | None = None  # What the keeps should add up to. None keeps the whole take.
    angles: tuple[Angle, ...] = ()  # In take order, covering the footage exactly.
    keeps: tuple[Keep, ...] = ()  # In output order.
    drops: tuple[Span, ...] = ()  # What the user took out, which no proposal brings back.
    markers: tuple[Marker, ...] = ()  # In take order.
    view_taste: ViewTaste = field(default_factory=ViewTaste)
    reel_taste: ReelTaste = field(default_factory=ReelTaste)
    finish: Finish = field(default_factory=Finish)
    words: tuple[Word, ...] = ()  # In take order.
    curves: Curves

    def camera(self, name: str) -> Camera:
        return {camera.name: camera for camera in self.cameras}[name]

    @property
    def picture_cameras(self) -> tuple[Camera, ...]:
        return tuple(camera for camera in self.cameras if camera.picture)

    @property
    def videos(self) -> tuple[MediaFile, ...]:
        """The files that may be shown. Not the music's, which can have a picture too."""
        return tuple(clip.media for camera in self.picture_cameras for clip in camera.clips)

    @property
    def recordings(self) -> tuple[MediaFile, ...]:
        """The files of all cameras and recorders."""
        return tuple(clip.media for camera in self.cameras for clip in camera.clips)

    @property
    def media(self) -> tuple[MediaFile, ...]:
        music = [self.finish.music.media] if self.finish.music else []
        return (*self.recordings, *music)

    def with_paths(self, path_of: Callable[[MediaFile], Path]) -> Project:
        return self.with_media(lambda media: replace(media, path=path_of(media)))

    def with_media(self, change: Callable[[MediaFile], MediaFile]) -> Project:
        music = self.finish.music
        return replace(
            self,
            cameras=tuple(
                replace(camera, clips=tuple(replace(clip, media=change(clip.media)) for clip in camera.clips))
                for camera in self.cameras
            ),
            finish=replace(self.finish, music=music and replace(music, media=change(music.media))),
        )

    @cached_property
    def footage(self) -> list[Span]:
        """When any camera is rolling."""
        return footage(self.cameras, self.timeline.rate)

    @property
    def take_duration(self) -> Fraction:
        return self.footage[-1].end

    def within_take(self, take_time: Fraction) -> Fraction:
        """Moved, if need be, to the take's first or last frame."""
        return min(max(take_time, ZERO), self.take_duration - 1 / self.timeline.rate)

    @cached_property
    def shots(self) -> tuple[Shot, ...]:
        """The cut, in output order."""
        several_cameras = len(self.picture_cameras) > 1
        shots, output_time = [], ZERO
        for keep in self.keeps:
            angles = self.angles[overlapping(self.angles, keep.span)]
            shift = output_time - keep.span.start
            for angle in angles:
                at_an_edge = angle is angles[0] or angle is angles[-1]
                span = (at_an_edge and angle.span.overlap(keep.span)) or angle.span
                status = angle.status if several_cameras else keep.status
                shots.append(Shot(span, span.start + shift if shift else span.start, angle, keep, status))
            output_time += keep.span.duration
        return tuple(shots)

    @cached_property
    def shots_in_take_order(self) -> tuple[Shot, ...]:
        in_order = all(one.span.end <= two.span.start for one, two in pairwise(self.keeps))
        return self.shots if in_order else tuple(sorted(self.shots, key=lambda shot: shot.span.start))

    @property
    def output_duration(self) -> Fraction:
        return self.shots[-1].output_span.end if self.shots else ZERO

    def shot_at(self, take_time: Fraction) -> Shot | None:
        shots = self.shots_in_take_order
        index = bisect_right(shots, take_time, key=lambda shot: shot.span.end)
        return next((shot for shot in shots[index : index + 1] if take_time in shot.span), None)

    def angle_at(self, take_time: Fraction) -> Angle | None:
        index = bisect_right(self.angles, take_time, key=lambda angle: angle.span.end)
        return next((angle for angle in self.angles[index : index + 1] if take_time in angle.span), None)

    def to_take_time(self, output_time: Fraction) -> Fraction:
        index = bisect_right(self.shots, output_time, key=lambda shot: shot.output_start) - 1
        shot = self.shots[max(index, 0)]
        return shot.span.start + output_time - shot.output_start


def overlapping(angles: Sequence[Angle], span: Span) -> slice:
    """Which of the angles, in take order, share some time with the span."""
    first = bisect_right(angles, span.start, key=lambda angle: angle.span.end)
    return slice(first, bisect_left(angles, span.end, lo=first, key=lambda angle: angle.span.start))


def footage(cameras: Sequence[Camera], rate: Fraction) -> list[Span]:
    return merged(span for camera in cameras if camera.picture for span in camera.rolling(rate))
