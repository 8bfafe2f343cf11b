import shutil
from dataclasses import replace

import numpy as np
import pytest
from safetensors import safe_open

from app.base.progress import ignore_progress
from app.workflows.scoring.styles import load_style, log_odds_after_each_kind, save_style, style_names
from inference.view_switch.windows import Narration, Track
from tests.fixtures import RELEASED


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path))
    shutil.copytree(RELEASED / "models", tmp_path / "models")
    return tmp_path / "models" / "views"


def track(work_log_odds):
    """A sentence every 6 s, over pictures that never change."""
    count = len(work_log_odds)
    times = 6.0 * np.arange(count)[:, None] + [0, 5.5]
    narration = Narration(times, np.ones((count, 384)), np.array(work_log_odds, float))
    return Track(np.arange(6 * count) + 0.5, np.ones((2, 6 * count, 768)), narration)


def test_the_shipped_style_counts_and_goes_close_for_work_at_the_start_of_a_sentence():
    style = load_style("")
    after_exo, after_ego = log_odds_after_each_kind(style, track([-6, 6] * 3), ignore_progress)
    preference, holding = (after_ego + after_exo).reshape(6, 6), (after_ego - after_exo).reshape(6, 6)
    assert style.weight > 0 and style.selector
    assert (preference[1::2, 1:4] > 0).all() and (preference[::2, 1:4] < 0).all()
    assert (holding[1:, 0] < holding[1:, 3]).all()


@pytest.mark.parametrize("name", ["", "style"])
def test_a_take_is_judged_as_if_it_were_the_only_one(name):
    whole = track([6, -6, 6, 6, 6, -6, 6])
    second = replace(whole, times=whole.times[24:], frames=whole.frames[:, 24:])
    after_another = log_odds_after_each_kind(load_style(name), second, ignore_progress)
    alone = log_odds_after_each_kind(load_style(name), track([6, -6, 6]), ignore_progress)
    assert np.array(after_another) == pytest.approx(np.array(alone), abs=1e-5)


def test_replacing_a_style_of_format_1_keeps_its_file_once_and_its_scores(home):
    before, events, take = (home / "style.safetensors").read_bytes(), [], track([6, -6])
    old = load_style("style")
    for weight in (0.5, 0.6):
        save_style("style", replace(old, weight=weight), events.append)

    assert style_names() == ["style", "style.format-1"]
    assert (home / "style.format-1.safetensors").read_bytes() == before
    assert ['kept as "style.format-1"' in event.message for event in events] == [True]
    with safe_open(home / "style.safetensors", "numpy") as file:
        assert file.metadata()["version"].startswith("2 ")
    new = load_style("style")
    assert (new.seen, new.from_videos, new.weight) == (old.seen, True, 0.6)
    assert np.array_equal(*(log_odds_after_each_kind(style, take, ignore_progress) for style in (old, new)))
