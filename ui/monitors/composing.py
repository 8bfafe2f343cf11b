"""What a monitor's picture is made of, and fetching it."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from app.base.arrays import Image
from app.base.time import Span, nearest_frame
from app.edit.project import Project, Shot
from app.edit.take import Camera
from app.media.picture.conform import Fit, Target
from app.media.picture.framed import Finishing, monitor_target, shown_time
from ui.decoding.decoder import Decoder, Place
from ui.decoding.readers import Composition, Layer, Readers

_HD_PIXELS = 1920 * 1200
_SLOWNESS_OF_4K = 3  # An exact seek far from a keyframe is then slow without being stuck.


class Composer:
    """The export's frames, at a monitor's size. Its first answer may be slow, so ask on a thread."""

    _latest: ClassVar[Finishing | None] = None

    def __init__(self, project: Project) -> None:
        self.project = project

    def at(self, take_time: Fraction, box: QSize, cameras: dict[str, Camera]) -> Composition:
        """`cameras` are those to read, which may be proxies. One of them must be rolling."""
        project, size = self.project, _even(box)

        def layer(name: str, time: Fraction, framed_at: Fraction) -> Layer:
            return Layer(cameras[name], time, monitor_target(project, project.camera(name), framed_at, *size))

        if not (shot := project.shot_at(take_time)):
            angle = project.angle_at(take_time)
            assert angle is not None
            return Composition(layer(angle.camera, take_time, take_time))
        output_time = shot.output_start + take_time - shot.span.start
        number = nearest_frame(output_time, project.timeline.rate)

        def of(shown: Shot) -> Layer:
            return layer(shown.camera, *shown_time(project, shown, output_time))

        if dissolve := self._finishing.dissolves.get(number):
            plain = Composition(of(dissolve.after), of(dissolve.before), dissolve.share(number))
        else:
            plain = Composition(of(shot))
        return plain._replace(
            caption=self._finishing.caption_at(output_time), letters=self._finishing.letters
        )

    @cached_property
    def _finishing(self) -> Finishing:
        Composer._latest = finishing = Finishing(self.project, Composer._latest)
        return finishing


def whole_picture(camera: Camera, take_time: Fraction, box: QSize) -> Composition:
    return Composition(Layer(camera, take_time, _whole(box)))


def read_image(wanted: Composition, decoder: Decoder) -> QImage:
    return _read(decoder, wanted.layer.camera, wanted.layer.take_time, Readers.picture, wanted)


def read_glimpse(camera: Camera, span: Span, box: QSize, decoder: Decoder) -> QImage:
    return _read(decoder, camera, span.start, Readers.glimpse, camera, span, _whole(box))


def _whole(box: QSize) -> Target:
    return Target(*_even(box), Fit.OWN_SHAPE, rgb=True)


def _read(
    decoder: Decoder, camera: Camera, take_time: Fraction, method: Callable[..., Image], *arguments: object
) -> QImage:
    picture = camera.picture
    slow = _SLOWNESS_OF_4K if picture and picture.width * picture.height > _HD_PIXELS else 1
    pixels = decoder.call(Place.of(camera, take_time), method, *arguments, slow=slow)
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)  # A copy, in the layout that Qt draws fastest.


def _even(box: QSize) -> tuple[int, int]:
    width, height = (max(pixels - pixels % 2, 16) for pixels in (box.width(), box.height()))
    return width, height
