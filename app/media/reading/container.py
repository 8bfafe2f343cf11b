"""Opening a source file and reading its packets."""

import io
import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import Any

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.packet import Packet
from av.rational import AVRational
from av.stream import Discard, Stream

from app.base.activity import decoding
from app.base.contents import holds
from app.base.errors import MediaError
from app.base.progress import Notice
from app.base.time import clock_text
from app.edit.take import MediaFile

# FFmpeg also opens text and photographs, neither of which is footage.
_NOT_FOOTAGE = frozenset({"tty", "bin", "xbin", "adf", "idf", "image2"})
# Playlists must not even be opened: FFmpeg would follow one to other files, or wait for a broadcast.
_PLAYLIST_FORMATS = frozenset({"hls", "dash", "concat", "sdp", "rtp", "imf", "vobsub", "webm_dash_manifest"})
_OPEN_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": ",".join(sorted(av.formats_available - _PLAYLIST_FORMATS)),
    # `sortdts` reads an AVI by its index, which keeps time across dropped frames and damage.
    "fflags": "+genpts+sortdts",
}
_BARE_STREAMS = frozenset({"h264", "hevc"})
_FRAMING_BYTES = 256  # More than Matroska or FLV puts between two packets.
_GAP_SECONDS = Fraction(1, 10)
_READ_ATTEMPTS = 100


class _Joined(io.RawIOBase):
    """Files read as one. FFmpeg's own `concat:` cannot take a name with a bar in it."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths, self._position, self.name = paths, 0, str(paths[0].absolute())
        self._starts = [0, *accumulate(path.stat().st_size for path in paths)]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._starts[-1])[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        index = min(bisect_right(self._starts, self._position), len(self._paths)) - 1
        with self._paths[index].open("rb") as file:
            file.seek(self._position - self._starts[index])
            data = file.read(size)
        self._position += len(data)
        return data


def open_source(media: MediaFile, continued_in: Sequence[Path] = ()) -> InputContainer:
    """Open one of a project's files. Raises if its content has changed since it was cut."""
    container = open_container(media.path, continued_in)
    if not holds(media.path, media.identity, media.digest, read_whole=False):
        container.close()
        raise changed(media.path)
    return container


def changed(path: Path) -> MediaError:
    return MediaError(
        f"{path} has changed since it was cut. Put the original back, or cut the footage again."
    )


def open_container(
    path: Path, continued_in: Sequence[Path] = (), *, decode_first: bool = True
) -> InputContainer:
    """Open any file. `continued_in` are the files that hold the rest of a stream which the camera split.

    Without `decode_first`, opening is quick, but a stream's pixel aspect ratio may be unknown.
    """
    # Decoding is most of the cost of opening, and tells nothing that an MP4's header does not.
    decode_first &= path.suffix.lower() not in {".mp4", ".mov"}
    for later in continued_in:
        open_container(later).close()  # So that an error names the file at fault.
    try:
        if path.is_dir():
            raise MediaError(f"{path} is a folder. Choose the video files inside it.")
        if (size := path.stat().st_size) == 0:
            raise MediaError(f"{path} is empty. Copy it from the camera again.")
        # An absolute path is never taken for a protocol, whatever colons it holds.
        with decoding(path, size):
            container = av.open(
                _Joined([path, *continued_in]) if continued_in else str(path.absolute()),
                "r",
                container_options=dict(_OPEN_OPTIONS),
                options={"skip_frame": "nokey" if decode_first else "all"},
            )
    except FileNotFoundError, NotADirectoryError:
        raise MediaError(f"{path} does not exist. Check the name, and that its drive is connected.") from None
    except PermissionError:
        raise MediaError(f"{path} may not be read. Give yourself permission to read it.") from None
    except av.FFmpegError, OSError:
        raise unreadable(path) from None
    if container.format.name in _NOT_FOOTAGE or container.format.name.endswith("_pipe"):
        container.close()
        raise MediaError(f"{path} is not a video or a sound recording. Choose a file that a camera wrote.")
    for stream in container.streams:
        if stream.cctx is not None:
            stream.cctx.options = {}
    return container


def unreadable(path: Path) -> MediaError:
    return MediaError(
        f"{path} is not a video, or it is unfinished or damaged. "
        "If it is still being copied, wait; otherwise copy it from the camera again."
    )


def damage_notice(path: Path, source_time: Fraction | float) -> Notice:
    return Notice(
        f"{path} is damaged at {clock_text(source_time)}, where the picture may break up or freeze. "
        "Copy it from the camera again if you can."
    )


