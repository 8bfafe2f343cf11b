"""What to make of recordings that neither sound nor timecode ties to any other."""

from collections.abc import Sequence
from fractions import Fraction

from app.base.time import ZERO
from app.media.sync.evidence import Doubt
from app.workflows.importing import devices, names
from app.workflows.importing.placing import Placed, in_sequence

_EQUALLY_LONG_SECONDS = Fraction(1, 5)
_EQUALLY_LONG_FRAMES = 3
# With any other doubt there is a sign of shared sound.
_NOTHING_SHARED = frozenset({"", Doubt.NO_SOUND, Doubt.SILENT, Doubt.SHORT, Doubt.UNRELATED})


def tie_up(alone: Sequence[Placed]) -> list[list[Placed]]:
    """Groups on one clock each: sequences, files that start together, and what is left, singly."""
    groups: list[list[Placed]] = []
    # From the strongest evidence to the weakest. Files that an editor exported have clocks that follow too.
    for rule in (_numbered_in_turn, _equally_long, _clocks_follow):
        groups += [group for group in rule(alone) if len(group) > 1]
        taken = {placed.footage for group in groups for placed in group}
        alone = [placed for placed in alone if placed.footage not in taken]
    return groups + [[placed] for placed in alone]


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


def _equally_long(alone: Sequence[Placed]) -> list[list[Placed]]:
    runs: list[list[Placed]] = []
    silent = (placed.footage for placed in alone if not any(m.tracks for m in placed.footage.chapters))
    for footage in sorted(silent, key=lambda footage: footage.duration):
        picture = footage.first.picture
        slack = max(_EQUALLY_LONG_SECONDS, _EQUALLY_LONG_FRAMES / picture.rate if picture else ZERO)
        if runs and footage.duration - runs[-1][0].footage.duration <= slack:
            runs[-1].append(Placed(footage))
        else:
            runs.append([Placed(footage)])
    return [take for run in runs for take in _by_take(run)]


def _by_take(equal: list[Placed]) -> list[list[Placed]]:
    """A data set's takes are often all one length, each a folder of the same cameras."""
    folders = devices.grouped(equal, lambda placed: names.card_folder(placed.footage.path))
    repeated = len({placed.footage.path.name for placed in equal}) < len(equal)
    return folders if repeated and all(len(folder) > 1 for folder in folders) else [equal]
