"""One stream from copied packets, and from frames that are encoded to fill the gaps between them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import av
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.packet import Packet
from av.video.stream import VideoStream

from app.edit.take import MediaFile
from app.media.export.copying import Copy
from app.media.export.encoders import SOFTWARE_DELAY_FRAMES
from app.media.export.plan import Plan
from app.media.picture.colour import Colour
from app.media.reading import nal
from app.media.reading.decoder import VideoDecoder
from app.media.reading.open_files import OpenFiles

_ENCODER = "encoder"
_OPEN_FILES = 8


class Splice:
    def __init__(self, plan: Plan, encoding: VideoStream, output: OutputContainer) -> None:
        """Adds a stream like `encoding` to `output`, with a header that also covers each copied source.

        `encoding` is a stream of another container, since PyAV will not replace an open encoder's header.
        """
        self._plan = plan
        self._decoders = OpenFiles[MediaFile, VideoDecoder](_OPEN_FILES)
        self._splicer = splicer = nal.Splicer(plan.copies[0].header.codec)
        longest = max(plan.copies, key=lambda copy: len(copy.order))
        for header in dict.fromkeys(copy.header for copy in (longest, *plan.copies)):
            splicer.admit(header, _tagged(header, plan.encoding.colour))
        if plan.encoded:
            splicer.admit(
                _ENCODER, nal.parameter_sets(splicer.codec, nal.split(encoding.cctx.extradata or b""))
            )
        self._stream = output.add_stream_from_template(
            encoding, opaque=True, codec_tag=encoding.cctx.codec_tag, extradata=splicer.header()
        )

    def close(self) -> None:
        self._decoders.close()

    def packets(self, encoded: Iterator[Packet[Any]]) -> Iterator[Packet[Any]]:
        """The output's packets.

        `encoded` supplies the frames of each gap in turn, as closed groups of pictures.
        """
        plan = self._plan
        delay = max(SOFTWARE_DELAY_FRAMES, *(copy.delay_frames for copy in plan.copies))
        parts = [(copy.frames.start, self._copied(copy)) for copy in plan.copies]
        parts += [(frames.start, self._patched(frames, encoded)) for frames in plan.encoded]
        payloads = (payload for _, part in sorted(parts, key=lambda part: part[0]) for payload in part)
        for decoded, (shown, is_keyframe, data) in enumerate(payloads):
            packet: Packet[Any] = Packet(data)
            packet.stream, packet.time_base = self._stream, 1 / plan.encoding.rate
            packet.is_keyframe = is_keyframe
            packet.pts, packet.dts, packet.duration = shown, decoded - delay, 1
            yield packet

    def _patched(self, frames: range, encoded: Iterator[Packet[Any]]) -> Iterator[tuple[int, bool, bytes]]:
        for packet in islice(encoded, len(frames)):
            assert packet.pts is not None and packet.pts in frames
            data = self._splicer.packet(_ENCODER, nal.split(bytes(packet)), starts_a_copy=False)
            yield packet.pts, packet.is_keyframe, data

    def _copied(self, copy: Copy) -> Iterator[tuple[int, bool, bytes]]:
        decoder = self._decoders.get(copy.media, lambda: VideoDecoder(copy.media))
        stored = (
            packet for time, packet in decoder.packets_from(copy.source_time) if time >= copy.source_time
        )
        for shown, packet in zip(copy.order, islice(stored, len(copy.order)), strict=True):
            units = copy.header.units(memoryview(packet))
            data = self._splicer.packet(copy.header, units, starts_a_copy=shown == copy.order[0])
            yield shown, packet.is_keyframe, data


def _tagged(header: nal.Header, colour: Colour) -> list[bytes]:
    """The parameter sets with explicit colour tags. Without them, players may change colour at every join."""
    tags = {
        "sample_aspect_ratio": "1/1",
        "video_full_range_flag": int(colour.full_range),
        "colour_primaries": int(colour.primaries),
        "transfer_characteristics": int(colour.transfer),
        "matrix_coefficients": colour.matrix,
    }
    name = header.codec.value
    rewrite = BitStreamFilterContext(f"{name}_metadata={':'.join(f'{k}={v}' for k, v in tags.items())}", name)
    try:
        (rewritten,) = rewrite.filter(Packet(nal.joined(header.sets)))
    except av.FFmpegError:
        raise nal.Unjoinable from None
    return nal.split(bytes(rewritten))
