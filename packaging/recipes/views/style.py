"""Rebuild the detector and selector that ship, and measure the weight that they earn.

PYTHONPATH=. python packaging/recipes/views/style.py TVSUM_FOLDER
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.base.folders import data_folder
from app.base.progress import ignore_progress
from app.workflows.learning.view_examples import FinishedVideo, finished_videos
from app.workflows.scoring.styles import SHIPPED_STYLE, Style, save_style
from benchmarks.views_learning import left_out_in_turn, narrated_edits
from inference.view_switch.network import train_network
from inference.view_switch.simple_model import SIMPLE_INPUTS, has_wording
from inference.view_switch.windows import Windows, joined

NAME = "shipped-rebuild"
LOOKING_AWAY = 0.25  # Set by hand: the share of wide shots in which the built ego camera shows no close-up.


def as_two_cameras(video: FinishedVideo, random: np.random.Generator) -> Windows:
    """A built take with the editor's real choices and narration, for the selector to learn from.

    What the other camera saw is lost. So one camera loops the video's wide pictures, and the other its
    close-ups, except in some of the wide shots. Neither keeps the real order, which would betray the cuts.
    """
    track, views = video.track, video.labels.views
    is_ego = views.at(track.times)
    wide, close = (
        np.take(stock, random.integers(len(stock)) + np.arange(len(is_ego)), 0, mode="wrap")
        for stock in (track.frames[0, ~is_ego], track.frames[0, is_ego])
    )
    looks_away = replace(views, is_ego=~views.is_ego & (random.random(len(views.starts)) < LOOKING_AWAY))
    frames = np.array([wide, np.where(looks_away.at(track.times)[:, None], wide[::-1], close)])
    return replace(video, track=replace(track, frames=frames)).examples()


def main(tvsum: Path) -> None:
    videos, random = (
        list(finished_videos(narrated_edits(tvsum), "", ignore_progress)),
        np.random.default_rng(0),
    )
    examples = [video.examples() for video in videos]
    weight = left_out_in_turn(examples).earned_weight
    detector = train_network(joined(examples), None)
    selector = train_network(joined([as_two_cameras(video, random) for video in videos]), detector)
    print(f"Weight: {weight}. Trust in the transformers:", *detector["trust"], *selector["trust"])
    print("Weights for the wording:", has_wording(detector["simple"]), has_wording(selector["simple"]))
    print(
        *(f"{name}: {value:.2f}" for name, value in zip(SIMPLE_INPUTS, selector["simple"], strict=False)),
        sep="\n",
    )
    save_style(NAME, Style(detector, selector, weight, seen=frozenset(v.media.identity for v in videos)))
    shutil.move(data_folder() / "models" / "views" / f"{NAME}.safetensors", SHIPPED_STYLE)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
