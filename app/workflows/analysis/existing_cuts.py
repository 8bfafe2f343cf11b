"""The cuts and the keyframes that a camera's footage already has."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from app.base.progress import OnProgress, Progress
from app.base.threads import in_threads
from app.base.time import Span
from app.edit.take import Camera, Clip, MediaFile
from app.edit.weights import highlights as weights
from app.media.analysis.packet_sizes import Packets, read_packets
from app.workflows.analysis.features import Features
from app.workflows.analysis.shot_changes import shot_changes
from app.workflows.runtime import cache
from inference.measures import Pictures
lazy from app.media.analysis.scenes import scene_cuts  # Slow to import, and cached footage never needs it.

_VERSION = 5
_STAGE = "Finding the footage's own cuts"
_AFTER_SECONDS = 0.001  # A gap starts just after one sample, and includes the next.


def cuts_and_keyframes(
    camera: Camera, features: Features, rate: Fraction, on_progress: OnProgress
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """In take time: the first timeline frame of each shot but the first, and the keyframes to copy from."""
    found = _of_files({clip.media: features[clip.media.path] for clip in camera.clips}, on_progress)
    cuts = {clip.span.snapped(rate).start for clip in camera.clips[1:]}  # Each file starts a shot.
    keyframes: list[float] = []
    for clip in camera.clips:
        cuts.update(_first_timeline_frame(clip, cut, rate) for cut in _fractions(found[clip.media]))
        keyframes += (float(clip.offset) + found[clip.media]["keyframes"] * float(clip.stretch)).tolist()
    return _in_order(list(map(float, cuts))), _in_order(keyframes)


def cached_cuts(media: MediaFile, source_span: Span) -> list[Fraction]:
    """By decoding every frame of the span."""
    entry = cache.entry("cuts", media, source_span, _VERSION)
    return _fractions(cache.cached(entry, lambda: _ratios(scene_cuts(media, source_span))))


def _of_files(samples: dict[MediaFile, Pictures], on_progress: OnProgress) -> dict[MediaFile, cache.Arrays]:
    """Each file's cuts and keyframes, in source time."""
    entries = {media: cache.entry("cuts", media, p.times.tobytes(), _VERSION) for media, p in samples.items()}
    found = {media: stored for media, entry in entries.items() if (stored := cache.load(entry))}
    if not (missing := [media for media in samples if media not in found]):
        return found
    on_progress(Progress(_STAGE, 0))
    packets = dict(zip(missing, in_threads(read_packets, missing), strict=True))
    gaps = [
        (gap, media, packets[media])
        for media in missing
        for gap in _suspect_gaps(media, samples[media], packets[media])
    ]
    cuts: dict[MediaFile, list[Fraction]] = {media: [] for media in missing}
    for done, in_gap in enumerate(in_threads(lambda search: _cuts_in(*search), gaps)):
        cuts[gaps[done][1]] += in_gap
        on_progress(Progress(_STAGE, (done + 1) / len(gaps)))
    for media, its in packets.items():
        keyframes = its.times[its.is_keyframe] if its and its.can_be_copied else np.zeros(0)
        found[media] = _ratios(cuts[media]) | {"keyframes": keyframes}
        cache.store(entries[media], found[media])
    return found


class _Gap(NamedTuple):
    """The source time between two samples."""

    span: Span
    is_certain: bool  # The two are plainly of different shots.


def _suspect_gaps(media: MediaFile, pictures: Pictures, packets: Packets | None) -> list[_Gap]:
    """Where packets tell nothing, a change must be certain, or the camera too steady to explain it."""
    changes, ends = shot_changes(pictures), np.append(pictures.times[1:], [float(media.duration)])
    # No sample follows the last gap, so nothing shows whether it holds a cut.
    certain, possible = np.append(changes.certain, [False]), np.append(changes.possible, [True])
    if not packets:
        possible &= certain | (pictures.measure("camera_motion") < weights.CUT_SEARCH_STEADY_MOTION)
    bounds = np.column_stack([pictures.times, ends]) + _AFTER_SECONDS
    return [
        _Gap(Span(*map(Fraction, bounds[row].tolist())), bool(certain[row]))
        for row in np.flatnonzero(possible)
    ]


def _cuts_in(gap: _Gap, media: MediaFile, packets: Packets | None) -> list[Fraction]:
    """A hand-held camera makes about one gap in eight a suspect, so the packets decide what is decoded."""
    if not packets:
        return scene_cuts(media, gap.span)
    likely = packets.cut_candidates(gap.span, weights.CUT_PACKET_TIMES_NEARBY)
    cuts = scene_cuts(media, likely, packets.cheap_start(likely)) if likely else []
    if not cuts and gap.is_certain and likely != gap.span:
        return scene_cuts(media, gap.span, packets.cheap_start(gap.span))
    return cuts


def _first_timeline_frame(clip: Clip, cut: Fraction, rate: Fraction) -> Fraction:
    """The first that is nearer to the new shot's first frame than to the frame before it."""
    assert clip.media.picture is not None
    return (math.floor(clip.to_take_time(cut - 1 / (2 * clip.media.picture.rate)) * rate) + 1) / rate


def _in_order(times: list[float]) -> tuple[float, ...]:
    return tuple(sorted(round(time, 4) for time in times if time >= 0))


def _ratios(cuts: list[Fraction]) -> cache.Arrays:
    return {"cuts": np.array([cut.as_integer_ratio() for cut in cuts], np.int64)}


def _fractions(stored: cache.Arrays) -> list[Fraction]:
    return [Fraction(*ratio) for ratio in stored["cuts"].tolist()]
