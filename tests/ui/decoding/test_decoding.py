"""Whatever happens to a decoder or to the footage, the window and the edit stay."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from app.edit import project_file
from tests.ui.faults import Crashing
from tests.ui.user import stamp_of
from ui.decoding import decoder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These find processes in /proc")


def children(parent):
    found = []
    for thread in Path(f"/proc/{parent}/task").iterdir():
        with suppress(OSError):  # Threads and open files come and go.
            found += map(int, (thread / "children").read_text().split())
    return found


def open_files(process_id):
    found = []
    for link in Path(f"/proc/{process_id}/fd").glob("*"):
        with suppress(OSError):
            found.append(link.readlink())
    return found


def readers_of(path, parent=None):
    return [child for child in children(parent or os.getpid()) if path.resolve() in open_files(child)]


def is_running(process_id):
    try:
        return "State:\tZ" not in Path(f"/proc/{process_id}/status").read_text()
    except OSError:
        return False


def test_playback_goes_on_after_its_decoder_is_killed(user, numbered):
    user.open(numbered)
    assert user.paused_picture() == (0, 0)
    footage = numbered.media[0].path
    assert readers_of(footage) and footage.resolve() not in open_files("self")
    user.press("Space")
    user.wait(lambda: user.frame > 5)
    for worker in readers_of(footage):
        os.kill(worker, signal.SIGKILL)
    user.wait(lambda: stamp_of(user.window.program.image).camera == 1)
    assert user.window.player.speed


def test_a_frozen_decoder_is_replaced_and_saving_does_not_wait(user, numbered, tmp_path, monkeypatch):
    monkeypatch.setattr(decoder, "SHARED_TIMEOUT_SECONDS", 3)
    monkeypatch.setattr(decoder, "ISOLATION_SECONDS", 600)
    user.open(numbered)
    assert user.paused_picture() == (0, 0)
    frozen = readers_of(numbered.media[0].path)
    for worker in frozen:
        os.kill(worker, signal.SIGSTOP)
    user.press("Shift+Right M Ctrl+S")
    user.choose_file(tmp_path / "saved.cutaway")
    user.wait(lambda: not user.session.unsaved and user.window.program.is_late)
    assert project_file.load(tmp_path / "saved.cutaway").markers
    assert user.paused_picture() == (0, 30) and not user.window.program.is_late
    user.wait(lambda: frozen and not any(map(is_running, frozen)))
    monkeypatch.setattr(decoder, "SHARED_TIMEOUT_SECONDS", 20)
    stand_ins = readers_of(numbered.media[0].path)
    monkeypatch.setattr(decoder, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 601))
    user.press("Right")
    assert user.paused_picture() == (0, 31)
    assert not all(map(is_running, stand_ins)), "they go back to sharing a process"


def test_a_file_that_crashes_the_decoder_is_named_and_left_alone(user, numbered, monkeypatch):
    losses = []
    monkeypatch.setattr("ui.monitors.composing.Readers", Crashing)
    monkeypatch.setattr(decoder, "note", lambda *loss: losses.append(loss))
    user.open(numbered)
    user.press("Down")
    program, (a, b, c) = user.window.program, user.window.angles.screens
    user.wait(lambda: f"The decoder crashed on {numbered.media[1].path}" in program.note, 60_000)
    user.wait(lambda: b.note == "Cannot be read" and not user.window.thumbnails._fetching, 60_000)
    user.wait(lambda: (stamp_of(a.image), stamp_of(c.image)) == ((0, 120), (2, 60)))
    losses.clear()
    user.press("Right Right Alt+3")
    assert user.paused_picture() == (2, 62)
    user.press("Ctrl+Z")
    user.wait(lambda: "crashed" in program.note)
    assert not losses


def test_footage_that_goes_offline_is_shown_so_and_comes_back(user, numbered, tmp_path):
    drive = shutil.copytree(numbered.media[0].path.parent, tmp_path / "drive")
    user.open(project := numbered.with_paths(lambda media: drive / media.path.name))
    assert user.paused_picture() == (0, 0)
    window = user.window
    drive.rename(tmp_path / "unplugged")
    user.wait(lambda: "Offline" in window.program.note and window.angles.screens[0].note == "Offline")
    assert "a.mp4 and 2 more went offline" in window.banners.messages[-1]
    user.press("Space")
    user.wait(lambda: not window.player.speed)
    assert user.session.project is project
    user.press("Down Alt+3")
    (tmp_path / "unplugged").rename(drive)
    user.wait(lambda: stamp_of(window.program.image) == (2, 60))
    user.wait(lambda: not window.banners.messages and stamp_of(window.angles.screens[0].image) == (0, 120))


def test_no_decoder_or_file_outlives_a_killed_window(qtbot, numbered, tmp_path):
    project_file.save(numbered, tmp_path / "take.cutaway")
    (scratch := tmp_path / "tmp").mkdir()
    settings = {
        "QT_QPA_PLATFORM": "offscreen",
        "TMPDIR": str(scratch),
        "CUTAWAY_HOME": str(tmp_path / "home"),
    }
    editor = subprocess.Popen(
        [sys.executable, "-m", "ui.main", tmp_path / "take.cutaway"], env=os.environ | settings
    )
    try:
        qtbot.waitUntil(lambda: bool(readers_of(numbered.media[0].path, editor.pid)), timeout=60_000)
        started = children(editor.pid)
        assert not [
            line
            for process in (editor.pid, *started)
            for line in Path(f"/proc/{process}/maps").read_text().splitlines()
            if "/dev/shm" in line and not line.endswith("(deleted)")
        ]
        os.kill(readers_of(numbered.media[0].path, editor.pid)[0], signal.SIGSTOP)
    finally:
        editor.kill()
        editor.wait()
    qtbot.waitUntil(lambda: not any(map(is_running, started)))
    assert not [path for path in scratch.rglob("*") if not path.is_dir()]
