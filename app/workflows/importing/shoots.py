"""From blocks to shoots: takes that are known to follow one another, and the cameras that filmed them."""

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, count, pairwise

from app.edit.layout import shifts_end_to_end, takes_heard_in
from app.edit.take import Camera, Clip, Sync
from app.media.sync.findings import Doubt
from app.workflows.importing import devices
from app.workflows.importing.blocks import Block, takes_in, videos_in
from app.workflows.importing.cameras import CameraRecordings
from app.workflows.importing.chapters import Recording
from app.workflows.importing.chronology import Chronology
from app.workflows.importing.identities import Devices, identify
from app.workflows.importing.placing import Placed
from app.workflows.importing.strays import with_strays_in_their_takes

LOOSE_CLIPS = object()  # The key of the one camera that all loose clips belong to.


@dataclass(frozen=True)
class Sorted:
    """Blocks, with what is known of their devices and their order."""

    blocks: list[Block]  # One whose video was found to belong to another is empty.
    device_of: Devices
    chronology: Chronology

    def families(self) -> list[list[int]]:
        """Blocks that share devices, or are one sequence. No two of them can be simultaneous."""

        def keys(number: int) -> Iterable[Hashable]:
            for placed in self.blocks[number]:
                if placed.recording in self.device_of:
                    yield "device", self.device_of[placed.recording]
                if placed.sequence_start:
                    yield "sequence", placed.sequence_start

        return devices.connected([number for number, block in enumerate(self.blocks) if block], keys)

    def shoots(self, *, as_one: bool) -> list[list[int]]:
        """More than one means that nothing says whether they are simultaneous."""
        shoots: list[list[int]] = []
        soundtracks = []
        for family in self.families():
            if not any(videos_in(self.blocks[number]) for number in family):
                soundtracks.append(family)
            elif home := next(
                (one for one in shoots if as_one or self.chronology.are_apart(one, family)), None
            ):
                home += family
            else:
                shoots.append(family)
        if as_one and shoots:
            return [self.chronology.ordered(sorted(chain(*shoots, *soundtracks)))]
        return [self.chronology.ordered(shoot) for shoot in sorted(map(sorted, shoots + soundtracks))]

    def filmed(self, shoot: Sequence[int]) -> list[int]:
        """Its blocks that have a picture, or all if none has."""
        return [number for number in shoot if videos_in(self.blocks[number])] or list(shoot)

    def unused(self, shoot: Sequence[int]) -> list[Placed]:
        return [
            placed
            for number in sorted(set(shoot) - set(self.filmed(shoot)))
            for placed in self.blocks[number]
        ]

    def guesses(self, shoot: Sequence[int], *, is_told: bool) -> Iterator[str]:
        """Sentences on what was left out or guessed. `is_told` if the user said how the files fit."""
        for placed in self.unused(shoot):
            yield f"Left out: {placed.recording.path} {placed.doubt or Doubt.UNRELATED}."
        filmed = self.filmed(shoot)
        for first, *others in (self.blocks[number] for number in filmed):
            for placed in (placed for placed in others if placed.sync is Sync.UNSURE):
                yield (
                    f"Unsure where {placed.recording.path} starts: it {placed.doubt or Doubt.NO_SOUND}. Its "
                    f"name, clock or number puts it in the take of {first.recording.path.name}. "
                    "Line it up by hand, or pass --offset."
                )
        if pair := next((p for p in pairwise(filmed) if not self.chronology.are_apart(p[:1], p[1:])), None):
            a, b = (self.blocks[number][0].recording.path for number in pair)
            yield f"Nothing says whether {a} was recorded before {b}. Such takes are in the order given."
        elif not is_told and len(self.families()) > 1:
            yield (
                "Going by their names or clocks, these are takes that follow one another. "
                "If any were filmed together, pass --synced or --offset."
            )


@dataclass(frozen=True)
class Shoot:
    blocks: list[Block]  # End to end on one clock.
    cameras: list[CameraRecordings]  # In the order in which their files were given.
    unused: list[Placed]  # Sound that fits no take.


def lay_out(
    found: Sorted, shoot: Sequence[int], given: Mapping[Recording, int], by_hand: Container[Recording]
) -> Shoot:
    first, *rest = (found.blocks[number] for number in found.filmed(shoot))
    if len(first) == 1:  # It is what the rest are placed after.
        first = [replace(first[0], sync=Sync.REFERENCE)]
    blocks = _end_to_end([first, *rest])
    keys = camera_keys(blocks, found.device_of, by_hand)
    in_order = sorted(chain(*blocks), key=lambda placed: placed.offset)
    cameras = devices.grouped(in_order, lambda placed: keys[placed.recording])
    cameras.sort(key=lambda camera: min(given[placed.recording] for placed in camera))
    return Shoot(blocks, cameras, found.unused(shoot))


def sort_out(
    blocks: Sequence[Block],
    given: Mapping[Recording, int],
    by_hand: Mapping[Recording, Fraction],
    known: Mapping[Recording, str] = frozendict(),
) -> Sorted:
    """`known` names the cameras of a project's recordings, whose blocks come first and are in order."""
    device_of = identify(blocks, known)
    old = [number for number, block in enumerate(blocks) if any(p.recording in known for p in block)]
    chronology = Chronology(blocks, device_of, old)
    blocks = with_strays_in_their_takes(blocks, device_of, chronology, by_hand, given)
    return Sorted(blocks, device_of, chronology)


def camera_keys(
    blocks: Sequence[Block], device_of: Devices, by_hand: Container[Recording]
) -> dict[Recording, Hashable]:
    """Each recording's camera. Devices that never film beside another are one camera, of loose clips."""

    def device(placed: Placed) -> Hashable:
        return device_of.get(placed.recording, placed.recording)

    cameras = {device(placed) for block in blocks for placed in block if placed.recording in by_hand}
    for take in (take for block in blocks for take in takes_in(block)):
        if len(filming := set(map(device, take))) > 1:
            cameras |= filming
    has_video = any(map(videos_in, blocks))

    def is_loose(placed: Placed, block: Block) -> bool:
        may_be = bool(placed.recording.first.picture) if has_video else len(block) == 1
        return may_be and device(placed) not in cameras

    return {p.recording: LOOSE_CLIPS if is_loose(p, block) else device(p) for block in blocks for p in block}


def _end_to_end(blocks: Sequence[Block]) -> list[Block]:
    """On one clock. Each block moves as a whole, so a gap that the user put in one stays."""
    as_cameras = [
        Camera("", tuple(replace(clip, takes=(number,)) for clip in placed.clips))
        for number, block in enumerate(blocks)
        for placed in block
    ]
    shifts = shifts_end_to_end(as_cameras, range(len(blocks)), None)
    return [[replace(p, offset=p.offset + shifts[n]) for p in block] for n, block in enumerate(blocks)]


def clips_in_takes(blocks: Sequence[Block]) -> dict[Recording, list[Clip]]:
    """The takes are numbered in order."""
    numbers, clips = count(), {}
    for block in blocks:
        takes = {next(numbers): take for take in takes_in(block)}
        spans = {n: take[0].span.union(max(take, key=lambda p: p.end).span) for n, take in takes.items()}
        number_of = {placed.recording: number for number, take in takes.items() for placed in take}
        for placed in block:
            if placed.recording in number_of:
                clips[placed.recording] = [
                    replace(c, takes=(number_of[placed.recording],)) for c in placed.clips
                ]
            elif spans:
                clips[placed.recording] = [replace(c, takes=takes_heard_in(c, spans)) for c in placed.clips]
            else:
                clips[placed.recording] = placed.clips
    return clips
