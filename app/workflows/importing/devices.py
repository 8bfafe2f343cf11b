"""What names, tags and clocks tell about which recordings came from one device."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise

from app.workflows.importing import clocks, names
from app.workflows.importing.chapters import Footage

_MORE_THAN_ANY_RIG = 24
_SLOW_MOTION_SHARE = 0.1  # Such a file lasts longer than it took, and so seems to overlap the next.
_MOST_TWINS, _TWINS_UNEVENNESS = 4, 1.5
_NEAR_NUMBERS = 20  # Photographs and deleted files use up numbers too.


def grouped[Item](items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def make(footage: Footage) -> Hashable:
    """Equal for the recordings of one device, and perhaps for those of its twin."""
    path, picture = footage.path, footage.first.picture
    if names.is_serial(path) or names.is_timed_by_lens(path):
        kind: Hashable = names.pattern(path)
    elif footage.first.device:
        kind = None  # The files were renamed.
    else:
        kind = names.pattern(path), picture and (picture.width, picture.height)
    return names.device_folder(path), footage.first.device, kind, names.label(path), not picture


def in_recorded_order(recordings: Sequence[Footage]) -> list[Footage]:
    """On a card by number, because an action camera's clock starts again when its battery is changed."""
    by_name = sorted(recordings, key=lambda footage: names.recording_order(footage.path))
    return (
        by_name if _is_a_card(recordings) else [footage for _, footage in clocks.stamped(by_name)] or by_name
    )


def most_side_by_side(by_make: Sequence[Sequence[Footage]]) -> int:
    """The most makes that lie as one take's cameras do: in one folder, or in a folder each within one."""
    folders = Counter(names.card_folder(alike[0].path) for alike in by_make)
    places = Counter(folder if folders[folder] > 1 else folder.parent for folder in folders.elements())
    return max(places.values(), default=0)


def surely_one_device(alike: Sequence[Footage]) -> bool:
    """For recordings of one make: whether it is safe not to ask the sound if they overlap."""
    many = len(alike) > _MORE_THAN_ANY_RIG
    # A few files that overlap can seem to follow by chance, if their stamps are taken for their ends.
    overlapping = _overlapping_share(alike, or_by_ends=many)
    if overlapping is None:
        return _is_a_card(alike) or (many and _are_serial(alike))
    return overlapping <= _SLOW_MOTION_SHARE and (_is_a_card(alike) or many)


def by_counter(alike: Sequence[Footage]) -> list[list[Footage]]:
    """The recordings of one make, parted where twin cameras seem to have been copied into one folder.

    Twins count from different numbers, and film about as much as each other.
    """
    runs: list[list[Footage]] = []
    for footage in sorted(alike, key=lambda footage: names.counter(footage.path)):
        if not runs or names.counter(footage.path) - names.counter(runs[-1][-1].path) > _NEAR_NUMBERS:
            runs.append([])
        runs[-1].append(footage)
    filmed = [sum(footage.duration for footage in run) for run in runs]
    are_twins = len(runs) <= _MOST_TWINS and max(filmed) < _TWINS_UNEVENNESS * min(filmed)
    return runs if are_twins and _are_serial(alike) and not _is_a_card(alike) else [list(alike)]


def numbered_in_turn(alike: Sequence[Footage], *, sound_alike: bool) -> bool:
    """Whether one counter seems to have named them, and no clock has them overlap.

    Those that `sound_alike` may be from twin cameras, so no number may be missing.
    """
    numbers = sorted(names.counter(footage.path) for footage in alike)
    near = all(
        later - earlier <= (1 if sound_alike else _NEAR_NUMBERS) for earlier, later in pairwise(numbers)
    )
    if _is_a_card(alike) and not sound_alike:
        return True
    counted = (
        not sound_alike and len(set(numbers)) == len(numbers) and all(names.is_counted(f.path) for f in alike)
    )
    return (_are_serial(alike) or counted) and near and not _overlapping_share(alike)


def clocks_follow(alike: Sequence[Footage]) -> bool:
    """Whether the device's clock has them one after another."""
    return _overlapping_share(alike) == 0


def _are_serial(recordings: Sequence[Footage]) -> bool:
    return all(names.is_serial(footage.path) for footage in recordings)


def _is_a_card(recordings: Sequence[Footage]) -> bool:
    return _are_serial(recordings) and all(names.is_on_card(footage.path) for footage in recordings)


def _overlapping_share(recordings: Sequence[Footage], *, or_by_ends: bool = True) -> float | None:
    """How many run into the next by the device's clock. None if it does not tell."""
    stamped = clocks.stamped(recordings)
    if len(stamped) < 2:
        return None
    are_parts = all(names.is_a_part(footage.path) for footage in recordings)
    if stamped[0].seconds == stamped[-1].seconds and (are_parts or len(stamped) > _MORE_THAN_ANY_RIG):
        return None  # A clock that stands still.
    # Some devices stamp the start of a recording, and some its end.
    return min(
        sum(
            not clocks.is_after(pair[1].seconds - pair[0].seconds, pair[end].footage.duration)
            for pair in pairwise(stamped)
        )
        for end in range(1 + or_by_ends)
    ) / (len(stamped) - 1)
