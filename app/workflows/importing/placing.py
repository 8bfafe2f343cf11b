"""Putting recordings on clocks: by their sound and timecode, end to end, or where the user says."""

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

from pydantic import TypeAdapter

from app.base.errors import SyncError
from app.base.progress import OnProgress
from app.base.time import ZERO, Span
from app.edit.limits import MOST_CAMERAS
from app.edit.take import Clip, Sync
from app.media.sync import records
from app.media.sync.findings import Doubt
from app.workflows.analysis.sources import recognise_copies
from app.workflows.importing import devices, names
from app.workflows.importing.chapters import Recording
from app.workflows.runtime import cache
lazy from app.media.sync.place import line_up  # SciPy is slow to import.
lazy from app.workflows.analysis.fingerprints import cached_listen

_PLACEMENTS = TypeAdapter(list[records.Placement])
_TOO_MANY = f"is among over {MOST_CAMERAS} cameras, too many to line up. Open fewer"


@dataclass(frozen=True)
class Placed:
    """A recording with its place on a clock that it shares with a group."""

    recording: Recording
    offset: Fraction = ZERO
    drift_ppm: float = 0.0
    sync: Sync = Sync.GIVEN
    doubt: str = ""  # Why it could not be synced with the others.
    # The first recording of its sequence, if it is in one. A sequence is one camera.
    sequence_start: Recording | None = None
    previous: Recording | None = None  # The one before it in that sequence.

    @cached_property
    def clips(self) -> list[Clip]:
        clips: list[Clip] = []
        for media in self.recording.chapters:
            clips.append(Clip(media, clips[-1].span.end if clips else self.offset, self.drift_ppm, self.sync))
        return clips

    @property
    def end(self) -> Fraction:
        return self.clips[-1].span.end

    @property
    def span(self) -> Span:
        return Span(self.offset, self.end)

    @property
    def is_heard(self) -> bool:
        """Whether its sound would have tied it to anything that was recorded beside it."""
        return self.doubt in ("", Doubt.UNRELATED) and bool(self.recording.first.tracks)


def lined_up(
    recordings: Sequence[Recording],
    apart: Container[Recording],
    on_progress: OnProgress,
    old: Container[Recording] = (),
) -> list[list[Placed]]:
    """Groups that share a clock. A recording in `apart` is never taken to share a device with another.

    The `old` ones have their places already, so they are compared only with the others.
    """
    by_device = devices.grouped((f for f in recordings if f not in apart), devices.device_key)
    known = [
        run
        for alike in by_device
        if len(alike) == 1 or devices.is_certainly_one_device(alike)
        for run in devices.by_counter(alike)
    ]
    device_of = {recording: str(number) for number, run in enumerate(known) for recording in run}
    if len(known) == 1 and len(device_of) == len(recordings):
        return [[Placed(recording)] for recording in recordings]
    if devices.most_side_by_side(by_device) > MOST_CAMERAS:  # They may yet be a sequence, or separate takes.
        return [[Placed(recording, doubt=_TOO_MANY)] for recording in recordings]
    # The first is the reference. If that were a recorder, every picture would have to be retimed.
    recordings = sorted(recordings, key=lambda recording: not recording.first.picture)
    asked = [records.Recording(device_of.get(one, ""), one.chapters, one in old) for one in recordings]
    pairs = zip(recordings, _cached_line_up(asked, on_progress), strict=True)
    return [
        [
            Placed(recording, found.offset, found.drift_ppm, found.sync, found.doubt)
            for recording, found in group
        ]
        for group in devices.grouped(pairs, lambda pair: pair[1].group)
    ]


def in_sequence(recordings: Iterable[Recording]) -> list[Placed]:
    placed: list[Placed] = []
    for recording in recordings:
        if placed:
            start, previous = placed[0].recording, placed[-1].recording
            placed.append(Placed(recording, placed[-1].end, sequence_start=start, previous=previous))
        else:
            placed.append(Placed(recording, sequence_start=recording))
    return placed


