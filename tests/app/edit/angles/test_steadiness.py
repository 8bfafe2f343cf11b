"""The pace never costs a good picture, a calm cut says why, and takes and keeps are judged by themselves."""

from itertools import permutations

import numpy as np
import pytest

from app.edit import project_file
from app.edit.curves import Fault
from app.edit.switching import Switching, ViewTaste
from tests.app.edit.angles.hand_made import cut, cuts, shots, span, talking

EQUAL = {"front": 0.5, "side": 0.5}


@pytest.mark.parametrize("pace", [2, 3, 6, 20])
@pytest.mark.parametrize("words", [(), talking(120)])
def test_no_pace_buys_a_cut_to_a_clearly_worse_camera(pace, words):
    scores = {"front": 0.9, "side": 0.5, "head": 0.5}
    project = cut(scores, 120, view_taste=ViewTaste(pace), words=words, pauses=(10.95, 31.0, 77.05))
    assert shots(project) == [("front", 120)]
    assert project.angles[0].reason.endswith("It is held, since no other camera is nearly as good.")


def test_the_pace_goes_between_the_two_good_cameras_and_never_to_the_third():
    project = cut({"front": 0.9, "side": 0.85, "head": 0.45}, words=talking(60))
    assert len(project.angles) > 6 and {angle.camera for angle in project.angles} == {"front", "side"}


def test_a_twin_is_no_reason_to_leave_for_a_worse_camera():
    twins = Switching(alike=frozendict(front=frozendict(twin=frozendict({0: 1.0}))))
    project = cut({"front": 0.9, "twin": 0.88, "head": 0.5}, switching=twins, words=talking(60))
    assert shots(project) == [("front", 60)]


def test_the_cut_is_calm_while_nobody_speaks():
    project = cut(EQUAL, 90, words=talking(30))
    assert len(cuts(project)) >= 4 and max(cuts(project)) < 40
    assert project.angles[-1].reason == "While nobody speaks, the cut is calm."


def test_a_quick_pace_is_followed_in_silence_too():
    assert cuts(cut(EQUAL, 12, view_taste=ViewTaste(3))) == [3, 6, 9]


def test_the_cut_is_calm_while_nobody_is_in_view():
    (angle,) = cut(EQUAL, switching=Switching(deserted=(span(0, 60),)), words=talking(60)).angles
    assert angle.reason.endswith("Nobody is in view, so the cut is calm.")


def test_the_only_usable_camera_is_held():
    faults = {"side": [Fault(span(0, 60), "out of focus")] * 2}
    (angle,) = cut({"front": 0.9, "side": 0.1}, faults=faults, words=talking(60)).angles
    assert angle.reason.endswith(
        "side is out of focus. It is held, since no other camera is usable throughout."
    )


@pytest.mark.parametrize("seed", range(5))
def test_noise_makes_no_cuts_in_silence(seed):
    noise = np.random.default_rng(seed).normal(0, 0.08, (2, 60))
    assert shots(cut({"front": 0.55 + noise[0], "side": 0.5 + noise[1]})) == [("front", 60)]


@pytest.mark.parametrize("words", [(), talking(60)])
def test_a_tie_is_not_decided_by_the_order_of_the_files(words):
    orders = permutations(["front", "side", "back"])
    assert len({cut(dict.fromkeys(order, 0.5), words=words).angles for order in orders}) == 1


def test_a_reason_is_true_of_the_kept_part_that_shows_it():
    time = np.arange(60)
    front = {
        "Large.": 1.0 * (time < 5),
        "Faces us.": 1.0 * (time >= 55),
        "Dropped.": 9.0 * (abs(time - 30) < 20),
    }
    project = cut({"front": front, "side": 0}, keeps=[(0, 5), (55, 60)])
    assert [shot.reason for shot in project.shots] == ["Opens on a wide shot. Large.", "Faces us."]


def test_each_take_has_its_own_shots_and_its_own_twins(tmp_path):
    twins = Switching(alike=frozendict(front=frozendict(side=frozendict({1: 1.0}))), deserted=(span(0, 1),))
    project = cut(EQUAL, takes=(0, 30, 60), keeps=[(0, 30), (30, 60)], switching=twins, words=talking(60))
    assert cuts(project) == [6, 12, 18, 24, 30]
    project_file.save(project, tmp_path / "takes.cutaway")
    assert project_file.load(tmp_path / "takes.cutaway").curves.switching == twins
