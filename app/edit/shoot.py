"""What the user can do to a shoot's takes and cameras."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from app.base.errors import EditError
from app.base.time import ZERO, Span, merged, touching
from app.edit.curves import Curves
from app.edit.decisions import Keep
from app.edit.order import RunningOrder, takes_as_played
from app.edit.project import Project
from app.edit.propose import propose


def leave_out(project: Project, take: int) -> Project:
    """From the open cut. What the user locked in the take is kept aside for its return."""
    if take in project.left_out:
        return project
    if len(project.left_out) + 1 == len(project.takes):
        raise EditError("This is the only take left in the cut, so it cannot be left out.")
    inside = [keep for keep in project.keeps if project.take_at(keep.span.start) == take]
    changed = replace(
        project,
        keeps=tuple(keep for keep in project.keeps if project.take_at(keep.span.start) != take),
        left_out=(*project.left_out, take),
        set_aside=(*project.set_aside, *(keep for keep in inside if keep.has_a_lock)),
    )
    return propose(changed)


def bring_back(project: Project, take: int) -> Project:
    returning = [keep for keep in project.set_aside if project.take_at(keep.span.start) == take]
    changed = replace(
        project,
        keeps=RunningOrder(project).inserted(returning, into=project.keeps),
        left_out=tuple(number for number in project.left_out if number != take),
        set_aside=tuple(keep for keep in project.set_aside if project.take_at(keep.span.start) != take),
    )
    return propose(changed)


def move_take(project: Project, take: int, *, to: int) -> Project:
    """Play a take at another place in the open cut, counted from 0. The footage's clock does not change."""
    order = takes_as_played(project)
    if not 0 <= to < len(order):
        raise EditError(f"This take is played {'last' if to > 0 else 'first'} already.")
    order.remove(take)
    order.insert(to, take)
    changed = replace(project, take_order=() if order == list(project.takes) else tuple(order))
    return replace(changed, keeps=tuple(sorted(project.keeps, key=RunningOrder(changed).place)))


def rename_camera(project: Project, old: str, new: str) -> Project:
    if not (new := " ".join(new.split())):
        raise EditError("A camera needs a name.")
    if new != old and any(camera.name == new for camera in project.cameras):
        raise EditError(f"There is a camera called {new} already. Choose another name.")

    def name(was: str) -> str:
        return new if was == old else was

    def keys[Value](by_camera: Mapping[str, Value]) -> frozendict[str, Value]:
        return frozendict({name(camera): value for camera, value in by_camera.items()})

    def keeps(those: tuple[Keep, ...]) -> tuple[Keep, ...]:
        return tuple(replace(keep, camera=new) if keep.camera == old else keep for keep in those)

    def with_name(curves: Curves) -> Curves:
        alike = keys({camera: keys(others) for camera, others in curves.switching.alike.items()})
        return replace(curves, views=keys(curves.views), switching=replace(curves.switching, alike=alike))

    shared = {id(cut.curves): with_name(cut.curves) for cut in project.cuts}

    def renamed(one: Project) -> Project:
        return replace(
            one,
            cameras=tuple(replace(camera, name=name(camera.name)) for camera in one.cameras),
            sound=tuple(replace(source, camera=name(source.camera)) for source in one.sound),
            angles=tuple(
                replace(a, camera=name(a.camera), runner_up=a.runner_up and name(a.runner_up))
                for a in one.angles
            ),
            keeps=keeps(one.keeps),
            set_aside=keeps(one.set_aside),
            view_taste=replace(one.view_taste, shares=keys(one.view_taste.shares)),
            finish=replace(
                one.finish, shifts=tuple(replace(s, camera=name(s.camera)) for s in one.finish.shifts)
            ),
            curves=shared[id(one.curves)],
        )

    return project.with_each_cut(renamed)


class Usage:
    """How much of the footage the open cut shows. A span that is used twice counts once."""

    def __init__(self, project: Project) -> None:
        spans: dict[str | None, list[Span]] = {None: [keep.span for keep in project.keeps]}
        for shot in project.shots:
            spans.setdefault(shot.camera, []).append(shot.span)
        self._unions = {camera: merged(found) for camera, found in spans.items()}

    def seconds(self, within: Span, camera: str | None = None) -> Fraction:
        """Of one camera, or of any."""
        union = self._unions.get(camera, [])
        return sum(
            (part.duration for span in union[touching(union, within)] if (part := span.overlap(within))), ZERO
        )
