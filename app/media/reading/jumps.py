"""Finding where a file's timestamps jump, as they do where recordings were joined or a signal was lost."""

import heapq
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from av.container import InputContainer
from av.packet import Packet
from av.stream import Stream

from app.base.time import ZERO, Span
from app.edit.take import Jump
from app.media.reading.clock import with_plausible_pts
from app.media.reading.container import (
    is_avchd,
    is_mp4,
    is_mpeg,
    open_container,
    packets,
    seek,
    seek_byte,
    time_base,
)
from app.media.reading.extent import SOUND_SLACK_SECONDS, extent, packet_end

_BACK_SECONDS = Fraction(1, 2)
_GAP_SECONDS = 10
_MPEG_GAP_SECONDS = 2  # Its standard demands a timestamp every 0.7 s.
_PLACES, _EARLY_PLACES = 16, 10
_LONGEST_STEPS = 3
_NEAR_ENOUGH_BYTES = 1 << 12
# A shorter run between two jumps comes from damaged timestamps, or from a recording of an idle screen.
_FEWEST_PACKETS = 4


class Jumps(NamedTuple):
    jumps: tuple[Jump, ...]
    spans: dict[int, Span]  # By stream, on the steady clock.


class _Checkpoint(NamedTuple):
    position: int
    timestamp: Fraction
    stream: int


@dataclass(eq=False)
class _Run:
    """Packets that follow one another on one clock."""

    positions: dict[int, int] = field(default_factory=dict)  # Of each stream's first packet.
    spans: dict[int, Span] = field(default_factory=dict)
    end_position: int = 0
    count: int = 0

    def add(self, packet: Packet[Any], stream: Stream) -> None:
        span = Span((packet.pts or 0) * time_base(stream), packet_end(stream, packet.pts, packet.duration))
        known = self.spans.get(stream.index, span)
        self.spans[stream.index] = Span(min(known.start, span.start), max(known.end, span.end))
        self.positions.setdefault(stream.index, packet.pos or self.end_position)
        self.end_position = max(self.end_position, (packet.pos or 0) + packet.size)
        self.count += 1

    @property
    def position(self) -> int:
        return min(self.positions.values())

    @property
    def span(self) -> Span:
        return Span(min(s.start for s in self.spans.values()), max(s.end for s in self.spans.values()))


def find_jumps(
    path: Path, container: InputContainer, streams: Sequence[Stream], end: Fraction
) -> Jumps | None:
    """The file's jumps, or None if it has none.

    The whole file is read only if a quick check suggests a jump. `streams` starts with the picture, if there
    is one. `end` is the timestamp at which the file ends.
    """
    has_both = {stream.type for stream in streams} == {"video", "audio"}
    gap = _MPEG_GAP_SECONDS if is_mpeg(container) and streams[-1].type == "audio" else _GAP_SECONDS
    if is_mpeg(container):
        may_jump = _mpeg_may_jump(container, streams, end, gap)
    else:  # Without sound, a long gap between frames is taken for an idle screen.
        may_jump = has_both and _index_shows_a_gap(container, streams, gap)
    if not may_jump:
        return None
    with open_container(path) as again:
        found = _joined(_runs(again, [again.streams[s.index] for s in streams], gap), streams[0].index, gap)
    # In a container with an index, a jump in one stream alone is damage.
    jumping = {jump.stream for jump in found.jumps}
    return found if len(jumping) >= (1 if is_mpeg(container) else 2) else None


