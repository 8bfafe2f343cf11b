"""What the user can do to the film as it plays: reorder, retime, trim, roll, slip, insert and remove.

Each takes a project and returns a new one. `shots` are the project's own, and follow one another in the film.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.errors import EditError
from app.base.time import Span, merged, snap
from app.edit import operations
from app.edit.decisions import FASTEST, SLOWEST, Keep, Shot, Status, laid_over
from app.edit.locks import with_cameras_accepted
from app.edit.operations import finished, room_for, with_keep_moved, with_trim
from app.edit.order import RunningOrder
from app.edit.places import shots_within
from app.edit.project import Project


def move(project: Project, shots: Sequence[Shot], *, to: Fraction) -> Project:
    """Play the shots at the cut nearest to this output time. They keep their cameras from then on."""
    cut = nearest_cut(project, to)
    if shots[0].output_start <= cut <= shots[-1].output_span.end:
        return project
    keeps, (first, end, at) = _split(project, [_start(shots[0]), _end(shots[-1]), _point(project, cut)])
    moved = _moved(project, keeps, slice(first, end), at if at <= first else at - (end - first))
    return finished(with_cameras_accepted(moved, shots), project)


def move_keep(project: Project, moved: Keep, *, by: int) -> Project:
    """Move a keep `by` places later in the output, or earlier if that is negative."""
    keeps = list(project.keeps)
    index = next((i for i, keep in enumerate(keeps) if keep is moved), keeps.index(moved))
    if not 0 <= index + by < len(keeps):
        raise EditError(f"This keep is played {'last' if by > 0 else 'first'} already.")
    return finished(_moved(project, keeps, slice(index, index + 1), index + by), project)


def set_speed(
    project: Project, shots: Sequence[Shot], speed: Fraction, *, within: Span | None = None
) -> Project:
    """For the shots, or only for a span of output time `within` them."""
    if not SLOWEST <= speed <= FASTEST:
        raise EditError(
            f"A speed of {float(speed):g} is not offered. Choose from {float(SLOWEST):g} to {FASTEST}."
        )
    if all(shot.speed == speed for shot in shots):
        return project
    keeps, (first, end) = _split(project, _ends(project, shots, within))
    # With its edges locked, a keep that the user has sped down to a few frames is theirs, and no flash.
    keeps[first:end] = [
        replace(keep, speed=speed, status=Status.OVERRIDDEN, start_locked=True, end_locked=True)
        for keep in keeps[first:end]
    ]
    changed = replace(project, keeps=tuple(keeps))
    return finished(changed if within else with_cameras_accepted(changed, shots), project)


def trim(project: Project, shot: Shot, *, to: Span) -> Project:
    """Move a shot's edges to other take times. The rest of the film closes up, or makes room."""
    return finished(_trimmed(project, shot, to), project)


def roll(project: Project, cut: Fraction, *, to: Fraction) -> Project:
    """Move a cut to another output time. One shot gains what the other loses, so nothing else moves."""
    rate, frame = project.timeline.rate, 1 / project.timeline.rate
    if not 0 < cut < project.output_duration or (after := project.shot_playing(cut)).output_start != cut:
        raise EditError("There is no cut between two shots here.")
    before = project.shot_playing(cut - frame)
    by = min(max(snap(to, rate), before.output_start + frame), after.output_span.end - frame) - cut
    runs_on = before.span.end == after.span.start and not (before.keep.repeat or after.keep.repeat)
    runs_on = runs_on and project.take_at(before.span.start) == project.take_at(after.span.start)
    is_one_speed = before.speed == after.speed and before.keep.follows == after.keep.follows
    if before.angle is not after.angle and (before.keep is after.keep or (runs_on and is_one_speed)):
        return operations.move_cut(project, after.span.start, to=after.span.start + by * after.speed)
    keeps, (index,) = _split(project, [_start(after)])
    changed = replace(project, keeps=tuple(keeps))
    if runs_on:  # Only the moment at which one keep hands over to the next can move.
        start = end = snap(after.span.start + by * (after.speed if by > 0 else before.speed), rate)
    else:
        earliest = (room_for(changed, index).start - after.span.start) / after.speed
        by = min(max(by, earliest), (room_for(changed, index - 1).end - before.span.end) / before.speed)
        start, end = after.span.start + by * after.speed, before.span.end + by * before.speed
    if not by:
        return project
    sides = [
        (index - 1, before, Span(keeps[index - 1].span.start, end)),
        (index, after, Span(start, keeps[index].span.end)),
    ]
    for at, shot, span in sides if by < 0 else reversed(sides):  # The one that shrinks makes room first.
        changed = _with_camera_carried(with_trim(changed, at, span), shot, at, keeps[at].span)
    return finished(changed, project)


