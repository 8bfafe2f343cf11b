from dataclasses import replace

import numpy as np
import pytest

from app.base.errors import EditError, ModelError
from app.base.progress import ignore_progress
from app.edit import shoot
from app.edit.habit import Habit
from app.edit.learning.lessons import IN_STYLE, Lessons
from app.edit.project import Word
from app.edit.propose import propose
from app.edit.switching import ViewTaste
from app.edit.take import Role
from app.workflows.scoring import kept_styles, taught_models
from app.workflows.scoring.sentence_kinds import sentence_kinds
from tests.app.edit.learning.reviewing import avoiding_front, cameras, take


@pytest.fixture(autouse=True)
def own_models(monkeypatch, tmp_path):
    monkeypatch.setattr(taught_models, "data_folder", lambda: tmp_path)


def styled(project, name):
    return propose(replace(project, view_taste=kept_styles.with_style(project.view_taste, name)))


def test_a_habit_about_a_camera_holds_where_one_has_that_name():
    with pytest.raises(EditError, match="Nothing is learned yet"):
        kept_styles.lessons_to_keep(take())
    kept_styles.keep_style("Mine", kept_styles.lessons_to_keep(avoiding_front(take())))
    same, other = styled(take(), "Mine"), take(("A", "B", "head"))
    assert "Front" not in cameras(same) and f"{IN_STYLE}: you avoid Front." in same.shots[0].reason
    assert "Wide" not in cameras(propose(shoot.rename_camera(same, "Front", "Wide")))
    assert cameras(styled(other, "Mine")).tolist() == cameras(other).tolist()
    assert styled(same, "") == take()


def test_a_habit_about_a_kind_of_camera_and_the_pace_hold_anywhere():
    kept_styles.keep_style("Close", Lessons((Habit(1.8, role=Role.EGO),), 3.0))
    project = styled(take(("A", "B", "head cam")), "Close")
    assert set(cameras(project)[8:]) == {"head cam"} and project.view_taste.shot_seconds == 3
    assert kept_styles.with_style(project.view_taste, "").shot_seconds == ViewTaste.shot_seconds
    assert kept_styles.with_style(ViewTaste(9.0), "Close").shot_seconds == 9


def test_a_taught_style_of_the_same_name_is_left_alone():
    path = taught_models.save("views", "Mine", taught_models.TaughtModel({"a": np.ones(1)}, 1.0), version="1")
    taught = path.read_bytes()
    kept_styles.keep_style("Mine", Lessons((Habit(0.5, role=Role.EGO),)))
    taste = kept_styles.with_style(ViewTaste(), "Mine")
    assert path.read_bytes() == taught and taste.style == "Mine" and taste.habits
    assert kept_styles.style_names() == ["Mine"] and kept_styles.is_kept("mine")


def test_a_missing_or_damaged_style_is_named(tmp_path):
    kept_styles.keep_style("Mine", Lessons())
    with pytest.raises(ModelError, match=r'"Mime".*choose one of: Mine'):
        kept_styles.with_style(ViewTaste(), "Mime")
    next(tmp_path.rglob("Mine.*")).write_bytes(b"junk")
    with pytest.raises(ModelError, match='"Mine" is damaged'):
        kept_styles.with_style(ViewTaste(), "Mine")


def test_sentences_get_their_kinds_in_any_language():
    said = " Hallo zusammen, willkommen.", " Cuidado, que quema mucho.", " Weigh out 350 grams."
    project = replace(take(), words=tuple(Word(4 * n, 4 * n + 3, text) for n, text in enumerate(said)))
    assert [one.kind for one in sentence_kinds(project, ignore_progress)] == ["greeting", "warning", "amount"]
