"""Putting recordings on clocks: by their sound and timecode, end to end, or where the user says."""

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from unicodedata import normalize

from pydantic import TypeAdapter

from app.base.errors import SyncError
from app.base.progress import OnProgress
from app.base.time import ZERO
from app.edit.limits import MOST_CAMERAS
from app.edit.take import Clip, Sync
from app.media.sync import records
from app.workflows.analysis.sound import levels_keeper
from app.workflows.analysis.sources import recognise_copies
from app.workflows.importing import devices, names
from app.workflows.importing.chapters import Footage
from app.workflows.runtime import cache
lazy from app.media.sync.place import line_up  # SciPy is slow to import.

_PLACEMENTS = TypeAdapter(list[records.Placement])
_TOO_MANY = f"is among over {MOST_CAMERAS} cameras, too many to line up. Open fewer"


@dataclass(frozen=True)
class Placed:
    footage: Footage
    offset: Fraction = ZERO
    drift_ppm: float = 0.0
    sync: Sync = Sync.GIVEN
    doubt: str = ""  # Why nothing ties it to the others.
    sequence_start: Footage | None = None  # Of recordings laid end to end, which are one camera.

    @property
    def clips(self) -> list[Clip]:
        clips: list[Clip] = []
        for media in self.footage.chapters:
            clips.append(Clip(media, clips[-1].span.end if clips else self.offset, self.drift_ppm, self.sync))
        return clips

    @property
    def end(self) -> Fraction:
        return self.clips[-1].span.end


def lined_up(
    recordings: Sequence[Footage], apart: Container[Footage], on_progress: OnProgress
) -> list[list[Placed]]:
    """Groups that share a clock. Those `apart` are not taken for the same device as any other."""
    by_make = devices.grouped((f for f in recordings if f not in apart), devices.make)
    known = [
        run
        for alike in by_make
        if len(alike) == 1 or devices.surely_one_device(alike)
        for run in devices.by_counter(alike)
    ]
    device_of = {footage: str(number) for number, run in enumerate(known) for footage in run}
    if len(known) == 1 and len(device_of) == len(recordings):
        return [[Placed(footage)] for footage in recordings]
    if devices.most_side_by_side(by_make) > MOST_CAMERAS:  # They may yet be a sequence, or separate takes.
        return [[Placed(footage, doubt=_TOO_MANY)] for footage in recordings]
    # The first is the reference. If that were a recorder, every picture would have to be retimed.
    recordings = sorted(recordings, key=lambda footage: not footage.first.picture)
    asked = [records.Recording(device_of.get(footage, ""), footage.chapters) for footage in recordings]
    pairs = zip(recordings, _cached_line_up(asked, on_progress), strict=True)
    return [
        [Placed(footage, found.offset, found.drift_ppm, found.sync, found.doubt) for footage, found in group]
        for group in devices.grouped(pairs, lambda pair: pair[1].group)
    ]


def in_sequence(recordings: Iterable[Footage]) -> list[Placed]:
    placed: list[Placed] = []
    for footage in recordings:
        offset, start = (placed[-1].end, placed[0].footage) if placed else (ZERO, footage)
        placed.append(Placed(footage, offset, sequence_start=start))
    return placed


def offsets_by_hand(
    offsets: Mapping[str, Fraction], recordings: Sequence[Footage]
) -> dict[Footage, Fraction]:
    """From a file's name or path, or its card's. The offset of a later chapter places its whole recording."""
    by_hand: dict[Footage, Fraction] = {}
    for name, offset in offsets.items():
        found = [
            (footage, offset - clip.offset)
            for footage in recordings
            for clip in Placed(footage).clips
            if _is_called(clip.media.path, name)
        ] or [
            (footage, offset)
            for footage in recordings
            if _same_text(names.card_folder(footage.path).name, name.rstrip("/\\"))
        ]
        if len(found) != 1:
            problem = "More than one file is" if found else "None of the files is"
            raise SyncError(f"{problem} called {name}. Give the offset with the file's path.")
        by_hand.update(found)
    return by_hand


def with_offsets(
    groups: Sequence[list[Placed]], by_hand: Mapping[Footage, Fraction], anchor: Footage | None
) -> list[list[Placed]]:
    """Each recording `by_hand` so long after `anchor`. It brings along any others that only it is tied to."""
    main = next((group for group in groups if any(p.footage is anchor for p in group)), [])
    start = next((placed.offset for placed in main if placed.footage is anchor), ZERO)
    joined = [
        replace(p, sync=Sync.REFERENCE) if p.footage is anchor and p.sync is Sync.GIVEN else p for p in main
    ]
    rest = []
    for group in (group for group in groups if group is not main):
        if handle := next((placed for placed in group if placed.footage in by_hand), None):
            joined += [_carried(placed, group, handle, start + by_hand[handle.footage]) for placed in group]
        else:
            rest.append(group)
    joined = [Placed(p.footage, start + by_hand[p.footage]) if p.footage in by_hand else p for p in joined]
    return [joined, *rest]


def _carried(placed: Placed, group: list[Placed], handle: Placed, to: Fraction) -> Placed:
    clock = handle.clips[0]
    return replace(
        placed,
        offset=to + clock.to_source_time(placed.offset),
        drift_ppm=round((placed.drift_ppm - handle.drift_ppm) / float(clock.stretch), 2),
        sync=next((p.sync for p in (placed, handle, *group) if p.sync is not Sync.REFERENCE), Sync.GIVEN),
    )


def _is_called(path: Path, name: str) -> bool:
    """`name` may be the end of the path, or a path by another route."""
    parts = Path(name).parts
    with suppress(OSError):
        if len(parts) > 1 and path.samefile(name):
            return True
    return any(
        _same_text(str(Path(*p.parts[-len(parts) :])), str(Path(name))) for p in (path, path.with_suffix(""))
    )


def _same_text(one: str, other: str) -> bool:
    """macOS stores an accent apart from its letter, and keyboards do not."""
    return normalize("NFC", one) == normalize("NFC", other)


def _cached_line_up(recordings: list[records.Recording], on_progress: OnProgress) -> list[records.Placement]:
    files = [media for recording in recordings for media in recording.chapters]
    recognise_copies(files, on_progress)
    path = cache.entry("sync", [(r.device, len(r.chapters)) for r in recordings], *files, records.VERSION)
    return cache.cached_value(
        path, _PLACEMENTS, lambda: line_up(recordings, on_progress, levels_keeper(files))
    )
