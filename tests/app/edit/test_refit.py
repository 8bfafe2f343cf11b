from dataclasses import replace
from fractions import Fraction
from itertools import count
from random import Random

import pytest

from app.base.time import STANDARD_RATES
from app.edit import project_file
from app.edit.project import Marker
from app.edit.refit import with_setup
from app.edit.rules import broken_rule
from tests.app.edit.takes import proposed, random_project, randomly_edited


@pytest.mark.parametrize("seed", range(20))
def test_a_new_rate_leaves_a_whole_project(seed):
    random = Random(seed)
    project = random_project(random)
    for _ in range(12):
        project = randomly_edited(project, random)
    timeline = replace(project.timeline, rate=random.choice(STANDARD_RATES))
    assert broken_rule(proposed(with_setup(project, project.cameras, timeline), random)) is None


def test_markers_that_a_new_sync_leaves_outside_the_take_move_to_its_ends(tmp_path):
    project = next(p for seed in count() if len((p := random_project(Random(seed))).cameras) == 2)
    first, second = (camera.moved(-camera.clips[0].offset) for camera in project.cameras)
    apart = with_setup(project, [first, second.moved(Fraction(100))], project.timeline)
    apart = replace(
        apart, markers=(Marker(Fraction(0), "one"), Marker(Fraction(1)), Marker(Fraction(2), "two"))
    )
    together = with_setup(apart, [first.moved(Fraction(100)), apart.cameras[1]], project.timeline)
    assert together.markers == (Marker(Fraction(0), "one; two"),)

    stored = replace(project, markers=(Marker(Fraction(-90), "early"), Marker(Fraction(900), "late")))
    project_file.save(stored, path := tmp_path / "take.cutaway")
    last_frame = project.take_duration - 1 / project.timeline.rate
    assert project_file.load(path).markers == (Marker(Fraction(0), "early"), Marker(last_frame, "late"))
