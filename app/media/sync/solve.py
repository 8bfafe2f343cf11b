"""Turns links between pairs into one position for each recording, and throws out links that contradict."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.media.sync.findings import Link

_LOOP_SECONDS = 0.05  # Sound from different places reaches the microphones at different times.
_USUAL_DRIFT = 1e-4
_TRAVEL_SECONDS = 0.01  # How much even exact links usually disagree, because of those travel times.
_DEVICE_OVERLAP_SECONDS = 1.0  # A file's sound may run on a little into the next file.


@dataclass(frozen=True)
class Position:
    group: int  # The index of the group's first recording.
    offset: float = 0.0
    drift: float = 0.0

    def at(self, source_time: float) -> float:
        return self.offset + source_time * (1 + self.drift)


def solve(
    links: Sequence[Link], seconds: Sequence[float], clocks: Sequence[int]
) -> tuple[list[Position], list[Link]]:
    """Each recording's position, and the links that were kept. Recordings from one device share a clock."""
    kept = sorted(links, key=lambda link: -link.strength)
    while True:
        groups, tree = _spanning_forest(kept, len(seconds))
        positions = _positions(kept, groups, clocks)
        loop = _broken_loop(kept, tree, positions, groups, clocks) or _device_clash(
            tree, positions, seconds, clocks
        )
        if not loop:
            return positions, kept
        # Any link of the loop may be the false one. Only those far stronger than the weakest are spared.
        weakest = min(link.strength for link in loop)
        kept = [link for link in kept if link not in loop or link.strength > 3 * weakest]


def _spanning_forest(links: list[Link], count: int) -> tuple[list[int], list[Link]]:
    """Each recording's group, and the earliest links that hold the groups together."""
    groups, tree = list(range(count)), []
    for link in links:
        low, high = sorted(groups[index] for index in link.pair)
        if low != high:
            groups = [low if group == high else group for group in groups]
            tree.append(link)
    return groups, tree


def _positions(links: list[Link], groups: list[int], clocks: Sequence[int]) -> list[Position]:
    positions = [Position(group) for group in groups]
    for group in {groups[link.pair[0]] for link in links}:
        members = [index for index, its_group in enumerate(groups) if its_group == group]
        inside = [link for link in links if groups[link.pair[0]] == group]
        for index, position in zip(members, _least_squares(inside, members, clocks), strict=True):
            positions[index] = position
    return positions


def _least_squares(links: list[Link], members: list[int], clocks: Sequence[int]) -> list[Position]:
    """The unknowns are an offset for each recording and a drift for each clock. The first of each is 0."""
    its_clocks = list(dict.fromkeys(clocks[index] for index in members))
    offset = {index: column for column, index in enumerate(members)}
    drift = {index: len(members) + its_clocks.index(clocks[index]) for index in members}
    size = len(members) + len(its_clocks)
    rows, targets = [], []
    for link in links:
        (a, b), fit = link.pair, link.fit
        lag, offset_row, drift_row = fit.line.lag(fit.middle), np.zeros(size), np.zeros(size)
        offset_row[[offset[b], offset[a], drift[b], drift[a]]] = 1, -1, fit.middle, -(fit.middle + lag)
        drift_row[[drift[b], drift[a]]] = 1, -(1 + fit.line.drift)
        lag_error = _TRAVEL_SECONDS + 20 * fit.error_seconds
        # Where nothing measures drift, the two clocks are taken to run alike.
        drift_error = (
            min(4 * fit.error_seconds / fit.span_seconds, _USUAL_DRIFT) if fit.span_seconds else _USUAL_DRIFT
        )
        rows += [offset_row / lag_error, drift_row / drift_error]
        targets += [lag / lag_error, fit.line.drift / drift_error]
    free = np.delete(np.arange(size), [0, len(members)])
    values = np.zeros(size)
    values[free] = np.linalg.lstsq(np.array(rows)[:, free], np.array(targets))[0]
    return [Position(members[0], float(values[offset[i]]), float(values[drift[i]])) for i in members]


def _broken_loop(
    links: list[Link], tree: list[Link], positions: list[Position], groups: list[int], clocks: Sequence[int]
) -> list[Link]:
    """The links of a loop that does not close, if there is one."""
    # A fit spreads one loop's error over its links, so each is allowed only a part of the whole.
    misfitting = [
        link for link in links if _misfit(link, positions) > _LOOP_SECONDS / 2 + link.fit.error_seconds
    ]
    if not misfitting:
        return []
    group = groups[misfitting[0].pair[0]]
    spare = [link for link in links if groups[link.pair[0]] == group and link not in tree]
    if not spare:  # With no loop, the conflict is between the drifts of one device's recordings.
        return misfitting
    by_tree = _positions(tree, groups, clocks)
    worst = max(spare, key=lambda link: _misfit(link, by_tree))
    return [worst, *_path(tree, *worst.pair)]


def _misfit(link: Link, positions: list[Position]) -> float:
    a, b = (positions[index] for index in link.pair)
    ends = [link.fit.middle + side * link.fit.span_seconds for side in (-0.5, 0.5)]
    return max(abs(a.at(time + link.fit.line.lag(time)) - b.at(time)) for time in ends)


def _device_clash(
    tree: list[Link], positions: list[Position], seconds: Sequence[float], clocks: Sequence[int]
) -> list[Link]:
    """The links that make one device record two things at once, if any do."""
    by_device = defaultdict(list)
    for index in sorted(range(len(positions)), key=lambda index: positions[index].offset):
        by_device[positions[index].group, clocks[index]].append(index)
    for indices in by_device.values():
        for first, second in pairwise(indices):
            if positions[first].at(seconds[first]) - positions[second].offset > _DEVICE_OVERLAP_SECONDS:
                return _path(tree, first, second)
    return []


def _path(tree: list[Link], start: int, end: int) -> list[Link]:
    paths: dict[int, list[Link]] = {start: []}
    while end not in paths:
        for link in tree:
            for near, far in (link.pair, link.pair[::-1]):
                if near in paths and far not in paths:
                    paths[far] = [*paths[near], link]
    return paths[end]
