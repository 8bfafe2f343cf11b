"""OpenTimelineIO: one track of picture and one of sound."""

import json
import math
import re
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import Any

import opentimelineio as otio
from opentimelineio import schema
from opentimelineio.opentime import RationalTime, TimeRange

from app.base.time import ZERO, Span
from app.edit.project import Project
from app.interchange.events import Event, picture_events, sound_events
from app.interchange.placed import (
    MOST_LEVELS,
    TOO_DEEP,
    TimelineClip,
    location_of,
    nested,
    not_a_timeline,
    speed_of,
)
from app.interchange.text import one_line
from app.interchange.timecode import file_frames, file_rate, file_start

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')
_LEVEL_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


def write(project: Project, title: str) -> str:
    rate = project.timeline.rate
    timeline = schema.Timeline(one_line(title), global_start_time=RationalTime(0, float(rate)))
    timeline.tracks.append(_track("Picture", schema.TrackKind.Video, picture_events(project), rate))
    if sounds := sound_events(project):
        timeline.tracks.append(_track("Sound", schema.TrackKind.Audio, sounds, rate))
    return f"{timeline.to_json_string()}\n"


def _track(name: str, kind: str, events: list[Event], rate: Fraction) -> Any:
    track, filled = schema.Track(name, kind=kind), 0
    for event in events:
        if filled < event.frames.start:
            track.append(schema.Gap(source_range=_range(ZERO, (event.frames.start - filled) / rate, rate)))
        track.append(_clip(event, rate))
        filled = event.frames.stop
    return track


def _clip(event: Event, rate: Fraction) -> Any:
    media, own_rate = event.media, file_rate(event.media, rate)
    start = file_start(media) + event.source_start
    available = _range(file_start(media), file_frames(media, own_rate) / own_rate, own_rate)
    clip = schema.Clip(
        one_line(media.path.name),
        schema.ExternalReference(media.path.as_uri(), available),
        _range(start, len(event.frames) / rate, own_rate),
    )
    clip.metadata["cutaway"] = {"camera": one_line(event.camera)} | (
        {"channels": list(event.channels), "gain_db": event.sound.gain_db} if event.sound else {}
    )
    # The effect leaves the clip's range as long as its place in the track, and markers count in that range.
    if event.speed != 1:
        clip.effects.append(schema.LinearTimeWarp(time_scalar=float(event.speed)))
    for note in event.notes:
        marked = _range(start + (note.frame - event.frames.start) / rate, ZERO, own_rate)
        clip.markers.append(schema.Marker(one_line(note.text), marked, schema.MarkerColor.BLUE))
    return clip


def _range(start: Fraction, duration: Fraction, rate: Fraction) -> Any:
    return TimeRange(*(RationalTime(float(time * rate), float(rate)) for time in (start, duration)))


def read(data: bytes, path: Path) -> list[TimelineClip]:
    try:
        text = data.decode(json.detect_encoding(data))
        # OpenTimelineIO recurses to any depth, until its stack overflows.
        levels = accumulate(_LEVEL_STEPS.get(found[0], 0) for found in _STRING_OR_BRACKET.finditer(text))
        if any(level > MOST_LEVELS for level in levels):
            raise not_a_timeline(path, TOO_DEEP)
        json.loads(text)  # It can also crash on what is not JSON.
        timeline = otio.core.deserialize_json_from_string(text)
        if isinstance(timeline, schema.SerializableCollection) and len(timeline) == 1:
            timeline = timeline[0]
        if not isinstance(timeline, schema.Timeline):
            raise not_a_timeline(path, "it does not hold exactly one timeline")
        return _placed(timeline.tracks)
    except UnicodeError:
        raise not_a_timeline(path, "it is not Unicode text") from None
    except (otio.exceptions.OTIOError, ValueError, KeyError, TypeError, ArithmeticError) as error:
        raise not_a_timeline(path, " ".join(str(error).split())[:200].rstrip(".")) from None


def _placed(composition: Any) -> list[TimelineClip]:
    """The composition's enabled clips, in its own time."""
    placed, at = [], ZERO
    for item in composition:
        if not isinstance(item, otio.core.Item):  # A transition takes no time of its own.
            continue
        used = item.trimmed_range()
        start, duration = _seconds(used.start_time), _seconds(used.duration)
        if item.enabled and isinstance(item, schema.Clip):
            reference = item.media_reference
            available = reference.available_range
            first = _seconds(available.start_time) if available else ZERO
            location = location_of(getattr(reference, "target_url", "")) or item.name
            placed.append(
                TimelineClip(location, Span(at, at + duration), start - first, not first, _speed(item))
            )
        elif (
            item.enabled and isinstance(item, otio.core.Composition) and getattr(item, "kind", "") != "Audio"
        ):
            placed += nested(_placed(item), start, Span(at, at + duration), _speed(item))
        if isinstance(composition, schema.Track):
            at += duration
    return placed


def _speed(item: Any) -> Fraction:
    """A freeze frame is a warp too, with a speed of 0."""
    warps = (one for one in item.effects if isinstance(one, schema.LinearTimeWarp) and one.enabled)
    return speed_of(math.prod(warp.time_scalar for warp in warps))


def _seconds(time: Any) -> Fraction:
    """Rates are stored as floats, and some editors write 29.97 or 23.98 for the exact ones."""
    ntsc = round(time.rate) * Fraction(1000, 1001)
    rate = ntsc if abs(ntsc - time.rate) < ntsc / 4000 else Fraction(time.rate).limit_denominator(10**4)
    return Fraction(time.value).limit_denominator(10**5) / rate
