"""Correcting the speakers in the Cameras panel."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.base.progress import ignore_progress
from app.edit.propose import propose
from app.edit.speakers import Mic
from app.workflows.mixing.mix import with_mix
from app.workflows.speakers.conversations import with_conversations
from tests.interviews import heard, recorded, samples


def test_a_speaker_is_moved_and_named_and_the_way_of_cutting_is_changed(user, tmp_path):
    lapels = {"first": heard(0, -18, 1), "second": heard(-24, -6, 2)}
    project = with_mix(recorded(tmp_path, dict.fromkeys("abw"), lapels), ignore_progress)
    user.open(propose(with_conversations(project, samples(project, a=0, b=1))))
    user.press("Ctrl+6")
    user.wait(lambda: user.window.cameras.roles)
    box, first = user.window.cameras.speakers, Mic("first")
    assert [one.currentText() for one in box.cameras.values()] == ["a (found)", "b (found)", "w (found)"]

    user.choose(box.cameras[first], "b")
    assert [camera for _, _, camera in user.cut] == list("bababa")
    user.wait(lambda: "as you chose" in box.notes[first].text())

    box.names[first].setFocus()
    box.names[first].selectAll()
    QTest.keyClicks(box.names[first], "<b>Anna")
    QTest.keyClick(box.names[first], Qt.Key.Key_Return)
    assert user.session.project.shots[0].reason == "<b>Anna is speaking."

    user.choose(box.follow, "The work")
    user.wait(lambda: not box.cameras)
    assert not any("is speaking" in shot.reason for shot in user.session.project.shots)
    user.press("Ctrl+Z Ctrl+Z Ctrl+Z")
    user.wait(lambda: box.cameras and box.cameras[first].currentText() == "a (found)")
    assert [camera for _, _, camera in user.cut] == list("ababab")
