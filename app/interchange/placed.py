"""What a reader finds in a timeline that another editor wrote."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote

from app.base.errors import ProjectError
from app.base.time import Span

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


def location_of(url: str) -> str:
    """The path in a media reference. Editors write either a URL or a plain path."""
    path = unquote(url[len("file:") :], errors="surrogateescape") if url.lower().startswith("file:") else url
    return path.replace("\\", "/")


def nested(inner: list[TimelineClip], window: Span, at: Fraction) -> list[TimelineClip]:
    """The part of a nested timeline that shows through `window`, as placed `at` a time in its parent."""
    return [
        TimelineClip(
            one.location,
            Span(part.start - window.start + at, part.end - window.start + at),
            one.source_start + part.start - one.span.start,
            one.counts_from_timecode,
        )
        for one in inner
        if (part := one.span.overlap(window))
    ]


def not_a_timeline(path: Path, cause: str) -> ProjectError:
    return ProjectError(
        f"Cannot read {path} as a timeline: {cause}. Export one timeline from your editor as OpenTimelineIO "
        "(.otio) or Final Cut Pro 7 XML (.xml)."
    )
