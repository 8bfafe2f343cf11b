"""Where a file's keyframes are, without decoding."""

from contextlib import closing
from itertools import islice

from app.base.time import ZERO
from app.edit.finish import Codec
from app.edit.take import MediaFile
from app.media.reading.decoder import VideoDecoder

_OPENING_PACKETS = 4


def keyframe_times(media: MediaFile) -> list[float]:
    """In source time. None are given where an export never copies, or where every frame is one."""
    with closing(VideoDecoder(media)) as decoder:
        if decoder.codec.name not in (Codec.H264, Codec.HEVC):
            return []
        if all(packet.is_keyframe for _, packet in islice(decoder.packets_from(ZERO), _OPENING_PACKETS)):
            return []
        return [float(time) for time, packet in decoder.packets_from(ZERO) if packet.is_keyframe]
