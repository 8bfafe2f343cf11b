"""Reading the picture of an FCP7 XML timeline. OpenTimelineIO's reader would show disabled clips."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse

from app.base.time import Span
from app.interchange.placed import (
    MOST_LEVELS,
    TOO_DEEP,
    TimelineClip,
    location_of,
    nested,
    not_a_timeline,
    speed_of,
)

_MOST_CLIPS = 500_000  # A nested sequence's clips count each time that it is used.
_MOST_NESTED = 40


def read(data: bytes, path: Path) -> list[TimelineClip]:
    root = _parsed(data, path)
    if root.tag != "xmeml":
        raise not_a_timeline(path, "it is FCPXML" if root.tag == "fcpxml" else "it is another kind of XML")
    # Each file or sequence is defined once, and named by its id from then on.
    defined = {(one.tag, one.get("id")): one for one in root.iter() if one.get("id") and len(one)}
    inner = {_definition(one, defined) for one in root.iterfind(".//clipitem/sequence")}
    sequences = [one for one in root.iter("sequence") if len(one) and one not in inner]
    if len(sequences) != 1:
        raise not_a_timeline(path, f"it holds {len(sequences)} sequences")
    try:
        _require_few_clips(sequences[0], defined)
        return _sequence(sequences[0], defined, {})
    except (ValueError, ArithmeticError) as error:
        raise not_a_timeline(path, str(error)) from None


_Defined = dict[tuple[str, str | None], Element]


def _parsed(data: bytes, path: Path) -> Element:
    if b"<!ENTITY" in data.replace(b"\0", b""):  # Entities can expand a small file until it fills the memory.
        raise not_a_timeline(path, "it defines XML entities")
    level = 0
    element: Element
    try:
        for event, element in iterparse(BytesIO(data), ("start", "end")):  # noqa: B007
            level += 1 if event == "start" else -1
            if level > MOST_LEVELS:
                raise not_a_timeline(path, TOO_DEEP)
    except (ParseError, LookupError, ValueError) as error:
        raise not_a_timeline(path, f"it is not well-formed XML ({error})") from None
    return element  # The root, which is the last element to end.


def _require_few_clips(outermost: Element, defined: _Defined) -> None:
    """A few sequences that each use the next many times unfold into more clips than any memory holds."""

    @cache
    def clips(sequence: Element, level: int) -> int:
        if level > _MOST_NESTED:
            raise ValueError(f"a sequence contains itself, or lies inside more than {_MOST_NESTED} others")
        inner = (item.find("sequence") for track in _tracks(sequence) for item in track.iterfind("clipitem"))
        return sum(1 if one is None else clips(_definition(one, defined), level + 1) for one in inner)

    if clips(outermost, 0) > _MOST_CLIPS:
        raise ValueError(f"with its nested sequences it holds over {_MOST_CLIPS:,} clips")


def _tracks(sequence: Element) -> Iterator[Element]:
    return filter(_is_enabled, sequence.iterfind("media/video/track"))


def _sequence(
    sequence: Element, defined: _Defined, known: dict[Element, list[TimelineClip]]
) -> list[TimelineClip]:
    if sequence in known:
        return known[sequence]
    rate, placed = _rate(sequence), []
    for track in _tracks(sequence):
        items = [item for item in track if item.tag in {"clipitem", "generatoritem", "transitionitem"}]
        for index, item in enumerate(items):
            if item.tag != "clipitem" or not _is_enabled(item):
                continue
            start, end = _number(item, "start"), _number(item, "end")
            first, speed = _first_frame_and_speed(item)
            source_start = first / (_rate(item) if item.find("rate") is not None else rate)
            if start < 0:  # A start of -1 means that the transition before the clip says where it begins.
                transition = _transition(items[max(index - 1, 0)])
                start = _cut_point(transition)
                source_start += (start - _number(transition, "start")) * abs(speed) / rate
            if end < 0:
                end = _cut_point(_transition(items[min(index + 1, len(items) - 1)]))
            span = Span(start / rate, end / rate)
            if (inner := item.find("sequence")) is not None:
                placed += nested(
                    _sequence(_definition(inner, defined), defined, known), source_start, span, speed
                )
            elif (file := item.find("file")) is not None:
                file = _definition(file, defined)
                location = file.findtext("pathurl") or file.findtext("name") or item.findtext("name") or ""
                placed.append(TimelineClip(location_of(location.strip()), span, source_start, speed=speed))
    known[sequence] = placed
    return placed


def _first_frame_and_speed(item: Element) -> tuple[Fraction, Fraction]:
    """A retimed clip's `in` counts retimed frames. Its graph, if it has one, gives the file's own frame."""
    filters = (one for one in item.iterfind("filter") if _is_enabled(one))
    effect = next((one for one in filters if _text(one, "effect/effectid") == "timeremap"), None)
    values = {} if effect is None else {_text(one, "parameterid"): one for one in effect.iter("parameter")}
    if "speed" not in values:
        return _number(item, "in"), Fraction(1)
    speed = speed_of(_number(values["speed"], "value") / 100)
    keyframes = values["graphdict"].iterfind("keyframe") if "graphdict" in values else ()
    firsts = (_number(one, "value") for one in keyframes if _text(one, "speedkfin") == "true")
    first = next(firsts, _number(item, "in") * abs(speed)).limit_denominator(10**4)
    is_reversed = "reverse" in values and _text(values["reverse"], "value") == "true"
    return first, -abs(speed) if is_reversed else speed


def _definition(element: Element, defined: _Defined) -> Element:
    return defined.get((element.tag, element.get("id")), element)


def _transition(item: Element) -> Element:
    if item.tag != "transitionitem":
        raise ValueError("a clip has no place, and no transition beside it")
    return item


def _cut_point(transition: Element) -> Fraction:
    start, end = _number(transition, "start"), _number(transition, "end")
    alignment = _text(transition, "alignment").removesuffix("-black")
    return {"start": start, "end": end}.get(alignment, Fraction((start + end) // 2))


def _is_enabled(element: Element) -> bool:
    return _text(element, "enabled") != "false"


def _rate(element: Element) -> Fraction:
    timebase = _number(element, "rate/timebase")
    if timebase <= 0:
        raise ValueError(f"a {element.tag} has the rate {timebase}")
    return timebase * (Fraction(1000, 1001) if _text(element, "rate/ntsc") == "true" else 1)


def _number(element: Element, name: str) -> Fraction:
    try:
        return Fraction(float(_text(element, name)))
    except ValueError, OverflowError:
        raise ValueError(f"a {element.tag} has no number for its {name}") from None


def _text(element: Element, name: str) -> str:
    return element.findtext(name, "").strip().lower()
