"""Where new recordings belong in a project: in which take, and on which camera."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count

from app.base.errors import SyncError
from app.base.progress import OnProgress
from app.base.time import Span
from app.edit.layout import takes_heard_in
from app.edit.project import Project
from app.edit.take import Camera, Clip, MediaFile
from app.media.sync.findings import Doubt
from app.workflows.importing import devices, grouping, placing, shoots
from app.workflows.importing.anchoring import OldBlocks
from app.workflows.importing.blocks import Block, blocks_of, takes_in, videos_in
from app.workflows.importing.cameras import camera_names, split_by_camera
from app.workflows.importing.chapters import Recording, join_chapters
from app.workflows.importing.grouping import Groups, Order
from app.workflows.importing.placing import Placed

_OUT_OF_STEP = "shares its sound with clips that the project has in other places than that sound gives"


@dataclass
class Plan:
    """The cameras with the new clips, as `refit.with_setup` takes them."""

    cameras: list[Camera] = field(default_factory=list)
    order: list[int] = field(default_factory=list)  # Every take's number.
    # The old takes that a new video ran through, which become one: each one's number, and the first's.
    joined: dict[int, int] = field(default_factory=dict)
    # Each completes "the file ...".
    refused: dict[Recording, str] = field(default_factory=dict)
    doubts: dict[Recording, str] = field(default_factory=dict)  # Of those that were added all the same.
    unplaced: set[Recording] = field(default_factory=set)  # Takes of their own, for want of a known place.


def plan_for(
    project: Project,
    new: Sequence[Recording],
    order: Order,
    offsets: Mapping[str, Fraction],
    on_progress: OnProgress,
) -> Plan:
    clips, camera_of = _recordings_of(project)
    plan = Plan()
    placed = [Placed(one, its[0].offset, its[0].drift_ppm, its[0].sync) for one, its in clips.items()]
    blocks = devices.connected(placed, lambda one: clips[one.recording][0].takes)
    old = OldBlocks(sorted(blocks, key=lambda block: min(one.offset for one in block)), camera_of)
    by_hand = placing.offsets_by_hand(offsets, new)

    if order is Order.TOGETHER:
        groups = grouping.together([one for one in new if one not in by_hand], {})
        groups = [*_not_with_an_old_take(groups, old, project), *([Placed(one)] for one in by_hand)]
    elif order is Order.ONE_AFTER_ANOTHER:
        groups = grouping.one_after_another(new, by_hand, on_progress)
    else:
        groups = grouping.by_evidence([*clips, *new], by_hand, on_progress, camera_of)
    groups = _apart_if_by_hand(groups, by_hand, camera_of)
    for card in placing.cards_in(offsets, new, by_hand):
        groups = placing.with_rest_of_card(groups, card)

    rest: list[Block] = []
    in_sequence: dict[Recording, Placed] = {}
    for block in sorted(blocks_of(groups), key=lambda block: all(p.recording not in by_hand for p in block)):
        fresh = [one.recording for one in block if one.recording not in camera_of]
        if leader := next((one for one in block if one.recording in by_hand), None):
            first = old.named_like(leader.recording) or placed[0]
            old.add_by_hand(block, leader, first.offset + by_hand[leader.recording])
        elif len(fresh) == len(block):
            rest.append(block)
        elif fresh and not old.add_synced(block):
            plan.refused |= dict.fromkeys(fresh, _OUT_OF_STEP)
        in_sequence |= {one.recording: one for one in block if one.sequence_start}

    def with_sequence(one: Placed) -> Placed:
        found = in_sequence.get(one.recording, one)
        return replace(one, sequence_start=found.sequence_start, previous=found.previous)

    given = {recording: index for index, recording in enumerate(new)}
    rest.sort(key=lambda block: min(given[one.recording] for one in block))
    blocks = [[with_sequence(one) for one in block] for block in old.blocks]
    found = shoots.sort_out([*blocks, *rest], given, {}, _with_restarts(blocks, camera_of))
    blocks = _in_order(found, len(blocks), order, plan)
    plan.doubts = {one.recording: one.doubt for block in blocks for one in block if one.doubt}
    clips = _in_takes(blocks, clips, plan)
    plan.cameras = _cameras(project, blocks, clips, camera_of | found.device_of, by_hand)
    return plan


def _recordings_of(project: Project) -> tuple[dict[Recording, list[Clip]], dict[Recording, str]]:
    """Each recording's clips, and its camera's name."""
    clips, camera_of = {}, {}
    for camera in project.cameras:
        for of_take in devices.grouped(camera.clips, lambda clip: clip.takes):
            clip_of: dict[MediaFile, Clip] = {clip.media: clip for clip in of_take}
            for recording in join_chapters(list(clip_of)):
                clips[recording] = [clip_of[media] for media in recording.chapters]
                camera_of[recording] = camera.name
    return clips, camera_of


def _not_with_an_old_take(groups: Groups, old: OldBlocks, project: Project) -> Groups:
    """Each group starts with the take that it is named after, or the only one. The others are new takes."""
    rest = []
    for group in filter(None, groups):
        named = old.named_like(group[0].recording)
        if named or (len(project.takes) == 1 and len(groups) == 1):
            start = (named or min(videos_in(old.blocks[0]), key=lambda one: one.offset)).offset
            for placed in group:
                old.add_by_hand([placed], placed, start)
        elif len(group) > 1:
            rest.append(group)
        else:
            raise SyncError(
                f"The project has several takes, and nothing says which {group[0].recording.path} starts "
                "with. Place it with --offset."
            )
    return rest


def _apart_if_by_hand(
    groups: Groups, by_hand: Mapping[Recording, Fraction], old: Mapping[Recording, str]
) -> Groups:
    """An offset brings along what is synced only to that file, and overrules any other sync."""
    apart: Groups = []
    for group in groups:
        leaders = [placed for placed in group if placed.recording in by_hand]
        leaders = leaders if any(placed.recording in old for placed in group) else leaders[1:]
        apart += [[p for p in group if p not in leaders], *([Placed(p.recording)] for p in leaders)]
    return list(filter(None, apart))


def _with_restarts(blocks: Sequence[Block], camera_of: Mapping[Recording, str]) -> dict[Recording, str]:
    """With the new recordings of cameras that stopped and started again within an old take."""
    known = dict(camera_of)
    for block in blocks:
        for camera in split_by_camera(block):
            if len(called := {camera_of[p.recording] for p in camera if p.recording in camera_of}) == 1:
                (name,) = called
                spans = [placed.span for placed in block if camera_of.get(placed.recording) == name]
                known |= {p.recording: name for p in camera if not any(map(p.span.overlap, spans))}
    return known


def _in_order(found: shoots.Sorted, old_count: int, order: Order, plan: Plan) -> list[Block]:
    """The blocks that have a picture. A new one goes as late as the evidence allows."""
    old, kept = list(range(old_count)), list(range(old_count))
    related = {number for family in found.families() if family[0] < old_count for number in family}
    for number, block in enumerate(found.blocks[old_count:], old_count):
        if not videos_in(block):
            plan.refused |= {placed.recording: placed.doubt or Doubt.UNRELATED for placed in block}
            continue
        kept.append(number)
        if (
            order is Order.FIND_OUT
            and number not in related
            and not found.chronology.are_apart(old, [number])
        ):
            plan.unplaced |= {placed.recording for placed in block}
    if order is Order.ONE_AFTER_ANOTHER:
        return [found.blocks[number] for number in kept]
    for number in kept[old_count:]:
        for earlier in reversed(old):
            found.chronology.put_in_order((earlier, number))
    return [found.blocks[number] for number in found.chronology.ordered(kept)]


def _in_takes(
    blocks: Sequence[Block], old: Mapping[Recording, list[Clip]], plan: Plan
) -> dict[Recording, list[Clip]]:
    """Every recording's clips. An old take keeps its number."""
    fresh_numbers = count(1 + max(number for its in old.values() for number in its[0].takes))
    clips: dict[Recording, list[Clip]] = {}
    for block in blocks:
        spans: dict[int, Span] = {}
        for placed in (placed for placed in block if placed.recording in old):
            move = placed.offset - old[placed.recording][0].offset
            clips[placed.recording] = [replace(c, offset=c.offset + move) for c in old[placed.recording]]
            for number in clips[placed.recording][0].takes if placed.recording.first.picture else ():
                spans[number] = placed.span.union(spans.get(number, placed.span))
        for take in takes_in(block):
            if new := [placed for placed in take if placed.recording not in old]:
                whole = Span(take[0].offset, max(placed.end for placed in take))
                numbers = sorted(
                    (n for n, span in spans.items() if span.overlap(whole)), key=spans.__getitem__
                )
                first = plan.joined.get(numbers[0], numbers[0]) if numbers else next(fresh_numbers)
                plan.joined |= dict.fromkeys(numbers, first) if len(numbers) > 1 else {}
                spans.setdefault(first, whole)
                takes = tuple(numbers) or (first,)
                clips |= {p.recording: [replace(clip, takes=takes) for clip in p.clips] for p in new}
        spans = dict(sorted(spans.items(), key=lambda item: item[1]))
        for placed in (placed for placed in block if not placed.recording.first.picture):
            clips[placed.recording] = [
                replace(clip, takes=takes_heard_in(clip, spans))
                for clip in clips.get(placed.recording, placed.clips)
            ]
        plan.order += spans
    return clips


