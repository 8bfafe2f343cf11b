"""Laying takes end to end on the one clock."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.time import Span, snap
from app.edit.take import Camera, take_spans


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

    def renumbered(camera: Camera) -> Camera:
        takes = (tuple(dict.fromkeys(joined.get(take, take) for take in clip.takes)) for clip in camera.clips)
        return replace(
            camera, clips=tuple(replace(c, takes=t) for c, t in zip(camera.clips, takes, strict=True))
        )

    return tuple(cameras if all(old == new for old, new in joined.items()) else map(renumbered, cameras))
