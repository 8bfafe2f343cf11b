"""Accepting and unlocking decisions, and what the locks add up to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.errors import EditError
from app.base.time import ZERO, Span, merged, snap, touching
from app.edit.decisions import Angle, Keep, Shot, Status, laid_over, overlapping
from app.edit.project import Project
from app.edit.weights import highlights as weights


def accept(project: Project, shots: Iterable[Shot]) -> Project:
    """Lock the shots as they are: their cameras, and their place in the film."""
    shots = list(shots)
    project = with_cameras_accepted(project, shots)
    repeats = {shot.keep_index for shot in shots if shot.keep.repeat}
    keeps = [_accepted_keep(keep) if index in repeats else keep for index, keep in enumerate(project.keeps)]
    return held(replace(project, keeps=tuple(keeps)), [shot.span for shot in shots if not shot.keep.repeat])


def with_cameras_accepted(project: Project, shots: Iterable[Shot]) -> Project:
    free = [shot for shot in shots if not shot.angle.status.locked]
    if not free or len(project.picture_cameras) == 1:
        return project
    whole = {id(shot.angle) for shot in free if shot.span is shot.angle.span}
    angles = [_accepted(angle, angle.span) if id(angle) in whole else angle for angle in project.angles]
    parts = [_accepted(shot.angle, shot.span) for shot in free if id(shot.angle) not in whole]
    return replace(project, angles=laid_over(angles, parts))


def held(project: Project, spans: Iterable[Span]) -> Project:
    """With what is kept of these spans locked into the film.

    A short keep is one action, and is locked whole. Of a long one the rest stays free, or accepting one shot
    of an hour's take would rule out any shorter film.
    """
    union = merged(spans)
    if not union:
        return project
    keeps: list[Keep] = []
    start, end, was_changed = union[0].start, union[-1].end, False
    for keep in project.keeps:
        pieces = [keep]
        if not keep.status.locked and not keep.repeat and keep.span.start < end and start < keep.span.end:
            pieces = _partly_accepted(keep, union[touching(union, keep.span)])
        is_changed = pieces[0] is not keep
        if (is_changed or was_changed) and keeps and _continues(project, keeps[-1], pieces[0]):
            last = keeps.pop()
            pieces[0] = replace(
                pieces[0], span=last.span.union(pieces[0].span), start_locked=last.start_locked
            )
        keeps += pieces
        was_changed = is_changed
    return replace(project, keeps=tuple(keeps))


def unlock(project: Project, shots: Iterable[Shot]) -> Project:
    """Leave these shots to the next proposal. The film stays as it is until then."""
    chosen: dict[int, list[Span]] = {}
    for shot in shots:
        chosen.setdefault(shot.keep_index, []).append(shot.span)
    keeps = [
        piece
        for index, keep in enumerate(project.keeps)
        for piece in (_partly_unlocked(keep, merged(chosen[index])) if index in chosen else [keep])
    ]
    spans = [span for index, spans in chosen.items() if not project.keeps[index].repeat for span in spans]
    return _if_changed(project, replace(project, keeps=tuple(keeps), angles=_unlocked(project.angles, spans)))


def unlock_range(project: Project, span: Span) -> Project:
    """Leave a span of the footage to the next proposal: its cameras, keeps, trims and drops."""
    span = span.snapped(project.timeline.rate)
    keeps = [piece for keep in project.keeps for piece in _partly_unlocked(keep, [span])]
    drops = [piece for dropped in project.drops for piece in dropped.without([span])]
    angles = _unlocked(project.angles, [span])
    return _if_changed(project, replace(project, keeps=tuple(keeps), angles=angles, drops=tuple(drops)))


def pinned(keep: Keep, rate: Fraction, *, seconds: float) -> list[Span]:
    """The parts of a suggested keep that a proposal builds on: so many seconds inside each locked edge."""
    span, reach = keep.span, snap(seconds, rate)
    if keep.status.locked:
        return []
    if keep.start_locked and keep.end_locked and span.duration <= weights.ONE_ACTION_SECONDS:
        return [span]
    parts = [Span(span.start, min(span.start + reach, span.end))] if keep.start_locked else []
    return merged([*parts, Span(max(span.end - reach, span.start), span.end)] if keep.end_locked else parts)


def locked_duration(project: Project) -> Fraction:
    """The shortest film that the locks allow."""
    rate = project.timeline.rate
    whole = sum(len(shot.frames) for shot in project.shots if shot.keep.status.locked) / rate
    edges = (
        span
        for keep in project.keeps
        if keep.start_locked or keep.end_locked
        for span in pinned(keep, rate, seconds=weights.SHORTEST_KEEP_SECONDS)
    )
    return whole + sum((span.duration for span in edges), ZERO)


def locks_outlast(project: Project) -> bool:
    """Whether the locks keep the film longer than the length that was asked for."""
    return (
        project.length is not None and locked_duration(project) > project.length + weights.TOLERANCE_SECONDS
    )


def _accepted(angle: Angle, span: Span) -> Angle:
    return Angle(span, angle.camera, angle.reason, Status.ACCEPTED, angle.runner_up, angle.confidence)


def _accepted_keep(keep: Keep) -> Keep:
    return keep if keep.status.locked else replace(keep, status=Status.ACCEPTED)


def _partly_accepted(keep: Keep, spans: Sequence[Span]) -> list[Keep]:
    parts = [part for span in spans if (part := span.overlap(keep.span))]
    if not parts:
        return [keep]
    if keep.span.duration <= weights.ONE_ACTION_SECONDS or keep.is_arranged:
        return [_accepted_keep(keep)]
    pieces = [*(_accepted_keep(keep.part(part)) for part in parts), *map(keep.part, keep.span.without(parts))]
    return sorted(pieces, key=lambda piece: piece.span)


def _partly_unlocked(keep: Keep, spans: Sequence[Span]) -> list[Keep]:
    parts = [part for span in spans if (part := span.overlap(keep.span))]
    if not parts or not keep.has_a_lock:
        return [keep]
    free = replace(keep, status=Status.SUGGESTED, start_locked=False, end_locked=False)
    if not keep.status.locked:
        start = keep.start_locked and parts[0].start > keep.span.start
        return [free.with_edges_locked(start=start, end=keep.end_locked and parts[-1].end < keep.span.end)]
    pieces = [*map(free.part, parts), *map(keep.part, keep.span.without(parts))]
    return sorted(pieces, key=lambda piece: piece.span)


def _unlocked(angles: Sequence[Angle], spans: Iterable[Span]) -> tuple[Angle, ...]:
    parts = [
        replace(angle, span=part, status=Status.SUGGESTED)
        for span in merged(spans)
        for angle in angles[overlapping(angles, span)]
        if angle.status.locked and (part := span.overlap(angle.span))
    ]
    return laid_over(angles, parts)


def _continues(project: Project, before: Keep, after: Keep) -> bool:
    """Whether two accepted keeps are only pieces of one."""
    is_seamless = before.span.end == after.span.start and not before.end_locked and not after.start_locked
    return (
        is_seamless
        and project.take_at(before.span.start) == project.take_at(after.span.start)
        and before.status is after.status is Status.ACCEPTED
        and not (before.reason or after.reason or before.is_arranged or after.is_arranged)
    )


def _if_changed(before: Project, after: Project) -> Project:
    if (before.keeps, before.angles, before.drops) == (after.keeps, after.angles, after.drops):
        raise EditError("Nothing is locked here.")
    return after
