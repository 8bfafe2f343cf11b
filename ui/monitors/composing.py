"""What a monitor's picture is made of, and fetching it."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from app.base.arrays import Image
from app.base.time import Span, nearest_frame
from app.edit.decisions import Shot
from app.edit.project import Project
from app.edit.take import Camera
from app.media.picture.conform import Fit, Target
from app.media.picture.framed import Finishing, monitor_target, shown_at
from ui.decoding.decoder import Decoder
from ui.decoding.quarantine import Place
from ui.decoding.readers import Composition, Layer, Readers

_HD_PIXELS = 1920 * 1200
_TIMEOUT_FACTOR_ABOVE_HD = 3  # In 4K, an exact seek far from a keyframe is slow without being stuck.


class FinishingCache:
    """Captions are slow to lay out and few edits move them, so each project may reuse the previous one's."""

    def __init__(self) -> None:
        self._latest: Finishing | None = None

    def finishing_of(self, project: Project) -> Finishing:
        self._latest = finishing = Finishing(project, self._latest)
        return finishing


class Composer:
    """The export's frames, at a monitor's size. Its first answer may be slow, so ask on a thread."""

    def __init__(self, project: Project, cache: FinishingCache) -> None:
        self.project, self._cache = project, cache

    def at(self, take_time: Fraction, box: QSize, cameras: dict[str, Camera]) -> Composition:
        """A moment of the footage, as the film first uses it, or plain if it does not.

        `cameras` are those to read, which may be proxies. One of them must be rolling.
        """
        project = self.project
        if shot := project.shot_at(take_time):
            number = min(nearest_frame(shot.to_output_time(take_time), shot.rate), shot.frames[-1])
            return self.playing(number / shot.rate, box, cameras)
        angle = project.angle_at(take_time)
        assert angle is not None
        target = monitor_target(project, project.camera(angle.camera), take_time, *_even(box))
        return Composition(Layer(cameras[angle.camera], take_time, target))

    def playing(self, output_time: Fraction, box: QSize, cameras: dict[str, Camera]) -> Composition:
        """A frame of the film, which may be part of a repeat."""
        project, rate = self.project, self.project.timeline.rate
        shot = project.shot_playing(output_time)
        number = min(max(nearest_frame(output_time, rate), shot.frames.start), shot.frames[-1])

        def of(shot: Shot) -> Layer:
            shown = shown_at(project, shot, number)
            target = monitor_target(project, project.camera(shot.camera), shown.framed_at, *_even(box), shot)
            return Layer(cameras[shot.camera], shown.take_time, target, shown.stride)

        if dissolve := self._finishing.dissolves.get(number):
            plain = Composition(of(dissolve.after), of(dissolve.before), dissolve.share(number))
        else:
            plain = Composition(of(shot))
        return plain._replace(
            caption=self._finishing.caption_at(number / rate), letters=self._finishing.letters
        )

    @cached_property
    def _finishing(self) -> Finishing:
        return self._cache.finishing_of(self.project)


def whole_picture(camera: Camera, take_time: Fraction, box: QSize) -> Composition:
    return Composition(Layer(camera, take_time, _whole(box)))


def read_image(wanted: Composition, decoder: Decoder) -> QImage:
    return _read(decoder, wanted.layer.camera, wanted.layer.take_time, Readers.picture, wanted)


def read_thumbnail(camera: Camera, span: Span, box: QSize, decoder: Decoder) -> QImage:
    return _read(decoder, camera, span.start, Readers.thumbnail, camera, span, _whole(box))


def _whole(box: QSize) -> Target:
    return Target(*_even(box), Fit.OWN_SHAPE, rgb=True)


def _read[*Arguments](
    decoder: Decoder,
    camera: Camera,
    take_time: Fraction,
    method: Callable[[Readers, *Arguments], Image],
    *arguments: *Arguments,
) -> QImage:
    picture = camera.picture
    factor = _TIMEOUT_FACTOR_ABOVE_HD if picture and picture.width * picture.height > _HD_PIXELS else 1
    pixels = decoder.call(Place.of(camera, take_time), method, *arguments, timeout_factor=factor)
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)  # A copy, in the layout that Qt draws fastest.


def _even(box: QSize) -> tuple[int, int]:
    width, height = (max(pixels - pixels % 2, 16) for pixels in (box.width(), box.height()))
    return width, height