def packets(
    container: InputContainer, *streams: Stream, on_damage: Callable[[], None] = lambda: None
) -> Iterator[Packet[Any]]:
    """The streams' packets from the current position, each with a timestamp.

    `on_damage` is called where part of the file had to be passed over.
    """
    name = container.format.name
    without_pts = {stream.index for stream in streams if _has_only_decoding_times(container, stream)}
    wanted = {stream.index for stream in streams}
    if is_mp4(container):  # Discarding unwanted streams lets the demuxer skip their bytes.
        for stream in container.streams:
            stream.discard = Discard.default if stream.index in wanted else Discard.all
    next_dts = 0 if name in _BARE_STREAMS else None
    latest: dict[int, int] = {}
    for packet in _demuxed(container, on_damage):
        if packet.stream_index not in wanted:
            continue
        if packet.is_corrupt:
            on_damage()
        if packet.stream_index in without_pts:
            dts = next_dts if packet.dts is None or name in _BARE_STREAMS else packet.dts
            if dts is None:
                continue
            step = packet.duration or 1
            # In these containers the sound is timed against frames as they leave the decoder, after
            # reordering.
            delay = container.streams.video[0].cctx.reorder_depth if name in {"mpeg", "asf"} else 0
            packet.pts, next_dts = dts + delay * step, dts + step
        elif packet.pts is None:
            packet.pts = _inferred_sound_pts(packet.stream, latest) if packet.dts is None else packet.dts
        if packet.pts is not None:
            latest[packet.stream_index] = packet.pts
            yield packet


def _inferred_sound_pts(stream: Stream | None, latest: dict[int, int]) -> int | None:
    """A timestamp for a sound packet that has none.

    FFmpeg infers them only for tracks that it saw on opening.
    """
    if not (isinstance(stream, AudioStream) and stream.index in latest and stream.cctx):
        return None
    samples, sample_rate = stream.cctx.frame_size, stream.cctx.sample_rate
    if not (samples and sample_rate):
        return None
    return latest[stream.index] + round(Fraction(samples, sample_rate) / time_base(stream))


def _demuxed(container: InputContainer, on_damage: Callable[[], None]) -> Iterator[Packet[Any]]:
    # These demuxers recover from damage without reporting it. It shows only as a gap in both bytes and time.
    recovers_silently = container.format.name.startswith(("matroska", "flv"))
    read_to: tuple[int, Fraction] | None = None
    for _ in range(_READ_ATTEMPTS):
        try:
            for packet in _watched_packets(container):
                if not packet.size:
                    continue
                if recovers_silently and packet.stream and packet.pos is not None and packet.pts is not None:
                    time = packet.pts * time_base(packet.stream)
                    if (
                        read_to
                        and packet.pos > read_to[0] + _FRAMING_BYTES
                        and time > read_to[1] + _GAP_SECONDS
                    ):
                        on_damage()
                    read_to = packet.pos + packet.size, time
                yield packet
            return
        except IndexError:  # PyAV, at the end of a file in which a new stream appeared.
            return
        except av.FFmpegError:
            on_damage()


def _watched_packets(container: InputContainer) -> Iterator[Packet[Any]]:
    """The container's packets.

    Each read is registered as activity, so that a hang or crash names the file.
    """
    reading, stored = decoding(Path(container.name), container.size or 0), container.demux()
    while True:
        with reading:
            packet = next(stored, None)
        if packet is None:
            return
        yield packet


def _has_only_decoding_times(container: InputContainer, stream: Stream) -> bool:
    name = container.format.name
    if name == "mpeg":  # It stamps only some frames, and FFmpeg works out the rest only for older codecs.
        return stream.cctx is not None and stream.cctx.name in _BARE_STREAMS
    return stream.type == "video" and name in {"avi", "asf", *_BARE_STREAMS}


def is_mp4(container: InputContainer) -> bool:
    """Or QuickTime, 3GP or M4A, which FFmpeg reads alike."""
    return container.format.name.startswith("mov,")


def is_mpeg(container: InputContainer) -> bool:
    """A transport or program stream, which has no index and can be cut or joined at any byte."""
    return container.format.name in {"mpegts", "mpeg"}


def is_avchd(path: Path) -> bool:
    """Such a file may be a piece cut from a longer stream, with frames that need the piece before it."""
    return path.suffix.lower() in {".mts", ".m2ts"}


def seek(container: InputContainer, stream: Stream, timestamp: Fraction) -> bool:
    """Go to about `timestamp`, in the container's seconds. False if this container cannot."""
    if container.format.name in _BARE_STREAMS:
        return False
    try:
        with decoding(Path(container.name), container.size or 0):
            container.seek(math.floor(timestamp / time_base(stream)), stream=stream)
    except av.FFmpegError:
        return False
    return True


def seek_byte(container: InputContainer, position: int) -> None:
    """For MPEG streams only."""
    try:
        with decoding(Path(container.name), container.size or 0):
            container.seek(position, unsupported_byte_offset=True)
    except av.FFmpegError:
        raise unreadable(Path(container.name)) from None


def start_of(stream: Stream) -> Fraction:
    """By the header, or by FFmpeg's look at the first seconds."""
    return (stream.start_time or 0) * time_base(stream)


def time_base(stream: Stream) -> Fraction:
    return fraction(stream.time_base)


def fraction(value: AVRational, unknown: Fraction | int = 0) -> Fraction:
    """FFmpeg writes a ratio that it does not know as 0/1 or 0/0."""
    return Fraction(value.num, value.den) if value.num and value.den else Fraction(unknown)


def read_tags(container: InputContainer) -> dict[str, str]:
    """The file's tags over its streams', by names in lower case. Bytes that are not UTF-8 are replaced."""
    holders: list[Stream | InputContainer] = [*reversed(container.streams), container]
    return {
        name.lower(): text.encode(errors="surrogateescape").decode(errors="replace")
        for holder in holders
        for name, text in holder.metadata.items()
    }
