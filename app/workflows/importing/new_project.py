"""A project for cameras that have been placed on one clock."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from app.base.errors import MediaError
from app.base.time import standard_rate
from app.edit.curves import STEP_SECONDS, Curves, Score, Term
from app.edit.limits import past_a_limit
from app.edit.project import Project, Timeline
from app.edit.propose import propose
from app.edit.take import Camera, MediaFile, Role
from app.workflows.analysis.file_facts import shown_size
from app.workflows.importing.brief import Brief

_MOST_FILES_OPENED = 24  # Only the file itself tells whether it is turned upright.
_WIDE = 16 / 9

Size = tuple[int, int]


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
        view_taste=replace(brief.view_taste, learns=True),
        reel_taste=brief.reel_taste,
        curves=curves,
        language=brief.language,
        speech_model=brief.speech_model,
    )
    if not project.footage:
        raise MediaError(
            f"{project.videos[0].path} is shorter than a frame of the timeline. Choose a higher rate."
        )
    return propose(project)


def main_camera(cameras: Sequence[Camera]) -> Camera:
    """The one that gives the timeline its size and rate: the largest exo camera, or else the largest.

    Loose clips, which share no take with another camera, come last.
    """
    filming = Counter(take for camera in cameras if camera.picture for take in camera.take_extents)

    def rank(camera: Camera) -> tuple[bool, bool, int]:
        assert camera.picture is not None
        is_beside_another = any(filming[take] > 1 for take in camera.take_extents)
        return is_beside_another, camera.role is Role.EXO, camera.picture.width * camera.picture.height

    return max((camera for camera in cameras if camera.picture), key=rank)


def _timeline(cameras: Sequence[Camera], brief: Brief) -> Timeline:
    """From the main camera. Where its files differ in size, the size that lasts longest is used.

    Where they differ in shape too, the timeline is 16:9, unless most of the footage is upright.
    """
    files = sorted((clip.media for clip in main_camera(cameras).clips), key=lambda media: -media.duration)
    sizes = {media: shown_size(media) for media in files[:: math.ceil(len(files) / _MOST_FILES_OPENED)]}

    def usual(among: Sequence[MediaFile]) -> MediaFile:
        return max(among, key=lambda one: sum(m.duration for m in among if sizes[m] == sizes[one]))

    main = usual(list(sizes))
    size = width, height = sizes[main]
    upright = [media for media, (across, down) in sizes.items() if down > across]
    if 2 * sum(media.duration for media in upright) > sum(media.duration for media in sizes):
        size = sizes[main := usual(upright)]
    elif not all(_has_shape(other, width / height) for other in sizes.values()):
        if wide := [media for media in sizes if _has_shape(sizes[media], _WIDE)]:
            size = sizes[main := usual(wide)]
        else:
            level = [media for media, (across, down) in sizes.items() if across > down]
            height = min(sizes[main := usual(level or list(sizes))])
            size = round(height * _WIDE / 2) * 2, height
    assert main.picture is not None
    width, height = (side + side % 2 for side in brief.size or size)  # H.264 needs even sides.
    return Timeline(brief.rate or standard_rate(main.picture.rate), width, height, brief.fill)


def _has_shape(size: Size, ratio: float) -> bool:
    """Nearly, since 854 by 480 counts as 16:9."""
    return math.isclose(size[0] / size[1], ratio, rel_tol=0.02)
