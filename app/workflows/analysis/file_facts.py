"""What only opening a file tells, cached. Hundreds of files, or one of many hours, take seconds to open."""

import time
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from app.base.contents import content_key
from app.edit.take import MediaFile
from app.media.picture.frames import appearance
from app.media.reading.probe import probe
from app.workflows.runtime import cache

_VERSION = 2  # Raise it whenever the same file may get another answer.
_MEDIA, _SIZE = TypeAdapter(MediaFile), TypeAdapter(tuple[int, int])


def probed(path: Path) -> MediaFile:
    if not path.is_file():
        return probe(path)  # Which says what is wrong.
    # The ending says how a stream is read, and a recording's date may be in local time.
    entry = cache.entry("files", content_key(path), path.suffix, time.tzname, _VERSION)
    if known := cache.load_value(entry, _MEDIA):
        return replace(known, path=path.absolute())
    media = probe(path)
    if not media.cut_short:  # A card that faltered may give the rest next time.
        cache.store_value(entry, _MEDIA, replace(media, path=Path()))
    return media


def shown_size(media: MediaFile) -> tuple[int, int]:
    """Upright, in square pixels."""
    entry = cache.entry("sizes", media, _VERSION)
    if not (size := cache.load_value(entry, _SIZE)):
        cache.store_value(entry, _SIZE, size := appearance(media).size)
    return size
