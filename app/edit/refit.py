"""Carrying the user's decisions over when the timeline's rate or the cameras' sync changes."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.errors import EditError
from app.base.time import ZERO, Span, merged, snap
from app.edit.limits import past_a_limit
from app.edit.project import Marker, Project, Timeline, Word
from app.edit.take import Camera, from_zero, take_start


def with_setup(project: Project, cameras: Sequence[Camera], timeline: Timeline) -> Project:
    """With the cameras' roles or places, or the timeline, replaced. It must be scored and proposed again."""
    later_by, cameras = -take_start(cameras), from_zero(cameras)
    if passed := past_a_limit(cameras):
        raise EditError(f"{passed}.")
    changed = replace(project, cameras=cameras, timeline=timeline)
    if not changed.footage:
        raise EditError(
            f"{project.videos[0].path} is shorter than one frame at that rate. Choose a higher rate."
        )
    heard = project.sound[0].camera if project.sound else None
    shift = float(
        changed.camera(heard).clips[0].offset - project.camera(heard).clips[0].offset if heard else later_by
    )
    words = tuple(Word(word.start + shift, word.end + shift, word.text) for word in project.words)
    return refit(replace(changed, words=words), later_by=later_by)


def refit(project: Project, *, later_by: Fraction = ZERO) -> Project:
    """Fit the decisions to a new rate or new camera offsets. That may leave gaps, for `propose` to fill."""
    rate = project.timeline.rate

    def within(span: Span, limits: list[Span]) -> list[Span]:
        moved = span.moved(later_by).snapped(rate)
        return [part for limit in limits if (part := moved.overlap(limit))]

    rolling = {camera.name: camera.rolling(rate) for camera in project.picture_cameras}
    return replace(
        project,
        angles=tuple(replace(a, span=s) for a in project.angles for s in within(a.span, rolling[a.camera])),
        keeps=tuple(replace(k, span=s) for k in project.keeps for s in within(k.span, project.footage)),
        drops=tuple(merged(s for dropped in project.drops for s in within(dropped, project.footage))),
        finish=replace(
            project.finish,
            shifts=tuple(
                replace(one, span=s)
                for one in project.finish.shifts
                for s in within(one.span, project.footage)
            ),
        ),
        markers=markers_within(
            project, [replace(m, time=snap(m.time + later_by, rate)) for m in project.markers]
        ),
    )


def markers_within(project: Project, markers: Sequence[Marker]) -> tuple[Marker, ...]:
    """The markers, with any outside the take moved to its nearer end. Those at one time are merged."""
    notes: dict[Fraction, list[str]] = {}
    for marker in markers:
        notes.setdefault(project.within_take(marker.time), []).append(marker.text)
    return tuple(Marker(time, "; ".join(filter(None, texts))) for time, texts in sorted(notes.items()))
