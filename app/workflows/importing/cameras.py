"""From recordings on one clock to named cameras."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, count, pairwise

from app.workflows.importing import devices, names
from app.workflows.importing.placing import Placed

_TOUCHING_SECONDS = Fraction(1, 20)

CameraRecordings = list[Placed]  # One camera's recordings, in order.


def split_by_camera(group: Sequence[Placed]) -> list[CameraRecordings]:
    """The recordings of each camera. A device that stopped and started again is one camera.

    Identical devices are told apart by their file numbers.
    """
    cameras: list[CameraRecordings] = []
    for alike in devices.grouped(
        group, lambda placed: devices.device_key(placed.sequence_start or placed.recording)
    ):
        alike.sort(key=lambda placed: placed.offset)
        first = alike[0].recording
        never_overlap = all(_follows(earlier, later) for earlier, later in pairwise(alike))
        may_join = never_overlap or names.is_serial(first.path) or bool(first.first.device)
        identical: list[CameraRecordings] = []
        for placed in alike:
            if free := [other for other in identical if may_join and _follows(other[-1], placed)]:
                number = names.counter(placed.recording.path)
                min(free, key=lambda other: abs(names.counter(other[-1].recording.path) - number)).append(
                    placed
                )
            else:
                identical.append([placed])
        cameras += identical
    return cameras


def camera_names(cameras: Sequence[CameraRecordings], given: Sequence[str] = ()) -> list[str]:
    """Each camera is named after its first file or, if that name is generic, after a folder of its own.

    The first cameras may have been `given` their names already.
    """
    paths = [camera[0].recording.path for camera in cameras]
    folders, stems = Counter(map(names.card_folder, paths)), Counter(path.stem for path in paths)
    enclosing = {parent for folder in folders for parent in folder.parents}
    chosen = dict.fromkeys(given)
    for camera, path in list(zip(cameras, paths, strict=True))[len(given) :]:
        folder = names.card_folder(path)
        vague = names.is_serial(path) or len(camera) > 1 or stems[path.stem] > 1
        has_own_folder = (
            folders[folder] == 1 and folder not in enclosing and (len(cameras) > 1 or len(camera) > 1)
        )
        in_one_folder = all(names.card_folder(p.recording.path).name == folder.name for p in camera)
        if vague and has_own_folder and folder.name and in_one_folder:
            wanted = folder.name
        else:
            wanted = _shared_name(camera) or path.stem
        wanted = wanted.encode(errors="replace").decode()  # A file name need not be valid Unicode.
        choices = chain([wanted], (f"{wanted} {number}" for number in count(2)))
        chosen[next(name for name in choices if name not in chosen)] = None
    return list(chosen)


def _shared_name(camera: CameraRecordings) -> str:
    """What the names have in common, where they also name takes: front, of front_take1 or of intro_front."""
    paths = [placed.recording.path for placed in camera]
    stems = {names.without_take(path.stem) for path in paths}
    if len(paths) > 1 and len(stems) == 1:
        return stems.pop()
    if len({names.pattern(path) for path in paths}) == 1 or any(map(names.is_serial, paths)):
        return ""
    return " ".join(word for word in names.words(paths[0]) if all(word in names.words(p) for p in paths))


def _follows(earlier: Placed, later: Placed) -> bool:
    return earlier.end <= later.offset + _TOUCHING_SECONDS
