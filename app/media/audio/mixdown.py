"""The cut's one sound track, for the export and the monitor alike."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
lazy from scipy.ndimage import map_coordinates  # Slow to import, and only drift needs it.

from app.base.arrays import FloatArray
from app.base.time import ZERO, Span, merged, nearest_frame
from app.edit.finish import Music
from app.edit.output.captions import spoken
from app.edit.output.pieces import runs
from app.edit.project import Project, SoundSource
from app.edit.take import Clip, MediaFile
from app.media.audio.sound import SoundReader, hidden_seconds
from app.media.reading.chapters import JOIN_SECONDS, recordings
from app.media.reading.open_files import OpenFiles

SAMPLE_RATE = 48000
_FADE_SAMPLES = 240  # 5 ms on each side of a jump: no click, and no audible dip.
_CROSSFADE_SAMPLES = 960
_CHAPTER_SLIP_SECONDS = Fraction(1, 25)  # Sound and picture are each cut at the end of a packet.
_EDIT_ROUNDING_SECONDS = Fraction(1, 500)
_SEAM_SAMPLES = 96
_SPLINE_MARGIN_SAMPLES = 32
_OPEN_FILES = 6
_DUCK_DB = -15.0
_DUCK_SECONDS, _RISE_SECONDS = Fraction(3, 10), Fraction(7, 10)
# In a shorter pause the music stays ducked, or it would pump between sentences.
_SHORTEST_RISE_SECONDS = Fraction(3, 2)
_MUSIC_FADE_SAMPLES = 2 * SAMPLE_RATE


def to_samples(time: Fraction) -> int:
    return nearest_frame(time, Fraction(SAMPLE_RATE))


@dataclass(frozen=True)
class _Run:
    """Output samples that play the take without a jump."""

    output_start: int
    output_end: int
    take_start: int


@dataclass(frozen=True)
class _Piece:
    """Samples of take time that one stream supplies."""

    clip: Clip
    track: int
    start: int
    end: int
    continued_in: tuple[Path, ...]
    follows: MediaFile | None


class Mixdown:
    """Reads the cut's sound at any output time. For one thread at a time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources: dict[SoundSource, _Source] = {}
        self._readers = OpenFiles[_Piece, SoundReader](_OPEN_FILES)
        self._clicks: dict[tuple[_Source, int], bool] = {}
        self._runs = [
            _Run(to_samples(run.output_start), to_samples(run.output_end), to_samples(run.span.start))
            for run in runs(project)
        ]
        self._music = _Music(project, project.finish.music) if project.finish.music and self._runs else None

    def close(self) -> None:
        if self._music:
            self._music.close()
        self._readers.close()

    def read(self, start: int, count: int) -> FloatArray:
        """Output samples `start` to `start + count`, as float32 (count, 2)."""
        return np.clip(self.unclipped(start, count), -1, 1)

    def unclipped(self, start: int, count: int) -> FloatArray:
        sound = np.zeros((count, 2), np.float32)
        for run in self._runs[bisect_right(self._runs, start, key=lambda run: run.output_end) :]:
            low, high = max(start, run.output_start), min(start + count, run.output_end)
            if low >= high:
                break
            piece = self._take_sound(run.take_start + low - run.output_start, high - low)
            fade = _ramp(np.arange(low, high), run.output_start, run.output_end, _FADE_SAMPLES)
            sound[low - start : high - start] = piece * fade
        return sound + self._music.read(start, count) if self._music else sound

    def _take_sound(self, start: int, count: int) -> FloatArray:
        """Samples of take time from the master source, with the other sources filling its gaps in turn."""
        positions = np.arange(start, start + count)
        sound, unfilled = np.zeros((count, 2), np.float32), np.ones((count, 1), np.float32)
        for chosen in self._project.sound:
            # Building a `_Source` opens each of its files, so it is put off until that source is needed.
            if not unfilled.any():
                break
            source = self._sources[chosen] = self._sources.get(chosen) or _Source(self._project, chosen)
            share = np.zeros_like(unfilled)
            for low, high in source.rolling:
                if low < start + count and start < high:
                    fade = _CROSSFADE_SAMPLES if len(self._project.sound) > 1 else _FADE_SAMPLES
                    share += unfilled * _ramp(positions, low, high, fade)
            if not share.any():
                continue
            supplied = self._source_sound(source, start, start + count)
            for seam in source.seams:
                low, high = seam - _FADE_SAMPLES, seam + _FADE_SAMPLES
                if low < start + count and start < high and self._clicks_at(source, seam):
                    supplied *= 1 - _ramp(positions, low, high, _FADE_SAMPLES)
            sound += source.gain * share * supplied
            unfilled -= share
        return sound

    def _clicks_at(self, source: _Source, seam: int) -> bool:
        """Whether the waveform jumps where two files meet, as it does between recordings but not chapters."""
        if (source, seam) not in self._clicks:
            around = self._source_sound(source, seam - _SEAM_SAMPLES, seam + _SEAM_SAMPLES)
            # Average groups of eight samples, because a codec rings for a few samples at either end of a
            # file.
            curvature = np.abs(np.diff(around.reshape(-1, 8, 2).mean(axis=1), 2, axis=0)).max(axis=1)
            self._clicks[source, seam] = bool(
                curvature.max() > 5 * np.median(curvature) + 0.1 * np.abs(around).max()
            )
        return self._clicks[source, seam]

    def _source_sound(self, source: _Source, start: int, end: int) -> FloatArray:
        sound = np.zeros((end - start, 2), np.float32)
        for piece in source.pieces:
            low, high = max(piece.start, start), min(piece.end, end)
            if low < high:
                sound[low - start : high - start] = self._piece_sound(piece, low, high)
        return sound

    def _piece_sound(self, piece: _Piece, start: int, end: int) -> FloatArray:
        clip = piece.clip
        reader = self._readers.get(
            piece,
            lambda: SoundReader(
                clip.media, piece.track, SAMPLE_RATE, continued_in=piece.continued_in, follows=piece.follows
            ),
        )
        source_start = clip.to_source_time(Fraction(start, SAMPLE_RATE))
        if not clip.drift_ppm:
            return reader.read(to_samples(source_start), end - start)

        positions = float(source_start * SAMPLE_RATE) + np.arange(end - start) / float(clip.stretch)
        first = int(positions[0]) - _SPLINE_MARGIN_SAMPLES
        around = reader.read(first, int(positions[-1]) + _SPLINE_MARGIN_SAMPLES - first)
        return np.stack([map_coordinates(side, [positions - first], order=5) for side in around.T], axis=1)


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
            fade = _ramp(np.arange(low, high), begins, begins + self._length, _FADE_SAMPLES)
            sound[low - start : high - start] = fade * self._reader.read(
                self._first + low - begins, high - low
            )
        gains = 10 ** (np.interp(positions, self._gain_times, self._gains_db) / 20)
        ending = _ramp(positions, -self._end, self._end, min(_MUSIC_FADE_SAMPLES, self._end // 4 + 1))
        return np.asarray(sound * ending * gains[:, None], np.float32)


class _Source:
    """Where one source has sound, in samples of take time."""

    def __init__(self, project: Project, source: SoundSource) -> None:
        self.gain = 10 ** (source.gain_db / 20)
        self.pieces: list[_Piece] = []
        spans: list[Span] = []
        earlier: Clip | None = None
        for placed, continued_in in recordings(project.camera(source.camera)):
            if not placed.media.tracks:
                continue
            track = placed.media.track_or_last(source.track)
            track_span = placed.media.tracks[track].span
            clip, follows, from_time = placed, None, placed.to_take_time(max(track_span.start, ZERO))
            if earlier and (slip := _slip(earlier, spans[-1].end, placed, track)) is not None:
                clip = replace(placed, offset=placed.offset + slip)
                follows, from_time = earlier.media, spans[-1].end
            spans.append(Span(from_time, clip.to_take_time(track_span.end)))
            start, end = to_samples(spans[-1].start), to_samples(spans[-1].end)
            if self.pieces and start < self.pieces[-1].end:
                self.pieces[-1] = replace(self.pieces[-1], end=start)
            self.pieces.append(_Piece(clip, track, start, end, continued_in, follows))
            earlier = placed
        self.seams = sorted({edge for piece in self.pieces for edge in (piece.start, piece.end)})[1:-1]
        # A gap between two files that is only codec padding is too short to fill from another source.
        self.rolling = [
            (to_samples(s.start), to_samples(s.end)) for s in merged(spans, bridging=JOIN_SECONDS)
        ]


def _slip(earlier: Clip, sound_end: Fraction, later: Clip, track: int) -> Fraction | None:
    """How far to move the later file's sound so that it continues the earlier file's. None if it does not.

    A GoPro starts each chapter's sound timestamps at 0, although that sound really starts wherever the
    previous chapter's last whole packet ended.
    """
    gap = later.to_take_time(later.media.tracks[track].span.start) - sound_end
    if abs(gap) > JOIN_SECONDS or not _may_be_chapters(earlier, later):
        return None
    hidden = hidden_seconds(later.media, track)
    if not hidden:
        return -gap if abs(gap) <= _CHAPTER_SLIP_SECONDS else None
    # A file with an edit list is timed correctly already, but the list may hide the sound that fills the gap.
    if abs(gap - hidden) <= _EDIT_ROUNDING_SECONDS:
        return hidden - gap
    return ZERO if _EDIT_ROUNDING_SECONDS < gap < hidden else None


def _may_be_chapters(earlier: Clip, later: Clip) -> bool:
    one, other = earlier.media, later.media
    step = ZERO if one.timecode is None or other.timecode is None else other.timecode - one.timecode
    formats = [[(track.channels, track.sample_rate) for track in media.tracks] for media in (one, other)]
    return (
        abs(later.offset - earlier.span.end) <= _CHAPTER_SLIP_SECONDS
        and formats[0] == formats[1]
        and (not step or abs(step - one.duration) <= 1)
    )


def _ramp(positions: np.ndarray, start: int, end: int, fade_samples: int) -> FloatArray:
    """(positions, 1): 0 outside the span, rising to 1 within `fade_samples` of its edges."""
    inside = np.clip(np.minimum(positions + 1 - start, end - positions) / fade_samples, 0, 1)
    return np.asarray(inside * inside * (3 - 2 * inside), np.float32)[:, None]
