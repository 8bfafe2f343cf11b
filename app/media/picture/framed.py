"""The picture as it will be exported, for the export and the monitor alike."""

import math
import unicodedata
from bisect import bisect_right
from fractions import Fraction
from typing import NamedTuple

from app.base.time import ZERO
from app.edit.decisions import NORMAL_SPEED, Shot
from app.edit.output.captions import LINE_COLUMNS, Caption, captions
from app.edit.output.framing import crop_at, fitted, is_cropped, output_size
from app.edit.output.pieces import dissolves, heard_runs, in_take
from app.edit.project import Project
from app.edit.take import Camera, Clip
from app.media.picture.colour import SDR, Colour
from app.media.picture.conform import Fit, Target

WIDEST_CAPTION = 0.9  # Of the frame's width.
_LETTER_SIZE = 0.056  # Of the frame's shorter side.
_LETTER_WIDTH = 0.56  # In letter sizes.


class Finishing:
    """The dissolves and the captions that are burned in."""

    def __init__(self, project: Project, earlier: Finishing | None = None) -> None:
        """Captions are slow to lay out, so those of an `earlier` instance are reused if they still apply."""
        self.dissolves = {frame: dissolve for dissolve in dissolves(project) for frame in dissolve.frames}
        size = output_size(project)
        columns = min(int(WIDEST_CAPTION * size[0] / (_LETTER_WIDTH * letter_pixels(size))), LINE_COLUMNS)
        self._caption_inputs = (
            (project.words, heard_runs(project), columns) if project.finish.burn_captions else None
        )
        self._captions: list[Caption] = []
        self.letters = ""
        if earlier and earlier._caption_inputs == self._caption_inputs:
            self._captions, self.letters = earlier._captions, earlier.letters
        elif self._caption_inputs:
            self._captions = captions(project, columns)
            lines = (line for caption in self._captions for line in caption.lines)
            self.letters = "".join(sorted(set(printable("".join(lines)))))

    def caption_at(self, output_time: Fraction) -> Caption | None:
        index = bisect_right(self._captions, float(output_time), key=lambda caption: caption.start) - 1
        return (
            self._captions[index] if index >= 0 and float(output_time) < self._captions[index].end else None
        )


def letter_pixels(frame_size: tuple[int, int]) -> int:
    return max(round(_LETTER_SIZE * min(frame_size)), 6)


def printable(text: str) -> str:
    return "".join(
        c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) not in {"Cc", "Cs"}
    )


class Shown(NamedTuple):
    """What a shot shows in one frame of the film."""

    take_time: Fraction  # Of the picture.
    framed_at: Fraction  # The take time of its crop.
    stride: Fraction | None  # In fast motion, the take time from this picture to the next.


def shown_at(project: Project, shot: Shot, frame: int) -> Shown:
    """In a dissolve a shot plays beyond its edges.

    Its crop then stays as at the edge, and its last frame is held if its camera has stopped or its take ends.
    """
    rate, camera, exact = shot.rate, project.camera(shot.camera), shot.to_take_time(frame / shot.rate)
    framed_at = min(max(exact, shot.span.start), shot.span.end - min(shot.speed, NORMAL_SPEED) / rate)
    take = project.take_at(framed_at)

    def clip_at(time: Fraction) -> Clip:
        clip = camera.clip_at(time)
        return clip if take in clip.takes else in_take(camera, take).clip_at(time)

    limits = shot.span
    if frame not in shot.frames:
        (rolling,) = (span for span in camera.rolling(rate) if framed_at in span)
        limits = rolling.overlap(project.takes[take]) or rolling
    take_time, last_seconds = exact, 1 / rate
    if shot.speed < 1:
        take_time += _lag_for_even_holds(clip := clip_at(framed_at), shot)
        last_seconds = min(last_seconds, _frame_seconds(clip))
    take_time = min(max(take_time, limits.start), limits.end - last_seconds)
    if (clip := clip_at(take_time)) is not camera.clip_at(take_time):  # Another take's frame is nearer.
        take_time = min(max(take_time, clip.offset), clip.span.end - _frame_seconds(clip))
    return Shown(take_time, framed_at, shot.speed / rate if shot.speed > 1 else None)


def _lag_for_even_holds(clip: Clip, shot: Shot) -> Fraction:
    """Where slow motion holds frames, the nearest ones would make the first hold short and the last long.

    This shift of time starts the first frame's hold with the shot.
    """
    period, step = _frame_seconds(clip), shot.speed / shot.rate
    if period <= step:
        return ZERO
    frames = (shot.span.start - clip.offset) / period
    return (math.ceil(frames - Fraction(1, 2)) - frames) * period - (period - step) / 2


def _frame_seconds(clip: Clip) -> Fraction:
    """In take time."""
    assert clip.media.picture is not None
    return clip.stretch / clip.media.picture.rate


def monitor_target(
    project: Project, camera: Camera, take_time: Fraction, width: int, height: int, shot: Shot | None = None
) -> Target:
    """The export's frame, as large as fits in a box of `width` by `height`."""
    size = fitted(output_size(project), (max(width - width % 2, 2), max(height - height % 2, 2)))
    return _target(project, camera, take_time, shot, size, rgb=True, colour=SDR)


def export_target(project: Project, shot: Shot, take_time: Fraction, colour: Colour) -> Target:
    camera = project.camera(shot.camera)
    return _target(project, camera, take_time, shot, output_size(project), rgb=False, colour=colour)


def _target(
    project: Project,
    camera: Camera,
    take_time: Fraction,
    shot: Shot | None,
    size: tuple[int, int],
    *,
    rgb: bool,
    colour: Colour,
) -> Target:
    crop, fit = crop_at(project, camera, take_time, shot), Fit.FILL if is_cropped(project) else Fit.INSIDE
    return Target(*size, fit, rgb, crop.centre, colour, crop.zoom, crop.trim)
