"""Rebuild the detector and selector that ship, with `cutaway learn views`. Needs the ffmpeg program.

PYTHONPATH=. python packaging/recipes/views/style.py TVSUM_FOLDER
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from meaning import TALK, WORK

from app.base.folders import data_folder
from app.base.progress import ignore_progress
from app.cli.views import learn
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from app.workflows.scoring.styles import SHIPPED_STYLE
from benchmarks.views_built import HOW_TOS, RATE, Stock, frames_of, script, write_project, write_video
from inference.view_switch.pseudo_labels import ego_probability

NAME = "shipped-rebuild"
VIDEO_SECONDS, TAKE_SECONDS = 100, 60


def stock(video: Path) -> Stock:
    """The video's frames that are most clearly exo, and most clearly ego."""
    media, frames = probe(video), frames_of(video)
    pictures = picture_features([media], ignore_progress)[media.path]
    probability = np.interp(np.arange(len(frames)) / RATE, pictures.times, ego_probability(pictures))
    return Stock(frames[probability < 0.2], frames[probability > 0.85])


def main(tvsum: Path) -> None:
    random, paths = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as folder:
        for video in (tvsum / f"{name}.mp4" for name in HOW_TOS):
            frames, built = stock(video), Path(folder, video.name)
            paths += [
                video,
                write_video(built, frames, script(random, TALK, WORK, VIDEO_SECONDS), random),
                write_project(
                    built.with_name(f"take-{video.stem}.cutaway"),
                    frames,
                    script(random, TALK, WORK, TAKE_SECONDS),
                    random,
                ),
            ]
        learn(paths, NAME, from_scratch=True)
    shutil.move(data_folder() / "models" / "views" / f"{NAME}.safetensors", SHIPPED_STYLE)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
