"""Frames that only repeat the one before, as when footage is saved at a higher rate than it was filmed at."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2

from app.base.arrays import Image

_BLOCK_PIXELS = 8
# Changes are in grey levels. An encoder keeps refining a repeated picture, so a repeat differs a little from
# its original. A "step" is the change from one filmed frame to the next.
_MOST_REFINEMENT = 12
_LEAST_STEP = 4
_LEAST_IN_A_SECOND = 16
_REPEAT_SHARE = 0.1  # Of how much the picture changes in a second.
_SUDDEN_SHARE = 2 / 3  # Of a step. So much of it must happen from one stored frame to the next.
# Of the first step. Later steps must be this large, which rules out a cut, since the changes after a cut are
# far smaller than the cut itself.
_LATER_STEP_SHARE = 1 / 3
_FRAMES_COUNTED = 5  # 24 frames a second saved as 30 have the same spacing again after four.
_LONGEST_HOLD_SECONDS = 0.51
_UNEVENNESS = 2.1  # A picture may last twice as long as the usual one.


class NewPicture(NamedTuple):
    source_time: float
    image: Image
    interval_seconds: float  # Between the frames as they were filmed.


def change(one: Image, other: Image) -> float:
    """The difference in the block that changed most, so that a small subject counts and noise does not."""
    if one.shape != other.shape:
        return 0.0
    blocks = [max(side // _BLOCK_PIXELS, 1) for side in one.shape[1::-1]]
    return float(cv2.resize(cv2.absdiff(one, other), blocks, interpolation=cv2.INTER_AREA).mean(axis=2).max())


def may_be_repeat(to_next_frame: float, in_a_second: float) -> bool:
    """Whether the picture hardly changes to the next frame, although it changes much in a second."""
    return in_a_second > _LEAST_IN_A_SECOND and to_next_frame <= min(
        _MOST_REFINEMENT, _REPEAT_SHARE * in_a_second
    )


def after_repeats(
    source_time: float, image: Image, later: Iterable[tuple[float, Image]], refinement: float
) -> NewPicture | None:
    """The next picture that is not a repeat, if the `later` frames change in regular steps.

    None for slow motion, where change builds up gradually, and for a static picture that ends in a cut.
    `refinement` is how much the suspected repeat differed from `image`.
    """
    least = max(2 * refinement, _LEAST_STEP)
    pictures, previous = [(source_time, image)], image
    for time, frame in later:
        held_since, held = pictures[-1]
        if time - held_since > _LONGEST_HOLD_SECONDS:
            break
        if (moved := change(held, frame)) > least:
            if change(previous, frame) < _SUDDEN_SHARE * moved:
                break
            if len(pictures) == 1:
                least = max(least, _LATER_STEP_SHARE * moved)
            pictures.append((time, frame))
            if len(pictures) > _FRAMES_COUNTED:
                break
        previous = frame
    if len(pictures) < 3:
        return None
    (first_time, first), (last_time, _) = pictures[1], pictures[-1]
    interval = (last_time - first_time) / (len(pictures) - 2)
    return (
        NewPicture(first_time, first, interval)
        if first_time - source_time <= _UNEVENNESS * interval
        else None
    )
