"""Recordings in groups that each share a clock, by the evidence or by what the user says."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction

from app.base.progress import OnProgress
from app.base.time import ZERO
from app.workflows.importing import devices, names, placing
from app.workflows.importing.chapters import Recording
from app.workflows.importing.dashcams import is_a_dashcams_card, with_lenses_joined
from app.workflows.importing.placing import Placed
from app.workflows.importing.unsynced import group_unsynced

Groups = list[list[Placed]]


class Order(Enum):
    FIND_OUT = auto()
    TOGETHER = auto()
    ONE_AFTER_ANOTHER = auto()
    SEPARATE = auto()  # Find out, and take whatever cannot be lined up as a take of its own.


def by_evidence(
    recordings: Sequence[Recording],
    by_hand: Container[Recording],
    on_progress: OnProgress,
    old: Container[Recording] = (),
) -> Groups:
    """A recording in `by_hand` is only synced, and is put in no sequence."""
    if sum(one not in by_hand for one in recordings) > 1 and not is_a_dashcams_card(recordings):
        found = placing.lined_up(recordings, by_hand, on_progress, old)
    else:
        found = [[Placed(recording)] for recording in recordings]
    found = with_lenses_joined(found, by_hand)
    loose = [group[0] for group in found if len(group) == 1 and group[0].recording not in by_hand]
    return [group for group in found if len(group) > 1 or group[0].recording in by_hand] + group_unsynced(
        loose
    )


def together(recordings: Sequence[Recording], by_hand: Mapping[Recording, Fraction]) -> Groups:
    """All start together, or each take's do where the names give several takes of several cameras."""
    takes = devices.grouped(recordings, lambda recording: names.occasion(recording.path))
    are_named = all(names.occasion(take[0].path) for take in takes)
    if not are_named or max(sum(bool(one.first.picture) for one in take) for take in takes) < 2:
        takes = [list(recordings)]
    return [[Placed(recording, by_hand.get(recording, ZERO)) for recording in take] for take in takes]


def one_after_another(
    recordings: Sequence[Recording], by_hand: Container[Recording], on_progress: OnProgress
) -> Groups:
    """A recorder's file stays out of the sequence, and is synced with the whole of it."""
    rest = [recording for recording in recordings if recording not in by_hand]
    chained = [recording for recording in rest if recording.first.picture] or rest
    whole = Recording(tuple(media for recording in chained for media in recording.chapters))
    others = [recording for recording in recordings if recording not in chained]

    def parts(placed: Placed) -> list[Placed]:
        if placed.recording is not whole:
            return [placed]
        clock = placed.clips[0]
        return [
            replace(
                part, offset=clock.to_take_time(part.offset), drift_ppm=placed.drift_ppm, sync=placed.sync
            )
            for part in placing.in_sequence(chained)
        ]

    groups = by_evidence([whole] * bool(chained) + others, by_hand, on_progress)
    return [[part for placed in group for part in parts(placed)] for group in groups]
