"""The slips of the hand that could cost work in the window."""

import json

from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from app.edit import project_file
from tests.footage import frame_numbers
from ui.dialogs.export import ExportDialog


def ask_to_export(user):
    user.window.exports.ask()
    user.click("Export…", user.dialog(ExportDialog))
    return user.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit").text()


def choose_existing(user, path):
    user.dialog(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.choose_file(path)


def test_a_project_dropped_on_an_open_one_asks_first_and_return_keeps_it(user, numbered, tmp_path):
    project_file.save(numbered, path := tmp_path / "take.cutaway")
    user.drop(path)
    user.wait(lambda: user.session.path == path)
    user.press("M Ctrl+S")
    user.wait(lambda: not user.session.unsaved)
    history = user.session.history
    user.drop(path)
    box = user.dialog(QMessageBox)
    assert path.name in box.text()
    user.press("Return", within=box)
    user.wait(lambda: not user.window.findChildren(QMessageBox))
    assert user.session.history is history and history.undo_name and not user.session.busy


def test_save_leaves_one_file_and_save_as_keeps_the_project_that_it_replaces(user, numbered, tmp_path):
    project_file.save(numbered, mine := tmp_path / "mine.cutaway")
    user.drop(mine)
    user.wait(lambda: user.session.path == mine)
    user.press("M Ctrl+S Right M Ctrl+S")
    user.wait(lambda: not user.session.unsaved)
    user.press("Right M Ctrl+Shift+S")
    choose_existing(user, mine)
    user.wait(lambda: not user.session.unsaved)
    assert list(tmp_path.iterdir()) == [mine]

    (other := tmp_path / "other.cutaway").write_text(
        newer := json.dumps({"format": "cutaway", "version": 99})
    )
    user.press("Ctrl+Shift+S")
    choose_existing(user, other)
    assert "newer format" in user.dialog(QMessageBox).text() and other.read_text() == newer
    user.click("OK")

    project_file.save(numbered, other)
    user.press("Ctrl+Shift+S")
    choose_existing(user, other)
    user.wait(lambda: any("other backup.cutaway" in message for message in user.window.banners.messages))
    assert project_file.load(tmp_path / "other backup.cutaway") == numbered
    assert len(project_file.load(other).markers) == 3


def test_closing_waits_until_the_backup_has_been_named(user, numbered, tmp_path):
    project_file.save(numbered, other := tmp_path / "other.cutaway")
    user.open(numbered)
    user.press("M")
    user.window.close()
    user.click("Save", user.dialog(QMessageBox))
    choose_existing(user, other)
    assert "other backup.cutaway" in user.dialog(QMessageBox).text()
    user.click("Continue")
    user.wait(lambda: not user.window.isVisible())


def test_a_name_that_is_being_exported_is_neither_suggested_nor_accepted(user, numbered, tmp_path):
    project_file.save(numbered, path := tmp_path / "take.cutaway")
    user.drop(path)
    user.wait(lambda: user.session.path == path)
    user.window.exports.start(first := tmp_path / "take.mp4")
    user.window.exports.start(first)
    assert "take.mp4 is being written" in user.dialog(QMessageBox).text()
    user.click("Cancel", user.dialog(QMessageBox))
    assert ask_to_export(user) == "take 2.mp4"
    user.choose_file(tmp_path / "take 2.mp4")
    user.wait_for_jobs()
    assert len(frame_numbers(first)) == len(frame_numbers(tmp_path / "take 2.mp4")) == 360
