"""The film timeline. `numbered` is a for 4 s, b for 4 s, then a, at 30 frames a second."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMenu

from app.base.time import Span
from app.edit import film
from app.edit.decisions import Keep, Status
from app.edit.project import Marker
from tests.ui.user import LEFT, pixels_of, stamp_of

SHIFT = Qt.KeyboardModifier.ShiftModifier
REEL = [(30, 90, "a"), (150, 210, "b"), (270, 330, "a")]


def seconds(start, end):
    return Span(Fraction(start), Fraction(end))


@pytest.fixture
def reel(numbered):
    return replace(numbered, keeps=tuple(Keep(seconds(start, start + 2)) for start in (1, 5, 9)))


def open_film(user, project):
    user.open(project)
    user.press("T")
    return user.window.timeline, user.window.timeline.lanes


def test_the_switch_shows_the_film_on_its_own_clock(user, reel):
    user.open(replace(reel, markers=(Marker(Fraction(6)), Marker(Fraction(8)))))
    user.press("Down")
    switch = user.window.transport.switch
    QTest.mouseClick(switch, LEFT, pos=switch.tabRect(1).center())
    assert user.window.transport.timecode.text() == "00:00:02:00"
    user.press("Left")
    assert user.paused_picture() == (0, 89)
    visited = []
    for key in ("Down", "Down", "Down", "End", "Up"):
        user.press(key)
        visited.append(user.film_frame)
    assert visited == [60, 90, 120, 179, 120], "the marker that is not in the film is passed over"
    user.press("T")
    assert switch.currentIndex() == 0 and user.frame == 270


def test_dragging_reorders_a_shot_or_a_run(user, reel):
    timeline, lanes = open_film(user, reel)
    user.drag(timeline, user.on_timeline(5, lanes.pictures), user.on_timeline(0.3, lanes.pictures))
    assert user.cut == [REEL[2], *REEL[:2]] and user.window.action["undo"].text() == "Undo Reorder"
    QTest.mouseClick(timeline, LEFT, pos=user.on_timeline(1, lanes.pictures))
    QTest.mouseClick(timeline, LEFT, SHIFT, user.on_timeline(3, lanes.pictures))
    user.drag(timeline, user.on_timeline(3, lanes.shots), user.on_timeline(5.8, lanes.shots))
    assert user.cut == [REEL[1], REEL[2], REEL[0]] and user.session.marked_film == seconds(2, 6)
    user.press("Alt+Left")
    assert user.cut == [REEL[2], REEL[0], REEL[1]]


def test_dragging_trims_rolls_and_slips(user, reel):
    timeline, lanes = open_film(user, reel)
    user.press("N")
    inside = QPoint(3, 0)
    user.drag(timeline, *(user.on_timeline(time, lanes.pictures) - inside for time in (2, 2.5)))
    assert user.cut == [(30, 105, "a"), *REEL[1:]] and user.paused_picture() == (0, 104)
    keep = user.session.project.keeps[0]
    assert (keep.start_locked, keep.end_locked, keep.status) == (False, True, Status.SUGGESTED)
    user.wait(lambda: "end locked" in user.window.inspector.details.text())
    user.drag(timeline, *(user.on_timeline(time, lanes.shots) for time in (4.5, 4)))
    assert user.cut[1:] == [(150, 195, "b"), (255, 330, "a")]
    user.drag(timeline, *(user.on_timeline(time, lanes.keeps) for time in (3, 3.5)))
    assert user.cut[1] == (135, 180, "b")
    user.press("Ctrl+Z Ctrl+Z Ctrl+Z")
    assert user.cut == REEL


def test_a_drag_snaps_previews_and_is_cancelled_by_escape(user, reel):
    timeline, lanes = open_film(user, replace(reel, markers=(Marker(Fraction(7, 2)),)))
    start, end = user.on_timeline(2, lanes.pictures) - QPoint(3, 0), user.on_timeline(2.5, lanes.pictures)
    user.hold(timeline, start, end + QPoint(2, 0))
    assert user.cut[0] == (30, 105, "a"), "the marker is not in the film until the edge reaches it"
    user.press("D Esc")
    QTest.mouseRelease(timeline, LEFT, pos=end)
    assert user.cut == REEL and user.film_frame == 0 and not user.session.history.undo_name


def test_the_keys_trim_roll_and_slip(user, reel):
    open_film(user, reel)
    user.press("Down . . ,")
    assert user.cut[:2] == [(30, 91, "a"), (151, 210, "b")] and user.film_frame == 61
    user.press("> Alt+. Alt+.")
    assert user.cut[1] == (154, 212, "b")
    user.press("Shift+Right Alt+] Home Right Alt+[")
    assert user.cut[:2] == [(31, 91, "a"), (154, 185, "b")]


def test_marked_footage_is_inserted_where_the_films_playhead_waits(user, reel):
    open_film(user, reel)
    user.press("Down Down T Up Up I Shift+Right Left O W")
    assert user.cut == [*REEL[:2], (30, 60, "a"), REEL[2]]
    assert user.session.shows_film and user.film_frame == 150
    user.press("End T Down Home I Shift+Right Left O T D")
    assert REEL[2] not in user.cut and user.cut[0] == REEL[0], "marks out of sight are not dropped"


def test_commands_act_on_the_use_that_the_playhead_is_in(user, reel):
    open_film(user, film.insert(reel, seconds(5, 7), at=Fraction(6)))
    user.press("End Up Alt+3")
    assert user.cut == [*REEL, (150, 210, "c")] and user.paused_picture() == (2, 90)
    assert [screen.tally for screen in user.window.angles.screens] == ["", "", "Live"]
    user.press("Shift+Right Ctrl+B D")
    assert user.cut == [*REEL, (150, 180, "c")] and not user.session.project.drops
    user.press("T Left D")
    assert user.cut == REEL


def test_speed_by_key_menu_and_inspector(user, reel):
    open_film(user, reel)
    user.press("Down [ [ Right Right Right")
    assert user.film[1] == (150, 210, "b", Fraction(1, 2)) and (user.film_frame, user.frame) == (63, 151)
    user.press("Ctrl+R")
    user.dialog(QDialog).findChild(QLineEdit).setText("400%")
    user.click("OK")
    assert user.session.project.output_duration == Fraction(9, 2)
    box = user.window.inspector.speed
    for typed, speed, said in (
        ("1,25", Fraction(5, 4), "1.25×"),
        ("9", Fraction(5, 4), "not offered"),
        ("x", Fraction(5, 4), "Type"),
    ):
        user.press("")
        box.setFocus()
        box.setEditText(typed)
        user.press("Return")
        assert user.film[1][3] == speed and said in user.message
    user.press("\\ Home I Shift+Right Left O ] ]")
    assert user.film[:3] == [(30, 60, "a", 2), (60, 90, "a", 1), (150, 210, "b", 1)]


def test_playing_follows_the_order_the_repeats_and_the_speeds(user, numbered):
    short = replace(numbered, keeps=(Keep(seconds(5, 6)),))
    project = film.insert(short, seconds(5, 6), at=Fraction(1))
    open_film(user, film.set_speed(project, project.shots[1:], Fraction(2)))
    user.window.player.set_skipping(False)
    frames, seen = [], []
    user.session.playhead_moved.connect(lambda: frames.append(user.film_frame))
    user.window.player.picture_due.connect(lambda image: seen.append(stamp_of(image)))
    user.press("Space")
    user.wait(lambda: not user.window.player.speed)
    assert frames == sorted(frames) and frames[-1] == 44 and user.session.shot.keep.repeat
    assert seen and all(camera == 1 and 120 <= number < 150 for camera, number in seen)


def test_a_drop_is_shown_and_restored_and_a_shot_unlocked(user, reel):
    user.open(reel)
    timeline = user.window.timeline
    user.press("Down D")
    pixels = pixels_of(timeline.grab().toImage())
    dropped, unchosen = (user.on_timeline(time, timeline.lanes.shots) for time in (6.8, 7.5))
    assert tuple(pixels[dropped.y(), dropped.x()]) != tuple(pixels[unchosen.y(), unchosen.x()])
    QTest.mouseClick(timeline, Qt.MouseButton.RightButton, pos=dropped)
    QApplication.sendEvent(timeline, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, dropped, dropped))
    menu = user.dialog(QMenu)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(user.window.action["restore"]).center())
    assert user.cut == REEL and not user.session.project.drops
    user.press("Home A Home U")
    assert not any(shot.status.locked for shot in user.session.project.shots)
    assert "next proposal" in user.message


def test_an_edit_that_would_leave_a_flash_says_so(user, numbered):
    open_film(user, numbered)
    user.press("Down Shift+Left I Down Down Left Left Left Left O D")
    assert user.cut == [(0, 90, "a"), (237, 360, "a")] and "flash" in user.message


def test_an_empty_film_can_be_filled_again(user, reel):
    timeline, lanes = open_film(user, reel)
    user.press("D D D D Space K Right Down End / X ] . > Alt+Left")
    user.drag(timeline, user.on_timeline(0.2, lanes.pictures), user.on_timeline(0.6, lanes.pictures))
    assert not user.cut and not timeline.grab().isNull()
    user.press("T I Shift+Right Left O W")
    assert user.session.project.output_duration == 1 and user.session.shows_film


def test_each_view_steps_by_its_own_frames(user, reel):
    open_film(user, film.set_speed(reel, reel.shots[:1], Fraction(4)))
    user.press("Right Right")
    assert user.paused_picture() == (0, 38)
    user.press("T Right")
    assert user.paused_picture() == (0, 39), "the footage shows a frame that the film skips"


def test_any_keys_leave_the_playhead_in_a_shot_of_the_project(user, reel):
    keys = "T T W X I O D U Shift+D F A [ ] ] , . < > Alt+, Alt+[ Alt+] Alt+Left Alt+Right Alt+2 3 M Ctrl+B"
    keys += " Ctrl+J Ctrl+Z Esc Up Down Shift+Up Left Shift+Left Shift+Right Shift+Right Home End"
    session, random = user.session, Random(0)
    for _ in range(2):
        open_film(user, reel)
        for key in random.choices(keys.split(), k=50):
            user.press(key)
            if shot := session.shot:
                assert session.project.shot_playing(session.place.output_time) is shot
                assert session.playhead in shot.span
            assert shot or not (session.shows_film and user.cut)
