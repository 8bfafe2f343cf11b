"""Each source's gain through a take, once the user's settings are laid over Cutaway's turns."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import Span, merged
from app.edit.mix import Mix, Source, TakeMix
from app.edit.project import Project
from app.edit.take import Camera, Clip, MediaFile

_COARSE_DB = 3


class Gains(NamedTuple):
    """A source's gain, as steps. Playing it smooths them."""

    source: Source
    starts: FloatArray  # Seconds from the take's start. The first is 0.
    values: FloatArray  # As factors.

    def at(self, seconds: FloatArray) -> FloatArray:
        return self.values[np.maximum(np.searchsorted(self.starts, seconds, "right") - 1, 0)]


class Heard(NamedTuple):
    """One file's share in a span of the mix."""

    media: MediaFile
    track: int
    channel: int | None
    source_start: float  # Its source time at the span's start, to a hundredth of a second.
    gains: tuple[tuple[float, int | None], ...]  # Seconds into the span, and dB from there on. None is off.


def take_gains(project: Project, mix: Mix, take: TakeMix) -> list[Gains]:
    """Of the sources that are heard at all."""

    def seconds(span: Span) -> tuple[float, float]:
        return float(span.start - take.span.start), float(span.end - take.span.start)

    parts = {part.source: part for part in take.parts}
    rolling = {
        number: [
            seconds(span) for span in merged(c.span for c in _clips(project, mix.source(number), take.span))
        ]
        for number in parts
    }
    given = [(one.source, *seconds(one.span)) for one in mix.given if one.span.overlap(take.span)]
    edges = [time for turn in take.turns for time in turn[:2]] + [time for one in given for time in one[1:]]
    edges += [time for spans in rolling.values() for span in spans for time in span]
    starts = np.unique([0.0, *(time for time in edges if 0 < time < take.span.duration - Fraction(1, 1000))])

    def between(start: float, end: float) -> slice:
        return slice(*np.searchsorted(starts, [start, end]))

    gains = {n: np.full(len(starts), _factor(part.rest_db)) for n, part in parts.items()}
    vacant = np.zeros(len(starts), bool)
    for turn in take.turns:
        gains[turn.source][between(turn.start, turn.end)] = _factor(turn.gain_db)
        # Muting a person silences them. Muting what heard the whole room asks for the next best.
        if mix.source(turn.source).muted and not turn.speaker and parts[turn.source].kind.can_stand_in:
            vacant[between(turn.start, turn.end)] = True
    for part in (part for part in take.parts if part.kind.can_stand_in and not mix.source(part.source).muted):
        for steps in (between(*span) for span in rolling[part.source]):
            gains[part.source][steps][vacant[steps]] = _factor(part.gain_db)
            vacant[steps] = False
    for owner, start, end in (one for one in given if one[0] in parts):
        for number, part in parts.items():
            gains[number][between(start, end)] = _factor(part.gain_db) * (number == owner)
    if any(source.solo for source in mix.sources):
        gains = {n: np.full(len(starts), _factor(parts[n].gain_db)) for n in parts if mix.source(n).solo}
    return [
        Gains(source, starts[changes], values[changes] * _factor(source.gain_db))
        for number, values in gains.items()
        if values.any() and ((source := mix.source(number)).solo or not source.muted)
        for changes in [np.diff(values, prepend=-1) != 0]
    ]


def heard(project: Project, span: Span) -> tuple[Heard, ...]:
    """What `TakeSound` plays in a span, for a cache key that holds when the span moves with its take.

    Spread it, as in `cache.entry(kind, *chain(*heard(project, span)))`, so that each file is known by its
    content.
    """
    found: list[Heard] = []
    takes = project.mix.takes_in(span) if project.mix else ()
    for take in takes:
        assert project.mix
        for gains in take_gains(project, project.mix, take):
            found += _shares(project, gains, take.span, span)
    unmixed = span.without(take.span for take in takes)
    for one in project.sound:
        source = Source(0, one.camera, one.track)
        steady = Gains(source, np.zeros(1), np.array([_factor(one.gain_db)]))
        found += [share for part in unmixed for share in _shares(project, steady, part, span)]
        covered = [clip.span for clip in _clips(project, source, span)]
        unmixed = [rest for part in unmixed for rest in part.without(covered)]
    return tuple(found)


def _shares(project: Project, gains: Gains, whole: Span, span: Span) -> Iterator[Heard]:
    """`gains` starts with `whole`."""
    source, inside = gains.source, whole.overlap(span)
    for clip in _clips(project, source, inside) if inside else ():
        part = inside and clip.span.overlap(inside)
        assert part
        start, end = float(part.start - whole.start), float(part.end - whole.start)
        times = np.r_[start, gains.starts[(start < gains.starts) & (gains.starts < end)]]
        if (values := gains.at(times)).any():
            steps = [
                (round(time, 1), _COARSE_DB * round(20 * np.log10(value) / _COARSE_DB) if value else None)
                for time, value in zip(
                    np.r_[times - start, end - start].tolist(), [*values.tolist(), 0], strict=True
                )
            ]
            lead = round(float(part.start - span.start), 1)
            yield Heard(
                clip.media,
                clip.media.track_or_last(source.track),
                source.channel,
                round(float(clip.to_source_time(span.start)), 2),
                tuple((round(lead + time, 1), db) for time, db in steps),
            )


def clips_with_sound(camera: Camera, span: Span) -> list[Clip]:
    """Those that overlap the span. By bisection, since every take asks and a card may hold hundreds."""
    first = bisect_right(camera.clips, span.start, key=lambda clip: clip.span.end)
    near = camera.clips[first : bisect_left(camera.clips, span.end, key=lambda clip: clip.offset)]
    return [clip for clip in near if clip.media.tracks and clip.span.overlap(span)]


def _clips(project: Project, source: Source, span: Span) -> list[Clip]:
    return clips_with_sound(project.camera(source.camera), span)


def _factor(gain_db: float | None) -> float:
    return 0.0 if gain_db is None else 10 ** (gain_db / 20)
