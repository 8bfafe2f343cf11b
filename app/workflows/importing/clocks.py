"""When recordings were made, by the times in their names, their tags or their timecode."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from app.workflows.importing import names
from app.workflows.importing.chapters import Recording

SLACK_SECONDS = 2  # Devices round their timestamps to one second, or to two.
# A dashcam may start each file a few seconds before the last one ends.
_LOOP_OVERLAP_SHARE, _LONGEST_LOOP_OVERLAP_SECONDS = 0.1, 6


class Stamped(NamedTuple):
    """A recording with the time at which it was made."""

    seconds: float
    recording: Recording


def stamped(recordings: Sequence[Recording]) -> list[Stamped]:
    """The recordings in time order, by one kind of clock that all of them have. Empty if there is none.

    A time in the name is preferred, because converting a file resets its tags.
    """
    named = [names.named_time(recording.path) for recording in recordings]
    tagged = [recording.recorded_at for recording in recordings]
    timecodes = [None if (start := f.first.timecode) is None else float(start) for f in recordings]
    if None not in named and len(set(named)) > 1:
        times = named
    # Equal timecodes are a default value, and not a clock.
    elif None not in tagged or len(set(timecodes)) < len(timecodes):
        times = tagged
    else:
        times = timecodes
    found = [Stamped(time, f) for time, f in zip(times, recordings, strict=True) if time is not None]
    return sorted(found, key=lambda one: one.seconds) if len(found) == len(recordings) else []


def is_after(later_by_seconds: float, duration: Fraction) -> bool:
    """Whether a file stamped this much later follows a recording of this duration without overlap."""
    seconds = float(duration)
    slack = min(max(SLACK_SECONDS, _LOOP_OVERLAP_SHARE * seconds), _LONGEST_LOOP_OVERLAP_SECONDS, seconds / 2)
    return later_by_seconds >= seconds - slack
