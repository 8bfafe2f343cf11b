"""Adding footage to a project, and removing it. Every decision stays on its moment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from app.base.errors import EditError
from app.base.progress import OnProgress
from app.edit.project import Project
from app.edit.refit import with_setup
from app.edit.take import Camera
from app.workflows.analysis.features import in_take_time, picture_features
from app.workflows.analysis.sound import choose_sound
from app.workflows.first_cut import cut_all_again
from app.workflows.importing.added import Added
from app.workflows.importing.takes import Order, find_takes, on_one_clock
from app.workflows.scoring.take_curves import with_roles


def add_footage(
    project: Project,
    paths: Sequence[Path],
    *,
    order: Order = Order.FIND_OUT,
    offsets: Mapping[str, Fraction] | None = None,
    on_progress: OnProgress,
) -> Added:
    """`paths` are files, folders or cards. `order` and `offsets` place them by hand."""
    old = [media.path for media in project.recordings]
    new = [path for path in paths if path.absolute() not in old]
    notes = [f"{path.name} is in the project already." for path in paths if path not in new]
    if not new:
        return Added(project, tuple(notes))
    cameras = on_one_clock(find_takes([*old, *new], order, offsets, on_progress=on_progress))
    notes += [f"{c.name} was added: {c.placement}." for c in cameras if c.clips[0].media.path not in old]
    return Added(_with_cameras(project, cameras, on_progress), tuple(notes))


def remove_footage(project: Project, paths: Sequence[Path], *, on_progress: OnProgress) -> Project:
    """`paths` are those of the project's clips. The files stay on the disk."""
    if unknown := set(paths) - {media.path for media in project.recordings}:
        raise EditError(f"{min(unknown)} is not in the project.")
    cameras = [
        replace(camera, clips=clips)
        for camera in project.cameras
        if (clips := tuple(clip for clip in camera.clips if clip.media.path not in paths))
    ]
    return _with_cameras(project, cameras, on_progress)


def _with_cameras(project: Project, cameras: Sequence[Camera], on_progress: OnProgress) -> Project:
    changed = with_setup(project, cameras, project.timeline)
    samples = in_take_time(changed.cameras, picture_features(changed.videos, on_progress))
    sound = choose_sound(changed.cameras, on_progress, next(iter(changed.sound), None))
    changed = replace(changed, cameras=tuple(with_roles(changed.cameras, samples)), sound=sound)
    return cut_all_again(changed, on_progress=on_progress)
