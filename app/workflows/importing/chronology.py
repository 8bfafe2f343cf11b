"""The order in which blocks were recorded, as far as counters, names and clocks tell."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from statistics import median

import numpy as np

from app.workflows.importing import clocks, devices, names
from app.workflows.importing.blocks import Block, videos_in
from app.workflows.importing.chapters import Recording
from app.workflows.importing.equal_lengths import are_equally_long
from app.workflows.importing.identities import Devices
from app.workflows.importing.placing import Placed
from app.workflows.importing.unsynced import NOTHING_SHARED

_UNSET_CLOCK_SECONDS = 14 * 86400  # Clocks that are further apart may as well never have been set.
_WRAPPED_COUNTER = 5000  # Numbers so far apart have probably passed 9999 and begun again.
_HOUR, _PRESET_SECONDS = 3600, 4  # Timecode that was never set starts on the hour, or 3.6 s after it.


class Chronology:
    """Blocks are known by their indices. Weaker evidence is ignored where it contradicts stronger."""

    def __init__(self, blocks: Sequence[Block], device_of: Devices, known_order: Sequence[int] = ()) -> None:
        self._blocks = blocks
        self._before = np.zeros((len(blocks), len(blocks)), bool)
        index = {placed.recording: number for number, block in enumerate(blocks) for placed in block}
        by_device = devices.grouped(device_of, device_of.get)
        self._read_clocks(by_device, device_of)
        sequences = [[p.previous, p.recording] for block in blocks for p in block if p.previous in index]

        self.put_in_order(known_order)
        for run in [*map(_by_counter, by_device), *sequences]:
            self.put_in_order(index[recording] for recording in run if recording)
        self._order_by_names()
        for run in [*map(_by_clock, by_device), *map(_by_number, by_device)]:
            self.put_in_order(index[recording] for recording in run)
        self._order_by_clocks()

    def put_in_order(self, blocks: Iterable[int]) -> None:
        for a, b in pairwise(blocks):
            if a != b and not self.are_apart([a], [b]):
                self._put_before([a], [b])

    def _put_before(self, these: Sequence[int], those: Sequence[int]) -> None:
        earlier, later = self._before[:, these].any(axis=1), self._before[those, :].any(axis=0)
        earlier[these], later[those] = True, True
        self._before[np.ix_(earlier, later)] = True

    def are_apart(self, these: Sequence[int], those: Sequence[int]) -> bool:
        """Whether each of these is known to be before or after each of those."""
        return bool((self._before[np.ix_(these, those)] | self._before[np.ix_(those, these)].T).all())

    def ordered(self, blocks: Sequence[int]) -> list[int]:
        """Those that nothing orders stay as given."""
        before = self._before[np.ix_(blocks, blocks)]
        waiting_for, order = before.sum(axis=0), []
        for _ in blocks:
            first = int(np.flatnonzero(waiting_for == 0)[0])
            waiting_for -= before[first]
            waiting_for[first] = -1
            order.append(blocks[first])
        return order

    def lag(self, a: int, b: int) -> float | None:
        """Where b's clock starts on a's, to a second or two, by devices whose clocks other takes compare."""
        found = [
            b_zero + self._skews[one, other] - a_zero
            for (one, a_zero), (other, b_zero) in product(self._zeros[a].items(), self._zeros[b].items())
            if (one, other) in self._skews
        ]
        return _agreed(found) if found else None

    def _read_clocks(self, by_device: list[list[Recording]], device_of: Devices) -> None:
        """What each device's clock read as each block began, and how far the clocks are from one another."""
        times = {
            recording: seconds
            for stamped in map(clocks.stamped, by_device)
            if len({seconds for seconds, _ in stamped}) == len(stamped)  # Or the clock is not running.
            for seconds, recording in stamped
        }
        self._zeros = [
            {
                device_of[p.recording]: times[p.recording] - float(p.offset)
                for p in block
                if p.recording in times
            }
            for block in self._blocks
        ]
        skews: dict[tuple[Hashable, Hashable], list[float]] = defaultdict(list)
        for zeros in self._zeros:
            for one, other in product(zeros, zeros):
                skews[one, other].append(zeros[one] - zeros[other])
        self._skews = {pair: skew for pair, found in skews.items() if (skew := _agreed(found)) is not None}

    def _order_by_names(self) -> None:
        named: dict[names.Occasion, list[int]] = defaultdict(list)
        for number, block in enumerate(self._blocks):
            for occasion in {names.occasion(p.recording.path) for p in videos_in(block) or block}:
                if occasion:
                    named[occasion].append(number)
        for earlier, later in pairwise(sorted(named)):
            these, those = named[earlier], [number for number in named[later] if number not in named[earlier]]
            if earlier.words == later.words and not self._before[np.ix_(those, these)].any():
                self._put_before(these, those)

    def _order_by_clocks(self) -> None:
        for a, b in self._open_pairs():
            if (lag := self.lag(a, b)) is not None:
                start, end = min(p.offset for p in self._blocks[a]), max(p.end for p in self._blocks[a])
                later_by = lag + float(min(placed.offset for placed in self._blocks[b]) - start)
                is_before = clocks.is_after(later_by, end - start)
            else:
                is_before = _is_before_by_own_clocks(self._blocks[a], self._blocks[b])
            if is_before:
                self.put_in_order((a, b))

    def _open_pairs(self) -> Iterator[tuple[int, int]]:
        """Blocks with clocks that are not yet ordered. Neighbours come first, which settles most others."""
        times = {
            number: time
            for number, block in enumerate(self._blocks)
            for placed in block
            if (time := placed.recording.recorded_at or placed.recording.first.timecode) is not None
        }
        timed = np.array(sorted(times, key=times.__getitem__), int)
        yield from (pair for pair in pairwise(timed.tolist()) if not self.are_apart(pair[:1], pair[1:]))
        for a in timed.tolist():
            is_open = ~(self._before[a, timed] | self._before[timed, a])
            yield from ((a, b) for b in timed[is_open].tolist() if a != b)


