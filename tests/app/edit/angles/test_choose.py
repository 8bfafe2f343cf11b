import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from app.base.time import merged
from app.edit.angles.choose import choose_angles
from app.edit.curves import Fault, Score, Term
from app.edit.operations import choose_camera
from app.edit.project import Word
from app.edit.rules import broken_rule
from app.edit.switching import Switching, ViewTaste
from tests.app.edit.angles.hand_made import cut, cuts, share, span, talking
from tests.app.edit.takes import random_project


@pytest.mark.parametrize("seed", range(60))
def test_no_fault_is_shown_while_another_camera_is_usable(seed):
    rng = random.Random(seed)
    project = random_project(rng)
    rate, views = project.timeline.rate, {}
    for name, score in project.curves.views.items():
        starts = [rng.uniform(0, 40) for _ in range(rng.randint(0, 3))]
        spans = (span(start, start + rng.uniform(0.1, 8)).snapped(rate) for start in starts)
        faults = (Fault(found, rng.choice(["covered", "covered", "swinging"])) for found in spans)
        views[name] = replace(score, faults=tuple(faults))
    starts = sorted(rng.uniform(0, 50) for _ in range(rng.choice([0, 1, 80])))
    words = tuple(Word(start, start + 0.3, rng.choice([" so", " done."])) for start in starts)
    project = choose_angles(replace(project, curves=replace(project.curves, views=views), words=words))

    assert broken_rule(project) is None
    covered = {n: [f.span for f in view.faults if f.state == "covered"] for n, view in views.items()}
    usable = merged(p for c in project.cameras for s in c.rolling(rate) for p in s.without(covered[c.name]))
    for angle in project.angles:
        shown = filter(None, map(angle.span.overlap, covered[angle.camera]))
        assert not any(part.overlap(other) for part in shown for other in usable)
        assert 0 <= angle.confidence <= 1 and angle.runner_up != angle.camera
    assert choose_angles(project) == project


@pytest.mark.parametrize("seed", range(30))
def test_shots_keep_the_minimum_whatever_the_scores_pace_and_swings(seed):
    rng = np.random.default_rng(seed)
    scores = {name: 20 * rng.random(40) for name in ("head", "left", "right")}
    swings = {
        n: [Fault(span(t, t + 1.3), "swinging") for t in rng.uniform(0, 38, 8).round(2)] for n in scores
    }
    project = cut(scores, 40, swings, view_taste=ViewTaste(float(rng.choice([0.1, 2, 6, 1e6]))))
    assert min(angle.span.duration for angle in project.angles) >= 2


def test_cuts_follow_the_activity_and_open_wide():
    work = np.repeat([0.6, 0, 1, 0, 1], [5, 4, 13, 7, 11])
    project = cut({"head": work, "front": 1 - work}, 40)
    assert cuts(project) == [9, 22, 29]
    assert project.angles[0].camera == "front" and project.angles[0].reason.startswith("Opens on a wide")


@pytest.mark.parametrize("seed", range(10))
def test_cuts_fall_between_phrases(seed):
    rng = np.random.default_rng(seed)
    starts = np.cumsum(0.37 + 0.4 * (np.arange(130) % 5 == 0))
    words = tuple(Word(start, start + 0.37, " word") for start in starts.tolist())
    work = np.repeat(0.6 * (np.arange(12) % 2) + 0.4 * rng.random(12), 5)
    found = cuts(cut({"head": work, "front": 1 - work}, words=words))
    assert len(found) >= 3
    assert not any(word.start - 0.01 < time < word.end + 0.01 for time in found for word in words)


def test_unbroken_speech_is_cut_between_words():
    words = tuple(Word(i * 0.44, (i + 1) * 0.44, " word") for i in range(136))
    work = np.repeat([0, 1, 0, 1, 0, 1], 10)
    found = cuts(cut({"head": work, "front": 1 - work}, words=words))
    assert len(found) == 5 and all(math.isclose(time / 0.44, round(time / 0.44)) for time in found)


@pytest.mark.parametrize("last", [" done.", ' "done."', " पूरा।"])
def test_unbroken_speech_is_cut_where_a_sentence_ends(last):
    words = tuple(Word(i * 0.4, (i + 1) * 0.4, last if i % 25 == 0 else " word") for i in range(150))
    work = np.repeat([0, 1, 0], 20)
    assert cuts(cut({"head": work, "front": 1 - work}, words=words)) == pytest.approx([20.4, 40.4])


