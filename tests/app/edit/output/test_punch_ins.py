"""What is proposed, and how the crop follows people, from sightings that the tests state."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from app.base.time import Span
from app.edit.finish import Finish, Person, Preset, Sighting, Subject
from app.edit.output import framing, reframing
from app.edit.output.punch_ins import HIDES_A_JUMP, LONG_HOLD, SMALL_SUBJECT
from app.edit.output.sightings import main_people
from app.edit.project import Word
from app.edit.take import Role
from tests.footage import make_clip, make_project

SEATED, FAR = Person(0.35, 0.2, 0.65, 1, 0.5, 1), Person(0.68, 0.5, 0.73, 0.72, 0.7, 1)


@pytest.fixture(scope="module")
def minute(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("punch") / "a.mp4", 60, rate=5, size=(192, 108))


def seen(clip, people, *, size=(96, 54), preset=Preset.SOURCE, moving=(0.5, 0.5, 0), **choices):
    """`people` gives those in each second."""
    project = make_project(clip, size=size, **choices)
    sightings = tuple(Sighting(second, *moving, tuple(people(second))) for second in range(60))
    subject = Subject(project.videos[0].identity, 16 / 9, sightings)
    return replace(project, finish=Finish(preset, frames_people=True, subjects=(subject,)))


def crop(project, seconds):
    return framing.crop_at(project, project.cameras[0], Fraction(seconds))


def zooms(project):
    return [crop(project, shot.span.start).zoom for shot in project.shots]


def reasons(project):
    return [framing.framing_reason(project, shot) for shot in project.shots]


def holds(project, seconds, across, down=0.5):
    found = crop(project, seconds)
    geometry = framing.geometry_at(project, project.shots[0], Fraction(seconds))
    centre, shares = geometry.within_picture(found.centre, found.zoom), geometry.shares(found.zoom)
    return all(abs(np.subtract((across, down), centre)) < np.divide(shares, 2))


@pytest.mark.parametrize(
    ("size", "zoom"), [((48, 28), 2), ((128, 72), 1.5), ((176, 100), 1), ((384, 216), 1)]
)
def test_a_small_subject_is_punched_in_on_but_never_enlarged(minute, size, zoom):
    project = seen(minute, lambda _: [FAR], size=size)
    assert zooms(project) == [zoom]
    assert reasons(project) == [SMALL_SUBJECT * (zoom > 1)]
    assert holds(project, 5, FAR.right, FAR.bottom) and holds(project, 5, FAR.left, FAR.top)
    assert crop(project, 0) == crop(project, 50)


def test_a_punch_in_leaves_out_nobody_who_matters_as_much(minute):
    other = FAR._replace(left=0.15, right=0.2, head=0.17)
    project = seen(minute, lambda _: [FAR, other])
    assert 1 < zooms(project)[0] < 1.5
    assert holds(project, 5, other.left) and holds(project, 5, FAR.right)


def test_jumps_are_hidden_by_turns_and_only_where_they_show(minute):
    keeps = [(0, 4), (5, 8), (8, 10), (11, 15), (16, 20), (21, 25)]
    project = seen(minute, lambda _: [SEATED], keeps=keeps)
    assert zooms(project) == [1, 1.25, 1.25, 1, 1.25, 1]
    assert reasons(project)[:2] == ["", HIDES_A_JUMP]
    assert holds(project, 6, SEATED.head, SEATED.top - 0.04)

    def walking(second):
        return [Person(second / 30, 0.2, second / 30 + 0.05, 0.9, second / 30, 1)] * (second < 28)

    for calm in (
        seen(minute, lambda _: [], keeps=keeps),
        seen(minute, walking, keeps=keeps),
        seen(minute, lambda _: [SEATED], keeps=keeps, size=(192, 108)),
        replace(project, finish=replace(project.finish, dissolve_seconds=0.5)),
        replace(project, finish=replace(project.finish, punch_in=False)),
        replace(project, finish=replace(project.finish, frames_people=False)),
    ):
        assert set(zooms(calm)) == {1}


def test_a_long_hold_changes_size_between_sentences(minute):
    words = tuple(Word(n, n + 0.6, " word." if n % 5 == 4 else " word") for n in range(60))
    silent = seen(minute, lambda _: [SEATED])
    project = replace(silent, words=words)
    path = [crop(project, Fraction(frame, 5)).zoom for frame in range(300)]
    assert (np.flatnonzero(np.diff(path)) + 1).tolist() == [74, 149, 224]
    assert reasons(project) == [LONG_HOLD] and reasons(silent) == [""]


def test_the_user_can_take_a_punch_in_off_without_changing_the_others(minute):
    project = seen(minute, lambda _: [SEATED], keeps=[(0, 4), (5, 8), (9, 12), (13, 16)])
    plain = reframing.unzoom(project, project.shots[1])
    assert zooms(plain) == [1, 1, 1, 1.25]
    assert reframing.reset_crop(plain, plain.shots[1]) == project


def test_a_framing_stays_with_its_moment_when_the_shot_grows(minute):
    project = seen(minute, lambda _: [], keeps=[(10, 14), (15, 19)])
    for shot, by in zip(project.shots, (2, 3), strict=True):
        project = reframing.zoom_crop(project, shot, by=by)

    def kept(start, end):
        return replace(project, keeps=(project.keeps[0].part(Span(Fraction(start), Fraction(end))),))

    assert [crop(kept(8, 20), t).zoom for t in (8, 13, 16, 19)] == [2, 2, 3, 3]
    assert [crop(kept(0, 60), t).zoom for t in (8, 13, 16, 50)] == [2, 2, 3, 1]
    assert zooms(kept(18, 40)) == [1]


def test_only_kept_seconds_with_pixels_to_spare_are_looked_at(minute):
    def wanted(size):
        project = make_project(minute, size=size, keeps=[(10, 13)])
        return [*framing.needs_analysis(replace(project, finish=Finish(frames_people=True))).values()]

    assert wanted((96, 54)) == [[10, 11, 12]]
    assert wanted((192, 108)) == [[]]


def test_a_vertical_crop_stays_on_a_still_head_whatever_else_moves(minute):
    presenter, passer = Person(0.1, 0.2, 0.45, 1, 0.2, 1), Person(0.8, 0.4, 0.86, 0.7, 0.83, 1)

    def people(second):
        return [presenter] * (second != 30) + [passer]  # The detector misses the presenter once.

    project = seen(minute, people, preset=Preset.VERTICAL, moving=(0.83, 0.5, 1))
    assert len({crop(project, second) for second in range(60)}) == 1
    assert holds(project, 0, 0.12) and holds(project, 0, 0.28)


def test_a_head_camera_follows_the_hands_and_not_an_onlooker(minute):
    hands, onlooker = Person(0.55, 0.6, 0.9, 1, 0.6, 0.9), Person(0.1, 0.05, 0.35, 0.7, 0.2, 1)
    project = seen(minute, lambda _: [hands, onlooker], preset=Preset.VERTICAL)
    project = replace(project, cameras=(replace(project.cameras[0], role=Role.EGO),))
    assert crop(project, 5).centre[0] == pytest.approx(0.725, abs=0.02)


def test_a_thumb_in_a_corner_is_no_subject():
    thumb, at_the_side = Person(0.04, 0.7, 0.15, 1, 0.1, 1), Person(0, 0.1, 0.2, 1, 0.1, 1)
    assert main_people(Sighting(0, 0.5, 0.5, 0, (thumb, at_the_side)), is_close_up=False) == (at_the_side,)


def test_the_crop_jumps_with_the_footages_own_cut(minute):
    left, right = Person(0.1, 0.2, 0.3, 1, 0.2, 1), Person(0.7, 0.2, 0.9, 1, 0.8, 1)
    project = seen(minute, lambda second: [left if second < 20 else right], preset=Preset.VERTICAL)
    curves = replace(project.curves, moments=replace(project.curves.moments, cuts=(20.0,)))
    project = replace(project, curves=curves)
    assert [crop(project, t).centre[0] for t in (19.8, 20)] == pytest.approx([0.2, 0.8], abs=0.01)


def test_an_older_projects_moved_crop_stays_put_under_the_new_framing(minute):
    old = seen(
        minute, lambda _: [SEATED], preset=Preset.VERTICAL, moving=(0.8, 0.5, 1), keeps=[(0, 4), (5, 9)]
    )
    subjects, old = old.finish.subjects, replace(old, finish=replace(old.finish, frames_people=False))
    old = reframing.shift_crop(old, old.shots[0], across=-0.2, down=0)
    new = framing.with_subjects(reframing.framing_people(old), subjects)
    assert crop(new, 2).centre == pytest.approx(crop(old, 2).centre, abs=1e-3)
    assert [crop(one, 7).centre[0] for one in (old, new)] == pytest.approx([0.8, 0.5], abs=0.01)
