"""Joining a dashcam's files into one take. Such a device writes a file for each lens every minute or so."""

from collections.abc import Container, Hashable, Sequence
from dataclasses import replace
from itertools import pairwise

from app.base.time import ZERO
from app.workflows.importing import clocks, devices, names
from app.workflows.importing.chapters import Recording
from app.workflows.importing.placing import Placed

_SAME_MOMENT_SECONDS = 1  # One lens's file may be opened in the next second.
_MOST_SYNCED_BY_SOUND = 24

Group = list[Placed]  # On one clock.


def with_lenses_joined(groups: Sequence[Group], by_hand: Container[Recording]) -> list[Group]:
    """The groups, with each dashcam's joined into one.

    Files with the same time in their names start together, unless their sound has already synced them. Each
    such set follows the one before.
    """

    def device(group: Group) -> Hashable:
        folders = {names.device_folder(placed.recording.path) for placed in group}
        is_free = all(names.is_timed_by_lens(p.recording.path) and p.recording not in by_hand for p in group)
        return folders.pop() if is_free and len(folders) == 1 else None

    joined: list[Group] = []
    for alike in devices.grouped(groups, device):
        moments = _moments(alike) if len(alike) > 1 and device(alike[0]) else []
        joined += [_end_to_end(moments)] if moments and _are_in_turn(moments) else alike
    return joined


def is_a_dashcams_card(recordings: Sequence[Recording]) -> bool:
    """Whether names alone place all the recordings, and there are too many to be worth syncing by sound."""
    alone = [[Placed(recording)] for recording in recordings]
    return len(alone) > _MOST_SYNCED_BY_SOUND and len(with_lenses_joined(alone, ())) == 1


def _start(group: Group) -> float:
    return min(names.named_time(placed.recording.path) or 0 for placed in group)


def _moments(groups: Sequence[Group]) -> list[Group]:
    moments: list[Group] = []
    for group in sorted(groups, key=_start):
        if not moments or _start(group) - _start(moments[-1]) > _SAME_MOMENT_SECONDS:
            moments.append([])
        earliest = min(placed.offset for placed in group)
        moments[-1] += [
            replace(p, offset=p.offset - earliest) if len(group) > 1 else Placed(p.recording) for p in group
        ]
    return moments


def _are_in_turn(moments: Sequence[Group]) -> bool:
    """Whether the moments follow one another, and no lens has two files at once, as two dashcams would."""
    by_lens = (
        devices.grouped(moment, lambda placed: names.lens(placed.recording.path)) for moment in moments
    )
    return all(
        len({placed.offset for placed in files}) == len(files) for lenses in by_lens for files in lenses
    ) and all(
        clocks.is_after(_start(later) - _start(earlier), min(placed.recording.duration for placed in earlier))
        for earlier, later in pairwise(moments)
    )


def _end_to_end(moments: Sequence[Group]) -> Group:
    placed: Group = []
    start = ZERO
    for moment in moments:
        placed += [replace(one, offset=start + one.offset) for one in moment]
        start += max(one.end for one in moment)
    return placed
