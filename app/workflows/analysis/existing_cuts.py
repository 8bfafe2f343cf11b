"""The cuts and the keyframes that a camera's footage already has."""

import math
from fractions import Fraction
from itertools import chain

import numpy as np

from app.base.progress import OnProgress, Progress
from app.base.threads import in_threads
from app.base.time import Span
from app.edit.take import Camera, Clip, MediaFile
from app.media.analysis.keyframes import keyframe_times
from app.workflows.analysis.features import Features
from app.workflows.runtime import cache
from inference.highlight.likeness import shot_changes
from inference.measures import Pictures
lazy from app.media.analysis.scenes import scene_cuts  # Slow to import, and cached footage never needs it.

_VERSION = 2
_STAGE = "Finding the footage's own cuts"


def existing_cuts(
    camera: Camera, features: Features, rate: Fraction, on_progress: OnProgress
) -> tuple[float, ...]:
    """The first timeline frame of each shot but the first, in take time. Each file starts a shot."""
    cuts = {clip.span.snapped(rate).start for clip in camera.clips[1:]}
    for clip, found in zip(camera.clips, _cuts_of_files(camera, features, on_progress), strict=True):
        cuts.update(_first_timeline_frame(clip, cut, rate) for cut in found)
    return tuple(sorted(round(float(cut), 4) for cut in cuts if cut >= 0))


def keyframes(camera: Camera) -> tuple[float, ...]:
    """In take time."""

    def of_clip(clip: Clip) -> list[float]:
        entry = cache.entry("keyframes", clip.media, _VERSION)
        times = cache.cached(entry, lambda: {"times": np.array(keyframe_times(clip.media), float)})["times"]
        return list((float(clip.offset) + times * float(clip.stretch)).round(4).tolist())

    return tuple(sorted(time for time in chain(*in_threads(of_clip, camera.clips)) if time >= 0))


def _cuts_of_files(camera: Camera, features: Features, on_progress: OnProgress) -> list[list[Fraction]]:
    """In source time. Frames are decoded only between two samples whose pictures differ unusually."""
    files = [clip.media for clip in camera.clips]
    suspects = {media: _suspects(media, features[media.path]) for media in files}
    entries = {media: cache.entry("cuts", media, suspects[media], _VERSION) for media in files}
    found = {media: _fractions(stored) for media in files if (stored := cache.load(entries[media]))}
    missing = [media for media in entries if media not in found]
    work = [(media, span) for media in missing for span in suspects[media]]
    results, done = in_threads(lambda one: scene_cuts(*one), work), 0
    for media in missing:
        found[media] = []
        for _ in suspects[media]:
            on_progress(Progress(_STAGE, done / len(work)))
            found[media] += next(results)
            done += 1
        cache.store(entries[media], _ratios(found[media]))
    return [found[media] for media in files]


def _suspects(media: MediaFile, pictures: Pictures) -> list[Span]:
    """The spans of source time that may hold a cut. After the last sample, nothing shows whether one does."""
    gaps = np.column_stack([pictures.times, [*pictures.times[1:], float(media.duration)]])
    suspects = gaps[np.append(shot_changes(pictures).possible, [True])] + 0.001
    return [Span(Fraction(after), Fraction(up_to)) for after, up_to in suspects.tolist()]


def _first_timeline_frame(clip: Clip, cut: Fraction, rate: Fraction) -> Fraction:
    """The first that is nearer to the new shot's first frame than to the frame before it."""
    assert clip.media.picture is not None
    return (math.floor(clip.to_take_time(cut - 1 / (2 * clip.media.picture.rate)) * rate) + 1) / rate


def cached_cuts(media: MediaFile, source_span: Span) -> list[Fraction]:
    entry = cache.entry("cuts", media, source_span, _VERSION)
    return _fractions(cache.cached(entry, lambda: _ratios(scene_cuts(media, source_span))))


def _ratios(cuts: list[Fraction]) -> cache.Arrays:
    return {"cuts": np.array([cut.as_integer_ratio() for cut in cuts], np.int64)}


def _fractions(stored: cache.Arrays) -> list[Fraction]:
    return [Fraction(*ratio) for ratio in stored["cuts"].tolist()]
