"""Reading a timeline of the same footage back in, as the user's own decisions."""

import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile
from pathlib import Path

from app.base.errors import EditError, ProjectError
from app.base.files import read_at_most
from app.base.progress import Notice, OnProgress
from app.base.time import ZERO, Span, claim, clock_text, snap
from app.edit.adopt import Used, adopt
from app.edit.decisions import FASTEST, NORMAL_SPEED, SLOWEST
from app.edit.output.pieces import frames_of
from app.edit.project import Project
from app.edit.take import Camera, Clip
from app.interchange import fcp7_reader, otio_extra
from app.interchange.placed import MOST_BYTES, TimelineClip, not_a_timeline
from app.interchange.recognising import WrittenClips
from app.interchange.timecode import file_rate
lazy from app.interchange import otio  # Its library is slow to load.

SUFFIXES = ".otio", ".xml"


def read_back(project: Project, path: Path, *, on_progress: OnProgress) -> Project:
    """The project with the timeline's cut: the topmost of its pictures at each moment."""
    placed = _read(path)
    sources = {name: _source(project, name, path) for name in {one.location for one in placed}}
    known = [(one, *source) for one in placed if (source := sources[one.location])]
    if unknown := sorted(
        name.rpartition("/")[2] or "a generator" for name, found in sources.items() if not found
    ):
        on_progress(
            Notice(f"Left out of {path.name}, as no footage of this project: {', '.join(unknown[:8])}.")
        )

    rate, cuts = project.timeline.rate, {shot.span.start for shot in project.shots}
    written, film = WrittenClips(project), list[Used]()
    is_rough = False  # Whether the film so far ends in a fast clip, whose end is known only to within a step.
    for shown, one, camera, clip in sorted(_uncovered(known), key=lambda found: found[0]):
        pace = one.speed if one.speed > 0 else NORMAL_SPEED
        if (speed := min(max(pace, SLOWEST), FASTEST)) != one.speed:
            on_progress(
                Notice(
                    f"{path.name} has a speed of {float(one.speed):g} at {clock_text(shown.start)}, "
                    f"which Cutaway cannot play. It is now {float(speed):g}."
                )
            )
        frames = frames_of(shown, rate)
        source_start = _source_start(one, clip) + (shown.start - one.span.start) * pace
        found = recognised = written.find(clip.media, frames, source_start, pace)
        if found is None:
            start = _take_start(clip, source_start, rate, film[-1].span.end if film else None, cuts)
            found = [Used(Span(start, snap(start + len(frames) * pace / rate, rate)), camera.name, speed)]
        if parts := [part for used in found for part in _filmed(project, used, clip)]:
            if is_rough:
                film[-1] = _ended_at(project, film[-1], parts[0].span.start)
            film += parts
            is_rough = pace > 1 and not recognised
    if not film:
        raise EditError(
            f"{path} shows none of this project's footage. Choose a timeline cut from the same files."
        )
    return adopt(project, film)


def _ended_at(project: Project, fast: Used, take_time: Fraction) -> Used:
    """Ended where the next clip starts, if that is less than a step away, so that it makes no false jump."""
    rate, span = project.timeline.rate, Span(fast.span.start, take_time)
    if fast.camera is None or span.duration <= 0 or abs(take_time - fast.span.end) >= fast.speed / rate:
        return fast
    take = project.takes[project.take_at(span.start)]
    is_filmed = take.covers(span) and any(
        one.covers(span) for one in project.camera(fast.camera).rolling(rate)
    )
    return fast._replace(span=span) if is_filmed else fast


def _filmed(project: Project, used: Used, clip: Clip) -> list[Used]:
    """Without what lies beyond the clip's take, or where its camera has stopped."""
    if used.camera is None:
        return [used]
    takes = [part for take in clip.takes if (part := project.takes[take].overlap(used.span))]
    rolling = project.camera(used.camera).rolling(project.timeline.rate)
    return [used._replace(span=part) for take in takes for span in rolling if (part := span.overlap(take))]


def _read(path: Path) -> list[TimelineClip]:
    if path.suffix.lower() not in SUFFIXES:
        raise not_a_timeline(path, f"its name does not end in {' or '.join(SUFFIXES)}")
    otio_extra.require_for(path)
    try:
        data = read_at_most(path, MOST_BYTES)
    except OSError as error:
        raise ProjectError(f"Cannot open {path}: {error.strerror}. Check the name and the drive.") from None
    if data is None:
        raise not_a_timeline(path, f"it is over {MOST_BYTES // 10**6} MB")
    if path.suffix.lower() == ".xml":
        return fcp7_reader.read(data, path)

    return otio.read(data, path)


def _source(project: Project, location: str, timeline: Path) -> tuple[Camera, Clip] | None:
    """The clip that a timeline's location means.

    It goes by name, since the timeline may come from another machine. Folders tell files of one name apart.
    """

    def backwards(path: str) -> list[str]:
        return unicodedata.normalize("NFC", path).casefold().split("/")[::-1]

    def likeness(found: tuple[Camera, Clip]) -> int:
        pairs = zip(backwards(found[1].media.path.as_posix()), backwards(location), strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    best, *others = sorted(
        ((c, clip) for c in project.picture_cameras for clip in c.clips), key=likeness, reverse=True
    )
    if likeness(best) and others and likeness(others[0]) == likeness(best):
        raise EditError(
            f"{timeline} uses {location}, which could be {best[1].media.path} or {others[0][1].media.path}. "
            "Link it to the original file in your editor, and export the timeline again."
        )
    return best if likeness(best) else None


def _uncovered(
    known: list[tuple[TimelineClip, Camera, Clip]],
) -> Iterator[tuple[Span, TimelineClip, Camera, Clip]]:
    """The parts of each clip that no later one covers."""
    above: list[Span] = []
    for one, camera, clip in reversed(known):
        yield from ((shown, one, camera, clip) for shown in claim(above, one.span))


def _source_start(one: TimelineClip, clip: Clip) -> Fraction:
    timecode = clip.media.timecode or ZERO
    is_past_the_end = one.source_start >= clip.media.duration
    return one.source_start - timecode if one.counts_from_timecode and is_past_the_end else one.source_start


def _take_start(
    clip: Clip, source_start: Fraction, rate: Fraction, reached: Fraction | None, cuts: set[Fraction]
) -> Fraction:
    """The take time at which a shot starts.

    Editors round to each file's whole frames. So a start within rounding of the previous shot's end, or of an
    existing cut, is moved there, and does not count as a jump or a trim.
    """
    exact, own_rate = clip.to_take_time(source_start), file_rate(clip.media, rate)
    nearest = snap(exact, rate)
    is_in_step = own_rate == rate and not clip.drift_ppm
    slack = 1 / (2 * rate) if is_in_step else Fraction(3, 2) / min(rate, own_rate)
    near = [time for step in (0, -1, 1, -2, 2) if abs((time := nearest + step / rate) - exact) <= slack]
    return reached if reached in near else next((time for time in near if time in cuts), nearest)
