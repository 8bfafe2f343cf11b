import os
import shutil
import subprocess
import sys
import textwrap
from fractions import Fraction
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from app.edit import project_file
from app.edit.take import Sync
from tests.footage import make_clip
from tests.ui.faults import Nothing
from tests.ui.user import LEFT, stamp_of
from ui.dialogs.sync import SyncDialog
from ui.dialogs.takes import TakesDialog
from ui.recovery import lock


@pytest.mark.parametrize("name", ["missing.mp4", "<b>notes & more.mp4", "broken.cutaway"])
def test_bad_input_is_a_dialog_and_the_project_is_untouched(user, numbered, tmp_path, name):
    if name != "missing.mp4":
        (tmp_path / name).write_text("not what it seems")
    user.open(numbered)
    user.press("Down Alt+3")
    edited = user.session.project
    user.drop_instead(tmp_path / name)
    assert name in user.dialog(QMessageBox).text()
    user.click("OK")
    assert user.session.project is edited and user.session.editable


def test_cancelling_analysis_brings_the_open_project_back(user, numbered, tmp_path, cutaway_home):
    user.open(numbered)
    user.drop_instead(make_clip(tmp_path / "new.mp4", 40, first=5000))
    user.wait(lambda: user.session.project is not numbered, 120_000)
    user.wait(lambda: stamp_of(user.window.program.image) == (0, 5000))
    user.click("Cancel")
    assert user.session.project is numbered and user.session.editable
    user.window.jobs.stop()
    assert not list(cutaway_home.rglob("*.partial"))


def test_closing_asks_about_edits_and_a_file_changed_elsewhere_is_not_overwritten(user, numbered, tmp_path):
    path = tmp_path / "take.cutaway"
    project_file.save(numbered, path)
    user.drop(path)
    user.wait(lambda: user.session.path == path)
    user.press("Down Alt+3")
    project_file.save(numbered, path)
    theirs = path.read_bytes()
    user.window.close()
    user.click("Save", user.dialog(QMessageBox))
    user.click("Save under another name")
    user.choose_file(tmp_path / "mine.cutaway")
    user.wait(lambda: not user.window.isVisible())
    assert path.read_bytes() == theirs
    assert project_file.load(tmp_path / "mine.cutaway").shots[1].camera == "c"


def test_reopening_the_open_project_shows_what_was_just_saved(user, numbered, tmp_path):
    user.open(numbered)
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "take v1.2")
    user.wait(lambda: user.session.path == tmp_path / "take v1.2.cutaway")
    user.press("M")
    edited = user.session.project
    user.drop_instead(user.session.path)
    user.click("Save", user.dialog(QMessageBox))
    user.wait(lambda: user.session.project is not edited)
    assert user.session.project == edited


def test_edits_are_offered_back_after_a_kill_and_the_window_never_loads_torch(user, numbered, tmp_path):
    project_file.save(numbered, tmp_path / "take.cutaway")
    script = """
        import os, sys
        from pathlib import Path
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
        from app.base.files import file_state
        from app.base.folders import data_folder
        from app.edit.project_file import load
        from ui.decoding.pool import DecoderPool
        from ui.session import Origin
        from ui.window import Window

        application, window, timer = QApplication(), Window(DecoderPool()), QTimer(interval=50)
        window.show()
        path = Path("take.cutaway").absolute()
        window.session.open(load(path), Origin(path, file_state(path)), saved=True)
        window.session.seek(5)
        window.commands.swap_camera(2)
        kept = lambda: any(data_folder().glob("recovery/*.cutaway"))
        timer.timeout.connect(lambda: kept() and os._exit(7 + bool({"torch", "cv2"} & set(sys.modules))))
        timer.start()
        application.exec()
    """
    offscreen = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    assert (
        subprocess.run(
            [sys.executable, "-c", textwrap.dedent(script)], cwd=tmp_path, env=offscreen
        ).returncode
        == 7
    )
    user.window.documents.offer_recovery()
    user.drop(tmp_path / "take.cutaway")
    user.wait(lambda: user.session.is_open)
    user.click("Recover")
    user.wait(lambda: user.session.unsaved)
    user.press("Ctrl+S")
    user.wait(lambda: not user.session.unsaved)
    assert project_file.load(tmp_path / "take.cutaway").shots[1].camera == "c"


