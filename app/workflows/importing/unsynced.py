"""Grouping the recordings that neither sound nor timecode could sync with any other."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from app.media.sync.findings import Doubt
from app.workflows.importing import clocks, devices, names
from app.workflows.importing.equal_lengths import is_silent, started_together
from app.workflows.importing.placing import Placed, in_sequence

# With any other doubt there is a sign of shared sound.
NOTHING_SHARED = frozenset({"", Doubt.NO_SOUND, Doubt.SILENT, Doubt.SHORT, Doubt.UNRELATED})


def group_unsynced(alone: Sequence[Placed]) -> list[list[Placed]]:
    """Groups that each share a clock: sequences, files that start together, and each remaining one alone."""
    groups: list[list[Placed]] = []
    doubts = {placed.recording: placed.doubt for placed in alone}
    # From the strongest evidence to the weakest. Equal length is weaker than any of these.
    for rule in (_numbered_in_turn, _clocks_follow, _clocks_touch):
        groups += [group for group in rule(alone) if len(group) > 1]
        taken = {placed.recording for group in groups for placed in group}
        alone = [placed for placed in alone if placed.recording not in taken]
    groups = [[replace(placed, doubt=doubts[placed.recording]) for placed in group] for group in groups]
    return started_together(groups + [[placed] for placed in alone])


def _numbered_in_turn(alone: Sequence[Placed]) -> list[list[Placed]]:
    sequences = []
    for alike in devices.grouped(alone, lambda placed: devices.device_key(placed.recording)):
        recordings = [placed.recording for placed in alike]
        sound_alike = any(placed.doubt not in NOTHING_SHARED for placed in alike)
        if devices.is_certainly_one_device(recordings) or devices.are_numbered_consecutively(
            recordings, sound_alike=sound_alike
        ):
            sequences.append(in_sequence(devices.in_recorded_order(recordings)))
    return sequences


def _clocks_follow(alone: Sequence[Placed]) -> list[list[Placed]]:
    by_device = devices.grouped((placed.recording for placed in alone), devices.device_key)
    return [
        in_sequence(devices.in_recorded_order(alike))
        for alike in by_device
        if devices.clocks_follow(alike) and not any(names.is_a_take(recording.path) for recording in alike)
    ]


def _clocks_touch(alone: Sequence[Placed]) -> list[list[Placed]]:
    """Silent files that were renamed, where each starts by the clock just as the last one ends."""
    renamed = (
        recording
        for recording in (placed.recording for placed in alone)
        if is_silent(recording)
        and not names.names_a_camera(recording.path)
        and not names.is_a_take(recording.path)
    )
    by_device = devices.grouped(
        renamed, lambda recording: (names.card_folder(recording.path), recording.first.device)
    )
    return [
        in_sequence(recording for _, recording in stamped)
        for stamped in map(clocks.stamped, by_device)
        if all(_touch(*pair) for pair in pairwise(stamped))
    ]


def _touch(earlier: clocks.Stamped, later: clocks.Stamped) -> bool:
    step, duration = later.seconds - earlier.seconds, earlier.recording.duration
    return clocks.is_after(step, duration) and step <= duration + clocks.SLACK_SECONDS
