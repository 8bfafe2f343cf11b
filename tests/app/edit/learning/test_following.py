from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from app.edit import cuts, locks, project_file, shoot
from app.edit.following import with_learning, with_lessons_forgotten
from app.edit.habit import Sentence
from app.edit.learning.fit import Choices, Options, fitted_strengths
from app.edit.learning.lessons import LEARNED, lessons_of
from app.edit.notes import collected_notes
from app.edit.operations import choose_camera, drop
from app.edit.project import Word
from app.edit.propose import propose
from app.edit.rules import broken_rule
from tests.app.edit.angles.hand_made import cut, span
from tests.app.edit.learning.reviewing import (
    SECONDS,
    avoiding_front,
    cameras,
    edited,
    overridden,
    take,
    with_taste,
)


@pytest.fixture(scope="module")
def first():
    return take()


@pytest.fixture(scope="module")
def taught(first):
    return avoiding_front(first)


def test_an_avoided_camera_goes_from_the_rest_and_the_user_is_told(first):
    with collected_notes() as notes:
        after = avoiding_front(first)
    assert "Front" not in cameras(after) and not broken_rule(after)
    assert (cameras(after) == "head").tolist() == (cameras(first) == "head").tolist()
    assert len(notes) == 1 and " later shots now use Side. You " in notes[0]
    assert LEARNED in after.shot_at(Fraction(220)).reason
    assert LEARNED not in after.shot_at(Fraction(236)).reason


def test_two_overrides_teach_nothing(first):
    assert (cameras(avoiding_front(first, 2)) != cameras(first)).sum() == 16


def test_one_exception_does_not_undo_a_habit_and_several_do(first):
    project = avoiding_front(first, 3)
    for start, is_undone in ((96, False), (120, True)):
        project = overridden(project, span(start, start + 8), "Front")
        assert ("Front" in cameras(project)[150:]) == is_undone


def test_random_overrides_seldom_teach(first):
    random, learned = np.random.default_rng(0), 0
    for _ in range(20):
        project = first
        for index in random.choice(len(first.shots), 10, replace=False):
            shot = first.shots[index]
            others = [camera.name for camera in first.cameras if camera.name != shot.camera]
            project = choose_camera(project, shot.span, str(random.choice(others)))
        learned += bool(lessons_of(project))
    assert learned <= 1


def test_proposing_and_reopening_agree(taught, tmp_path):
    project_file.save(taught, tmp_path / "a.cutaway")
    reopened = project_file.load(tmp_path / "a.cutaway")
    assert lessons_of(reopened) == lessons_of(taught)
    assert cameras(propose(reopened)).tolist() == cameras(taught).tolist()


def test_what_is_locked_playing_or_about_to_play_stays_and_so_do_the_keeps(first):
    project = drop(locks.accept(first, [first.shot_at(Fraction(220))]), span(130, 133))
    off = avoiding_front(with_learning(project, is_on=False), 6)
    assert cameras(off)[170] == "Front"
    for at in (167, 164):  # In the film, which lacks 3 s: on the shot, and a second before it.
        after = edited(off, with_learning(off, is_on=True), at)
        assert cameras(after)[[170, 195, 220]].tolist() == ["Front", "Side", "Front"]
        assert after.keeps == off.keeps and not after.angle_at(Fraction(170)).status.locked


def test_turning_it_off_or_forgetting_brings_the_first_cut_back(first, taught):
    for change in (with_learning(taught, is_on=False), with_lessons_forgotten(taught)):
        after = edited(taught, change)
        assert cameras(after)[96:].tolist() == cameras(first)[96:].tolist()
        assert "Front" not in cameras(after)[:96] and not lessons_of(after)
    assert "Front" not in cameras(avoiding_front(after))


def test_accepted_shots_hold_a_habit_back(first):
    liked = [shot for shot in first.shots if shot.camera == "Front"][3:]
    assert lessons_of(avoiding_front(first, 3))
    assert not lessons_of(avoiding_front(locks.accept(first, liked), 3))


def test_a_share_that_the_user_set_comes_first(first):
    assert "Front" in cameras(avoiding_front(propose(with_taste(first, shares=frozendict(Front=0.2)))))[120:]


@pytest.mark.parametrize(("marked_by", "said"), [("kind", "for warnings"), ("word", "when “salt” is said")])
def test_close_ups_for_some_sentences(marked_by, said):
    starts = range(10, SECONDS, 30)
    texts = {start + 2: " salt," for start in starts if marked_by == "word"}
    words = tuple(
        Word(s + 0.1, s + 0.9, texts.get(s, " on." if s % 5 == 4 else " and")) for s in range(SECONDS)
    )
    project = with_learning(cut({"Front": 0.9, "head": 0.2}, SECONDS, words=words), is_on=True)
    sentences = tuple(Sentence(start, start + 5, "warning") for start in starts if marked_by == "kind")
    project = replace(project, curves=replace(project.curves, sentences=sentences))
    for start in starts[:4]:
        project = overridden(project, span(start, start + 5), "head")
    assert np.flatnonzero(cameras(project) == "head").tolist() == [s + n for s in starts for n in range(5)]
    assert project.shot_at(Fraction(222)).reason == f"{LEARNED}: you show close-ups {said}."


@pytest.mark.parametrize("seconds", [3, 14])
def test_the_pace_follows_shots_that_the_user_timed_until_they_set_it(seconds):
    project = take()
    project = propose(replace(project, curves=cut(dict.fromkeys(project.curves.views, 0.5), SECONDS).curves))
    for n in range(10):
        project = overridden(project, span(n * seconds, (n + 1) * seconds), ("Side", "head", "Front")[n % 3])
    later = [float(shot.span.duration) for shot in project.shots if shot.span.start > 150]
    assert np.median(later) == pytest.approx(seconds, rel=0.2)
    assert "you cut about every" in project.shots[-1].reason
    assert lessons_of(with_taste(project, shot_seconds=7)).shot_seconds is None


def test_it_spans_takes_survives_renaming_and_stays_in_its_own_cut():
    project = avoiding_front(cuts.duplicate_cut(take(takes=(0, 120, SECONDS)), "Other"))
    assert "Front" not in cameras(project)
    renamed = shoot.rename_camera(project, "Front", "Wide")
    assert cameras(propose(renamed)).tolist() == cameras(project).tolist()
    assert "Wide" in cameras(propose(cuts.open_cut(renamed, "Main")))


def test_a_project_of_format_1_does_not_learn_until_it_is_asked_to():
    paths = list((Path(__file__).parents[3] / "fixtures" / "format-1").rglob("*.cutaway"))
    assert paths and not any(project_file.load(path).view_taste.learns for path in paths)


def test_the_fit_serves_for_keeping_and_dropping_too():
    """Option 1 keeps a moment. The user drops the shaky ones, which is the second of three habits."""
    random = np.random.default_rng(0)
    scores = np.array([np.zeros(200), random.uniform(-0.5, 0.5, 200)])
    features = -1.0 * (random.random((3, 1, 200)) < 0.2) * np.array([[0], [1]])
    at = np.flatnonzero((features[1, 1] < 0) & (scores[1] > 0))[:5]
    drops = Choices(scores[:, at], features[..., at], np.zeros(5, int), np.ones(5, int), 2.0 * at)
    strengths = fitted_strengths(drops, Options(scores, features), np.full(3, 0.1))
    assert strengths[1] >= 0.5 and not strengths[[0, 2]].any()
