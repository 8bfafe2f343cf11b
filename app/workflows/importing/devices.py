"""What names, tags and clocks tell about which recordings came from one device."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise

from app.workflows.importing import clocks, names
from app.workflows.importing.chapters import Recording

_MOST_CAMERAS_IN_A_RIG = 24
# The share of files that may seem to overlap the next. A slow-motion file does, since it plays for longer
# than it took to film.
_SLOW_MOTION_SHARE = 0.1
_MOST_TWINS, _TWINS_UNEVENNESS = 4, 1.5
NEAR_NUMBERS = 20  # Photographs and deleted files use up numbers too.


def grouped[Item](items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def connected[Item](items: Sequence[Item], keys: Callable[[Item], Iterable[Hashable]]) -> list[list[Item]]:
    """Groups in which the items share a key, directly or through others."""
    leaders = list(range(len(items)))
    first_with: dict[Hashable, int] = {}

    def leader(index: int) -> int:
        while leaders[index] != index:
            index = leaders[index]
        return index

    for index, item in enumerate(items):
        for key in keys(item):
            low, high = sorted((leader(index), leader(first_with.setdefault(key, index))))
            leaders[high] = low
    return [[items[index] for index in group] for group in grouped(range(len(items)), leader)]


def device_key(recording: Recording) -> Hashable:
    """A key that is equal for the recordings of one device, and perhaps for those of an identical one."""
    path, picture = recording.path, recording.first.picture
    if names.is_serial(path) or names.is_timed_by_lens(path):
        kind: Hashable = names.pattern(path)
    elif recording.first.device:
        kind = None  # The files were renamed.
    else:
        kind = names.pattern(path), picture and (picture.width, picture.height)
    return names.device_folder(path), recording.first.device, kind, names.label(path), not picture


def in_recorded_order(recordings: Sequence[Recording]) -> list[Recording]:
    """Files on a card go by number, because an action camera's clock resets when its battery is changed."""
    by_name = sorted(recordings, key=lambda recording: names.recording_order(recording.path))
    return (
        by_name
        if _is_a_card(recordings)
        else [recording for _, recording in clocks.stamped(by_name)] or by_name
    )


def most_side_by_side(by_device: Sequence[Sequence[Recording]]) -> int:
    """The most devices that are laid out like one take's cameras: in one folder, or in sibling folders."""
    folders = Counter(names.card_folder(alike[0].path) for alike in by_device)
    places = Counter(folder if folders[folder] > 1 else folder.parent for folder in folders.elements())
    return max(places.values(), default=0)


def is_certainly_one_device(alike: Sequence[Recording]) -> bool:
    """Whether recordings with one `device_key` certainly follow one another, so that sync can skip them."""
    many = len(alike) > _MOST_CAMERAS_IN_A_RIG
    # With only a few files, overlapping ones can seem consecutive by chance if their stamps are read as end
    # times.
    overlapping = _overlapping_share(alike, or_by_ends=many)
    if overlapping is None:
        return _is_a_card(alike) or (many and _are_serial(alike))
    return overlapping <= _SLOW_MOTION_SHARE and (_is_a_card(alike) or many)


def by_counter(alike: Sequence[Recording]) -> list[list[Recording]]:
    """Recordings with one `device_key`, split where identical cameras seem to share a folder.

    Such cameras number their files from different starts, and film for about as long as each other.
    """
    runs: list[list[Recording]] = []
    for recording in sorted(alike, key=lambda recording: names.counter(recording.path)):
        if not runs or names.counter(recording.path) - names.counter(runs[-1][-1].path) > NEAR_NUMBERS:
            runs.append([])
        runs[-1].append(recording)
    filmed = [sum(recording.duration for recording in run) for run in runs]
    are_twins = len(runs) <= _MOST_TWINS and max(filmed) < _TWINS_UNEVENNESS * min(filmed)
    return runs if are_twins and _are_serial(alike) and not _is_a_card(alike) else [list(alike)]


def are_numbered_consecutively(alike: Sequence[Recording], *, sound_alike: bool) -> bool:
    """Whether one counter seems to have named the recordings, and no clock says that they overlap.

    Recordings that `sound_alike` may be from identical cameras, so then no number may be missing.
    """
    numbers = sorted(names.counter(recording.path) for recording in alike)
    near = all(
        later - earlier <= (1 if sound_alike else NEAR_NUMBERS) for earlier, later in pairwise(numbers)
    )
    if _is_a_card(alike) and not sound_alike:
        return True
    counted = (
        not sound_alike and len(set(numbers)) == len(numbers) and all(names.is_counted(f.path) for f in alike)
    )
    return (_are_serial(alike) or counted) and near and not _overlapping_share(alike)


def clocks_follow(alike: Sequence[Recording]) -> bool:
    """Whether the device's clock puts the recordings one after another."""
    return _overlapping_share(alike) == 0


def _are_serial(recordings: Sequence[Recording]) -> bool:
    return all(names.is_serial(recording.path) for recording in recordings)


def _is_a_card(recordings: Sequence[Recording]) -> bool:
    return _are_serial(recordings) and all(names.is_on_card(recording.path) for recording in recordings)


def _overlapping_share(recordings: Sequence[Recording], *, or_by_ends: bool = True) -> float | None:
    """The share of recordings that overlap the next by the device's clock. None if it cannot tell."""
    stamped = clocks.stamped(recordings)
    if len(stamped) < 2:
        return None
    are_parts = all(names.is_a_part(recording.path) for recording in recordings)
    if stamped[0].seconds == stamped[-1].seconds and (are_parts or len(stamped) > _MOST_CAMERAS_IN_A_RIG):
        return None  # The clock is not running.
    # Some devices stamp the start of a recording, and some its end.
    return min(
        sum(
            not clocks.is_after(pair[1].seconds - pair[0].seconds, pair[end].recording.duration)
            for pair in pairwise(stamped)
        )
        for end in range(1 + or_by_ends)
    ) / (len(stamped) - 1)
