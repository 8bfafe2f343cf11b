"""What the user can do to a shoot's takes and cameras."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, compress, count, groupby
from operator import not_

from app.base.errors import EditError
from app.base.time import ZERO, Span, merged, touching
from app.edit.curves import Curves
from app.edit.decisions import Keep
from app.edit.mixing import with_camera_renamed
from app.edit.order import RunningOrder, takes_as_played
from app.edit.project import Project
from app.edit.propose import propose
from app.edit.take import Camera, Sync


def leave_out(project: Project, *takes: int) -> Project:
    """From the open cut. What the user locked in a take is kept aside for its return."""
    if not (leaving := [take for take in dict.fromkeys(takes) if take not in project.left_out]):
        return project
    if len(project.left_out) + len(leaving) == len(project.takes):
        raise EditError("That would leave no take in the cut.")
    numbered = [
        replace(keep, turn=turn)
        if follows is not None and project.take_at(keep.span.start) in leaving
        else keep
        for follows, together in groupby(project.keeps, lambda keep: keep.follows)
        for turn, keep in enumerate(together)
    ]
    inside, outside = _split_by_take(project, numbered, leaving)
    changed = replace(
        project,
        keeps=outside,
        left_out=(*project.left_out, *leaving),
        set_aside=(*project.set_aside, *(keep for keep in inside if keep.has_a_lock)),
    )
    return propose(changed)


def bring_back(project: Project, *takes: int) -> Project:
    returning, staying = _split_by_take(project, project.set_aside, takes)
    keeps: list[Keep] = []
    returned = set(map(id, returning))
    for follows, group in groupby(
        RunningOrder(project).inserted(returning, into=project.keeps), lambda keep: keep.follows
    ):
        together = list(group)
        if follows is not None:  # Keeps that were moved to one place go back to their turns there.
            back = sorted((keep for keep in together if id(keep) in returned), key=lambda keep: keep.turn)
            together = [keep for keep in together if id(keep) not in returned]
            for keep in back:
                together.insert(keep.turn, replace(keep, turn=0))
        keeps += together
    changed = replace(
        project,
        keeps=tuple(keeps),
        left_out=tuple(number for number in project.left_out if number not in takes),
        set_aside=staying,
    )
    return propose(changed)


def _split_by_take(
    project: Project, keeps: Sequence[Keep], takes: Collection[int]
) -> tuple[tuple[Keep, ...], tuple[Keep, ...]]:
    """The keeps that lie in these takes, and the others."""
    inside = [project.take_at(keep.span.start) in takes for keep in keeps]
    return tuple(compress(keeps, inside)), tuple(compress(keeps, map(not_, inside)))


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
        talks = tuple(talk.with_camera_renamed(old, new) for talk in curves.conversations)
        switching = replace(curves.switching, alike=alike)
        return replace(curves, views=keys(curves.views), switching=switching, conversations=talks)

    shared = {id(cut.curves): with_name(cut.curves) for cut in project.cuts}

    def renamed(one: Project) -> Project:
        return replace(
            one,
            cameras=tuple(replace(camera, name=name(camera.name)) for camera in one.cameras),
            sound=tuple(replace(source, camera=name(source.camera)) for source in one.sound),
            mix=with_camera_renamed(one.mix, old, new),
            speaker_setup=one.speaker_setup.with_camera_renamed(old, new),
            angles=tuple(
                replace(a, camera=name(a.camera), runner_up=a.runner_up and name(a.runner_up))
                for a in one.angles
            ),
            keeps=keeps(one.keeps),
            set_aside=keeps(one.set_aside),
            view_taste=replace(
                one.view_taste,
                shares=keys(one.view_taste.shares),
                habits=tuple(habit.with_camera_renamed(old, new) for habit in one.view_taste.habits),
            ),
            finish=replace(
                one.finish, shifts=tuple(replace(s, camera=name(s.camera)) for s in one.finish.shifts)
            ),
            curves=shared[id(one.curves)],
        )

    return project.with_each_cut(renamed)


def cameras_of_take(project: Project, take: int) -> list[Camera]:
    """Those that recorded in it, with only those clips, on a clock that starts with the take."""
    return [
        replace(camera, clips=clips).moved(-project.takes[take].start)
        for camera in project.cameras
        if (clips := tuple(clip for clip in camera.clips if take in clip.takes))
    ]


def cameras_of_joined_takes(project: Project, take: int, *, into: int) -> list[Camera]:
    """As `cameras_of_take`, for two takes that were really filmed together. Both start at 0 for now.

    What was taken for one camera in both must be two, so the later is named after its file.
    """
    joined, names = cameras_of_take(project, into), {camera.name for camera in project.cameras}
    for camera in cameras_of_take(project, take):
        if any(len(clip.takes) > 1 for clip in camera.clips):
            raise EditError("A recorder ran through this take and others, which gives it its place.")
        name, stem = camera.name, camera.clips[0].media.path.stem
        if any(other.name == name for other in joined):
            name = next(one for one in chain([stem], (f"{stem} {n}" for n in count(2))) if one not in names)
            names.add(name)
        clips = tuple(replace(clip, takes=(into,), sync=Sync.UNSURE) for clip in camera.clips)
        joined.append(replace(camera, name=name, clips=clips))
    return joined


def with_take_lined_up(project: Project, take: int, lined_up: Sequence[Camera]) -> list[Camera]:
    """The project's cameras, for `refit.with_setup`, after the user has moved those of `cameras_of_take`.

    A recorder that ran through other takes holds them in sync too. So it stays, and the rest move to it.
    """
    old = {clip.media.path: clip for camera in project.cameras for clip in camera.clips}
    shared = (clip for camera in lined_up for clip in camera.clips if len(clip.takes) > 1)
    back = next((old[clip.media.path].offset - clip.offset for clip in shared), project.takes[take].start)
    paths = {clip.media.path for camera in lined_up for clip in camera.clips}
    cameras = {
        camera.name: replace(camera, clips=tuple(c for c in camera.clips if c.media.path not in paths))
        for camera in project.cameras
    }
    for camera in lined_up:
        clips = *camera.moved(back).clips, *(cameras[camera.name].clips if camera.name in cameras else ())
        cameras[camera.name] = replace(camera, clips=tuple(sorted(clips, key=lambda clip: clip.offset)))
    return list(cameras.values())


def same_moment(before: Project, after: Project, take_time: Fraction) -> Fraction:
    """Where a moment lies once the footage has changed. If its take is gone, where the next one starts."""
    places = {clip.media.path: clip for camera in after.cameras for clip in camera.clips}
    shown, take = before.angle_at(take_time), before.take_at(take_time)
    for camera in sorted(before.picture_cameras, key=lambda one: not (shown and one.name == shown.camera)):
        clip = camera.clip_at(take_time)
        if take in clip.takes and (now := places.get(clip.media.path)):
            return after.within_take(now.to_take_time(clip.to_source_time(take_time)))
    if take in after.takes:  # Its files were found in another folder.
        return after.within_take(take_time - before.takes[take].start + after.takes[take].start)
    later = (number for number, span in before.takes.items() if span.start > take_time)
    return after.within_take(next((after.takes[n].start for n in later if n in after.takes), take_time))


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
