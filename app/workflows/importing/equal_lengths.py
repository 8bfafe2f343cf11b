"""Silent recordings of equal length start together, unless their clocks or names say otherwise."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise

from app.base.time import ZERO
from app.edit.take import Sync
from app.workflows.importing import clocks, devices, names
from app.workflows.importing.chapters import Recording
from app.workflows.importing.placing import Placed, in_sequence

_EQUALLY_LONG_SECONDS = Fraction(1, 5)
_EQUALLY_LONG_FRAMES = 3

Chain = list[Placed]  # One camera's recording, or its recordings end to end.


def started_together(chains: Sequence[Chain]) -> list[list[Placed]]:
    """Groups that each share a clock. A chain that starts with no other is a group by itself."""
    silent = [chain for chain in chains if all(is_silent(placed.recording) for placed in chain)]
    with_sound = [chain for chain in chains if not all(is_silent(placed.recording) for placed in chain)]
    if paired := _paired_by_length(silent):
        return with_sound + paired
    takes = _equally_long(silent)
    for split in (_by_folder, _by_occasion, _by_clock, _with_sequences_apart):
        takes = [part for take in takes for part in split(take)]
    return with_sound + [group for take in takes for group in _side_by_side(take)]


def is_silent(recording: Recording) -> bool:
    return not any(media.tracks for media in recording.chapters)


def _side_by_side(equal: list[Chain]) -> list[list[Placed]]:
    """The chains, all starting at 0. Where their recordings match one for one, each such set is a group."""
    if len(equal) == 1:
        return equal
    chains = [in_sequence(placed.recording for placed in chain) for chain in equal]
    if len({len(chain) for chain in chains}) == 1:
        takes = [list(map(_at_zero, take)) for take in zip(*chains, strict=True)]
        if all(len(_equally_long([[placed] for placed in take])) == 1 for take in takes):
            return takes
    return [[placed for chain in chains for placed in chain]]


def _paired_by_length(chains: Sequence[Chain]) -> list[list[Placed]]:
    """The takes of cameras that were started and stopped together, though some missed a take.

    Empty unless the lengths pair most of each chain's recordings, in one way only and in order.
    """
    if len(chains) < 2 or all(len(chain) == 1 for chain in chains):
        return []
    runs = _equally_long([[_at_zero(placed)] for chain in chains for placed in chain])
    takes = [[placed for (placed,) in run] for run in runs]
    shared = {p.recording: number for number, take in enumerate(takes) if len(take) > 1 for p in take}
    orders = [[shared[p.recording] for p in chain if p.recording in shared] for chain in chains]
    is_clear = (
        all(len(set(order)) == len(order) >= len(c) / 2 for order, c in zip(orders, chains, strict=True))
        and all([n for n in a if n in b] == [n for n in b if n in a] for a, b in combinations(orders, 2))
        and all(len(_by_occasion(run)) == 1 for run in runs)
        and (len(set(shared.values())) > 1 or _are_named_cameras(chains))
    )
    return takes if is_clear else []


def _at_zero(placed: Placed) -> Placed:
    return replace(placed, offset=ZERO, sync=Sync.GIVEN)


def are_equally_long(a: Recording, b: Recording) -> bool:
    return len(_equally_long([[Placed(a)], [Placed(b)]])) == 1


def _equally_long(chains: Sequence[Chain]) -> list[list[Chain]]:
    runs: list[list[Chain]] = []
    for chain in sorted(chains, key=lambda chain: chain[-1].end):
        picture = chain[0].recording.first.picture
        slack = max(_EQUALLY_LONG_SECONDS, _EQUALLY_LONG_FRAMES / picture.rate if picture else ZERO)
        if not runs or chain[-1].end - runs[-1][0][-1].end > slack * len(chain):
            runs.append([])
        runs[-1].append(chain)
    return runs


def _by_folder(equal: list[Chain]) -> list[list[Chain]]:
    """A data set's takes often have one length, and each lies in a folder with the same file names."""
    folders = devices.grouped(equal, lambda chain: names.card_folder(chain[0].recording.path))
    repeated = len({chain[0].recording.path.name for chain in equal}) < len(equal)
    return folders if repeated and all(len(folder) > 1 for folder in folders) else [equal]


def _by_occasion(equal: list[Chain]) -> list[list[Chain]]:
    return _split_by(equal, lambda recording: names.occasion(recording.path))


def _by_clock(equal: list[Chain]) -> list[list[Chain]]:
    firsts = [chain[0].recording for chain in equal]
    stamped = clocks.stamped(firsts) or clocks.stamped([f for f in firsts if f.recorded_at is not None])
    moment_of: dict[Recording, float] = {}
    moment = stamped[0].seconds if stamped else 0.0
    for seconds, recording in stamped:
        moment = seconds if clocks.is_after(seconds - moment, equal[0][-1].end) else moment
        moment_of[recording] = moment
    return _split_by(equal, moment_of.get)


def _with_sequences_apart(equal: list[Chain]) -> list[list[Chain]]:
    """Two days' files can add up to one length by chance, so only names or clocks can pair sequences."""
    stamped = clocks.stamped([chain[0].recording for chain in equal])
    at_once = bool(stamped) and all(
        b.seconds - a.seconds <= clocks.SLACK_SECONDS for a, b in pairwise(stamped)
    )
    if at_once or _are_named_cameras(equal):
        return [equal]
    singles = [chain for chain in equal if len(chain) == 1]
    return [[chain] for chain in equal if len(chain) > 1] + [singles] * bool(singles)


def _are_named_cameras(chains: Sequence[Chain]) -> bool:
    paths = [chain[0].recording.path for chain in chains]
    cameras = {(names.card_folder(path), names.pattern(path), names.label(path)) for path in paths}
    return len(cameras) == len(paths) and sum(map(names.names_a_camera, paths)) > len(paths) / 2


def _split_by(equal: list[Chain], when: Callable[[Recording], Hashable]) -> list[list[Chain]]:
    """Split by `when`, if at least two chains disagree on it.

    It gives None for a recording that does not tell.
    """
    if len({when(chain[0].recording) for chain in equal} - {None}) < 2:
        return [equal]
    return devices.grouped(equal, lambda chain: when(chain[0].recording))
