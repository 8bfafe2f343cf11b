"""A project: footage on one clock, and the cuts that are made from it."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from app.base.time import ZERO, Span, merged
from app.edit.curves import Curves
from app.edit.decisions import Angle, Keep, Shot, shots_of
from app.edit.finish import Finish
from app.edit.mix import Mix
from app.edit.moments import ReelTaste
from app.edit.switching import ViewTaste
from app.edit.take import Camera, MediaFile, take_spans

FIRST_CUT = "Main"
_STOPS = tuple(".?!…。？！؟।")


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
    speaker: str = ""  # The id of whoever says it, where the microphones tell.
    corrected: bool = False  # The user typed it, so transcribing again leaves it.

    @property
    def ends_sentence(self) -> bool:
        return self.text.rstrip(" \"'”’»)").endswith(_STOPS)


@dataclass(frozen=True)
class Marker:
    time: Fraction
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Cut:
    """A named film. Every span starts and ends on a timeline frame."""

    name: str = FIRST_CUT
    timeline: Timeline  # Its rate is the same in every cut of a project.
    length: Fraction | None = None  # What the film should last. None keeps all of the footage.
    angles: tuple[Angle, ...] = ()  # In take order, covering the footage exactly.
    keeps: tuple[Keep, ...] = ()  # In output order.
    drops: tuple[Span, ...] = ()  # What the user took out, which no proposal brings back.
    spared: tuple[Span, ...] = ()  # What the user brought back, which cleaning never takes out again.
    take_order: tuple[int, ...] = ()  # Every take's number, as they play. Empty for the order of the clock.
    left_out: tuple[int, ...] = ()  # Takes' numbers.
    set_aside: tuple[Keep, ...] = ()  # The locked keeps of those takes, for when they are brought back.
    view_taste: ViewTaste = field(default_factory=ViewTaste)
    reel_taste: ReelTaste = field(default_factory=ReelTaste)
    finish: Finish = field(default_factory=Finish)
    curves: Curves  # One object is shared by all the cuts that have the same query, model and style.


@dataclass(frozen=True, kw_only=True)
class Project(Cut):
    """The footage, with one of its cuts open. The inherited fields are that cut's."""

    cameras: tuple[Camera, ...]
    sound: tuple[SoundSource, ...] = ()  # The main source, then each other device's best track.
    mix: Mix | None = None  # None plays the first of `sound` that is rolling, as format 1 did.
    markers: tuple[Marker, ...] = ()  # In take order.
    words: tuple[Word, ...] = ()  # In take order.
    language: str = ""  # Whisper's code for it. Empty to find it for each stretch of speech.
    speech_model: str = ""  # Which Whisper. Empty for the default.
    cuts_before: tuple[Cut, ...] = ()  # The other cuts, as they are listed around the open one.
    cuts_after: tuple[Cut, ...] = ()

    @property
    def cuts(self) -> tuple[Cut, ...]:
        return (*self.cuts_before, Cut(**cut_fields(self)), *self.cuts_after)

    def with_cuts(self, cuts: Sequence[Cut], opened: int) -> Project:
        before, after = tuple(cuts[:opened]), tuple(cuts[opened + 1 :])
        return replace(self, **cut_fields(cuts[opened]), cuts_before=before, cuts_after=after)

    def with_each_cut(self, change: Callable[[Project], Project]) -> Project:
        """`change` gets each cut as a project of its own, and must treat the footage alike in all."""
        changed = [change(self.with_cuts([cut], 0)) for cut in self.cuts]
        opened = len(self.cuts_before)
        return changed[opened].with_cuts([one.cuts[0] for one in changed], opened)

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
        """The recordings, and the music of every cut."""
        music = dict.fromkeys(cut.finish.music.media for cut in self.cuts if cut.finish.music)
        return (*self.recordings, *music)

    def with_paths(self, path_of: Callable[[MediaFile], Path]) -> Project:
        return self.with_media(lambda media: replace(media, path=path_of(media)))

    def with_media(self, change: Callable[[MediaFile], MediaFile]) -> Project:
        def with_music(cut: Cut) -> Cut:
            if not (music := cut.finish.music):
                return cut
            return replace(cut, finish=replace(cut.finish, music=replace(music, media=change(music.media))))

        cameras = tuple(
            replace(camera, clips=tuple(replace(clip, media=change(clip.media)) for clip in camera.clips))
            for camera in self.cameras
        )
        cuts = [with_music(cut) for cut in self.cuts]
        return replace(self, cameras=cameras).with_cuts(cuts, len(self.cuts_before))

    @cached_property
    def footage(self) -> list[Span]:
        """When any camera is rolling."""
        return footage(self.cameras, self.timeline.rate)

    @cached_property
    def takes(self) -> dict[int, Span]:
        """From each take's first frame to its last, by its number, in the order of the clock."""
        return take_spans(self.cameras, self.timeline.rate)

    def take_at(self, take_time: Fraction) -> int:
        """Between two takes, it is the earlier."""
        numbers, starts = self._take_starts
        return numbers[max(bisect_right(starts, take_time) - 1, 0)]

    @cached_property
    def _take_starts(self) -> tuple[list[int], list[Fraction]]:
        return list(self.takes), [span.start for span in self.takes.values()]

    @property
    def take_duration(self) -> Fraction:
        """Of the whole clock, with every take on it."""
        return self.footage[-1].end

    def within_take(self, take_time: Fraction) -> Fraction:
        """Moved, if need be, to the clock's first or last frame."""
        return min(max(take_time, ZERO), self.take_duration - 1 / self.timeline.rate)

    @cached_property
    def usable(self) -> list[Span]:
        """The footage of the takes that are not left out, split where two takes meet."""
        takes = [span for number, span in self.takes.items() if number not in self.left_out]
        ends = [span.end for span in self.footage]
        return [
            part
            for take in takes
            for whole in self.footage[bisect_right(ends, take.start) : bisect_right(ends, take.end) + 1]
            if (part := take.overlap(whole))
        ]

    @cached_property
    def shots(self) -> tuple[Shot, ...]:
        """The cut, in output order."""
        several = len(self.picture_cameras) > 1
        return shots_of(self.keeps, self.angles, self.timeline.rate, several_cameras=several)

    @cached_property
    def shots_in_take_order(self) -> tuple[Shot, ...]:
        """Without the repeats, so that no two overlap."""
        once = (shot for shot in self.shots if not shot.keep.repeat)
        return tuple(sorted(once, key=lambda shot: shot.span.start.numerator / shot.span.start.denominator))

    @property
    def output_duration(self) -> Fraction:
        return self.shots[-1].output_span.end if self.shots else ZERO

    def shot_at(self, take_time: Fraction) -> Shot | None:
        """Never a repeat."""
        shots = self.shots_in_take_order
        index = bisect_right(shots, take_time, key=lambda shot: shot.span.end)
        return next((shot for shot in shots[index : index + 1] if take_time in shot.span), None)

    def shot_playing(self, output_time: Fraction) -> Shot:
        """Outside the film, it is the first or the last."""
        frame = math.floor(output_time * self.timeline.rate)
        return self.shots[max(bisect_right(self.shots, frame, key=lambda shot: shot.frames.start) - 1, 0)]

    def angle_at(self, take_time: Fraction) -> Angle | None:
        index = bisect_right(self.angles, take_time, key=lambda angle: angle.span.end)
        return next((angle for angle in self.angles[index : index + 1] if take_time in angle.span), None)

    def to_take_time(self, output_time: Fraction) -> Fraction:
        return self.shot_playing(output_time).to_take_time(output_time)


def cut_fields(cut: Cut) -> dict[str, Any]:
    return {one.name: getattr(cut, one.name) for one in fields(Cut)}


def footage(cameras: Sequence[Camera], rate: Fraction) -> list[Span]:
    return merged(span for camera in cameras if camera.picture for span in camera.rolling(rate))
