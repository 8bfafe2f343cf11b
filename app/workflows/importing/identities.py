"""Which recordings of different takes came from one device."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from app.workflows.importing import clocks, devices, names
from app.workflows.importing.blocks import Block, takes_in, videos_in
from app.workflows.importing.cameras import CameraRecordings, split_by_camera
from app.workflows.importing.chapters import Recording

Devices = dict[Recording, Hashable]

# Costs of taking two recordings for one device's, from the best evidence to the weakest. Each outweighs all
# that is added to the one before it, to choose among identical cameras.
_OWN_FOLDER, _SAME_NAME, _SAME_MODEL, _SAME_SEQUENCE, _NEVER = 0, 1e3, 2e3, 3e3, 1e6


class _Part:
    """What one device recorded in one take."""

    def __init__(self, placed: CameraRecordings, beside: Sequence[CameraRecordings], own: set[str]) -> None:
        self.placed, self.recording = placed, placed[0].recording
        path = self.recording.path
        self.folder = names.device_folder(path)
        self.has_own_folder = self.folder.name in own
        self.kind = bool(self.recording.first.picture), self.recording.first.device, names.label(path)
        self.is_serial, self.counter = names.is_serial(path), names.counter(path)
        self.pattern, self.words = names.pattern(path), names.words(path)
        others = [names.words(other[0].recording.path) for other in beside if other is not placed]
        # Of intro_front and intro_side, "front" and "side".
        self.own_words = {w for w in self.words if not w.isdecimal()}.difference(*others)
        self.is_alone = not others
        self.names_a_camera = names.is_named_as_a_camera(path)


def identify(blocks: Sequence[Block], known: Mapping[Recording, str]) -> Devices:
    """The device of each recording, as far as it is `known` or some take shows it beside another device.

    Loose clips have none, since a likeness of names is too little to say that they were not simultaneous.
    """
    if not known and all(len(block) == 1 for block in blocks):
        return {}
    own = _own_folders(blocks)
    tied: list[list[_Part]] = []
    alone: list[_Part] = []
    found: dict[Hashable, list[_Part]] = {}
    for block in blocks:
        recorders = [placed for placed in block if not placed.recording.first.picture]
        for take in filter(None, [*takes_in(block), recorders]):
            cameras = [
                *devices.grouped((p for p in take if p.recording in known), lambda p: known[p.recording]),
                *split_by_camera([placed for placed in take if placed.recording not in known]),
            ]
            parts = [_Part(camera, cameras, own) for camera in cameras]
            for part in (part for part in parts if part.recording in known):
                found.setdefault(known[part.recording], []).append(part)
            if len(block) > 1:
                tied.append(parts)
            elif parts[0].recording not in known:
                alone += parts
    # The fullest take first, since it shows which identical cameras there are.
    for parts in sorted(tied, key=lambda parts: -len(parts)):
        _assign(parts, found, known)
    beside_others = {id(part) for parts in tied for part in parts}
    seen = {key: parts for key, parts in found.items() if any(id(part) in beside_others for part in parts)}
    for part in alone:
        if (key := _device_of_lone(part, seen)) is not None:
            found[key].append(part)
    return {p.recording: key for key, parts in found.items() for part in parts for p in part.placed}


def _assign(parts: list[_Part], found: dict[Hashable, list[_Part]], known: Mapping[Recording, str]) -> None:
    """Adds each part of one take to another device, or makes it a new one."""
    new = [part for part in parts if part.recording not in known]
    free = [key for key in found if all(known.get(part.recording) != key for part in parts)]
    costs = np.array([[min(_cost(part, other) for other in found[key]) for key in free] for part in new])
    chosen = {}
    if costs.size and costs.min() < _NEVER:
        pairs = zip(*linear_sum_assignment(costs), strict=True)
        chosen = {row: free[column] for row, column in pairs if costs[row, column] < _NEVER}
    for row, part in enumerate(new):
        found.setdefault(chosen.get(row, part.recording), []).append(part)


def _device_of_lone(part: _Part, seen: Mapping[Hashable, list[_Part]]) -> Hashable | None:
    """With no take to go by, a file may as well be from one more camera, so more is asked of its name."""

    def cost(others: list[_Part]) -> float:
        nearest = min(others, key=lambda other: _cost(part, other))
        same_name = part.pattern == nearest.pattern or bool(part.own_words & nearest.own_words)
        in_own_folder = part.has_own_folder and nearest.has_own_folder
        is_near = not part.is_serial or abs(part.counter - nearest.counter) <= devices.NEAR_NUMBERS
        if in_own_folder:
            is_likely = same_name or len(others) > 1
        else:
            is_likely = same_name and is_near and not _overlap_by_clock(part.recording, nearest.recording)
        return _cost(part, nearest) if is_likely or _are_in_sequence(part, nearest) else _NEVER

    costs = sorted(((cost(others), key) for key, others in seen.items()), key=lambda pair: pair[0])
    if not costs or costs[0][0] >= _NEVER:
        return None
    best, key = costs[0]
    has_a_twin = len(costs) > 1 and costs[1][0] - best < _SAME_NAME / 2
    # After clip1 and clip2, which were simultaneous, clip3 is more likely a third camera than a second take.
    is_unclear = has_a_twin and (costs[1][0] == best or (len(seen[key]) == 1 and not part.placed[0].is_heard))
    return None if is_unclear else key


def _cost(a: _Part, b: _Part) -> float:
    fallback = _SAME_SEQUENCE if _are_in_sequence(a, b) else _NEVER
    if a.kind != b.kind:
        return fallback
    if a.has_own_folder and b.has_own_folder:
        same = names.without_take(a.folder.name).lower() == names.without_take(b.folder.name).lower()
        return _OWN_FOLDER + (a.folder != b.folder) if same else fallback
    if a.is_serial and a.pattern == b.pattern:
        step = abs(a.counter - b.counter)
        is_near = 0 < step <= devices.NEAR_NUMBERS
        if (
            a.folder == b.folder
            or is_near
            or not a.recording.first.picture
            or a.folder.parent == b.folder.parent
        ):
            # Squared, so that two cameras whose numbers are close keep their order.
            return _SAME_NAME + (step**2 / 100 if is_near else 10 + step / 100)
        return fallback
    if a.pattern == b.pattern:
        return _SAME_NAME + sum(one != other for one, other in zip(a.words, b.words, strict=False))
    if a.own_words & b.own_words and not (a.is_serial or b.is_serial or (a.is_alone and b.is_alone)):
        return _SAME_NAME + 20 + len(a.own_words ^ b.own_words)
    is_one_model = a.recording.first.device or not a.recording.first.picture  # Few recorders tag their files.
    if is_one_model and a.folder == b.folder and not (a.names_a_camera or b.names_a_camera):
        return _SAME_MODEL
    return fallback


def _are_in_sequence(a: _Part, b: _Part) -> bool:
    return a.placed[0].sequence_start is not None and a.placed[0].sequence_start is b.placed[0].sequence_start


def _overlap_by_clock(a: Recording, b: Recording) -> bool:
    return any(
        later.seconds - first.seconds > 0
        and not clocks.is_after(later.seconds - first.seconds, first.recording.duration)
        for first, later in pairwise(clocks.stamped([a, b]))
    )


def _own_folders(blocks: Sequence[Block]) -> set[str]:
    """The names of folders that some take shows to be one camera's: its other cameras are all elsewhere."""
    own: set[Path] = set()
    shared: set[Path] = set()
    for block in blocks:
        for take in takes_in(block) if len(videos_in(block)) > 1 else []:
            folders = [names.device_folder(camera[0].recording.path) for camera in split_by_camera(take)]
            if len(folders) > 1:
                own.update(folders)
                shared.update(folder for folder in folders if folders.count(folder) > 1)
                shared.update(parent for folder in folders for parent in folder.parents)
    return {folder.name for folder in own - shared}
