"""Links by embedded timecode, where there is reason to believe that the clocks were matched."""

from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np

from app.edit.take import MediaFile
from app.media.sync.findings import Doubt, Fit, Line, Link, Pair
from app.media.sync.listen import WINDOW_SECONDS, Sound
from app.media.sync.match import match
from app.media.sync.records import Recording
from app.media.sync.solve import Position

_DAY = 86400.0
_SLOW_DAY = _DAY * 1.001  # Timecode that drops no frames at 29.97 or 23.976 runs slow.
_PRESETS = (0.0, 3600.0, 3603.6)  # 00:00:00:00 and 01:00:00:00, which files get when no clock was set.
_SAME_SECONDS = 0.004
_FRAME_SECONDS = 0.04
_MATCHED_SECONDS = 0.25  # Clocks that are further apart than this were never matched.
_OTHER_DAY_SECONDS = 20 * 3600  # More than time zones explain.
_CLEAR_SECONDS = 2


def timecode_links(
    recordings: Sequence[Recording],
    seconds: Sequence[float],
    clocks: Sequence[int],
    sounds: Mapping[int, Sound],
    by_sound: Sequence[Position],
) -> tuple[list[Link], dict[Pair, Doubt]]:
    """Links between recordings that sound alone left in different groups."""
    firsts = {index: r.chapters[0] for index, r in enumerate(recordings) if _has_clock(r.chapters)}
    lines, unmatched = {}, set()
    for a, b in combinations(firsts, 2):
        if clocks[a] == clocks[b] or (recordings[a].is_placed and recordings[b].is_placed):
            continue
        lags = _lags(firsts[a], firsts[b])
        if by_sound[a].group == by_sound[b].group:
            if all(abs(by_sound[b].offset - by_sound[a].offset - lag) > _MATCHED_SECONDS for lag in lags):
                unmatched.add(frozenset((clocks[a], clocks[b])))
            continue
        overlapping = [lag for lag in lags if -seconds[b] < lag < seconds[a]]
        # Cameras that count from the same preset give equal timecodes, whenever they were started.
        if len(overlapping) == 1 and abs(overlapping[0]) > _SAME_SECONDS and _same_day(firsts[a], firsts[b]):
            lines[a, b] = Line(overlapping[0])

    links, doubts = [], {}
    for (a, b), line in lines.items():
        if frozenset((clocks[a], clocks[b])) in unmatched:
            continue
        start, end = line.overlap(seconds[a], seconds[b])
        if a in sounds and b in sounds:
            found = match(sounds[a], sounds[b], line)
            if (
                found
                and not found.doubt
                and abs(found.line.lag(start) - line.lag(start)) < 2 * _FRAME_SECONDS
            ):
                links.append(Link((a, b), found.fit, 0))
                continue
            times = np.arange(start, end, WINDOW_SECONDS)
            both = sounds[a].clear_at(times + line.lag(times)) & sounds[b].clear_at(times)
            only_echo = found and found.doubt is Doubt.ECHO
            if both.sum() * WINDOW_SECONDS >= min(_CLEAR_SECONDS, (end - start) / 2) and not only_echo:
                doubts[a, b] = Doubt.OTHER_SOUND
                continue
        links.append(Link((a, b), Fit(line, start, 0, _FRAME_SECONDS), 0))

    # Different sound at the same timecode means a wrong clock, but not which of the two it is.
    suspect = {by_sound[index].group for pair in doubts for index in pair}
    return [link for link in links if suspect.isdisjoint(by_sound[i].group for i in link.pair)], doubts


def _has_clock(chapters: Sequence[MediaFile]) -> bool:
    """Whether the timecode may be a real time of day.

    It is not if it is a preset, or if it jumps between chapters, as when the user has joined separate files.
    """
    start = chapters[0].timecode
    if start is None or any(abs(start - at) <= _SAME_SECONDS for at in _PRESETS):
        return False
    steps = (
        (float(later.timecode - earlier.timecode) - float(earlier.duration)) % _DAY
        for earlier, later in pairwise(chapters)
        if earlier.timecode is not None and later.timecode is not None and later.timecode != earlier.timecode
    )
    return all(min(step, _DAY - step) <= 1 for step in steps)


def _lags(a: MediaFile, b: MediaFile) -> list[float]:
    """The possible times from a's start to b's.

    Across midnight, that depends on the length of a timecode day.
    """
    assert a.timecode is not None and b.timecode is not None
    lag = float(b.timecode - a.timecode)
    if abs(lag) < _DAY / 2:
        return [lag]
    rates = [float(media.picture.rate) for media in (a, b) if media.picture]
    slow = [rate for rate in rates if abs(rate * 1.001 - round(rate)) < 0.005]
    if max(a.timecode, b.timecode) >= _DAY or any(round(rate) % 30 for rate in slow):
        days = [_SLOW_DAY]
    else:
        days = [_DAY, _SLOW_DAY] if slow else [_DAY]
    return [lag - day if lag > 0 else lag + day for day in days]


def _same_day(a: MediaFile, b: MediaFile) -> bool:
    return not (a.recorded_at and b.recorded_at) or abs(a.recorded_at - b.recorded_at) < _OTHER_DAY_SECONDS
