"""What the user can do to the footage's spans: choose cameras, keep, drop, split and trim.

Each takes a project and returns a new one. Changes to the film's order and speed are in `film.py`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.errors import EditError
from app.base.time import Span, merged, snap, touching
from app.edit.decisions import CHOSEN_CAMERA, Angle, Keep, Shot, Status, laid_over
from app.edit.flashes import without_flashes
from app.edit.locks import held
from app.edit.order import RunningOrder
from app.edit.project import Marker, Project


def choose_camera(project: Project, span: Span, name: str) -> Project:
    """Show another camera for as much of the span as it is rolling."""
    parts = rolling_parts(project, span, name)
    before = project.angle_at(parts[0].start)
    runner_up = (before.runner_up if before.camera == name else before.camera) if before else None
    pace = project.view_taste.shot_seconds * _sets_a_length(project, parts[0])
    confirms = before is not None and before.camera == name and not before.replaced
    chosen = Angle(
        span, name, CHOSEN_CAMERA, Status.OVERRIDDEN, runner_up, confirms=confirms, timed_at_pace=pace
    )
    return _with_cameras(project, [chosen.part(part) for part in parts])


def _sets_a_length(project: Project, span: Span) -> bool:
    """Not a shot as it was proposed, or a long part of one that was longer still."""
    shown = project.shot_at(span.start) or project.angle_at(span.start)
    if shown is None or shown.span == span:
        return False
    return span.duration < project.view_taste.shot_seconds or not shown.span.covers(span)


def rolling_parts(project: Project, span: Span, name: str) -> list[Span]:
    """When in the span this camera can be shown. That is never empty."""
    rate = project.timeline.rate
    if not project.camera(name).picture:
        raise EditError(f"{name} records only sound. Choose a camera.")
    if not (parts := _overlaps(span.snapped(rate), project.camera(name).rolling(rate))):
        raise EditError(f"{name} is not rolling here. Choose another camera.")
    return parts


def split(project: Project, at: Fraction, *, shot: Shot | None = None) -> Project:
    """Make two shots of the one at this take time. `shot` says which, where the footage is used twice."""
    at = snap(at, project.timeline.rate)
    shot = shot or project.shot_at(at)
    if shot is None or not shot.span.start < at < shot.span.end:
        raise EditError("There is a cut here already." if shot else "Nothing is kept here to split.")
    whole, index = shot.keep, shot.keep_index
    halves = (
        whole.part(Span(whole.span.start, at)).with_edges_locked(end=True),
        whole.part(Span(at, whole.span.end)).with_edges_locked(start=True),
    )
    return replace(project, keeps=(*project.keeps[:index], *halves, *project.keeps[index + 1 :]))


def merge(project: Project, shot: Shot) -> Project:
    """Make one shot of this one and the next in the film, with whatever lies between them."""
    following = project.shot_playing(shot.output_span.end)
    if following.frames == shot.frames:
        raise EditError("This is the last shot, so there is none to merge it with.")
    both, first, last = Span(shot.span.start, following.span.end), shot.keep_index, following.keep_index
    others = (keep.span for keep in (*project.keeps[:first], *project.keeps[last + 1 :]) if not keep.repeat)
    is_in_turn = shot.span.end <= following.span.start and (
        shot.keep.repeat or not any(map(both.overlap, others))
    )
    if not is_in_turn or shot.keep.repeat != following.keep.repeat:
        raise EditError("The next shot does not follow this one in the footage, so the two cannot be one.")
    if shot.speed != following.speed:
        raise EditError("The next shot plays at another speed. Give the two the same speed first.")
    rolling = project.camera(shot.camera).rolling(project.timeline.rate)
    if not any(span.covers(both) for span in rolling) or not any(s.covers(both) for s in project.usable):
        raise EditError(f"{shot.camera} stops before the next shot ends, so the two cannot be one.")
    changed = project
    if first != last:
        one = replace(shot.keep.part(both), reason="You kept this.", status=Status.OVERRIDDEN)
        one = one.with_edges_locked(end=following.keep.end_locked and following.keep.span.end == both.end)
        head, tail = (without([k], [both]) for k in (shot.keep, following.keep))
        keeps = (*project.keeps[:first], *head, one, *tail, *project.keeps[last + 1 :])
        changed = replace(
            project, keeps=keeps, drops=project.drops if one.repeat else undropped(project, [both])
        )
    if len(project.picture_cameras) > 1 and not shot.keep.camera:
        changed = choose_camera(changed, both, shot.camera)
    return finished(changed, project)


def toggle_marker(project: Project, time: Fraction, text: str = "") -> Project:
    time = project.within_take(time)
    others = [marker for marker in project.markers if marker.time != time]
    added = [Marker(time, text)] if text or len(others) == len(project.markers) else []
    return replace(project, markers=tuple(sorted([*others, *added], key=lambda marker: marker.time)))


def move_cut(project: Project, cut: Fraction, *, to: Fraction) -> Project:
    """Move the cut between two angles, as far as leaves each at least one frame with its camera rolling."""
    rate = project.timeline.rate
    before, after = project.angle_at(cut - 1 / rate), project.angle_at(cut)
    if before is None or after is None or before is after:
        raise EditError("There is no cut between two shots here.")
    (before_rolls,) = (s for s in project.camera(before.camera).rolling(rate) if s.covers(before.span))
    (after_rolls,) = (s for s in project.camera(after.camera).rolling(rate) if s.covers(after.span))
    earliest = max(before.span.start + 1 / rate, after_rolls.start)
    latest = min(after.span.end - 1 / rate, before_rolls.end)
    to = min(max(snap(to, rate), earliest), latest)
    if to == cut:
        return project
    moved = [
        replace(before, span=Span(before.span.start, to), status=Status.OVERRIDDEN),
        replace(after, span=Span(to, after.span.end), status=Status.OVERRIDDEN),
    ]
    return _with_cameras(project, moved)


def keep(project: Project, span: Span) -> Project:
    """What the user has moved or retimed within the span stays as it is."""
    parts = usable_parts(project, span)
    arranged = [other.span for other in project.keeps if other.is_arranged and not other.repeat]
    parts = [piece for part in parts for piece in part.without(arranged)]
    kept = [Keep(part, "You kept this.", Status.OVERRIDDEN, True, True) for part in parts]
    rest = [piece for old in project.keeps for piece in ([old] if old.repeat else without([old], parts))]
    return finished(
        replace(project, keeps=_with_new(project, kept, rest), drops=undropped(project, parts)), project
    )


def usable_parts(project: Project, span: Span) -> list[Span]:
    """What of the span can go into the film. That is never empty."""
    span = span.snapped(project.timeline.rate)
    if parts := _overlaps(span, project.usable):
        return parts
    if _overlaps(span, project.footage):
        raise EditError("This take is left out. Bring it back in the Footage panel first.")
    raise EditError("No camera is rolling here, so there is nothing to keep.")


def drop(project: Project, span: Span) -> Project:
    """Take the span out of the film, wherever it is used."""
    parts = _overlaps(span.snapped(project.timeline.rate), project.footage)
    keeps, drops = without(project.keeps, parts), merged([*project.drops, *parts])
    changed = replace(project, keeps=tuple(keeps), drops=tuple(drops))
    return finished(replace(changed, set_aside=tuple(without(project.set_aside, parts))), project)


def restore(project: Project, span: Span) -> Project:
    """Put back what was dropped within the span, as a suggestion that later proposals may change."""
    dropped = _overlaps(span.snapped(project.timeline.rate), project.drops)
    if not (parts := [part for one in dropped for part in _overlaps(one, project.usable)]):
        raise EditError("Nothing is dropped here.")
    starts, ends = {part.start for part in parts}, {part.end for part in parts}
    rest = [  # A trim that made the drop is taken back with it.
        replace(
            k,
            start_locked=k.start_locked and k.span.start not in ends,
            end_locked=k.end_locked and k.span.end not in starts,
        )
        if not k.repeat and (k.start_locked or k.end_locked)
        else k
        for k in project.keeps
    ]
    keeps = _with_new(project, [Keep(part, "You restored this.") for part in parts], rest)
    return finished(replace(project, keeps=keeps, drops=undropped(project, parts)), project)


def trim_keep(project: Project, trimmed: Keep, *, to: Span) -> Project:
    """Move a keep's edges, as far as its neighbours and the footage allow. Each that moves is locked."""
    index = next((i for i, keep in enumerate(project.keeps) if keep is trimmed), None)
    return finished(with_trim(project, project.keeps.index(trimmed) if index is None else index, to), project)


