"""Which video encoder to use on this machine, and its settings."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

import av
from av.video.codeccontext import VideoCodecContext
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange

from app.edit.finish import Codec
from app.media.picture.colour import SDR, Colour

SOFTWARE = {Codec.H264: "libx264", Codec.HEVC: "libx265"}
MAKERS = ("nvenc", "videotoolbox", "qsv", "amf")
SOFTWARE_DELAY_FRAMES = 2  # Both encoders use B-frame pyramids two levels deep.
PRORES = "prores_aw"
_TRIAL_FRAMES = 3
_HARDWARE_BITS_A_PIXEL = {"h264": 0.25, "hevc": 0.16}  # Where an encoder has no dependable constant quality.
_X265 = "log-level=none:open-gop=0"
_OPTIONS = {
    "libx264": {"preset": "veryfast", "crf": "18", "forced-idr": "1"},
    "libx265": {"preset": "veryfast", "crf": "20", "forced-idr": "1", "x265-params": _X265},
    PRORES: {"profile": "3", "vendor": "apl0"},  # 422 HQ.
}
# For the few frames encoded between copies, whose size hardly matters: faster, at a higher bit rate.
_PATCH_OPTIONS = {
    "libx264": {"preset": "ultrafast", "crf": "19", "x264-params": "deblock=1:8x8dct=1"},
    "libx265": {"preset": "ultrafast", "crf": "16"},
}
_NVENC_OPTIONS = {"preset": "p5", "rc": "vbr", "cq": "19", "b": "0"}


@dataclass(frozen=True)
class Encoding:
    encoder: str
    size: tuple[int, int]
    rate: Fraction
    colour: Colour = SDR
    only_patches: bool = False

    def configure(self, codec: VideoCodecContext) -> None:
        colour, is_hardware = self.colour, self.encoder not in _OPTIONS
        codec.width, codec.height = self.size
        codec.pix_fmt = ("p010le" if colour.bits == 10 else "nv12") if is_hardware else colour.pixel_format
        codec.time_base, codec.framerate, codec.sample_aspect_ratio = 1 / self.rate, self.rate, Fraction(1)
        codec.thread_type = av.codec.context.ThreadType.FRAME  # PyAV's default, slices, is slower and larger.
        codec.colorspace, codec.color_primaries, codec.color_trc = (
            colour.matrix,
            colour.primaries,
            colour.transfer,
        )
        codec.color_range = ColorRange.JPEG if colour.full_range else ColorRange.MPEG
        if not is_hardware:
            for_patches = _PATCH_OPTIONS[self.encoder] if self.only_patches else {}
            codec.options = {**_OPTIONS[self.encoder], **for_patches}
            return
        codec.gop_size = round(2 * self.rate)
        if self.encoder.endswith("nvenc"):
            codec.options = dict(_NVENC_OPTIONS)
        else:
            bits_a_pixel = _HARDWARE_BITS_A_PIXEL[self.encoder.partition("_")[0]]
            codec.bit_rate = round(self.size[0] * self.size[1] * self.rate * bits_a_pixel)


def quickest(codec: Codec, software: Encoding) -> Encoding:
    """The same encoding with the first hardware encoder that works for it, or else `software`."""
    candidates = (replace(software, encoder=f"{codec}_{maker}") for maker in MAKERS)
    return next(filter(_works, candidates), software)


def working_encoders() -> list[str]:
    names = (*SOFTWARE.values(), *(f"{codec}_{maker}" for codec in SOFTWARE for maker in MAKERS))
    return [name for name in names if _works(Encoding(name, (256, 256), Fraction(30)))]


def _works(encoding: Encoding) -> bool:
    """FFmpeg lists an encoder whether or not its hardware is there, so only a trial tells."""
    if encoding.encoder not in av.codecs_available:
        return False
    try:
        codec = cast(VideoCodecContext, av.CodecContext.create(encoding.encoder, "w"))
        encoding.configure(codec)
        codec.open()
        frames = [VideoFrame(*encoding.size, encoding.colour.pixel_format) for _ in range(_TRIAL_FRAMES)]
        return sum(len(codec.encode(frame)) for frame in [*frames, None]) == _TRIAL_FRAMES
    except av.FFmpegError:
        return False
