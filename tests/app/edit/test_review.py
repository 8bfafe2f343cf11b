from fractions import Fraction
from random import Random

import pytest

from app.edit import review
from tests.app.edit.takes import random_project, randomly_edited


@pytest.mark.parametrize("seed", range(20))
def test_playing_starts_at_the_playhead_even_where_it_is_dropped(seed):
    random = Random(seed)
    project = random_project(random)
    for _ in range(8):
        project = randomly_edited(project, random)
    for angle in project.angles:
        for skip_dropped in (True, False):
            played, start = review.route(project, angle.span.start, skip_dropped=skip_dropped)
            assert played.to_take_time(start) == angle.span.start
    assert review.edge_before(project, Fraction(0)) is None
