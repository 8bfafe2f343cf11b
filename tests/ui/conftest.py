import shutil
import threading

import pytest

from tests.footage import make_clip, make_project, noise
from tests.ui.user import User
from ui.decoding.pool import DecoderPool
from ui.window import Window


@pytest.fixture(scope="session")
def decoders(cutaway_home):
    """Shared by the tests' windows, since a decoding worker takes a second to start."""
    yield (pool := DecoderPool())
    pool.stop()


@pytest.fixture
def window(qtbot, cutaway_home, decoders):
    decoders.quarantine.clear()
    (cutaway_home / "settings.ini").unlink(missing_ok=True)
    shutil.rmtree(cutaway_home / "recovery", ignore_errors=True)
    made = Window(decoders)
    made.player.open_audio_output = lambda: None
    made.resize(1280, 720)
    with qtbot.waitExposed(made):
        made.show()
    yield made
    made.close_now()
    made.deleteLater()
    ours = ("feed", "job", "stills", "thumbnails", "waveform", "offline files", "recovery", "project file")
    qtbot.waitUntil(lambda: not [thread for thread in threading.enumerate() if thread.name.startswith(ours)])


@pytest.fixture
def user(window, qtbot):
    return User(window, qtbot)


@pytest.fixture(scope="session")
def numbered(tmp_path_factory):
    """Twelve seconds at 30 fps: a for 4 s, b for 4 s, then a. Camera b starts 1 s late, and c 2 s."""
    folder, sound = tmp_path_factory.mktemp("numbered"), noise(12)
    files = {
        name: make_clip(
            folder / f"{name}.mp4", 12 - late, camera=late, size=(192, 108), sound=sound[late * 48000 :]
        )
        for late, name in enumerate("abc")
    }
    return make_project(files, offsets={"b": 1, "c": 2}, angles=[(0, 4, "a"), (4, 8, "b"), (8, 12, "a")])
