"""The footage's sound on the one clock, from the sources that the project hears."""

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
lazy from scipy.ndimage import map_coordinates  # Slow to import, and only drift needs it.

from app.base.arrays import FloatArray
from app.base.time import ZERO, Span, merged, nearest_frame
from app.edit.project import Project, SoundSource
from app.edit.take import Clip, MediaFile
from app.media.audio.sound import SoundReader, hidden_seconds
from app.media.reading.chapters import JOIN_SECONDS, recordings
from app.media.reading.open_files import OpenFiles

SAMPLE_RATE = 48000
FADE_SAMPLES = 240  # 5 ms on each side of a jump: no click, and no audible dip.
_CROSSFADE_SAMPLES = 960
_CHAPTER_SLIP_SECONDS = Fraction(1, 25)  # Sound and picture are each cut at the end of a packet.
_EDIT_ROUNDING_SECONDS = Fraction(1, 500)
_SEAM_SAMPLES = 96
_SPLINE_MARGIN_SAMPLES = 32
_OPEN_FILES = 6


def to_samples(time: Fraction) -> int:
    return nearest_frame(time, Fraction(SAMPLE_RATE))


@dataclass(frozen=True)
class _Piece:
    """Samples of take time that one stream supplies."""

    clip: Clip
    track: int
    start: int
    end: int
    continued_in: tuple[Path, ...]
    follows: MediaFile | None


class TakeSound:
    """Reads the footage's sound at any take time. For one thread at a time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources: dict[SoundSource, _Source] = {}
        self._readers = OpenFiles[_Piece, SoundReader](_OPEN_FILES)
        self._clicks: dict[tuple[_Source, int], bool] = {}

    def close(self) -> None:
        self._readers.close()

    def read(self, start: int, count: int) -> FloatArray:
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
                    fade = _CROSSFADE_SAMPLES if len(self._project.sound) > 1 else FADE_SAMPLES
                    share += unfilled * ramp(positions, low, high, fade)
            if not share.any():
                continue
            supplied = self._source_sound(source, start, start + count)
            for seam in source.seams:
                low, high = seam - FADE_SAMPLES, seam + FADE_SAMPLES
                if low < start + count and start < high and self._clicks_at(source, seam):
                    supplied *= 1 - ramp(positions, low, high, FADE_SAMPLES)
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


def ramp(positions: np.ndarray, start: int, end: int, fade_samples: int) -> FloatArray:
    """(positions, 1): 0 outside the span, rising to 1 within `fade_samples` of its edges."""
    inside = np.clip(np.minimum(positions + 1 - start, end - positions) / fade_samples, 0, 1)
    return np.asarray(inside * inside * (3 - 2 * inside), np.float32)[:, None]