def with_trim(project: Project, index: int, to: Span) -> Project:
    """One step of an edit, which must then be `finished`."""
    trimmed, frame, room = project.keeps[index], 1 / project.timeline.rate, room_for(project, index)
    to, old = to.snapped(project.timeline.rate), trimmed.span
    start = min(max(to.start, room.start), old.end - frame)
    span = Span(start, max(min(to.end, room.end), max(start, old.start) + frame))
    if span == old:
        return project
    changed = trimmed.part(span).with_edges_locked(start=span.start != old.start, end=span.end != old.end)
    return with_keep_moved(project, index, changed)


def with_keep_moved(project: Project, index: int, changed: Keep) -> Project:
    """What the keep no longer shows is dropped, and what it now shows is not."""
    drops = list(project.drops)
    if not changed.repeat:
        old = project.keeps[index].span
        near = touching(drops, old.union(changed.span))
        drops[near] = merged(piece for span in (*drops[near], old) for piece in span.without([changed.span]))
    return replace(
        project, keeps=(*project.keeps[:index], changed, *project.keeps[index + 1 :]), drops=tuple(drops)
    )


def room_for(project: Project, index: int) -> Span:
    """How far a keep can reach: within its take, and unless it is a repeat, up to the other keeps."""
    keep = project.keeps[index]
    (room,) = (span for span in project.usable if span.covers(keep.span))
    if keep.camera:
        (rolling,) = (
            s for s in project.camera(keep.camera).rolling(project.timeline.rate) if s.covers(keep.span)
        )
        return Span(max(room.start, rolling.start), min(room.end, rolling.end))
    if keep.repeat:
        return room
    others = sorted(
        (other.span for other in project.keeps if not other.repeat), key=lambda span: float(span.start)
    )
    at = others.index(keep.span)
    start = max(room.start, others[at - 1].end) if at else room.start
    return Span(start, min(room.end, others[at + 1].start) if at + 1 < len(others) else room.end)


