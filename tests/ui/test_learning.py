from fractions import Fraction

from PySide6.QtWidgets import QDialog, QLineEdit

from app.workflows.scoring import kept_styles, taught_models
from tests.app.edit.learning.reviewing import cameras, take
from ui.dialogs.shortcuts import ShortcutsDialog


def test_overriding_teaches_in_one_undo_step_and_can_be_turned_off_forgotten_and_kept(
    user, monkeypatch, tmp_path
):
    monkeypatch.setattr(taught_models, "data_folder", lambda: tmp_path)
    window, session = user.window, user.session

    def shows_front():
        return "Front" in cameras(session.project)[72:]

    user.open(take())
    for second in (1, 25, 49):
        assert shows_front()
        session.seek(Fraction(second))
        user.press("Alt+2")
    assert not shows_front() and user.message.startswith("7 later shots now use Side.")
    user.wait(
        lambda: window.inspector.learned.text() in user.message and window.inspector.learned.isVisible()
    )
    user.press("Ctrl+Z")
    assert shows_front() and cameras(session.project)[49] == "Front"
    user.press("Ctrl+Shift+Z")

    for act, step in (
        (lambda: user.click("Learn from me"), "Turn learning off"),
        (window.action["forget"].trigger, "Forget what was learned"),
    ):
        act()
        assert shows_front() and window.action["undo"].text() == f"Undo {step}"
        assert "7 later shots now use Front." in user.message
        user.press("Ctrl+Z")
        assert (
            not shows_front() and window.action["learn"].isChecked() and window.inspector.learns.isChecked()
        )

    for is_taken in (False, True):
        window.action["keep_style"].trigger()
        dialog = user.dialog(QDialog)
        dialog.findChild(QLineEdit).setText("Mine")
        dialog.accept()
        if is_taken:
            session.said.emit("")
            user.click("Replace it")
        assert kept_styles.style_names() == ["Mine"] and user.message.startswith("Kept as Mine")
    window.action["keys"].trigger()
    assert {"learn", "forget", "keep_style"} <= user.dialog(ShortcutsDialog).items.keys()
