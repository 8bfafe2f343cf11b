"""Taking over a cut that was finished in another editor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from app.base.time import Span, claim, merged, touching
from app.edit.decisions import Angle, Keep, Status, overlapping
from app.edit.order import RunningOrder
from app.edit.project import Project

_CHOSEN, _KEPT = "You chose this camera in your editor.", "You kept this in your editor."


class Used(NamedTuple):
    """Footage that the editor's film plays."""

    span: Span  # In take time, within one take.
    camera: str | None  # None where fast motion passes over it, so that the timeline does not say.
    speed: Fraction


class _Adopted(NamedTuple):
    keep: Keep
    is_old: bool  # The editor left it as it was.
    shown: list[tuple[Span, str]]  # Take times with their cameras.


def adopt(project: Project, film: Sequence[Used]) -> Project:
    """`film` is in output order. What the editor left is accepted, and what it changed is overridden."""
    old = project.keeps
    adopted = _with_repeats_marked(list(_matched(project, film)))
    if len(project.picture_cameras) > 1:
        project = _with_cameras(project, _camera_choices(project, adopted))
    keeps = [keep for one in adopted for keep in _with_own_cameras(project, one)]
    confirmed = [replace(keep, status=_confirmed(keep.status)) for keep in keeps]
    if tuple(keeps) == old:
        return replace(project, keeps=tuple(confirmed))

    returning = {project.take_at(keep.span.start) for keep in keeps} & set(project.left_out)
    project = replace(
        project,
        left_out=tuple(take for take in project.left_out if take not in returning),
        set_aside=tuple(k for k in project.set_aside if project.take_at(k.span.start) not in returning),
    )
    offered = [keep.span for keep in old if not keep.repeat]
    offered += [span for span in project.usable if project.take_at(span.start) in returning]
    kept = merged(keep.span for keep in keeps if not keep.repeat)
    drops = merged(p for span in (*project.drops, *offered) for p in span.without(kept[touching(kept, span)]))
    in_order = RunningOrder(project).as_given([replace(keep, follows=None) for keep in confirmed])
    project = replace(project, keeps=in_order, drops=tuple(drops))
    return project if project.length is None else replace(project, length=project.output_duration)


def _runs(project: Project, film: Sequence[Used]) -> list[list[Used]]:
    """Split at each jump and each change of speed."""
    runs: list[list[Used]] = []
    for used in film:
        last = runs[-1][-1] if runs else None
        if (
            last
            and (last.span.end, last.speed) == (used.span.start, used.speed)
            and project.take_at(last.span.start) == project.take_at(used.span.start)
        ):
            runs[-1].append(used)
        else:
            runs.append([used])
    return runs


def _matched(project: Project, film: Sequence[Used]) -> Iterator[_Adopted]:
    """Each run as the project's own keeps, where some in a row make it up exactly, or else as a new keep."""
    unused = dict(enumerate(project.keeps))
    starting: dict[Fraction, list[int]] = {}
    for index, keep in unused.items():
        starting.setdefault(keep.span.start, []).append(index)
    for run in _runs(project, film):
        span, speed = Span(run[0].span.start, run[-1].span.end), run[0].speed
        found = next(
            filter(None, (_row(unused, first, span, speed) for first in starting.get(span.start, ()))), ()
        )
        old = [unused.pop(index) for index in found]
        spans = [used.span for used in run]
        for keep in old or [Keep(span, _KEPT, Status.OVERRIDDEN, True, True, speed)]:
            near = run[touching(spans, keep.span)]
            shown = [(part, u.camera) for u in near if u.camera and (part := u.span.overlap(keep.span))]
            yield _Adopted(keep, bool(old), shown)


def _row(keeps: dict[int, Keep], first: int, span: Span, speed: Fraction) -> range:
    """The keeps from `first` on that play just this span at this speed. Empty if they do not."""
    end, reached = first, span.start
    while (
        reached < span.end and (keep := keeps.get(end)) and (keep.span.start, keep.speed) == (reached, speed)
    ):
        end, reached = end + 1, keep.span.end
    return range(first, end if reached == span.end else first)


def _with_repeats_marked(adopted: list[_Adopted]) -> list[_Adopted]:
    """A new keep is a repeat if an old one, or an earlier new one, has any of its footage."""
    used = merged(one.keep.span for one in adopted if one.is_old and not one.keep.repeat)
    marked = []
    for one in adopted:
        is_repeat = not one.is_old and any(map(one.keep.span.overlap, used[touching(used, one.keep.span)]))
        if not (one.is_old or is_repeat):
            claim(used, one.keep.span)
        marked.append(one._replace(keep=replace(one.keep, repeat=True)) if is_repeat else one)
    return marked


def _camera_choices(project: Project, adopted: list[_Adopted]) -> list[tuple[Span, str]]:
    """Those of the first uses, and elsewhere the angles that a repeat confirms. No two overlap."""
    choices = [part for one in adopted if not one.keep.repeat for part in one.shown]
    chosen = merged(span for span, _ in choices)
    for span, camera in (
        part for one in adopted if one.keep.repeat and not one.keep.camera for part in one.shown
    ):
        for angle in project.angles[overlapping(project.angles, span)]:
            if angle.camera == camera and (part := angle.span.overlap(span)):
                choices += [(piece, camera) for piece in claim(chosen, part)]
    return choices


def _with_own_cameras(project: Project, adopted: _Adopted) -> list[Keep]:
    """The angles are those of the first use, so a repeat that differs from them holds its own cameras."""
    keep = adopted.keep

    def agrees(span: Span, camera: str) -> bool:
        if keep.camera:
            return camera == keep.camera
        return all(angle.camera == camera for angle in project.angles[overlapping(project.angles, span)])

    if not keep.repeat or all(agrees(*part) for part in adopted.shown):
        return [keep]
    return [
        replace(keep.part(span), camera=camera, status=Status.OVERRIDDEN)
        for camera, parts in groupby(adopted.shown, key=lambda part: part[1])
        for span in merged(span for span, _ in parts)
    ]


def _with_cameras(project: Project, shots: Sequence[tuple[Span, str]]) -> Project:
    angles: list[Angle] = []
    shots = sorted(shots)
    spans = [span for span, _ in shots]
    for old in project.angles:
        near = shots[touching(spans, old.span)]
        parts = [(part, camera) for span, camera in near if (part := span.overlap(old.span))]
        for camera in {camera for _, camera in parts}:
            same = replace(old, status=_confirmed(old.status))
            new = same if camera == old.camera else Angle(old.span, camera, _CHOSEN, Status.OVERRIDDEN)
            angles += [replace(new, span=s) for s in merged(p for p, name in parts if name == camera)]
        angles += [replace(old, span=rest) for rest in old.span.without(part for part, _ in parts)]
    joined: list[Angle] = []
    for angle in sorted(angles, key=lambda angle: angle.span):
        last = joined[-1] if joined else None
        if (
            last
            and last.span.end == angle.span.start
            and last.camera == angle.camera
            and _CHOSEN in (last.reason, angle.reason)
            and last.status.locked
            and angle.status.locked
        ):
            joined[-1] = Angle(
                Span(last.span.start, angle.span.end), angle.camera, _CHOSEN, Status.OVERRIDDEN
            )
        else:
            joined.append(angle)
    return replace(project, angles=tuple(joined))


def _confirmed(status: Status) -> Status:
    return status if status.locked else Status.ACCEPTED