def finished(changed: Project, before: Project) -> Project:
    """The last step of every edit that changes what the film shows."""
    if changed is before:
        return before
    if any(keep.follows is not None for keep in changed.keeps):
        changed = replace(changed, keeps=RunningOrder(changed).restored(changed.keeps))
    return without_flashes(changed, edited_from=before)


def undropped(project: Project, spans: Sequence[Span]) -> tuple[Span, ...]:
    return tuple(piece for dropped in project.drops for piece in dropped.without(spans))


def without(keeps: Iterable[Keep], holes: Sequence[Span]) -> list[Keep]:
    """The holes are in order."""
    if not holes:
        return list(keeps)
    start, end = holes[0].start, holes[-1].end
    return [
        piece
        for keep in keeps
        for piece in (
            map(keep.part, keep.span.without(holes))
            if keep.span.start < end and start < keep.span.end
            else [keep]
        )
    ]


def _with_new(project: Project, new: Iterable[Keep], old: Sequence[Keep]) -> tuple[Keep, ...]:
    return RunningOrder(project).inserted(new, into=old)


def _with_cameras(project: Project, chosen: Sequence[Angle]) -> Project:
    """A shot whose camera the user chose has been reviewed, so it also stays in the film."""
    changed = replace(project, angles=laid_over(project.angles, chosen))
    return finished(held(changed, (angle.span for angle in chosen)), project)


def _overlaps(span: Span, others: Iterable[Span]) -> list[Span]:
    return [part for other in others if (part := span.overlap(other))]
