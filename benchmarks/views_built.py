"""Built videos and projects: real pictures of each kind, cut to a script whose words decide the view."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pysubs2

from app.base.progress import ignore_progress
from app.base.time import Span
from app.edit import project_file
from app.edit.operations import choose_camera
from app.edit.project import Project
from app.edit.take import Camera, Clip, Role
from app.media.reading.probe import probe
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from tests.footage import decode_frames, ffmpeg

RATE = 3
SIZE = (256, 144)


class Line(NamedTuple):
    start: float
    end: float  # Where the next one starts.
    text: str
    is_ego: bool


class Stock(NamedTuple):
    """Frames of each kind, at RATE."""

    exo: np.ndarray
    ego: np.ndarray

    def footage(self, random: np.random.Generator, seconds: float) -> list[np.ndarray]:
        count = round(seconds * RATE)
        return [np.take(kind, random.integers(len(kind)) + np.arange(count), 0, mode="wrap") for kind in self]


def frames_of(*paths: Path) -> np.ndarray:
    return np.concatenate([decode_frames(path, SIZE, f"fps={RATE}") for path in paths])


def script(random: np.random.Generator, exo: Sequence[str], ego: Sequence[str], seconds: float) -> list[Line]:
    """Each line's kind is random, so neither the previous view nor the time predicts it."""
    lines, start = [], 0
    while start < seconds:
        is_ego, length = bool(random.integers(2)), int(random.integers(3, 7))
        lines.append(Line(start, start + length, str(random.choice(ego if is_ego else exo)), is_ego))
        start += length
    return lines


def write_captions(path: Path, lines: Sequence[Line]) -> Path:
    captions = pysubs2.SSAFile()
    captions.extend(
        pysubs2.SSAEvent(round(1000 * line.start + 200), round(1000 * line.end - 300), line.text)
        for line in lines
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    captions.save(str(path))
    return path


def write_video(path: Path, stock: Stock, lines: Sequence[Line], random: np.random.Generator) -> Path:
    """A finished video, with its captions beside it."""
    footage = stock.footage(random, lines[-1].end)
    shots = [footage[line.is_ego][round(line.start * RATE) : round(line.end * RATE)] for line in lines]
    write_captions(path.with_suffix(".srt"), lines)
    return _encode(path, np.concatenate(shots))


def unedited(stem: Path, stock: Stock, lines: Sequence[Line], random: np.random.Generator) -> Project:
    """The first cut of a take whose cameras are named exo and ego."""
    cameras = [
        Camera(role.value, (Clip(probe(_encode(stem.with_name(f"{stem.name}-{role}.mp4"), frames))),), role)
        for role, frames in zip((Role.EXO, Role.EGO), stock.footage(random, lines[-1].end), strict=True)
    ]
    brief = Brief(transcript=write_captions(stem.with_suffix(".srt"), lines))
    return first_cut(cameras, brief, on_progress=ignore_progress)


def write_project(path: Path, stock: Stock, lines: Sequence[Line], random: np.random.Generator) -> Path:
    """A project in which every shot was chosen by the script."""
    project = unedited(path.with_suffix(""), stock, lines, random)
    for line in lines:
        project = choose_camera(project, _span(line), "ego" if line.is_ego else "exo")
    project_file.save(project, path)
    return path


def unlocked(project: Project, style: str) -> Project:
    return replace(project, angles=(), view_taste=replace(project.view_taste, style=style))


def share_following(project: Project, lines: Sequence[Line]) -> float:
    """Of the script's time, how much is on the kind of camera that it calls for."""
    fitting = [
        part.duration
        for line in lines
        for angle in project.angles
        if (part := angle.span.overlap(_span(line)))
        and (project.camera(angle.camera).role is Role.EGO) == line.is_ego
    ]
    return float(sum(fitting)) / sum(line.end - line.start for line in lines)


def _span(line: Line) -> Span:
    return Span(Fraction(line.start), Fraction(line.end))


def _encode(path: Path, frames: np.ndarray) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    source = f"-f rawvideo -pix_fmt rgb24 -s {SIZE[0]}x{SIZE[1]} -r {RATE} -i -"
    ffmpeg(source, f"-threads 1 -preset veryfast -g {RATE} -pix_fmt yuv420p", path, feed=frames.tobytes())
    return path
