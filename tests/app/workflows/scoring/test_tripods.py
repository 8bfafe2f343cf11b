"""The looks at several tripods, with the real models."""

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.workflows.analysis.features import in_take_time, picture_features
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from app.workflows.runtime import cache
from app.workflows.scoring import tripods
from app.workflows.scoring.steps import Steps
from resources import SAMPLE_TAKE
from tests.footage import ffmpeg, make_camera


@pytest.fixture(scope="module")
def cameras(tmp_path_factory):
    """Four seconds of the sample's tripods: a soft one that faces the presenter, and a sharp one."""
    folder = tmp_path_factory.mktemp("tripods")
    for name, source, filters in (
        ("soft", SAMPLE_TAKE[0], "gblur=sigma=8"),
        ("sharp", SAMPLE_TAKE[2], "null"),
    ):
        ffmpeg("-i", source, f"-t 4 -an -vf {filters} -preset ultrafast", folder / f"{name}.mp4")
    return [make_camera(name, folder / f"{name}.mp4") for name in ("soft", "sharp")]


def test_a_camera_that_is_out_of_focus_is_never_shown(cameras):
    (angle,) = first_cut(cameras, Brief(), on_progress=ignore_progress).angles
    assert angle.camera == "sharp" and "soft is out of focus." in angle.reason


def test_a_tripods_scores_do_not_depend_on_what_is_looked_at_with_it(cameras, monkeypatch):
    pictures = in_take_time(cameras, picture_features([c.clips[0].media for c in cameras], ignore_progress))
    soft, sharp = (Steps(camera, pictures[camera.name], 4) for camera in cameras)
    monkeypatch.setattr(cache, "load", lambda _: None)
    together, alone = (
        tripods.find_subjects(looked_at, ignore_progress, draft=False)[sharp]
        for looked_at in ([soft, sharp], [sharp])
    )
    assert np.array_equal(together.facing, alone.facing) and together.person.min() > 1
