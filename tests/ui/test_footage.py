"""The Footage panel, and adding and removing footage."""

from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel, QLineEdit, QMessageBox

from app.edit import shoot
from app.edit.refit import with_setup
from app.edit.take import Sync
from tests.footage import make_clip, make_project, noise
from tests.ui.user import LEFT
from ui.dialogs.sync import SyncDialog
from ui.takes import Part


@pytest.fixture(scope="module")
def three_takes(tmp_path_factory):
    """Four seconds each. Camera a is in all three, and b in the first two."""
    folder = tmp_path_factory.mktemp("takes")
    files = {
        name: [make_clip(folder / f"{name}{n}.mp4", 4, camera=camera, first=1000 * n) for n in range(count)]
        for camera, (name, count) in enumerate({"a": 3, "b": 2}.items())
    }
    whole = make_project(
        files, angles=[(0, 6, "a"), (6, 8, "b"), (8, 12, "a")], keeps=[(0, 4), (4, 8), (8, 12)]
    )
    cameras = (
        replace(camera, clips=tuple(replace(clip, takes=(n,)) for n, clip in enumerate(camera.clips)))
        for camera in whole.cameras
    )
    return replace(whole, cameras=tuple(cameras))


def open_panel(user, project):
    user.open(project)
    user.press("Ctrl+5")
    panel = user.window.footage_panel
    user.wait(lambda: panel.model.rowCount() == len(project.takes) and panel.tree.hasFocus())
    return panel


def place_of(panel, part):
    panel.tree.scrollTo(index := panel.model.items[part].index())
    return panel.tree.visualRect(index).center()


def text_of(panel, part):
    return panel.model.items[part].index().data(Qt.ItemDataRole.AccessibleTextRole)


def takes_played(user):
    project = user.session.project
    return list(dict.fromkeys(project.take_at(shot.span.start) for shot in project.shots))


def test_the_panel_lists_the_shoot_and_a_click_goes_there(user, three_takes):
    panel = open_panel(user, three_takes)
    assert text_of(panel, Part(1)) == "Take 2 a, b: 0:04.0 · 100% used"
    assert text_of(panel, Part(1, "b")) == "b b1.mp4: 0:04.0 · 50% used · as given"
    assert text_of(panel, Part(0, "b")) == "b b0.mp4: 0:04.0 · not used · as given"
    QTest.mouseClick(panel.tree.viewport(), LEFT, pos=place_of(panel, Part(2)))
    assert user.paused_picture() == (0, 2000)


def test_takes_are_left_out_brought_back_and_reordered(user, three_takes):
    panel = open_panel(user, three_takes)
    panel.tree.collapseAll()
    QTest.mouseClick(panel.tree.viewport(), LEFT, pos=place_of(panel, Part(1)))
    user.press("Alt+2")
    chosen = user.session.shot
    user.click("Leave the take out")
    assert takes_played(user) == [0, 2] and "left out" in text_of(panel, Part(1))
    assert user.window.action["undo"].text() == "Undo Leave out Take 2"
    user.click("Bring the take back")
    assert chosen.camera == "b" and chosen.angle in user.session.project.angles

    user.press("Alt+Up")
    assert takes_played(user) == [1, 0, 2]
    user.press("Alt+Up")
    assert "first already" in user.window.statusBar().currentMessage()
    user.drag(panel.tree.viewport(), place_of(panel, Part(2)), place_of(panel, Part(0)) - QPoint(0, 12))
    assert takes_played(user) == [1, 2, 0]
    user.press("Ctrl+Z Ctrl+Z")
    assert takes_played(user) == [0, 1, 2]


def test_a_camera_is_renamed_unless_the_name_is_taken(user, three_takes):
    panel = open_panel(user, three_takes)
    QTest.mouseClick(panel.tree.viewport(), LEFT, pos=place_of(panel, Part(0, "b")))
    user.press("F2")
    dialog = user.dialog(QDialog)
    user.press("A Return", within=dialog)
    assert any("called a already" in text.text() for text in dialog.findChildren(QLabel))
    dialog.findChild(QLineEdit).setText("<b>Head & hands")
    user.click("OK")
    assert user.cut[2] == (180, 240, "<b>Head & hands")
    user.wait(lambda: Part(1, "<b>Head & hands") in panel.model.items)


def test_a_hidden_panel_does_no_work(user, three_takes):
    user.open(three_takes)
    user.press("D")
    assert not user.window.footage_panel.model.rows
    user.session.seek(9)
    user.press("Ctrl+T")
    assert user.session.project.left_out == (2,), "without a selection, it is the take under the playhead"


