"""The cut's one sound track, for the export and the monitor alike."""

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import Span, merged
from app.edit.finish import Music
from app.edit.output.captions import spoken
from app.edit.output.pieces import heard_runs
from app.edit.project import Project
from app.media.audio.denoise import DenoisedSound
from app.media.audio.sound import SoundReader
from app.media.audio.stretch import Stretch
from app.media.audio.take_sound import FADE_SAMPLES, SAMPLE_RATE, TakeSound, ramp, to_samples

_DUCK_DB = -15.0
_DUCK_SECONDS, _RISE_SECONDS = Fraction(3, 10), Fraction(7, 10)
# In a shorter pause the music stays ducked, or it would pump between sentences.
_SHORTEST_RISE_SECONDS = Fraction(3, 2)
_MUSIC_FADE_SAMPLES = 2 * SAMPLE_RATE


@dataclass(frozen=True)
class _Run:
    """Output samples that play the take at one speed, without a jump."""

    output_start: int
    output_end: int
    take_start: int
    take_end: int
    speed: Fraction


class Mixdown:
    """Reads the cut's sound at any output time. For one thread at a time."""

    def __init__(self, project: Project) -> None:
        self._footage = DenoisedSound(project) if project.finish.denoise else TakeSound(project)
        self._runs = [
            _Run(
                to_samples(run.output_start),
                to_samples(run.output_end),
                to_samples(run.span.start),
                to_samples(run.span.end),
                run.speed,
            )
            for run in heard_runs(project)
        ]
        self._stretching: tuple[_Run, Stretch] | None = None
        self._music = (
            _Music(project, project.finish.music) if project.finish.music and project.shots else None
        )

    def close(self) -> None:
        if self._music:
            self._music.close()
        self._stretching = None
        self._footage.close()

    def read(self, start: int, count: int) -> FloatArray:
        """Output samples `start` to `start + count`, as float32 (count, 2)."""
        return np.clip(self.unclipped(start, count), -1, 1)

    def unclipped(self, start: int, count: int) -> FloatArray:
        sound = np.zeros((count, 2), np.float32)
        for run in self._runs[bisect_right(self._runs, start, key=lambda run: run.output_end) :]:
            low, high = max(start, run.output_start), min(start + count, run.output_end)
            if low >= high:
                break
            piece = self._played(run, low - run.output_start, high - low)
            fade = ramp(np.arange(low, high), run.output_start, run.output_end, FADE_SAMPLES)
            sound[low - start : high - start] = piece * fade
        return sound + self._music.read(start, count) if self._music else sound

    def _played(self, run: _Run, start: int, count: int) -> FloatArray:
        """`start` counts from the run's first sample in the output."""
        if run.speed == 1:
            return self._footage.read(run.take_start + start, count)
        if not self._stretching or self._stretching[0] is not run:
            length = run.output_end - run.output_start
            self._stretching = run, Stretch(partial(self._kept, run), run.speed, length)
        return self._stretching[1].read(start, count)

    def _kept(self, run: _Run, start: int, count: int) -> FloatArray:
        """Silent outside the run, since a stretch reads beyond its edges and would let a dropped word in."""
        start += run.take_start
        fade = ramp(np.arange(start, start + count), run.take_start, run.take_end, FADE_SAMPLES)
        return self._footage.read(start, count) * fade


class _Music:
    """The music track. It loops if the cut is longer, ducks under the narration, and fades out at the end."""

    def __init__(self, project: Project, music: Music) -> None:
        self._media = music.media
        self._reader: SoundReader | None = None
        span = music.media.tracks[0].span
        self._first, self._length = to_samples(span.start), max(to_samples(span.duration), 1)
        self._end = to_samples(project.output_duration)
        words = (Span(Fraction(w.start), Fraction(w.end)) for run in spoken(project) for w in run)
        speech = merged(words, bridging=_SHORTEST_RISE_SECONDS)
        gain_times = [
            t for s in speech for t in (s.start - _DUCK_SECONDS, s.start, s.end, s.end + _RISE_SECONDS)
        ]
        self._gain_times = np.array([to_samples(time) for time in gain_times] or [0])
        self._gains_db = np.array([0, _DUCK_DB, _DUCK_DB, 0] * len(speech) or [0]) + music.gain_db

    def close(self) -> None:
        if self._reader:
            self._reader.close()
            self._reader = None

    def read(self, start: int, count: int) -> FloatArray:
        self._reader = self._reader or SoundReader(self._media, 0, SAMPLE_RATE)
        positions, sound = np.arange(start, start + count), np.zeros((count, 2), np.float32)
        for begins in range(start - start % self._length, start + count, self._length):
            low, high = max(begins, start), min(begins + self._length, start + count)
            fade = ramp(np.arange(low, high), begins, begins + self._length, FADE_SAMPLES)
            sound[low - start : high - start] = fade * self._reader.read(
                self._first + low - begins, high - low
            )
        gains = 10 ** (np.interp(positions, self._gain_times, self._gains_db) / 20)
        ending = ramp(positions, -self._end, self._end, min(_MUSIC_FADE_SAMPLES, self._end // 4 + 1))
        return np.asarray(sound * ending * gains[:, None], np.float32)
