"""What sync hears in a recording, cached so that adding a file does not decode the others again."""

from collections.abc import Callable

from app.edit.take import MediaFile
from app.media.sync import records
from app.media.sync.listen import Sound, listen
from app.workflows.analysis.sound import cache_levels_callback
from app.workflows.runtime import cache


def cached_listen(chapters: tuple[MediaFile, ...], on_seconds: Callable[[float], None]) -> Sound | None:
    def heard() -> cache.Arrays:
        sound = listen(chapters, on_seconds, cache_levels_callback(chapters))
        return vars(sound) if sound else {}

    arrays = cache.cached(cache.entry("fingerprints", *chapters, records.VERSION), heard)
    on_seconds(float(sum(media.duration for media in chapters)))
    return Sound(**arrays) if arrays else None
