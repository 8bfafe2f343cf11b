"""The cut in the units that writers need: unbroken runs of take time, and the files that fill a span."""

import math
from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from app.base.time import Span, nearest_frame
from app.edit.decisions import Shot
from app.edit.project import Project
from app.edit.take import Camera, Clip

FASTEST_HEARD = 2  # Faster speech is only a gabble.


class Run(NamedTuple):
    """Take time that plays at one speed and without a jump, whatever the angles do."""

    span: Span
    frames: range  # Of the film.
    rate: Fraction
    speed: Fraction

    @property
    def output_start(self) -> Fraction:
        return self.frames.start / self.rate

    @property
    def output_end(self) -> Fraction:
        return self.frames.stop / self.rate

    def to_take_time(self, output_time: Fraction) -> Fraction:
        return self.span.start + (output_time - self.output_start) * self.speed


def heard_runs(project: Project) -> list[Run]:
    """Those whose sound is played. The faster ones are muted."""
    found: list[Run] = []
    for _, group in groupby(project.shots, key=lambda shot: shot.keep_index):
        shots = list(group)
        keep, frames = shots[0].keep, range(shots[0].frames.start, shots[-1].frames.stop)
        run = Run(keep.span, frames, project.timeline.rate, keep.speed)
        if found and _continues(project, found[-1], run):
            earlier = found.pop()
            run = run._replace(
                span=earlier.span.union(run.span), frames=range(earlier.frames.start, frames.stop)
            )
        found.append(run)
    return [run for run in found if run.speed <= FASTEST_HEARD]


def _continues(project: Project, earlier: Run, later: Run) -> bool:
    if earlier.speed != later.speed or _is_jump(project, earlier.span, later.span):
        return False
    # Each retimed keep is rounded to whole frames. Many in a row would take the sound out of step.
    return abs(earlier.span.duration * earlier.rate / earlier.speed - len(earlier.frames)) <= Fraction(1, 2)


def _is_jump(project: Project, before: Span, after: Span) -> bool:
    """Where two takes meet, the picture jumps though take time runs on."""
    return before.end != after.start or project.take_at(before.start) != project.take_at(after.start)


class Dissolve(NamedTuple):
    frames: range  # Of the output, with the jump in their middle.
    before: Shot
    after: Shot

    def share(self, frame: int) -> float:
        """The weight, in this frame, of the shot after the jump."""
        return (self.frames.index(frame) + 0.5) / len(self.frames)


def dissolves(project: Project) -> list[Dissolve]:
    """One at each jump. None takes more than half of a shot, and the cut keeps its length."""
    rate, found = project.timeline.rate, []
    wanted = nearest_frame(project.finish.dissolve_seconds / 2, rate)
    for before, after in pairwise(project.shots) if wanted else ():
        reach = min(wanted, len(before.frames) // 2, len(after.frames) // 2)
        if (
            reach
            and before.keep_index != after.keep_index
            and _is_jump(project, before.keep.span, after.keep.span)
        ):
            jump = after.frames.start
            found.append(Dissolve(range(jump - reach, jump + reach), before, after))
    return found


def frames_of(span: Span, rate: Fraction) -> range:
    return range(nearest_frame(span.start, rate), nearest_frame(span.end, rate))


def frames_playing(played: Shot | Run, span: Span) -> range:
    """The frames of the film in which a part of the shot or the run is played."""

    def frame(take_time: Fraction) -> int:
        count = math.ceil((take_time - played.span.start) * played.rate / played.speed)
        return min(played.frames.start + count, played.frames.stop)

    return range(frame(span.start), played.frames.stop if span.end == played.span.end else frame(span.end))


def in_take(camera: Camera, take: int) -> Camera:
    """Without other takes' pictures, which may be the nearest in time to this take's first or last frame."""
    if len(camera.take_extents) == 1 or take not in camera.take_extents or not camera.picture:
        return camera
    return replace(camera, clips=tuple(clip for clip in camera.clips if take in clip.takes))


def shot_camera(project: Project, shot: Shot) -> Camera:
    """With only the clips of the shot's take."""
    return in_take(project.camera(shot.camera), project.take_at(shot.span.start))


def by_clip(camera: Camera, span: Span, rate: Fraction) -> list[tuple[Clip, Span]]:
    """The span split among the camera's clips.

    Each timeline frame goes to the clip with the nearest picture.
    """
    parts, frames = [], frames_of(span, rate)
    while frames:
        clip = camera.clip_at(frames[0] / rate)
        count = bisect_right(frames, clip.offset, key=lambda frame: camera.clip_at(frame / rate).offset)
        parts.append((clip, Span(frames[0] / rate, (frames[0] + count) / rate)))
        frames = frames[count:]
    return parts
