from fractions import Fraction

import pytest

from app.base.errors import EditError
from app.edit import cuts, project_file, shoot
from tests.app.edit.shoots import plain_shoot


def test_cuts_are_saved_in_order_with_one_copy_of_their_curves(tmp_path):
    project = cuts.new_cut(plain_shoot("a", "b"), "Short", Fraction(10))
    project = shoot.rename_camera(cuts.duplicate_cut(cuts.open_cut(project, "Main"), "<b> & 手"), "a", "Side")
    project_file.save(project, path := tmp_path / "shoot.cutaway")
    loaded = project_file.load(path)
    assert loaded == project and [cut.name for cut in loaded.cuts] == ["Main", "<b> & 手", "Short"]
    assert len({id(cut.curves) for cut in loaded.cuts}) == path.read_text("utf-8").count('"highlight"') == 1
    assert {angle.camera for cut in loaded.cuts for angle in cut.angles} == {"Side", "b"}


def test_names_are_unique_and_the_last_cut_stays():
    project = cuts.duplicate_cut(plain_shoot("a"), "Short")
    with pytest.raises(EditError, match="already"):
        cuts.rename_cut(project, " main ")
    with pytest.raises(EditError, match="Choose from Main, Short"):
        cuts.open_cut(project, "Long")
    assert cuts.free_name(project, "Short") == "Short 2" and cuts.delete_cut(project).name == "Main"
    with pytest.raises(EditError, match="only cut"):
        cuts.delete_cut(cuts.delete_cut(project))
