"""Long, dull footage with short clips planted in it, built from real video."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.base.progress import ignore_progress
from app.edit.project import Project
from app.edit.take import Camera, Clip
from app.media.reading.probe import probe
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief

RATE = 15
_SIZE = 480, 270


@dataclass(frozen=True)
class Piece:
    path: Path
    start: float = 0
    seconds: float = 1e4
    filters: str = "null"


def pieces_of(sources: Sequence[Path], seconds: float, seed: int) -> list[Piece]:
    """The sources in turn, in pieces of up to 40 s. Each later round is mirrored or zoomed."""
    random, pieces = np.random.default_rng(seed), []
    for filters in ("null", "hflip", "crop=iw*0.8:ih*0.8", "hflip,crop=iw*0.8:ih*0.8") * 3:
        for index in random.permutation(len(sources)):
            duration = float(probe(sources[index]).duration)
            parts = int(np.ceil(duration / 42))
            pieces += [
                Piece(sources[index], at * duration / parts, duration / parts, filters) for at in range(parts)
            ]
            if sum(piece.seconds for piece in pieces) >= seconds:
                return pieces
    return pieces


def joined(pieces: Sequence[Piece], path: Path) -> list[tuple[float, float]]:
    """Write them as one silent file, and say where each lies in it."""
    size = "{}x{}".format(*_SIZE)
    raw = ["-f", "rawvideo", "-pix_fmt", "yuv420p"]
    encode = ["-s", size, "-r", str(RATE), "-i", "-", "-preset", "veryfast", "-g", str(RATE), "-threads", "1"]
    frames = [0]
    with subprocess.Popen(
        ["ffmpeg", "-v", "error", "-y", *raw, *encode, path], stdin=subprocess.PIPE
    ) as encoder:
        for piece in pieces:
            source = ["-ss", str(piece.start), "-t", str(piece.seconds), "-i", piece.path]
            filters = ["-vf", f"fps={RATE},{piece.filters},scale={size}"]
            data = subprocess.check_output(["ffmpeg", "-v", "error", *source, *filters, *raw, "-"])
            encoder.stdin.write(data)
            frames.append(frames[-1] + len(data) * 2 // (3 * _SIZE[0] * _SIZE[1]))
    return [(start / RATE, end / RATE) for start, end in zip(frames, frames[1:], strict=False)]  # noqa: RUF007


def planted(
    dull: Sequence[Piece], clips: Sequence[Piece], path: Path, seed: int
) -> list[tuple[float, float]]:
    """Each clip goes between two dull pieces. The result says where."""
    pieces = list(dull)
    places = np.random.default_rng(seed).choice(np.arange(1, len(dull)), len(clips), replace=False)
    for place, clip in sorted(zip(places, clips, strict=True), key=lambda pair: -pair[0]):
        pieces.insert(place, clip)
    spans = joined(pieces, path)
    return [spans[pieces.index(clip)] for clip in clips]


def cut(path: Path, brief: Brief) -> Project:
    return first_cut([Camera(path.stem, (Clip(probe(path)),))], brief, on_progress=ignore_progress)


def share_kept(project: Project, start: float, end: float) -> float:
    inside = (min(float(keep.span.end), end) - max(float(keep.span.start), start) for keep in project.keeps)
    return sum(max(seconds, 0) for seconds in inside) / (end - start)
