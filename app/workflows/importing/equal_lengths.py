"""Silent footage of equal length starts together, unless its clocks or names speak against that."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from itertools import pairwise

from app.base.time import ZERO
from app.workflows.importing import clocks, devices, names
from app.workflows.importing.chapters import Footage
from app.workflows.importing.placing import Placed, in_sequence

_EQUALLY_LONG_SECONDS = Fraction(1, 5)
_EQUALLY_LONG_FRAMES = 3

Reel = list[Placed]  # One camera's recording, or its recordings end to end.


def started_together(reels: Sequence[Reel]) -> list[list[Placed]]:
    """Groups on one clock each. A reel that starts with no other is a group by itself."""
    silent = [reel for reel in reels if all(is_silent(placed.footage) for placed in reel)]
    takes = _equally_long(silent)
    for parted in (_by_folder, _by_occasion, _by_clock, _with_sequences_apart):
        takes = [part for take in takes for part in parted(take)]
    with_sound = [reel for reel in reels if not all(is_silent(placed.footage) for placed in reel)]
    return with_sound + [_side_by_side(take) for take in takes]


def is_silent(footage: Footage) -> bool:
    return not any(media.tracks for media in footage.chapters)


def _side_by_side(take: list[Reel]) -> list[Placed]:
    """Without the doubts that they had while each was alone."""
    return take[0] if len(take) == 1 else [p for reel in take for p in in_sequence(p.footage for p in reel)]


def _equally_long(reels: Sequence[Reel]) -> list[list[Reel]]:
    runs: list[list[Reel]] = []
    for reel in sorted(reels, key=lambda reel: reel[-1].end):
        picture = reel[0].footage.first.picture
        slack = max(_EQUALLY_LONG_SECONDS, _EQUALLY_LONG_FRAMES / picture.rate if picture else ZERO)
        if not runs or reel[-1].end - runs[-1][0][-1].end > slack * len(reel):
            runs.append([])
        runs[-1].append(reel)
    return runs


def _by_folder(equal: list[Reel]) -> list[list[Reel]]:
    """A data set's takes are often all one length, each a folder of the same cameras."""
    folders = devices.grouped(equal, lambda reel: names.card_folder(reel[0].footage.path))
    repeated = len({reel[0].footage.path.name for reel in equal}) < len(equal)
    return folders if repeated and all(len(folder) > 1 for folder in folders) else [equal]


def _by_occasion(equal: list[Reel]) -> list[list[Reel]]:
    return _parted(equal, lambda footage: names.occasion(footage.path) or None)


def _by_clock(equal: list[Reel]) -> list[list[Reel]]:
    firsts = [reel[0].footage for reel in equal]
    stamped = clocks.stamped(firsts) or clocks.stamped([f for f in firsts if f.recorded_at is not None])
    moment_of: dict[Footage, float] = {}
    moment = stamped[0].seconds if stamped else 0.0
    for seconds, footage in stamped:
        moment = seconds if clocks.is_after(seconds - moment, equal[0][-1].end) else moment
        moment_of[footage] = moment
    return _parted(equal, moment_of.get)


def _with_sequences_apart(equal: list[Reel]) -> list[list[Reel]]:
    """Two days' files add up to one length easily, so sequences need names or clocks that pair them."""
    stamped = clocks.stamped([reel[0].footage for reel in equal])
    at_once = bool(stamped) and all(
        b.seconds - a.seconds <= clocks.SLACK_SECONDS for a, b in pairwise(stamped)
    )
    if at_once or _are_named_cameras(equal):
        return [equal]
    singles = [reel for reel in equal if len(reel) == 1]
    return [[reel] for reel in equal if len(reel) > 1] + [singles] * bool(singles)


def _are_named_cameras(reels: Sequence[Reel]) -> bool:
    paths = [reel[0].footage.path for reel in reels]
    cameras = {(names.card_folder(path), names.pattern(path), names.label(path)) for path in paths}
    return len(cameras) == len(paths) and sum(map(names.names_a_camera, paths)) > len(paths) / 2


def _parted(equal: list[Reel], when: Callable[[Footage], Hashable]) -> list[list[Reel]]:
    """Only if two of them disagree. `when` is None for one that does not tell."""
    if len({when(reel[0].footage) for reel in equal} - {None}) < 2:
        return [equal]
    return devices.grouped(equal, lambda reel: when(reel[0].footage))
