"""From what the user dropped to cameras on one clock, with their takes end to end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from app.base.errors import MediaError
from app.base.progress import Notice, OnProgress
from app.base.time import clock_text
from app.edit.layout import renumbered
from app.edit.take import Camera, Sync, from_zero, take_spans
from app.workflows.importing import grouping, placing, shoots
from app.workflows.importing.blocks import blocks_of
from app.workflows.importing.cameras import camera_names
from app.workflows.importing.cards import find_footage, without_copies_and_exports
from app.workflows.importing.chapters import Recording, join_chapters
from app.workflows.importing.grouping import Groups
from app.workflows.importing.grouping import Order as Order
from app.workflows.importing.placing import Placed


@dataclass(frozen=True)
class Take:
    """Cameras on one clock: one take, or several that follow one another."""

    cameras: tuple[Camera, ...]
    doubt: str = ""  # Why it could not be tied to the other takes. Completes "the file ...".
    unused: tuple[Camera, ...] = ()  # Its recorders' files that fit none of its takes.

    def __str__(self) -> str:
        files = ", ".join(map(_described, self.cameras))
        several = f"{count} takes, " if (count := len(take_spans(self.cameras))) > 1 else ""
        return f"{files} ({several}{clock_text(self.duration)}) {self.doubt}".rstrip()

    @property
    def duration(self) -> Fraction:
        return max(c.clips[-1].span.end for c in [c for c in self.cameras if c.picture] or self.cameras)

    @property
    def paths(self) -> list[Path]:
        return [clip.media.path for camera in (*self.cameras, *self.unused) for clip in camera.clips]

    def one_by_one(self) -> list[Take]:
        """Each of its takes, on a clock of its own."""

        def only(number: int) -> Take:
            clips = ([replace(c, takes=(0,)) for c in one.clips if number in c.takes] for one in self.cameras)
            pairs = zip(self.cameras, clips, strict=True)
            return Take(from_zero([replace(camera, clips=tuple(its)) for camera, its in pairs if its]))

        return [only(number) for number in take_spans(self.cameras)] or [self]


def find_takes(
    paths: Sequence[Path],
    order: Order = Order.FIND_OUT,
    offsets: Mapping[str, Fraction] | None = None,
    *,
    on_progress: OnProgress,
) -> list[Take]:
    """More than one result means that the user must choose, or say how they line up.

    `offsets` gives, by file name, how long after the first of the other files a file starts.
    """
    meant = [] if order in (Order.FIND_OUT, Order.SEPARATE) and not offsets else paths
    recordings = join_chapters(
        without_copies_and_exports(find_footage(paths, on_progress), meant, on_progress)
    )
    given = {recording: index for index, recording in enumerate(recordings)}
    by_hand = placing.offsets_by_hand(offsets or {}, recordings)

    def sorted_out(groups: Groups, offsets_in_takes: Mapping[Recording, Fraction]) -> shoots.Sorted:
        blocks = sorted(blocks_of(groups), key=lambda block: min(given[p.recording] for p in block))
        return shoots.sort_out(blocks, given, offsets_in_takes)

    if order is Order.TOGETHER:
        found = sorted_out(grouping.together(recordings, by_hand), {})
    else:
        grouped = grouping.one_after_another if order is Order.ONE_AFTER_ANOTHER else grouping.by_evidence
        groups = grouped(recordings, by_hand, on_progress)
        found = sorted_out(groups, by_hand)
        if not _are_in_takes_of_their_own(by_hand, groups, found):
            cards = placing.cards_in(offsets or {}, recordings, by_hand)
            moved = {*by_hand, *(recording for card in cards for recording in card)}
            groups = placing.with_offsets(
                groups, by_hand, next((r for r in recordings if r not in moved), None)
            )
            for card in cards:
                groups = placing.with_rest_of_card(groups, card)
            found = sorted_out(groups, {})
    parts = found.shoots(as_one=order in (Order.SEPARATE, Order.TOGETHER))
    if len(parts) == 1:
        for message in found.guesses(parts[0], is_told=order is not Order.FIND_OUT):
            on_progress(Notice(message))
    return _takes([shoots.lay_out(found, part, given, by_hand) for part in parts])


def on_one_clock(takes: Sequence[Take]) -> tuple[Camera, ...]:
    """The cameras of all the takes. Those outside the take with most cameras start with it, marked unsure."""
    main = max(takes, key=lambda take: (any(c.picture for c in take.cameras), len(take.cameras)))
    cameras: list[Camera] = []
    for take in takes:
        first = 1 + max((number for camera in cameras for number in camera.take_extents), default=-1)
        numbers = {number: first + number for camera in take.cameras for number in camera.take_extents}
        its_cameras = renumbered(take.cameras, numbers)
        cameras += [*(its_cameras if take is main else map(_unsure, its_cameras)), *map(_unsure, take.unused)]
    return tuple(cameras)


def require_picture(cameras: Sequence[Camera]) -> None:
    if not any(camera.picture for camera in cameras):
        path = cameras[0].clips[0].media.path
        raise MediaError(f"{path} has sound but no picture. Add the video files that go with it.")


def _unsure(camera: Camera) -> Camera:
    return replace(camera, clips=tuple(replace(clip, sync=Sync.UNSURE) for clip in camera.clips))


def _are_in_takes_of_their_own(
    by_hand: Mapping[Recording, Fraction], groups: Groups, found: shoots.Sorted
) -> bool:
    """Whether each was alone and has been found a take, whose first file its offset then counts from."""
    was_alone = {group[0].recording for group in groups if len(group) == 1}
    is_alone = {block[0].recording for block in found.blocks if len(block) == 1}
    return by_hand.keys() <= was_alone - is_alone


def _takes(laid_out: Sequence[shoots.Shoot]) -> list[Take]:
    """Cameras are named across all the shoots, since the user may yet line those up as one."""
    every = [one for shoot in laid_out for one in (*shoot.cameras, *([placed] for placed in shoot.unused))]
    names, takes = iter(camera_names(every)), []
    for shoot in laid_out:
        clips = shoots.clips_in_takes(shoot.blocks)
        cameras = [
            Camera(next(names), tuple(c for p in one for c in clips[p.recording])) for one in shoot.cameras
        ]
        unused = [
            Camera(next(names), tuple(replace(c, takes=()) for c in Placed(p.recording).clips))
            for p in shoot.unused
        ]
        doubt = shoot.cameras[0][0].doubt if len(cameras) == 1 and len(laid_out) > 1 else ""
        takes.append(Take(tuple(cameras), doubt, tuple(unused)))
    return takes


def _described(camera: Camera) -> str:
    path = camera.clips[0].media.path
    text = path.name if camera.name == path.stem else f"{camera.name}: {path.name}"
    return text + f" and {len(camera.clips) - 1} more" * (len(camera.clips) > 1)
