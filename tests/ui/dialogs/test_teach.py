import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from app.workflows.scoring import taught_models
from tests.footage import make_clip
from ui.dialogs.teach import TeachDialog


@pytest.mark.slow
def test_a_taste_is_taught_from_a_folder_and_chosen_for_a_project(user, numbered, tmp_path):
    (library := tmp_path / "library").mkdir()
    user.open(numbered)
    user.window.action["teach_highlights"].trigger()
    dialog = user.dialog(TeachDialog)
    user.click("Add a folder")
    user.choose_file(library)
    dialog.name.setText("Fish & <chips>")
    for number in range(3):
        make_clip(library / f"short{number}.mp4", 2, first=100 * number, rate=5)
    user.click("Teach")
    assert "are needed" in user.dialog(QMessageBox).text()
    user.click("OK")

    for number in range(3):
        make_clip(library / f"long{number}.mp4", 12, camera=7, first=5000 + 100 * number, rate=5)
    user.window.action["teach_highlights"].trigger()
    options = user.dialog(TeachDialog).options
    for box, seconds in zip(options.seconds.values(), (1, 3, 10, 20), strict=True):
        box.setValue(seconds)
    assert options.backbone.findText("X-CLIP", Qt.MatchFlag.MatchStartsWith) > 0
    user.click("Teach")
    user.wait_for_jobs()
    assert "Fish & <chips>" in taught_models.names("highlights")
    user.press("Ctrl+2")
    user.wait(lambda: user.window.controls.model.count() > 1)
    user.choose(user.window.controls.model, "Fish & <chips>")
    user.wait_for_jobs()
    assert user.session.project.reel_taste.model == "Fish & <chips>"
