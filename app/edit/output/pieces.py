"""The cut in the units that writers need: unbroken runs of take time, and the files that fill a span."""

from bisect import bisect_right
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from app.base.time import Span, nearest_frame
from app.edit.decisions import Shot
from app.edit.project import Project
from app.edit.take import Camera, Clip


class Run(NamedTuple):
    """Take time that plays without a jump, whatever the angles do."""

    span: Span
    output_start: Fraction

    @property
    def output_end(self) -> Fraction:
        return self.output_start + self.span.duration


def runs(project: Project) -> list[Run]:
    found: list[Run] = []
    for shot in project.shots:
        if found and found[-1].span.end == shot.span.start:
            found[-1] = Run(Span(found[-1].span.start, shot.span.end), found[-1].output_start)
        else:
            found.append(Run(shot.span, shot.output_start))
    return found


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
        reach = min(wanted, *(len(frames_of(shot.span, rate)) // 2 for shot in (before, after)))
        if reach and before.span.end != after.span.start:
            jump = nearest_frame(after.output_start, rate)
            found.append(Dissolve(range(jump - reach, jump + reach), before, after))
    return found


def frames_of(span: Span, rate: Fraction) -> range:
    return range(nearest_frame(span.start, rate), nearest_frame(span.end, rate))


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
