"""CMX 3600 edit decision lists."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from itertools import count

from app.base.errors import OutputError
from app.base.time import nearest_frame
from app.edit.project import Project
from app.edit.take import MediaFile
from app.interchange.events import Event, picture_events, sound_events
from app.interchange.text import one_line
from app.interchange.timecode import (
    check_countable,
    file_rate,
    file_start,
    is_drop_frame,
    label,
    number_of,
    timeline_is_drop_frame,
)

MOST_EVENTS = 999
_REEL_LETTERS = 8
_RESERVED_REELS = frozenset({"BL", "BLK", "BLACK", "AX", "AUX", "BARS"})
_MODES = {True: "FCM: DROP FRAME", False: "FCM: NON-DROP FRAME"}


def write(project: Project, title: str) -> str:
    rate, record_drop_frame = project.timeline.rate, timeline_is_drop_frame(project)
    check_countable(rate, "An EDL")
    edits = _edits(project)
    if len(edits) > MOST_EVENTS:
        raise OutputError(
            f"An EDL holds at most {MOST_EVENTS} events, and this cut needs {len(edits)}. "
            "Write .fcpxml, .xml or .otio instead."
        )
    reels = _reels(event.media for _, event in edits)
    lines, mode = [f"TITLE: {one_line(title)[:70]}", _MODES[record_drop_frame]], record_drop_frame
    for number, (channels, event) in enumerate(edits, 1):
        media = event.media
        source_drop_frame = is_drop_frame(media, rate) if media.timecode is not None else record_drop_frame
        lines.append("")
        if source_drop_frame != mode:
            lines.append(_MODES[mode := source_drop_frame])
        first = _source_frame(event, rate)
        end = first + max(round(len(event.frames) * event.speed), 1)
        source = [label(frame, rate, drop=source_drop_frame) for frame in (first, end)]
        record = (
            label(frame, rate, drop=record_drop_frame) for frame in (event.frames.start, event.frames.stop)
        )
        lines += [
            f"{number:03}  {reels[media]:8} {channels:5} C        {' '.join([*source, *record])}",
            *([_motion(reels[media], event.speed * rate, source[0])] if event.speed != 1 else []),
            f"* FROM CLIP NAME: {one_line(media.path.name)}",
            f"* FROM FILE: {one_line(str(media.path))}",
            *(
                f"* LOC: {label(n.frame, rate, drop=record_drop_frame)} BLUE    {one_line(n.text)}"
                for n in event.notes
            ),
        ]
    return "\r\n".join([*lines, ""])


def _motion(reel: str, frames_a_second: Fraction, source_start: str) -> str:
    """An M2 line. Its timecode has only colons, since OpenTimelineIO's reader takes no semicolon there."""
    return (
        f"M2   {reel:8}       {float(frames_a_second):05.1f}                {source_start.replace(';', ':')}"
    )


def _edits(project: Project) -> list[tuple[str, Event]]:
    """Each event with its channel code. Picture and sound share one event where they can."""
    sounds = {event.frames.start: event for event in sound_events(project)}
    edits = []
    for event in picture_events(project):
        sound = sounds.get(event.frames.start)
        if sound and sound.plays_with(event):
            edits.append(("B" if len(sound.channels) == 1 else "AA/V", event))
            del sounds[event.frames.start]
        else:
            edits.append(("V", event))
    edits += [("A" if len(sound.channels) == 1 else "AA", sound) for sound in sounds.values()]
    return sorted(edits, key=lambda edit: edit[1].frames.start)


def _source_frame(event: Event, rate: Fraction) -> int:
    """The event's first source frame, counted at the list's rate, since an EDL has only one.

    A file at another rate keeps the hours, minutes and seconds of its own timecode.
    """
    media, own_rate = event.media, file_rate(event.media, rate)
    time = file_start(media) + event.source_start
    # There is no timecode to keep, or it is drop-frame and so follows real time.
    if media.timecode is None or is_drop_frame(media, rate):
        return nearest_frame(time, rate)
    number = number_of(nearest_frame(time, own_rate), own_rate, drop=is_drop_frame(media, own_rate))
    return nearest_frame(Fraction(number, round(own_rate)), Fraction(round(rate)))


def _reels(files: Iterable[MediaFile]) -> dict[MediaFile, str]:
    reels: dict[MediaFile, str] = {}
    for media in dict.fromkeys(files):
        letters = re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKD", media.path.stem).upper()) or "REEL"
        endings = (str(number) if number > 1 else "" for number in count(1))
        names = (letters[: _REEL_LETTERS - len(ending)] + ending for ending in endings)
        reels[media] = next(n for n in names if n not in reels.values() and n not in _RESERVED_REELS)
    return reels
