"""Scoring a whole take: its cameras' roles, and then all of its curves."""

from collections.abc import Sequence
from dataclasses import replace

from app.base.progress import OnProgress
from app.edit.curves import STEP_SECONDS, Curves
from app.edit.project import Project
from app.edit.take import Camera, Role
from app.workflows.analysis import sound
from app.workflows.analysis.features import ByCamera
from app.workflows.scoring.highlight_curves import highlight_curves
from app.workflows.scoring.roles import are_first_person
from app.workflows.scoring.sentence_kinds import sentence_kinds
from app.workflows.scoring.steps import Steps, step_count
from app.workflows.scoring.view_curves import view_curves


def with_roles(cameras: Sequence[Camera], samples: ByCamera) -> list[Camera]:
    """A role that is already set is kept."""
    if all(camera.role for camera in cameras if camera.picture):
        return list(cameras)
    is_ego = dict(zip(samples, are_first_person(list(samples.values())), strict=True))
    return [
        replace(c, role=c.role or (Role.EGO if is_ego[c.name] else Role.EXO)) if c.name in samples else c
        for c in cameras
    ]


def with_curves(
    project: Project, samples: ByCamera, on_progress: OnProgress, *, draft: bool = False
) -> Project:
    """Cameras that have no samples yet keep the curves that they have."""
    count = step_count(max(camera.clips[-1].span.end for camera in project.picture_cameras))
    cameras = [
        Steps(camera, samples[camera.name], count)
        for camera in with_roles(project.cameras, samples)
        if camera.name in samples
    ]
    levels = sound.take_levels(project, count * STEP_SECONDS)
    views, switching = view_curves(project, cameras, on_progress, draft=draft)
    highlight, moments = highlight_curves(project, cameras, levels, on_progress, draft=draft)
    names = {camera.name for camera in project.picture_cameras}
    earlier = frozendict({name: score for name, score in project.curves.views.items() if name in names})
    sentences = () if draft else sentence_kinds(project, on_progress)
    curves = Curves(highlight, earlier | views, sound.pauses(levels[:, 0]), switching, moments, sentences)
    return replace(project, curves=curves)
