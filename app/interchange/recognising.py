"""Knowing again, in a timeline that comes back, the clips that were written into it."""

from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from app.base.time import Span, snap
from app.edit.adopt import Used
from app.edit.decisions import Shot
from app.edit.project import Project
from app.edit.take import MediaFile
from app.interchange.events import Event, shot_events

_SAME_SPEED = Fraction(1, 1000)


class _Written(NamedTuple):
    event: Event
    shot: Shot
    covered: Span  # The shot's span, with any angles beside it that are too short for a frame at its speed.


class WrittenClips:
    """A timeline holds whole frames of the film, so only the project knows where a retimed shot ends."""

    def __init__(self, project: Project) -> None:
        self._rate = project.timeline.rate
        self._written: dict[tuple[MediaFile, int], list[_Written]] = {}
        for _, group in groupby(project.shots, key=lambda shot: shot.keep_index):
            shots = list(group)
            edges = [
                shots[0].keep.span.start,
                *(shot.span.start for shot in shots[1:]),
                shots[0].keep.span.end,
            ]
            for shot, start, end in zip(shots, edges, edges[1:], strict=False):
                for event in (
                    e for camera in project.picture_cameras for e in shot_events(project, shot, camera)
                ):
                    written = _Written(event, shot, Span(start, end))
                    self._written.setdefault((event.media, len(event.frames)), []).append(written)

    def find(
        self, media: MediaFile, frames: range, source_start: Fraction, speed: Fraction
    ) -> list[Used] | None:
        """What the clip stood for, wherever it is now. None if the editor trimmed, slipped or retimed it."""
        found = [
            one
            for one in self._written.get((media, len(frames)), ())
            if abs(one.event.source_start - source_start) <= 1 / (2 * self._rate)
            and abs(one.event.speed - speed) <= _SAME_SPEED
        ]
        if not found:
            return None
        event, shot, covered = min(found, key=lambda one: abs(one.event.frames.start - frames.start))
        start, end = (
            min(snap(shot.to_take_time(frame / self._rate), self._rate), shot.span.end)
            for frame in (event.frames.start, event.frames.stop)
        )
        is_first, is_last = event.frames.start == shot.frames.start, event.frames.stop == shot.frames.stop
        parts = [
            Used(Span(covered.start if is_first else start, start), None, shot.speed),
            Used(Span(start, shot.span.end if is_last else end), event.camera, shot.speed),
            Used(Span(shot.span.end, covered.end if is_last else shot.span.end), None, shot.speed),
        ]
        return [part for part in parts if part.span.duration > 0]
