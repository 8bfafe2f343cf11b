"""Several cuts of one project, their lengths, and projects of the earlier format."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from app.edit import cuts, locks, project_file
from app.edit.finish import Preset
from tests.footage import frame_numbers
from ui.dialogs.export import ExportDialog

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


def give_name(user, keys, name):
    user.press(keys)
    user.dialog(QDialog).findChild(QLineEdit).setText(name)
    user.click("OK")


def type_length(user, text):
    user.press("Ctrl+L")
    field = user.window.controls.length_box.field
    user.wait(field.hasFocus)
    QTest.keyClicks(field, text)
    user.press("Return")
    user.press("")


def open_saved(user, project, path):
    project_file.save(project, path)
    user.drop(path)
    user.wait(lambda: user.session.path == path)


def test_cuts_are_made_named_and_deleted_and_undo_shows_the_cut_that_it_changes(user, numbered):
    session, chooser = user.session, user.window.cut_chooser
    user.open(numbered)
    give_name(user, "Ctrl+D", "Fish & chips")
    assert chooser.isVisible() and chooser.text() == "Cut 2 of 2: Fish && chips"
    user.press("D Ctrl+PgUp")
    assert (session.project.name, len(user.cut)) == ("Main", 3)
    user.press("Ctrl+Z")
    assert (session.project.name, len(user.cut)) == ("Fish & chips", 3)
    user.press("Ctrl+PgUp Ctrl+Shift+Z")
    assert (session.project.name, len(user.cut)) == ("Fish & chips", 2)

    give_name(user, "Shift+F2", "Short")
    chooser.menu().aboutToShow.emit()
    main, short, *_ = chooser.menu().actions()
    assert (main.text(), short.text(), short.isChecked()) == ("Main   (0:12.0)", "Short   (0:08.0)", True)
    main.trigger()
    user.window.action["delete_cut"].trigger()
    assert [cut.name for cut in session.project.cuts] == ["Short"]
    user.press("Ctrl+Z")
    assert [cut.name for cut in session.project.cuts] == ["Main", "Short"]


def test_looking_at_another_cut_needs_no_saving_and_its_subjects_reach_it_alone(user, numbered, tmp_path):
    upright = replace(
        cuts.duplicate_cut(numbered, "Upright"), finish=replace(numbered.finish, preset=Preset.VERTICAL)
    )
    open_saved(user, cuts.open_cut(upright, "Main"), tmp_path / "take.cutaway")
    user.press("Ctrl+PgDown Ctrl+PgDown")
    user.wait_for_jobs()
    main, upright = user.session.project.cuts
    assert user.session.project.name == "Main" and upright.finish.subjects and not main.finish.subjects
    assert (
        not user.session.unsaved
        and not user.session.history.undo_name
        and "•" not in user.window.windowTitle()
    )


def test_the_export_names_its_cut(user, numbered, tmp_path):
    open_saved(user, numbered, tmp_path / "take.cutaway")
    give_name(user, "Ctrl+D", "9:16 / short")
    user.press("D D Ctrl+E")
    dialog = user.dialog(ExportDialog)
    assert "9:16 / short" in dialog.heading.text()
    user.click("Export…", dialog)
    name = user.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit").text()
    assert name == "take 9-16 - short.mp4"
    user.choose_file(tmp_path / name)
    user.wait_for_jobs()
    assert len(frame_numbers(tmp_path / name)) == user.session.project.output_duration * 30 < 360


def test_the_length_is_typed(user, numbered):
    user.open(numbered)
    box = user.window.controls.length_box
    type_length(user, "0:06")
    assert user.session.project.length == 6 and abs(user.session.project.output_duration - 6) <= 1
    type_length(user, "dull")
    assert "dull is not a time" in box.note.text() and box.note.isVisible()
    assert user.session.project.length == 6 and not user.session.project.drops
    box.field.clear()
    type_length(user, "all")
    assert user.session.project.output_duration == 12 and not box.note.isVisible()


def test_a_film_that_outgrew_its_length_says_so_and_enter_fits_it_again(user, numbered):
    user.open(numbered)
    box = user.window.controls.length_box
    type_length(user, "6")
    user.session.edit("Lengthen", lambda project: replace(project, keeps=numbered.keeps))
    user.wait(lambda: "Longer than asked" in box.note.text())
    type_length(user, "")
    assert abs(user.session.project.output_duration - 6) <= 1
    user.wait(lambda: not box.note.isVisible())


@pytest.mark.parametrize("is_dragged", [False, True])
def test_a_length_under_the_locks_offers_a_new_cut_and_leaves_the_long_one(user, numbered, is_dragged):
    user.open(long := locks.accept(numbered, numbered.shots))
    box = user.window.controls.length_box
    if is_dragged:
        user.press("Ctrl+2")
        user.wait(lambda: box.slider.value() == box.slider.maximum())
        middle = box.slider.height() // 2
        user.drag(box.slider, QPoint(box.slider.width() - 6, middle), QPoint(0, middle))
    else:
        type_length(user, "3")
    user.wait(lambda: "lasts 0:12, so this cut cannot be 0:03" in box.note.text())
    user.click("New cut of 0:03")
    assert user.session.project.cuts[0] == long.cuts[0]
    assert user.session.project.name == "Short" and abs(user.session.project.output_duration - 3) <= 1


def test_the_first_save_of_an_earlier_format_says_where_the_old_file_is(user, tmp_path):
    path = shutil.copytree(FORMAT_1, tmp_path / "old") / "take.cutaway"
    user.drop(path)
    user.wait(lambda: user.session.path == path)
    user.press("M Ctrl+S")
    user.wait(lambda: "take.format-1.cutaway" in " ".join(user.window.banners.messages))
    assert path.with_stem("take.format-1").read_bytes() == (FORMAT_1 / "take.cutaway").read_bytes()
    user.window.banners.clear()
    user.press("M Ctrl+S")
    user.wait(lambda: not user.session.unsaved)
    assert not user.window.banners.messages


def test_unsaved_work_of_an_earlier_format_is_recovered(user, cutaway_home):
    shutil.copy(FORMAT_1 / "take.cutaway", cutaway_home / "recovery" / "0123456789ab take.cutaway")
    user.window.documents.offer_recovery()
    user.click("Recover")
    user.wait(lambda: user.session.has_unsaved_edits)
    assert user.session.project.shots == project_file.load(FORMAT_1 / "take.cutaway").shots