def test_the_pace_and_the_shares_are_followed():
    equal = {"head": 0.5, "front": 0.5}
    for pace in (3, 6, 15):
        project = cut(equal, 120, view_taste=ViewTaste(pace), words=talking(120))
        assert np.median([float(a.span.duration) for a in project.angles]) == pytest.approx(pace, rel=0.2)
    tastes = (ViewTaste(shares=frozendict(head=amount)) for amount in (-1, 0, 1))
    shares = [share(cut(equal, view_taste=taste, words=talking(60)), "head") for taste in tastes]
    assert shares[0] < 0.2 and 0.4 < shares[1] < 0.6 and shares[2] > 0.75


def test_near_identical_cameras_never_follow_one_another():
    turn = np.tile(np.repeat([0.7, 0.4], 6), 5)
    scores = {"left": turn, "right": 1.1 - turn, "head": 0.2}

    def jumps(switching):
        angles = cut(scores, switching=switching, words=talking(60)).angles
        return sum({a.camera, b.camera} == {"left", "right"} for a, b in pairwise(angles))

    assert jumps(Switching()) > 5 and jumps(Switching(alike=frozendict(left=frozendict(right=1)))) == 0


def test_a_style_moves_cuts_to_where_it_likes_a_change():
    reluctance = tuple(-2.0 if step in (7, 15, 22) else 0.5 for step in range(30))
    switching = Switching(reluctance=reluctance)
    assert cuts(cut({"head": 0.5, "front": 0.5}, 30, switching=switching, words=talking(30))) == [7, 15, 22]


def test_the_reason_is_the_term_that_made_the_difference_not_the_largest():
    scores = {
        "front": {"Large.": 0.9, "Faces us.": 0.3},
        "back": {"Large.": 0.9, "Faces us.": 0.0},
        "far": {"Large.": 0.1, "Faces us.": 0.3},
    }
    (angle,) = cut(scores, 6).angles
    assert (angle.camera, angle.runner_up) == ("front", "back") and angle.reason.endswith("Faces us.")
    (closer,) = cut(scores | {"back": {"Large.": 0.9, "Faces us.": 0.25}}, 6).angles
    assert 0 < closer.confidence < angle.confidence < 1


def test_a_fault_or_the_pace_is_named_when_the_better_camera_is_passed_over():
    faults = {"head": [Fault(span(20, 26), "covered")]}
    project = cut({"head": 0.6, "front": 0.45}, faults=faults, words=talking(60))
    assert project.angle_at(Fraction(23)).reason == "head is covered."
    later = [a for a in project.angles if a.camera == "front" and a.span.start > 30]
    assert later and all(
        a.reason == "A change from head, to keep the pace." and not a.confidence for a in later
    )


def test_a_locked_shot_stays_and_keeps_its_cuts():
    project = choose_camera(cut({"head": 0.5, "front": 0.6}), span(20.2, 24.2), "front")
    again = choose_angles(replace(project, view_taste=ViewTaste(4)))
    index = again.angles.index(project.angle_at(Fraction(21)))
    assert [angle.camera for angle in again.angles[index - 1 : index + 2]] == ["head", "front", "head"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: ViewTaste(0),
        lambda: ViewTaste(math.nan),
        lambda: ViewTaste(shares={"a": math.inf}),
        lambda: Switching(reluctance=(math.nan,)),
        lambda: Switching(alike={"a": {"b": 7}}),
        lambda: Switching(alike={"a": {"b": frozendict({0: 7})}}),
    ],
)
def test_damaged_values_are_refused(make):
    with pytest.raises(ValueError, match="impossible"):
        make()


def test_terms_are_matched_by_their_cue_and_by_their_reason_only_where_they_have_no_id():
    def reason(front, back):
        """Front's greatest lead is in its first term, unless that is set against back's first."""
        project = cut({"front": 0, "back": 0}, 6)
        views = {
            "front": Score((Term(front[0], (0.9,) * 6, front[1]), Term("Faces us.", (0.6,) * 6, "faces"))),
            "back": Score((Term(back[0], (0.9,) * 6, back[1]),)),
        }
        (angle,) = choose_angles(replace(project, curves=replace(project.curves, views=views))).angles
        return angle.reason.removeprefix("Opens on a wide shot. ")

    assert reason(("Large.", "size"), ("Reworded.", "size")) == "Faces us."
    assert reason(("Large.", "size"), ("Large.", "other")) == "Large."
    assert reason(("Large.", ""), ("Large.", "")) == "Faces us."
    assert reason(("Large.", ""), ("Steady.", "")) == "Large."
