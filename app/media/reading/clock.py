"""Reading a file on a "steady" clock: one with the jumps in its timestamps taken out."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Any

from av.container import InputContainer
from av.packet import Packet
from av.stream import Stream

from app.edit.take import Jump
from app.media.reading.container import fraction, is_mpeg, packets, seek, seek_byte, time_base

_NEAR_ENOUGH_BYTES = 1 << 15
# The longest plausible time between decoding a frame and displaying it.
_LONGEST_DELAY_SECONDS = frozendict(mpeg=1, mpegts=60)


def steady_packets(
    container: InputContainer,
    stream: Stream,
    jumps: Sequence[Jump],
    on_damage: Callable[[], None] = lambda: None,
) -> Iterator[Packet[Any]]:
    """The stream's packets from the current position, with the jumps taken out of their timestamps."""
    stored = packets(container, stream, on_damage=on_damage)
    own = [jump for jump in jumps if jump.stream == stream.index]
    return _shifted(with_plausible_pts(container, stored), own, time_base(stream)) if own else stored


def with_plausible_pts(container: InputContainer, stored: Iterator[Packet[Any]]) -> Iterator[Packet[Any]]:
    """The packets, with each presentation time repaired if it is impossibly far from the decoding time.

    Damage causes that. So does FFmpeg in a program stream: it infers some frames' timestamps from later
    frames, which may lie beyond a jump.
    """
    longest = _LONGEST_DELAY_SECONDS.get(container.format.name)
    for packet in stored:
        if longest and packet.pts is not None and packet.dts is not None:
            delay_seconds = (packet.pts - packet.dts) * fraction(packet.time_base)
            if not 0 <= delay_seconds <= longest:
                packet.pts = packet.dts + (packet.duration or 0)
        yield packet


def steady_seek(
    container: InputContainer, stream: Stream, jumps: Sequence[Jump], timestamp: Fraction
) -> bool:
    """Go to about `timestamp` on the steady clock. False if this container cannot."""
    if not (jumps and is_mpeg(container)):
        shifts = [jump.shift for jump in jumps if jump.stream == stream.index and jump.timestamp <= timestamp]
        return seek(container, stream, timestamp - (shifts[-1] if shifts else 0))
    # Such a file has no index, and FFmpeg's own search needs timestamps that only ever rise.
    low, high = 0, container.size or 0
    while high - low > _NEAR_ENOUGH_BYTES:
        seek_byte(container, middle := (low + high) // 2)
        found = next(steady_packets(container, stream, jumps), None)
        is_early = found is not None and (found.pts or 0) * time_base(stream) <= timestamp
        low, high = (middle, high) if is_early else (low, middle)
    seek_byte(container, low)
    return True


def _shifted(stored: Iterator[Packet[Any]], jumps: list[Jump], tick: Fraction) -> Iterator[Packet[Any]]:
    shifts, shift = [0, *(round(jump.shift / tick) for jump in jumps)], None
    for packet in stored:
        # Where several packets are stored as one, only the first has a byte position.
        if packet.pos is not None:
            shift = shifts[bisect_right(jumps, packet.pos, key=attrgetter("position"))]
        if shift is not None:
            packet.pts = (packet.pts or 0) + shift
            packet.dts = None if packet.dts is None else packet.dts + shift
            yield packet