def _mpeg_may_jump(container: InputContainer, streams: Sequence[Stream], end: Fraction, gap: int) -> bool:
    """Checks timestamps at bytes spread through the file, and bisects where two are unusually far apart."""

    def checkpoint_at(position: int) -> _Checkpoint | None:
        seek_byte(container, position)
        packet = next(packets(container, *streams), None)
        return (
            _Checkpoint(position, _decoding_time(container, packet), packet.stream_index) if packet else None
        )

    def holds_a_jump(low: _Checkpoint, high: _Checkpoint) -> bool:
        while high.timestamp - low.timestamp > gap and high.position - low.position > _NEAR_ENOUGH_BYTES:
            position = (low.position + high.position) // 2
            middle = checkpoint_at(position) or high._replace(position=position)
            is_first_half = middle.timestamp - low.timestamp > high.timestamp - middle.timestamp
            low, high = (low, middle) if is_first_half else (middle, high)
        return high.timestamp - low.timestamp > gap

    size = container.size or 0
    checkpoints = [
        checkpoint for place in range(_PLACES) if (checkpoint := checkpoint_at(size * place // _PLACES))
    ]
    steps = list(pairwise([*checkpoints, _Checkpoint(size, end, -1)]))
    # A short first recording can lie wholly between the first two places checked, if the next recording
    # restarts from the same timestamp. So check more places near the start.
    early_places = () if is_avchd(Path(container.name)) else range(1, _EARLY_PLACES + 1)
    checkpoints += [
        checkpoint for n in early_places if (checkpoint := checkpoint_at(size * 2**n // (_PLACES * 3**n)))
    ]
    checkpoints.sort()
    for stream in streams:  # Each by itself, since sound is stored a little ahead of or behind its picture.
        times = [checkpoint.timestamp for checkpoint in checkpoints if checkpoint.stream == stream.index]
        if any(later < earlier - _BACK_SECONDS for earlier, later in pairwise([*times, end])):
            return True
    usual = statistics.median_low([b.timestamp - a.timestamp for a, b in steps] or [ZERO])
    return any(b.timestamp - a.timestamp > usual * 5 / 4 + gap and holds_a_jump(a, b) for a, b in steps)


def _index_shows_a_gap(container: InputContainer, streams: Sequence[Stream], gap: int) -> bool:
    """Whether the index has entries far apart, with neither picture nor sound stored between them."""
    video = streams[0]
    entries, most = video.index_entries, gap / time_base(video)
    # An MP4's index lists every frame, so the number of entries can rule out a gap without reading them all.
    if is_mp4(container) and len(entries) > 2:
        first_step = entries[1].timestamp - entries[0].timestamp
        spare = entries[-1].timestamp - entries[0].timestamp - first_step * (len(entries) - 1)
        if first_step <= most and spare <= most:
            return False
    steps = [(b.timestamp - a.timestamp, a.timestamp) for a, b in pairwise(entries)]
    if len(entries) and not is_mp4(container):  # The gap may come after the last keyframe.
        last = entries[-1].timestamp
        end = (video.start_time or 0) + Fraction(container.duration or 0, 10**6) / time_base(video)
        steps.append((round(end) - last, last))
    for step, start in heapq.nlargest(_LONGEST_STEPS, steps):
        if step > most and seek(container, video, latest := start * time_base(video)):
            for packet in packets(container, *streams):
                if (time := _decoding_time(container, packet)) > latest + gap:
                    return True
                if (latest := max(latest, time)) > (start + step) * time_base(video):
                    break
    return False


def _decoding_time(container: InputContainer, packet: Packet[Any]) -> Fraction:
    stamp = packet.pts if packet.dts is None or not is_mpeg(container) else packet.dts
    return (stamp or 0) * time_base(container.streams[packet.stream_index])


def _runs(container: InputContainer, streams: Sequence[Stream], gap: int) -> list[_Run]:
    runs = [_Run()]
    current: dict[int, tuple[_Run, Fraction]] = {}  # Each stream's run, and how far it has come.
    back = _BACK_SECONDS if is_mpeg(container) else gap  # Only MPEG streams can go back.
    for packet in with_plausible_pts(container, packets(container, *streams)):
        index, time = packet.stream_index, _decoding_time(container, packet)
        run, last = current.get(index, (runs[-1], time))
        if not -back <= time - last <= gap:
            # Another stream may have run on through the gap, or have made the same jump already.
            others = (one for one, _ in current.values() if one is not run or time > last)
            fitting = [one for one in others if one.span.start - gap <= time <= one.span.end + gap]
            if not fitting:
                runs.append(_Run())
            run = max(fitting, key=runs.index, default=runs[-1])
        if not is_mpeg(container) and (packet.duration or 0) * time_base(container.streams[index]) > gap:
            packet.duration = 0  # The packet before a gap is said to last through it.
        run.add(packet, container.streams[index])
        current[index] = run, time
    return [run for run in runs if run.count]


def _joined(runs: list[_Run], main: int, gap: int) -> Jumps:
    """Each run starts where the one before it ends. Its streams move together, and so stay in sync."""
    jumps: list[Jump] = []
    spans: dict[int, Span] = {}
    for run, shift, start in _placed(runs, main, gap):
        for index, span in run.spans.items():
            first = spans[index].start if index in spans else span.start + shift
            spans[index] = Span(first, span.end + shift)
            if shift != next((jump.shift for jump in reversed(jumps) if jump.stream == index), 0):
                jumps.append(Jump(index, run.positions[index], start, shift))
    return Jumps(tuple(jumps), spans)


def _placed(runs: list[_Run], main: int, gap: int) -> Iterator[tuple[_Run, Fraction, Fraction]]:
    """Each run with what to add to its timestamps, and where it then starts."""

    def recorded(run: _Run) -> Span:
        return extent(run.spans.get(main, run.span), run.spans.values(), SOUND_SLACK_SECONDS)

    short_runs = [run.span for run in runs if run.count < _FEWEST_PACKETS]
    shift, before = ZERO, None
    for run in (run for run in runs if run.count >= _FEWEST_PACKETS):
        if before:
            hole = Span(recorded(before).end, recorded(run).start)
            # Damage leaves unreadable bytes in place of the missing seconds. Such a gap is not closed, so
            # that what follows keeps its time.
            lost_bytes, whole_bytes = (
                run.position - before.end_position,
                before.end_position - before.position,
            )
            is_damage = lost_bytes * before.span.duration > whole_bytes * hole.duration / 4
            is_empty = hole.duration > gap and not is_damage and not any(map(hole.overlap, short_runs))
            if is_empty or hole.duration < -_BACK_SECONDS / 2:
                shift -= hole.duration
        yield run, shift, recorded(run).start + shift
        before = run
