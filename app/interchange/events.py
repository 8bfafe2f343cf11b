"""The cut as every timeline format needs it: pieces of files, on whole frames, with no drift."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from app.base.time import ZERO, Span
from app.edit.decisions import NORMAL_SPEED, Shot
from app.edit.output.pieces import Run, by_clip, frames_playing, heard_runs, in_take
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
    speed: Fraction = NORMAL_SPEED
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
        is_same_place = (self.frames, self.source_start, self.speed) == (
            other.frames,
            other.source_start,
            other.speed,
        )
        return is_same_place and self.media == other.media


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
        for event in camera_events(project, camera, shot, span)
    ]


def shot_notes(project: Project, shot: Shot) -> list[Note]:
    """Why the shot is there, then the user's own markers."""
    frames = shot.frames
    return [Note(frames[0], shot.reason)] + [
        Note(
            min(math.floor(shot.to_output_time(marker.time) * shot.rate), frames[-1]), marker.text or "Marker"
        )
        for marker in project.markers
        if marker.time in shot.span
    ]


def sound_events(project: Project) -> list[Event]:
    """The events of the sound track. They continue across changes of angle, and leave out what is muted."""
    return [
        replace(event, sound=source)
        for run in heard_runs(project)
        for span, source in heard_in(project, run.span)
        for event in camera_events(project, _clips_with_sound(project, source), run, span)
    ]


def heard_in(project: Project, span: Span) -> list[tuple[Span, SoundSource]]:
    """Which source is heard in each part of the span, in order: the master, or else the first that rolls."""
    found: list[tuple[Span, SoundSource]] = []
    for source in project.sound:
        unfilled = span.without(part for part, _ in found)
        rolling = _clips_with_sound(project, source).rolling(project.timeline.rate)
        found += [(part, source) for gap in unfilled for one in rolling if (part := gap.overlap(one))]
    return sorted(found, key=lambda one: one[0])


def camera_events(project: Project, camera: Camera, played: Shot | Run, span: Span) -> Iterator[Event]:
    """The camera's events for a part of the shot or the run."""
    for clip, part in by_clip(in_take(camera, project.take_at(span.start)), span, played.rate):
        for frames, source_start in _drift_corrected(clip, frames_playing(played, part), played):
            yield Event(camera.name, clip.media, frames, source_start, played.speed)


def _drift_corrected(clip: Clip, frames: range, played: Shot | Run) -> Iterator[tuple[range, Fraction]]:
    """The frames in runs, each with its start in source time.

    An editing program cannot correct drift, so a drifting file gets a new run whenever it is half a frame
    out.
    """
    rate, speed = played.rate, played.speed
    own_rate = file_rate(clip.media, rate)
    # Where the file's last picture may start. Fast motion needs no footage for the step after it.
    last = file_frames(clip.media, own_rate) / own_rate - min(speed, NORMAL_SPEED) / rate
    most = math.ceil(1 / (2 * abs(clip.stretch - 1))) if clip.stretch != 1 else len(frames)
    most = max(min(most, math.floor(last * rate / speed) + 1), 1)
    for first in range(0, len(frames), most):
        part = frames[first : first + most]
        # As in the export, the nearest frame, and the earlier one in a tie.
        source_start = clip.to_source_time(played.to_take_time(part[0] / rate))
        nearest = math.ceil(source_start * own_rate - Fraction(1, 2))
        latest = math.floor((last - (len(part) - 1) * speed / rate) * own_rate)
        yield part, max(min(nearest, latest) / own_rate, ZERO)


def _clips_with_sound(project: Project, source: SoundSource) -> Camera:
    """The source's camera, with only those of its clips that have sound."""
    camera = project.camera(source.camera)
    return replace(camera, clips=tuple(clip for clip in camera.clips if clip.media.tracks))
