from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
)

from app.edit import project_file
from app.edit.decisions import Status
from app.edit.finish import Preset
from app.edit.output.framing import crop_at
from app.edit.project import Word
from tests.ui.user import LEFT, stamp_of
from ui.dialogs.shortcuts import ShortcutsDialog

FIRST_CUT = [(0, 120, "a"), (120, 240, "b"), (240, 360, "a")]


def test_review_from_the_keyboard(user, numbered):
    user.open(replace(numbered, angles=tuple(replace(a, runner_up="c") for a in numbered.angles)))
    user.press("A")
    assert user.frame == 120
    user.wait(lambda: user.window.inspector.left.text() == "2 of 3 left to review")
    user.press("R")
    assert user.paused_picture() == (2, 60)
    user.press("A D")
    assert user.cut == [(0, 120, "a"), (120, 240, "c")]
    assert [shot.status for shot in user.session.project.shots] == [Status.ACCEPTED, Status.OVERRIDDEN]
    assert user.window.action["undo"].text() == "Undo Drop"
    user.press("Ctrl+Z Ctrl+Z Ctrl+Z")
    assert user.cut == FIRST_CUT and not any(shot.status.locked for shot in user.session.project.shots)
    user.press("Ctrl+Shift+Z Ctrl+Shift+A")
    user.wait(lambda: user.window.inspector.left.text() == "All reviewed")


def test_least_sure_first(user, numbered):
    angles = (replace(a, confidence=sure) for a, sure in zip(numbered.angles, (0.9, 0.5, 0.1), strict=True))
    user.open(replace(numbered, angles=tuple(angles)))
    user.click("Least sure first")
    visited = [user.frame]
    for _ in range(2):
        user.press("A")
        visited.append(user.frame)
    assert visited == [240, 120, 0]


def test_editors_keys(user, numbered):
    user.open(numbered)
    user.press("Down . . ,")
    assert user.cut[:2] == [(0, 121, "a"), (121, 240, "b")] and user.frame == 121
    user.press("Shift+Right Ctrl+B Alt+3")
    assert user.cut[1:3] == [(121, 151, "b"), (151, 240, "c")]
    user.press("Shift+Right 2")
    assert user.cut[2:4] == [(151, 181, "c"), (181, 240, "b")]
    user.press("Up Ctrl+J")
    assert user.cut[2] == (151, 240, "c")
    user.press("Home Shift+Right I Shift+Right O D")
    assert user.cut[:2] == [(0, 30, "a"), (61, 121, "a")]
    user.press("Right Alt+Left")
    assert user.cut[0] == (61, 121, "a") and (0, 30, "a") in user.cut
    user.press("Left M F")
    assert user.session.project.output_duration == 12
    assert [marker.time * 30 for marker in user.session.project.markers] == [60]


def test_a_camera_that_is_not_rolling_is_refused(user, numbered):
    user.open(numbered)
    user.press("I Right O Alt+3")
    assert user.cut == FIRST_CUT
    assert "c is not rolling" in user.window.statusBar().currentMessage()


def test_the_mouse_seeks_rolls_trims_marks_and_chooses(user, numbered):
    user.open(numbered)
    timeline, lanes = user.window.timeline, user.window.timeline.lanes
    QTest.mouseClick(timeline, LEFT, pos=user.on_timeline(6, lanes.ruler))
    assert user.paused_picture() == (1, 150)
    user.wait(
        lambda: [stamp_of(s.image) for s in user.window.angles.screens] == [(0, 180), (1, 150), (2, 120)]
    )
    assert [screen.tally for screen in user.window.angles.screens] == ["", "Live", ""]

    user.drag(timeline, user.on_timeline(4, lanes.shots), user.on_timeline(6, lanes.shots) + QPoint(4, 0))
    assert user.cut[:2] == [(0, 180, "a"), (180, 240, "b")], "it snaps to the playhead"
    user.drag(timeline, user.on_timeline(12, lanes.keeps), user.on_timeline(11, lanes.keeps))
    assert user.cut[-1] == (240, 330, "a")
    QTest.mouseClick(user.window.angles.screens[2], LEFT)
    assert user.cut[1] == (180, 240, "c")
    ends = (user.on_timeline(seconds, lanes.sound) for seconds in (2, 3))
    user.drag(timeline, *ends, keys=Qt.KeyboardModifier.ShiftModifier)
    user.press("Alt+2")
    assert user.cut[:3] == [(0, 60, "a"), (60, 90, "b"), (90, 180, "a")]
    user.press("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z")
    assert user.cut == FIRST_CUT, "each gesture is one step"


