from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from app.base.contents import file_digest, file_identity
from tests.footage import make_clip, make_project, noise


def test_a_source_edited_in_another_program_is_named_when_the_user_comes_back(user, tmp_path):
    path = make_clip(tmp_path / "a.mp4", 2, sound=noise(2))
    path.write_bytes(path.read_bytes() + bytes(2_000_000))
    user.open(make_project(path).with_media(lambda media: replace(media, digest=file_digest(path))))
    user.press("Home")  # This makes it the active window.
    identity = file_identity(path)
    with path.open("rb+") as file:
        file.seek(-60_000, 2)
        file.write(b"edited")
    assert file_identity(path) == identity

    QApplication.sendEvent(user.window, QEvent(QEvent.Type.ActivationChange))
    user.wait(lambda: any("a.mp4 changed after" in text for text in user.window.banners.messages), 60_000)
