"""Facts that need a file to be opened, cached.

Opening hundreds of files, or one of many hours, takes seconds.
"""

import time
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from app.base.contents import content_key
from app.edit.take import MediaFile
from app.media.picture.frames import appearance
from app.media.reading.probe import probe
from app.media.reading.stream_start import PixelAspects
from app.workflows.runtime import cache

_VERSION = 2  # Raise it whenever the same file may get another answer.
_MEDIA, _SIZE = TypeAdapter(MediaFile), TypeAdapter(tuple[int, int])


def cached_probe(path: Path, pixel_aspects: PixelAspects | None = None) -> MediaFile:
    """The result of `probe`, which is how workflows open any file of the user's."""
    if not path.is_file():
        return probe(path)  # It raises the error that says what is wrong with the path.
    # The suffix decides how a stream is read, and a recording's date may be in local time.
    entry = cache.entry("files", content_key(path), path.suffix, time.tzname, _VERSION)
    media = cache.cached_value(
        entry,
        _MEDIA,
        # Stored without its path, since copies of a file share one entry.
        lambda: replace(probe(path, pixel_aspects), path=Path()),
        # A file may only seem truncated, because of a read error on its card that will not happen again.
        store_if=lambda media: not media.cut_short,
    )
    return replace(media, path=path.absolute())


def shown_size(media: MediaFile) -> tuple[int, int]:
    """The picture's width and height after rotation, in square pixels."""
    return cache.cached_value(cache.entry("sizes", media, _VERSION), _SIZE, lambda: appearance(media).size)
