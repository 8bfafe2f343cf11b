"""Measuring sound as ITU-R BS.1770 does, and bringing it to a loudness without clipping."""

from collections.abc import Iterable, Iterator
from contextlib import closing

from av.audio.frame import AudioFrame

from app.base.progress import Notice, OnProgress, Progress
from app.edit.project import Project
from app.edit.take import MediaFile
from app.media.audio.filters import blocks, filtered
from app.media.audio.mixdown import Mixdown
from app.media.audio.sound import SoundReader
from app.media.audio.take_sound import SAMPLE_RATE, to_samples

_SILENT_LUFS = -69.0  # The standard ignores whatever is quieter than -70.
_MOST_GAIN_DB = 30.0
_CEILING_DB = -2.0  # Leaves room for peaks between samples, and for what AAC adds.
_CLOSE_ENOUGH_LU = 0.3
_ROUNDS = 4


def file_lufs(media: MediaFile) -> float | None:
    """None for silence."""
    with closing(SoundReader(media, 0, SAMPLE_RATE)) as reader:
        return _lufs(blocks(reader.read, to_samples(media.duration)))


def cut_lufs(project: Project, on_progress: OnProgress, gain_db: float | None = None) -> float | None:
    def reporting(frames: Iterable[AudioFrame]) -> Iterator[AudioFrame]:
        for frame in frames:
            on_progress(
                Progress("Measuring the loudness", (frame.time or 0) / float(project.output_duration))
            )
            yield frame

    return _lufs(reporting(cut_sound(project, gain_db)))


def cut_sound(project: Project, gain_db: float | None) -> Iterator[AudioFrame]:
    """With a gain, peaks are limited. Without one, the sound is as it was recorded."""
    count = to_samples(project.output_duration)
    with closing(Mixdown(project)) as mixdown:
        if gain_db is None:
            yield from blocks(mixdown.read, count)
            return
        limiter = {"limit": f"{10 ** (_CEILING_DB / 20):.4f}", "level": "0", "latency": "1"}
        steps = [
            ("volume", {"volume": f"{gain_db:.2f}dB"}),
            ("alimiter", limiter),
            ("aformat", {"sample_fmts": "flt"}),
        ]
        yield from filtered(blocks(mixdown.unclipped, count), steps)


def finishing_gain_db(project: Project, on_progress: OnProgress) -> float | None:
    """The gain to pass to `cut_sound`.

    The limiter lowers the loudness, so the result is measured and corrected.
    """
    target = project.finish.target_lufs
    if target is None or (found := cut_lufs(project, on_progress)) is None:
        return 0.0 if project.finish.music else None
    gain_db, slope = 0.0, 1.0
    for attempt in range(_ROUNDS):
        step = min((target - found) / slope, _MOST_GAIN_DB - gain_db)
        gain_db, before = gain_db + step, found
        found = cut_lufs(project, on_progress, gain_db) or before
        if abs(target - found) <= _CLOSE_ENOUGH_LU or gain_db >= _MOST_GAIN_DB:
            break
        slope = min(max((found - before) / step, 0.25), 1) if attempt and step else 1.0
    if abs(target - found) > 1:
        on_progress(
            Notice(f"The sound reaches {found:.0f} LUFS, not {target:g}: it is too faint or too uneven.")
        )
    return gain_db


def _lufs(frames: Iterable[AudioFrame]) -> float | None:
    found = _SILENT_LUFS
    for frame in filtered(frames, [("ebur128", {"metadata": "1", "framelog": "quiet"})]):
        found = float(frame.metadata.get("lavfi.r128.I", found))
    return found if found > _SILENT_LUFS else None
