"""From recordings on one clock to named cameras."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, count, pairwise

from app.workflows.importing import devices, names
from app.workflows.importing.placing import Placed

_TOUCHING_SECONDS = Fraction(1, 20)

Angle = list[Placed]  # One camera's recordings, in order.


def as_angles(group: Sequence[Placed]) -> list[Angle]:
    """A device that stopped and started again is one camera. Its twin is told apart by its numbers."""
    angles: list[Angle] = []
    for alike in devices.grouped(group, lambda placed: devices.make(placed.sequence_start or placed.footage)):
        alike.sort(key=lambda placed: placed.offset)
        first = alike[0].footage
        never_overlap = all(_follows(earlier, later) for earlier, later in pairwise(alike))
        may_join = never_overlap or names.is_serial(first.path) or bool(first.first.device)
        twins: list[Angle] = []
        for placed in alike:
            if free := [twin for twin in twins if may_join and _follows(twin[-1], placed)]:
                number = names.counter(placed.footage.path)
                min(free, key=lambda twin: abs(names.counter(twin[-1].footage.path) - number)).append(placed)
            else:
                twins.append([placed])
        angles += twins
    return angles


def camera_names(angles: Sequence[Angle]) -> list[str]:
    """A camera is named after its first file or, where that tells little, after a folder of its own."""
    paths = [angle[0].footage.path for angle in angles]
    folders, stems = Counter(map(names.card_folder, paths)), Counter(path.stem for path in paths)
    enclosing = {parent for folder in folders for parent in folder.parents}
    chosen: dict[str, None] = {}
    for angle, path in zip(angles, paths, strict=True):
        folder = names.card_folder(path)
        vague = names.is_serial(path) or len(angle) > 1 or stems[path.stem] > 1
        has_own_folder = (
            folders[folder] == 1 and folder not in enclosing and (len(angles) > 1 or len(angle) > 1)
        )
        wanted = folder.name if vague and has_own_folder and folder.name else path.stem
        wanted = wanted.encode(errors="replace").decode()  # A file name need not be valid Unicode.
        choices = chain([wanted], (f"{wanted} {number}" for number in count(2)))
        chosen[next(name for name in choices if name not in chosen)] = None
    return list(chosen)


def _follows(earlier: Placed, later: Placed) -> bool:
    return earlier.end <= later.offset + _TOUCHING_SECONDS
