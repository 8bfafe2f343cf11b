"""What a released Cutaway wrote must open whole, and mean the same, in every later one."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from app.base.errors import MediaError
from app.base.progress import ignore_progress
from app.edit import project_file
from app.edit.finish import Finish
from app.edit.propose import propose
from app.workflows.export import export
from app.workflows.first_cut import cut_again
from app.workflows.importing.relink import missing_or_changed, relinked
from app.workflows.scoring.highlight_model import HighlightModel
from app.workflows.scoring.styles import load_style
from inference.highlight.ranker import rank
from inference.view_switch.windows import Narration, Track, Views, windows
from tests.fixtures import FORMAT_2, RELEASED
from tests.footage import stamps


def leaves(node, place=()):
    """Every value of a document, by its place."""
    if not isinstance(node, dict | list):
        return {place: node}
    inner = node.items() if isinstance(node, dict) else enumerate(node)
    return {at: value for key, one in inner for at, value in leaves(one, (*place, key)).items()}


def numbers(*shape):
    return np.sin(np.arange(np.prod(shape)) ** 2 % 1009).reshape(shape).astype(np.float32)


def test_the_project_keeps_every_value_and_gives_the_same_frames(tmp_path):
    project = project_file.load(RELEASED / "take.cutaway")
    project_file.save(project, tmp_path / "take.cutaway")
    then, now = (json.loads((folder / "take.cutaway").read_bytes()) for folder in (RELEASED, tmp_path))
    then, now = leaves(then), leaves(now | now["cuts"][0] | {"curves": now["curves"][0]})
    changed = {at for at, value in then.items() if now[at] != value and at[-1] not in ("saved_in", "path")}
    # A keep whose camera the user chose is now locked into the film with it.
    assert changed == {("version",), ("keeps", 2, "status")}

    export(
        replace(project, finish=Finish()), tmp_path / "cut.mp4", overwrite=False, on_progress=ignore_progress
    )
    shots = [(1, 90, 105), (0, 120, 150), (0, 15, 30), (1, 15, 30), (1, 45, 75)]
    assert stamps(tmp_path / "cut.mp4") == [(camera, n) for camera, *ends in shots for n in range(*ends)]


def test_saving_over_a_project_of_format_1_keeps_the_old_file_once(tmp_path):
    path = shutil.copyfile(RELEASED / "take.cutaway", tmp_path / "take.cutaway")
    (tmp_path / "take.format-1.cutaway").write_text("Something else.")
    project = project_file.load(path)
    copy = project_file.save(project, path)
    assert copy.name == "take.format-1 2.cutaway" and copy.read_bytes() == (RELEASED / path.name).read_bytes()
    assert project_file.save(project, path) is None and project_file.load(path) == project
    assert len(list(tmp_path.iterdir())) == 3


def test_the_order_of_a_format_1_project_survives_a_longer_film():
    project = project_file.load(RELEASED / "take.cutaway")
    assert propose(replace(project, length=None)).keeps[0] == project.keeps[0]


def test_a_project_of_format_2_keeps_every_value_and_gives_the_same_frames(tmp_path):
    project = project_file.load(FORMAT_2 / "shoot.cutaway")
    project_file.save(project, tmp_path / "shoot.cutaway")
    then, now = (
        leaves(json.loads((folder / "shoot.cutaway").read_bytes())) for folder in (FORMAT_2, tmp_path)
    )
    assert {at[-1] for at, value in then.items() if now[at] != value} <= {"version", "saved_in", "path"}

    export(project, tmp_path / "cut.mp4", overwrite=False, on_progress=ignore_progress)
    slow = [frame for frame in range(290, 320) for _ in range(2)]
    shots = [(1, range(200, 230)), (0, range(230, 260)), (0, slow), (0, range(30, 60))]
    shots += [(1, range(60, 120, 2)), (1, range(30, 60))]
    assert stamps(tmp_path / "cut.mp4") == [(camera, n) for camera, frames in shots for n in frames]


def test_a_style_of_format_2_gives_the_same_scores(monkeypatch):
    monkeypatch.setattr("app.workflows.scoring.taught_models.data_folder", lambda: FORMAT_2)
    narration = Narration(np.array([[0, 3.0], [4, 9]]), numbers(2, 384), np.array([-2.0, 1.0]))
    times, views = np.array([3.0, 6.0]), Views(np.array([0, 5.0]), np.array([False, True]))
    for kinds, expected in ((1, [0.4458, 0.3634]), (2, [0.5808, 0.5147])):
        track = Track(np.arange(12) + 0.5, numbers(kinds, 12, 768), narration)
        assert load_style("style").log_odds(windows(track, views, times, times * 0)) == pytest.approx(
            expected, abs=1e-3
        )


def test_the_models_give_the_same_scores(monkeypatch):
    monkeypatch.setattr("app.workflows.scoring.taught_models.data_folder", lambda: RELEASED)
    taste, style = HighlightModel.named("taste"), load_style("style")
    assert taste.weight == pytest.approx(7 / 9) and taste.backbone == "dinov2"
    assert (style.weight, len(style.seen)) == (0.33, 2)
    assert rank(taste.ranker, numbers(3, 770) * 3) == pytest.approx([-0.677, -0.643, -0.551], abs=2e-3)

    narration = Narration(np.array([[0, 3.0], [4, 9]]), numbers(2, 384))
    times, views = np.array([3.0, 6.0]), Views(np.array([0, 5.0]), np.array([False, True]))
    by_detector, by_selector = [2.5869, 2.5562], [2.8562, 2.8434]
    for kinds, expected in ((1, by_detector), (2, by_selector)):
        moments = windows(
            Track(np.arange(12) + 0.5, numbers(kinds, 12, 768), narration), views, times, times * 0
        )
        assert style.log_odds(moments) == pytest.approx(expected, abs=1e-3)


def test_a_changed_source_is_noticed_never_analysed_as_the_old_one_and_can_be_relinked(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path))
    shutil.copytree(RELEASED / "footage", tmp_path / "footage")
    project = project_file.load(shutil.copyfile(RELEASED / "take.cutaway", tmp_path / "take.cutaway"))
    changed = shutil.copyfile(tmp_path / "footage/head.mp4", project.media[0].path)
    assert missing_or_changed(project, on_progress=ignore_progress) == [changed]
    with pytest.raises(MediaError, match=r"front-1\.mp4 has changed"):
        cut_again(project, on_progress=ignore_progress)
    assert not missing_or_changed(
        relinked(project, RELEASED, on_progress=ignore_progress), on_progress=ignore_progress
    )