def _agreed(seconds: list[float]) -> float | None:
    """None if most readings disagree, as after a clock was reset."""
    near = [one for one in seconds if abs(one - median(seconds)) <= clocks.SLACK_SECONDS]
    return sum(near) / len(near) if len(near) > len(seconds) / 2 else None


def _by_counter(of_device: list[Recording]) -> list[Recording]:
    """A counter outranks the device's clock, which may reset when a battery is changed."""
    paths = [recording.path for recording in of_device]
    if not all(map(names.is_serial, paths)) or any(names.named_time(path) for path in paths):
        return []
    if len({path.name for path in paths}) < len(paths):  # The card was emptied, and it counted afresh.
        return []
    if len({names.card_folder(path) for path in paths}) == 1 and all(map(names.is_on_card, paths)):
        return devices.in_recorded_order(of_device)
    counters = [names.counter(path) for path in paths]
    if max(counters) - min(counters) > _WRAPPED_COUNTER:
        return []
    return sorted(of_device, key=lambda one: (names.counter(one.path), names.recording_order(one.path)))


def _by_clock(of_device: list[Recording]) -> list[Recording]:
    stamped = clocks.stamped(of_device)
    return [one.recording for one in stamped] if len({one.seconds for one in stamped}) == len(stamped) else []


def _by_number(of_device: list[Recording]) -> list[Recording]:
    """As in front1 and front2, or in folders called 1 and 2."""
    if len({names.without_numbers(str(recording.path)) for recording in of_device}) > 1:
        return []
    return sorted(of_device, key=lambda recording: names.natural_order(str(recording.path)))


def _is_before_by_own_clocks(a: Block, b: Block) -> bool:
    """By clocks that nothing has checked."""
    votes = []
    for one, other in product(a, b):
        if stamped := clocks.stamped([one.recording, other.recording]):
            gap = stamped[1].seconds - stamped[0].seconds
            is_after = stamped[0].recording is one.recording and clocks.is_after(gap, one.recording.duration)
            votes.append(is_after and _are_believable(one, other, gap, is_loose=len(a) + len(b) == 2))
    return sum(votes) > len(votes) / 2


def _are_believable(one: Placed, other: Placed, gap: float, *, is_loose: bool) -> bool:
    """Whether the clocks are more likely right than the two are cameras of one take."""
    pair = a, b = one.recording, other.recording
    if any(placed.doubt not in NOTHING_SHARED for placed in (one, other)):
        return False
    if any(r.recorded_at is None and (r.first.timecode or 0) % _HOUR < _PRESET_SECONDS for r in pair):
        return False
    named = [names.is_named_as_a_camera(recording.path) for recording in pair]
    if all(named):
        return names.words(a.path) == names.words(b.path)
    if one.is_heard and other.is_heard:
        return True
    if (names.card_folder(a.path), a.first.device) == (names.card_folder(b.path), b.first.device):
        return not any(named)
    is_a_rig = are_equally_long(a, b) or all(names.names_a_camera(recording.path) for recording in pair)
    return is_loose and not is_a_rig and not any(named) and gap < _UNSET_CLOCK_SECONDS
