"""Finding the take of a video that sound and timecode could not place, as when a microphone was off."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from app.base.time import Span
from app.edit.take import Sync
from app.workflows.importing import names
from app.workflows.importing.blocks import Block, takes_in, videos_in
from app.workflows.importing.chapters import Recording
from app.workflows.importing.chronology import Chronology
from app.workflows.importing.equal_lengths import are_equally_long, is_silent
from app.workflows.importing.identities import Devices
from app.workflows.importing.placing import Placed


@dataclass(frozen=True)
class _Home:
    rank: int  # Of the evidence. The lowest is the best.
    block: int
    beside: Placed
    offset: Fraction


def with_strays_in_their_takes(
    blocks: Sequence[Block],
    device_of: Devices,
    chronology: Chronology,
    by_hand: Mapping[Recording, Fraction],
    given: Mapping[Recording, int],
) -> list[Block]:
    """Only what is `given` is moved, and its block is left empty.

    Names and clocks tell a take but not an exact start, so the video is unsure. If it is in `by_hand`, it
    starts that long after the take's first file.
    """
    blocks = [list(block) for block in blocks]
    lone = [
        number
        for number, (first, *others) in enumerate(blocks)
        if not others
        and videos_in([first])
        and first.recording in given
        and (first.recording in device_of or first.recording in by_hand)
    ]
    occasions = {p.recording: names.occasion(p.recording.path) for block in blocks for p in block if lone}
    for number in sorted(lone, key=lambda number: blocks[number][0].is_heard):
        stray, *others = blocks[number]
        homes = [] if others else list(_homes(number, blocks, device_of, chronology, occasions))
        if not (homes := [home for home in homes if home.beside.recording not in by_hand]):
            continue
        home = min(
            homes,
            key=lambda h: (h.rank, not h.beside.is_heard, abs(h.beside.span.duration - stray.span.duration)),
        )
        if stray.recording in by_hand:
            take = next(take for take in takes_in(blocks[home.block]) if home.beside in take)
            first = min(
                take, key=lambda placed: (placed.recording in by_hand, given.get(placed.recording, 0))
            )
            placed = replace(stray, offset=first.offset + by_hand[stray.recording], sync=Sync.GIVEN)
        elif is_silent(stray.recording) and are_equally_long(stray.recording, home.beside.recording):
            placed = replace(stray, offset=home.beside.offset, sync=Sync.GIVEN)
        else:
            placed = replace(stray, offset=home.offset, sync=Sync.UNSURE)
        device = device_of.get(stray.recording, stray.recording)
        if not any(
            device_of.get(p.recording) == device and p.span.overlap(placed.span) for p in blocks[home.block]
        ):
            blocks[home.block].append(placed)
            blocks[number] = []
    return blocks


def _homes(
    number: int,
    blocks: Sequence[Block],
    device_of: Devices,
    chronology: Chronology,
    occasions: Mapping[Recording, names.Occasion | None],
) -> Iterator[_Home]:
    (stray,) = blocks[number]
    device, occasion = device_of.get(stray.recording, stray.recording), occasions[stray.recording]
    names_its_take = occasion and occasion.is_one_take and len(set(occasions.values()) - {None}) > 1
    for other, block in enumerate(blocks):
        has_device = any(device_of.get(placed.recording) == device for placed in block)
        is_open = not has_device and not chronology.are_apart([number], [other])
        # A block that has the device already may be several takes, of which the device lacks one.
        if other == number or not (is_open or has_device):
            continue
        lag = chronology.lag(other, number)
        by_clock = None if lag is None else Fraction(round(lag * 1000), 1000) + stray.offset
        for beside in (p for p in videos_in(block) if device_of.get(p.recording) != device):
            shorter, longer = sorted((beside.span.duration, stray.span.duration))
            shared = by_clock is not None and beside.span.overlap(
                Span(by_clock, by_clock + stray.span.duration)
            )
            offset = by_clock if shared and by_clock is not None else beside.offset
            if names_its_take and occasions[beside.recording] == occasion:
                yield _Home(0, other, beside, offset)
            elif shared and shared.duration > shorter / 2:
                yield _Home(1, other, beside, offset)
            elif (
                is_open
                and not stray.is_heard
                and shorter > longer / 2
                and beside.recording in device_of
                and stray.recording in device_of
            ):
                yield _Home(2, other, beside, offset)