def slip(project: Project, shot: Shot, *, by: Fraction) -> Project:
    """The shot's whole keep shows footage `by` seconds later, in the same place and for as long."""
    index, keep = shot.keep_index, shot.keep
    room = room_for(project, index)
    if room == keep.span:
        raise EditError(
            "The footage on both sides is in the film already, or ends here, so this cannot slip."
        )
    by = min(max(snap(by, project.timeline.rate), room.start - keep.span.start), room.end - keep.span.end)
    if not by:
        return project
    slipped = replace(
        keep, span=keep.span.moved(by), status=Status.OVERRIDDEN, start_locked=True, end_locked=True
    )
    gaining = [other for other in project.shots if other.keep_index == index][-1 if by > 0 else 0]
    changed = _with_camera_carried(with_keep_moved(project, index, slipped), gaining, index, keep.span)
    return finished(changed, project)


def insert(project: Project, span: Span, *, at: Fraction) -> Project:
    """Play a span of the footage at this output time, even if it is in the film already."""
    parts = operations.usable_parts(project, span)
    keeps, (index,) = _split(project, [_point(project, snap(at, project.timeline.rate))])
    used = [keep.span for keep in keeps if not keep.repeat]
    new = [
        Keep(part, "You inserted this.", Status.OVERRIDDEN, True, True, repeat=any(map(part.overlap, used)))
        for part in parts
    ]
    drops = operations.undropped(project, [keep.span for keep in new if not keep.repeat])
    return finished(
        replace(project, keeps=RunningOrder(project).placed(new, into=keeps, at=index), drops=drops), project
    )


def remove(project: Project, shots: Sequence[Shot], *, within: Span | None = None) -> Project:
    """Take this use of the footage out of the film, and leave any other. `within` is in output time."""
    keeps, (first, end) = _split(project, _ends(project, shots, within))
    drops = merged([*project.drops, *(keep.span for keep in keeps[first:end] if not keep.repeat)])
    return finished(replace(project, keeps=(*keeps[:first], *keeps[end:]), drops=tuple(drops)), project)


def show_camera(project: Project, shot: Shot, name: str, *, span: Span | None = None) -> Project:
    """For a shot, or a span of take time within it. A repeat can show another camera than the first use."""
    if not shot.keep.repeat:
        return operations.choose_camera(project, span or shot.span, name)
    part = operations.rolling_parts(project, (span and span.overlap(shot.keep.span)) or shot.span, name)[0]
    keeps, (index, _) = _split(project, [(shot.keep_index, part.start), (shot.keep_index, part.end)])
    keeps[index] = replace(keeps[index], camera=name, status=Status.OVERRIDDEN)
    return finished(replace(project, keeps=tuple(keeps)), project)


def show_camera_within(project: Project, output_span: Span, name: str) -> Project:
    """For a span of the film, wherever in it the camera is rolling."""
    rate, first_uses, changed = project.timeline.rate, [], project
    rolling = project.camera(name).rolling(rate)
    for shot in shots_within(project, output_span):
        shown = Span(shot.to_take_time(output_span.start), shot.to_take_time(output_span.end)).snapped(rate)
        if (span := shown.overlap(shot.span)) and any(map(span.overlap, rolling)):
            if shot.keep.repeat:
                changed = show_camera(changed, changed.shot_playing(shot.output_start), name, span=span)
            else:
                first_uses.append(span)
    for span in merged(first_uses):
        changed = operations.choose_camera(changed, span, name)
    if changed is project:
        raise EditError(f"{name} is not rolling here. Choose another camera.")
    return changed


