"""Random changes of sync, role, rate and sound, with the real scoring, window and export."""

from fractions import Fraction
from random import Random

import pytest

from app.base.progress import ignore_progress
from app.edit import operations, project_file
from app.workflows.export import export
from app.workflows.first_cut import set_up_again
from tests.app.edit.takes import random_setup, randomly_edited
from tests.footage import frame_numbers


@pytest.mark.parametrize("seed", range(2))
def test_any_setup_can_be_shown_saved_opened_and_exported(user, numbered, tmp_path, seed):
    random, project = Random(seed), numbered
    for seconds in (0, 11):
        project = operations.toggle_marker(project, Fraction(seconds), "note")
    for _ in range(5):
        cameras, timeline, sound = random_setup(project, random)
        project = set_up_again(project, cameras, timeline, sound[0], on_progress=ignore_progress)
        project = randomly_edited(project, random)
        user.open(project)
        assert not user.window.grab().isNull()
        project_file.save(project, path := tmp_path / "take.cutaway")
        assert project_file.load(path) == project
    export(project, video := tmp_path / "cut.mp4", overwrite=False, on_progress=ignore_progress)
    assert len(frame_numbers(video)) == project.output_duration * project.timeline.rate
