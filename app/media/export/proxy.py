"""A small copy of a recording that is quick to play and to seek in."""

import math
from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import av
from av.video.frame import PictureType

from app.base.time import STANDARD_RATES, standard_rate
from app.edit.decisions import SLOWEST
from app.edit.take import MediaFile
from app.media.picture.colour import BT709_MATRIX
from app.media.picture.conform import Fit, Target
from app.media.picture.frames import FrameReader
from app.media.reading.chapters import Recording

LONGEST_SIDE = 768
_OPTIONS = {"preset": "ultrafast", "crf": "27", "g": "10"}


def proxy_rate(media: MediaFile) -> Fraction:
    """A fast source keeps as many frames as slow motion can show on any timeline."""
    assert media.picture is not None
    rate, fastest = media.picture.rate, max(STANDARD_RATES)
    if round(rate) <= fastest:
        return standard_rate(rate)
    return (rate / math.ceil(round(rate) * SLOWEST / fastest)).limit_denominator(1001)


def write_proxy(recording: Recording, path: Path, on_seconds: Callable[[float], None]) -> None:
    """Upright and BT.709, with the recording's own source times and no sound."""
    media = recording.clip.media
    assert media.picture is not None
    rate, target = proxy_rate(media), Target(LONGEST_SIDE, LONGEST_SIDE, Fit.OWN_SHAPE)
    with (
        closing(FrameReader(media, recording.continued_in)) as reader,
        av.open(str(path.absolute()), "w", format="mp4") as output,
    ):
        usual = reader.frame_at(media.picture.usual_at, target)
        video = output.add_stream("libx264", rate, options=dict(_OPTIONS))
        video.cctx.width, video.cctx.height, video.cctx.pix_fmt = usual.width, usual.height, "yuv420p"
        video.cctx.colorspace = BT709_MATRIX
        target = Target(usual.width, usual.height)
        for number in range(math.ceil(media.duration * rate)):
            frame = reader.frame_at(number / rate, target)
            frame.pts, frame.time_base, frame.pict_type = number, 1 / rate, PictureType.NONE
            output.mux(video.encode(frame))
            if number % 30 == 0:
                on_seconds(float(number / rate))
        output.mux(video.encode(None))
