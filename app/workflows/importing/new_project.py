"""A project for cameras that have been placed on one clock."""

import math
from collections.abc import Sequence

from app.base.errors import MediaError
from app.base.time import standard_rate
from app.edit.curves import STEP_SECONDS, Curves, Score, Term
from app.edit.limits import past_a_limit
from app.edit.project import Project, Timeline
from app.edit.propose import propose
from app.edit.take import Camera, Role
from app.workflows.analysis.file_facts import shown_size
from app.workflows.importing.brief import Brief


def new_project(cameras: Sequence[Camera], brief: Brief) -> Project:
    """It keeps the whole take, and its curves are flat until the footage is analysed."""
    if passed := past_a_limit(cameras):
        raise MediaError(f"{passed}.")
    steps = math.ceil(max(camera.clips[-1].span.end for camera in cameras if camera.picture) / STEP_SECONDS)
    flat = Score((Term("", (0.0,) * max(steps, 1)),))
    curves = Curves(flat, frozendict({camera.name: flat for camera in cameras if camera.picture}))
    project = Project(
        timeline=_timeline(cameras, brief),
        cameras=tuple(cameras),
        view_taste=brief.view_taste,
        reel_taste=brief.reel_taste,
        curves=curves,
    )
    if not project.footage:
        raise MediaError(
            f"{project.videos[0].path} is shorter than a frame of the timeline. Choose a higher rate."
        )
    return propose(project)


def main_camera(cameras: Sequence[Camera]) -> Camera:
    """The one that gives the timeline its size and rate: the largest exo camera, or else the largest."""

    def rank(camera: Camera) -> tuple[bool, int]:
        assert camera.picture is not None
        return camera.role is Role.EXO, camera.picture.width * camera.picture.height

    return max((camera for camera in cameras if camera.picture), key=rank)


def _timeline(cameras: Sequence[Camera], brief: Brief) -> Timeline:
    """From the main camera. Where its files differ in size, the size that lasts longest is used."""
    files = [clip.media for clip in main_camera(cameras).clips]
    longest = sorted(files, key=lambda media: -media.duration)[:8]
    sizes = {media: shown_size(media) for media in longest}
    main = max(longest, key=lambda one: sum(m.duration for m in longest if sizes[m] == sizes[one]))
    assert main.picture is not None
    width, height = (side + side % 2 for side in brief.size or sizes[main])  # H.264 needs even sides.
    return Timeline(brief.rate or standard_rate(main.picture.rate), width, height, brief.fill)
