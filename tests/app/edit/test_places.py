from fractions import Fraction
from random import Random

import pytest

from app.base.errors import EditError
from app.base.time import Span
from app.edit import film, places
from app.edit.flashes import flashes
from tests.app.edit.takes import random_shoot, randomly_arranged


def arranged(random):
    project = random_shoot(random)
    for _ in range(12):
        project = changed if (changed := randomly_arranged(project, random)).shots else project
    return project


@pytest.mark.parametrize("seed", range(12))
def test_a_frame_of_the_film_is_found_again_in_the_same_use(seed):
    project = arranged(Random(seed))
    for shot in project.shots:
        for frame in (shot.frames[0], shot.frames[-1]):
            place = places.in_film(project, frame / shot.rate)
            assert place.shot is shot and place.take_time in shot.span
            assert places.carried_in_film(project, place) == place


@pytest.mark.parametrize("seed", range(12))
def test_slipping_keeps_the_films_length_and_a_ranges_camera_leaves_no_flash(seed):
    random = Random(seed)
    project = arranged(random)
    middle, name = project.output_duration / 2, random.choice(project.picture_cameras).name
    try:
        shown = film.show_camera_within(project, Span(Fraction(0), middle), name)
        assert len(flashes(shown)) <= len(flashes(project))
    except EditError as error:
        assert "not rolling" in str(error)
    for shot in project.shots[:4]:
        try:
            slipped = film.slip(project, shot, by=Fraction(random.choice([-2, 2])))
        except EditError as error:
            assert "cannot slip" in str(error)
        else:
            assert abs(slipped.output_duration - project.output_duration) < 1, "less only a flash at each end"
