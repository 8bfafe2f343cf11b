"""Putting new recordings on a project's clock, by the old recordings that they were synced with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

from app.base.time import ZERO
from app.edit.take import Clip, Sync
from app.workflows.importing import devices, names, placing
from app.workflows.importing.blocks import Block, videos_in
from app.workflows.importing.chapters import Recording
from app.workflows.importing.placing import Placed

_IN_STEP_SECONDS = Fraction(1, 10)
_TRUST = {Sync.UNSURE: 0, Sync.GIVEN: 1, Sync.TIMECODE: 1, Sync.SOUND: 2, Sync.REFERENCE: 2}


class OldBlocks:
    """A project's blocks, as new recordings join them. Within a block, nothing old ever moves."""

    def __init__(self, blocks: list[Block], camera_of: Mapping[Recording, str]) -> None:
        self.blocks, self._camera_of = blocks, camera_of

    def named_like(self, recording: Recording) -> Placed | None:
        """The first video of the take that the recording is named after."""
        if not (occasion := names.occasion(recording.path)) or not occasion.is_one_take:
            return None
        videos = (placed for block in self.blocks for placed in videos_in(block))
        return next((placed for placed in videos if names.occasion(placed.recording.path) == occasion), None)

    def add_by_hand(self, group: Sequence[Placed], leader: Placed, offset: Fraction) -> None:
        """The leader starts at `offset` on the project's clock, and the rest of its group move with it."""
        to = Clip(leader.recording.first, offset)
        moved = [placing.moved_with(placed, list(group), leader, to) for placed in group if placed != leader]
        placed = Placed(leader.recording, offset)

        def shared_seconds(block: Block) -> Fraction:
            """Negative by the distance, where they do not overlap."""
            videos = videos_in(block)
            return min(max(p.end for p in videos), placed.end) - max(min(p.offset for p in videos), offset)

        homes = [max(self.blocks, key=shared_seconds)]
        if (
            not leader.recording.first.picture
        ):  # Sound may run on through takes, and then holds them together.
            homes = [block for block in self.blocks if shared_seconds(block) > 0] or homes
        self._join(homes, [*(one for block in homes for one in block), placed, *moved])

    def add_synced(self, group: Sequence[Placed]) -> bool:
        """The group has old recordings and new ones, on a clock of its own. False if it cannot be fitted."""
        now = {placed.recording: placed for block in self.blocks for placed in block}
        anchors = [placed for placed in group if placed.recording in self._camera_of]
        new = [placed for placed in group if placed.recording not in self._camera_of]

        def best(among: Sequence[Placed], near: Sequence[Placed]) -> Placed:
            def merit(anchor: Placed) -> tuple[bool, int, Fraction]:
                shared = sum((s.duration for p in near if (s := anchor.span.overlap(p.span))), ZERO)
                return shared > 0, _TRUST[now[anchor.recording].sync], shared

            return max(among, key=merit)

        def by(anchor: Placed, placed: Placed) -> Placed:
            return placing.moved_with(placed, list(group), anchor, now[anchor.recording].clips[0])

        def move_for(anchor: Placed, base: Placed) -> Fraction:
            """How far the anchor is, at its middle, from where the base would put it."""
            wanted, actual = by(base, anchor), now[anchor.recording]
            return (wanted.offset + wanted.end - actual.offset - actual.end) / 2

        touched = [
            (block, its)
            for block in self.blocks
            if (its := [anchor for anchor in anchors if now[anchor.recording] in block])
        ]
        for _, its in touched:
            for first, *others in devices.grouped(its, lambda anchor: self._camera_of[anchor.recording]):
                if any(abs(move_for(other, first)) > _IN_STEP_SECONDS for other in others):
                    return False
        if len(touched) == 1:
            self._join([touched[0][0]], [*touched[0][0], *(by(best(anchors, [p]), p) for p in new)])
            return True
        # It ran on through several takes, which must now lie as far apart as they were filmed.
        base = best(touched[0][1], new)
        spaced = [
            [replace(placed, offset=placed.offset + move) for placed in block]
            for block, its in touched
            for move in [move_for(best(its, new), base)]
        ]
        pairs = (pair for a, b in combinations(map(videos_in, spaced), 2) for pair in product(a, b))
        if any(one.span.overlap(other.span) for one, other in pairs):
            return False
        whole = [*(placed for block in spaced for placed in block), *(by(base, placed) for placed in new)]
        self._join([block for block, _ in touched], whole)
        return True

    def _join(self, blocks: Sequence[Block], whole: Block) -> None:
        """`whole` takes the place of the first of the blocks."""
        self.blocks = [
            whole if block is blocks[0] else block
            for block in self.blocks
            if all(block is not other for other in blocks[1:])
        ]
