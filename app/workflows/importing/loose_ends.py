"""What to make of recordings that neither sound nor timecode ties to any other."""

from collections.abc import Sequence
from itertools import pairwise

from app.media.sync.evidence import Doubt
from app.workflows.importing import clocks, devices, names
from app.workflows.importing.equal_lengths import is_silent, started_together
from app.workflows.importing.placing import Placed, in_sequence

# With any other doubt there is a sign of shared sound.
_NOTHING_SHARED = frozenset({"", Doubt.NO_SOUND, Doubt.SILENT, Doubt.SHORT, Doubt.UNRELATED})


def tie_up(alone: Sequence[Placed]) -> list[list[Placed]]:
    """Groups on one clock each: sequences, files that start together, and what is left, singly."""
    groups: list[list[Placed]] = []
    # From the strongest evidence to the weakest. Equal length is weaker than any of these.
    for rule in (_numbered_in_turn, _clocks_follow, _clocks_touch):
        groups += [group for group in rule(alone) if len(group) > 1]
        taken = {placed.footage for group in groups for placed in group}
        alone = [placed for placed in alone if placed.footage not in taken]
    return started_together(groups + [[placed] for placed in alone])


def _numbered_in_turn(alone: Sequence[Placed]) -> list[list[Placed]]:
    sequences = []
    for alike in devices.grouped(alone, lambda placed: devices.make(placed.footage)):
        recordings = [placed.footage for placed in alike]
        sound_alike = any(placed.doubt not in _NOTHING_SHARED for placed in alike)
        if devices.surely_one_device(recordings) or devices.numbered_in_turn(
            recordings, sound_alike=sound_alike
        ):
            sequences.append(in_sequence(devices.in_recorded_order(recordings)))
    return sequences


def _clocks_follow(alone: Sequence[Placed]) -> list[list[Placed]]:
    by_make = devices.grouped((placed.footage for placed in alone), devices.make)
    return [
        in_sequence(devices.in_recorded_order(alike))
        for alike in by_make
        if devices.clocks_follow(alike) and not any(names.is_a_take(footage.path) for footage in alike)
    ]


def _clocks_touch(alone: Sequence[Placed]) -> list[list[Placed]]:
    """Silent files that were renamed, where each starts by the clock just as the last one ends."""
    renamed = (
        footage
        for footage in (placed.footage for placed in alone)
        if is_silent(footage) and not names.names_a_camera(footage.path) and not names.is_a_take(footage.path)
    )
    by_device = devices.grouped(
        renamed, lambda footage: (names.card_folder(footage.path), footage.first.device)
    )
    return [
        in_sequence(footage for _, footage in stamped)
        for stamped in map(clocks.stamped, by_device)
        if all(_touch(*pair) for pair in pairwise(stamped))
    ]


def _touch(earlier: clocks.Stamped, later: clocks.Stamped) -> bool:
    step, duration = later.seconds - earlier.seconds, earlier.footage.duration
    return clocks.is_after(step, duration) and step <= duration + clocks.SLACK_SECONDS
