"""The cut as every timeline format needs it: pieces of files, on whole frames, at their own speed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from app.base.time import ZERO, Span, nearest_frame
from app.edit.decisions import Shot
from app.edit.output.pieces import by_clip, frames_of, runs
from app.edit.project import Project, SoundSource
from app.edit.take import Camera, Clip, MediaFile
from app.interchange.timecode import file_frames, file_rate


@dataclass(frozen=True)
class Note:
    frame: int  # Of the timeline.
    text: str


@dataclass(frozen=True)
class Event:
    """A piece of one file, placed on the timeline."""

    camera: str
    media: MediaFile
    frames: range  # Of the timeline.
    source_start: Fraction  # In source time, on one of the file's frames.
    sound: SoundSource | None = None
    notes: tuple[Note, ...] = ()

    @property
    def channels(self) -> range:
        """The channels that are heard, numbered from 1 across all of the file's tracks."""
        assert self.sound is not None
        *earlier, track = self.media.tracks[: self.sound.track + 1]
        first = 1 + sum(one.channels for one in earlier)
        return range(first, first + track.channels)

    def plays_with(self, other: Event) -> bool:
        return (self.media, self.frames, self.source_start) == (other.media, other.frames, other.source_start)


def picture_events(project: Project) -> list[Event]:
    return [
        event for shot in project.shots for event in shot_events(project, shot, project.camera(shot.camera))
    ]


def shot_events(project: Project, shot: Shot, camera: Camera) -> list[Event]:
    """The events of any camera during the shot. Only those of the shot's own camera carry its notes."""
    rate = project.timeline.rate
    notes = shot_notes(project, shot) if camera.name == shot.camera else []
    return [
        replace(event, notes=tuple(note for note in notes if note.frame in event.frames))
        for rolling in camera.rolling(rate)
        if (span := rolling.overlap(shot.span))
        for event in camera_events(camera, span, shot.output_start - shot.span.start, rate)
    ]


def shot_notes(project: Project, shot: Shot) -> list[Note]:
    """Why the shot is there, then the user's own markers."""
    rate, frames = project.timeline.rate, frames_of(shot.output_span, project.timeline.rate)
    return [Note(frames[0], shot.reason)] + [
        Note(frames[math.floor((marker.time - shot.span.start) * rate)], marker.text or "Marker")
        for marker in project.markers
        if marker.time in shot.span
    ]


def sound_events(project: Project) -> list[Event]:
    """The events of the sound track. They continue across changes of angle."""
    return [
        replace(event, sound=source)
        for run in runs(project)
        for span, source in heard_in(project, run.span)
        for event in camera_events(
            _clips_with_sound(project, source), span, run.output_start - run.span.start, project.timeline.rate
        )
    ]


def heard_in(project: Project, span: Span) -> list[tuple[Span, SoundSource]]:
    """Which source is heard in each part of the span, in order: the master, or else the first that rolls."""
    found: list[tuple[Span, SoundSource]] = []
    for source in project.sound:
        unfilled = span.without(part for part, _ in found)
        rolling = _clips_with_sound(project, source).rolling(project.timeline.rate)
        found += [(part, source) for gap in unfilled for one in rolling if (part := gap.overlap(one))]
    return sorted(found, key=lambda one: one[0])


def camera_events(camera: Camera, span: Span, later_by: Fraction, rate: Fraction) -> Iterator[Event]:
    """The camera's events for a span of take time. `later_by` is output time minus take time."""
    shift = nearest_frame(later_by, rate)
    for clip, part in by_clip(camera, span, rate):
        for frames, source_start in _drift_corrected(clip, frames_of(part, rate), rate):
            yield Event(
                camera.name, clip.media, range(frames.start + shift, frames.stop + shift), source_start
            )


def _drift_corrected(clip: Clip, frames: range, rate: Fraction) -> Iterator[tuple[range, Fraction]]:
    """The frames in runs, each with its start in source time.

    An editing program cannot correct drift, so a drifting file gets a new run whenever it is half a frame
    out.
    """
    own_rate = file_rate(clip.media, rate)
    length = file_frames(clip.media, own_rate) / own_rate
    most = math.ceil(1 / (2 * abs(clip.stretch - 1))) if clip.stretch != 1 else len(frames)
    most = min(most, max(math.floor(length * rate), 1))
    for first in range(0, len(frames), most):
        part = frames[first : first + most]
        # As in the export, the nearest frame, and the earlier one in a tie.
        nearest = math.ceil(clip.to_source_time(part[0] / rate) * own_rate - Fraction(1, 2))
        latest = math.floor((length - len(part) / rate) * own_rate)
        yield part, max(min(nearest, latest) / own_rate, ZERO)


def _clips_with_sound(project: Project, source: SoundSource) -> Camera:
    """The source's camera, with only those of its clips that have sound."""
    camera = project.camera(source.camera)
    return replace(camera, clips=tuple(clip for clip in camera.clips if clip.media.tracks))
