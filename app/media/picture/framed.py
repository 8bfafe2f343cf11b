"""The picture as it will be exported, for the export and the monitor alike."""

import unicodedata
from bisect import bisect_right
from fractions import Fraction

from app.edit.decisions import Shot
from app.edit.output.captions import LINE_COLUMNS, Caption, captions
from app.edit.output.framing import crop_centre, fitted, is_cropped, output_size
from app.edit.output.pieces import dissolves, runs
from app.edit.project import Project
from app.edit.take import Camera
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
            (project.words, runs(project), columns) if project.finish.burn_captions else None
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


def shown_time(project: Project, shot: Shot, output_time: Fraction) -> tuple[Fraction, Fraction]:
    """The take time of the picture that a shot shows at `output_time`, and the take time of its crop.

    In a dissolve a shot plays beyond its edges. Its crop then stays as at the edge, and its last frame is
    held if its camera has stopped.
    """
    rate, take_time = project.timeline.rate, shot.span.start + output_time - shot.output_start
    within = min(max(take_time, shot.span.start), shot.span.end - 1 / rate)
    if take_time != within:
        (rolling,) = (span for span in project.camera(shot.camera).rolling(rate) if within in span)
        take_time = min(max(take_time, rolling.start), rolling.end - 1 / rate)
    return take_time, within


def monitor_target(project: Project, camera: Camera, take_time: Fraction, width: int, height: int) -> Target:
    """The export's frame, as large as fits in a box of `width` by `height`."""
    size = fitted(output_size(project), (max(width - width % 2, 2), max(height - height % 2, 2)))
    return _target(project, camera, take_time, size, rgb=True, colour=SDR)


def export_target(project: Project, camera: Camera, take_time: Fraction, colour: Colour) -> Target:
    return _target(project, camera, take_time, output_size(project), rgb=False, colour=colour)


def _target(
    project: Project, camera: Camera, take_time: Fraction, size: tuple[int, int], *, rgb: bool, colour: Colour
) -> Target:
    if not is_cropped(project):
        return Target(*size, Fit.INSIDE, rgb, colour=colour)
    return Target(*size, Fit.FILL, rgb, crop_centre(project, camera, take_time), colour)
