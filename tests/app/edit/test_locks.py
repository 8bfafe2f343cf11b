from dataclasses import replace
from fractions import Fraction

import pytest

from app.base.errors import EditError
from app.edit import cuts, film, locks, operations, shoot
from app.edit.project import Word
from app.edit.propose import propose
from app.edit.refit import with_setup
from app.edit.take import Camera, Role
from tests.app.edit.shoots import clip, plain_shoot, played, span


def at_length(project, seconds):
    return propose(replace(project, length=seconds and Fraction(seconds)))


def test_an_accepted_shot_stays_in_a_shorter_film_and_the_rest_of_its_take_need_not():
    project = plain_shoot("a", "b")
    shot = project.shots[2]
    short = at_length(locks.accept(project, [shot]), 20)
    assert (shot.span, shot.camera) in [(s.span, s.camera) for s in short.shots if s.status.locked]
    assert short.output_duration == pytest.approx(20, abs=1)


def test_a_trim_locks_its_edge_alone():
    project = plain_shoot("a")
    trimmed = operations.trim_keep(project, project.keeps[0], to=span(7, 60))
    short = at_length(trimmed, 12)
    assert played(short)[0][0] == 7 and short.output_duration == pytest.approx(12, abs=1)
    assert played(at_length(short, None)) == [(7, 60)]
    assert played(propose(locks.unlock_range(trimmed, span(0, 10)))) == [(0, 60)]
    assert played(operations.restore(trimmed, span(0, 10))) == [(0, 60)]


def test_a_moved_keep_stays_first_even_when_the_others_go_and_come_back():
    project = operations.drop(plain_shoot("a"), span(40, 50))
    last = project.shots[-1]
    moved = film.move(project, [last], to=Fraction(0))
    for seconds in (1, 40, None):
        moved = at_length(moved, seconds)
        assert moved.shots[0].span == last.span


def test_locks_that_outlast_the_length_are_told_and_a_new_cut_keeps_only_the_cameras():
    project = operations.choose_camera(plain_shoot("a", "b"), span(0, 60), "b")
    asked = at_length(project, 10)
    assert locks.locks_outlast(asked) and asked.output_duration == locks.locked_duration(asked) == 60
    short = cuts.new_cut(project, "Short", Fraction(10))
    assert short.output_duration == pytest.approx(10, abs=1) and {s.camera for s in short.shots} == {"b"}
    assert not locks.locks_outlast(short) and cuts.open_cut(short, "main").keeps == project.keeps


def test_a_take_that_was_left_out_comes_back_with_its_trims_and_in_its_new_place():
    project = operations.drop(plain_shoot("a", takes=3), span(70, 80))
    project = film.set_speed(project, [project.shots[1]], Fraction(2))
    without = shoot.move_take(shoot.leave_out(project, 1), 1, to=0)
    assert played(without) == [(0, 60), (120, 180)]
    back = shoot.bring_back(without, 1)
    assert played(back) == [(60, 70), (80, 120), (0, 60), (120, 180)] and back.shots[0].speed == 2
    with pytest.raises(EditError, match="no take"):
        shoot.leave_out(shoot.leave_out(without, 0), 2)


def test_shots_that_were_moved_to_one_place_keep_their_order_and_cameras_when_a_take_returns():
    project = plain_shoot("a", "b", takes=2)
    for start, to in ((110, 10), (20, 20)):
        project = film.move(project, [project.shot_at(Fraction(start))], to=Fraction(to))
    back = shoot.bring_back(shoot.leave_out(project, 1), 1)
    assert played(back) == played(project) == [(0, 10), (110, 120), (20, 30), (10, 20), (30, 110)]
    assert all(shot.angle.status.locked for shot in back.shots[1:3])


def test_a_camera_that_started_earlier_moves_no_decision_off_its_picture_in_any_cut():
    project = operations.drop(operations.drop(plain_shoot("a", takes=2), span(60, 65)), span(100, 110))
    project = cuts.duplicate_cut(locks.accept(project, project.shots), "Copy")
    added = Camera("b", (clip("b", 1, "57.51"),), Role.EGO)
    changed = with_setup(project, [*project.cameras, added], project.timeline)
    later = changed.cameras[0].clips[1].offset - 60
    assert later == Fraction(5, 2)
    for cut in changed.cuts:
        assert [keep.span for keep in cut.keeps] == [
            span(0, 60),
            span(65, 100).moved(later),
            span(110, 120).moved(later),
        ]
        assert cut.drops[0] == span(60, 65 + later)  # The trimmed start takes in what the new camera adds.
    assert with_setup(changed, changed.cameras[:1], project.timeline).keeps == project.keeps


def test_an_edit_leaves_no_flash_unless_the_user_put_both_edges():
    project = plain_shoot("a", "b")
    cut, few = project.shots[1].span.start, Fraction(3, 30)
    dropped = operations.drop(project, span(1, cut - few))
    assert (dropped.shots[1].span.start, dropped.shots[1].camera) == (cut - few, project.shots[1].camera)
    assert dropped.shots[1].span.duration > 1
    assert played(operations.drop(project, span(few, 10))) == [(10, 60)]
    between = operations.drop(operations.drop(project, span(5, 10)), span(10 + few, 20))
    assert played(propose(between)) == [(0, 5), (10, 10 + few), (20, 60)]


def test_an_edge_moves_back_to_the_footages_own_cut():
    project = plain_shoot("a")
    project = replace(
        project, curves=replace(project.curves, moments=replace(project.curves.moments, cuts=(30.0,)))
    )
    assert played(operations.drop(project, span("30.1", 40))) == [(0, 30), (40, 60)]


def test_a_flash_that_holds_a_word_is_lengthened_and_never_lost():
    project = replace(plain_shoot("a"), words=(Word(10.0, 10.2, " No."),))
    project = replace(project, keeps=(replace(project.keeps[0], span=span(10, 60)),))
    (start, end), _ = played(operations.drop(project, span("10.2", 20)))
    assert end == Fraction("10.2") and end - start >= 0.5
