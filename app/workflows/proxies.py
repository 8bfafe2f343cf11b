"""Proxies: small copies of footage that is too slow to decode for several monitors at once."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from app.base.contents import content_key
from app.base.errors import MediaError, OutputError
from app.base.files import replacing
from app.base.progress import OnProgress, Progress
from app.edit.take import Camera, Clip, MediaFile
from app.media.export.proxy import proxy_rate, write_proxy
from app.media.reading.chapters import Recording, recordings
from app.media.reading.probe import probe
from app.workflows.runtime import cache

_VERSION = 2
_LIGHT_PIXELS_A_SECOND = 1280 * 720 * 31
_PROXY_BYTES_A_SECOND = 500_000  # At up to 60 frames a second.
_SPARE_BYTES = 5 * 10**9
_SHARE_OF_CACHE = 0.75  # With more, a take's later proxies would evict its earlier ones, and its analysis.


@dataclass(frozen=True)
class Proxy:
    source: Path  # The recording's first file.
    media: MediaFile


def with_proxies(camera: Camera, proxies: dict[Path, MediaFile]) -> Camera:
    """The camera, with each recording that has a proxy replaced by it."""
    if not any(clip.media.path in proxies for clip in camera.clips):
        return camera
    clips: list[Clip] = []
    for clip in camera.clips:
        if proxy := proxies.get(clip.media.path):
            clips.append(replace(clip, media=proxy))
        elif not clips or (clip.span.start + clip.span.end) / 2 not in clips[-1].span:
            clips.append(clip)  # Otherwise it is a later chapter, which the proxy before it holds.
    return replace(camera, clips=tuple(clips))


def make_proxies(
    cameras: Sequence[Camera], *, on_progress: OnProgress, on_proxy: Callable[[Proxy], None]
) -> None:
    everything = [found for camera in cameras for found in recordings(camera)]
    heavy = {_entry(found): found for found in everything if needs_proxy(found.clip.media)}
    missing = [found for found in heavy.values() if not _announced(found, on_proxy)]
    total_seconds, seconds_done = float(sum(found.clip.media.duration for found in missing)), 0.0
    held_bytes = sum(path.stat().st_size for path, found in heavy.items() if found not in missing)

    def report(seconds: float) -> None:
        on_progress(Progress("Preparing smooth playback", (seconds_done + seconds) / total_seconds))

    for recording in sorted(missing, key=lambda found: found.clip.offset):
        path, seconds = _entry(recording), float(recording.clip.media.duration)
        needed_bytes = seconds * _PROXY_BYTES_A_SECOND * max(float(proxy_rate(recording.clip.media)) / 60, 1)
        if held_bytes + needed_bytes > cache.LIMIT_BYTES * _SHARE_OF_CACHE:
            raise OutputError("This take's previews fill the cache, so the rest of it may play slowly.")
        with replacing(path, make_folder=True) as partial:
            if shutil.disk_usage(path.parent).free < _SPARE_BYTES + needed_bytes:
                raise OutputError(f"{path.parent} is nearly full, so playback may be slow. Free some space.")
            write_proxy(recording, partial, report)
        cache.count(path)
        seconds_done, held_bytes = seconds_done + seconds, held_bytes + path.stat().st_size
        _announced(recording, on_proxy)


def _announced(recording: Recording, on_proxy: Callable[[Proxy], None]) -> bool:
    """Pass the recording's proxy to `on_proxy`. False if there is no readable one in the cache."""
    try:
        # Not `cached_probe`: touching the proxy, below, changes its cache key every time.
        on_proxy(Proxy(recording.clip.media.path, probe(_entry(recording))))
    except MediaError:
        return False
    cache.touch(_entry(recording))
    return True


def needs_proxy(media: MediaFile) -> bool:
    picture = media.picture
    return picture is not None and picture.width * picture.height * picture.rate > _LIGHT_PIXELS_A_SECOND


def _entry(recording: Recording) -> Path:
    media, later_chapters = recording.clip.media, map(content_key, recording.continued_in)
    return cache.entry("proxies", media, *later_chapters, _VERSION, suffix=".mp4")