def test_missing_footage_is_found_again_by_its_content(user, numbered, tmp_path):
    (tmp_path / "new").mkdir()
    for media, name in zip(numbered.media, ("c.mp4", "renamed.mp4", "a.mp4"), strict=True):
        shutil.copy(media.path, tmp_path / "new" / name)
    project_file.save(
        numbered.with_paths(lambda media: tmp_path / media.path.name), tmp_path / "take.cutaway"
    )
    user.drop(tmp_path / "take.cutaway")
    user.click("Find the footage")
    user.choose_file(tmp_path / "new")
    user.wait_for_jobs()
    assert [media.path.name for media in user.session.project.media] == ["c.mp4", "renamed.mp4", "a.mp4"]
    assert user.paused_picture() == (0, 0)


@pytest.mark.slow
def test_silent_cameras_are_lined_up_by_a_moment_marked_in_each(user, tmp_path):
    user.drop(make_clip(tmp_path / "wide.mp4", 6), make_clip(tmp_path / "late.mp4", 4, camera=1, first=45))
    assert user.dialog(TakesDialog).list.count() == 2
    user.click("Line them up by hand")
    dialog = user.dialog(SyncDialog)
    lanes = dialog.lanes

    user.press("Up Shift+Right Shift+Right M Down Shift+Left Left M", within=dialog)
    assert lanes.cameras[1].clips[0].offset == Fraction(31, 30)
    start = QPoint(round(lanes.x_of(Fraction(2))), round(lanes.lane(1).center().y()))
    QTest.mousePress(lanes, LEFT, pos=start)
    QTest.mouseMove(lanes, QPoint(round(lanes.x_of(Fraction(72, 30))), start.y()))
    QTest.mouseRelease(lanes, LEFT)
    user.press(". . . ,", within=dialog)
    user.wait(lambda: [stamp_of(screen.image) for screen in dialog.screens] == [(0, 60), (1, 60)])

    user.click("Done")
    user.wait(lambda: user.session.editable, 240_000)
    late = user.session.project.camera("late")
    assert late.sync is Sync.GIVEN and float(late.clips[0].offset) == pytest.approx(1.5, abs=1 / 60)


def test_footage_that_has_changed_is_named_on_opening(user, numbered, tmp_path):
    other = shutil.copyfile(numbered.media[1].path, tmp_path / "a.mp4")
    project = numbered.with_paths(lambda media: other if media is numbered.media[0] else media.path)
    project_file.save(project, tmp_path / "take.cutaway")
    user.drop(tmp_path / "take.cutaway")
    user.wait(lambda: any("a.mp4 changed after" in message for message in user.window.banners.messages))


def test_a_save_that_waited_for_another_windows_does_not_overwrite_it(user, numbered, tmp_path, cutaway_home):
    project_file.save(numbered, path := tmp_path / "take.cutaway")
    user.drop(path)
    user.wait(lambda: user.session.path == path)
    user.press("M Ctrl+S Right M Ctrl+S")  # The second may be asked for before the first has been answered.
    user.wait(lambda: not user.session.unsaved)

    (other_window := lock(cutaway_home / "saving.lock")).lock()
    user.press("Right M Ctrl+S")
    project_file.save(numbered, path)
    other_window.unlock()
    assert "changed elsewhere" in user.dialog(QMessageBox).text()
    user.click("Cancel")
    assert project_file.load(path) == numbered and user.session.unsaved


@pytest.mark.skipif(sys.platform != "linux", reason="counts the files in /proc")
def test_jobs_that_are_over_hold_no_files_open(user, qtbot):
    def open_files_after_jobs(count):
        for _ in range(count):
            job = user.window.jobs.start("Nothing", Nothing())
            job.cancel()
            job.wait()
            qtbot.wait(10)  # For its strip to be deleted.
        return len(list(Path("/proc/self/fd").iterdir()))

    before = open_files_after_jobs(2)
    assert open_files_after_jobs(10) < before + 5
