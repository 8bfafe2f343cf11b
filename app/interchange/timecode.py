"""Frame rates and timecode, as editing programs count them."""

from fractions import Fraction

from app.base.errors import OutputError
from app.base.time import ZERO, nearest_frame, standard_rate
from app.edit.project import Project
from app.edit.take import MediaFile

_NTSC = Fraction(1000, 1001)


def file_rate(media: MediaFile, timeline_rate: Fraction) -> Fraction:
    """The rate that an editor takes the file to have. Sound is counted in the timeline's frames."""
    if media.picture is None:
        return timeline_rate
    rate = media.picture.rate
    whole = max(round(rate), 1)
    return (
        standard_rate(rate)
        if 23 < rate < 61
        else min(Fraction(whole), whole * _NTSC, key=lambda near: abs(near - rate))
    )


def file_start(media: MediaFile) -> Fraction:
    return media.timecode or ZERO


def file_frames(media: MediaFile, rate: Fraction) -> int:
    return max(nearest_frame(media.duration, rate), 1)


def has_drop_frame(rate: Fraction) -> bool:
    return rate in (30 * _NTSC, 60 * _NTSC)


def is_drop_frame(media: MediaFile, rate: Fraction) -> bool:
    return media.drop_frame and has_drop_frame(rate)


def timeline_is_drop_frame(project: Project) -> bool:
    """Whether the timeline uses drop-frame timecode. It does if any of its files does."""
    return any(is_drop_frame(media, project.timeline.rate) for media in project.media)


def check_countable(rate: Fraction, format_name: str) -> None:
    if round(rate) not in (rate, rate / _NTSC):
        raise OutputError(
            f"{format_name} cannot count {float(rate):g} frames a second. "
            "Write .otio or .fcpxml instead, or cut at a standard rate."
        )


def number_of(frame: int, rate: Fraction, *, drop: bool) -> int:
    """The frame's number in timecode. Drop-frame skips numbers in nine minutes of every ten."""
    nominal = round(rate)
    skipped = nominal // 15 if drop else 0
    tens, rest = divmod(frame, 600 * nominal - 9 * skipped)
    return frame + skipped * (9 * tens + max(rest - skipped, 0) // (60 * nominal - skipped))


def label(frame: int, rate: Fraction, *, drop: bool) -> str:
    """The frame's timecode, such as 01:00:02;05."""
    seconds, frames = divmod(number_of(frame, rate, drop=drop), round(rate))
    clock = f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{clock}{';' if drop else ':'}{frames:02}"
