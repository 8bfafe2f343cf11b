"""Each kind of export, beside smartcut and ffmpeg."""

import random
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from app.edit import project_file
from app.workflows.analysis.transcripts import read_transcript
from benchmarks.inputs import real_speech
from benchmarks.speed.bench import Bench, Cost, median, show
from tests.footage import ffprobe, make_project

Keeps = list[tuple[Fraction, Fraction]]

_RATE = 30
_TEXT_KINDS = ".fcpxml", ".xml", ".otio", ".edl", ".srt", ".vtt"


def reels(bench: Bench) -> None:
    """Spans of 6 s from ten minutes of 1080p30 H.264, with a keyframe each second."""
    source, output, count = (
        bench.inputs.steady(),
        bench.scratch / "reel.mp4",
        bench.inputs.scaled(10, least=1),
    )

    def shown(label: str, cost: Cost, beside: Cost | None = None) -> Cost:
        frames = ffprobe(output, "-select_streams v")["streams"][0]["nb_frames"]
        output.unlink()
        return show(label, cost, beside, f"{frames} frames")

    for where, on_keyframes in (("anywhere", False), ("on keyframes", True)):
        keeps = _spans(count, on_keyframes=on_keyframes)
        project = _project(bench, keeps)
        ours = shown(
            f"Cutaway, {count} cut {where}", median([_export(bench, project, output) for _ in range(3)])
        )
        if bench.peers:
            times = ",".join(f"{float(time):.4f}" for keep in keeps for time in keep)
            command = bench.peers / "bin" / "smartcut", source, output, "--keep", times
            shown("smartcut", median([bench.run(*command) for _ in range(3 if on_keyframes else 1)]), ours)
    keeps = _spans(min(count, 3))
    ours = shown(
        f"Cutaway, {len(keeps)} with every frame encoded",
        _export(bench, _project(bench, keeps), output, "--encode"),
    )
    shown("ffmpeg", bench.run(*_ffmpeg_veryfast(source, keeps, output)), ours)


def kinds(bench: Bench) -> None:
    """A reel of two spans of 2 s of 1080p30, as every kind of file."""
    project = _project(bench, [(Fraction("3.4"), Fraction("5.4")), (Fraction("20.7"), Fraction("22.7"))])
    encoded = show("Cutaway, .mp4 --encode", _export(bench, project, bench.scratch / "reel.mp4", "--encode"))
    for suffix, *options in (
        [".mp4"],
        *([".mp4", "--preset", name] for name in ("youtube", "youtube-4k", "vertical", "square")),
        [".mov", "--preset", "prores"],
        [".mp4", "--codec", "hevc"],
        [".mp4", "--burn-captions"],
        [".mp4", "--dissolve", "0.5"],
        [".mp4", "--music", real_speech()],
        *([suffix] for suffix in _TEXT_KINDS),
    ):
        label = " ".join([suffix, *(option for option in options if isinstance(option, str))])
        show(label, _export(bench, project, bench.scratch / f"reel{suffix}", *options), encoded)
    exports = (["export", bench.scratch / f"window{suffix}"] for suffix in (".mp4", ".mov", *_TEXT_KINDS))
    bench.show_window("each kind of file", ["open", project], *exports)


def _spans(count: int, *, on_keyframes: bool = False) -> Keeps:
    """Six seconds from each minute."""
    chance = random.Random(0)
    frames = [minute * 60 * _RATE + chance.randrange(50 * _RATE) for minute in range(count)]
    starts = [Fraction(frame - frame % _RATE * on_keyframes, _RATE) for frame in frames]
    return [(start, start + 6) for start in starts]


def _project(bench: Bench, keeps: Keeps) -> Path:
    project, path = make_project(bench.inputs.steady(), keeps=keeps), bench.scratch / "reel.cutaway"
    words = read_transcript(real_speech(".srt"), float(project.take_duration))
    project_file.save(replace(project, words=words), path)
    return path


def _export(bench: Bench, project: Path, output: Path, *options: object) -> Cost:
    return bench.cutaway("export", project, "-o", output, "--overwrite", *options)


def _ffmpeg_veryfast(source: Path, keeps: Keeps, output: Path) -> list:
    """Cutaway's own settings. Each span is an input, so that ffmpeg seeks and decodes nothing in between."""
    inputs = [part for a, b in keeps for part in ("-ss", f"{float(a):.4f}", "-t", str(b - a), "-i", source)]
    joined = "".join(f"[{n}:v][{n}:a]" for n in range(len(keeps))) + f"concat=n={len(keeps)}:v=1:a=1"
    codecs = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-aac_coder", "fast", "-b:a", "256k"]
    codecs += [part for tool in ("tns", "ms", "is", "pns") for part in (f"-aac_{tool}", "0")]
    return ["ffmpeg", "-y", "-nostdin", *inputs, "-filter_complex", joined, *codecs, output]