@pytest.mark.slow
def test_lining_up_moves_a_camera_in_one_take_only(user, three_takes):
    user.open(three_takes)
    user.press("Ctrl+6")
    cameras = user.window.cameras
    user.wait(lambda: cameras.placements)
    user.choose(cameras.take, "Take 3")
    user.wait(lambda: cameras.placements["b"].text() == "not in this take")
    user.choose(cameras.take, "Take 2")
    user.press("Esc Shift+Right")
    user.click("Line up by hand")
    user.press(", , ,", within=user.dialog(SyncDialog))
    user.click("Done")
    user.wait_for_jobs()
    a, b = ([clip.offset * 30 for clip in camera.clips] for camera in user.session.project.cameras)
    assert (a, b) == ([0, 123, 243], [0, 120])
    assert user.frame == 153, "the playhead stays on its picture"
    user.wait(lambda: cameras.placements["a"].text().startswith("starts at 0.100 s"))


@pytest.mark.parametrize(("stray", "name"), [("b", "b"), ("a", "b0")])
def test_a_camera_that_became_a_take_of_its_own_is_joined_to_the_one_before(three_takes, stray, name):
    a, b = three_takes.cameras
    clips = (replace(b.clips[0], offset=Fraction(12), takes=(3,)),)
    cameras = (a, replace(b, clips=clips)) if stray == "b" else (replace(a, clips=a.clips + clips),)
    project = replace(three_takes, cameras=cameras)
    first, second = shoot.cameras_of_joined_takes(project, 3, into=2)
    cameras = shoot.with_take_lined_up(project, 2, [first, second.moved(Fraction(1))])
    joined = with_setup(project, cameras, project.timeline)
    assert list(joined.takes) == [0, 1, 2] and joined.camera("a") == a
    assert [clip.offset for clip in joined.camera(name).clips] == [9]


def test_a_recorder_that_ran_through_other_takes_stays_where_it_is(three_takes):
    a, b = three_takes.cameras
    recorder = replace(b, name="r", clips=(replace(b.clips[0], takes=(0, 1)),))
    project = replace(three_takes, cameras=(a, recorder))
    first, second = shoot.cameras_of_take(project, 1)
    a, recorder = shoot.with_take_lined_up(project, 1, [first, second.moved(Fraction(-1, 2))])
    assert [clip.offset for clip in (*a.clips, *recorder.clips)] == [0, 4.5, 8, 0]


def test_dropped_footage_is_added_and_removed_and_each_is_one_step(user, tmp_path):
    sound = noise(8)
    late = make_clip(tmp_path / "late.mp4", 6, sound=sound[2 * 48000 :])
    user.open(before := make_project({"late": late}))
    user.press("Shift+Right M")
    before = user.session.project
    user.drop(make_clip(tmp_path / "early.mp4", 8, camera=1, sound=sound))
    user.wait_for_jobs()
    added = user.session.project
    assert added.camera("early").sync is not Sync.UNSURE and user.frame == 90 == added.markers[0].time * 30
    assert "early" in user.window.banners.messages[-1] and user.window.footage_panel.isEnabled()
    user.click("Undo", user.window.banners)
    assert user.session.project is before and user.frame == 30 and not user.window.banners.messages

    user.press("Ctrl+Shift+Z")
    panel = user.window.footage_panel
    part = Part(added.take_at(Fraction(0)), "early")
    user.wait(lambda: part in panel.model.items)
    QTest.mouseClick(panel.tree.viewport(), LEFT, pos=place_of(panel, part))
    user.press("Ctrl+Shift+Del")
    user.wait_for_jobs()
    assert [camera.name for camera in user.session.project.cameras] == ["late"]
    assert user.session.project.markers == before.markers and (tmp_path / "early.mp4").exists()
    user.press("Ctrl+Z")
    assert user.session.project is added


def test_a_failed_or_cancelled_add_changes_nothing(user, numbered, tmp_path):
    user.open(numbered)
    user.drop(tmp_path / "missing.mp4")
    user.wait_for_jobs()
    said = [*user.window.banners.messages, *(box.text() for box in user.window.findChildren(QMessageBox))]
    assert "missing.mp4" in " ".join(said)
    for box in user.window.findChildren(QMessageBox):
        box.accept()
    user.drop(make_clip(tmp_path / "new.mp4"))
    user.click("Cancel", user.window.jobs)
    assert user.session.project is numbered and user.session.editable and not user.session.history.undo_name


def test_what_is_dropped_during_a_job_waits_for_it(user, numbered, tmp_path):
    user.open(numbered)
    user.session.set_busy(True)
    user.drop(tmp_path / "next.mp4")
    assert "next.mp4 will be added" in user.window.banners.messages[0] and not user.window.jobs.running
    user.session.set_busy(False)
    user.wait(lambda: [job.title for job in user.window.jobs.running] == ["Adding the footage"])
    assert not user.window.banners.messages
