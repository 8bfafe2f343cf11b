"""Blocks: recordings that share a clock. A block is one take, or the takes that a recorder ran through."""

from collections.abc import Iterable, Sequence

from app.workflows.importing import names
from app.workflows.importing.placing import Placed

Block = list[Placed]


def blocks_of(groups: Iterable[Sequence[Placed]]) -> list[Block]:
    """A mere sequence is taken apart, since other cameras' takes may belong between its recordings."""
    blocks: list[Block] = []
    for group in groups:
        is_a_sequence = all(p.sequence_start and p.sequence_start is group[0].sequence_start for p in group)
        blocks += [[placed] for placed in group] if is_a_sequence else [list(group)]
    return blocks


def videos_in(block: Iterable[Placed]) -> list[Placed]:
    return [placed for placed in block if placed.recording.first.picture]


def takes_in(block: Block) -> list[list[Placed]]:
    """The videos of each take, in order. A take ends when no camera is rolling."""
    takes: list[list[Placed]] = []
    end = None
    for placed in sorted(videos_in(block), key=lambda placed: placed.offset):
        # A dashcam never stops. It only starts another file.
        runs_on = placed.offset == end and names.is_timed_by_lens(placed.recording.path)
        if end is None or (placed.offset >= end and not runs_on):
            takes.append([])
        takes[-1].append(placed)
        end = placed.end if end is None else max(end, placed.end)
    return takes
