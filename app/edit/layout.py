"""Laying takes end to end on the one clock."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.time import Span, snap
from app.edit.take import Camera, Clip, from_zero, take_spans


def shifts_end_to_end(
    cameras: Sequence[Camera], order: Sequence[int], rate: Fraction | None
) -> dict[int, Fraction]:
    """How far each take must move, for the takes to follow one another in this order from take time 0.

    Takes that one recorder ran through move together, since it holds them in sync. Sound that starts before
    a take's pictures, or goes on after them, leaves a gap, so that it is never heard in the next take.
    With a rate the moves are whole frames, which keeps every decision on its picture.
    """
    blocks = {take: {take} for take in order}
    extents: dict[int, Span] = {}
    for clip in (clip for camera in cameras for clip in camera.clips):
        joined = set[int]().union(*(blocks[take] for take in clip.takes))
        blocks |= dict.fromkeys(joined, joined)
        extents[clip.takes[0]] = clip.span.union(extents.get(clip.takes[0], clip.span))
    pictures, end = take_spans(cameras), None
    shifts: dict[int, Fraction] = {}
    for block in (blocks[take] for take in order):
        if block <= shifts.keys():
            continue
        spans = [extents[take] for take in block if take in extents]
        if end is None:
            start = min(
                [pictures[take].start for take in block if take in pictures] or [s.start for s in spans]
            )
            shift = snap(-start, rate) if rate else -start
        else:
            shift = end - min(span.start for span in spans)
            shift = math.ceil(shift * rate) / rate if rate else shift
        shifts |= dict.fromkeys(block, shift)
        end = max(span.end for span in spans) + shift
    return shifts


def shifted(cameras: Sequence[Camera], shifts: Mapping[int, Fraction]) -> tuple[Camera, ...]:
    """With each take's clips moved, and each camera's clips in their new order."""

    def moved(camera: Camera) -> Camera:
        clips = (replace(clip, offset=clip.offset + shifts[clip.takes[0]]) for clip in camera.clips)
        return replace(camera, clips=tuple(sorted(clips, key=lambda clip: clip.offset)))

    return tuple(map(moved, cameras))


def with_overlapping_takes_joined(cameras: Sequence[Camera]) -> tuple[Camera, ...]:
    """Takes whose pictures overlap on the clock are one take, under the number of the earlier."""
    joined: dict[int, int] = {}
    last, end = 0, None
    for take, span in take_spans(cameras).items():
        if end is None or span.start >= end:
            last, end = take, span.end
        joined[take], end = last, max(end, span.end)

    return tuple(cameras) if all(old == new for old, new in joined.items()) else renumbered(cameras, joined)


def renumbered(cameras: Sequence[Camera], numbers: Mapping[int, int]) -> tuple[Camera, ...]:
    """A take that is not in `numbers` keeps its own."""

    def changed(clip: Clip) -> Clip:
        return replace(clip, takes=tuple(dict.fromkeys(numbers.get(take, take) for take in clip.takes)))

    return tuple(replace(camera, clips=tuple(map(changed, camera.clips))) for camera in cameras)


def takes_heard_in(clip: Clip, takes: Mapping[int, Span]) -> tuple[int, ...]:
    """The takes that a recorder's clip overlaps, or else the nearest."""
    overlapped = tuple(number for number, span in takes.items() if span.overlap(clip.span))
    return overlapped or (
        min(takes, key=lambda n: max(takes[n].start - clip.span.end, clip.span.start - takes[n].end)),
    )


def as_lined_up(cameras: Sequence[Camera]) -> tuple[Camera, ...]:
    """With the takes that their places give them, once the user has moved cameras by hand."""
    cameras = with_overlapping_takes_joined(from_zero(cameras))
    takes = take_spans(cameras)

    def heard(camera: Camera) -> Camera:
        return replace(camera, clips=tuple(replace(c, takes=takes_heard_in(c, takes)) for c in camera.clips))

    return tuple(camera if camera.picture or not takes else heard(camera) for camera in cameras)
