"""Which sound to use, how loud it is through the take, and where it pauses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from app.base.arrays import FloatArray, runs
from app.base.progress import OnProgress, Progress
from app.base.time import ZERO, Span
from app.edit.mix import Source
from app.edit.mix_gains import clips_with_sound, take_gains
from app.edit.project import Project, SoundSource
from app.edit.take import Camera, MediaFile
from app.edit.weights import highlights as weights
from app.edit.weights.sound import AUDIBLE_DB, RECORDER_BONUS_DB
from app.media.audio import levels
from app.media.audio.levels import LEVELS_A_SECOND, SILENCE_DB
from app.workflows.runtime import cache

_VERSION = 4
_MOST_GAIN_DB = 24.0


def choose_sound(
    cameras: Sequence[Camera], on_progress: OnProgress, master: SoundSource | None = None
) -> tuple[SoundSource, ...]:
    """For a project with no mix: the cleanest source, or `master`, and then each other camera's cleanest.

    Each is matched to the first one's level.
    """
    count = math.ceil(
        max(camera.clips[-1].span.end for camera in cameras if camera.picture) * LEVELS_A_SECOND
    )
    tracks = [(camera, track) for camera in cameras for track in range(camera.track_count)]
    by_source = {}
    for done, (camera, track) in enumerate(tracks):
        on_progress(Progress("Listening", done / len(tracks)))
        by_source[SoundSource(camera.name, track)] = camera_levels(camera, track, count)
    recorders = {camera.name for camera in cameras if not camera.picture}
    merit = {
        s: cleanness_db(found) + RECORDER_BONUS_DB * (s.camera in recorders) for s, found in by_source.items()
    }
    chosen: dict[str, SoundSource] = {master.camera: replace(master, gain_db=0.0)} if master else {}
    for source in sorted(by_source, key=lambda source: -merit[source]):
        if not chosen or merit[source] > -math.inf:
            chosen.setdefault(source.camera, source)
    return _matched(list(chosen.values()), by_source)


def take_levels(project: Project, seconds: int) -> FloatArray:
    """The power and peak of the sound that the cut uses, in dB, from take time 0."""
    mixed = np.full((seconds * LEVELS_A_SECOND, 2), np.nan, np.float32)
    for steps, open_sources in _open_sources(project, len(mixed)):
        powers = np.zeros((len(steps), 2))
        for source, gains in open_sources:
            found = source_levels(project.camera(source.camera), source.track, source.channel, steps)[:, :2]
            powers += np.nan_to_num(10 ** (found.astype(float) / 10)) * gains[:, None] ** 2
        mixed[steps.start : steps.stop] = 10 * np.log10(np.maximum(powers, 10 ** (SILENCE_DB / 10)))
    for fallback in project.sound:
        if (unfilled := np.isnan(mixed)).any():
            found = camera_levels(project.camera(fallback.camera), fallback.track, len(mixed))
            mixed[unfilled] = found[unfilled] + fallback.gain_db
    return np.asarray(np.nan_to_num(mixed, nan=SILENCE_DB))


def lane_waveform(camera: Camera, source: Source, seconds: int) -> FloatArray:
    """The heights of a source's own waveform, from take time 0."""
    return as_heights(source_levels(camera, source.track, source.channel, range(seconds * LEVELS_A_SECOND)))


def steps_of(span: Span) -> range:
    return range(round(span.start * LEVELS_A_SECOND), round(span.end * LEVELS_A_SECOND))


def _open_sources(project: Project, count: int) -> Iterator[tuple[range, list[tuple[Source, FloatArray]]]]:
    """Each mixed take's steps, up to `count`, with the gain at each of every source that it plays."""
    for take in project.mix.takes if project.mix else ():
        assert project.mix
        whole = steps_of(take.span)
        if steps := range(whole.start, min(whole.stop, count)):
            seconds = (np.arange(len(steps)) + 0.5) / LEVELS_A_SECOND
            yield steps, [(one.source, one.at(seconds)) for one in take_gains(project, project.mix, take)]


def camera_levels(camera: Camera, track: int, count: int) -> FloatArray:
    """(count, 2) of power and peak, from take time 0. NaN where the camera records no sound."""
    return source_levels(camera, track, None, range(count))[:, :2]


def source_levels(camera: Camera, track: int, channel: int | None, steps: range) -> FloatArray:
    """(steps, the columns of `levels`) of one channel, or of the whole track. NaN where it is not rolling."""
    placed = np.full((len(steps), len(levels.COLUMNS)), np.nan, np.float32)
    whole = Span(Fraction(steps.start, LEVELS_A_SECOND), Fraction(steps.stop, LEVELS_A_SECOND))
    for clip in clips_with_sound(camera, whole):
        its_track = clip.media.track_or_last(track)
        span = clip.media.tracks[its_track].span
        first, end = (
            min(max(round(clip.to_take_time(time) * LEVELS_A_SECOND), steps.start), steps.stop)
            for time in (max(span.start, ZERO), min(span.end, clip.media.duration))
        )
        if first < end:
            lanes = _file_levels(clip.media, its_track)
            found = lanes[0 if channel is None else min(channel + 1, len(lanes) - 1)]
            rows = (np.arange(first, end) - float(clip.offset * LEVELS_A_SECOND)) / float(clip.stretch)
            nearest = np.clip(np.rint(rows).astype(int), 0, len(found) - 1)
            placed[first - steps.start : end - steps.start] = found[nearest]
    return placed