def offsets_by_hand(
    offsets: Mapping[str, Fraction], recordings: Sequence[Recording]
) -> dict[Recording, Fraction]:
    """The recordings that the user's offsets name, by a file's name or path, or by a card's name.

    The offset of a later chapter places its whole recording, and that of a card its first recording.
    """
    by_hand: dict[Recording, Fraction] = {}
    for name, offset in offsets.items():
        found = [
            (recording, offset - clip.offset)
            for recording in recordings
            for clip in Placed(recording).clips
            if is_called(clip.media.path, name)
        ] or [(card[0], offset) for card in _cards_called(name, recordings)]
        if len(found) != 1:
            problem = "More than one file is" if found else "None of the files is"
            raise SyncError(f"{problem} called {name}. Give the offset with the file's path.")
        by_hand.update(found)
    return by_hand


def cards_in(
    offsets: Iterable[str], recordings: Sequence[Recording], by_hand: Container[Recording]
) -> list[list[Recording]]:
    """The recordings of each card that an offset names."""
    return [card for name in offsets for card in _cards_called(name, recordings) if card[0] in by_hand]


def _cards_called(name: str, recordings: Sequence[Recording]) -> list[list[Recording]]:
    """The recordings, in order, of each device whose card or folder has this name."""
    inside = (one for one in recordings if is_called(names.card_folder(one.path), name.rstrip("/\\")))
    return [devices.in_recorded_order(card) for card in devices.grouped(inside, devices.device_key)]


def with_rest_of_card(groups: Sequence[list[Placed]], card: Sequence[Recording]) -> list[list[Placed]]:
    """A card's later recordings follow on from the first, except those that were synced with something."""
    groups = [list(group) for group in groups]
    for earlier, later in pairwise(card):
        own = next(group for group in groups if any(placed.recording is later for placed in group))
        group, last = next((g, placed) for g in groups for placed in g if placed.recording is earlier)
        if own is not group and all(placed.recording in card for placed in own):
            own[:] = [placed for placed in own if placed.recording is not later]
            group.append(Placed(later, last.end))
    return list(filter(None, groups))


def with_offsets(
    groups: Sequence[list[Placed]], by_hand: Mapping[Recording, Fraction], anchor: Recording | None
) -> list[list[Placed]]:
    """The groups, with each recording in `by_hand` placed that long after `anchor`.

    Recordings that were synced only with such a recording move with it.
    """
    main = next((group for group in groups if any(p.recording is anchor for p in group)), [])
    start = next((placed.offset for placed in main if placed.recording is anchor), ZERO)
    joined = [
        replace(p, sync=Sync.REFERENCE) if p.recording is anchor and p.sync is Sync.GIVEN else p for p in main
    ]
    rest = []
    for group in (group for group in groups if group is not main):
        if leader := next((placed for placed in group if placed.recording in by_hand), None):
            to = Clip(leader.recording.first, start + by_hand[leader.recording])
            joined += [moved_with(placed, group, leader, to) for placed in group]
        else:
            rest.append(group)
    joined = [
        Placed(p.recording, start + by_hand[p.recording]) if p.recording in by_hand else p for p in joined
    ]
    return [joined, *rest]


def moved_with(placed: Placed, group: list[Placed], leader: Placed, to: Clip) -> Placed:
    """On the clock where the group's `leader` lies as `to` does."""
    clock = leader.clips[0]
    stretch = placed.clips[0].stretch / clock.stretch * to.stretch
    return replace(
        placed,
        offset=to.to_take_time(clock.to_source_time(placed.offset)),
        drift_ppm=round(float(stretch - 1) * 10**6, 2),
        sync=next((p.sync for p in (placed, leader, *group) if p.sync is not Sync.REFERENCE), Sync.GIVEN),
    )


def is_called(path: Path, name: str) -> bool:
    """`name` may be the end of the path, or a path by another route."""
    parts = Path(name).parts
    with suppress(OSError):
        if len(parts) > 1 and path.samefile(name):
            return True
    return any(
        _same_text(str(Path(*p.parts[-len(parts) :])), str(Path(name)))
        for p in (path, path.parent / path.stem)
    )


def _same_text(one: str, other: str) -> bool:
    """Compared after normalising, since macOS stores accents as combining characters and keyboards do not."""
    return normalize("NFC", one) == normalize("NFC", other)


def _cached_line_up(inputs: list[records.Recording], on_progress: OnProgress) -> list[records.Placement]:
    files = [media for one in inputs for media in one.chapters]
    recognise_copies(files, on_progress)
    path = cache.entry(
        "sync", [(r.device, len(r.chapters), r.is_placed) for r in inputs], *files, records.VERSION
    )
    return cache.cached_value(path, _PLACEMENTS, lambda: line_up(inputs, on_progress, cached_listen))
