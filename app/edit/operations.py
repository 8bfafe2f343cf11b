"""What the user can do to a project. Each takes a project and returns a new one."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from app.base.errors import EditError
from app.base.time import Span, merged, snap
from app.edit.project import Angle, Keep, Marker, Project, Shot, Status, Word, overlapping


def accept(project: Project, shots: Iterable[Shot]) -> Project:
    """Lock the shots as they are: their cameras and, in a reel, their place in it."""
    shots = list(shots)
    several_cameras = len(project.picture_cameras) > 1
    if several_cameras:
        free = [shot for shot in shots if not shot.angle.status.locked]
        whole = {id(shot.angle) for shot in free if shot.span is shot.angle.span}
        angles = (_accepted(angle, angle.span) if id(angle) in whole else angle for angle in project.angles)
        parts = [_accepted(shot.angle, shot.span) for shot in free if id(shot.angle) not in whole]
        project = _with_angles(replace(project, angles=tuple(angles)), parts)
    # The single keep of a whole multi-camera take stays unlocked, or the user could not ask for a shorter cut
    # later.
    if project.length is not None or not several_cameras:
        chosen = {id(shot.keep) for shot in shots if not shot.keep.status.locked}
        keeps = (
            replace(keep, status=Status.ACCEPTED) if id(keep) in chosen else keep for keep in project.keeps
        )
        project = replace(project, keeps=tuple(keeps))
    return project


def choose_camera(project: Project, span: Span, name: str) -> Project:
    """Show another camera for as much of the span as it is rolling."""
    rate = project.timeline.rate
    if not project.camera(name).picture:
        raise EditError(f"{name} records only sound. Choose a camera.")
    parts = _overlaps(span.snapped(rate), project.camera(name).rolling(rate))
    if not parts:
        raise EditError(f"{name} is not rolling here. Choose another camera.")
    before = project.angle_at(parts[0].start)
    runner_up = (before.runner_up if before.camera == name else before.camera) if before else None
    chosen = [Angle(part, name, "You chose this camera.", Status.OVERRIDDEN, runner_up) for part in parts]
    return _with_angles(project, chosen)


def split(project: Project, at: Fraction) -> Project:
    """Make two shots of the one at this time."""
    at = snap(at, project.timeline.rate)
    shot = project.shot_at(at)
    if shot is None or shot.span.start == at:
        raise EditError("There is a cut here already." if shot else "Nothing is kept here to split.")
    if len(project.picture_cameras) > 1:
        return _with_angles(project, [replace(shot.angle, span=Span(at, shot.angle.span.end))])
    halves = [
        replace(shot.keep, span=s) for s in (Span(shot.keep.span.start, at), Span(at, shot.keep.span.end))
    ]
    keeps = (half for other in project.keeps for half in (halves if other is shot.keep else [other]))
    return replace(project, keeps=tuple(keeps))


def merge(project: Project, shot: Shot) -> Project:
    """Make one shot of this one and the next in the take, with whatever lies between them."""
    following = next((s for s in project.shots_in_take_order if s.span.start >= shot.span.end), None)
    if following is None:
        raise EditError("This is the last shot, so there is none to merge it with.")
    both = Span(shot.span.start, following.span.end)
    if not any(span.covers(both) for span in project.camera(shot.camera).rolling(project.timeline.rate)):
        raise EditError(f"{shot.camera} stops before the next shot ends, so the two cannot be one.")
    if following.keep is not shot.keep:
        project = keep(project, Span(shot.keep.span.start, following.keep.span.end))
    return choose_camera(project, both, shot.camera) if len(project.picture_cameras) > 1 else project


def move_keep(project: Project, moved: Keep, *, by: int) -> Project:
    """Move a keep `by` places later in the output, or earlier if that is negative."""
    keeps, index = list(project.keeps), project.keeps.index(moved)
    if not 0 <= index + by < len(keeps):
        raise EditError(f"This keep is played {'last' if by > 0 else 'first'} already.")
    keeps.insert(index + by, replace(keeps.pop(index), status=Status.OVERRIDDEN))
    return replace(project, keeps=tuple(keeps))


def toggle_marker(project: Project, time: Fraction, text: str = "") -> Project:
    time = project.within_take(time)
    others = [marker for marker in project.markers if marker.time != time]
    added = [Marker(time, text)] if text or len(others) == len(project.markers) else []
    return replace(project, markers=tuple(sorted([*others, *added], key=lambda marker: marker.time)))


def correct_words(project: Project, which: slice, text: str) -> Project:
    """Replace some words with `text`. The new words share the time of the old."""
    old, new = project.words[which], text.split()
    each = (old[-1].end - old[0].start) / max(len(new), 1)
    lead = " " * old[0].text.startswith(" ")
    words = [
        Word(old[0].start + each * n, old[0].start + each * (n + 1), (" " if n else lead) + word)
        for n, word in enumerate(new)
    ]
    if len(new) == len(old):
        words = [replace(was, text=word.text) for was, word in zip(old, words, strict=True)]
    return replace(project, words=(*project.words[: which.start], *words, *project.words[which.stop :]))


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
    return _with_angles(project, moved)


def keep(project: Project, span: Span) -> Project:
    parts = _overlaps(span.snapped(project.timeline.rate), project.footage)
    if not parts:
        raise EditError("No camera is rolling here, so there is nothing to keep.")
    kept = [Keep(part, "You kept this.", Status.OVERRIDDEN) for part in parts]
    return replace(
        project,
        keeps=inserted(kept, into=_without(project.keeps, parts)),
        drops=tuple(piece for dropped in project.drops for piece in dropped.without(parts)),
    )


def drop(project: Project, span: Span) -> Project:
    parts = _overlaps(span.snapped(project.timeline.rate), project.footage)
    return replace(
        project, keeps=tuple(_without(project.keeps, parts)), drops=tuple(merged([*project.drops, *parts]))
    )


def trim_keep(project: Project, trimmed: Keep, *, to: Span) -> Project:
    """Move a keep's edges, as far as its neighbours and the footage allow."""
    frame = 1 / project.timeline.rate
    others = [other.span for other in project.keeps if other != trimmed]
    (room,) = (s for whole in project.footage for s in whole.without(others) if s.covers(trimmed.span))
    to = to.snapped(project.timeline.rate)
    start = min(max(to.start, room.start), trimmed.span.end - frame)
    span = Span(start, max(min(to.end, room.end), max(start, trimmed.span.start) + frame))
    if span == trimmed.span:
        return project
    changed = replace(trimmed, span=span, status=Status.OVERRIDDEN)
    return replace(
        project,
        keeps=tuple(changed if other == trimmed else other for other in project.keeps),
        drops=tuple(merged(p for dropped in (*project.drops, trimmed.span) for p in dropped.without([span]))),
    )