def test_zoom_reaches_single_frames_and_back(user, numbered):
    user.open(numbered)
    view = user.window.timeline.view
    user.press("Down " + "= " * 12)
    assert view.x_of(4 + 1 / 30) - view.x_of(4) > 30 and view.start < 4 < view.end
    assert not user.window.timeline.grab().isNull()
    user.press("Shift+Z")
    assert (view.start, view.end) == (0, 12)


def test_the_three_states_differ_without_colour(user, numbered):
    def picture(status):
        user.open(replace(numbered, angles=tuple(replace(a, status=status) for a in numbered.angles)))
        image = user.window.timeline.grab(user.window.timeline.lanes.shots.toRect()).toImage()
        return bytes(image.convertToFormat(image.Format.Format_Grayscale8).copy().constBits())

    assert len({picture(status) for status in Status}) == 3


def test_sliders_cut_again_as_they_move_around_what_is_locked(user, numbered):
    user.open(numbered)
    user.press("A Ctrl+2")
    controls = user.window.controls
    user.wait(lambda: controls.shares)
    slider = controls.shares["c"]
    QTest.mousePress(slider, LEFT, pos=slider.rect().center())
    QTest.mouseMove(slider, QPoint(slider.width(), slider.height() // 2))
    user.wait(lambda: any(camera == "c" for *_, camera in user.cut))
    assert user.cut[0] == (0, 120, "a")
    QTest.mouseRelease(slider, LEFT)
    user.press("Ctrl+Z")
    assert user.cut == FIRST_CUT

    user.press("Ctrl+Z")  # So short a take is one action, which accepting its first shot locked whole.
    controls.length.setFocus()
    user.press("Home")
    user.wait(lambda: user.session.project.length == 3)
    assert abs(user.session.project.output_duration - 3) <= 1


def test_cutting_by_the_words(user, numbered):
    said = ["one", "two", "<b>three</b>", "four", "five", "six"]
    user.open(replace(numbered, words=tuple(Word(2 * n, 2 * n + 1, f" {w}") for n, w in enumerate(said))))
    user.press("Ctrl+4")
    panel = user.window.transcript
    user.wait(lambda: panel.text.toPlainText() == " ".join(said))
    cursor = QTextCursor(panel.text.document())
    cursor.setPosition(5)
    QTest.mouseClick(panel.text.viewport(), LEFT, pos=panel.text.cursorRect(cursor).center())
    assert user.session.playhead == 2

    panel.search.setFocus()
    QTest.keyClicks(panel.search.field, "four five")
    user.press("Return")
    assert user.session.playhead == 6 and user.cut == FIRST_CUT, "typing is not taken for commands"
    user.press("Esc")
    panel.search.setFocus()
    user.press("Return")
    panel.text.setFocus()
    user.press("D")
    (dropped,) = user.session.project.drops
    assert 5 < dropped.start <= 6 and 9 <= dropped.end < 10
    panel.search.setFocus()
    user.press("Return")
    user.click("Keep", panel)
    assert user.session.project.output_duration == 12
    user.click("Correct", panel)
    user.dialog(QDialog).findChild(QLineEdit).setText("forty fifty")
    user.click("OK")
    assert user.session.project.words[3:5] == (
        Word(6, 7, " forty", corrected=True),
        Word(8, 9, " fifty", corrected=True),
    )


def test_a_key_can_be_changed(user, numbered):
    user.open(numbered)
    user.press("F1")
    sheet = user.dialog(ShortcutsDialog)
    sheet.tree.setCurrentItem(sheet.items["split"])
    sheet.key.setFocus()
    user.press("M", within=sheet)
    user.click("Take it")
    assert user.window.action["split"].shortcuts() == [QKeySequence("M")]
    user.click("Close")
    user.press("Shift+Right M")
    assert user.cut[0] == (0, 30, "a") and not user.session.project.markers


def test_every_control_has_a_name_and_no_label_is_markup(user, numbered):
    user.open(numbered)
    for panel in user.window.docks.panels:
        user.window.docks.bring_up(panel)
        user.press("")
        user.press("")
        for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit):
            for control in panel.widget().findChildren(kind):
                inner = control.metaObject().className() in ("QScrollBar", "QLineEditIconButton")
                assert inner or control.accessibleName() or control.text(), control
                assert inner or control.focusPolicy() & Qt.FocusPolicy.TabFocus
        assert all(label.textFormat() is Qt.TextFormat.PlainText for label in panel.findChildren(QLabel))
    assert user.window.minimumSizeHint().width() <= 1280 and user.window.minimumSizeHint().height() <= 690


def test_the_timeline_rate_can_be_changed_and_locks_survive(user, numbered):
    user.open(numbered)
    user.press("Down Alt+3 Ctrl+6")
    user.wait(lambda: user.window.cameras.roles)
    user.choose(user.window.cameras.rate, "25 fps")
    user.wait_for_jobs()
    assert user.session.project.timeline.rate == Fraction(25)
    assert (100, 200, "c") in user.cut


def test_the_manual_names_every_commands_key(window):
    docs = Path(__file__).parents[2] / "docs"
    manual = "".join((docs / page).read_text("utf-8") for page in ("editor.md", "projects.md"))
    keys = [action.keys.split()[0] for action in window.action.table if action.keys]
    assert [key for key in keys if f"`{key}`" not in manual and not key[-1].isdigit()] == []


def test_tab_reaches_only_what_is_in_sight_and_return_chooses_from_a_list(user, numbered):
    user.open(numbered)
    user.press("Ctrl+2 Ctrl+1")
    for _ in range(40):
        user.press("Tab")
        assert not user.window.focusWidget().visibleRegion().isEmpty()
    user.press("Ctrl+6")
    user.wait(lambda: user.window.cameras.roles)
    user.window.cameras.frame_size.showPopup()
    for key in (Qt.Key.Key_End, Qt.Key.Key_Return):
        QTest.keyClick(user.window.cameras.frame_size.view(), key)
    assert user.session.project.timeline.width == 1080


def test_news_and_full_screen_leave_the_layout_as_it_was(user, numbered):
    user.open(numbered)
    before = user.window.size(), user.window.timeline.size()
    for number in range(5):
        user.window.banners.say(f"{number} " + "A long piece of news. " * 12)
    user.press("F11")
    user.wait(lambda: not user.window.timeline.isVisible() and not user.window.angles.isVisible())
    user.press("Down Esc")
    user.wait(lambda: user.window.timeline.isVisible())
    assert user.frame == 120
    user.wait(lambda: (user.window.size(), user.window.timeline.size()) == before)


def test_the_crop_moves_by_keys(user, numbered):
    user.open(replace(numbered, finish=replace(numbered.finish, preset=Preset.VERTICAL)))

    def across():
        return crop_at(user.session.project, numbered.cameras[0], Fraction(1)).centre[0]

    user.wait_for_jobs()
    before = across()
    user.press("Ctrl+Shift+Left Ctrl+Shift+Left")
    assert across() == pytest.approx(before - 0.1 * (9 / 16) ** 2, abs=0.001)
    user.press("Ctrl+0")
    assert across() == before


def test_saving_need_not_wait_for_a_job(user, numbered, tmp_path):
    user.open(numbered)
    user.session.set_busy(True)
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "meanwhile.cutaway")
    user.wait(lambda: not user.session.unsaved)
    assert project_file.load(tmp_path / "meanwhile.cutaway").shots == numbered.shots
    user.session.show_draft(replace(numbered, markers=()))
    assert not user.window.action["save"].isEnabled()


def test_the_first_draft_may_be_dragged_on(user, numbered):
    user.session.set_busy(True)
    user.session.show_draft(numbered)
    user.drag(user.window.program, QPoint(40, 40), QPoint(90, 40))
    assert user.session.project is numbered


def test_diagnostics_are_copied_without_the_footages_name(user, numbered):
    user.open(numbered)
    assert user.paused_picture()
    user.window.action["diagnostics"].trigger()
    assert "Python" in (copied := QApplication.clipboard().text()) and "a.mp4" not in copied
