"""What a reader finds in a timeline that another editor wrote."""

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote

from app.base.errors import ProjectError
from app.base.time import Span
from app.edit.decisions import NORMAL_SPEED

MOST_BYTES = 100 * 10**6
MOST_LEVELS = 200  # Of elements or brackets: about 40 timelines, one inside the other.
TOO_DEEP = f"it is nested more than {MOST_LEVELS} levels deep"


@dataclass(frozen=True)
class TimelineClip:
    """An enabled video clip in a timeline. In a list of them, later ones cover earlier ones."""

    location: str  # A path, or only a name, as the other machine has it.
    span: Span  # On the timeline.
    source_start: Fraction  # From the file's first frame.
    # The timeline omits the file's start, so `source_start` may include its timecode.
    counts_from_timecode: bool = False
    speed: Fraction = NORMAL_SPEED  # 0 for a freeze frame, and negative in reverse.


def location_of(url: str) -> str:
    """The path in a media reference. Editors write either a URL or a plain path."""
    path = unquote(url[len("file:") :], errors="surrogateescape") if url.lower().startswith("file:") else url
    return path.replace("\\", "/")


def speed_of(stored: float | Fraction) -> Fraction:
    """Editors store a third as 0.333333."""
    return Fraction(stored).limit_denominator(1000)


def nested(inner: list[TimelineClip], start: Fraction, span: Span, speed: Fraction) -> list[TimelineClip]:
    """A nested timeline's clips, as it plays from its own time `start` during a span of its parent."""
    pace = speed if speed > 0 else NORMAL_SPEED
    window = Span(start, start + span.duration * pace)
    return [
        replace(
            one,
            span=Span((part.start - start) / pace, (part.end - start) / pace).moved(span.start),
            source_start=one.source_start + (part.start - one.span.start) * one.speed,
            speed=one.speed * speed,
        )
        for one in inner
        if (part := one.span.overlap(window))
    ]


def not_a_timeline(path: Path, cause: str) -> ProjectError:
    return ProjectError(
        f"Cannot read {path} as a timeline: {cause}. Export one timeline from your editor as OpenTimelineIO "
        "(.otio) or Final Cut Pro 7 XML (.xml)."
    )
