"""Where a playhead is: a moment of the footage, and which use of that moment in the film."""

import math
from bisect import bisect_left
from fractions import Fraction
from typing import NamedTuple

from app.base.time import ZERO, Span, snap
from app.edit.decisions import Shot
from app.edit.project import Marker, Project


class Place(NamedTuple):
    take_time: Fraction  # Between two frames of the footage, in slow motion.
    output_time: Fraction = ZERO  # Meaningless without a shot. Between two frames, in fast motion.
    shot: Shot | None = None

    @property
    def is_repeat(self) -> bool:
        return self.shot is not None and self.shot.keep.repeat


def in_film(project: Project, output_time: Fraction | float) -> Place:
    """On the film's nearest frame."""
    if not project.shots:
        return Place(ZERO)
    rate = project.timeline.rate
    time = min(max(snap(output_time, rate), ZERO), project.output_duration - 1 / rate)
    shot = project.shot_playing(time)
    take_time = shot.to_take_time(time)
    return Place(take_time if take_time < shot.span.end else shot.span.end - 1 / rate, time, shot)


def in_footage(project: Project, take_time: Fraction, *, like: Place | None = None) -> Place:
    """In the first use of that moment or, given `like`, in the use that is most like it."""
    like = like or Place(take_time)
    shots = (project.shot_at(take_time), *_repeats(project))
    found = [_in_shot(shot, take_time) for shot in shots if shot and take_time in shot.span]
    return min(
        found,
        key=lambda use: (use.is_repeat != like.is_repeat, abs(use.output_time - like.output_time)),
        default=Place(take_time),
    )


def carried_in_footage(project: Project, place: Place) -> Place:
    """The same moment, after an edit."""
    time = place.take_time
    if place.shot is None or place.shot.rate != project.timeline.rate or time >= project.take_duration:
        time = project.within_take(snap(time, project.timeline.rate))
    return in_footage(project, time, like=place)


def carried_in_film(project: Project, place: Place) -> Place:
    """The same use of the same moment after an edit or, if that is gone, what plays in its stead."""
    found = carried_in_footage(project, place)
    is_same_use = found.shot is not None and found.is_repeat == place.is_repeat
    return in_film(project, (found if is_same_use else place).output_time) if project.shots else found


def shots_within(project: Project, output_span: Span) -> tuple[Shot, ...]:
    """Those that play for any of that span of the film."""
    rate = project.timeline.rate
    first, end = math.floor(output_span.start * rate), math.ceil(output_span.end * rate)
    return tuple(shot for shot in project.shots if shot.frames.start < end and first < shot.frames.stop)


def markers_in_film(project: Project) -> list[tuple[Fraction, Marker]]:
    """Each with the output time of a frame that shows it. A repeat shows a marker again."""
    markers, rate = project.markers, project.timeline.rate
    times = [marker.time for marker in markers]
    uses = [(shot, marker) for marker in markers if (shot := project.shot_at(marker.time))]
    for shot in _repeats(project) if markers else ():
        within = slice(bisect_left(times, shot.span.start), bisect_left(times, shot.span.end))
        uses += [(shot, marker) for marker in markers[within]]
    return [(math.floor(_in_shot(shot, m.time).output_time * rate) / rate, m) for shot, m in uses]


def _repeats(project: Project) -> list[Shot]:
    return [shot for shot in project.shots if shot.keep.repeat]


def _in_shot(shot: Shot, take_time: Fraction) -> Place:
    return Place(take_time, min(shot.to_output_time(take_time), shot.frames[-1] / shot.rate), shot)
