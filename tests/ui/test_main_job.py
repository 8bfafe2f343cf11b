"""Both jobs, from dropped files to decoded frames, with the real models."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from app.edit.decisions import Status
from resources import SAMPLE_TAKE
from tests.footage import decode_frames, make_clip, noise, stamps
from tests.ui.faults import FindTakesWhenTold
from tests.ui.user import SLOW_MILLISECONDS
from ui import tasks
from ui.dialogs.export import ExportDialog
from ui.libraries import vlc_instance


def export(user, path):
    user.press("Ctrl+E")
    user.click("Export…", user.dialog(ExportDialog))
    user.choose_file(path)
    user.wait(lambda: f"Exported {path}" in user.window.banners.messages, SLOW_MILLISECONDS)


def test_the_sample_is_cut_overridden_saved_reopened_and_exported(user, tmp_path):
    user.click("Try the synthetic sample")
    user.wait(lambda: user.session.editable, SLOW_MILLISECONDS)
    user.click("They look right")
    assert {"front", "head"} <= {camera for *_, camera in user.cut}
    start, end, _ = next(shot for shot in user.cut if shot[2] == "head")
    while user.frame < start:
        user.press("A")
    user.press("Alt+3 Ctrl+S")
    user.choose_file(tmp_path / "tower.cutaway")
    user.wait(lambda: not user.session.unsaved)
    edited = user.session.project
    user.drop_instead(tmp_path / "tower.cutaway")
    user.wait(lambda: user.session.project is not edited)
    assert user.session.project == edited
    assert user.session.project.shot_at(start / 30).status is Status.OVERRIDDEN

    export(user, tmp_path / "tower.mp4")
    exported, side = decode_frames(tmp_path / "tower.mp4").astype(int), decode_frames(SAMPLE_TAKE[2])
    assert len(exported) == edited.output_duration * 30
    differences = np.abs(exported[96 : 96 + len(side)] - side).mean(axis=(1, 2, 3))  # It starts 3.2 s late.
    assert differences[int(start) - 96 : int(end) - 96].max() < 3


def test_one_clip_becomes_a_reel_that_the_user_changes_and_vlc_plays(user, tmp_path):
    user.drop(make_clip(tmp_path / "long.mp4", 60, size=(192, 108)))
    user.wait(lambda: user.session.editable, SLOW_MILLISECONDS)
    assert user.session.project.output_duration == pytest.approx(10, abs=1)
    first_start = user.cut[0][0]
    user.press("D End End Shift+Left I Shift+Right O F")
    export(user, tmp_path / "reel.mp4")
    numbers = [stamp.number for stamp in stamps(tmp_path / "reel.mp4")]
    assert numbers == [n for start, end, _ in user.cut for n in range(int(start), int(end))]
    assert numbers[-31:] == list(range(1769, 1800)) and first_start not in numbers[:-31]

    if QApplication.platformName() != "xcb" or not vlc_instance():
        pytest.skip("VLC needs libVLC, and an X display to draw on")
    user.click("Play")
    player = user.window.vlc.player
    user.wait(lambda: player.has_vout() and player.get_time() > 0)
    assert player.video_get_size() == (192, 108) and user.window.vlc.isVisible()
    user.press("Esc")
    assert user.window.timeline.isVisible()


@pytest.mark.slow
def test_the_first_camera_is_shown_and_scored_while_the_sync_takes_its_time(user, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "FindTakes", FindTakesWhenTold)
    sound, session = noise(12), user.session
    first = make_clip(tmp_path / "a.mp4", 12, sound=sound)
    user.drop(first, make_clip(tmp_path / "b.mp4", 10, camera=1, sound=sound[96000:]))
    user.wait(lambda: session.is_open and session.project.curves.highlight.total().any(), SLOW_MILLISECONDS)
    assert [camera.name for camera in session.project.cameras] == ["a"] and not session.editable

    assert "first video alone" in user.window.banners.messages[0]
    session.seek(5)
    (tmp_path / "go on").touch()
    user.wait(lambda: not session.is_open or session.editable, SLOW_MILLISECONDS)
    assert [round(camera.clips[0].offset, 2) for camera in session.committed.cameras] == [0, 2]
    assert session.playhead == 5 and "first video alone" not in " ".join(user.window.banners.messages)


def test_cancelling_new_footage_brings_back_the_project_as_it_was_left(user, numbered, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "FindTakes", FindTakesWhenTold)
    session = user.session
    user.open(numbered)
    session.seek(3)
    user.press("I")
    title = user.window.windowTitle()
    user.drop_instead(make_clip(tmp_path / "other.mp4", 30))
    user.wait(lambda: session.shows_draft, SLOW_MILLISECONDS)
    assert user.window.windowTitle() == "Cutaway" and session.mark_in is None
    user.press("End O")
    user.window.jobs.running[0].cancel()
    assert session.project is numbered and user.window.windowTitle() == title and not user.window.jobs.running
    assert (session.playhead, session.mark_in, session.mark_out) == (3, 3, None)
