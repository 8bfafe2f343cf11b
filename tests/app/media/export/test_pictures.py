"""Dissolves, measured in the decoded export."""

import numpy as np
import pytest

from app.base.progress import ignore_progress
from app.media.export.plan import plan
from tests.app.media.checks import export, finished
from tests.footage import (
    decode_frames,
    ffmpeg,
    make_project,
)


def test_a_dissolve_blends_across_a_jump_and_keeps_the_length(tmp_path, output):
    ffmpeg(
        "-f lavfi -i \"color=s=96x64:r=30:d=6,geq=lum='if(lt(T,3),40,200)':cb=128:cr=128\" -g 10",
        tmp_path / "a.mp4",
    )
    project = finished(make_project(tmp_path / "a.mp4", keeps=[(0, 2), (4, 6)]), dissolve_seconds=0.4)
    export(project, output)
    levels = decode_frames(output).mean(axis=(1, 2, 3))
    share = (levels - levels[0]) / (levels[-1] - levels[0])
    assert share == pytest.approx(np.clip((np.arange(120) - 53.5) / 12, 0, 1), abs=0.02)
    assert plan(project, ignore_progress).copied_frames > 90