def inserted(new: Iterable[Keep], *, into: Iterable[Keep]) -> tuple[Keep, ...]:
    """Each new keep goes before the first old one that is later in the take. The old keep their order."""
    waiting = sorted(new, key=lambda keep: keep.span, reverse=True)
    order = []
    for old in into:
        while waiting and waiting[-1].span < old.span:
            order.append(waiting.pop())
        order.append(old)
    return (*order, *reversed(waiting))


def _accepted(angle: Angle, span: Span) -> Angle:
    return Angle(span, angle.camera, angle.reason, Status.ACCEPTED, angle.runner_up, angle.confidence)


def _with_angles(project: Project, new: list[Angle]) -> Project:
    angles = list(project.angles)
    for angle in new:
        under = overlapping(angles, angle.span)
        rest = _without(angles[under], [angle.span])
        angles[under] = sorted([*rest, angle], key=lambda piece: piece.span.start)
    return replace(project, angles=tuple(angles))


def _without[Decision: (Angle, Keep)](decisions: Iterable[Decision], holes: list[Span]) -> list[Decision]:
    return [
        decision if piece == decision.span else replace(decision, span=piece)
        for decision in decisions
        for piece in decision.span.without(holes)
    ]


def _overlaps(span: Span, others: Iterable[Span]) -> list[Span]:
    return [part for other in others if (part := span.overlap(other))]