def as_heights(found: FloatArray) -> FloatArray:
    """The levels as the heights of a waveform, from 0 to 1."""
    peaks = 10 ** (np.nan_to_num(found[:, 1], nan=SILENCE_DB) / 20)
    return np.asarray(np.minimum(peaks / max(float(np.quantile(peaks, 0.998)), 0.003), 1) ** 0.75)


def pauses(power_db: FloatArray) -> tuple[float, ...]:
    """The middles of the short quiet stretches, and a moment near each end of the long ones."""
    if len(power_db) < weights.PAUSE_LEVELS or not (audible := power_db[power_db > AUDIBLE_DB]).size:
        return ()
    floor = np.quantile(power_db, weights.PAUSE_FLOOR_QUANTILE)
    loud = np.quantile(audible, weights.PAUSE_LOUD_QUANTILE)
    if loud - floor < weights.PAUSE_LEAST_RANGE_DB:
        return ()
    held = sliding_window_view(np.pad(power_db, weights.PAUSE_LEVELS // 2, "edge"), weights.PAUSE_LEVELS).max(
        axis=1
    )
    quiet = held < max(
        floor + weights.PAUSE_SHARE_OF_RANGE * (loud - floor), loud - weights.PAUSE_BELOW_LOUD_DB
    )
    gaps = runs(quiet) / LEVELS_A_SECOND
    middles = gaps.mean(axis=1)
    near_ends = (
        np.minimum(gaps[:, 0] + weights.PAUSE_AFTER_SOUND_SECONDS, middles),
        np.maximum(gaps[:, 1] - weights.PAUSE_BEFORE_SOUND_SECONDS, middles),
    )
    return tuple(np.unique(np.round(near_ends, 2)).tolist())


def cache_levels_callback(files: Sequence[MediaFile]) -> levels.OnLevels:
    """A callback that caches a track's levels, for code that is about to decode these files anyway."""
    entries = {(media, track): _entry(media, track) for media in files for track in range(len(media.tracks))}
    return lambda media, track, found: cache.store(entries[media, track], {"db": found})


def _file_levels(media: MediaFile, track: int) -> FloatArray:
    return np.asarray(cache.cached(_entry(media, track), lambda: {"db": levels.levels(media, track)})["db"])


def _entry(media: MediaFile, track: int) -> Path:
    return cache.entry("levels", media, track, _VERSION)


def cleanness_db(found: FloatArray) -> float:
    """Signal over noise, less penalties for clipping and for missing much of the take."""
    rolling = found[~np.isnan(found[:, 0])]
    if not len(rolling) or rolling[:, 1].max() < AUDIBLE_DB:
        return -math.inf
    # Digital silence comes from a dropout or a noise gate, and says nothing of the microphone's noise.
    live = rolling[rolling[:, 0] > SILENCE_DB + 5] if rolling[:, 0].max() > SILENCE_DB + 5 else rolling
    noise, signal = np.quantile(live[:, 0], [0.1, 0.95])
    clipped = np.mean(live[:, 1] > -0.1)
    return float(min(signal - noise, 60) - min(200 * clipped, 30) + 10 * np.log10(len(live) / len(found)))


def _matched(sources: list[SoundSource], by_source: dict[SoundSource, FloatArray]) -> tuple[SoundSource, ...]:
    """The sources with gains that bring each to the first's level.

    One that never overlaps the first is matched through those that do.
    """
    if not sources:
        return ()
    gains, mixed = {sources[0]: 0.0}, by_source[sources[0]]
    while waiting := [source for source in sources if source not in gains]:
        source = next((s for s in waiting if _shared(mixed, by_source[s]).any()), waiting[0])
        gains[source] = _matching_gain_db(mixed, by_source[source])
        mixed = np.where(np.isnan(mixed), by_source[source] + gains[source], mixed)
    return tuple(replace(source, gain_db=gains[source]) for source in sources)


def _shared(one: FloatArray, other: FloatArray) -> NDArray[np.bool_]:
    """Where both have sound, or nowhere if that is too short to compare them."""
    both = ~np.isnan(one[:, 0] + other[:, 0])
    return np.asarray(both & (both.sum() > LEVELS_A_SECOND))


def _matching_gain_db(master: FloatArray, other: FloatArray) -> float:
    both = _shared(master, other)
    compared = [side[both, 0] if both.any() else side[:, 0] for side in (master, other)]
    if any(np.isnan(side).all() for side in compared):
        return 0.0
    wanted, actual = (float(np.nanquantile(side, 0.9)) for side in compared)
    return (
        round(float(np.clip(wanted - actual, -_MOST_GAIN_DB, _MOST_GAIN_DB)), 1)
        if wanted > AUDIBLE_DB
        else 0.0
    )
