"""The real takes, each saved in several ways that should not change its cut."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.base.arrays import FloatArray
from app.base.folders import cache_folder
from app.base.progress import ignore_progress
from app.edit.angles.choose import choose_angles
from app.edit.project import Project
from app.edit.take import Camera, Clip
from app.workflows.analysis.features import in_take_time, picture_features
from app.workflows.analysis.file_facts import cached_probe
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from app.workflows.scoring.steps import Steps
from app.workflows.scoring.view_curves import view_curves
from tests.footage import data_folder, ffmpeg


class Way(NamedTuple):
    encoding: str = ""  # ffmpeg's options. Empty for the file as it is.
    filters: str = ""
    late_seconds: int = 0  # How much of the start is missing.
    is_reversed: bool = False  # The files are given in the opposite order.


WAYS = {
    "as it is": Way(),
    "keyframe interval": Way("-g 23"),
    "low quality": Way("-g 60 -crf 33"),
    "smaller": Way("-g 30", "scale=trunc(iw/3)*2:trunc(ih/3)*2"),
    "mirrored": Way("-g 48", "hflip"),
    "brighter": Way("-g 15", "eq=brightness=0.06"),
    "a second later": Way("-g 75", "trim=start=1,setpts=PTS-STARTPTS", late_seconds=1),
    "another order": Way(is_reversed=True),
}


def take(name: str, kind: str = "") -> list[Path]:
    return sorted((data_folder() / "takes" / name).glob(f"{kind}*.mp4"))


def saved(source: Path, way: Way, spoiling: str = "") -> Path:
    """The file saved that way, after any `spoiling` filters. It stays in the cache folder for later runs."""
    if not way.encoding and not spoiling:
        return source
    options = shlex.split(way.encoding or "-g 30")
    if filters := ",".join(filter(None, (spoiling, way.filters))):
        options += ["-vf", filters]
    folder = "".join(letter if letter.isalnum() else "_" for letter in " ".join(options))
    target = cache_folder() / "benchmarks" / source.parent.name / folder / source.name
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_stem("partial")
        ffmpeg("-threads 1 -i", source, "-threads 1 -preset superfast", shlex.join(options), partial)
        partial.rename(target)
    return target


def cut(files: Sequence[Path], brief: Brief | None = None) -> Project:
    """The cameras are named 0, 1, and so on, so that their names say nothing."""
    cameras = [Camera(str(number), (Clip(cached_probe(file)),)) for number, file in enumerate(files)]
    return first_cut(cameras, brief or Brief(), on_progress=ignore_progress)


@cache
def cut_of(name: str, way: Way, kind: str = "") -> Project:
    """The first cut of a take's cameras, or of those of one kind."""
    files = [saved(file, way) for file in take(name, kind)]
    return cut(files[::-1] if way.is_reversed else files)


def file_name(camera: Camera) -> str:
    return camera.clips[0].media.path.stem


def steps_of(project: Project) -> list[Steps]:
    pictures = in_take_time(project.cameras, picture_features(project.videos, ignore_progress))
    step_count = len(project.curves.highlight.total())
    return [Steps(camera, pictures[camera.name], step_count) for camera in project.picture_cameras]


def scored_again(project: Project) -> Project:
    """With the cameras scored and chosen again, by the weights as they are now."""
    views, switching = view_curves(project, steps_of(project), ignore_progress, draft=False)
    curves = replace(project.curves, views=frozendict(views), switching=switching)
    return choose_angles(replace(project, curves=curves))


def shown(project: Project, way: Way, seconds: FloatArray) -> np.ndarray:
    """The name of the file that is shown at each of these times of the original take."""
    ends = [float(angle.span.end) + way.late_seconds for angle in project.angles[:-1]]
    names = np.array([file_name(project.camera(angle.camera)) for angle in project.angles])
    return names[np.searchsorted(ends, seconds, "right")]