def nearest_cut(project: Project, output_time: Fraction) -> Fraction:
    """In output time. The film's two ends count."""
    span = project.shot_playing(output_time).output_span
    return min(span.start, span.end, key=lambda edge: abs(edge - output_time))


_Point = tuple[int, Fraction]  # A keep's index, and a take time within it.


def _start(shot: Shot) -> _Point:
    return shot.keep_index, shot.span.start


def _end(shot: Shot) -> _Point:
    return shot.keep_index, shot.span.end


def _ends(project: Project, shots: Sequence[Shot], within: Span | None) -> list[_Point]:
    if within:
        return [_point(project, within.start), _point(project, within.end)]
    return [_start(shots[0]), _end(shots[-1])]


def _point(project: Project, output_time: Fraction) -> _Point:
    if not project.shots:
        return 0, Fraction(0)
    shot = project.shot_playing(output_time)
    if output_time >= shot.output_span.end:
        return _end(shot)
    time = snap(shot.to_take_time(output_time), project.timeline.rate)
    return shot.keep_index, min(max(time, shot.span.start), shot.span.end)


def _split(project: Project, points: Sequence[_Point]) -> tuple[list[Keep], list[int]]:
    """The keeps, split at the points, and for each point the index of the keep that starts there."""
    keeps = list(project.keeps)
    if not keeps:
        return [], [0] * len(points)
    inside = sorted({(i, time) for i, time in points if keeps[i].span.start < time < keeps[i].span.end})
    for index, time in reversed(inside):
        keep = keeps[index]
        keeps[index : index + 1] = (
            keep.part(Span(keep.span.start, time)),
            keep.part(Span(time, keep.span.end)),
        )
    return keeps, [
        index + sum(other < (index, time) for other in inside) + (time > project.keeps[index].span.start)
        for index, time in points
    ]


def _moved(project: Project, keeps: list[Keep], which: slice, at: int) -> Project:
    """`at` is an index among the keeps that stay."""
    moved = [replace(keep, status=Status.OVERRIDDEN) for keep in keeps[which]]
    rest = keeps[: which.start] + keeps[which.stop :]
    return replace(project, keeps=RunningOrder(project).placed(moved, into=rest, at=at))


def _trimmed(project: Project, shot: Shot, to: Span) -> Project:
    to, keep = to.snapped(project.timeline.rate), shot.keep
    start = shot.span.start if to.start != shot.span.start else keep.span.start
    end = shot.span.end if to.end != shot.span.end else keep.span.end
    keeps, (index, _) = _split(project, [(shot.keep_index, start), (shot.keep_index, end)])
    frame, apart = 1 / project.timeline.rate, replace(project, keeps=tuple(keeps))
    wanted = Span(
        min(to.start, shot.span.end - frame) if to.start != shot.span.start else start,
        max(to.end, shot.span.start + frame) if to.end != shot.span.end else end,
    )
    changed = with_trim(apart, index, wanted)
    return project if changed is apart else _with_camera_carried(changed, shot, index, Span(start, end))


def _with_camera_carried(project: Project, shot: Shot, index: int, was: Span) -> Project:
    """A shot that gains footage goes on with its own camera, unless the user chose another there."""
    keep, rate = project.keeps[index], project.timeline.rate
    if keep.repeat or len(project.picture_cameras) == 1:
        return project
    chosen = [angle.span for angle in project.angles if angle.status is Status.OVERRIDDEN]
    rolling = project.camera(shot.camera).rolling(rate)
    gained = [part for new in keep.span.without([was]) for span in rolling if (part := span.overlap(new))]
    carried = [
        shot.angle.part(
            free.union(shot.angle.span)
            if free.start <= shot.angle.span.end and shot.angle.span.start <= free.end
            else free
        )
        for part in gained
        for free in part.without(chosen)
    ]
    return replace(project, angles=laid_over(project.angles, carried))
