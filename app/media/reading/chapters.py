"""A recording that the camera split into files, read so that nothing is lost where they meet."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from app.base.time import Span
from app.edit.take import Camera, Clip
from app.media.reading.probe import continues

JOIN_SECONDS = Fraction(1, 10)  # Clips that lie this close on the take's clock are end to end.


class Recording(NamedTuple):
    """One stream. Its clip is that of its first file, lengthened to the end of its last."""

    clip: Clip
    continued_in: tuple[Path, ...] = ()


def recordings(camera: Camera) -> list[Recording]:
    """The camera's clips, with AVCHD chapters joined into one stream.

    Such a chapter cannot be read alone: its first frames refer to frames in the previous file, and its sound
    is stored a little ahead of or behind its picture.
    """
    found: list[Recording] = []
    for earlier, clip in zip([None, *camera.clips], camera.clips, strict=False):
        if (
            earlier
            and abs(clip.offset - earlier.span.end) <= JOIN_SECONDS
            and continues(earlier.media, clip.media)
        ):
            found[-1] = _lengthened(found[-1], clip)
        else:
            found.append(Recording(clip))
    return found


def _lengthened(recording: Recording, chapter: Clip) -> Recording:
    media, added = recording.clip.media, chapter.media
    ends = {track.stream: media.duration + track.span.end for track in added.tracks}
    tracks = tuple(
        replace(track, span=Span(track.span.start, ends.get(track.stream, track.span.end)))
        for track in media.tracks
    )
    whole = replace(media, duration=media.duration + added.duration, tracks=tracks)
    return Recording(replace(recording.clip, media=whole), (*recording.continued_in, added.path))