def _cameras(
    project: Project,
    blocks: Sequence[Block],
    clips: Mapping[Recording, list[Clip]],
    device_of: Mapping[Recording, Hashable],
    by_hand: Mapping[Recording, Fraction],
) -> list[Camera]:
    """The old cameras, and then the new. A loose clip joins the project's camera of loose clips."""
    old = {camera.name: camera for camera in project.cameras}
    keys = shoots.camera_keys(blocks, dict(device_of), by_hand)
    of_loose_clips = next(
        (device_of[one] for one in keys if keys[one] is shoots.LOOSE_CLIPS and device_of.get(one) in old),
        shoots.LOOSE_CLIPS,
    )

    def camera_key(placed: Placed) -> Hashable:
        device, key = device_of.get(placed.recording), keys[placed.recording]
        return device if device in old else of_loose_clips if key is shoots.LOOSE_CLIPS else key

    in_order = (placed for block in blocks for placed in sorted(block, key=lambda placed: placed.offset))
    recordings = {camera_key(its[0]): its for its in devices.grouped(in_order, camera_key)}
    fresh = [key for key in recordings if key not in old]
    names = camera_names([recordings[key] for key in (*old, *fresh)], given=list(old))
    return [
        replace(
            old.get(name, Camera(name, ())),
            clips=tuple(c for p in recordings[key] for c in clips[p.recording]),
        )
        for name, key in zip(names, (*old, *fresh), strict=True)
    ]
