"""The stages of sync in order: listen, search, check, add timecode, solve."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from threading import Lock

from app.base.progress import OnProgress, Progress
from app.base.threads import in_threads
from app.edit.take import MediaFile, Sync
from app.media.sync.findings import MIN_OVERLAP_SECONDS, Doubt, Pair
from app.media.sync.listen import Sound, listen
from app.media.sync.pairs import follow, settle
from app.media.sync.records import Placement, Recording
from app.media.sync.search import search
from app.media.sync.solve import solve
from app.media.sync.timecode import timecode_links

_STAGE = "Syncing"

Listener = Callable[[tuple[MediaFile, ...], Callable[[float], None]], Sound | None]


def line_up(
    recordings: Sequence[Recording], on_progress: OnProgress, listener: Listener | None = None
) -> list[Placement]:
    """One placement for each recording, in order. Each group's first recording is its reference.

    `listener` stands in for `listen`, on any thread, so that a caller can cache what it gives.
    """

    def part(start: float, end: float) -> Callable[[float], None]:
        return lambda fraction: on_progress(Progress(_STAGE, start + (end - start) * min(fraction, 1)))

    seconds = [float(sum(chapter.duration for chapter in r.chapters)) for r in recordings]
    names = [recording.device for recording in recordings]
    clocks = [names.index(name) if name else index for index, name in enumerate(names)]
    sounds, own_doubts = _listen_to_all(recordings, seconds, clocks, part(0, 0.7), listener or listen)

    sides = [
        -1 if recording.is_placed else clock for recording, clock in zip(recordings, clocks, strict=True)
    ]
    devices = [[index for index in sounds if sides[index] == side] for side in dict.fromkeys(sides)]
    leads = search(sounds, devices, part(0.7, 0.85))
    found, doubts = settle(follow(leads, sounds, part(0.85, 1)), sounds)
    by_sound, sound_links = solve(found, seconds, clocks)
    by_timecode, timecode_doubts = timecode_links(recordings, seconds, clocks, sounds, by_sound)
    positions, links = solve(sound_links + by_timecode, seconds, clocks)
    doubts = timecode_doubts | doubts
    doubts |= {link.pair: Doubt.CONTRADICTED for link in found + by_timecode if link not in links}
    on_progress(Progress(_STAGE, 1))

    sizes = Counter(position.group for position in positions)
    numbers = {group: number for number, group in enumerate(sizes)}
    placements = []
    for index, position in enumerate(positions):
        if index == position.group:
            sync = Sync.REFERENCE
        else:
            sync = Sync.SOUND if by_sound[index].group == position.group else Sync.TIMECODE
        alone = sizes[position.group] == 1 and len(recordings) > 1
        placements.append(
            Placement(
                numbers[position.group],
                Fraction(round(position.offset * 10**6), 10**6),
                round(position.drift * 10**6, 2) + 0.0,  # Never -0.0.
                sync,
                _reason(index, doubts, own_doubts) if alone else "",
            )
        )
    return placements


def _listen_to_all(
    recordings: Sequence[Recording],
    seconds: Sequence[float],
    clocks: Sequence[int],
    on_fraction: Callable[[float], None],
    listener: Listener,
) -> tuple[dict[int, Sound], dict[int, Doubt]]:
    """The sound of each recording that has any to compare, and the reason for each that has none."""
    sounds, doubts = {}, {}
    for index, recording in enumerate(recordings):
        if not any(chapter.tracks for chapter in recording.chapters):
            doubts[index] = Doubt.NO_SOUND
        elif seconds[index] < MIN_OVERLAP_SECONDS:
            doubts[index] = Doubt.SHORT
    audible = [index for index in range(len(recordings)) if index not in doubts]
    if len({clocks[index] for index in audible}) < 2:
        return {}, doubts  # There is nothing to compare, so a single camera's card is never decoded.

    seconds_done, total, lock = dict.fromkeys(audible, 0.0), sum(seconds[index] for index in audible), Lock()

    def listen_to(index: int) -> Sound | None:
        def on_seconds(so_far: float) -> None:
            with lock:
                seconds_done[index] = max(
                    seconds_done[index], so_far
                )  # A second track starts from the beginning again.
                on_fraction(sum(seconds_done.values()) / total)

        return listener(recordings[index].chapters, on_seconds)

    for index, sound in zip(audible, in_threads(listen_to, audible), strict=True):
        if sound:
            sounds[index] = sound
        else:
            doubts[index] = Doubt.SILENT
    return sounds, doubts


def _reason(index: int, doubts: Mapping[Pair, Doubt], own_doubts: Mapping[int, Doubt]) -> str:
    reasons = {doubt for pair, doubt in doubts.items() if index in pair} | {own_doubts.get(index)}
    return next((doubt for doubt in Doubt if doubt in reasons), Doubt.UNRELATED).value
