"""When recordings were made, by the times in their names, their tags or their timecode."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from app.workflows.importing import names
from app.workflows.importing.chapters import Footage

SLACK_SECONDS = 2  # Devices stamp whole seconds, or even ones.
# A dashcam may start each file a few seconds before the last one ends.
_LOOP_OVERLAP_SHARE, _LONGEST_LOOP_OVERLAP_SECONDS = 0.1, 6


class Stamped(NamedTuple):
    seconds: float
    footage: Footage


def stamped(recordings: Sequence[Footage]) -> list[Stamped]:
    """In order, by one clock that they all carry. Empty if there is none.

    Names come first, because converting a file resets its tags.
    """
    named = [names.named_time(footage.path) for footage in recordings]
    tagged = [footage.recorded_at for footage in recordings]
    timecodes = [None if (start := f.first.timecode) is None else float(start) for f in recordings]
    if None not in named and len(set(named)) > 1:
        times = named
    elif None not in tagged or len(set(timecodes)) < len(timecodes):  # Equal timecodes are a preset.
        times = tagged
    else:
        times = timecodes
    found = [Stamped(time, f) for time, f in zip(times, recordings, strict=True) if time is not None]
    return sorted(found, key=lambda one: one.seconds) if len(found) == len(recordings) else []


def is_after(later_by_seconds: float, duration: Fraction) -> bool:
    """Whether what is stamped so much later comes after a recording of this duration, and not beside it."""
    seconds = float(duration)
    slack = min(max(SLACK_SECONDS, _LOOP_OVERLAP_SHARE * seconds), _LONGEST_LOOP_OVERLAP_SECONDS, seconds / 2)
    return later_by_seconds >= seconds - slack
