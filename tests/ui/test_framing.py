"""Framing a shot with the mouse and the keys, in the real window."""

from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.app.media.export.test_zoom import chart, fisheye, still_clip, window_of
from tests.footage import make_project
from tests.ui.user import LEFT, NO_KEYS, pixels_of


def on_picture(user, across, down):
    frame = user.window.program.picture_rect
    return QPoint(round(frame.left() + across * frame.width()), round(frame.top() + down * frame.height()))


def picture(user):
    user.wait(lambda: user.window.program.is_exact)
    return pixels_of(user.window.program.image)[..., ::-1]


def shows(user, window):
    return window_of(picture(user)) == pytest.approx(window, abs=0.03)


def turn_wheel(user, point, notches):
    at, buttons, phase = QPointF(point), Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    for _ in range(notches):
        event = QWheelEvent(at, at, QPoint(), QPoint(0, 120), buttons, NO_KEYS, phase, False)
        QApplication.sendEvent(user.window.program, event)


def test_a_shot_is_framed_by_a_box_a_drag_the_wheel_and_the_keys(user, tmp_path):
    user.open(make_project(still_clip(tmp_path / "a.mp4", chart(256, 144)), keeps=[(0, 1), (2, 3)]))
    program, history = user.window.program, user.session.history
    assert shows(user, [0, 0, 1, 1])
    user.drag(program, on_picture(user, 0.5, 0.5), on_picture(user, 0.51, 0.5))
    assert history.undo_name is None

    user.drag(program, on_picture(user, 0.4, 0.1), on_picture(user, 0.9, 0.6))
    assert shows(user, [0.4, 0.1, 0.9, 0.6]) and history.undo_name == "Zoom the shot"
    assert "which enlarges the picture" in user.window.inspector.reason.text()
    user.wait_for_jobs()
    user.drag(program, on_picture(user, 0.3, 0.7), on_picture(user, 0.7, 0.3))
    assert shows(user, [0.2, 0.3, 0.7, 0.8]) and history.undo_name == "Move the crop"
    user.session.seek(Fraction(2))
    assert shows(user, [0, 0, 1, 1])

    turn_wheel(user, on_picture(user, 0, 0), 5)
    assert shows(user, [0, 0, 0.784, 0.784])
    user.press("Ctrl+Z")
    assert shows(user, [0, 0, 1, 1]) and history.undo_name == "Move the crop"
    user.press("Ctrl+= Ctrl+= Ctrl+= Ctrl+-")
    assert shows(user, [0.087, 0.087, 0.913, 0.913])
    user.press("Ctrl+Alt+0")
    assert shows(user, [0, 0, 1, 1])

    user.session.seek(Fraction(0))
    QTest.mouseDClick(program, LEFT, pos=on_picture(user, 0.5, 0.5))
    assert shows(user, [0, 0, 1, 1]) and history.undo_name == "Reset the crop"


def test_one_action_gives_an_older_project_the_new_framing(user, tmp_path):
    user.open(make_project(still_clip(tmp_path / "a.mp4", fisheye(chart(192, 192), 0.5), 1)))
    assert picture(user)[..., 2].min() < 20
    user.window.action["new_framing"].trigger()
    user.wait(lambda: user.session.project.finish.subjects)
    assert picture(user)[..., 2].min() > 130
    user.press("Ctrl+Z")
    assert picture(user)[..., 2].min() < 20
